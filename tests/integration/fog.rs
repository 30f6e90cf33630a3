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
fn memory_holds_the_cells_whose_corners_were_seen_and_no_others() {
    let (mut app, mut rng) = (foggy_app(), fastrand::Rng::with_seed(5));
    let mut point = || vec2(rng.f32(), rng.f32()) * 20. - 10.;
    for _ in 0..15 {
        let start = point();
        app.spawn(OccluderShape::polyline([start, start + point() / 3.]));
    }
    let viewer = app.spawn((
        FogViewer::default(),
        viewer_at(0.3, -0.2).0.with_field_of_view(5.).with_range(11.),
        at(0.3, -0.2),
    ));
    app.update();
    let mut counts = [0; 2];
    for point in (0..20_000).map(|_| point() * 1.1) {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
            .map(|corner| ((point * 4.).floor() + corner) / 4.);
        let is_explored = corners.iter().all(|corner| app.region(viewer).contains(*corner));
        assert_eq!(memory(&mut app).is_explored(TEAM, point), is_explored, "{point}");
        counts[usize::from(is_explored)] += 1;
    }
    assert!(counts.iter().all(|count| *count > 2000), "{counts:?}");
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

    /// Every later version must open this.
    const VERSION_1: &str = include_str!("../fixtures/fog_v1.ron");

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

    fn sample_with_spaces() -> FogMemory {
        let mut memory = sample();
        for (team, space) in [(9, 4), (0, 4), (0, u32::MAX)] {
            memory.reveal_in(
                SightSpace(space),
                SightTeam(team),
                Rect::new(0., 0., 70., team as f32),
            );
        }
        memory
    }

    #[test]
    fn a_file_of_version_2_opens_whole() {
        assert_eq!(ron::from_str(include_str!("../fixtures/fog_v2.ron")), Ok(sample_with_spaces()));
    }

    #[test]
    fn what_is_saved_loads_the_same_with_or_without_the_names_of_fields() {
        for memory in [sample(), sample_with_spaces(), FogMemory::default(), FogMemory::OFF] {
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
