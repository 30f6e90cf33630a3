//! Opens saved fog of version 1, which kept the points of a lattice and not its cells.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{FogMemory, lattice::MAX_CELL};
use crate::sight::SightTeam;

const SIDE: i32 = 32;

/// A team, the column and the row of a chunk, and a word for each row of its points.
pub(super) type Chunk = (u32, i32, i32, [u32; SIDE as usize]);

pub(super) fn checksum(cell_size: u32, chunks: &[Chunk]) -> u32 {
    let words = chunks
        .iter()
        .flat_map(|(team, x, y, rows)| [*team, *x as u32, *y as u32].into_iter().chain(*rows));
    let mix = |hash: u32, word: u32| (hash ^ word).wrapping_mul(0x0100_0193).rotate_left(15);
    [cell_size].into_iter().chain(words).fold(0x811C_9DC5, mix)
}

/// Adds each cell whose four corners are there. An error says what is wrong with the chunks.
pub(super) fn migrate(chunks: &[Chunk], memory: &mut FogMemory) -> Result<(), &'static str> {
    let points: HashMap<_, _> =
        chunks.iter().map(|(team, x, y, rows)| ((*team, *x, *y), rows)).collect();
    if points.len() < chunks.len() {
        return Err("a chunk is there twice");
    }
    for &(team, x, y, _) in chunks {
        if x.unsigned_abs().max(y.unsigned_abs()) > (MAX_CELL / SIDE) as u32 {
            return Err("a chunk is out of bounds");
        }
        // A bit for each point of a row that has the next one too. Row 32 is the first of the chunk above.
        let pairs = |row: i32| {
            let word = |x| {
                points.get(&(team, x, y + row / SIDE)).map_or(0, |rows| rows[(row % SIDE) as usize])
            };
            word(x) & (word(x) >> 1 | word(x + 1) << (SIDE - 1))
        };
        // Two by two chunks make a block.
        let rows = (0..SIDE).map(|row| u64::from(pairs(row) & pairs(row + 1)) << ((x & 1) * SIDE));
        let explored = memory.teams.entry((default(), SightTeam(team))).or_default();
        explored.edit(0, |layer| layer.add(ivec2(x, y) >> 1, ((y & 1) * SIDE) as usize, rows));
    }
    Ok(())
}
