//! Where each front starts and stops.
//!
//! Each corner is worked out from just the two fronts that meet at it. So its bits owe nothing to any
//! hidden wall, nor to the route by which the fronts were found.

use core::hint::{cold_path, select_unpredictable};

use bevy::math::{DVec2, dvec2};
use fearless_simd::{Simd, prelude::*};

use crate::geometry::{
    Owner, PseudoAngle,
    simd::{pair, sum_axes},
    sweep::front::Front,
};

/// A wall is too nearly edge-on for plain arithmetic when a sum is this much less than its terms.
const CANCELLED: f64 = 1.0 / (1 << 20) as f64;

/// A point relative to the eye, and its angle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub offset: DVec2,
    pub angle: PseudoAngle,
}

impl Corner {
    pub fn at(offset: DVec2) -> Self {
        Self { offset, angle: PseudoAngle::of(offset) }
    }

    /// The same point, counted so many whole turns later.
    pub fn lap(self, laps: f64) -> Self {
        Self { angle: self.angle + PseudoAngle(laps * PseudoAngle::FULL.0), ..self }
    }
}

/// The corners of the middle one of three fronts. Both are worked out at once, in one vector.
#[inline(always)]
pub(super) fn corners<S: Simd, O: Owner>(
    simd: S,
    eye: DVec2,
    [previous, front, next]: [&Front<O>; 3],
) -> [Corner; 2] {
    // A cone's two sides are rays from the eye. Each runs through the wall's own end, or else through
    // the end of the wall that hides it.
    let [start, end] = &front.wall.ends;
    let first = select_unpredictable(front.starts, start, &previous.wall.ends[1]);
    let last = select_unpredictable(front.stops, end, &next.wall.ends[0]);
    let (own, sides) = (pair(simd, *start, *end), pair(simd, *first, *last));
    let (own, sides) = (own - pair(simd, eye, eye), sides - pair(simd, eye, eye));

    // Scale each side until it meets the wall. The scale is exactly one for the wall's own end.
    let normal = (start - end).perp();
    let (terms, normal) = (own * pair(simd, normal, normal), pair(simd, normal, normal));
    let offsets = sides * (sum_axes(terms) / sum_axes(sides * normal));
    let angles = PseudoAngle::of_pair(sides);
    let mut corners = [
        Corner { offset: dvec2(offsets[0], offsets[1]), angle: angles[0] },
        Corner { offset: dvec2(offsets[2], offsets[3]), angle: angles[1] },
    ];

    // That is wrong where two walls cross, and poor for a wall that is nearly edge-on.
    let is_plain = sum_axes(terms).simd_gt(terms.abs() * CANCELLED).all_true();
    let crosses = [!(front.starts | previous.stops), !(front.stops | next.starts)];
    if !is_plain | crosses[0] | crosses[1] {
        cold_path();
        for (side, [before, after]) in [[previous, front], [front, next]].into_iter().enumerate() {
            let direction = dvec2(sides[2 * side], sides[2 * side + 1]);
            if crosses[side] {
                corners[side] = Corner::at(before.wall.crossing(&after.wall, eye));
            } else if [front.starts, front.stops][side] {
                corners[side].offset = direction;
            } else if !is_plain {
                corners[side].offset = front.wall.point_toward(direction, eye);
            }
        }
    }
    corners
}
