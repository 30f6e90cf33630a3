//! What the fog remembers, against the regions themselves.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_visibility_2d::{geometry::Region, prelude::*};
use fastrand::Rng;

use crate::{fog::states_at, harness::*, logs};

const TEAM: SightTeam = SightTeam(0);

fn memory(app: &App) -> &FogMemory {
    app.world().resource()
}

#[test]
fn in_any_units_what_was_seen_is_explored_and_nothing_else() {
    let mut counts = [0; 2];
    for seed in 0..crate::seeds(48) {
        let (mut app, mut rng, tile) =
            (full_app(), Rng::with_seed(seed), [0.32, 1., 16., 150.][seed as usize % 4]);
        let corner = [Vec2::ZERO, vec2(-12.3, 700.)][seed as usize / 4 % 2] * tile;
        let grid = OccluderGrid::from_fn(UVec2::splat(24), Vec2::splat(tile), |_| rng.u8(..6) == 0);
        app.spawn((grid, at_point(corner)));
        let point = |rng: &mut Rng| corner + vec2(rng.f32(), rng.f32()) * 24. * tile;
        // Thin walls, and sealed vaults down to far less than a cell.
        let vaults: Vec<_> = (0..12).map(|_| point(&mut rng)).collect();
        for (count, &vault) in vaults.iter().enumerate() {
            app.spawn(OccluderShape::polyline([vault + tile, vault.lerp(point(&mut rng), 0.2)]));
            let ring = square(tile / (1 << count) as f32).outline().points().to_vec();
            app.spawn((OccluderShape::polyline(ring), at_point(vault)));
        }
        let range = if seed % 3 == 0 { f32::INFINITY } else { (3. + rng.f32() * 20.) * tile };
        let eyes = Viewer::default().with_range(range).with_field_of_view(1. + rng.f32() * 12.);
        let viewer = app.spawn((FogViewer::default(), eyes));
        let mut here = point(&mut rng);
        let regions: Vec<Region<Entity>> = (0..8)
            .map(|_| {
                here += Vec2::from_angle(rng.f32() * 7.) * tile * rng.f32();
                *app.edit(viewer) = turned(rng.f32() * 7.).with_translation(here.extend(0.));
                app.update();
                (**app.region(viewer)).clone()
            })
            .collect();

        let memory = memory(&app);
        assert!(regions.iter().all(|region| memory.is_explored(TEAM, region.eye())), "seed {seed}");
        let points: Vec<_> = (0..4000).map(|_| here.lerp(point(&mut rng), rng.f32())).collect();
        for point in points.into_iter().chain(vaults) {
            let is_explored = memory.is_explored(TEAM, point);
            assert!(
                !is_explored || regions.iter().any(|it| it.contains(point)),
                "seed {seed}: {point} was not seen"
            );
            let is_well_within = |region: &Region<Entity>| {
                // With no range, it goes by the distance, or by the size of the level.
                let tolerance = 0.01
                    * if range.is_finite() {
                        range
                    } else {
                        4. * region.eye().distance(point).max(40. * tile)
                    };
                let is_near = |[a, b]: &[Vec2; 2]| {
                    Segment2d { vertices: [*a, *b] }.closest_point(point).distance(point)
                        < tolerance
                };
                let mut outline = region.outline(1e4 * tile);
                outline.push(outline[0]);
                !outline.array_windows().any(is_near)
            };
            assert!(
                is_explored || !regions.iter().any(|it| it.contains(point) && is_well_within(it)),
                "seed {seed}: {point} is forgotten"
            );
            counts[usize::from(is_explored)] += 1;
        }
    }
    assert!(counts.iter().all(|count| *count > 20_000), "{counts:?}");
}

