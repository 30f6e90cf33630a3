//! An LDtk project, with its IntGrid cells of value 1 as walls. `src/ldtk.rs` is all that this takes.
//!
//! `cargo run -p integrations --example ldtk [FILE.ldtk]`

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_ecs_ldtk::prelude::*;
use bevy_visibility_2d::prelude::*;
use integrations::{ldtk::ldtk_walls, showroom::*};

fn main() -> AppExit {
    let (mut app, path) = app_for(&level_file("vault.ldtk"));
    app.add_plugins((LdtkPlugin, VisibilityPlugin, SightGizmosPlugin, ldtk_walls));

    let project = app.world().resource::<AssetServer>().load::<LdtkProject>(path);
    app.world_mut().spawn(LdtkWorldBundle { ldtk_handle: project.clone().into(), ..default() });
    app.world_mut().spawn(Camera2d);
    app.world_mut().spawn((Viewer::default(), FollowsMouse, Transform::from_xyz(40., 40., 100.)));
    app.insert_resource(LevelSelection::index(0))
        .add_systems(Startup, help("Move the mouse to look  |  Space: next level"))
        .add_systems(PreUpdate, exit_if_failed(project))
        .add_systems(Update, (follow_mouse, frame_level))
        .add_systems(Update, next_level.run_if(input_just_pressed(KeyCode::Space)))
        .run()
}

fn frame_level(
    mut commands: Commands,
    camera: Single<Entity, With<Camera>>,
    layers: Query<&LayerMetadata, Added<LayerMetadata>>,
) {
    for layer in layers {
        let size = ivec2(layer.c_wid, layer.c_hei) * layer.grid_size;
        commands.entity(*camera).insert(framing(Rect::from_corners(Vec2::ZERO, size.as_vec2())));
    }
}

fn next_level(
    mut selection: ResMut<LevelSelection>,
    projects: Res<Assets<LdtkProject>>,
    mut shown: Local<usize>,
) {
    for (_, project) in projects.iter() {
        *shown += 1;
        let count = project.iter_raw_levels().count().max(1);
        if let Some(level) = project.iter_raw_levels().nth(*shown % count) {
            *selection = LevelSelection::iid(level.iid.clone());
        }
    }
}
