//! Each source of shapes: the frame that first reads it, and a frame with one change to it.

use std::f32::consts::TAU;

use avian2d::prelude::Collider;
use bevy::{
    asset::RenderAssetUsages,
    image::ToExtents,
    prelude::*,
    render::render_resource::{TextureDimension, TextureFormat},
    sprite_render::{
        TileData, TilemapChunk, TilemapChunkMaterial, TilemapChunkMeshCache, TilemapChunkTileData,
    },
};
use bevy_ecs_tilemap::prelude::*;
use bevy_prototype_lyon::prelude::*;
use bevy_visibility_2d::prelude::*;

use crate::{
    Bench,
    app::with_assets,
    table::{best, best_after, plain, time},
};

/// Makes one change. It is given a number that counts up.
type Change = Box<dyn FnMut(&mut World, u32)>;

pub fn sources(_: &Bench) {
    let rows: [(&str, &str, [u32; 2], fn(&mut World, u32) -> Change); 8] = [
        ("`OccluderShape`", "points", [16, 16_384], |world, size| {
            replaced(world, |count| OccluderShape::polygon(star(size, count)))
        }),
        ("lyon `Shape`", "points", [16, 16_384], |world, size| {
            replaced(world, |count| {
                ShapeBuilder::with(&shapes::Polygon { points: star(size, count), closed: true })
                    .fill(Color::WHITE)
                    .build()
            })
        }),
        ("avian `Collider`", "boxes", [4, 4096], |world, size| {
            let part = |point| (point, 0.0, Collider::rectangle(0.01, 0.01));
            replaced(world, |count| {
                Collider::compound(star(size, count).into_iter().map(part).collect())
            })
        }),
        ("`Mesh2d`", "triangles", [16, 16_384], |world, size| {
            let meshes = [1.0, 2.0].map(|radius| {
                Mesh2d(world.add_asset::<Mesh>(Circle::new(radius).mesh().resolution(size + 2)))
            });
            replaced(world, move |count| meshes[count as usize % 2].clone())
        }),
        ("`Sprite`", "pixels a side, changed by a flip", [32, 1024], sprite),
        ("`OccluderGrid`", "cells a side", [64, 2048], grid),
        ("`TilemapChunk`", "tiles a side", [16, 256], chunk),
        ("`bevy_ecs_tilemap`", "tiles a side", [32, 512], layer),
    ];
    for (name, unit, sizes, spawn) in rows {
        for size in sizes {
            let setup = || {
                let mut app = with_assets();
                app.init_asset::<TilemapChunkMaterial>()
                    .init_resource::<TilemapChunkMeshCache>()
                    .update();
                let change = spawn(app.world_mut(), size);
                (app, change)
            };
            let first = best_after(setup, |(app, _)| app.update());
            let ((mut app, mut change), mut count) = (setup(), 0);
            let changed = best(|| {
                count += 1;
                change(app.world_mut(), count);
                app.update();
            });
            plain(
                &format!("{name}, {size} {unit}: first frame; one change"),
                &format!("{}; {}", time(first), time(changed)),
                "",
            );
        }
    }
}

fn star(points: u32, count: u32) -> Vec<Vec2> {
    let radius = |point: u32| 100.0 + ((point + count) % 2) as f32;
    (0..points)
        .map(|point| Vec2::from_angle(point as f32 / points as f32 * TAU) * radius(point))
        .collect()
}

/// Caves: about half of the cells are solid, in blobs.
fn is_rock(cell: UVec2) -> bool {
    let Vec2 { x, y } = cell.as_vec2();
    (x * 0.31 + (y * 0.17).sin() * 2.0).sin() + (y * 0.27 + (x * 0.13).sin() * 2.0).sin() > 0.0
}

fn cells(size: u32) -> impl Iterator<Item = UVec2> {
    (0..size * size).map(move |cell| uvec2(cell % size, cell / size))
}

/// An occluder whose change is a whole new component, one of two that are made beforehand.
fn replaced<C: Component + Clone>(world: &mut World, make: impl Fn(u32) -> C) -> Change {
    let both = [0, 1].map(make);
    let entity = world.spawn((both[0].clone(), Occluder)).id();
    Box::new(move |world, count| {
        _ = world.entity_mut(entity).insert(both[count as usize % 2].clone())
    })
}

/// The change is a flip, which finds the outline in the cache.
fn sprite(world: &mut World, size: u32) -> Change {
    let pixels = cells(size)
        .flat_map(|pixel| [if is_rock(pixel * 32 / size) { 255 } else { 0 }; 4])
        .collect();
    let (extent, format) = (UVec2::splat(size).to_extents(), TextureFormat::Rgba8UnormSrgb);
    let image = world.add_asset::<Image>(Image::new(
        extent,
        TextureDimension::D2,
        pixels,
        format,
        RenderAssetUsages::default(),
    ));
    replaced(world, move |count| Sprite {
        flip_x: count % 2 == 1,
        ..Sprite::from_image(image.clone())
    })
}

fn grid(world: &mut World, size: u32) -> Change {
    let entity = world.spawn(OccluderGrid::from_fn(UVec2::splat(size), Vec2::ONE, is_rock)).id();
    Box::new(move |world, count| {
        world.get_mut::<OccluderGrid>(entity).unwrap().set(uvec2(9, 9), count % 2 == 0)
    })
}

fn chunk(world: &mut World, size: u32) -> Change {
    let chunk =
        TilemapChunk { chunk_size: UVec2::splat(size), tile_display_size: UVec2::ONE, ..default() };
    let tiles = TilemapChunkTileData(
        cells(size).map(|cell| is_rock(cell).then(TileData::default)).collect(),
    );
    let entity = world.spawn((chunk, tiles, Occluder)).id();
    Box::new(move |world, count| {
        world.get_mut::<TilemapChunkTileData>(entity).unwrap()[9] =
            (count % 2 == 0).then(TileData::default)
    })
}

fn layer(world: &mut World, size: u32) -> Change {
    let settings = (
        TilemapSize::from(UVec2::splat(size)),
        TilemapGridSize::new(1.0, 1.0),
        TilemapTileSize::new(1.0, 1.0),
        TilemapType::Square,
        Transform::default(),
    );
    let tilemap_id = TilemapId(world.spawn((settings, SolidTiles::new([1]))).id());
    let tile =
        |cell: UVec2| (TilePos::from(cell), tilemap_id, TileTextureIndex(is_rock(cell).into()));
    let tile = world.spawn_batch(cells(size).map(tile)).nth(9).unwrap();
    Box::new(move |world, count| world.get_mut::<TileTextureIndex>(tile).unwrap().0 = count % 2)
}
