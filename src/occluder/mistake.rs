//! What can be wrong with an occluder, and the cure for each.

#[derive(Clone, Copy, Debug)]
#[cfg_attr(
    not(feature = "render"),
    expect(dead_code, reason = "some are made only by sources that draw")
)]
pub(super) enum Mistake {
    NoSource,
    Empty,
    NotFinite,
    GridTooLarge,
    TileData,
    NoAssets,
    NoImages,
    AssetFailed,
    LongAwaited,
    MeshNotOnCpu,
    MeshIndex,
    PixelsNotOnCpu,
}

impl Mistake {
    /// Follows "Occluder so-and-so".
    pub fn explanation(self) -> &'static str {
        match self {
            Self::NoSource => {
                "has no geometry, so it blocks nothing; give it an `OccluderShape`, or turn on the cargo feature for its source"
            }
            Self::Empty => {
                "has a shape with no walls, so it blocks nothing; give the shape two points or more"
            }
            Self::NotFinite => {
                "has walls that are not finite or are past 1e36, which were dropped; check its points and its transform"
            }
            Self::GridTooLarge => {
                "has over 16,384 cells along a side, so it blocks nothing; split it into smaller grids"
            }
            Self::TileData => {
                "lacks one tile for each cell, so it blocks nothing; make its `TilemapChunkTileData` fit its `chunk_size`"
            }
            Self::NoAssets => {
                "needs an asset, but the app has none of that type, so it blocks nothing; give it an `OccluderShape`"
            }
            Self::NoImages => {
                "has an image, but the app has no `Assets<Image>`, so its whole rectangle blocks; add `ImagePlugin`, or give it an `OccluderShape`"
            }
            Self::AssetFailed => {
                "has an asset that failed to load, so it blocks only as far as its size is known; check the asset's path"
            }
            Self::LongAwaited => {
                "has been loading for ten seconds, and viewers that it could block learn nothing meanwhile; check that something loads it, or give it an `OccluderShape`"
            }
            Self::MeshNotOnCpu => {
                "has a mesh that only the GPU keeps, so it blocks nothing; add `RenderAssetUsages::MAIN_WORLD`"
            }
            Self::MeshIndex => {
                "has a mesh with an index past its last vertex, so it blocks nothing; check the indices"
            }
            Self::PixelsNotOnCpu => {
                "has pixels that cannot be read, so its whole rectangle blocks; use an uncompressed image with `RenderAssetUsages::MAIN_WORLD`"
            }
        }
    }
}
