//! Sines and arc tangents that have the same bits on every machine, as the system's do not.

use bevy::math::DVec2;

/// The unit vector at an angle in radians, counter-clockwise from +X.
pub(crate) fn unit_at(angle: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin)
}

/// The angle counter-clockwise from one direction to another, from -π to π.
pub(crate) fn angle_between(from: DVec2, to: DVec2) -> f64 {
    libm::atan2(from.perp_dot(to), from.dot(to))
}
