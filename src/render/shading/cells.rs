//! Lists of walls, for a shader to go through for each pixel.
//!
//! The ground is cut into *cells*, and each lists only the walls that bear on it. `casters.wgsl` has the layout.

use core::ops::Range;

use bevy::prelude::*;

use super::frame::{Table, bits};
use crate::geometry::{SECTORS, bits_of};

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

/// A bit for each column, in some rows.
pub(super) struct Cells {
    pub columns: u64,
    pub rows: Range<usize>,
}

/// Cells that cover a box, in 64 columns.
#[derive(Clone, Copy)]
pub(super) struct CellGrid {
    pub area: Rect,
    pub rows: usize,
}

impl CellGrid {
    fn density(&self) -> Vec2 {
        vec2(SECTORS as f32, self.rows as f32) / self.area.size()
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
        let from = |column: f32| u64::MAX.checked_shl(column as u32).unwrap_or(0);
        Cells {
            columns: from(min.x) & !from(max.x),
            rows: min.y as usize..self.rows.min(max.y as usize),
        }
    }
}

impl Cells {
    pub fn sectors(columns: u64) -> Self {
        Self { columns, rows: 0..1 }
    }

    pub fn is_empty(&self) -> bool {
        self.columns == 0 || self.rows.is_empty()
    }

    fn each(&self) -> impl Iterator<Item = usize> {
        self.rows
            .clone()
            .flat_map(|row| bits_of(self.columns).map(move |it| row * SECTORS + it as usize))
    }
}

impl Lists {
    /// Writes each cell's list in order, leaves the buffers empty, and returns the record.
    pub fn write(&mut self, table: &mut Table, rows: usize) -> u32 {
        let Self { bare, described, cursors } = self;
        let (record, count) = (table.0.len(), rows * SECTORS);
        table.0.resize(record + count, [0; 4]);
        let cells = &mut table.0[record..];
        bare.iter().flat_map(|it| it.cells.each()).for_each(|cell| cells[cell][1] += 1);
        described.iter().flat_map(|it| it.cells.each()).for_each(|cell| cells[cell][2] += 2);
        let mut end = (record + count) as u32;
        cursors.clear();
        for cell in cells {
            *cell = [end, end + cell[1], end + cell[1] + cell[2], HIGHEST.to_bits()];
            cursors.push(core::mem::replace(&mut end, cell[2]));
        }
        table.0.resize(end as usize, [0; 4]);
        for (entries, is_bare) in [(bare, true), (described, false)] {
            for entry in entries.drain(..) {
                for cell in entry.cells.each() {
                    let at = cursors[cell] as usize;
                    table.0[at] = bits(entry.ends);
                    if !is_bare {
                        table.0[at + 1] = bits(entry.description);
                    } else if table.0[record + cell][0] == cursors[cell] {
                        table.0[record + cell][3] = nearness(entry.ends).to_bits();
                    }
                    cursors[cell] += if is_bare { 1 } else { 2 };
                }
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
