//! A light that follows the mouse and casts exact shadows.
//!
//! `cargo run --example mouse_light`, or add `-- MAP.walls` to see that map instead.

#[path = "../common/mod.rs"]
mod common;
mod controls;
mod effects;
mod level;

use bevy::prelude::*;
use bevy_prototype_lyon::prelude::*;
use bevy_visibility_2d::prelude::*;

fn main() -> AppExit {
    let level = level::Level::from_arguments();
    App::new()
        // 1. Add the plugin.
        .add_plugins((DefaultPlugins, ShapePlugin, VisibilityPlugin, controls::plugin))
        .insert_resource(ClearColor(Color::srgb(0.04, 0.05, 0.08)))
        .insert_resource(level)
        .add_systems(Startup, setup)
        .add_systems(Update, (common::follow_mouse, effects::spin))
        .run()
}

fn setup(mut commands: Commands, level: Res<level::Level>, mut glow: effects::Glow) {
    commands.spawn(level.camera());

    // 2. Tag whatever should block sight.
    for shape in &level.shapes {
        commands.spawn((shape.clone(), Occluder));
    }
    for (shape, transform) in &level.rotors {
        commands.spawn((shape.clone(), *transform, effects::Spin, Occluder));
    }

    // 3. Spawn a viewer. What it sees is drawn for it; `ConeMesh` is only to restyle that.
    commands.spawn((
        Viewer::default().with_range(level.size() * 0.6),
        ConeMesh::default().with_material(glow.material()).with_z(-1.0),
        Transform::from_translation(level.start.extend(0.0)),
        common::FollowsMouse,
    ));
}
