//! Coloured lights with soft shadows, which reach a little way into the walls.

mod common;

use std::f32::consts::TAU;

use bevy::{
    camera::{Hdr, visibility::RenderLayers},
    prelude::*,
};
use bevy_visibility_2d::prelude::*;

/// The render layer of things that glow by themselves.
const GLOWING: usize = 1;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, VisibilityPlugin, SightLightPlugin))
        .add_systems(Startup, (spawn_lights, spawn_hall, common::help("Move the mouse")))
        .add_systems(Update, (common::follow_mouse, turn))
        .run()
}

#[derive(Component)]
struct Turn(f32);

fn spawn_lights(mut commands: Commands, assets: Res<AssetServer>) {
    let lighting = CameraLighting::from(Color::srgb(0.13, 0.14, 0.22))
        .with_unlit_layers(RenderLayers::layer(GLOWING));
    commands.spawn((Camera2d, Hdr, lighting, RenderLayers::from_layers(&[0, GLOWING])));

    let lamp = |color: Color, viewer: Viewer, x: f32, y: f32| {
        let light = SightLight::from(color)
            .with_intensity(2.6)
            .with_source_radius(14.0)
            .with_edge_fade(0.25);
        let bulb = (common::disc(&assets, 5.0, color.lighter(0.3)), RenderLayers::layer(GLOWING));
        (light, viewer, WallDepth(12.0), bulb, Transform::from_xyz(x, y, 1.0))
    };
    let all_round = |range: f32| Viewer::default().with_range(range);
    commands.spawn((
        lamp(Color::srgb(1.0, 0.75, 0.45), all_round(520.0), 0.0, 0.0),
        common::FollowsMouse,
    ));
    commands.spawn(lamp(Color::srgb(1.0, 0.3, 0.25), all_round(420.0), -500.0, 190.0));
    commands.spawn(lamp(Color::srgb(0.35, 1.0, 0.55), all_round(380.0), -490.0, -220.0));
    commands.spawn(lamp(Color::srgb(0.75, 0.4, 1.0), all_round(380.0), 520.0, 240.0));

    // A spot light is a light with a field of view.
    let beam = Viewer::default().with_range(800.0).with_field_of_view(1.1);
    commands.spawn((lamp(Color::srgb(0.35, 0.65, 1.0), beam, 480.0, -200.0), Turn(0.35)));
}

fn spawn_hall(mut commands: Commands, assets: Res<AssetServer>) {
    let floor = common::paint(uvec2(1280, 720), |pixel| {
        Color::hsl(30.0, 0.05, 0.62 * common::bricks(pixel, uvec2(64, 40)))
    });
    commands.spawn((Sprite::from_image(assets.add(floor)), Transform::from_xyz(0.0, 0.0, -1.0)));

    let walls = [
        [0, 340, 1280, 40],
        [0, -340, 1280, 40],
        [-620, 0, 40, 720],
        [620, 0, 40, 720],
        [-500, 0, 280, 32],
        [-350, 270, 32, 180],
        [-350, -280, 32, 160],
        [390, 120, 32, 200],
    ];
    for [x, y, width, height] in walls {
        let bricks = common::paint(ivec2(width, height).as_uvec2(), |pixel| {
            Color::hsl(20.0, 0.2, 0.8 * common::bricks(pixel, uvec2(16, 8)))
        });
        commands.spawn((
            Sprite::from_image(assets.add(bricks)),
            Transform::from_xyz(x as f32, y as f32, 0.0),
            Occluder,
        ));
    }
    for pillar in 0..9u8 {
        let place = Vec2::from_angle(f32::from(pillar) * TAU / 9.0) * vec2(230.0, 190.0);
        commands.spawn((
            common::disc(&assets, 20.0, Color::hsl(40.0, 0.1, 0.75)),
            Transform::from_translation(place.extend(0.0)),
            Occluder,
        ));
    }
}

fn turn(time: Res<Time>, turners: Query<(&mut Transform, &Turn)>) {
    for (mut transform, Turn(speed)) in turners {
        transform.rotation = Quat::from_rotation_z(2.7 + 0.6 * (time.elapsed_secs() * speed).sin());
    }
}
