//! A stand-in for the angle that needs no `atan2`.

use bevy::math::DVec2;

/// The [`turn`] of a whole circle.
pub(crate) const FULL_TURN: f64 = 4.0;

/// How far round a direction is, counter-clockwise from +X: one for each quadrant.
///
/// It rises with the angle, by between a half and one for each radian.
#[inline]
pub(crate) fn turn(direction: DVec2) -> f64 {
    // Adding zero makes a `y` of -0 count as 0.
    2.0 - (1.0 + scaled(direction).x).copysign(direction.y + 0.0)
}

/// Whether a point is exactly along +X from the eye, where turns start and end.
#[inline]
pub(crate) fn is_on_seam(point: DVec2, eye: DVec2) -> bool {
    point.y == eye.y && point.x > eye.x
}

/// A direction scaled so that `|x| + |y| = 1`.
#[inline]
pub(crate) fn scaled(direction: DVec2) -> DVec2 {
    direction / direction.abs().element_sum()
}

/// A direction whose [`turn`] is the given one, which is less than a [`FULL_TURN`].
#[inline]
pub(crate) const fn direction_at(turn: f64) -> DVec2 {
    let past_half = turn - 2.0;
    let x = past_half.abs() - 1.0;
    DVec2::new(x, (1.0 - x.abs()).copysign(-past_half))
}

/// The turn counter-clockwise from one turn to another.
pub(crate) fn turn_between(from: f64, to: f64) -> f64 {
    (to - from).rem_euclid(FULL_TURN)
}

/// The corners that bound a box's silhouette, counter-clockwise, unless the box holds the origin.
#[inline]
pub(crate) fn silhouette([min, max]: [DVec2; 2]) -> Option<[DVec2; 2]> {
    let (is_past, is_short) = (min.cmpgt(DVec2::ZERO), max.cmplt(DVec2::ZERO));
    let facing = DVec2::select(is_past, min, max);
    // Along each axis, the sides at which it starts and stops.
    let sides = |axis: usize, is_rising: bool, is_falling: bool| match (is_rising, is_falling) {
        (true, _) => [min[axis], max[axis]],
        (_, true) => [max[axis], min[axis]],
        _ => [facing[axis]; 2],
    };
    let (x, y) = (sides(0, is_short.y, is_past.y), sides(1, is_past.x, is_short.x));
    let is_outside = (is_past | is_short).any() && (max - min).is_finite();
    is_outside.then(|| [0, 1].map(|end| DVec2::new(x[end], y[end])))
}
