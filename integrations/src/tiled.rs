//! The manual's recipe for Tiled. A test holds the two to the same text.

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::*;
use bevy_visibility_2d::prelude::*;

/// The name of the tile layer whose tiles are walls.
#[derive(Resource)]
pub struct WallLayer(pub String);

/// Makes walls of the [`WallLayer`], and holds sight until each map is there.
pub fn tiled_walls(app: &mut App) {
    app.register_required_components::<TiledMap, HoldSight>().add_systems(Update, tag_walls);
}

fn tag_walls(
    mut commands: Commands,
    mut new_maps: MessageReader<TiledEvent<MapCreated>>,
    mut new_tilemaps: MessageReader<TiledEvent<TilemapCreated>>,
    (maps, wall_layer): (Res<Assets<TiledMapAsset>>, Res<WallLayer>),
    anchors: Query<&TilemapAnchor>,
) {
    for event in new_maps.read() {
        commands.entity(event.origin).try_remove::<HoldSight>();
    }
    // A layer has a tilemap for each tileset.
    for event in new_tilemaps.read() {
        if event.get_layer(&maps).is_some_and(|layer| layer.name == wall_layer.0)
            && let Some(map) = event.get_map_asset(&maps)
            && let Some(tileset) = event.get_tilemap_tileset(&maps)
            && let Some(Ok(anchor)) = event.get_map_entity().map(|map| anchors.get(map))
        {
            let (cell, kind) = (grid_size_from_map(&map.map), tilemap_type_from_map(&map.map));
            let tile = TilemapTileSize::new(tileset.tile_width as f32, tileset.tile_height as f32);
            let shift = vec3(tileset.offset_x as f32, -tileset.offset_y as f32, 0.);
            commands.entity(event.origin).insert((
                // Or `SolidTiles::new([3, 4, 5])`, if only some of its tiles are walls.
                Occluder,
                // A tile that is taller than its cell stands on it.
                OccluderOffset(vec2(0., (cell.y - tile.y) / 2. - shift.y)),
                // Without its `render` feature, as on a server, the loader leaves these out.
                (map.tilemap_size, cell, tile, kind, *anchor, Transform::from_translation(shift)),
            ));
        }
    }
}
