//! A coarse depth buffer over angle.

use fearless_simd::{Simd, i16x16, mask16x16, prelude::*};

use crate::geometry::turn::FULL_TURN;

/// The bins in a whole turn.
pub(super) const BINS: u32 = 512;
pub(super) const BINS_PER_TURN: f64 = BINS as f64 / FULL_TURN;

/// The bins in one vector.
pub(super) const BLOCK: u32 = 16;
const BLOCKS: usize = (BINS / BLOCK) as usize;

/// A distance from the eye by the larger coordinate, cut to the top 16 bits of its `f32`. That
/// keeps the order of distances, to within 1%, at any scale.
pub(super) type Depth = i16;

/// A depth that is no less than `distance`.
#[inline(always)]
pub(super) fn depth_beyond(distance: f32) -> Depth {
    (distance.to_bits() >> 16) as Depth + 1
}

/// A stretch of `count` bins. It may run past the seam, and `first` may be past it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bins {
    pub first: u32,
    pub count: u32,
}

/// For each bin, a depth beyond which everything in it is hidden.
#[derive(Clone, Debug)]
#[repr(align(32))]
pub(super) struct DepthBuffer([[Depth; BLOCK as usize]; BLOCKS]);

impl Default for DepthBuffer {
    fn default() -> Self {
        Self([[Depth::MAX; BLOCK as usize]; BLOCKS])
    }
}

impl DepthBuffer {
    #[inline(always)]
    pub fn fill(&mut self, depth: Depth) {
        self.0 = [[depth; BLOCK as usize]; BLOCKS];
    }

    /// Hides what is beyond `depth` in these bins.
    #[inline(always)]
    pub fn cover<S: Simd>(&mut self, simd: S, bins: Bins, depth: Depth) {
        for block in 0..bins.blocks() {
            let (place, inside) = bins.block(simd, block);
            let old = i16x16::load_array_ref(simd, &self.0[place]);
            inside.select(old.min(depth), old).store_array(&mut self.0[place]);
        }
    }

    /// Whether something at `depth` could show in any of these bins.
    #[inline(always)]
    pub fn shows<S: Simd>(&self, simd: S, bins: Bins, depth: Depth) -> bool {
        let mut shows = mask16x16::splat(simd, false);
        for block in 0..bins.blocks() {
            let (place, inside) = bins.block(simd, block);
            shows |= inside & i16x16::load_array_ref(simd, &self.0[place]).simd_ge(depth);
        }
        shows.any_true()
    }
}

impl Bins {
    /// How many blocks to visit. Most stretches touch one or two, and visiting two for them all is
    /// cheaper than a branch that cannot be predicted.
    #[inline(always)]
    fn blocks(self) -> u32 {
        (self.first % BLOCK + self.count).div_ceil(BLOCK).max(2)
    }

    /// The place of its `nth` block in the buffer, and the lanes of that block that are inside it.
    #[inline(always)]
    fn block<S: Simd>(self, simd: S, nth: u32) -> (usize, mask16x16<S>) {
        let lanes = i16x16::from_fn(simd, |lane| lane as i16);
        let past_first = lanes + ((nth * BLOCK) as i16 - (self.first % BLOCK) as i16);
        let inside = past_first.simd_gt(-1) & past_first.simd_lt(self.count as i16);
        ((self.first / BLOCK + nth) as usize % BLOCKS, inside)
    }
}
