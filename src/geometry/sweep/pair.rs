//! Two points in one vector.

use bevy::math::DVec2;
use fearless_simd::{Simd, f64x4, prelude::*};

/// The `x` and `y` of one, and then of the other.
#[inline(always)]
pub(super) fn pair<S: Simd>(simd: S, a: DVec2, b: DVec2) -> f64x4<S> {
    f64x4::load_array(simd, [a.x, a.y, b.x, b.y])
}

/// Swaps `x` and `y` in a [`pair`].
#[inline(always)]
pub(super) fn swap_axes<S: Simd>(pair: f64x4<S>) -> f64x4<S> {
    pair.slide_within_blocks::<1>(pair)
}

/// Puts `x + y` in place of both, in a [`pair`].
#[inline(always)]
pub(super) fn sum_axes<S: Simd>(pair: f64x4<S>) -> f64x4<S> {
    pair + swap_axes(pair)
}
