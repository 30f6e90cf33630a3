//! One figure, a square frame with a tooth, given through each source.

use bevy::{
    mesh::PrimitiveTopology,
    prelude::*,
    sprite_render::{
        TileData, TilemapChunk, TilemapChunkMaterial, TilemapChunkMeshCache, TilemapChunkTileData,
    },
};
use bevy_visibility_2d::prelude::*;

use super::{grid::cells, mesh::mesh_of, sprite::image_of};
use crate::harness::*;

const SIZE: UVec2 = UVec2::splat(8);

fn is_solid(cell: UVec2) -> bool {
    cell.min_element() == 0 || cell.max_element() == 7 || (cell.x == 2 && cell.y < 4)
}

fn paths() -> [Vec<Vec2>; 2] {
    let inner = [[1, 1], [2, 1], [2, 4], [3, 4], [3, 1], [7, 1], [7, 7], [1, 7]];
    [&[[0, 0], [8, 0], [8, 8], [0, 8]][..], &inner]
        .map(|path| path.iter().map(|&point| IVec2::from(point).as_vec2() - 4.).collect())
}

fn centres() -> impl Iterator<Item = Vec2> {
    cells(SIZE).filter(|cell| is_solid(*cell)).map(|cell| cell.as_vec2() - 3.5)
}

/// The areas seen from inside the frame, outside it, on its edge and within its wall.
fn areas(spawn: impl FnOnce(&mut App) -> Entity) -> [f32; 4] {
    let mut app = app_with_assets();
    let parent = app.spawn(
        Transform::from_rotation(Quat::from_rotation_z(0.4)).with_scale(vec3(-1.2, 0.9, 1.)),
    );
    let figure = spawn(&mut app);
    app.entity(figure).insert((Occluder, ChildOf(parent))).insert_if_new(Transform::default());
    let viewers = [(1.3, -2.2), (6., 1.), (-1., -2.), (3.5, 0.2)]
        .map(|(x, y)| app.spawn((viewer_at(x, y), ChildOf(parent))));
    viewers.map(|viewer| app.next_area(viewer))
}

fn assert_same(spawn: impl FnOnce(&mut App) -> Entity) {
    let [outer, inner] = paths();
    let expected = areas(|app| app.spawn(OccluderShape::polygon(outer).with_path(inner)));
    areas(spawn)
        .into_iter()
        .zip(expected)
        .for_each(|(area, expected)| assert_near(area, expected, 1e-5));
}

#[test]
fn as_a_grid() {
    assert_same(|app| app.spawn((OccluderGrid::from_fn(SIZE, Vec2::ONE, is_solid), at(-4., -4.))));
}

#[test]
fn as_a_mesh() {
    let quad = [[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]]
        .map(|corner| IVec2::from(corner).as_vec2() / 2.);
    let points: Vec<_> = centres().flat_map(|centre| quad.map(|corner| centre + corner)).collect();
    assert_same(|app| {
        let mesh =
            app.world_mut().add_asset::<Mesh>(mesh_of(PrimitiveTopology::TriangleList, &points));
        app.spawn(Mesh2d(mesh))
    });
}

#[test]
fn as_a_sprite() {
    assert_same(|app| {
        let image = app.world_mut().add_asset::<Image>(image_of(SIZE * 9, |pixel| {
            is_solid(uvec2(pixel.x / 9, 7 - pixel.y / 9))
        }));
        app.spawn(Sprite { image, custom_size: Some(SIZE.as_vec2()), ..default() })
    });
}

#[test]
fn as_a_tilemap_chunk_after_an_edit() {
    assert_same(|app| {
        app.init_asset::<TilemapChunkMaterial>().init_resource::<TilemapChunkMeshCache>();
        let chunk = TilemapChunk { chunk_size: SIZE, tile_display_size: UVec2::ONE, ..default() };
        let chunk = app.spawn((chunk, TilemapChunkTileData(vec![None; 64]), SolidTiles::new([1])));
        app.update();
        let tiles =
            cells(SIZE).map(|cell| Some(TileData::from_tileset_index(is_solid(cell).into())));
        app.edit::<TilemapChunkTileData>(chunk).0 = tiles.collect();
        chunk
    });
}

#[test]
#[cfg(feature = "lyon")]
fn as_a_lyon_shape() {
    use bevy_prototype_lyon::prelude::*;
    let [outer, inner] = paths().map(|points| shapes::Polygon { points, closed: true });
    assert_same(|app| app.spawn(ShapeBuilder::with(&outer).add(&inner).fill(Color::WHITE).build()));
}

#[test]
#[cfg(feature = "avian2d")]
fn as_a_compound_collider() {
    use avian2d::prelude::Collider;
    assert_same(|app| {
        app.spawn(Collider::compound(
            centres().map(|centre| (centre, 0., Collider::rectangle(1., 1.))).collect(),
        ))
    });
}

#[test]
#[cfg(feature = "bevy_ecs_tilemap")]
fn as_a_tilemap_layer() {
    let kind = bevy_ecs_tilemap::map::TilemapType::Square;
    assert_same(|app| {
        super::ecs_tilemap::spawn_layer(app, SIZE, Vec2::ONE, kind, |cell| {
            is_solid(cell).then_some(0)
        })
    });
}
