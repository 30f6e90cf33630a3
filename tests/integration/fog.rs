//! What teams see and remember, with no renderer.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_visibility_2d::prelude::{FogState::*, *};

use crate::{harness::*, logs};

const TEAM: SightTeam = SightTeam(0);

fn foggy_app() -> App {
    let mut app = app_with((VisibilityPlugin, FogOfWarPlugin));
    app.insert_resource(FogMemory::new(0.25));
    app
}

pub fn states_at(app: &mut App, team: SightTeam, points: Vec<Vec2>) -> Vec<FogState> {
    app.world_mut()
        .run_system_once(move |fog: FogOfWar| {
            points.iter().map(|point| fog.state_at(team, *point)).collect::<Vec<_>>()
        })
        .unwrap()
}

fn next_states(app: &mut App, team: SightTeam, xs: &[f32]) -> Vec<FogState> {
    app.update();
    states_at(app, team, xs.iter().map(|x| vec2(*x, 0.1)).collect())
}

fn scout(x: f32) -> impl Bundle {
    (FogViewer::default(), Viewer::default().with_range(8.), at(x, 0.))
}

fn memory(app: &mut App) -> Mut<'_, FogMemory> {
    app.world_mut().resource_mut()
}

#[test]
fn each_team_sees_and_remembers_for_itself_anywhere() {
    let mut app = foggy_app();
    app.spawn(screen());
    let first = app.spawn(scout(0.));
    app.spawn(scout(-20.));
    app.spawn((scout(9.), SightTeam(7)));
    let xs = [-20., 4.9, 5.1, 1e5];
    assert_eq!(next_states(&mut app, TEAM, &xs), [Seen, Seen, Unknown, Unknown]);
    *app.edit(first) = at(1e5, 0.);
    assert_eq!(next_states(&mut app, TEAM, &xs), [Seen, Explored, Unknown, Seen]);
    assert_eq!(next_states(&mut app, SightTeam(7), &xs), [Unknown, Unknown, Seen, Unknown]);
}

#[test]
fn fog_lifts_from_walls_to_the_wall_depth() {
    let mut app = foggy_app();
    app.spawn((square(4.), at(5., 0.)));
    let viewer = app.spawn((scout(0.), WallDepth(1.)));
    assert_eq!(next_states(&mut app, TEAM, &[3.9, 4.1]), [Seen, Unknown]);
    app.entity(viewer).despawn();
    assert_eq!(next_states(&mut app, TEAM, &[3.9, 4.1]), [Explored, Unknown]);
}

#[test]
fn memory_can_be_revealed_reset_and_turned_off() {
    let mut app = foggy_app();
    let viewer = app.spawn(scout(0.));
    assert!(memory(&mut app).reveal(TEAM, Rect::new(50., 0., 59.9, 1.)));
    assert_eq!(
        next_states(&mut app, TEAM, &[49.9, 50., 59.9, 60.1]),
        [Unknown, Explored, Explored, Unknown]
    );

    // What a viewer still sees is remembered again, though it has not moved.
    memory(&mut app).reset(TEAM);
    app.update();
    *app.edit(viewer) = at(-30., 0.);
    assert_eq!(next_states(&mut app, TEAM, &[0., 55.]), [Explored, Unknown]);

    app.insert_resource(FogMemory::OFF);
    assert_eq!(next_states(&mut app, TEAM, &[0., -30.]), [Unknown, Seen]);
}

#[test]
fn past_the_limits_memory_refuses_at_once_and_says_so() {
    let mut app = foggy_app();
    logs::listen(&mut app);
    for area in [
        Rect::new(-1e6, -1e6, 1e6, 1e6),
        Rect::new(0., 0., f32::INFINITY, 1.),
        Rect { min: Vec2::NAN, max: Vec2::ONE },
    ] {
        assert!(!memory(&mut app).reveal(TEAM, area));
    }
    assert_eq!(*memory(&mut app), FogMemory::new(0.25));

    let viewer = app.spawn(FogViewer::default());
    app.update();
    app.entity(viewer).despawn();
    assert_eq!(next_states(&mut app, TEAM, &[-255., 255., 257.]), [Explored, Explored, Unknown]);
    assert!(matches!(&logs::about(viewer)[..], [only] if only.contains("range")));
}

#[cfg(feature = "serde")]
mod saved {
    use super::*;

    /// Every later version must open these.
    const VERSION_1: &str = include_str!("../fixtures/fog_v1.ron");
    const VERSION_2: &str = include_str!("../fixtures/fog_v2.ron");

