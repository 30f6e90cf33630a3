//! A stand-in for the angle that needs no `atan2`.

use bevy::math::DVec2;

/// The [`turn`] of a whole circle.
pub(crate) const FULL_TURN: f64 = 4.0;

/// How far round a direction is, counter-clockwise from +X: one for each quadrant.
///
/// It rises with the angle, by between a half and one for each radian.
#[inline]
pub(crate) fn turn(direction: DVec2) -> f64 {
    let x = direction.x / direction.abs().element_sum();
    // Adding zero makes a `y` of -0 count as 0.
    2.0 - (1.0 + x).copysign(direction.y + 0.0)
}

/// A direction whose [`turn`] is the given one.
pub(crate) fn direction_at(turn: f64) -> DVec2 {
    let past_half = turn.rem_euclid(FULL_TURN) - 2.0;
    let x = past_half.abs() - 1.0;
    DVec2::new(x, (1.0 - x.abs()).copysign(-past_half))
}

/// The turn counter-clockwise from one turn to another.
pub(crate) fn turn_between(from: f64, to: f64) -> f64 {
    (to - from).rem_euclid(FULL_TURN)
}
