//! How eight boxes, or the walls of a run, look from the eye.
//!
//! This is `f32` throughout. Each offset from the eye is rounded once, so its direction is good to
//! a step or two whatever the coordinates, and the margins below cover that.

use bevy::math::Vec2;
use fearless_simd::{Simd, f32x8, i32x8, mask32x8, prelude::*};

use super::depth::{BINS, BINS_PER_TURN, Bins, Depth};
use crate::geometry::index::{Node, Run, WIDTH, first_lanes};

/// A direction's *place* is its turn in bins, with this many bits after the point.
pub(super) const PLACE_BITS: u32 = 10;

/// The places in a whole turn.
pub(super) const PLACES: i32 = (BINS << PLACE_BITS) as i32;

/// Covers the rounding of a place.
pub(super) const PLACE_MARGIN: i32 = 2;

/// A cross product of two scaled directions is sure of its sign from this size on.
const SURE_CROSS: f32 = 16.0 * f32::EPSILON;

/// The bins that eight things may show in, and the least depth of each.
#[derive(Clone, Debug, Default)]
pub(super) struct Footprints {
    first: [i32; WIDTH],
    count: [i32; WIDTH],
    near: [i32; WIDTH],
}

impl Footprints {
    /// `from` and `to` are [`places`]; where they mean nothing, `everywhere` is set.
    #[inline(always)]
    fn new<S: Simd>(from: i32x8<S>, to: i32x8<S>, everywhere: mask32x8<S>, near: f32x8<S>) -> Self {
        let (first, last) =
            ((from - PLACE_MARGIN) >> PLACE_BITS, (to + PLACE_MARGIN) >> PLACE_BITS);
        let count = (((last - first) | everywhere.to_vector()) & (BINS as i32 - 1)) + 1;
        let near: i32x8<S> = near.bitcast();
        Self { first: first.to_array(), count: count.to_array(), near: (near >> 16).to_array() }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> (Bins, Depth) {
        (
            Bins { first: self.first[lane] as u32, count: self.count[lane] as u32 },
            self.near[lane] as Depth,
        )
    }
}

/// The place of each direction. `x` is scaled so that `|x| + |y| = 1`.
#[inline(always)]
fn places<S: Simd>(x: f32x8<S>, y: f32x8<S>) -> i32x8<S> {
    ((-(x + 1.0).copysign(y) + 2.0) * (BINS_PER_TURN as f32 * (1 << PLACE_BITS) as f32)).to_int()
}

/// How far each interval is from zero.
#[inline(always)]
fn gap<S: Simd>(min: f32x8<S>, max: f32x8<S>) -> f32x8<S> {
    min.max(-max).max(0.0).abs()
}

/// The footprints of a node's children, and a bit for each that comes within the range.
#[inline(always)]
pub(super) fn project_node<S: Simd>(
    simd: S,
    node: &Node,
    eye: Vec2,
    inverse_range: f32,
) -> (Footprints, u32) {
    let x0 = f32x8::load_array_ref(simd, &node.min_x) - eye.x;
    let x1 = f32x8::load_array_ref(simd, &node.max_x) - eye.x;
    let y0 = f32x8::load_array_ref(simd, &node.min_y) - eye.y;
    let y1 = f32x8::load_array_ref(simd, &node.max_y) - eye.y;
    let (dx, dy) = (gap(x0, x1), gap(y0, y1));
    let near = dx.max(dy);

    // The two corners that bound each box's silhouette.
    let (right, left, above, below) =
        (x0.simd_gt(0.0), x1.simd_lt(0.0), y0.simd_gt(0.0), y1.simd_lt(0.0));
    let (facing_x, facing_y) = (right.select(x0, x1), above.select(y0, y1));
    let from_x = above.select(x1, below.select(x0, facing_x));
    let from_y = right.select(y0, left.select(y1, facing_y));
    let to_x = above.select(x0, below.select(x1, facing_x));
    let to_y = right.select(y1, left.select(y0, facing_y));
    let from = places(from_x / (from_x.abs() + from_y.abs()), from_y);
    let to = places(to_x / (to_x.abs() + to_y.abs()), to_y);

    // In units of the range, so that squaring neither overflows nor vanishes where it matters.
    let (dx, dy) = (dx * inverse_range, dy * inverse_range);
    let too_far = (dx * dx + dy * dy).simd_gt(1.01).to_bitmask() as u32;
    (Footprints::new(from, to, near.simd_eq(0.0), near), first_lanes(node.len) & !too_far)
}

/// The walls of a run, as the eye sees them.
pub(super) struct RunProjection<S: Simd> {
    pub walls: Footprints,
    /// The place of each point.
    pub places: [i32; WIDTH],
    /// The distance to the farther end of each wall, by the larger coordinate.
    pub far: f32x8<S>,
    /// A bit for each wall that surely runs counter-clockwise round the eye, which is on its left.
    pub forward: u32,
    /// A bit for each wall that surely runs clockwise.
    pub backward: u32,
    /// A bit for each of those walls that crosses +X, where turns start again.
    pub passes_seam: u32,
    /// A bit for each wall that is much nearer at some point than at its farther end.
    pub is_deep: u32,
}

#[inline(always)]
pub(super) fn project_run<S: Simd>(simd: S, run: &Run, eye: Vec2) -> RunProjection<S> {
    let x = f32x8::load_array_ref(simd, &run.x) - eye.x;
    let y = f32x8::load_array_ref(simd, &run.y) - eye.y;
    let size = x.abs() + y.abs();
    let (u, v) = (x / size, y / size);
    let (start, distance) = (places(u, y), x.abs().max(y.abs()));

    let (next_x, next_y) = (x.rotate_elements_left::<1>(), y.rotate_elements_left::<1>());
    let (next_u, next_v) = (u.rotate_elements_left::<1>(), v.rotate_elements_left::<1>());
    let cross = u * next_v - v * next_u;
    let (forward, backward) = (cross.simd_gt(SURE_CROSS), cross.simd_lt(-SURE_CROSS));
    // A wall that is nearly edge-on is a speck if both ends are ahead, or else may be anywhere.
    let is_speck = (u * next_u + v * next_v).simd_gt(0.0);
    let end = start.rotate_elements_left::<1>();
    let (from, to) = (backward.select(end, start), backward.select(start, end));
    let near = gap(x.min(next_x), x.max(next_x)).max(gap(y.min(next_y), y.max(next_y)));
    let far = distance.max(distance.rotate_elements_left::<1>());
    RunProjection {
        walls: Footprints::new(from, to, !(forward | backward | is_speck), near),
        places: start.to_array(),
        far,
        forward: forward.to_bitmask() as u32,
        backward: backward.to_bitmask() as u32,
        passes_seam: (to + 2 * PLACE_MARGIN).simd_lt(from).to_bitmask() as u32,
        is_deep: far.simd_gt(near * 8.0).to_bitmask() as u32,
    }
}
