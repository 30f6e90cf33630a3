//! Walking a BVH along a ray that has some width, nearest boxes first.

use bevy::math::{DVec2, Vec2};
use fearless_simd::{Simd, f32x8, prelude::*};

use super::{Bvh, node::Node};
use crate::geometry::simd::{WIDTH, first_lanes, lanes};

/// Covers the rounding of the tests here, relative to the distance from the line's start.
const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// The most boxes that can be waiting: all but one child on each level of the tallest BVH.
const STACK: usize = 128;

/// A ray that reaches `width` to each side.
pub(crate) struct ThickRay {
    from: Vec2,
    unit: Vec2,
    inverse: Vec2,
    width: f32,
}

impl ThickRay {
    /// `from` must be an `f32` point.
    #[inline]
    pub fn new(from: DVec2, unit: DVec2, width: f64) -> Self {
        // A finite inverse keeps `0 × ∞` out of the slab test.
        let inverse = unit.recip().as_vec2().clamp(Vec2::MIN, Vec2::MAX);
        Self { from: from.as_vec2(), unit: unit.as_vec2(), inverse, width: width as f32 }
    }

    /// A bit for each child that the line enters within `limit`, and the distances at which it
    /// does.
    #[inline(always)]
    fn entries<S: Simd>(&self, simd: S, node: &Node, limit: f32) -> (u32, [f32; WIDTH]) {
        let load = |sides| f32x8::load_array_ref(simd, sides);
        let x0 = (load(&node.min_x) - self.from.x - self.width) * self.inverse.x;
        let x1 = (load(&node.max_x) - self.from.x + self.width) * self.inverse.x;
        let y0 = (load(&node.min_y) - self.from.y - self.width) * self.inverse.y;
        let y1 = (load(&node.max_y) - self.from.y + self.width) * self.inverse.y;
        let enter = x0.min(x1).max(y0.min(y1)).max(0.0) * (1.0 - ROUNDING);
        let leave = x0.max(x1).min(y0.max(y1)).min(limit);
        (enter.simd_le(leave).to_bitmask() as u32 & first_lanes(node.len), enter.to_array())
    }

    /// A bit for each segment of a path that is not clear of the line by more than `slack`.
    #[inline(always)]
    pub fn touched<S: Simd>(&self, simd: S, [x, y]: [&[f32; WIDTH]; 2], slack: f32) -> u32 {
        let x = f32x8::load_array_ref(simd, x) - self.from.x;
        let y = f32x8::load_array_ref(simd, y) - self.from.y;
        let side = y * self.unit.x - x * self.unit.y;
        let margin = (x.abs() + y.abs()) * ROUNDING + (slack + self.width);
        let (left, right) =
            (side.simd_gt(margin).to_bitmask() as u32, side.simd_lt(-margin).to_bitmask() as u32);
        !(left & left >> 1) & !(right & right >> 1)
    }
}

impl Bvh {
    /// Visits the items whose boxes the ray enters within `limit`, roughly nearest first. A visit
    /// may return a shorter limit for the rest of the walk.
    #[inline(always)]
    pub fn along<S: Simd>(
        &self,
        simd: S,
        ray: &ThickRay,
        mut limit: f32,
        mut visit: impl FnMut(u32) -> Option<f32>,
    ) {
        let Some(root) = self.root else { return };
        let (mut stack, mut len) = ([(0.0, root); STACK], 1);
        while len > 0 {
            len -= 1;
            let (distance, id) = stack[len % STACK];
            if distance > limit {
                continue;
            }
            let node = &self.nodes[id];
            let (found, distances) = ray.entries(simd, node, limit);
            if node.height == 0 {
                for lane in lanes(found) {
                    if distances[lane] <= limit {
                        limit = visit(node.children[lane]).unwrap_or(limit);
                    }
                }
                continue;
            }
            // An insertion sort, so that the nearest child comes off the stack first.
            let siblings = len;
            for lane in lanes(found) {
                let mut index = len;
                while index > siblings && stack[(index - 1) % STACK].0 < distances[lane] {
                    stack[index % STACK] = stack[(index - 1) % STACK];
                    index -= 1;
                }
                stack[index % STACK] = (distances[lane], node.children[lane]);
                len += 1;
            }
        }
    }
}
