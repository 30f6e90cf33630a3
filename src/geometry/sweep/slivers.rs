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

use core::f64::consts::SQRT_2;

use bevy::math::DVec2;

use super::pair::{pair, sum_axes};
use crate::geometry::{
    Cone, ConeEnd, Owner, Region, aperture::Aperture, region::STEPS, turn::FULL_TURN,
};
use fearless_simd::{Simd, prelude::*};

/// Calls `probe` with each cone that is in doubt, and the direction in which to test it.
#[inline(always)]
pub(super) fn find<S: Simd, O: Owner>(
    simd: S,
    region: &Region<O>,
    aperture: &Aperture<O>,
    mut probe: impl FnMut(usize, DVec2),
) {
    let cones = region.cones();
    let Some(mut previous) = cones.last() else { return };
    // The bits of positive numbers are in the same order as they are.
    let slack = cones.iter().fold(0, |most, cone| cone.slack.to_bits().max(most));
    let slack = f64::from(aperture.slack.max(f32::from_bits(slack)));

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
                examine(region, place, aperture, &mut probe);
                examined = place + 1;
            }
        }
        previous = cone;
    }
}

#[cold]
fn examine<O: Owner>(
    region: &Region<O>,
    place: usize,
    aperture: &Aperture<O>,
    probe: &mut impl FnMut(usize, DVec2),
) {
    let places =
        [place + region.cones.len() - 1, place, place + 1].map(|place| place % region.cones.len());
    let [previous, cone, next] = places.map(|place| &region.cones[place]);
    let [_, joins_previous, joins_next] = places.map(|place| region.joined_before(place).is_some());
    let slack = f64::from(previous.slack.max(cone.slack).max(next.slack).max(aperture.slack));
    // Behind a shutter no wall is swept, so one could be as near as any is.
    let neighbour = |cone, corner, adjoins| {
        if adjoins { depth(cone, corner) } else { aperture.clearance / SQRT_2 }
    };
    let before = neighbour(previous, previous.last, joins_previous);
    let after = neighbour(next, next.first, joins_next);
    let (first, last, width) = (depth(cone, cone.first), depth(cone, cone.last), turn_of(cone));

    let pinch = before.min(after).min(first).min(last);
    if width * pinch <= slack && first.max(last) > pinch + slack {
        let [first, last] = [cone.first, cone.last].map(DVec2::normalize);
        // The sides of a wide cone do not add up to its middle.
        probe(places[1], if width < 1.5 { first + last } else { first.perp() });
    } else if cone.is_triangle() {
        let end = cone.last - cone.first;
        for (corner, jump) in [(previous.last, first - before), (next.first, last - after)] {
            let height = end.perp_dot(corner - cone.first);
            if jump > 2.0 * slack && height * height <= slack * slack * end.length_squared() {
                // Halfway between the corner and the wall.
                probe(places[1], corner - end.perp() * (0.5 * height / end.length_squared()));
            }
        }
    }
}

/// No more than a cone's turn, which is no more than its angle.
#[inline(always)]
fn turn_of<O>(cone: &Cone<O>) -> f64 {
    f64::from((cone.to - cone.from).saturating_sub(1)) * (FULL_TURN / f64::from(STEPS))
}

/// The distance to a corner by its larger coordinate, which needs no square root.
#[inline]
fn depth<O>(cone: &Cone<O>, corner: DVec2) -> f64 {
    if matches!(cone.end, ConeEnd::Open) { f64::INFINITY } else { corner.abs().max_element() }
}
