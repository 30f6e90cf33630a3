//! Finds the places where a region may have slipped through a crack.
//!
//! A crack shows in one of two ways. Both are rare, so only these are tested with a ray.
//!
//! ```text
//!        ╎                 ───────────────
//!   ─────╎─────                 ╷ ╱
//!        ╎                      │╱
//!        o                      o
//!   a deep sliver          a corner that all but
//!                          touches the wall behind it
//! ```

use bevy::math::DVec2;

use super::pair::{pair, sum_axes};
use crate::geometry::{Cone, ConeEnd, Region, region::STEPS, turn::FULL_TURN};
use fearless_simd::{Simd, prelude::*};

/// Beside a shutter a cone's pinch is unknown, so there any cone of a smaller turn than this is
/// tested.
const SHUTTERED_SLIVER: f64 = 1.0 / 256.0;

/// Calls `probe` with each direction that is in doubt, and how far the region goes in it.
///
/// `least_slack` is that of the walls underfoot, which end no cone.
#[inline(always)]
pub(super) fn find<S: Simd, O: Copy>(
    simd: S,
    region: &Region<O>,
    least_slack: f64,
    mut probe: impl FnMut(DVec2, f64),
) {
    let cones = region.cones();
    let Some(mut previous) = cones.last() else { return };
    // The bits of positive numbers are in the same order as they are.
    let slack = cones.iter().fold(0, |most, cone| cone.slack.to_bits().max(most));
    let slack = least_slack.max(f32::from_bits(slack).into());

    // A quick test of each joint, which errs toward doubt. The two halves of a pair are its cones.
    let mut examined = 0;
    for (place, cone) in cones.iter().enumerate() {
        let corners = pair(simd, previous.last, cone.first);
        let (ends, jump) =
            (pair(simd, previous.first, cone.last) - corners, cone.first - previous.last);
        let jump = pair(simd, jump.perp(), jump.perp());
        let all_but_touches =
            sum_axes(ends * jump).abs().simd_le(sum_axes(ends.abs()) * slack) & jump.simd_ne(0.0);
        let steps = (previous.to - previous.from).min(cone.to - cone.from) as i32 - 1;
        let is_narrow = (sum_axes(corners.abs()) * f64::from(steps))
            .simd_le(slack * (2.0 * f64::from(STEPS) / FULL_TURN));
        if (all_but_touches | is_narrow).any_true() | ((cone.from ^ previous.to) % STEPS != 0) {
            // The last cone comes both first and last, which does no harm.
            for place in (place + cones.len() - 1).max(examined)..=place + cones.len() {
                examine(region, place, least_slack, &mut probe);
                examined = place + 1;
            }
        }
        previous = cone;
    }
}

#[cold]
fn examine<O: Copy>(
    region: &Region<O>,
    place: usize,
    least_slack: f64,
    probe: &mut impl FnMut(DVec2, f64),
) {
    let places =
        [place + region.cones.len() - 1, place, place + 1].map(|place| place % region.cones.len());
    let [previous, cone, next] = places.map(|place| &region.cones[place]);
    let [_, joins_previous, joins_next] = places.map(|place| region.joined_before(place).is_some());
    let slack = f64::from(previous.slack.max(cone.slack).max(next.slack)).max(least_slack);
    let before = neighbour(previous, previous.last, joins_previous);
    let after = neighbour(next, next.first, joins_next);
    let (first, last, width) = (depth(cone, cone.first), depth(cone, cone.last), turn_of(cone));

    let pinch = before.min(after).min(first).min(last);
    let is_narrow =
        width * pinch <= slack && width < if pinch > 0.0 { 1.0 } else { SHUTTERED_SLIVER };
    if is_narrow && first.max(last) > pinch + slack {
        probe(cone.first.normalize() + cone.last.normalize(), cone.reach_squared().sqrt());
    } else if cone.is_triangle() {
        let end = cone.last - cone.first;
        for (corner, jump) in [(previous.last, first - before), (next.first, last - after)] {
            let height = end.perp_dot(corner - cone.first);
            if jump > 2.0 * slack && height * height <= slack * slack * end.length_squared() {
                // Halfway between the corner and the wall.
                probe(
                    corner - end.perp() * (0.5 * height / end.length_squared()),
                    cone.reach_squared().sqrt(),
                );
            }
        }
    }
}

/// No more than a cone's turn, which is no more than its angle.
#[inline(always)]
fn turn_of<O>(cone: &Cone<O>) -> f64 {
    f64::from((cone.to - cone.from).saturating_sub(1)) * (FULL_TURN / f64::from(STEPS))
}

/// How deep a neighbouring cone is on the side that it shares. A shutter has no depth at all.
#[inline]
fn neighbour<O>(cone: &Cone<O>, corner: DVec2, adjoins: bool) -> f64 {
    if adjoins { depth(cone, corner) } else { 0.0 }
}

/// The distance to a corner by its larger coordinate, which needs no square root.
#[inline]
fn depth<O>(cone: &Cone<O>, corner: DVec2) -> f64 {
    if matches!(cone.end, ConeEnd::Open) { f64::INFINITY } else { corner.abs().max_element() }
}
