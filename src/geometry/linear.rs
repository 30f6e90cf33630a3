//! The operands of [`intersect`](super::intersect()): lines, rays and segments.

use bevy::math::{DVec2, Ray2d, Vec2, Vec4, primitives::Segment2d, vec2};

use super::{
    arithmetic::{Scalar, orient, refine},
    homogeneous::Homogeneous,
    intersect::Overlap,
};

/// A line with no ends. (Bevy's `Line2d` always passes through the origin.)
///
/// The numbers that it was made from are kept as given, so no rounding comes between them and an
/// intersection. A line that they do not define, such as `0x + 0y = 1`, meets nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InfiniteLine {
    // The line is `normal · (p - anchor) = offset`.
    anchor: Vec2,
    normal: Vec2,
    offset: f32,
}

impl InfiniteLine {
    /// The line through `point` along `direction`, which may have any length.
    pub fn new(point: Vec2, direction: Vec2) -> Self {
        Self { anchor: point, normal: direction.perp(), offset: 0.0 }
    }

    /// The line `ax + by = c`.
    pub fn from_equation(a: f32, b: f32, c: f32) -> Self {
        Self { anchor: Vec2::ZERO, normal: vec2(a, b), offset: c }
    }

    /// The line through `point` that rises by `slope` for each unit of x. An infinite slope is
    /// upright.
    pub fn from_point_and_slope(point: Vec2, slope: f32) -> Self {
        Self::new(point, if slope.is_infinite() { Vec2::Y } else { vec2(1.0, slope) })
    }
}

/// An [`InfiniteLine`], a [`Ray2d`] or a [`Segment2d`].
pub trait Linear: Operand {}

impl<T: Operand> Linear for T {}

/// What the intersector needs of an operand. It cannot be named outside the crate.
pub trait Operand: Copy {
    /// The line that carries it, about `origin`.
    fn line<T: Scalar>(&self, origin: DVec2) -> Homogeneous<T>;

    /// Where it starts and stops along its line; `None` is an end at infinity.
    fn ends(&self) -> [Option<Vec2>; 2];

    /// Both of its ends, if it is a segment.
    /// [`ends`](Self::ends) tells the same, but going through that makes `intersect` half as fast.
    fn segment(&self) -> Option<[Vec2; 2]> {
        None
    }

    /// Whether its numbers describe anything.
    fn is_defined(&self) -> bool;

    /// All of it, as an overlap.
    fn whole(&self) -> Overlap;

    /// A value that is positive exactly when `point` is on its left.
    fn side(&self, point: DVec2) -> f64 {
        refine!(|T| [self.line::<T>(point).w])[0]
    }
}

impl Operand for InfiniteLine {
    fn line<T: Scalar>(&self, origin: DVec2) -> Homogeneous<T> {
        let normal = self.normal.as_dvec2().to_array().map(T::of);
        let line = Homogeneous::with_normal(self.anchor.as_dvec2(), normal, origin);
        Homogeneous { w: line.w - T::of(self.offset.into()), ..line }
    }

    fn ends(&self) -> [Option<Vec2>; 2] {
        [None, None]
    }

    fn is_defined(&self) -> bool {
        let finite = self.anchor.is_finite() && self.normal.is_finite() && self.offset.is_finite();
        finite && self.normal != Vec2::ZERO
    }

    fn whole(&self) -> Overlap {
        Overlap::Line(*self)
    }
}

impl Operand for Ray2d {
    fn line<T: Scalar>(&self, origin: DVec2) -> Homogeneous<T> {
        InfiniteLine::new(self.origin, *self.direction).line(origin)
    }

    fn ends(&self) -> [Option<Vec2>; 2] {
        [Some(self.origin), None]
    }

    fn is_defined(&self) -> bool {
        InfiniteLine::new(self.origin, *self.direction).is_defined()
    }

    fn whole(&self) -> Overlap {
        Overlap::Ray(*self)
    }
}

impl Operand for Segment2d {
    #[inline]
    fn line<T: Scalar>(&self, origin: DVec2) -> Homogeneous<T> {
        Homogeneous::through(self.point1().as_dvec2(), self.point2().as_dvec2(), origin)
    }

    #[inline]
    fn ends(&self) -> [Option<Vec2>; 2] {
        self.vertices.map(Some)
    }

    #[inline]
    fn segment(&self) -> Option<[Vec2; 2]> {
        Some(self.vertices)
    }

    #[inline]
    fn is_defined(&self) -> bool {
        Vec4::from((self.point1(), self.point2())).is_finite()
    }

    fn whole(&self) -> Overlap {
        Overlap::Segment(*self)
    }

    #[inline(always)]
    fn side(&self, point: DVec2) -> f64 {
        orient(self.point1().as_dvec2(), self.point2().as_dvec2(), point)
    }
}
