//! Bevy's [`TilemapChunk`] as a source.

use bevy::{
    prelude::*,
    sprite_render::{TilemapChunk, TilemapChunkTileData},
};

use super::{Source, add_source};
use crate::{
    geometry::Grid,
    occluder::{Occluder, Roster, SolidTiles, choose::watch, mistake::Mistake},
};

pub(super) fn plugin(app: &mut App) {
    watch::<TilemapChunkTileData>(app);
    add_source::<TilemapChunk, _>(app, Source::TilemapChunk, read);
}

fn read(
    mut roster: ResMut<Roster>,
    changed: Query<
        Entity,
        (
            With<Occluder>,
            Or<(Changed<TilemapChunk>, Changed<TilemapChunkTileData>, Changed<SolidTiles>)>,
        ),
    >,
    chunks: Query<(Entity, &TilemapChunk, Option<&TilemapChunkTileData>, Option<&SolidTiles>)>,
) {
    for (entity, chunk, tiles, solid) in chunks.iter_many(roster.due(Source::TilemapChunk, changed))
    {
        let (size, tile_size) = (chunk.chunk_size, chunk.tile_display_size.as_vec2());
        let Some(tiles) =
            tiles.filter(|tiles| tiles.len() as u64 == size.as_u64vec2().element_product())
        else {
            roster.refuse(entity, Mistake::TileData);
            continue;
        };
        let cells = Grid::from_fn(size, |cell| {
            let tile = tiles.tile_data_from_tile_pos(size, cell);
            tile.is_some_and(|tile| SolidTiles::include(solid, tile.tileset_index.into()))
        });
        roster.submit_grid(entity, cells, size.as_vec2() * tile_size / -2.0, tile_size);
    }
}
