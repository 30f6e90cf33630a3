//! Guards who grow suspicious as far as you show and are lit, a door, a window, and loot that shows only
//! when you see it.

#[path = "../common/mod.rs"]
mod common;
mod guards;
mod house;

use bevy::{
    camera::visibility::RenderLayers, color::palettes::tailwind::*,
    input::common_conditions::input_just_pressed, prelude::*,
};
use bevy_visibility_2d::prelude::*;

// Layers of occluders. A window stops feet, but not eyes.
const EYES: u32 = 1;
const FEET: u32 = 2;

// Layers of targets.
const THIEF: u32 = 1;
const LOOT: u32 = 2;

const PLAYERS: SightTeam = SightTeam(0);

/// The render layer of what keeps its colour in the dark.
const MARKINGS: usize = 1;

fn main() -> AppExit {
    let help = common::help(
        "WASD: sneak  |  Space: open or shut the door  |  Find the gold, and keep to the dark",
    );
    App::new()
        .add_plugins((DefaultPlugins, VisibilityPlugin, SightLightPlugin))
        .insert_resource(ClearColor(Color::BLACK))
        .add_systems(Startup, (setup, guards::spawn, house::spawn, help))
        .add_systems(
            Update,
            (sneak, take_loot, (guards::watch, guards::walk, guards::show).chain()),
        )
        .add_systems(Update, house::swing_door.run_if(input_just_pressed(KeyCode::Space)))
        .run()
}

#[derive(Component)]
struct Player;

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    let lighting =
        CameraLighting::from(Color::BLACK).with_unlit_layers(RenderLayers::layer(MARKINGS));
    commands.spawn((Camera2d, lighting, RenderLayers::from_layers(&[0, MARKINGS])));
    commands.spawn((
        (Player, PLAYERS, RenderLayers::layer(MARKINGS)),
        (common::disc(&assets, 11.0, EMERALD_400), Transform::from_xyz(-20.0, -290.0, 3.0)),
        SightTarget::circle(11.0).with_layers(THIEF),
        (Viewer::default().with_layers(EYES).with_target_layers(LOOT), NoConeMesh),
    ));
    for place in [
        vec2(330.0, -130.0),
        vec2(540.0, 270.0),
        vec2(-540.0, 120.0),
        vec2(-280.0, -280.0),
        vec2(-90.0, 20.0),
    ] {
        let target = SightTarget::circle(7.0).with_layers(LOOT);
        commands.spawn((
            common::disc(&assets, 7.0, AMBER_300),
            Transform::from_translation(place.extend(1.0)),
            (target, RenderLayers::layer(MARKINGS)),
            HideWhenUnseen(PLAYERS),
        ));
    }
}

fn sneak(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    sight: LineOfSight,
    mut player: Single<&mut Transform, With<Player>>,
) {
    let step = common::steering(&keys) * 190.0 * time.delta_secs();
    for step in [step.with_y(0.0), step.with_x(0.0)] {
        let here = player.translation.xy();
        if sight.is_clear_with(
            here,
            here + step + step.normalize_or_zero() * 11.0,
            SightFilter::default().with_layers(FEET),
        ) {
            player.translation += step.extend(0.0);
        }
    }
}

fn take_loot(
    mut commands: Commands,
    player: Single<(&Transform, &SeenTargets), With<Player>>,
    loot: Query<(Entity, &Transform)>,
) {
    for (entity, transform) in loot.iter_many(player.1.iter()) {
        if transform.translation.distance(player.0.translation) < 20.0 {
            commands.entity(entity).despawn();
        }
    }
}
