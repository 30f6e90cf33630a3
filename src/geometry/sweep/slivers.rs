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

use crate::geometry::{
    Cone, ConeEnd, Region,
    region::{STEPS, step},
    turn::FULL_TURN,
};

/// Beside a shutter a cone's pinch is unknown, so there any cone of a smaller turn than this is
/// tested.
const SHUTTERED_SLIVER: f64 = 1.0 / 256.0;

/// Calls `probe` with each direction that is in doubt, and how far the region goes in it.
///
/// `least_slack` is that of the walls underfoot, which end no cone.
pub(super) fn find<O: Copy>(
    region: &Region<O>,
    least_slack: f64,
    mut probe: impl FnMut(DVec2, f64),
) {
    let cones = region.cones();
    let (Some(mut previous), Some(mut cone)) = (cones.last(), cones.first()) else { return };
    // Bounds for the whole region make the first test quick. The bits of positive numbers are in
    // the same order as they are.
    let (slack, nearest) = cones.iter().fold((0, u64::MAX), |(slack, nearest), cone| {
        let size =
            cone.first.abs().element_sum().to_bits().min(cone.last.abs().element_sum().to_bits());
        (cone.slack.to_bits().max(slack), size.min(nearest))
    });
    let slack = least_slack.max(f32::from_bits(slack).into());
    let narrow = (2.0 * slack / f64::from_bits(nearest)).min(1.0);
    let narrow = step(narrow) + 2;

    for (place, next) in cones[1..].iter().chain(&cones[..1]).enumerate() {
        let end = cone.last - cone.first;
        let limit = slack * end.abs().element_sum();
        let all_but_touches = |corner: DVec2, own: DVec2| {
            (end.perp_dot(corner - own).abs() <= limit) & corner.cmpne(own).any()
        };
        let is_by_shutter = (previous.to != cone.from) | (cone.to != next.from);
        if (cone.to - cone.from <= narrow)
            | is_by_shutter
            | all_but_touches(previous.last, cone.first)
            | all_but_touches(next.first, cone.last)
        {
            let joins = [place, (place + 1) % cones.len()]
                .map(|place| region.joined_before(place).is_some());
            examine([previous, cone, next], joins, least_slack, &mut probe);
        }
        (previous, cone) = (cone, next);
    }
}

#[cold]
fn examine<O: Copy>(
    [previous, cone, next]: [&Cone<O>; 3],
    [joins_previous, joins_next]: [bool; 2],
    least_slack: f64,
    probe: &mut impl FnMut(DVec2, f64),
) {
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
