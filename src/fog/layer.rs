//! The explored cells of one square lattice.

use bevy::{platform::collections::HashMap, prelude::*};

use crate::geometry::{Raster, WORD};

/// A block is a square of cells, whose rows are one word each.
pub(crate) const BLOCK: i32 = WORD;

pub(super) type Rows = [u64; BLOCK as usize];

pub(super) const FULL: &Rows = &[u64::MAX; BLOCK as usize];

/// Only blocks with something in them are kept, so the world needs no bounds. One that is full has no
/// rows, so memory mostly follows the border of what is explored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Layer(HashMap<IVec2, Option<Box<Rows>>>);

impl Layer {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Each block, with its column and its row.
    pub fn blocks(&self) -> impl Iterator<Item = (IVec2, &Rows)> {
        self.0.iter().map(|(at, rows)| (*at, rows.as_deref().unwrap_or(FULL)))
    }

    /// The blocks that hold any of some cells, which leave out their `max`.
    pub fn blocks_in(&self, cells: IRect) -> Vec<(IVec2, &Rows)> {
        let IRect { min, max } = blocks_of(cells);
        if count_blocks(cells) > self.len() as u64 {
            return self.blocks().filter(|(at, _)| (at.cmpge(min) & at.cmplt(max)).all()).collect();
        }
        each_of(IRect { min, max }).filter_map(|at| Some((at, self.rows(at)?))).collect()
    }

    #[inline]
    pub(super) fn has(&self, cell: IVec2) -> bool {
        self.word(cell) >> (cell.x & (BLOCK - 1)) & 1 == 1
    }

    /// The row of a block that a cell is in.
    #[inline]
    pub(super) fn word(&self, cell: IVec2) -> u64 {
        self.rows(cell >> BLOCK.ilog2()).map_or(0, |rows| rows[(cell.y & (BLOCK - 1)) as usize])
    }

    /// Adds to a block the cells of some rows, from row `first` up.
    #[inline]
    pub(super) fn add(
        &mut self,
        block: IVec2,
        first: usize,
        words: impl Iterator<Item = u64> + Clone,
    ) {
        let slot = match self.0.get_mut(&block) {
            Some(slot) => slot,
            None if words.clone().all(|word| word == 0) => return,
            None => self.0.entry(block).or_insert(Some(Box::new([0; _]))),
        };
        if let Some(rows) = slot {
            rows[first..].iter_mut().zip(words).for_each(|(row, word)| *row |= word);
            if rows.iter().all(|row| *row == u64::MAX) {
                *slot = None;
            }
        }
    }

    /// Adds the cells that a raster has as wholly seen.
    pub(super) fn add_raster(&mut self, raster: &Raster) {
        for (mut cell, mut column) in raster.columns() {
            while !column.is_empty() {
                let first = (cell.y & (BLOCK - 1)) as usize;
                let (rows, rest) = column.split_at(column.len().min(BLOCK as usize - first));
                self.add(cell >> BLOCK.ilog2(), first, rows.iter().map(|it| it.inside & !it.edge));
                (cell.y, column) = (cell.y + rows.len() as i32, rest);
            }
        }
    }

    /// Adds some cells, which leave out their `max`.
    pub(super) fn add_cells(&mut self, cells: IRect) {
        each_of(blocks_of(cells))
            .for_each(|block| self.add(block, 0, mask(cells, block).into_iter()));
    }

    pub(super) fn remove_cells(&mut self, cells: IRect) {
        let without = |(block, rows): (IVec2, &Rows)| {
            let mask = mask(cells, block);
            (block, core::array::from_fn(|row| rows[row] & !mask[row]))
        };
        let left: Vec<(IVec2, Rows)> = self.blocks_in(cells).into_iter().map(without).collect();
        for (block, rows) in left {
            self.0.remove(&block);
            self.add(block, 0, rows.into_iter());
        }
    }

    #[inline]
    fn rows(&self, block: IVec2) -> Option<&Rows> {
        self.0.get(&block).map(|rows| rows.as_deref().unwrap_or(FULL))
    }
}

/// How many blocks some cells are in.
pub(super) fn count_blocks(cells: IRect) -> u64 {
    blocks_of(cells).size().max(IVec2::ZERO).as_u64vec2().element_product()
}

fn blocks_of(cells: IRect) -> IRect {
    IRect { min: cells.min >> BLOCK.ilog2(), max: (cells.max + (BLOCK - 1)) >> BLOCK.ilog2() }
}

fn each_of(IRect { min, max }: IRect) -> impl Iterator<Item = IVec2> {
    (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| ivec2(x, y)))
}

/// Those of some cells that are in a block.
fn mask(cells: IRect, block: IVec2) -> Rows {
    let [min, max] = [cells.min, cells.max]
        .map(|it| it.saturating_sub(block * BLOCK).clamp(IVec2::ZERO, IVec2::splat(BLOCK)));
    let from = |bit: i32| u64::MAX.checked_shl(bit as u32).unwrap_or(0);
    core::array::from_fn(|row| {
        if (min.y..max.y).contains(&(row as i32)) { from(min.x) & !from(max.x) } else { 0 }
    })
}