    fn sample() -> FogMemory {
        let mut memory = FogMemory::new(2.);
        memory.reveal(TEAM, Rect::new(-5., 3., 9., 6.));
        memory.reveal(SightTeam(9), Rect::new(1000., -700., 1001., -699.));
        memory
    }

    #[test]
    fn a_file_of_version_1_opens_whole() {
        assert_eq!(ron::from_str(VERSION_1), Ok(sample()));
    }

    #[test]
    fn version_1_keeps_just_the_cells_that_had_all_four_corners_in_any_format() {
        let mut rng = fastrand::Rng::with_seed(1);
        let places =
            (-2..2).flat_map(|x| (-2..2).map(move |y| (x, y))).filter(|place| *place != (1, 0));
        let chunks: Vec<(u32, i32, i32, [u32; 32])> = places
            .map(|(x, y)| (3, x, y, [(); 32].map(|()| rng.u32(..) | rng.u32(..) | rng.u32(..))))
            .collect();
        let words = chunks
            .iter()
            .flat_map(|(team, x, y, rows)| [*team, *x as u32, *y as u32].into_iter().chain(*rows));
        let checksum =
            [8f32.to_bits()].into_iter().chain(words).fold(0x811C_9DC5, |hash: u32, word| {
                (hash ^ word).wrapping_mul(0x0100_0193).rotate_left(15)
            });
        let bytes = postcard::to_allocvec(&((1u32, Some(8f32), &chunks, checksum), 7u8)).unwrap();
        let (memory, next): (FogMemory, u8) = postcard::from_bytes(&bytes).unwrap();
        assert_eq!(next, 7);

        let has = |point: IVec2| {
            chunks.iter().any(|(_, x, y, rows)| {
                point >> 5 == ivec2(*x, *y)
                    && rows[(point.y & 31) as usize] >> (point.x & 31) & 1 == 1
            })
        };
        for cell in (-70..70).flat_map(|x| (-70..70).map(move |y| ivec2(x, y))) {
            let was_explored = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
                .iter()
                .all(|corner| has(cell + corner));
            assert_eq!(
                memory.is_explored(SightTeam(3), (cell.as_vec2() + 0.5) * 8.),
                was_explored,
                "{cell}"
            );
        }
    }

    /// With spaces, full blocks, several levels and a footprint.
    fn automatic_sample() -> FogMemory {
        let mut app = app_with((VisibilityPlugin, FogOfWarPlugin));
        app.spawn((
            FogViewer::default(),
            Viewer::default().with_range(2.).with_field_of_view(0.1),
            at(0.3, -7.),
        ));
        app.update();
        let mut memory = memory(&mut app).clone();
        memory.reveal_in(SightSpace(u32::MAX), SightTeam(9), Rect::new(0., 0., 64., 64.));
        memory.reveal_in(SightSpace(u32::MAX), SightTeam(9), Rect::new(-0.5, -0.5, -0.25, -0.25));
        memory
    }

    #[test]
    fn a_file_of_version_2_opens_whole() {
        assert_eq!(ron::from_str(VERSION_2), Ok(automatic_sample()));
    }

    #[test]
    fn what_is_saved_loads_the_same_with_or_without_the_names_of_fields() {
        for memory in [sample(), automatic_sample(), FogMemory::default(), FogMemory::OFF] {
            let game = (memory, 7u8);
            assert_eq!(
                postcard::from_bytes(&postcard::to_allocvec(&game).unwrap()),
                Ok(game.clone())
            );
            assert_eq!(ron::from_str(&ron::to_string(&game).unwrap()), Ok(game));
        }
    }

    #[test]
    fn damaged_and_newer_data_is_refused_with_the_cause() {
        let error = |text: &str| ron::from_str::<FogMemory>(text).unwrap_err().to_string();
        assert!(error("(version: 3, layers: [])").contains("newer"));
        assert!(error(&VERSION_1.replace("63", "62")).contains("damaged"));
        assert!(error(&VERSION_1.replace("2.0", "4.0")).contains("damaged"));
        assert!(error(&VERSION_2.replace("4294967295,9,", "4294967295,8,")).contains("damaged"));
        (0..VERSION_1.rfind(')').unwrap()).for_each(|length| _ = error(&VERSION_1[..length]));
    }

    #[test]
    fn a_list_that_claims_to_be_huge_is_refused_before_it_is_read() {
        use serde::de::{Deserialize, IntoDeserializer, value};
        let endless = value::SeqDeserializer::<_, value::Error>::new(
            (0..u32::MAX).map(IntoDeserializer::into_deserializer),
        );
        let fields = value::MapDeserializer::new(std::iter::once(("chunks", endless)));
        assert!(FogMemory::deserialize(fields).unwrap_err().to_string().contains("too large"));
    }
}
