//! The quads of a layer of `bevy_ecs_tilemap`.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_ecs_tilemap::prelude::*;

use super::Quad;
use crate::{geometry::Grid, sources::LayerSettings};

#[derive(SystemParam)]
pub(super) struct Layers<'w, 's> {
    layers: Query<
        'w,
        's,
        (LayerSettings, &'static TileStorage, &'static TilemapTexture, &'static TilemapSpacing),
    >,
    tiles: Query<
        'w,
        's,
        (&'static TileTextureIndex, &'static TileFlip, &'static TileVisible, &'static TileColor),
    >,
}

impl Layers<'_, '_> {
    /// Adds the tiles in a box of its local space, and returns its image.
    pub fn quads(
        &self,
        entity: Entity,
        shown: Rect,
        size_of: impl Fn(AssetId<Image>) -> Option<Vec2>,
        add: &mut impl FnMut(Quad),
    ) -> Option<AssetId<Image>> {
        let (settings, storage, texture, spacing) =
            self.layers.get(entity).ok().filter(|it| it.0.has_cells())?;
        let [image] = texture.image_handles()[..] else {
            warn_once!(
                "The `NormalMap` on {entity} has no effect, as its tiles are separate images; put them in one."
            );
            return None;
        };
        let (sheet, size, spacing) =
            (size_of(image.id())?, Vec2::from(settings.tile_size), Vec2::from(*spacing));
        let columns = (((sheet.x - spacing.x) / (size.x + spacing.x)).round() as u32).max(1);
        let mosaic = settings.mosaic(Grid::new((*settings.size).into())?);
        for cell in mosaic.cells_near(shown.inflate(size.max_element())) {
            let tile = storage.checked_get(&cell.into()).and_then(|tile| self.tiles.get(tile).ok());
            if let Some((index, flip, TileVisible(true), color)) = tile {
                let min = spacing
                    + uvec2(index.0 % columns, index.0 / columns).as_vec2() * (size + spacing);
                let source = Rect { min: min / sheet, max: (min + size) / sheet };
                let quad = Quad::tile(mosaic.center(cell), size, [flip.x, flip.y, flip.d]);
                add(Quad { source, alpha: color.0.alpha(), ..quad });
            }
        }
        Some(image.id())
    }
}
