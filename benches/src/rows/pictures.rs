//! Whole frames of light on a real renderer, beside `bevy_lit`.

use bevy::{
    camera::RenderTarget,
    log::LogPlugin,
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{PollType, TextureFormat},
        renderer::RenderDevice,
    },
    winit::WinitPlugin,
};
use bevy_lit::prelude::{LightOccluder2d, Lighting2dPlugin, Lighting2dSettings, PointLight2d};
use bevy_visibility_2d::prelude::*;
use cpu_time::ProcessTime;
use fastrand::Rng;

use crate::{
    Bench,
    app::{Walk, at, walk},
    table::{faster, median},
};

const SIZE: UVec2 = uvec2(1280, 720);
const RANGE: f32 = 200.0;
const SOURCE_RADIUS: f32 = 6.0;

/// The share of the picture that the boxes cover.
const COVERED: f32 = 0.08;

pub fn pictures(_: &Bench) {
    for (lights, boxes) in [(10, 50), (100, 500), (500, 5000)] {
        let [peer, hard, soft] =
            [None, Some(0.0), Some(SOURCE_RADIUS)].map(|radius| frame_time(lights, boxes, radius));
        faster(
            &format!("Drawing {lights} moving lights among {boxes} moving boxes"),
            hard,
            "`bevy_lit`",
            Some(peer),
            "",
        );
        faster("The same with soft shadows", soft, "`bevy_lit`", Some(peer), "");
    }
}

/// The process's CPU time for a frame. With no radius, it is the peer's.
fn frame_time(lights: usize, boxes: usize, radius: Option<f32>) -> f64 {
    let renderer = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    let bevy =
        DefaultPlugins.set(renderer).disable::<WinitPlugin>().disable::<PipelinedRenderingPlugin>();
    let (mut app, mut rng) = (App::new(), Rng::with_seed(1));
    app.add_plugins(bevy.disable::<LogPlugin>()).add_systems(Update, walk);
    match radius {
        Some(_) => app.add_plugins((VisibilityPlugin, SightLightPlugin)),
        None => app.add_plugins(Lighting2dPlugin),
    };
    app.finish();
    app.cleanup();

    let world = app.world_mut();
    let target = world.add_asset::<Image>(Image::new_target_texture(
        SIZE.x,
        SIZE.y,
        TextureFormat::Rgba8UnormSrgb,
        None,
    ));
    let mut camera = world.spawn((Camera2d, RenderTarget::Image(target.into()), Msaa::Off));
    match radius {
        Some(_) => camera.insert(CameraLighting::default()),
        None => camera.insert(Lighting2dSettings { scale: 1.0, ..default() }),
    };
    let side = (COVERED * SIZE.element_product() as f32 / boxes as f32).sqrt();
    let mesh = Mesh2d(world.add_asset::<Mesh>(Rectangle::from_length(side)));
    let material = MeshMaterial2d(world.add_asset::<ColorMaterial>(Color::WHITE));
    let mut mover =
        || (at((vec2(rng.f32(), rng.f32()) - 0.5) * SIZE.as_vec2()), Walk::new(&mut rng, 1.0));
    for _ in 0..boxes {
        let mut entity = world.spawn((mesh.clone(), material.clone(), mover()));
        match radius {
            Some(_) => entity.insert(Occluder),
            None => entity.insert(LightOccluder2d::default()),
        };
    }
    for _ in 0..lights {
        let mut entity = world.spawn(mover());
        match radius {
            Some(radius) => entity.insert((
                SightLight::default().with_source_radius(radius),
                Viewer::default().with_range(RANGE),
            )),
            None => entity.insert(PointLight2d { outer_radius: RANGE, ..default() }),
        };
    }

    let mut frame = || {
        let start = ProcessTime::now();
        app.update();
        app.world()
            .resource::<RenderDevice>()
            .poll(PollType::wait_indefinitely())
            .expect("the device is there");
        start.elapsed().as_secs_f64()
    };
    (0..5).for_each(|_| _ = frame());
    median((0..5).map(|_| frame()).collect())
}
