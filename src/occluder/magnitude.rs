//! How large the numbers were that placed an outline, which sets its slack.
//!
//! A tile at `x * TILE - HALF` is rounded as coarsely as `HALF` is, however near to the origin that
//! leaves it, and nothing in its transform shows this. So whatever could be a tile is taken to be
//! one of a large map.

use crate::geometry::{Fill, Outline};

/// Half the width of that map, in tiles.
const HALF_MAP: f32 = 512.0;

/// A long wall would make for a vast map. With this limit its slack is 1/64, which is still enough
/// for a thousand tiles of 256.
const LARGEST_GUESS: f32 = 16_384.0;

/// The squares of the lengths of a tile's sides differ by less than this factor.
const EVEN_SIDES: f32 = 1.02;

/// `translation` is the largest in the outline's hierarchy, and `cell_size` is given for a grid.
pub(super) fn magnitude(placed: &Outline, cell_size: Option<f32>, translation: f32) -> f32 {
    let walls = placed.paths().flat_map(|path| path.array_windows());
    let (shortest, longest) = walls.fold((f32::INFINITY, 0.0f32), |(shortest, longest), [a, b]| {
        (shortest.min(a.distance_squared(*b)), longest.max(a.distance_squared(*b)))
    });
    // What is given in world space is drawn as it is meant, unless it has the shape of a tile.
    let is_even = placed.fill() != Fill::None && longest < EVEN_SIDES * shortest;
    if translation == 0.0 && !is_even {
        return 0.0;
    }
    (HALF_MAP * cell_size.unwrap_or(longest.sqrt())).min(LARGEST_GUESS).max(translation)
}
