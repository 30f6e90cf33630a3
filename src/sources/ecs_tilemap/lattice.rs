//! Where the tiles of a layer are.

use bevy::{ecs::query::QueryData, math::Affine2, prelude::*};
use bevy_ecs_tilemap::prelude::*;

use crate::{
    geometry::{Grid, Outline},
    occluder::Mosaic,
};

pub(super) const NO_CELLS: &str =
    "is of a tile map that has no cells, so it blocks nothing; set the map's `TilemapSize`";

/// A layer's settings.
#[derive(QueryData)]
pub(crate) struct Settings {
    pub size: &'static TilemapSize,
    pub grid_size: &'static TilemapGridSize,
    pub tile_size: &'static TilemapTileSize,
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

    /// Whether it has any cells. Nothing else may be asked of one that has none.
    pub fn has_cells(&self) -> bool {
        UVec2::from(*self.size).min_element() > 0
    }

    /// The corners of a tile's cell, counter-clockwise.
    ///
    /// Each is a whole number of *steps* from the first tile's centre, so neighbours have the very
    /// same corners. [`place`](Self::place) takes them to the layer's space.
    pub fn corners(&self, tile: TilePos) -> impl Iterator<Item = Vec2> + Clone + use<> {
        let (steps, corners) = self.cell();
        let (grid, anchor) = (steps.into(), TilemapAnchor::None);
        let centre =
            tile.center_in_world(self.size, &grid, self.tile_size, self.kind, &anchor).round();
        corners.iter().map(move |corner| centre + corner)
    }

    /// Takes an outline in steps to the layer's space.
    pub fn place(&self, in_steps: &Outline) -> Outline {
        let (step, mut placed) = (Vec2::from(self.grid_size) / self.cell().0, Outline::default());
        let transform = Affine2::from_cols(Vec2::X * step, Vec2::Y * step, self.origin());
        placed.set_transformed(in_steps, transform);
        placed
    }

    pub fn mosaic(&self, cells: Grid) -> Mosaic {
        let (steps, corners) = self.cell();
        let step = Vec2::from(self.grid_size) / steps;
        let offset = |x, y| {
            let first = |tile| self.corners(tile).next().unwrap_or_default();
            (first(TilePos::new(x, y)) - first(TilePos::default())) * step
        };
        let even = Mat2::from_cols(offset(2, 0), offset(0, 2)) * 0.5;
        Mosaic {
            cells,
            to_center: Affine2::from_mat2_translation(even, self.origin()),
            stagger: Mat2::from_cols(offset(1, 0), offset(0, 1)) - even,
            corners: corners.iter().map(|corner| corner * step).collect(),
        }
    }

    /// A cell's size in steps, and its corners about its centre.
    fn cell(&self) -> (Vec2, &'static [Vec2]) {
        use HexCoordSystem::*;
        match self.kind {
            TilemapType::Square => (vec2(2., 2.), SQUARE),
            TilemapType::Isometric(_) => (vec2(2., 2.), DIAMOND),
            TilemapType::Hexagon(Row | RowEven | RowOdd) => (vec2(2., 4.), POINTED),
            TilemapType::Hexagon(Column | ColumnEven | ColumnOdd) => (vec2(4., 2.), FLAT),
        }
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
