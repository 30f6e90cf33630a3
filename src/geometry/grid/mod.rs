//! A grid of solid and empty cells, and the walls between them.

mod trace;

use std::sync::Arc;

use bevy::math::{IVec2, UVec2, ivec2, uvec2};

/// The side of a chunk, in cells: a row of it is one word.
pub(crate) const CHUNK: u32 = u32::BITS;

/// The most cells along a side of a grid.
pub const MAX_GRID_SIDE: u32 = 1 << 14;

type Chunk = [u32; CHUNK as usize];

/// One bit for each cell. Copies share what they have not changed, so a copy is cheap, and so is
/// finding where two of them differ.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Grid {
    size: UVec2,
    /// Whether all that lies outside it is solid.
    pub is_walled: bool,
    /// Rows of chunks. They reach past the last cell, to hold the walls on its far sides.
    chunks: Vec<Arc<Vec<Arc<Chunk>>>>,
}

impl Grid {
    /// Empty cells, or `None` if a side is past [`MAX_GRID_SIDE`].
    pub fn new(size: UVec2) -> Option<Self> {
        (size.max_element() <= MAX_GRID_SIDE).then(|| {
            let count = size / CHUNK + 1;
            let row = Arc::new(vec![Arc::default(); count.x as usize]);
            Self { size, is_walled: false, chunks: vec![row; count.y as usize] }
        })
    }

    pub fn from_fn(size: UVec2, mut is_solid: impl FnMut(UVec2) -> bool) -> Option<Self> {
        let mut grid = Self::new(size)?;
        for (y, row) in (0..).zip(&mut grid.chunks) {
            for (x, chunk) in (0..).zip(Arc::make_mut(row)) {
                let mut words = Chunk::default();
                let (min, max) = (uvec2(x, y) * CHUNK, ((uvec2(x, y) + 1) * CHUNK).min(size));
                for cell in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| uvec2(x, y))) {
                    words[(cell.y % CHUNK) as usize] |=
                        u32::from(is_solid(cell)) << (cell.x % CHUNK);
                }
                if words != **chunk {
                    *chunk = Arc::new(words);
                }
            }
        }
        Some(grid)
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn is_solid(&self, cell: IVec2) -> bool {
        self.word(cell.x.div_euclid(CHUNK as i32), cell.y) >> cell.x.rem_euclid(CHUNK as i32) & 1
            == 1
    }

    /// Does nothing to a cell outside the grid.
    pub fn set(&mut self, cell: UVec2, is_solid: bool) {
        if cell.cmplt(self.size).all() && self.is_solid(cell.as_ivec2()) != is_solid {
            let row = Arc::make_mut(&mut self.chunks[(cell.y / CHUNK) as usize]);
            Arc::make_mut(&mut row[(cell.x / CHUNK) as usize])[(cell.y % CHUNK) as usize] ^=
                1 << (cell.x % CHUNK);
        }
    }

    /// The number of a chunk, counted row by row.
    pub fn chunk_number(&self, chunk: UVec2) -> usize {
        (chunk.y * (self.size.x / CHUNK + 1) + chunk.x) as usize
    }

    /// The chunks whose walls may differ from those of `old`, or all of them if there is none.
    /// Each is listed once, in order.
    pub fn chunks_changed_since(&self, old: Option<&Self>) -> Vec<UVec2> {
        let count = self.size / CHUNK + 1;
        let Some(old) = old.filter(|old| (old.size, old.is_walled) == (self.size, self.is_walled))
        else {
            return (0..count.y).flat_map(|y| (0..count.x).map(move |x| uvec2(x, y))).collect();
        };
        // An `Arc` that is compared with itself does not look inside.
        let mut changed = Vec::new();
        for (y, (row, old_row)) in
            (0..).zip(self.chunks.iter().zip(&old.chunks)).filter(|(_, (a, b))| a != b)
        {
            for (x, (new, old)) in
                (0..).zip(row.iter().zip(old_row.iter())).filter(|(_, (a, b))| a != b)
            {
                // Its top and right walls belong to its neighbours.
                let top_differs = new.last() != old.last();
                let right_differs =
                    new.iter().zip(old.iter()).any(|(a, b)| (a ^ b) >> (CHUNK - 1) == 1);
                changed.push(uvec2(x, y));
                changed.extend(top_differs.then_some(uvec2(x, y + 1)));
                changed.extend(right_differs.then_some(uvec2(x + 1, y)));
            }
        }
        changed.sort_unstable_by_key(|chunk| (chunk.y, chunk.x));
        changed.dedup();
        changed
    }

    /// The cells of row `y` that lie in the column of chunks `x`, in or out of the grid.
    fn word(&self, x: i32, y: i32) -> u32 {
        let outside = if self.is_walled { u32::MAX } else { 0 };
        let Ok(first) = UVec2::try_from(ivec2(x.saturating_mul(CHUNK as i32), y)) else {
            return outside;
        };
        if first.cmpge(self.size).any() {
            return outside;
        }
        let past_end = u32::MAX.checked_shl(self.size.x - first.x).unwrap_or(0);
        self.chunks[(first.y / CHUNK) as usize][x as usize][(first.y % CHUNK) as usize]
            | (outside & past_end)
    }
}
