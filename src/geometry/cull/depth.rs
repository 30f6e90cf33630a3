//! A coarse depth buffer over angle.

use fearless_simd::{Simd, i16x32, prelude::*};

use crate::geometry::turn::FULL_TURN;

/// The bins in a whole turn.
pub(super) const BINS: u32 = 512;
pub(super) const BINS_PER_TURN: f64 = BINS as f64 / FULL_TURN;

/// The bins that are read or written at once. Most things span fewer.
pub(super) const WINDOW: u32 = 32;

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

/// For each bin, a depth beyond which everything in it is hidden. A window that starts near the
/// end runs on into spare lanes, which are never used.
#[derive(Clone, Debug)]
pub(super) struct DepthBuffer([Depth; (BINS + WINDOW) as usize]);

/// A window into this, `count` short of the middle, has the least depth in its first `count` lanes
/// and the greatest in the rest.
static STEP: [Depth; 2 * WINDOW as usize] = {
    let (mut step, mut lane) = ([Depth::MAX; 2 * WINDOW as usize], 0);
    while lane < WINDOW as usize {
        step[lane] = Depth::MIN;
        lane += 1;
    }
    step
};

#[inline(always)]
fn step<S: Simd>(simd: S, count: u32) -> i16x32<S> {
    i16x32::from_slice(simd, &STEP[(WINDOW - count) as usize..][..WINDOW as usize])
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

    /// Hides what is beyond `depth` in these bins.
    #[inline(always)]
    pub fn cover<S: Simd>(&mut self, simd: S, bins: Bins, depth: Depth) {
        bins.for_each_window(
            simd,
            depth,
            #[inline(always)]
            |first, depths| {
                let window = &mut self.0[first..][..WINDOW as usize];
                i16x32::from_slice(simd, window).min(depths).store_slice(window);
            },
        );
    }

    /// Whether something at `depth` could show in any of these bins.
    #[inline(always)]
    pub fn shows<S: Simd>(&self, simd: S, bins: Bins, depth: Depth) -> bool {
        let mut shows = false;
        bins.for_each_window(
            simd,
            depth - 1,
            #[inline(always)]
            |first, depths| {
                shows |= i16x32::from_slice(simd, &self.0[first..][..WINDOW as usize])
                    .simd_gt(depths)
                    .any_true();
            },
        );
        shows
    }
}

impl Bins {
    /// Visits each window that they reach into, with its first bin, and with `depth` in the lanes
    /// that are among them and the greatest depth in the rest.
    #[inline(always)]
    fn for_each_window<S: Simd>(
        self,
        simd: S,
        depth: Depth,
        mut visit: impl FnMut(usize, i16x32<S>),
    ) {
        let (mut first, mut left) = (self.first % BINS, self.count);
        while left > WINDOW || first + left > BINS {
            let count = WINDOW.min(BINS - first);
            visit(first as usize, step(simd, count).max(depth));
            (first, left) = ((first + count) % BINS, left - count);
        }
        visit(first as usize, step(simd, left).max(depth));
    }
}
