//! Pseudo-angles: numbers that put directions in the order of their angles, with no `atan2`.
//!
//! Scale a direction onto the diamond `|x| + |y| = 1`, and measure how far round that it is. Each
//! quadrant counts one, so the measure rises by between a half and one for each radian. It starts
//! and ends at +X, the *branch cut*.
//!
//! | Unit | A whole turn | For |
//! |---|---|---|
//! | [`PseudoAngle`] | 4, as an `f64` | The exact sweep, the aperture and the corners of cones |
//! | [`Step`] | 2³⁰ | Looking up cones, and the triangular expansion |
//! | [`Tick`] | 2²⁴ | The cull and the `f32` filter: it is as fine as `f32` can tell |
//! | [`Bins`] | 512 | The occlusion buffer |

use core::ops::{Add, Sub};

use bevy::math::DVec2;
use fearless_simd::{Simd, f32x8, f64x4, i32x8, prelude::*};

use super::simd::swap_axes;

/// The one formula, for numbers and for vectors of them. Adding zero makes a `y` of -0 count as 0.
macro_rules! pseudo_angle {
    ($x:expr, $y:expr) => {
        -($x / ($x.abs() + $y.abs()) + 1.0).copysign($y + 0.0) + 2.0
    };
}

/// Lets angles of one unit be added and subtracted.
macro_rules! impl_arithmetic {
    ($($trait:ident $method:ident for $($unit:ident)*;)*) => {$($(
        impl $trait for $unit {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*)*};
}

impl_arithmetic! {
    Add add for PseudoAngle Step Tick;
    Sub sub for PseudoAngle Step Tick;
}

/// A direction counter-clockwise from +X, or the difference of two, in quadrants.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct PseudoAngle(pub f64);

impl PseudoAngle {
    pub const ZERO: Self = Self(0.0);
    pub const QUARTER: Self = Self(1.0);
    pub const HALF: Self = Self(2.0);
    pub const FULL: Self = Self(4.0);

    #[inline]
    pub fn of(direction: DVec2) -> Self {
        Self(pseudo_angle!(direction.x, direction.y))
    }

    /// The same, bit for bit, for both of a [`pair`](super::simd::pair).
    #[inline(always)]
    pub fn of_pair<S: Simd>(pair: f64x4<S>) -> [Self; 2] {
        let angles = pseudo_angle!(pair, swap_axes(pair));
        [Self(angles[0]), Self(angles[2])]
    }

    /// How far it is counter-clockwise from this direction to another.
    pub fn until(self, other: Self) -> Self {
        Self((other.0 - self.0).rem_euclid(Self::FULL.0))
    }

    /// A direction that has this angle, which must be less than a whole turn.
    pub const fn direction(self) -> DVec2 {
        let past_half = self.0 - Self::HALF.0;
        let x = past_half.abs() - 1.0;
        DVec2::new(x, (1.0 - x.abs()).copysign(-past_half))
    }
}

/// Whether a point is exactly along +X from the eye.
#[inline]
pub(crate) fn is_on_branch_cut(point: DVec2, eye: DVec2) -> bool {
    point.y == eye.y && point.x > eye.x
}

/// A pseudo-angle as a whole number. One step is far less than `f32` can tell apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Step(pub u32);

impl Step {
    pub const QUARTER: Self = Self(1 << 28);
    pub const HALF: Self = Self(1 << 29);
    pub const FULL: Self = Self(1 << 30);

    /// The nearest step, for an angle from zero to several turns.
    #[inline(always)]
    pub fn nearest(angle: PseudoAngle) -> Self {
        // Adding a number whose ulp is one step leaves the count of steps in the low bits.
        Self((angle.0 + Self(1).angle().0 / f64::EPSILON).to_bits() as u32)
    }

    /// It is less than a whole turn.
    #[inline(always)]
    pub fn of(direction: DVec2) -> Self {
        Self(Self::nearest(PseudoAngle::of(direction)).0 % Self::FULL.0)
    }

    /// How far it is counter-clockwise from this direction to another.
    #[inline(always)]
    pub fn until(self, other: Self) -> Self {
        Self(other.0.wrapping_sub(self.0) % Self::FULL.0)
    }

    #[inline(always)]
    pub const fn angle(self) -> PseudoAngle {
        PseudoAngle(self.0 as f64 / Self::QUARTER.0 as f64)
    }
}

/// A pseudo-angle as a whole number that is worked out in `f32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tick(pub i32);

/// Eight [`Tick`]s.
pub(crate) type Ticks<S> = i32x8<S>;

impl Tick {
    pub const QUARTER: Self = Self(1 << 22);
    pub const FULL: Self = Self(1 << 24);
    /// The tick of a direction is off by less than this.
    pub const ERROR: Self = Self(3);

    /// Those of eight directions: zero on the branch cut, and less than a whole turn just short of it.
    #[inline(always)]
    pub fn of_each<S: Simd>(x: f32x8<S>, y: f32x8<S>) -> Ticks<S> {
        (pseudo_angle!(x, y) * Self::QUARTER.0 as f32).to_int::<Ticks<S>>().min(Self::FULL.0 - 1)
    }

    /// The same differences of ticks, the short way round.
    #[inline(always)]
    pub fn shortest<S: Simd>(ticks: Ticks<S>) -> Ticks<S> {
        const SPARE_BITS: u32 = i32::BITS - Tick::FULL.0.ilog2();
        (ticks << SPARE_BITS) >> SPARE_BITS
    }
}

/// A range of the occlusion buffer's bins. It may start or end past the branch cut.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bins {
    pub first: u32,
    pub count: u32,
}

impl Bins {
    pub const PER_TURN: u32 = 512;
    /// Shifting a tick right by this gives its bin.
    pub const SHIFT: u32 = (Tick::FULL.0 as u32 / Self::PER_TURN).ilog2();

    /// Those that are sure to lie wholly between two directions.
    #[inline(always)]
    pub fn between(from: Tick, to: Tick) -> Self {
        let first = ((from + Tick::ERROR).0 >> Self::SHIFT) + 1;
        let stop = (to - Tick::ERROR).0 >> Self::SHIFT;
        Self { first: first as u32, count: (stop - first).max(0) as u32 }
    }
}
