//! What drawing costs in the main world.

use bevy::{
    camera::{ComputedCameraValues, RenderTargetInfo},
    prelude::*,
};
use bevy_visibility_2d::prelude::*;

use crate::{
    Bench,
    app::{Walk, at, frame_time, with_assets},
    table::longer,
};

pub fn drawing(bench: &Bench) {
    let level = &bench.levels[0];
    let time = |style: fn(&mut EntityWorldMut)| {
        let (mut app, mut rng) = (with_assets(), fastrand::Rng::with_seed(1));
        level.spawn(&mut app);
        // One camera that shows everything.
        let target_info =
            Some(RenderTargetInfo { physical_size: UVec2::splat(1000), scale_factor: 1.0 });
        let camera =
            Camera { computed: ComputedCameraValues { target_info, ..default() }, ..default() };
        app.add_plugins((SightLightPlugin, FogOfWarPlugin))
            .insert_resource(FogMemory::new(1.0))
            .world_mut()
            .spawn((
                Camera2d,
                camera,
                CameraLighting::default(),
                CameraFog::default(),
                Transform::from_scale(Vec3::splat(1e4)),
            ));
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
    let lights = time(|viewer| _ = viewer.insert(SightLight::default()));
    longer("1,000 moving lights, each frame", lights, "nothing drawn", undrawn, "2");
    let soft = time(|viewer| _ = viewer.insert(SightLight::default().with_source_radius(0.3)));
    longer("The same with soft shadows", soft, "nothing drawn", undrawn, "2");
    let deep = time(|viewer| _ = viewer.insert((SightLight::default(), WallDepth(0.5))));
    longer("The same with `WallDepth`", deep, "nothing drawn", undrawn, "");
    let fog = time(|viewer| _ = viewer.insert(FogViewer::default()));
    longer(
        "1,000 moving fog viewers, 30 cells of range, each frame",
        fog,
        "nothing drawn",
        undrawn,
        "",
    );
}
