//! The walls between solid and empty cells, merged into runs.

use bevy::math::{UVec2, Vec2, uvec2};

use super::{CHUNK, Grid};

impl Grid {
    /// The walls on the bottom and left sides of a chunk's cells, with the solid on their left.
    /// A cell is a unit square, with its own coordinates as its lowest corner.
    pub fn walls_of_chunk(&self, chunk: UVec2) -> Vec<[Vec2; 2]> {
        let (origin, mut walls) = (chunk * CHUNK, Vec::new());
        let corner = |x: u32, y: u32| (origin + uvec2(x, y)).as_vec2();
        let word = |dx: i32, y: i32| self.word(chunk.x as i32 + dx, origin.y as i32 + y);

        // For upright walls that run down and up: the columns that have one, and where each began.
        let (mut below, mut open, mut starts) = (word(0, -1), [0u32; 2], [[0; CHUNK as usize]; 2]);
        for y in 0..=CHUNK {
            // One more row, with nothing in it, ends the walls that are still open.
            let inside = if y < CHUNK { u32::MAX } else { 0 };
            let row = word(0, y as i32);
            let left = row << 1 | word(-1, y as i32) >> (CHUNK - 1);

            let level = |(from, to)| [corner(from, y), corner(to, y)];
            walls.extend(runs(row & !below & inside).map(level));
            walls.extend(runs(below & !row & inside).map(|(from, to)| level((to, from))));
            let upright = [row & !left & inside, left & !row & inside];
            for (runs_up, now) in upright.into_iter().enumerate() {
                for x in runs(open[runs_up] & !now).flat_map(|(from, to)| from..to) {
                    let (low, high) = (corner(x, starts[runs_up][x as usize]), corner(x, y));
                    walls.push(if runs_up == 1 { [low, high] } else { [high, low] });
                }
                runs(now & !open[runs_up])
                    .for_each(|(from, to)| starts[runs_up][from as usize..to as usize].fill(y));
                open[runs_up] = now;
            }
            below = row;
        }
        walls
    }
}

/// Where each run of set bits starts and stops.
fn runs(mut bits: u32) -> impl Iterator<Item = (u32, u32)> {
    core::iter::from_fn(move || {
        let from = (bits != 0).then(|| bits.trailing_zeros())?;
        let to = from + (bits >> from).trailing_ones();
        bits &= u32::MAX.checked_shl(to).unwrap_or(0);
        Some((from, to))
    })
}
