//! Fog and seen cells on tile maps, beside recursive shadowcasting.

use std::hint::black_box;

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_visibility_2d::prelude::*;
use doryen_fov::{FovAlgorithm, FovRecursiveShadowCasting, MapData};
use fastrand::Rng;

use crate::{
    Bench,
    app::{Walk, at, frame_time, headless},
    table::{best, faster, longer, mean, plain, time},
};

const RANGE: f32 = 30.0;
const VIEWERS: usize = 1000;

pub fn fog(bench: &Bench) {
    let times: Vec<_> = bench.grids.iter().map(time_grid).collect();
    let [peer, sweep, deep, fresh, explored, automatic, any_part, centres] =
        std::array::from_fn(|column| {
            mean(times.iter().map(|times| times[column])) / VIEWERS as f64
        });
    let beside_peer = |work, ours, target| faster(work, ours, "`doryen-fov`", Some(peer), target);
    beside_peer(
        "A walking fog viewer with `WallDepth`, in cells of one tile, emptied each frame",
        fresh,
        "1",
    );
    beside_peer("The same once it is explored", explored, "2");
    longer(
        "The same emptied each frame, with the default memory",
        automatic,
        "cells of one tile",
        fresh,
        "2",
    );
    longer("A walking viewer with a `WallDepth` of one tile", deep, "without", sweep, "2");
    beside_peer("`region` and `cells_in_view`", any_part, "1");
    beside_peer("The same by `CellRule::Center`", centres, "");
}

fn time_grid(grid: &OccluderGrid) -> [f64; 8] {
    let (size, mut rng) = (grid.size(), Rng::with_seed(1));
    let cells = std::iter::repeat_with(|| uvec2(rng.u32(..size.x), rng.u32(..size.y)));
    let eyes: Vec<_> = cells.filter(|cell| !grid.is_solid(*cell)).take(VIEWERS).collect();

    // Its marks are never cleared, which is in its favour.
    let (mut map, mut caster) =
        (MapData::new(size.x as usize, size.y as usize), FovRecursiveShadowCasting::new());
    map.transparent = (0..size.element_product())
        .map(|at| !grid.is_solid(uvec2(at % size.x, at / size.x)))
        .collect();
    let peer = best(|| {
        eyes.iter().for_each(|eye| {
            caster.compute_fov(&mut map, eye.x as usize, eye.y as usize, RANGE as usize, true)
        })
    });

    let walking = |depth: f32, memory: FogMemory, is_emptied: bool| {
        let (mut app, mut rng) = (headless(), Rng::with_seed(1));
        app.add_plugins(FogOfWarPlugin).insert_resource(memory).world_mut().spawn(grid.clone());
        if is_emptied {
            app.add_systems(Update, |mut memory: ResMut<FogMemory>| memory.reset_all());
        }
        for eye in &eyes {
            let eyes = (FogViewer::default(), Viewer::default().with_range(RANGE));
            let mut viewer = app.world_mut().spawn((
                eyes,
                at(grid.cell_center(*eye)),
                Walk::new(&mut rng, 0.04),
            ));
            if depth > 0.0 {
                viewer.insert(WallDepth(depth));
            }
        }
        frame_time(&mut app)
    };

    let mut app = headless();
    let entity = app.world_mut().spawn(grid.clone()).id();
    app.update();
    let mut state = SystemState::<LineOfSight>::new(app.world_mut());
    let sight = state.get(app.world()).expect("the plugin is there");
    let listing = |rule| {
        best(|| {
            eyes.iter().for_each(|eye| {
                _ = black_box(sight.cells_in_view_with(
                    &sight.region(grid.cell_center(*eye), RANGE),
                    entity,
                    rule,
                ))
            })
        })
    };
    [
        peer,
        walking(0.0, FogMemory::OFF, false),
        walking(1.0, FogMemory::OFF, false),
        walking(1.0, FogMemory::new(1.0), true),
        walking(1.0, FogMemory::new(1.0), false),
        walking(1.0, FogMemory::default(), true),
        listing(CellRule::AnyPart),
        listing(CellRule::Center),
    ]
}

/// Asking about a whole map, and the memory of one.
pub fn bulk(_: &Bench) {
    let (mut app, mut rng) = (headless(), Rng::with_seed(1));
    app.add_plugins(FogOfWarPlugin);
    let grid = app
        .world_mut()
        .spawn(OccluderGrid::from_fn(UVec2::splat(256), Vec2::ONE, |_| rng.u8(..50) == 0))
        .id();
    for count in 0..1000 {
        let eyes = (FogViewer::default(), Viewer::default().with_range(10.0), SightTeam(count % 2));
        app.world_mut().spawn((eyes, at(vec2(rng.f32(), rng.f32()) * 256.0)));
    }
    app.update();
    let mut state = SystemState::<FogOfWar>::new(app.world_mut());
    let fog = state.get(app.world()).expect("the plugin is there");
    let all =
        best(|| fog.states_in_grid(SightTeam(0), grid).for_each(|state| _ = black_box(state)));
    plain("The state of each of 256 by 256 cells, with 500 fog viewers a side", &time(all), "");

    let mut app = headless();
    app.update();
    let mut state = SystemState::<LineOfSight>::new(app.world_mut());
    let (sight, mut memory) =
        (state.get(app.world()).expect("the plugin is there"), FogMemory::default());
    let eyes = (0..64 * 64).map(|at| (uvec2(at % 64, at / 64).as_vec2() + 0.5) * 32.0);
    let reveal =
        || eyes.for_each(|eye| _ = memory.reveal_region(SightTeam(0), &sight.region(eye, RANGE)));
    let bytes = allocation_counter::measure(reveal).bytes_current;
    plain(
        "The default memory of an open map of 2,048 tiles a side, explored with a range of 30",
        &format!("{:.1} MB", bytes as f64 / 1e6),
        "10",
    );
}
