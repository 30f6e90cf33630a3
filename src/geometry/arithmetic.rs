//! Arithmetic whose sign can be trusted.
//!
//! A formula is written once, over [`Scalar`]. [`refine!`] runs it in `f64` with an error bound,
//! and again without rounding in the rare case that the bound is too wide.

use core::{
    cmp::Ordering,
    ops::{Add, Mul, Sub},
};

use bevy::math::DVec2;
use smallvec::SmallVec;

/// Twice the signed area of a triangle, positive when it runs counter-clockwise. The sign is exact.
#[inline(always)]
pub(crate) fn orient(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    let (left, right) = ((a.x - c.x) * (b.y - c.y), (a.y - c.y) * (b.x - c.x));
    // `robust` begins with the same test, but behind branches that cannot be predicted.
    if (left - right).abs() > 2.0 * f64::EPSILON * (left.abs() + right.abs()) {
        return left - right;
    }
    let coord = |p: DVec2| robust::Coord { x: p.x, y: p.y };
    rarely(move || robust::orient2d(coord(a), coord(b), coord(c)))
}

/// How a number compares with zero.
#[inline]
pub(crate) fn sign(value: f64) -> Ordering {
    value.partial_cmp(&0.0).unwrap_or(Ordering::Equal)
}

/// Whether two signed distances put their points strictly on one side.
#[inline]
pub(crate) fn same_side(a: f64, b: f64) -> bool {
    ((a > 0.0) & (b > 0.0)) | ((a < 0.0) & (b < 0.0))
}

/// A number that geometric formulas can be evaluated in.
pub trait Scalar: Clone + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    /// An input.
    fn of(value: f64) -> Self;

    /// The difference of two inputs, which loses nothing to cancellation.
    fn between(from: f64, to: f64) -> Self;
}

/// Evaluates an expression that is generic over the [`Scalar`] `$number` and yields an array. Each
/// result has the exact sign, and a relative error of at most [`ACCURACY`].
macro_rules! refine {
    (|$number:ident| $formula:expr) => {{
        let rounded = {
            type $number = $crate::geometry::arithmetic::Rounded;
            $formula
        };
        if rounded.iter().all(|value| value.is_accurate()) {
            rounded.map(|value| value.value)
        } else {
            type $number = $crate::geometry::arithmetic::Exact;
            $crate::geometry::arithmetic::rarely(|| $formula.map(|value| value.estimate()))
        }
    }};
}
pub(crate) use refine;

/// Keeps a slow path out of its caller's code.
#[cold]
#[inline(never)]
pub(crate) fn rarely<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// The relative error of a result of [`refine!`]: a sixteenth of what an `f32` can show.
pub(crate) const ACCURACY: f64 = 1.0 / (1u64 << 28) as f64;

/// An `f64` result, with the size that it would have had if nothing in its formula had cancelled.
#[derive(Clone, Copy)]
pub(crate) struct Rounded {
    pub value: f64,
    magnitude: f64,
}

impl Rounded {
    /// Bounds the error of any formula here: none is more than 24 roundings deep.
    #[inline]
    pub fn error(self) -> f64 {
        12.0 * f64::EPSILON * self.magnitude
    }

    #[inline]
    pub fn is_accurate(self) -> bool {
        self.error() <= ACCURACY * self.value.abs()
    }
}

impl Scalar for Rounded {
    #[inline]
    fn of(value: f64) -> Self {
        Self { value, magnitude: value.abs() }
    }

    #[inline]
    fn between(from: f64, to: f64) -> Self {
        Self::of(to - from)
    }
}

impl Add for Rounded {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, magnitude: self.magnitude + other.magnitude }
    }
}

impl Sub for Rounded {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.add(Self { value: -other.value, ..other })
    }
}

impl Mul for Rounded {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self { value: self.value * other.value, magnitude: self.magnitude * other.magnitude }
    }
}

/// A number held without rounding, as a sum of `f64` terms whose bits do not overlap, smallest
/// first (Shewchuk's expansions). A product of six `f32` values stays within `f64`'s exponents.
#[derive(Clone, Default)]
pub(crate) struct Exact(SmallVec<[f64; 16]>);

impl Exact {
    /// The nearest `f64`, within an ulp or two.
    pub fn estimate(&self) -> f64 {
        self.0.iter().fold(0.0, |sum, term| sum + term)
    }

    fn grow(&mut self, mut carry: f64) {
        self.0.retain(|term| {
            let sum = carry + *term;
            let taken = sum - carry;
            *term = (carry - (sum - taken)) + (*term - taken);
            carry = sum;
            *term != 0.0
        });
        if carry != 0.0 {
            self.0.push(carry);
        }
    }
}

impl Scalar for Exact {
    fn of(value: f64) -> Self {
        Self::between(0.0, value)
    }

    fn between(from: f64, to: f64) -> Self {
        let mut difference = Self::default();
        difference.grow(to);
        difference.grow(-from);
        difference
    }
}

impl Add for Exact {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        other.0.iter().for_each(|&term| self.grow(term));
        self
    }
}

impl Sub for Exact {
    type Output = Self;

    fn sub(mut self, other: Self) -> Self {
        other.0.iter().for_each(|&term| self.grow(-term));
        self
    }
}

impl Mul for Exact {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let mut total = Self::default();
        for &a in &self.0 {
            for &b in &other.0 {
                let product = a * b;
                total.grow(a.mul_add(b, -product));
                total.grow(product);
            }
        }
        total
    }
}
