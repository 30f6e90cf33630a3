//! A Tiled map, with one of its tile layers as walls. `src/tiled.rs` is all that this takes.
//!
//! `cargo run -p integrations --example tiled [FILE.tmx [LAYER]]`
//!
//! The layer is the one that is named, or else `Walls`, or else the last.

use std::path::Path;

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::*;
use bevy_visibility_2d::prelude::*;
use integrations::{
    showroom::*,
    tiled::{WallLayer, tiled_walls},
};

fn main() -> AppExit {
    let file = level_file("cellar.tmx");
    let layer =
        wall_layer(&file).unwrap_or_else(|error| fail(format!("{}: {error}", file.display())));
    let (mut app, path) = app_for(&file);
    app.add_plugins((TiledPlugin::default(), VisibilityPlugin, SightGizmosPlugin, tiled_walls));

    let map = app.world().resource::<AssetServer>().load::<TiledMapAsset>(path);
    app.world_mut().spawn((TiledMap(map.clone()), TilemapAnchor::Center));
    app.world_mut().spawn(Camera2d);
    app.world_mut().spawn((Viewer::default(), FollowsMouse, Transform::from_xyz(1., 1., 100.)));
    app.insert_resource(WallLayer(layer))
        .add_systems(Startup, help("Move the mouse to look"))
        .add_systems(First, exit_if_failed(map))
        .add_systems(Update, (follow_mouse, frame_map))
        .run()
}

/// Reads the map ahead of the loader, which panics at the kinds that it cannot draw.
fn wall_layer(file: &Path) -> Result<String, String> {
    use tiled::Orientation::*;
    let map = tiled::Loader::new().load_tmx_map(file).map_err(|error| error.to_string())?;
    if !matches!(map.orientation, Orthogonal | Isometric | Hexagonal) {
        return Err(format!("`bevy_ecs_tiled` cannot load a map that is {}", map.orientation));
    }
    let names: Vec<_> = map.layers().flat_map(tile_layers).collect();
    let find = |name: &str| names.iter().find(|it| *it == name);
    match std::env::args().nth(2) {
        Some(name) => find(&name).ok_or(format!("it has no tile layer `{name}`, only {names:?}")),
        None => find("Walls").or(names.last()).ok_or("it has no tile layer".into()),
    }
    .cloned()
}

/// The names of the tile layers in a layer, which may be a group.
fn tile_layers(layer: tiled::Layer) -> Vec<String> {
    match layer.layer_type() {
        tiled::LayerType::Tiles(_) => vec![layer.name.clone()],
        tiled::LayerType::Group(group) => group.layers().flat_map(tile_layers).collect(),
        _ => Vec::new(),
    }
}

fn frame_map(
    mut commands: Commands,
    mut events: MessageReader<TiledEvent<MapCreated>>,
    maps: Res<Assets<TiledMapAsset>>,
    camera: Single<Entity, With<Camera>>,
) {
    for map in events.read().filter_map(|event| event.get_map_asset(&maps)) {
        commands
            .entity(*camera)
            .insert(framing(Rect::from_center_size(Vec2::ZERO, map.rect.size())));
    }
}
