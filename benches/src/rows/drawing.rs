//! What drawing costs in the main world.

use bevy_visibility_2d::prelude::*;

use crate::{
    Bench,
    app::{Walk, at, frame_time, with_assets},
    table::longer,
};

pub fn drawing(bench: &Bench) {
    let level = &bench.levels[0];
    let time = |style: fn(&mut bevy::prelude::EntityWorldMut)| {
        let (mut app, mut rng) = (with_assets(), fastrand::Rng::with_seed(1));
        level.spawn(&mut app);
        for place in level.views.iter().cycle().take(1000) {
            style(&mut app.world_mut().spawn((
                Viewer::default().with_range(30.0),
                at(*place),
                Walk::new(&mut rng, 0.05),
            )));
        }
        frame_time(&mut app)
    };
    let undrawn = time(|viewer| _ = viewer.insert(NoConeMesh));
    longer(
        "1,000 moving viewers with cone meshes, each frame",
        time(|_| {}),
        "nothing drawn",
        undrawn,
        "",
    );
}
