//! Bevy's [`TilemapChunk`] as a source.

use bevy::{
    prelude::*,
    sprite_render::{TilemapChunk, TilemapChunkTileData},
};

use crate::occluder::{
    AddOccluderSource, Occluder, OccluderGrid, OccluderSource, OccluderWriter, SolidTiles,
    SourceRank,
};

const BAD_TILE_DATA: &str = "lacks one tile for each cell, so it blocks nothing; make its `TilemapChunkTileData` fit its `chunk_size`";

pub(super) fn plugin(app: &mut App) {
    app.add_occluder_source(
        OccluderSource::<TilemapChunk>::new("TilemapChunk", SourceRank::GRID)
            .terrain()
            .watching::<TilemapChunkTileData>()
            .watching::<SolidTiles>(),
        read,
    );
}

fn read(
    mut writer: OccluderWriter<TilemapChunk>,
    changed: Query<
        Entity,
        (With<Occluder>, Or<(Changed<TilemapChunkTileData>, Changed<SolidTiles>)>),
    >,
    chunks: Query<(Entity, &TilemapChunk, Option<&TilemapChunkTileData>, Option<&SolidTiles>)>,
) {
    writer.mark_due(changed);
    for (entity, chunk, tiles, solid) in chunks.iter_many(writer.due()) {
        let (size, tile_size) = (chunk.chunk_size, chunk.tile_display_size.as_vec2());
        let Some(tiles) =
            tiles.filter(|tiles| tiles.len() as u64 == size.as_u64vec2().element_product())
        else {
            writer.refuse(entity, BAD_TILE_DATA);
            continue;
        };
        let grid = OccluderGrid::from_fn(size, tile_size, |cell| {
            let tile = tiles.tile_data_from_tile_pos(size, cell);
            tile.is_some_and(|tile| SolidTiles::include(solid, tile.tileset_index.into()))
        });
        writer.submit_grid(entity, &grid, size.as_vec2() * tile_size / -2.0);
    }
}
