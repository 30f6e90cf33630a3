//! The occlusion buffer: a coarse depth buffer over angle.

use fearless_simd::{Simd, i8x64, i32x8, prelude::*};

use crate::geometry::angle::Bins;

/// The bins that are read or written at once. Whatever spans more is never culled, so with
/// finer bins, fewer of the things that are close by are.
pub(super) const BINS_AT_ONCE: u32 = 64;

/// The logarithm of a distance from the eye by the larger coordinate, on a [`Scale`].
pub(super) type LogDepth = i8;

/// The bits of an `f32` that a [`LogDepth`] leaves out. It has eight values for each doubling.
const FINE_BITS: u32 = 20;

/// Which 32 doublings of distance the buffer tells apart. Outside them, less is culled.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale(i32);

impl Scale {
    /// The scale whose greatest depth is a little beyond `farthest`.
    pub fn up_to(farthest: f32) -> Self {
        Self((farthest.to_bits() >> FINE_BITS) as i32 + 2 - i32::from(LogDepth::MAX))
    }

    /// Depths that are no more than some distances, which are given as the bits of `f32`s.
    #[inline(always)]
    pub fn short_of<S: Simd>(self, bits: i32x8<S>) -> i32x8<S> {
        ((bits >> FINE_BITS) - self.0)
            .max(i32::from(LogDepth::MIN))
            .min(i32::from(LogDepth::MAX) - 1)
    }

    /// A depth that is more than `distance`, or else the greatest, which hides nothing.
    #[inline(always)]
    pub fn beyond(self, distance: f32) -> LogDepth {
        let depth = (distance.to_bits() >> FINE_BITS) as i32 - self.0;
        depth.clamp(LogDepth::MIN.into(), i32::from(LogDepth::MAX) - 1) as LogDepth + 1
    }
}

/// A box in polar coordinates round a wall or a node, packed to fill one lane. The low byte is its
/// least depth, the next is how many bins it spans (or 255), and the top bits are the first of those.
pub(super) type PolarBox = i32;

/// So the number of bins must be a power of two, from [`BINS_AT_ONCE`] to 2¹⁶.
const FIRST_BIN_SHIFT: u32 = PolarBox::BITS - Bins::PER_TURN.ilog2();
const _: () = assert!(Bins::PER_TURN.is_power_of_two() && matches!(FIRST_BIN_SHIFT, 16..=26));

#[inline(always)]
pub(super) fn pack<S: Simd>(first: i32x8<S>, count: i32x8<S>, near: i32x8<S>) -> i32x8<S> {
    (first << FIRST_BIN_SHIFT) | (count.min(0xFF) << 8) | (near & 0xFF)
}

/// For each bin, a depth from which everything in it is hidden. The first [`BINS_AT_ONCE`] are
/// repeated at the end, so that no read or write has to wrap round.
#[derive(Clone, Debug)]
pub(super) struct OcclusionBuffer([LogDepth; (Bins::PER_TURN + BINS_AT_ONCE) as usize]);

/// A source of masks. A vector that is read from `count` short of the middle has the least depth in
/// its first `count` lanes, and the greatest in the rest.
static MASKS: [[LogDepth; BINS_AT_ONCE as usize]; 2] = [[LogDepth::MIN; _], [LogDepth::MAX; _]];

#[inline(always)]
fn load<S: Simd>(simd: S, buffer: &[LogDepth], first: u32) -> i8x64<S> {
    i8x64::from_slice(simd, &buffer[first as usize..][..BINS_AT_ONCE as usize])
}

impl Default for OcclusionBuffer {
    fn default() -> Self {
        Self([LogDepth::MAX; _])
    }
}

impl OcclusionBuffer {
    #[inline(always)]
    pub fn fill(&mut self, depth: LogDepth) {
        self.0.fill(depth);
    }

    /// Hides what is from `depth` on in these bins. Call [`Self::wrap`] before testing.
    #[inline(always)]
    pub fn occlude<S: Simd>(
        &mut self,
        simd: S,
        Bins { mut first, mut count }: Bins,
        depth: LogDepth,
    ) {
        loop {
            let mask = load(simd, MASKS.as_flattened(), BINS_AT_ONCE - count.min(BINS_AT_ONCE));
            first %= Bins::PER_TURN;
            let nearer = load(simd, &self.0, first).min(mask.max(depth));
            nearer.store_slice(&mut self.0[first as usize..][..BINS_AT_ONCE as usize]);
            if count <= BINS_AT_ONCE {
                return;
            }
            (first, count) = (first + BINS_AT_ONCE, count - BINS_AT_ONCE);
        }
    }

    /// Makes the two copies of the first bins agree.
    #[inline(always)]
    pub fn wrap<S: Simd>(&mut self, simd: S) {
        let both = load(simd, &self.0, 0).min(load(simd, &self.0, Bins::PER_TURN));
        both.store_slice(&mut self.0[..BINS_AT_ONCE as usize]);
        both.store_slice(&mut self.0[Bins::PER_TURN as usize..]);
    }

    /// Whether something could show. Whatever spans more than [`BINS_AT_ONCE`] is taken to.
    #[inline(always)]
    pub fn shows<S: Simd>(&self, simd: S, polar_box: PolarBox) -> bool {
        let buffer = load(simd, &self.0, polar_box.cast_unsigned() >> FIRST_BIN_SHIFT);
        let first_open = buffer.simd_gt(polar_box as LogDepth).to_bitmask().trailing_zeros();
        first_open < u32::from((polar_box >> 8) as u8)
    }
}
