//! A village from dusk to night: a sun, torches with soft shadows, upright trees and people, and normal maps.

mod art;
#[path = "../common/mod.rs"]
mod common;
mod places;

use bevy::{
    camera::{Hdr, ScalingMode, visibility::RenderLayers},
    prelude::*,
};
use bevy_visibility_2d::prelude::*;

/// The render layer of things that glow by themselves.
const GLOWING: RenderLayers = RenderLayers::layer(1);

/// The village, in pixels of its art.
const SIZE: UVec2 = uvec2(640, 360);

/// The seconds from dusk to night.
const EVENING: f32 = 24.0;

fn main() -> AppExit {
    let help =
        common::help("Move the mouse to carry the lantern.  Space: dusk again.  P: pixel light.");
    App::new()
        .add_plugins((
            DefaultPlugins.set(ImagePlugin::default_nearest()),
            VisibilityPlugin,
            SightLightPlugin,
        ))
        .add_systems(Startup, (spawn_sky, places::spawn_village, help))
        .add_systems(
            Update,
            (
                pass_evening,
                flicker,
                toggle_pixels,
                (common::follow_mouse, stroll, sort_by_foot).chain(),
            ),
        )
        .run()
}

/// A light that wavers about this intensity.
#[derive(Component)]
struct Flame(f32);

/// Walks round the well, at this distance and this speed.
#[derive(Component)]
struct Stroll(Vec2, f32);

fn spawn_sky(mut commands: Commands) {
    let scaling_mode = ScalingMode::AutoMax { max_width: SIZE.x as f32, max_height: SIZE.y as f32 };
    commands.spawn((
        Camera2d,
        Projection::from(OrthographicProjection {
            scaling_mode,
            ..OrthographicProjection::default_2d()
        }),
        (Hdr, Msaa::Off, GLOWING.with(0)),
        CameraLighting::from(Color::BLACK).with_unlit_layers(GLOWING),
        LightPixels::default(),
    ));
    commands.spawn((Sunlight::default(), SightAmbient::default()));
}

fn pass_evening(
    (time, keys): (Res<Time>, Res<ButtonInput<KeyCode>>),
    sky: Single<(&mut Sunlight, &mut SightAmbient)>,
    mut seconds: Local<f32>,
) {
    *seconds = if keys.just_pressed(KeyCode::Space) { 0.0 } else { *seconds + time.delta_secs() };
    let (late, (mut sun, mut ambient)) = ((*seconds / EVENING).min(1.0), sky.into_inner());
    *sun = Sunlight {
        color: Color::srgb(1.0, 0.8, 0.55).mix(&Color::srgb(1.0, 0.35, 0.2), late),
        intensity: 1.2 * (1.0 - late).powi(2),
        direction: Rot2::radians(-0.6 + 0.3 * late) * Dir2::X,
        elevation: 0.55 - 0.42 * late,
        softness: 0.05,
        ..default()
    };
    ambient.0 = Color::srgb(0.5, 0.48, 0.66).mix(&Color::srgb(0.2, 0.25, 0.44), late);
}

fn flicker(time: Res<Time>, flames: Query<(Entity, &mut SightLight, &Flame)>) {
    for (entity, mut light, Flame(intensity)) in flames {
        let phase = time.elapsed_secs() * 9.0 + entity.index_u32() as f32 * 2.4;
        light.intensity = intensity * (1.0 + 0.05 * phase.sin() + 0.03 * (phase * 2.3).sin());
    }
}

fn toggle_pixels(
    keys: Res<ButtonInput<KeyCode>>,
    window: Single<&Window>,
    mut pixels: Single<&mut LightPixels>,
) {
    if keys.just_pressed(KeyCode::KeyP) {
        let scale = (SIZE.as_vec2() / window.size()).min_element();
        **pixels = if pixels.bands == 0 { LightPixels { scale, bands: 7 } } else { default() };
    }
}

fn stroll(time: Res<Time>, strollers: Query<(&mut Transform, &mut Sprite, &Stroll)>) {
    for (mut transform, mut sprite, Stroll(radii, speed)) in strollers {
        let way = Vec2::from_angle(time.elapsed_secs() * speed + radii.x);
        transform.translation = (places::WELL + way * radii).extend(0.0);
        sprite.flip_x = way.y * speed > 0.0;
    }
}

/// What stands lower on the screen is in front.
fn sort_by_foot(uprights: Query<&mut Transform, (With<Upright>, Changed<Transform>)>) {
    for mut transform in uprights {
        transform.translation.z = 500.0 - transform.translation.y;
    }
}
