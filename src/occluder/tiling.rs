//! Submitting a grid: a part for each chunk, and only the chunks that changed.

use bevy::prelude::*;

use super::registry::{Content, Registry};
use crate::geometry::{Fill, Grid, Outline};

/// A grid of rectangular cells, laid out in an occluder's local space.
#[derive(Clone, Debug)]
pub(crate) struct Tiling {
    pub cells: Grid,
    /// The lowest corner of cell (0, 0).
    pub origin: Vec2,
    pub cell_size: Vec2,
}

impl Registry {
    /// Sets all the geometry of an occluder.
    pub(super) fn set_grid(&mut self, entity: Entity, cells: Grid, origin: Vec2, cell_size: Vec2) {
        let old = self.get(entity).and_then(|record| record.tiling());
        let old = old.filter(|old| {
            (old.origin, old.cell_size, old.cells.size()) == (origin, cell_size, cells.size())
        });
        let changed = cells.chunks_changed_since(old.map(|old| &old.cells));
        if old.is_none() {
            self.keep_parts(entity, 0);
        }
        let is_mirrored = cell_size.element_product() < 0.0;
        for chunk in changed {
            let walls = cells
                .walls_of_chunk(chunk)
                .into_iter()
                .map(|[a, b]| if is_mirrored { [b, a] } else { [a, b] });
            let placed = walls.map(|wall| wall.map(|corner| origin + corner * cell_size));
            self.set_part(
                entity,
                cells.chunk_number(chunk),
                Outline::from_segments(Fill::Left, placed),
            );
        }
        if let Some(record) = self.records.get_mut(&entity) {
            record.content = Content::Grid(Box::new(Tiling { cells, origin, cell_size }));
        }
    }
}
