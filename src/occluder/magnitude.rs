//! How large the numbers were that placed an outline, which sets its slack.
//!
//! A tile at `x * TILE - HALF` is rounded as coarsely as `HALF` is, however near to the origin that
//! leaves it, and nothing in its transform shows this. So whatever could be a tile is taken to be
//! one of a large map.

use bevy::prelude::*;

use crate::geometry::{Fill, Outline};

/// Half the width of that map, in tiles.
const HALF_MAP: f32 = 512.0;

/// A long wall would make for a vast map. With this limit its slack is 1/64, which is still enough
/// for a thousand tiles of 256.
const LARGEST_GUESS: f32 = 16_384.0;

/// Rounding leaves the width and the height of a square within this share of each other.
const SQUARENESS: f32 = 0.01;

/// `translation` is the largest in the outline's hierarchy, and `cell_size` is given for a grid.
pub(super) fn magnitude(placed: &Outline, cell_size: Option<f32>, translation: f32) -> f32 {
    // What is given in world space is taken as drawn, unless it looks like a tile.
    if translation == 0.0 && !is_upright_square(placed) {
        return 0.0;
    }
    let walls = placed.paths().flat_map(|path| path.array_windows());
    let longest = || walls.fold(0.0, |most, [a, b]| a.distance_squared(*b).max(most)).sqrt();
    (HALF_MAP * cell_size.unwrap_or_else(longest)).min(LARGEST_GUESS).max(translation)
}

/// One round the origin is left out: it may be a room, and a tile there has neighbours.
fn is_upright_square(outline: &Outline) -> bool {
    let &[a, b, c, d, _] = outline.points() else { return false };
    let area = Rect::from_corners(a, c);
    outline.fill() != Fill::None
        && Rect::from_corners(b, d) == area
        && (area.width() - area.height()).abs() < SQUARENESS * area.width()
        && !area.contains(Vec2::ZERO)
}
