//! What walls hide: writing them into the depth buffer.
//!
//! A bin is covered only by a chain of connected walls that spans all of it. Two chains that share
//! an end cover the bin of that end together, or every junction between runs would leave a hole.

use bevy::math::{DVec2, Vec2};
use fearless_simd::{Simd, mask32x8, prelude::*};

use super::{
    depth::{BINS, BINS_PER_TURN, Bins, Depth, DepthBuffer, WINDOW, depth_beyond},
    project::{PLACE_BITS, PLACE_MARGIN, PLACES, RunProjection},
};
use crate::geometry::{
    View,
    aperture::Wedge,
    index::{Run, chains, lanes},
    turn::{direction_at, turn_between},
};

/// The places in one bin.
const BIN: i32 = 1 << PLACE_BITS;

const HINTS: usize = 256;

/// Connected walls that run one way round the eye.
#[derive(Clone, Copy, Debug)]
struct Chain {
    /// The bits of the points at its ends.
    start: u64,
    end: u64,
    /// The place of its start, and how many it spans.
    from: i32,
    span: i32,
    far: Depth,
}

/// The depth buffer, and the chains that may go on in another run.
#[derive(Clone, Debug)]
pub(super) struct Shade {
    pub depths: DepthBuffer,
    chains: Vec<Chain>,
    /// The latest chain to start or end at each hash of a point. These are only hints, checked when
    /// read, so they are never cleared.
    hints: [u32; HINTS],
}

impl Default for Shade {
    fn default() -> Self {
        Self { depths: DepthBuffer::default(), chains: Vec::new(), hints: [0; HINTS] }
    }
}

#[inline(always)]
fn hint(point: u64) -> usize {
    (point.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - HINTS.ilog2())) as usize
}

/// The bins that lie wholly between two places.
#[inline(always)]
fn bins_within(from: i32, to: i32) -> Bins {
    let (first, stop) =
        (((from + PLACE_MARGIN) >> PLACE_BITS) + 1, (to - PLACE_MARGIN) >> PLACE_BITS);
    Bins { first: first as u32, count: (stop - first).clamp(0, BINS as i32) as u32 }
}

impl Shade {
    /// Starts with what the view's own limits hide.
    #[inline(always)]
    pub fn reset<S: Simd>(&mut self, simd: S, view: &View, windows: Option<&[Wedge]>) {
        self.chains.clear();
        let to_bounds =
            view.finite_bounds().map(|bounds| (bounds.max - view.eye).max(view.eye - bounds.min));
        self.depths.fill(depth_beyond(
            to_bounds.map_or(view.range, |far| far.max_element().min(view.range)),
        ));
        let windows = windows.unwrap_or_default();
        for (window, next) in windows.iter().zip(windows.iter().cycle().skip(1)) {
            let shut =
                [window.to.turn, window.to.turn + turn_between(window.to.turn, next.from.turn)];
            let [from, to] = shut.map(|turn| (turn * BINS_PER_TURN * f64::from(BIN)) as i32);
            self.depths.cover(simd, bins_within(from, to), Depth::MIN);
        }
    }

    /// Covers what the given walls of a run hide.
    #[inline(always)]
    pub fn cast<S: Simd>(
        &mut self,
        simd: S,
        run: &Run,
        seen: &RunProjection<S>,
        walls: u32,
        eye: Vec2,
    ) {
        let (forward, backward) = (seen.forward & walls, seen.backward & walls);
        let bits =
            |lane: usize| u64::from(run.x[lane].to_bits()) << 32 | u64::from(run.y[lane].to_bits());
        for (start, end) in chains(forward, backward) {
            let members = (1u32 << start).abs_diff(1 << end);
            let far = mask32x8::from_bitmask(simd, members.into())
                .select(seen.far, 0f32.simd_into(simd))
                .reduce_max();
            let from = seen.places[start];
            let span =
                seen.places[end] - from + PLACES * (seen.passes_seam & members).count_ones() as i32;
            let far = depth_beyond(far);
            self.depths.cover(simd, bins_within(from, from + span), far);
            if members & (1 | 1 << (run.walls - 1)) != 0 {
                self.link(simd, Chain { start: bits(start), end: bits(end), from, span, far });
            }
        }
        for lane in lanes(seen.is_deep & (forward | backward)) {
            let [a, b] = [lane, lane + 1].map(|lane| run.point(lane).as_dvec2() - eye.as_dvec2());
            self.cover_closely(simd, a, b, seen.walls.get(lane).0);
        }
    }

    #[inline(always)]
    fn link<S: Simd>(&mut self, simd: S, mut chain: Chain) {
        if let Some(&before) = self
            .chains
            .get(self.hints[hint(chain.start)] as usize)
            .filter(|other| other.end == chain.start)
        {
            chain = self.join(simd, before, chain).unwrap_or(chain);
        }
        if let Some(&after) = self
            .chains
            .get(self.hints[hint(chain.end)] as usize)
            .filter(|other| other.start == chain.end)
        {
            chain = self.join(simd, chain, after).unwrap_or(chain);
        }
        self.hints[hint(chain.start)] = self.chains.len() as u32;
        self.hints[hint(chain.end)] = self.chains.len() as u32;
        self.chains.push(chain);
    }

    /// Covers the bins round the point where one chain runs into another. If either is too short
    /// to reach out of those bins, they are returned as one, for further chains to lengthen.
    #[inline(always)]
    fn join<S: Simd>(&mut self, simd: S, first: Chain, second: Chain) -> Option<Chain> {
        let (back, middle, on, far) =
            (first.span, second.from, second.span, first.far.max(second.far));
        self.depths.cover(
            simd,
            bins_within(middle - back.min(2 * BIN), middle + on.min(2 * BIN)),
            far,
        );
        (back.min(on) < BIN).then_some(Chain {
            end: second.end,
            span: (back + on).min(PLACES),
            far,
            ..first
        })
    }

    /// A long wall is much nearer in the middle than at its ends, and hides what is just behind it.
    #[inline(always)]
    fn cover_closely<S: Simd>(&mut self, simd: S, a: DVec2, b: DVec2, footprint: Bins) {
        let distance_at = |bin: u32| {
            let direction = direction_at(f64::from(bin % BINS) / BINS_PER_TURN);
            (direction.abs().max_element() * a.perp_dot(b) / direction.perp_dot(b - a)) as f32
        };
        // The footprint errs on the wide side, by less than two bins at each end.
        let (mut first, mut left) =
            (footprint.first.wrapping_add(2) % BINS, footprint.count.saturating_sub(4));
        let mut previous = distance_at(first);
        while left > 0 {
            let count = left.min(WINDOW);
            let next = distance_at(first + count);
            self.depths.cover(simd, Bins { first, count }, depth_beyond(previous.max(next)));
            (first, left, previous) = (first + count, left - count, next);
        }
    }
}
