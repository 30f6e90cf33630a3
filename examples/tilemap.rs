//! A generated cave in a `TilemapChunk`, dug with the mouse.

mod common;

use bevy::{
    prelude::*,
    sprite_render::{TileData, TilemapChunk, TilemapChunkTileData},
};
use bevy_visibility_2d::prelude::*;

const SIZE: UVec2 = uvec2(80, 45);
const TILE: u32 = 16;
const FLOOR: u16 = 0;
const ROCK: u16 = 1;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins.set(ImagePlugin::default_nearest()), VisibilityPlugin))
        .add_systems(
            Startup,
            (setup, common::help("Move the mouse  |  Left button: dig  |  Right button: fill")),
        )
        .add_systems(Update, (common::follow_mouse, dig))
        .run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    let cave = common::cave::Cave::new(SIZE);
    let tiles = cave.cells().map(|cell| {
        Some(TileData::from_tileset_index(if cave.is_rock(cell) { ROCK } else { FLOOR }))
    });
    commands.spawn((
        TilemapChunk {
            chunk_size: SIZE,
            tile_display_size: UVec2::splat(TILE),
            tileset: assets.add(tileset()),
            ..default()
        },
        TilemapChunkTileData(tiles.collect()),
        // This is all that it takes.
        SolidTiles::new([ROCK.into()]),
    ));
    commands.spawn((
        Viewer::default(),
        ConeMesh::from(Color::srgba(1.0, 0.8, 0.45, 0.4)),
        common::FollowsMouse,
    ));
    commands.spawn(Camera2d);
}

/// Changes the tiles. The walls follow by themselves.
fn dig(
    buttons: Res<ButtonInput<MouseButton>>,
    pointer: common::Pointer,
    mut tiles: Single<&mut TilemapChunkTileData>,
) {
    let tools = [(MouseButton::Left, FLOOR), (MouseButton::Right, ROCK)];
    let Some(((_, tile), point)) =
        tools.into_iter().find(|(button, _)| buttons.pressed(*button)).zip(pointer.position())
    else {
        return;
    };
    let centre = point / TILE as f32 + SIZE.as_vec2() / 2.0;
    for (cell, data) in (0..).map(|cell| uvec2(cell % SIZE.x, cell / SIZE.x)).zip(tiles.iter_mut())
    {
        if centre.distance(cell.as_vec2() + 0.5) < 1.3 {
            *data = Some(TileData::from_tileset_index(tile));
        }
    }
}

fn tileset() -> Image {
    let mut image = common::paint(uvec2(TILE, 2 * TILE), |pixel| match (pixel.y / TILE) as u16 {
        FLOOR => Color::hsl(230.0, 0.25, 0.07 + 0.02 * common::noise(pixel)),
        _ => Color::hsl(220.0, 0.15, 0.36 * common::bricks(pixel, uvec2(16, 8))),
    });
    image.reinterpret_stacked_2d_as_array(2).expect("there is a square for each tile");
    image
}
