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

use crate::geometry::{Cone, ConeEnd, Region, region::STEPS, turn::FULL_TURN};

/// Beside a shutter a cone's pinch is unknown, so there any cone of a smaller turn than this is tested.
const SHUTTERED_SLIVER: f64 = 1.0 / 256.0;

/// Calls `probe` with each direction that is in doubt, and how far the region goes in it.
///
/// `least_slack` is that of the walls underfoot, which end no cone.
pub(super) fn find<O: Copy>(
    cones: &[Cone<O>],
    least_slack: f64,
    mut probe: impl FnMut(DVec2, f64),
) {
    let Some(mut previous) = cones.last() else { return };
    for (place, cone) in cones.iter().enumerate() {
        let next = cones.get(place + 1).unwrap_or(&cones[0]);
        let slack = f64::from(previous.slack.max(cone.slack).max(next.slack)).max(least_slack);
        let (before, after) = (
            neighbour(previous, previous.last, Region::adjoin(previous, cone)),
            neighbour(next, next.first, Region::adjoin(cone, next)),
        );
        let (first, last) = (depth(cone, cone.first), depth(cone, cone.last));

        // The angle is at least the turn.
        let width =
            f64::from((cone.to - cone.from).saturating_sub(1)) * (FULL_TURN / f64::from(STEPS));
        let pinch = before.min(after).min(first).min(last);
        let is_sliver = width * pinch <= slack
            && (pinch > 0.0 || width < SHUTTERED_SLIVER)
            && width < 1.0
            && first.max(last) > pinch + slack;
        if is_sliver {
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
        previous = cone;
    }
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