#[test]
fn a_corridor_narrower_than_a_cell_is_remembered_and_a_viewer_with_no_range_needs_no_setting() {
    let mut app = full_app();
    logs::listen(&mut app);
    app.spawn(
        OccluderShape::polyline([vec2(-900., 0.3), vec2(900., 0.3)])
            .with_path([vec2(-900., 1.1), vec2(900., 1.1)]),
    );
    let scouts = [(400., 0.7), (f32::INFINITY, 50.)].map(|(range, y)| {
        app.spawn((FogViewer::default(), Viewer::default().with_range(range), at(0., y)))
    });
    app.update();
    let points = [vec2(4., 0.7), vec2(4., 0.2), vec2(3000., 9000.), vec2(0., -9.)];
    assert_eq!(
        points.map(|point| memory(&app).is_explored(TEAM, point)),
        [true, false, true, false]
    );
    assert!(scouts.iter().all(|scout| logs::about(*scout).is_empty()));
}

#[test]
fn cells_of_one_tile_meet_the_walls_in_any_units() {
    for tile in [0.32, 1., 16., 150.] {
        let mut app = full_app();
        app.insert_resource(FogMemory::new(tile));
        let grid = OccluderGrid::from_fn(uvec2(90, 3), Vec2::splat(tile), |cell| {
            cell.y != 1 || cell.x % 89 == 0
        });
        let (scout, middle) = (
            app.spawn((FogViewer::default(), at_point(grid.cell_center(uvec2(40, 1))))),
            grid.clone(),
        );
        let grid = app.spawn(grid);
        app.update();
        app.entity(scout).despawn();
        app.update();
        let ask = move |fog: FogOfWar| {
            fog.states_in_grid(TEAM, grid).map(|it| it == FogState::Unknown).collect::<Vec<_>>()
        };
        let solid: Vec<_> =
            crate::sources::grid::cells(middle.size()).map(|cell| middle.is_solid(cell)).collect();
        assert_eq!(app.world_mut().run_system_once(ask).unwrap(), solid, "{tile}");
    }
}

#[test]
fn boxes_are_revealed_forgotten_merged_and_measured() {
    let (space, other) = (SightSpace::default(), SightTeam(1));
    for mut memory in [FogMemory::new(1.), FogMemory::default()] {
        for x in [0., 2.] {
            assert!(memory.reveal(TEAM, Rect::new(x, 0., x + 0.9, 1.)));
        }
        assert_eq!(
            [0.5, 1.5, 2.5].map(|x| memory.is_explored(TEAM, vec2(x, 0.5))),
            [true, false, true]
        );

        let field = Rect::new(-256., -256., 256., 256.);
        memory.reveal(other, Rect::new(-256., -256., -0.1, 256.));
        assert!(memory.merge(other, TEAM));
        memory.forget(space, TEAM, Rect::new(-128., -300., 50., 0.));
        assert_near(memory.share_explored(space, TEAM, field), 0.375, 1e-3);
        assert_eq!(memory.share_explored(space, other, field), 0.5);

        memory.reset(other);
        memory.forget(space, TEAM, Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY });
        assert_eq!(memory, memory.cell_size().map_or_else(default, FogMemory::new));
    }
}

#[test]
fn the_states_of_a_box_are_those_of_its_cells_among_many_viewers() {
    let (mut app, mut rng) = (full_app(), Rng::with_seed(1));
    app.spawn(screen());
    let mut place = || at(rng.f32() * 80. - 40., rng.f32() * 80. - 40.);
    let scouts: Vec<_> = (0..60)
        .map(|_| app.spawn((FogViewer::default(), Viewer::default().with_range(4.), place())))
        .collect();
    app.update();
    scouts.iter().for_each(|scout| *app.edit(*scout) = place());
    app.update();
    let ask = |fog: FogOfWar| {
        fog.states_in_box(default(), TEAM, Rect::new(-40., -20., 40., 20.), uvec2(80, 40))
            .collect::<Vec<_>>()
    };
    let states = app.world_mut().run_system_once(ask).unwrap();
    let points: Vec<_> = crate::sources::grid::cells(uvec2(80, 40))
        .map(|cell| cell.as_vec2() - vec2(39.5, 19.5))
        .collect();
    for (point, state) in points.iter().zip(&states) {
        assert_eq!(
            *state == FogState::Seen,
            scouts.iter().any(|scout| app.region(*scout).contains(*point))
        );
    }
    assert!(states.contains(&FogState::Explored) && states == states_at(&mut app, TEAM, points));
}
