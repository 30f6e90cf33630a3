use bevy::{
    ecs::{entity_disabling::Disabled, system::RunSystemOnce},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;
use bevy_visibility_2d::prelude::*;

use super::grid::cells;
use crate::harness::*;

/// A layer with a tile in each cell that `texture` gives an index for.
pub fn spawn_layer(
    app: &mut App,
    size: UVec2,
    cell: Vec2,
    kind: TilemapType,
    texture: impl Fn(UVec2) -> Option<u32>,
) -> Entity {
    let (layer, mut storage) = (app.spawn(()), TileStorage::empty(size.into()));
    for (position, index) in cells(size).filter_map(|cell| Some((cell.into(), texture(cell)?))) {
        let tile = TileBundle {
            position,
            tilemap_id: TilemapId(layer),
            texture_index: TileTextureIndex(index),
            ..default()
        };
        storage.set(&position, app.spawn(tile));
    }
    let sizes = (TilemapSize::from(size), TilemapGridSize::from(cell), TilemapTileSize::from(cell));
    app.entity(layer).insert((sizes, kind, storage, TilemapAnchor::Center, Transform::default()));
    layer
}

fn tile(app: &App, layer: Entity, x: u32, y: u32) -> Entity {
    app.read::<TileStorage>(layer).get(&TilePos { x, y }).unwrap()
}

/// Seven by three tiles, of index 1 round the edge and 0 within.
fn corridor(app: &mut App) -> (Entity, Entity) {
    let layer = spawn_layer(app, uvec2(7, 3), Vec2::ONE, TilemapType::Square, |cell| {
        Some(u32::from(cell.y != 1 || cell.x % 6 == 0))
    });
    (layer, app.spawn(viewer_at(0., 0.)))
}

#[test]
fn a_tagged_layer_follows_its_tiles() {
    let mut app = app();
    let (layer, viewer) = corridor(&mut app);
    app.entity(layer).insert(SolidTiles::new([1]));
    assert_eq!(app.next_area(viewer), 5.);
    assert_eq!(app.region(viewer).cones().len(), 4);

    let door = tile(&app, layer, 4, 1);
    app.edit::<TileTextureIndex>(door).0 = 1;
    assert_eq!(app.next_area(viewer), 3.);
    app.edit::<TilePos>(door).x = 5;
    assert_eq!(app.next_area(viewer), 4.);
    app.entity(door).despawn();
    assert_eq!(app.next_area(viewer), 5.);
    *app.edit(layer) = TilemapGridSize { x: 2., y: 1. };
    *app.edit(layer) = TilemapTileSize { x: 2., y: 1. };
    assert_eq!(app.next_area(viewer), 10.);

    // With no choice of indices every tile is solid, and the viewer is inside them.
    app.spawn(TileBundle {
        position: TilePos::new(4, 1),
        tilemap_id: TilemapId(layer),
        ..default()
    });
    app.entity(layer).remove::<SolidTiles>();
    assert_eq!(app.next_area(viewer), 42.);
    app.entity(layer).remove::<Occluder>();
    assert_eq!(app.next_area(viewer), ROOM);
}

#[test]
fn a_tagged_tile_is_an_occluder_that_moves_with_its_layer() {
    let mut app = app();
    let (layer, viewer) = corridor(&mut app);
    let cell = tile(&app, layer, 3, 1);
    app.entity(cell).insert(Occluder);
    assert_eq!(app.next_area(viewer), 1.);
    assert_eq!(app.region(viewer).cones()[0].owner(), Some(cell));
    app.edit::<Transform>(layer).scale = Vec3::splat(3.);
    assert_eq!(app.next_area(viewer), 9.);
    app.entity(layer).insert(Disabled);
    assert_eq!(app.next_area(viewer), ROOM);
    app.entity(layer).remove::<Disabled>();
    assert_eq!(app.next_area(viewer), 9.);
    app.entity(layer).despawn();
    assert_eq!(app.next_area(viewer), ROOM);
}

#[test]
fn a_hole_in_a_layer_of_any_kind_is_that_tiles_own_cell() {
    use HexCoordSystem::*;
    let hexagons = [Row, RowEven, RowOdd, Column, ColumnEven, ColumnOdd]
        .map(|system| (TilemapType::Hexagon(system), 0.75));
    let diamonds = [IsoCoordSystem::Diamond, IsoCoordSystem::Staggered]
        .map(|system| (TilemapType::Isometric(system), 0.5));
    let (size, cell, hole) = (uvec2(40, 40), vec2(1.7, 1.1), uvec2(31, 32));
    for (kind, share) in hexagons.into_iter().chain(diamonds).chain([(TilemapType::Square, 1.)]) {
        let mut app = app();
        let layer = spawn_layer(&mut app, size, cell, kind, |cell| (cell != hole).then_some(0));
        app.entity(layer).insert(Occluder);
        let (grid_size, tile_size, anchor) = (cell.into(), cell.into(), TilemapAnchor::Center);
        let centre = TilePos::from(hole).center_in_world(
            &size.into(),
            &grid_size,
            &tile_size,
            &kind,
            &anchor,
        );
        let viewer = app.spawn((Viewer::default(), at(centre.x, centre.y)));
        assert_near(app.next_area(viewer), cell.element_product() * share, 1e-4);
        for corner in app.region(viewer).outline(0.) {
            let picked = TilePos::from_world_pos(
                &centre.lerp(corner, 0.97),
                &size.into(),
                &grid_size,
                &tile_size,
                &kind,
                &anchor,
            );
            assert_eq!(picked, Some(hole.into()), "{kind:?}");
        }
    }
}

#[test]
fn marked_tiles_merge_into_their_layers_walls_and_count_as_its_cells() {
    let mut app = app();
    let (layer, viewer) = corridor(&mut app);
    for cell in cells(uvec2(7, 3)).filter(|cell| cell.y != 1 || cell.x % 6 == 0) {
        let tile = tile(&app, layer, cell.x, cell.y);
        app.entity(tile).insert(SolidTile);
    }
    assert_eq!(app.next_area(viewer), 5.);
    assert_eq!((app.region(viewer).cones().len(), app.region(viewer).owners()), (4, vec![layer]));
    let list = move |sight: LineOfSight| sight.cells_in_view(&sight.region(Vec2::ZERO, 9.), layer);
    assert_eq!(app.world_mut().run_system_once(list).unwrap().len(), 21);

    let door = tile(&app, layer, 4, 1);
    app.entity(door).insert(SolidTile);
    assert_eq!(app.next_area(viewer), 3.);
    app.entity(door).remove::<SolidTile>();
    assert_eq!(app.next_area(viewer), 5.);

    // A mark takes nothing from a layer whose tiles are all solid.
    app.entity(layer).remove::<SolidTiles>();
    app.entity(door).insert(SolidTile);
    assert_eq!(app.next_area(viewer), 21.);
}

#[test]
fn a_patch_of_any_kind_has_no_wall_where_chunks_meet_however_it_is_edited() {
    use HexCoordSystem::*;
    let hexagons = [Row, RowEven, RowOdd, Column, ColumnEven, ColumnOdd].map(TilemapType::Hexagon);
    let diamonds = [IsoCoordSystem::Diamond, IsoCoordSystem::Staggered].map(TilemapType::Isometric);
    for kind in hexagons.into_iter().chain(diamonds) {
        // The length of the walls of a patch, which is the same wherever it is.
        let lengths = |first: u32| {
            let (mut app, mut rng) = (app(), fastrand::Rng::with_seed(3));
            let in_patch =
                |cell: UVec2| cell.min_element() >= first && cell.max_element() < first + 4;
            let layer = spawn_layer(&mut app, uvec2(40, 40), vec2(2., 1.), kind, |it| {
                in_patch(it).then_some(1)
            });
            app.entity(layer).insert((SolidTiles::new([1]), OneWay::SeeOut));
            let measure = |sight: LineOfSight| {
                let walls = sight.walls_in(Rect::new(-999., -999., 999., 999.));
                (walls.iter().map(|wall| wall.segment.length()).sum::<f32>() * 100.).round()
            };
            [(); 20].map(|()| {
                let flipped = tile(&app, layer, first + rng.u32(..4), first + rng.u32(..4));
                app.edit::<TileTextureIndex>(flipped).0 ^= 1;
                app.update();
                app.world_mut().run_system_once(measure).unwrap()
            })
        };
        assert_eq!(lengths(30), lengths(10), "{kind:?}");
    }
}

#[test]
fn a_layer_with_no_size_blocks_nothing_and_says_so() {
    let mut app = app();
    crate::logs::listen(&mut app);
    let (layer, viewer) = corridor(&mut app);
    let lone = tile(&app, layer, 3, 1);
    app.entity(layer).insert((TilemapSize::default(), Occluder));
    app.entity(lone).insert(Occluder);
    assert_eq!(app.next_area(viewer), ROOM);
    for entity in [layer, lone] {
        assert!(matches!(&crate::logs::about(entity)[..], [only] if only.contains("TilemapSize")));
    }
}

#[test]
fn a_tagged_tile_is_in_the_space_of_its_layer() {
    let mut app = app();
    let (layer, viewer) = corridor(&mut app);
    let lone = tile(&app, layer, 3, 1);
    app.entity(lone).insert(Occluder);
    assert_eq!(app.next_area(viewer), 1.);
    app.entity(layer).insert(SightSpace(1));
    assert_eq!(app.next_area(viewer), ROOM);
}
