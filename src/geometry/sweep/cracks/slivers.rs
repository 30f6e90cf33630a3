//! Finds the cones by which a region may have slipped through a crack.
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
use fearless_simd::{Simd, prelude::*};

use crate::geometry::{
    Cone, ConeEnd, Owner, PseudoAngle, Region, Step,
    simd::{pair, sum_axes},
    sweep::aperture::Aperture,
};

/// Up to this width, the sum of a cone's two sides points down its middle.
const SUMMABLE: PseudoAngle = PseudoAngle(1.5);

/// Calls `probe` for each cone that is suspect: with its index if it is a deep sliver, the direction in
/// which to test it, and how far.
#[inline(always)]
pub(super) fn find_slivers<S: Simd, O: Owner>(
    simd: S,
    region: &Region<O>,
    aperture: &Aperture<O>,
    mut probe: impl FnMut(Option<usize>, DVec2, f64),
) {
    let cones = region.cones();
    let Some(mut previous) = cones.last() else { return };
    // The bits of positive numbers are in the same order as they are, and are faster to compare.
    let slack = cones.iter().fold(0, |most, cone| cone.slack.to_bits().max(most));
    let slack = f64::from(aperture.slack.max(f32::from_bits(slack)));

    // A rough test of the joint between each two cones, which errs toward examining them. Each
    // vector has the earlier cone in its first half, and the later in its second.
    let mut examined = 0;
    for (index, cone) in cones.iter().enumerate() {
        let corners = pair(simd, previous.last, cone.first);
        let walls = pair(simd, previous.first, cone.last) - corners;
        let jump = (cone.first - previous.last).perp();
        let jump = pair(simd, jump, jump);
        // Is either corner within slack of the other cone's wall, without being its corner too?
        let all_but_touches =
            sum_axes(walls * jump).abs().simd_le(sum_axes(walls.abs()) * slack) & jump.simd_ne(0.0);
        // Is the narrower cone at most twice the slack across, at either corner? Its width as a
        // pseudo-angle is `2 * steps / Step::HALF`, and the twos cancel.
        let steps = previous.width().min(cone.width()).0 as i32 - 1;
        let is_narrow =
            (sum_axes(corners.abs()) * f64::from(steps)).simd_le(slack * f64::from(Step::HALF.0));
        let has_shutter_between = previous.to.until(cone.from) != Step(0);
        if (all_but_touches | is_narrow).any_true() | has_shutter_between {
            // Examine both cones, each once. The last may come again at the end, which does no harm.
            for index in (index + cones.len() - 1).max(examined)..=index + cones.len() {
                examine(region, index % cones.len(), aperture, &mut probe);
                examined = index + 1;
            }
        }
        previous = cone;
    }
}

#[cold]
fn examine<O: Owner>(
    region: &Region<O>,
    index: usize,
    aperture: &Aperture<O>,
    probe: &mut impl FnMut(Option<usize>, DVec2, f64),
) {
    let cones = region.cones();
    let (cone, after) = (&cones[index], (index + 1) % cones.len());
    let (previous, next) = (&cones[(index + cones.len() - 1) % cones.len()], &cones[after]);
    let slack = f64::from(previous.slack.max(cone.slack).max(next.slack).max(aperture.slack));

    // How deep the region is just outside each side of the cone. Behind a shutter no wall was swept,
    // so one there could be as near as any wall is.
    let beside = |neighbour, corner, joint| match region.joined_before(joint) {
        Some(_) => max_norm(neighbour, corner),
        // The larger coordinate of a point is at least its distance over √2.
        None => aperture.clearance / SQRT_2,
    };
    let (before, after) = (beside(previous, previous.last, index), beside(next, next.first, after));
    let (first, last) = (max_norm(cone, cone.first), max_norm(cone, cone.last));

    let reach = cone.reach_squared().sqrt();

    // The cone is narrowest at the nearest of those. A step is taken off its width for rounding.
    let pinch = before.min(after).min(first).min(last);
    let width = Step(cone.width().0.saturating_sub(1)).angle();
    if width.0 * pinch <= slack && first.max(last) > pinch + slack {
        // A deep sliver: no wider than the slack there, and it goes on beyond.
        let [first, last] = [cone.first, cone.last].map(DVec2::normalize);
        probe(Some(index), if width < SUMMABLE { first + last } else { first.perp() }, reach);
    } else if cone.is_triangle() {
        // A neighbour's corner that is within slack of this wall, though the wall goes on behind it
        // by more than the slack of the two together.
        let wall = cone.last - cone.first;
        for (corner, jump) in [(previous.last, first - before), (next.first, last - after)] {
            let height = wall.perp_dot(corner - cone.first);
            if jump > 2.0 * slack && height * height <= slack * slack * wall.length_squared() {
                // Aim halfway between the corner and the wall. A crack behind the wall is hidden.
                let aim = corner - wall.perp() * (0.5 * height / wall.length_squared());
                let to_wall = aim.length() * (wall.perp_dot(cone.first) / wall.perp_dot(aim)).abs();
                probe(None, aim, reach.min(to_wall.max(aim.length()) + 2.0 * slack));
            }
        }
    }
}

/// The distance to a corner by its larger coordinate, which needs no square root.
#[inline]
fn max_norm<O>(cone: &Cone<O>, corner: DVec2) -> f64 {
    if matches!(cone.end, ConeEnd::Open) { f64::INFINITY } else { corner.abs().max_element() }
}
