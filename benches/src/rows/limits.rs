//! How time and memory grow with the size of a shape, and with grids and fog up to their limits.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;

use crate::{
    Bench,
    app::headless,
    table::{best_after, growth},
};

/// Times the first frame of what `spawn` makes of each size. Each is ten times the last.
fn rows(name: &str, sizes: [u32; 3], spawn: impl Fn(&mut App, u32)) {
    let costs = sizes.map(|size| {
        let setup = || {
            let mut app = headless();
            app.add_plugins(FogOfWarPlugin).insert_resource(FogMemory::new(1.0)).update();
            spawn(&mut app, size);
            app
        };
        let mut app = setup();
        let bytes = allocation_counter::measure(|| app.update()).bytes_max;
        (size, best_after(setup, App::update), bytes)
    });
    costs.array_windows().for_each(|&[small, large]| growth(name, small, large));
}

pub fn limits(_: &Bench) {
    rows("points of a polygon", [10_000, 100_000, 1_000_000], |app, points| {
        let point = |place| Vec2::from_angle(place as f32 / points as f32 * TAU) * 1000.0;
        app.world_mut().spawn(OccluderShape::polygon((0..points).map(point)));
    });
    rows("cells of a grid", [2_684_354, 26_843_545, 268_435_456], |app, cells| {
        let is_solid = |cell: UVec2| (cell % 64).max_element() < 24;
        app.world_mut().spawn(OccluderGrid::from_fn(
            UVec2::splat(cells.isqrt()),
            Vec2::ONE,
            is_solid,
        ));
    });
    rows("cells of fog round one viewer", [40_000, 400_000, 4_000_000], |app, cells| {
        let viewer = Viewer::default().with_range(cells.isqrt() as f32 / 2.0);
        app.world_mut().spawn((viewer, FogViewer::default()));
    });
}
