//! Walking the [`Tree`] along a line, nearest boxes first.

use bevy::math::{DVec2, Vec2};
use smallvec::SmallVec;

use super::{Node, Tree, WIDTH, first_lanes, lanes};

/// Covers the rounding of the slab test, relative to the distance along the line.
const SLAB_ERROR: f32 = 4.0 * f32::EPSILON;

/// A line from a point, with some width, in the form that the slab test wants.
pub(crate) struct Track {
    /// Where the line starts, pushed by the width toward a box's low and high sides.
    from_min: Vec2,
    from_max: Vec2,
    inverse: Vec2,
}

impl Track {
    /// `from` must be an `f32` point, or `width` must cover the difference.
    pub fn new(from: DVec2, unit: DVec2, width: f64) -> Self {
        Self {
            from_min: (from + width).as_vec2(),
            from_max: (from - width).as_vec2(),
            // A finite inverse keeps `0 × ∞` out of the slab test.
            inverse: unit.recip().as_vec2().clamp(Vec2::MIN, Vec2::MAX),
        }
    }

    /// A bit for each child that the line enters within `limit`, and the distances at which it does.
    #[inline]
    fn entries(&self, node: &Node, limit: f32) -> (u32, [f32; WIDTH]) {
        let min = |a: f32, b: f32| if a < b { a } else { b };
        let max = |a: f32, b: f32| if a > b { a } else { b };
        let (mut found, mut distances) = (0, [0.0; WIDTH]);
        for (lane, distance) in distances.iter_mut().enumerate() {
            let x0 = (node.min_x[lane] - self.from_min.x) * self.inverse.x;
            let x1 = (node.max_x[lane] - self.from_max.x) * self.inverse.x;
            let y0 = (node.min_y[lane] - self.from_min.y) * self.inverse.y;
            let y1 = (node.max_y[lane] - self.from_max.y) * self.inverse.y;
            *distance = max(max(min(x0, x1), min(y0, y1)), 0.0) * (1.0 - 2.0 * SLAB_ERROR);
            found |= u32::from(*distance <= min(min(max(x0, x1), max(y0, y1)), limit)) << lane;
        }
        (found & first_lanes(node.len), distances)
    }
}

impl Tree {
    /// Visits the items whose boxes the track enters within `limit`, roughly nearest first. Each
    /// visit returns the limit for the rest of the walk.
    #[inline]
    pub fn along(&self, track: &Track, mut limit: f64, mut visit: impl FnMut(u32) -> f64) {
        let mut stack = SmallVec::<[(f32, u32, bool); 32]>::new();
        stack.extend(self.root.map(|root| (0.0, root, false)));
        while let Some((distance, id, is_item)) = stack.pop() {
            if f64::from(distance) > limit {
                continue;
            }
            if is_item {
                limit = visit(id);
                continue;
            }
            let node = &self.nodes[id];
            let (found, distances) = track.entries(node, limit as f32);
            let siblings = stack.len();
            stack.extend(
                lanes(found).map(|lane| (distances[lane], node.children[lane], node.height == 0)),
            );
            stack[siblings..].sort_unstable_by_key(|entry| core::cmp::Reverse(entry.0.to_bits()));
        }
    }
}
