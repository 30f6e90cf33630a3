//! The choice of vector instructions, and small helpers for working in lanes.

use bevy::math::DVec2;
use fearless_simd::{Level, Simd, f64x4, prelude::*, u32x8};

/// The `f32` lanes of a 256-bit vector. Nodes, runs and blocks of intervals are sized to fill one.
pub(crate) const WIDTH: usize = 8;

#[cfg(test)]
thread_local! {
    /// Lets the tests run at each level that the processor has.
    pub(super) static CHOSEN: core::cell::Cell<Option<Level>> = const { core::cell::Cell::new(None) };
}

/// The best instructions that the processor has. No result depends on which they are.
#[inline(always)]
pub(crate) fn level() -> Level {
    #[cfg(test)]
    if let Some(level) = CHOSEN.get() {
        return level;
    }
    Level::new()
}

/// A bit for each of the first `count` lanes.
#[inline(always)]
pub(crate) fn first_lanes(count: u8) -> u32 {
    (1 << count) - 1
}

/// The lanes whose bits are set, in order.
#[inline(always)]
pub(crate) fn lanes(mut bits: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % WIDTH);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// `first` plus each lane whose bit is set, in order. The lanes after those mean nothing.
#[inline(always)]
pub(crate) fn lanes_at_once<S: Simd>(simd: S, bits: u32, first: usize) -> u32x8<S> {
    static LANES: [[u32; WIDTH]; 1 << WIDTH] = {
        let (mut table, mut bits) = ([[0; _]; _], 1usize);
        while bits < 1 << WIDTH {
            // Those of its lower bits, and then the top one.
            table[bits] = table[bits - (1 << bits.ilog2())];
            table[bits][bits.count_ones() as usize - 1] = bits.ilog2();
            bits += 1;
        }
        table
    };
    u32x8::load_array_ref(simd, &LANES[bits as u8 as usize]) + first as u32
}

/// Two points in one vector: the `x` and `y` of one, and then of the other.
#[inline(always)]
pub(crate) fn pair<S: Simd>(simd: S, a: DVec2, b: DVec2) -> f64x4<S> {
    f64x4::load_array(simd, [a.x, a.y, b.x, b.y])
}

/// Swaps `x` and `y` in a [`pair`].
#[inline(always)]
pub(crate) fn swap_axes<S: Simd>(pair: f64x4<S>) -> f64x4<S> {
    pair.slide_within_blocks::<1>(pair)
}

/// Puts `x + y` in place of both, in a [`pair`].
#[inline(always)]
pub(crate) fn sum_axes<S: Simd>(pair: f64x4<S>) -> f64x4<S> {
    pair + swap_axes(pair)
}
