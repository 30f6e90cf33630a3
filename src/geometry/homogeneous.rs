//! Points and lines in homogeneous coordinates. All intersections of lines go through here.

use bevy::math::DVec2;

use super::arithmetic::Scalar;

/// The line `x·X + y·Y + w = 0`, or the point `(x / w, y / w)`.
///
/// A line's value at a point is positive on its left. Coordinates are taken about an `origin` of
/// the caller's choice, so a line's `w` is its value at that origin.
pub struct Homogeneous<T> {
    pub x: T,
    pub y: T,
    pub w: T,
}

impl<T: Scalar> Homogeneous<T> {
    /// The line from `a` through `b`.
    #[inline]
    pub fn through(a: DVec2, b: DVec2, origin: DVec2) -> Self {
        Self::with_normal(a, [T::between(b.y, a.y), T::between(a.x, b.x)], origin)
    }

    /// The line through `point` that has `normal` on its left.
    #[inline]
    pub fn with_normal(point: DVec2, [x, y]: [T; 2], origin: DVec2) -> Self {
        let w =
            x.clone() * T::between(point.x, origin.x) + y.clone() * T::between(point.y, origin.y);
        Self { x, y, w }
    }

    /// Where two lines meet: their cross product. Its `w` is zero when they are parallel, and all
    /// of it is zero when they coincide.
    #[inline]
    pub fn meet(self, other: Self) -> [T; 3] {
        [
            self.y.clone() * other.w.clone() - self.w.clone() * other.y.clone(),
            self.w * other.x.clone() - self.x.clone() * other.w,
            self.x * other.y - self.y * other.x,
        ]
    }
}
