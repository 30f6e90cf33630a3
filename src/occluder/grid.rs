//! The components for grids of cells and for tile maps.

use bevy::prelude::*;

use super::Occluder;
use crate::geometry::Grid;

/// A grid of solid and empty cells, to build and dig cell by cell.
///
/// Cell (0, 0) has its lowest corner at the entity's origin, and the rest run along +X and +Y. Runs
/// of cells merge into long walls. Changing a cell costs the same in a grid of any size, and a
/// clone shares its cells with the original until one of them changes.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// let mut cave = OccluderGrid::from_fn(uvec2(64, 48), Vec2::splat(16.), |cell| cell.y < 10);
/// cave.set(uvec2(3, 9), false);
/// assert_eq!(cave.cell_at(vec2(50., 150.)), Some(uvec2(3, 9)));
/// assert!(!cave.is_solid(uvec2(3, 9)));
/// ```
///
/// A side can have up to [`MAX_GRID_SIDE`](crate::geometry::MAX_GRID_SIDE) cells. A larger grid has
/// no cells at all, and logs a warning. To be written to a scene file it needs the `serde` feature.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque, Component, Clone, PartialEq)]
#[cfg_attr(feature = "serde", reflect(Serialize, Deserialize))]
#[require(Occluder, Transform)]
#[type_path = "bevy_visibility_2d::occluder::grid"]
pub struct OccluderGrid {
    /// `None` if it was too large.
    pub(super) cells: Option<Grid>,
    cell_size: Vec2,
}

impl OccluderGrid {
    #[cfg(feature = "bevy_ecs_tilemap")]
    pub(crate) fn cells(&self) -> Option<&Grid> {
        self.cells.as_ref()
    }

    /// A grid of `size` empty cells, each of `cell_size` local units.
    pub fn new(size: UVec2, cell_size: Vec2) -> Self {
        Self { cells: Grid::new(size), cell_size }
    }

    /// A grid whose solid cells are those that `is_solid` picks. It is asked in no set order.
    pub fn from_fn(size: UVec2, cell_size: Vec2, is_solid: impl FnMut(UVec2) -> bool) -> Self {
        Self { cells: Grid::from_fn(size, is_solid), cell_size }
    }

    /// Makes all that lies outside the grid solid, so that sight stops at its edge.
    pub fn with_solid_border(mut self) -> Self {
        self.cells.iter_mut().for_each(|cells| cells.is_walled = true);
        self
    }

    /// The number of cells along each side.
    pub fn size(&self) -> UVec2 {
        self.cells.as_ref().map_or(UVec2::ZERO, Grid::size)
    }

    /// The size of one cell, in local units.
    pub fn cell_size(&self) -> Vec2 {
        self.cell_size
    }

    /// Whether a cell is solid. One outside the grid is, if the grid has a solid border.
    pub fn is_solid(&self, cell: UVec2) -> bool {
        self.cells.as_ref().is_some_and(|cells| cells.is_solid(cell.as_ivec2()))
    }

    /// Fills or digs a cell. One outside the grid is left as it is.
    pub fn set(&mut self, cell: UVec2, is_solid: bool) {
        self.cells.iter_mut().for_each(|cells| cells.set(cell, is_solid));
    }

    /// The cell that holds a point in local space, if the grid has one there.
    pub fn cell_at(&self, point: Vec2) -> Option<UVec2> {
        let cell = (point / self.cell_size).floor();
        (cell.cmpge(Vec2::ZERO) & cell.cmplt(self.size().as_vec2())).all().then(|| cell.as_uvec2())
    }

    /// The middle of a cell, in local space.
    pub fn cell_center(&self, cell: UVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.cell_size
    }
}

/// On a tile map that is an [`Occluder`], says which tiles are solid, by their texture index.
/// Without it, every tile is. On a layer of `bevy_ecs_tilemap`, so is each tile that has a `SolidTile`.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Occluder)]
#[type_path = "bevy_visibility_2d::occluder::grid"]
pub struct SolidTiles(pub Vec<u32>);

impl SolidTiles {
    /// The tiles with any of these texture indices are solid.
    pub fn new(indices: impl IntoIterator<Item = u32>) -> Self {
        Self(indices.into_iter().collect())
    }

    #[cfg(any(feature = "render", feature = "bevy_ecs_tilemap"))]
    pub(crate) fn include(chosen: Option<&Self>, index: u32) -> bool {
        chosen.is_none_or(|chosen| chosen.0.contains(&index))
    }
}

#[cfg(feature = "serde")]
mod stored {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    use super::*;

    /// A grid as it is written down: a row of text for each row of cells, `#` for solid and `.` for
    /// empty.
    #[derive(Serialize, Deserialize)]
    #[serde(rename = "OccluderGrid", deny_unknown_fields)]
    struct Stored {
        cell_size: [f32; 2],
        solid_border: bool,
        rows: Vec<String>,
    }

    impl Serialize for OccluderGrid {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let row = |y| {
                (0..self.size().x)
                    .map(|x| if self.is_solid(uvec2(x, y)) { '#' } else { '.' })
                    .collect()
            };
            let solid_border = self.cells.as_ref().is_some_and(|cells| cells.is_walled);
            Stored {
                cell_size: self.cell_size.into(),
                solid_border,
                rows: (0..self.size().y).map(row).collect(),
            }
            .serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for OccluderGrid {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Stored { cell_size, solid_border, rows } = Stored::deserialize(deserializer)?;
            let width = rows.first().map_or(0, String::len);
            if let Some(y) = rows
                .iter()
                .position(|row| row.len() != width || row.contains(|cell| !"#.".contains(cell)))
            {
                return Err(D::Error::custom(format!(
                    "row {y} of the grid is not {width} cells of `#` and `.`"
                )));
            }
            let size =
                UVec2::from([width, rows.len()].map(|side| side.try_into().unwrap_or(u32::MAX)));
            let grid = Self::from_fn(size, cell_size.into(), |cell| {
                rows[cell.y as usize].as_bytes()[cell.x as usize] == b'#'
            });
            Ok(if solid_border { grid.with_solid_border() } else { grid })
        }
    }
}
