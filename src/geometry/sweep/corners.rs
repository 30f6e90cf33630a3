//! Where each front starts and stops.
//!
//! A sweep may have stopped at any of several ends that are in line, hidden ones too. Here each
//! corner is worked out again from the two walls that meet at it, so that its bits owe nothing to
//! any other wall, nor to how the fronts were found.

use core::hint::{cold_path, select_unpredictable};

use bevy::math::{DVec2, dvec2};
use fearless_simd::{Simd, prelude::*};

use super::{
    front::Front,
    pair::{pair, sum_axes, swap_axes},
};
use crate::geometry::{
    Owner,
    turn::{FULL_TURN, turn},
};

/// A wall is too nearly edge-on for plain arithmetic when a sum is this much less than its terms.
const CANCELLED: f64 = 1.0 / (1 << 20) as f64;

/// A point relative to the eye, and its turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub offset: DVec2,
    pub turn: f64,
}

impl Corner {
    pub fn at(offset: DVec2) -> Self {
        Self { offset, turn: turn(offset) }
    }

    pub fn lap(self, laps: f64) -> Self {
        Self { turn: self.turn + laps * FULL_TURN, ..self }
    }
}

/// The corners of the middle one of three fronts.
#[inline(always)]
pub(super) fn corners<S: Simd, O: Owner>(
    simd: S,
    eye: DVec2,
    [previous, front, next]: [&Front<O>; 3],
) -> [Corner; 2] {
    // Each side runs through the wall's own end, or else through that of the wall that hides it.
    let [start, end] = &front.wall.ends;
    let first = select_unpredictable(front.starts, start, &previous.wall.ends[1]);
    let last = select_unpredictable(front.stops, end, &next.wall.ends[0]);
    let (own, sides) = (pair(simd, *start, *end), pair(simd, *first, *last));
    let (own, sides) = (own - pair(simd, eye, eye), sides - pair(simd, eye, eye));

    // The scale is exactly one for the wall's own end.
    let normal = (start - end).perp();
    let (terms, normal) = (own * pair(simd, normal, normal), pair(simd, normal, normal));
    let offsets = sides * (sum_axes(terms) / sum_axes(sides * normal));
    // This is `turn` for both sides at once, bit for bit.
    let turns = -(sides / sum_axes(sides.abs()) + 1.0).copysign(swap_axes(sides) + 0.0) + 2.0;
    let mut corners = [
        Corner { offset: dvec2(offsets[0], offsets[1]), turn: turns[0] },
        Corner { offset: dvec2(offsets[2], offsets[3]), turn: turns[2] },
    ];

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
