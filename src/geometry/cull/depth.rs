//! A coarse depth buffer over angle.

use fearless_simd::{Simd, i8x64, i32x8, prelude::*};

/// The bins in a whole turn.
pub(super) const BINS: u32 = 512;

/// The bins that are read or written at once. Only things that are close by span more.
pub(super) const WINDOW: u32 = 64;

/// The logarithm of a distance from the eye by the larger coordinate, on a [`Scale`].
pub(super) type Depth = i8;

/// The bits of an `f32` that a [`Depth`] leaves out. It has eight steps for each doubling.
const FINE_BITS: u32 = 20;

/// Which 32 doublings of distance the depths tell apart. Outside them, less is culled.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale(i32);

impl Scale {
    pub fn up_to(farthest: f32) -> Self {
        Self((farthest.to_bits() >> FINE_BITS) as i32 + 2 - i32::from(Depth::MAX))
    }

    /// Depths that are no more than the distances with these bits.
    #[inline(always)]
    pub fn short_of<S: Simd>(self, bits: i32x8<S>) -> i32x8<S> {
        ((bits >> FINE_BITS) - self.0).max(i32::from(Depth::MIN)).min(i32::from(Depth::MAX) - 1)
    }

    /// A depth that is more than `distance`, or else the greatest, which hides nothing.
    #[inline(always)]
    pub fn beyond(self, distance: f32) -> Depth {
        let depth = (distance.to_bits() >> FINE_BITS) as i32 - self.0;
        depth.clamp(Depth::MIN.into(), i32::from(Depth::MAX) - 1) as Depth + 1
    }
}

/// A stretch of `count` bins. It may run past the seam, and `first` may be past it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bins {
    pub first: u32,
    pub count: u32,
}

/// Where something may show. The low byte is its least depth, the next is how many bins it spans
/// (or 255), and the top bits are the first of those.
pub(super) type Footprint = i32;

const FIRST_BIN_SHIFT: u32 = Footprint::BITS - BINS.ilog2();

#[inline(always)]
pub(super) fn pack<S: Simd>(first: i32x8<S>, count: i32x8<S>, near: i32x8<S>) -> i32x8<S> {
    (first << FIRST_BIN_SHIFT) | (count.min(0xFF) << 8) | (near & 0xFF)
}

/// For each bin, a depth from which everything in it is hidden. The first window is repeated at
/// the end, so that none has to wrap round.
#[derive(Clone, Debug)]
pub(super) struct DepthBuffer([Depth; (BINS + WINDOW) as usize]);

/// A window into this, `count` short of the middle, has the least depth in its first `count` lanes
/// and the greatest in the rest.
static STEP: [[Depth; WINDOW as usize]; 2] = [[Depth::MIN; _], [Depth::MAX; _]];

#[inline(always)]
fn window<S: Simd>(simd: S, depths: &[Depth], first: u32) -> i8x64<S> {
    i8x64::from_slice(simd, &depths[first as usize..][..WINDOW as usize])
}

impl Default for DepthBuffer {
    fn default() -> Self {
        Self([Depth::MAX; _])
    }
}

impl DepthBuffer {
    #[inline(always)]
    pub fn fill(&mut self, depth: Depth) {
        self.0.fill(depth);
    }

    /// Hides what is from `depth` on in these bins. Near the seam, that takes a [`Self::wrap`].
    #[inline(always)]
    pub fn cover<S: Simd>(&mut self, simd: S, Bins { mut first, mut count }: Bins, depth: Depth) {
        loop {
            let step = window(simd, STEP.as_flattened(), WINDOW - count.min(WINDOW));
            let covered = window(simd, &self.0, first % BINS).min(step.max(depth));
            covered.store_slice(&mut self.0[(first % BINS) as usize..][..WINDOW as usize]);
            if count <= WINDOW {
                return;
            }
            (first, count) = (first.wrapping_add(WINDOW), count - WINDOW);
        }
    }

    /// Makes the two copies of the first window agree.
    #[inline(always)]
    pub fn wrap<S: Simd>(&mut self, simd: S) {
        let both = window(simd, &self.0, 0).min(window(simd, &self.0, BINS));
        both.store_slice(&mut self.0[..WINDOW as usize]);
        both.store_slice(&mut self.0[BINS as usize..]);
    }

    /// Whether something could show. Whatever is wider than a window could.
    #[inline(always)]
    pub fn shows<S: Simd>(&self, simd: S, footprint: Footprint) -> bool {
        let depths = window(simd, &self.0, footprint.cast_unsigned() >> FIRST_BIN_SHIFT);
        let first_open = depths.simd_gt(footprint as Depth).to_bitmask().trailing_zeros();
        first_open < u32::from((footprint >> 8) as u8)
    }
}
