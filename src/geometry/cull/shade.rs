//! What walls hide: writing them into the depth buffer.
//!
//! A bin is covered only by a chain of connected walls that spans all of it. Two chains that share
//! an end cover the bin of that end together, or every junction between runs would leave a hole.

use bevy::math::{DVec2, Vec2};
use fearless_simd::Simd;

use super::{
    depth::{BINS, BINS_PER_TURN, BLOCK, Bins, Depth, DepthBuffer, depth_beyond},
    project::{BIN_MARGIN, RunProjection},
};
use crate::geometry::{
    View,
    aperture::Wedge,
    index::{Run, WIDTH, lanes},
    turn::{direction_at, turn_between},
};

/// A wall that spans this many bins is close by, and is worth a depth for each block of them.
const WIDE_WALL: u32 = 4 * BLOCK;

/// Connected walls that run one way round the eye.
#[derive(Clone, Copy, Debug)]
struct Chain {
    start: Vec2,
    end: Vec2,
    /// The turn of its start and the turn that it spans, in bins.
    from: f32,
    span: f32,
    far: f32,
}

/// The depth buffer, and the chains that have been written into it.
#[derive(Clone, Debug)]
pub(super) struct Shade {
    pub depths: DepthBuffer,
    chains: Vec<Chain>,
    /// The latest chain to start and to end at each hash of a point. These are only hints, checked
    /// when read, so they are never cleared.
    starts: [u32; HINTS],
    ends: [u32; HINTS],
}

const HINTS: usize = 256;

#[inline(always)]
fn hint(point: Vec2) -> usize {
    let bits = u64::from(point.x.to_bits()) << 32 | u64::from(point.y.to_bits());
    (bits.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - HINTS.ilog2())) as usize
}

impl Default for Shade {
    fn default() -> Self {
        Self {
            depths: DepthBuffer::default(),
            chains: Vec::new(),
            starts: [0; HINTS],
            ends: [0; HINTS],
        }
    }
}

/// The bins that lie wholly between two turns, in bins, of which the second is the greater.
#[inline(always)]
fn bins_within(from: f32, to: f32) -> Bins {
    let (first, stop) = ((from + BIN_MARGIN) as i32 + 1, (to - BIN_MARGIN) as i32);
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
            let [from, to] = shut.map(|turn| (turn * BINS_PER_TURN) as f32);
            self.depths.cover(simd, bins_within(from, to), Depth::MIN);
        }
    }

    /// Covers what the given walls of a run hide.
    #[inline(always)]
    pub fn cast<S: Simd>(
        &mut self,
        simd: S,
        run: &Run,
        seen: &RunProjection,
        walls: u32,
        eye: Vec2,
    ) {
        let (forward, backward) = (seen.forward & walls, seen.backward & walls);
        let firsts = (forward & !(forward << 1)) | (backward & !(backward << 1));
        let lasts = (forward & !(forward >> 1)) | (backward & !(backward >> 1));
        for (first, last) in lanes(firsts).zip(lanes(lasts)) {
            let stop = (last + 1) % WIDTH;
            let (start, end) =
                if forward >> first & 1 == 1 { (first, stop) } else { (stop, first) };
            let inside = |lane: usize| {
                if (first..=stop).contains(&lane) { seen.distances[lane].to_bits() } else { 0 }
            };
            let far = f32::from_bits((0..WIDTH).map(inside).fold(0, u32::max));
            let laps = (seen.passes_seam & ((1 << stop) - (1 << first))).count_ones();
            let from = seen.places[start];
            let span = seen.places[end] - from + (laps * BINS) as f32;
            self.add_chain(
                simd,
                Chain { start: run.point(start), end: run.point(end), from, span, far },
            );
        }
        let is_wide = |lane: usize| u32::from(seen.walls.get(lane).0.count >= WIDE_WALL) << lane;
        for lane in lanes((0..WIDTH).map(is_wide).sum::<u32>() & (forward | backward)) {
            let [a, b] = [lane, lane + 1].map(|lane| run.point(lane).as_dvec2() - eye.as_dvec2());
            self.add_wide_wall(simd, a, b, seen.walls.get(lane).0);
        }
    }

    #[inline(always)]
    fn add_chain<S: Simd>(&mut self, simd: S, mut chain: Chain) {
        let bins = bins_within(chain.from, chain.from + chain.span);
        self.depths.cover(simd, bins, depth_beyond(chain.far));

        let before = self
            .chains
            .get(self.ends[hint(chain.start)] as usize)
            .filter(|other| other.end == chain.start);
        if let Some(&before) = before {
            chain = self.join(simd, before, chain).unwrap_or(chain);
        }
        let after = self
            .chains
            .get(self.starts[hint(chain.end)] as usize)
            .filter(|other| other.start == chain.end);
        if let Some(&after) = after {
            chain = self.join(simd, chain, after).unwrap_or(chain);
        }
        self.starts[hint(chain.start)] = self.chains.len() as u32;
        self.ends[hint(chain.end)] = self.chains.len() as u32;
        self.chains.push(chain);
    }

    /// Covers the bins round the point where one chain runs into another. If either is too short
    /// to reach out of those bins, they are returned as one, for further chains to lengthen.
    #[inline(always)]
    fn join<S: Simd>(&mut self, simd: S, first: Chain, second: Chain) -> Option<Chain> {
        let (back, middle, on) = (first.span, second.from, second.span);
        let far = first.far.max(second.far);
        self.depths.cover(
            simd,
            bins_within(middle - back.min(2.0), middle + on.min(2.0)),
            depth_beyond(far),
        );
        // From the ends alone, so that rounding does not add up along a chain of many parts.
        let span = (second.from + on - first.from).rem_euclid(BINS as f32).min(back + on);
        (back.min(on) < 1.0).then_some(Chain { end: second.end, span, far, ..first })
    }

    /// A long wall is much nearer in the middle than at its ends, and hides what is just behind it.
    #[inline(always)]
    fn add_wide_wall<S: Simd>(&mut self, simd: S, a: DVec2, b: DVec2, footprint: Bins) {
        let distance_at = |bin: u32| {
            let direction = direction_at(f64::from(bin) / BINS_PER_TURN);
            (direction.abs().max_element() * a.perp_dot(b) / direction.perp_dot(b - a)) as f32
        };
        // The footprint errs on the wide side, by less than two bins at each end.
        let (mut first, stop) = (footprint.first + 2, footprint.first + footprint.count - 2);
        let mut previous = distance_at(first);
        while first < stop {
            let count = BLOCK.min(stop - first);
            let next = distance_at(first + count);
            self.depths.cover(simd, Bins { first, count }, depth_beyond(previous.max(next)));
            (first, previous) = (first + count, next);
        }
    }
}
