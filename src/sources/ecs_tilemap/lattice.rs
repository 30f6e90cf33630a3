//! Where the tiles of a layer are.

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_ecs_tilemap::prelude::*;

/// A layer's settings.
#[derive(QueryData)]
pub(super) struct Settings {
    pub size: &'static TilemapSize,
    pub grid_size: &'static TilemapGridSize,
    tile_size: &'static TilemapTileSize,
    kind: &'static TilemapType,
    anchor: Option<&'static TilemapAnchor>,
}

pub(super) type SettingsChanged = Or<(
    Changed<TilemapSize>,
    Changed<TilemapGridSize>,
    Changed<TilemapTileSize>,
    Changed<TilemapType>,
    Changed<TilemapAnchor>,
)>;

const SQUARE: &[Vec2] = &[vec2(-1., -1.), vec2(1., -1.), vec2(1., 1.), vec2(-1., 1.)];
const DIAMOND: &[Vec2] = &[Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
const POINTED: &[Vec2] =
    &[vec2(1., -1.), vec2(1., 1.), vec2(0., 2.), vec2(-1., 1.), vec2(-1., -1.), vec2(0., -2.)];
const FLAT: &[Vec2] =
    &[vec2(2., 0.), vec2(1., 1.), vec2(-1., 1.), vec2(-2., 0.), vec2(-1., -1.), vec2(1., -1.)];

impl SettingsItem<'_, '_> {
    /// The lowest corner of the first cell, if the cells are square.
    pub fn square_origin(&self) -> Option<Vec2> {
        let size = Vec2::from(self.grid_size);
        (*self.kind == TilemapType::Square).then(|| self.origin() - size / 2.0)
    }

    /// The corners of a tile's cell, counter-clockwise in the layer's space.
    ///
    /// Every corner is a whole number of steps from the first tile's centre. Working from those
    /// numbers gives neighbours the very same corners.
    pub fn corners(&self, tile: TilePos) -> Vec<Vec2> {
        use HexCoordSystem::*;
        let (steps, corners) = match self.kind {
            TilemapType::Square => (vec2(2., 2.), SQUARE),
            TilemapType::Isometric(_) => (vec2(2., 2.), DIAMOND),
            TilemapType::Hexagon(Row | RowEven | RowOdd) => (vec2(2., 4.), POINTED),
            TilemapType::Hexagon(Column | ColumnEven | ColumnOdd) => (vec2(4., 2.), FLAT),
        };
        let centre = tile
            .center_in_world(
                self.size,
                &steps.into(),
                self.tile_size,
                self.kind,
                &TilemapAnchor::None,
            )
            .round();
        let (origin, step) = (self.origin(), Vec2::from(self.grid_size) / steps);
        corners.iter().map(|corner| origin + (centre + corner) * step).collect()
    }

    /// The centre of the first tile.
    fn origin(&self) -> Vec2 {
        self.anchor.unwrap_or(&TilemapAnchor::None).as_offset(
            self.size,
            self.grid_size,
            self.tile_size,
            self.kind,
        )
    }
}
