//! How eight boxes, or the walls of a run, look from the eye.
//!
//! This is `f32` throughout. Each offset from the eye is rounded once, so its direction is good to
//! an ulp or two whatever the coordinates.

use bevy::math::Vec2;
use fearless_simd::{Simd, f32x8, i32x8, mask32x8, prelude::*};

use super::{
    candidates::STEEPEST,
    occlusion_buffer::{Scale, pack},
};
use crate::geometry::{Bins, Run, Tick, Ticks, View, bvh::Node};

/// Products in this range have neither lost bits nor overflowed.
const SAFE_PRODUCTS: [f32; 2] = [1e-30, 1e30];

/// The farthest depth, in typical slacks: about a thousand times the scene's typical coordinate.
const FARTHEST: f32 = (1 << 30) as f32;

/// A box is in range if the square of its distance, in ranges, is within this. It covers rounding.
const IN_RANGE: f32 = 1.01;

/// How far each range of numbers is from zero, as the bits of an `f32`, which order as it does.
#[inline(always)]
fn gap<S: Simd>(min: f32x8<S>, max: f32x8<S>) -> i32x8<S> {
    min.max(-max).bitcast::<i32x8<S>>().max(0)
}

/// What a projection depends on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Projector {
    pub eye: Vec2,
    pub scale: Scale,
    inverse_range: f32,
}

/// The walls of a run, as the eye sees them.
pub(super) struct Projection<S: Simd> {
    pub polar_boxes: i32x8<S>,
    /// The direction of each point.
    pub ticks: Ticks<S>,
    /// How far each wall turns counter-clockwise.
    pub widths: Ticks<S>,
    /// The two parts of each wall's inverse line, or zero where that is not sure.
    pub lines: [f32x8<S>; 2],
    /// A bit for each wall whose line and way round the eye are sure.
    pub sure: u32,
    /// A bit for each wall that seems to run clockwise, with the eye on its right.
    pub clockwise: u32,
}

impl Projector {
    pub fn new(view: &View, typical_slack: f32) -> Self {
        let scale = Scale::up_to(view.range.min(typical_slack * FARTHEST));
        Self { eye: view.eye, scale, inverse_range: view.range.recip().min(f32::MAX) }
    }

    /// The polar boxes of things that start in the direction `from` and turn by `width`. `near` is
    /// the bits of their least distances.
    #[inline(always)]
    fn polar_boxes<S: Simd>(self, from: Ticks<S>, width: Ticks<S>, near: i32x8<S>) -> i32x8<S> {
        let first = (from - Tick::ERROR.0) >> Bins::SHIFT;
        let last = (from + width + Tick::ERROR.0) >> Bins::SHIFT;
        pack(first, last - first + 1, self.scale.short_of(near))
    }

    /// The polar boxes of a node's children, and which of them come within the range.
    #[inline(always)]
    pub fn project_node<S: Simd>(self, simd: S, node: &Node) -> (i32x8<S>, mask32x8<S>) {
        let x0 = f32x8::load_array_ref(simd, &node.min_x) - self.eye.x;
        let x1 = f32x8::load_array_ref(simd, &node.max_x) - self.eye.x;
        let y0 = f32x8::load_array_ref(simd, &node.min_y) - self.eye.y;
        let y1 = f32x8::load_array_ref(simd, &node.max_y) - self.eye.y;
        let (dx, dy) = (gap(x0, x1), gap(y0, y1));
        let near = dx.max(dy);

        // The two corners that bound each box's silhouette.
        let (right, left, above, below) =
            (x0.simd_gt(0.0), x1.simd_lt(0.0), y0.simd_gt(0.0), y1.simd_lt(0.0));
        let (facing_x, facing_y) = (right.select(x0, x1), above.select(y0, y1));
        let from = Tick::of_each(
            above.select(x1, below.select(x0, facing_x)),
            right.select(y0, left.select(y1, facing_y)),
        );
        let to = Tick::of_each(
            above.select(x0, below.select(x1, facing_x)),
            right.select(y1, left.select(y0, facing_y)),
        );
        // A box that holds the eye spans a whole turn. So does one that is so small that its two
        // corners have rounded past each other, which is safe.
        let width = ((to - from) | near.simd_eq(0).to_vector()) & (Tick::FULL.0 - 1);

        // In units of the range, so that squaring neither overflows nor vanishes where it matters.
        // An unused lane is infinitely far, and fails whatever the range.
        let (dx, dy): (f32x8<S>, f32x8<S>) = (dx.bitcast(), dy.bitcast());
        let (dx, dy) = (dx * self.inverse_range, dy * self.inverse_range);
        let is_in_range = (dx * dx + dy * dy).simd_le(IN_RANGE);
        (self.polar_boxes(from & (Tick::FULL.0 - 1), width, near), is_in_range)
    }

    #[inline(always)]
    pub fn project_run<S: Simd>(self, simd: S, run: &Run) -> Projection<S> {
        let (x, y) = (f32x8::load_array_ref(simd, &run.x), f32x8::load_array_ref(simd, &run.y));
        let (next_x, next_y) = (x.rotate_elements_left::<1>(), y.rotate_elements_left::<1>());
        let (along_x, along_y) = (next_x - x, next_y - y);
        let (x, y) = (x - self.eye.x, y - self.eye.y);
        let (next_x, next_y) = (next_x - self.eye.x, next_y - self.eye.y);

        let ticks = Tick::of_each(x, y);
        let widths = Tick::shortest(ticks.rotate_elements_left::<1>() - ticks);
        let near = gap(x.min(next_x), x.max(next_x)).max(gap(y.min(next_y), y.max(next_y)));
        let far = x.abs().max(y.abs()).max(next_x.abs().max(next_y.abs()));

        // The line is sure if its cross product has not cancelled, vanished or overflowed.
        let (cross, most) = (x * along_y - y * along_x, far * (along_x.abs() + along_y.abs()));
        let least = (most * STEEPEST.recip()).max(SAFE_PRODUCTS[0]);
        let is_sure = cross.abs().simd_gt(least) & most.simd_lt(SAFE_PRODUCTS[1]);
        let inverse = is_sure.select(cross.recip(), f32x8::splat(simd, 0.0));
        Projection {
            polar_boxes: self.polar_boxes(ticks + widths.min(0), widths.abs(), near),
            ticks,
            widths,
            lines: [along_y * inverse, -along_x * inverse],
            sure: is_sure.to_bitmask() as u32,
            clockwise: cross.simd_lt(0.0).to_bitmask() as u32,
        }
    }
}
