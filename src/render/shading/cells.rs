//! Lists of walls, for a shader to go through for each pixel.
//!
//! The ground is cut into *cells*, and each lists only the walls that bear on it. `casters.wgsl` has the layout.

use core::ops::Range;

use bevy::prelude::*;

use super::frame::{Table, bits};

/// Stands for infinity, which a shader may not have.
pub(super) const HIGHEST: f32 = 1e30;

/// The buffers for one set of cells.
#[derive(Default)]
pub(super) struct Lists {
    /// The walls that are one texel each, and those that are two.
    pub bare: Vec<Entry>,
    pub described: Vec<Entry>,
    /// For each cell, where its next wall goes.
    cursors: Vec<u32>,
}

pub(super) struct Entry {
    pub ends: Vec4,
    pub description: Vec4,
    pub cells: Cells,
}

/// Some columns of some rows. The columns may run on past the last, and then start again.
pub(super) struct Cells {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

/// Those of a [`CellGrid`].
pub(super) const COLUMNS: usize = 64;

/// Cells that cover a box.
#[derive(Clone, Copy)]
pub(super) struct CellGrid {
    pub area: Rect,
    pub rows: usize,
}

impl CellGrid {
    fn density(&self) -> Vec2 {
        vec2(COLUMNS as f32, self.rows as f32) / self.area.size()
    }

    /// Its least corner, and its cells for each unit.
    pub fn texel(&self) -> Vec4 {
        (self.area.min, self.density()).into()
    }

    /// The cells that a box reaches into, or that a shader's rounding may take it to.
    pub fn cells_in(&self, area: Rect) -> Cells {
        let [min, max] =
            [area.min, area.max].map(|corner| (corner - self.area.min) * self.density());
        let (min, max) = (min - 0.01, max + 1.01);
        let within = |min: f32, max: f32, count: usize| min as usize..count.min(max as usize);
        Cells { columns: within(min.x, max.x, COLUMNS), rows: within(min.y, max.y, self.rows) }
    }
}

impl Cells {
    pub fn in_one_row(columns: Range<usize>) -> Self {
        Self { columns, rows: 0..1 }
    }

    pub fn is_empty(&self) -> bool {
        self.columns.is_empty() || self.rows.is_empty()
    }

    #[inline]
    fn for_each(&self, width: usize, mut visit: impl FnMut(usize)) {
        for row in self.rows.clone() {
            self.columns.clone().for_each(|column| visit(row * width + (column & (width - 1))));
        }
    }
}

impl Lists {
    /// Writes each cell's list in order, leaves the buffers empty, and returns the record. The width is a power of two.
    pub fn write(&mut self, table: &mut Table, [width, rows]: [usize; 2]) -> u32 {
        let Self { bare, described, cursors } = self;
        let (record, count) = (table.0.len(), rows * width);
        table.0.resize(record + count, [0; 4]);
        let cells = &mut table.0[record..];
        bare.iter().for_each(|it| it.cells.for_each(width, |cell| cells[cell][1] += 1));
        described.iter().for_each(|it| it.cells.for_each(width, |cell| cells[cell][2] += 2));
        let mut end = (record + count) as u32;
        cursors.clear();
        for cell in cells {
            *cell = [end, end + cell[1], end + cell[1] + cell[2], HIGHEST.to_bits()];
            cursors.push(core::mem::replace(&mut end, cell[2]));
        }
        table.0.resize(end as usize, [0; 4]);
        for (entries, is_bare) in [(bare, true), (described, false)] {
            for entry in entries.drain(..) {
                entry.cells.for_each(width, |cell| {
                    let at = cursors[cell] as usize;
                    table.0[at] = bits(entry.ends);
                    if !is_bare {
                        table.0[at + 1] = bits(entry.description);
                    } else if table.0[record + cell][0] == cursors[cell] {
                        table.0[record + cell][3] = nearness(entry.ends).to_bits();
                    }
                    cursors[cell] += if is_bare { 1 } else { 2 };
                });
            }
        }
        record as u32
    }
}

/// No more than the square of the distance from the origin to any point of a wall.
pub(super) fn nearness(ends: Vec4) -> f32 {
    let (a, b) = (ends.xy(), ends.zw());
    a.dot(a).min(b.dot(b)).min(a.dot(b))
}
