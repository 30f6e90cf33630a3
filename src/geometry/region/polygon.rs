//! A region as one polygon of `f32` points, which never crosses itself.
//!
//! Two corners that are in line with the eye, or nearly, can swap their order when they are rounded.
//! A polygon whose corners go round the eye in order cannot cross itself, so that order is restored
//! by moving the nearer of the two an ulp or so.

use core::f32::consts::TAU;

use bevy::math::Vec2;

use super::Region;
use crate::geometry::{Owner, PseudoAngle, arithmetic::orient, slack::ulp};

/// The angle between points of an arc. Each chord then stays within a thousandth of the radius
/// from the arc.
const ARC_ANGLE: f32 = TAU / 72.0;

/// A corner within this many ulps of the eye has no direction once it is rounded.
const AT_EYE: f32 = 4.0;

#[derive(Clone, Copy)]
struct Corner {
    point: Vec2,
    /// Roughly where it was round the eye before it was rounded, counted on past a whole turn.
    angle: PseudoAngle,
    /// Whether the polygon passes through the eye on its way here.
    is_after_eye: bool,
}

impl<O: Owner> Region<O> {
    /// The corners of the region in world space, counter-clockwise, as one closed polygon whose
    /// sides never cross.
    ///
    /// It passes through the view point wherever some directions are not seen. Arcs become chords
    /// of five degrees, and open cones are cut off at the distance `horizon`.
    pub fn outline(&self, horizon: f32) -> Vec<Vec2> {
        let eye = self.eye();
        let mut corners = self.rounded_corners(horizon);
        if corners.iter().all(|corner| corner.point.is_finite()) {
            corners = in_order(eye, &corners);
        }
        let with_eye =
            |corner: &Corner| corner.is_after_eye.then_some(eye).into_iter().chain([corner.point]);
        corners.iter().flat_map(with_eye).collect()
    }

    fn rounded_corners(&self, horizon: f32) -> Vec<Corner> {
        let (eye, mut corners) = (self.eye(), Vec::with_capacity(2 * self.cones.len()));
        let mut is_after_eye = false;
        for (previous, cone) in self.neighbours() {
            is_after_eye |= previous.is_none();
            let rim = || cone.precise_rim(ARC_ANGLE, horizon);
            let (chords, width) = ((rim().count() - 1) as f64, cone.width().angle());
            for (count, offset) in (0..).zip(rim()) {
                let point = (eye.as_dvec2() + offset).as_vec2();
                if (point - eye).abs().max_element() <= AT_EYE * ulp(eye.abs().max_element()) {
                    is_after_eye = true;
                } else {
                    let angle =
                        cone.from.angle() + PseudoAngle(width.0 * f64::from(count) / chords);
                    corners.push(Corner { point, angle, is_after_eye });
                    is_after_eye = false;
                }
            }
        }
        if let Some(first) = corners.first_mut() {
            first.is_after_eye |= is_after_eye;
        }
        corners
    }
}

/// The same corners, less repeats, with each moved as little as it takes to put them in order.
fn in_order(eye: Vec2, corners: &[Corner]) -> Vec<Corner> {
    // The farthest never moves, so the chain can start and end with it.
    let depth = |corner: &Corner| corner.point.as_dvec2().distance_squared(eye.as_dvec2());
    let Some(start) =
        (0..corners.len()).max_by(|&a, &b| depth(&corners[a]).total_cmp(&depth(&corners[b])))
    else {
        return Vec::new();
    };
    let mut chain = Chain { eye, corners: vec![corners[start]] };
    corners[start + 1..].iter().for_each(|corner| chain.push(*corner, true));
    let first_lap = chain.corners.last().map_or(PseudoAngle::ZERO, |corner| corner.angle);
    for (index, corner) in corners[..=start].iter().enumerate() {
        chain.push(Corner { angle: corner.angle + PseudoAngle::FULL, ..*corner }, index < start);
    }

    // Back to starting where the cones do.
    let mut corners = chain.corners;
    if corners.len() > 1 {
        corners.remove(0);
    }
    let first = corners.iter().position(|corner| corner.angle > first_lap).unwrap_or(0);
    corners.rotate_left(first);
    corners
}

/// Corners that go round the eye in order. At most two in a row are exactly in line with it.
struct Chain {
    eye: Vec2,
    corners: Vec<Corner>,
}

impl Chain {
    fn push(&mut self, mut corner: Corner, may_move: bool) {
        while let Some(&last) = self.corners.last() {
            let lead = self.lead(last.point, corner.point);
            if is_well_past(&corner, &last) {
                // Rounding may have put the eye behind a wall that it all but touches.
                corner.is_after_eye |= lead < 0.0;
                break;
            }
            if corner.point == last.point && !corner.is_after_eye {
                return;
            }
            if lead > 0.0 || (lead == 0.0 && !corner.is_after_eye && !self.ends_in_line()) {
                break;
            }
            let depth = |point: Vec2| point.as_dvec2().distance_squared(self.eye.as_dvec2());
            if may_move && depth(corner.point) <= depth(last.point) {
                corner.point = self.nudge(corner.point, last.point, 1.0);
                break;
            }
            if self.corners.len() == 1 {
                break;
            }
            self.corners.pop();
            let moved = Corner { point: self.nudge(last.point, corner.point, -1.0), ..last };
            let before = self.corners[self.corners.len() - 1];
            if is_well_past(&moved, &before) || self.lead(before.point, moved.point) > 0.0 {
                self.corners.push(moved);
                break;
            }
            // There is no room for it: it is the tip of a spike with no width.
            corner.is_after_eye |= last.is_after_eye;
        }
        self.corners.push(corner);
    }

    /// Positive exactly when `point` is counter-clockwise of `other`.
    fn lead(&self, other: Vec2, point: Vec2) -> f64 {
        orient(self.eye.as_dvec2(), other.as_dvec2(), point.as_dvec2())
    }

    /// Whether the last side points at the eye. The one before the first is not known yet.
    fn ends_in_line(&self) -> bool {
        self.corners.last_chunk().is_none_or(|[a, b]| self.lead(a.point, b.point) == 0.0)
    }

    /// Moves `point` sideways until it is past `other`: counter-clockwise if `way` is positive.
    fn nudge(&self, point: Vec2, other: Vec2, way: f64) -> Vec2 {
        let sideways = (other.as_dvec2() - self.eye.as_dvec2()).perp().normalize() * way;
        let least = f64::from(ulp(point.abs().max_element())) / 2.0;
        core::iter::successors(Some(least), |step| Some(2.0 * step))
            .map(|step| (point.as_dvec2() + sideways * step).as_vec2())
            .take_while(|moved| moved.is_finite())
            .find(|moved| self.lead(other, *moved) * way > 0.0)
            .unwrap_or(point)
    }
}

/// Whether one corner is so far round from another that rounding cannot have swapped them.
fn is_well_past(corner: &Corner, other: &Corner) -> bool {
    corner.angle > other.angle + PseudoAngle::QUARTER
}
