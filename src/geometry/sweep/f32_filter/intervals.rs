//! Finds the front wall of each interval between two events, wherever `f32` can tell.
//!
//! No wall ends inside an interval, so each wall covers it wholly or not at all. A wall that is
//! clearly the nearest at both sides is then the nearest all across. Each interval keeps the largest
//! inverse depth so far at its two sides, and walls are rasterised into eight intervals at a time.

use core::hint::cold_path;

use bevy::math::Vec2;
use fearless_simd::{Simd, f32x8, i32x8, prelude::*};

use super::{Crowded, events::Events};
use crate::geometry::{
    buffer::grow_to,
    simd::WIDTH,
    sweep::cull::{Candidate, LINE_ERROR},
};

/// Rasterising gives up once it has written this many blocks for each wall and interval.
const MAX_WRITES: usize = 16;

/// Inverse depths are positive, so their bits order as they do, and a difference of bits is a
/// relative one. Those that are further apart than this are in the order that they seem to be:
/// each of the two may be off by the error, and an ulp may be as little as half an epsilon.
const CLEAR_LEAD: i32 = (4.0 * LINE_ERROR / f32::EPSILON) as i32;

/// The front of an interval that no wall covers.
pub(super) const EMPTY: i32 = -2;

/// The front of an interval in which two walls are too close to call. It has every bit set, so
/// that or-ing in a comparison's mask marks an interval as this.
pub(super) const AMBIGUOUS: i32 = -1;

/// Compares two inverse depths. It is zero for a wall that is too nearly edge-on for `f32` to give
/// its inverse line, and is then never clearly anything.
#[inline(always)]
pub(super) fn is_clearly_behind(inverse_depth: f32, other: f32) -> bool {
    (inverse_depth > 0.0)
        & (other.to_bits() as i32 - inverse_depth.abs().to_bits() as i32 > CLEAR_LEAD)
}

/// Eight intervals.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Block {
    /// Their own numbers.
    numbers: [i32; WIDTH],
    /// The `x` and `y` of the directions of their first sides, and of their last.
    sides: [[[f32; WIDTH]; 2]; 2],
    /// The bits of the largest inverse depth so far, at each side.
    nearest: [[i32; WIDTH]; 2],
    /// The index of each one's front wall so far, or [`EMPTY`] or [`AMBIGUOUS`].
    fronts: [i32; WIDTH],
}

/// The part of a wall between two events that has yet to be rasterised.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    inverse_line: Vec2,
    from: u32,
    to: u32,
    wall: i32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Intervals {
    /// The index of the front wall of each interval. At least one [`EMPTY`] follows the last.
    pub fronts: Vec<[i32; WIDTH]>,
    /// The events of each wall's ends. The second is the lower if the wall crosses the branch cut.
    pub wall_events: Vec<[u32; 2]>,
    blocks: Vec<Block>,
    spans: Vec<Span>,
    /// The spans of walls that are too nearly edge-on for `f32`. Their intervals are ambiguous.
    edge_on: Vec<Span>,
}

impl Intervals {
    #[inline(always)]
    pub fn rasterise<S: Simd, O>(
        &mut self,
        simd: S,
        eye: Vec2,
        events: &Events,
        walls: &[Candidate<O>],
    ) -> Result<(), Crowded> {
        let count = self.list_spans(events, walls);
        let blocks = grow_to(&mut self.blocks, events.intervals / WIDTH + 1);
        clear(simd, blocks, eye, events);

        // Each pass writes every span into one more block, and keeps those that go on. A loop over
        // the blocks of each span would be simpler, but its end is a branch that cannot be predicted.
        let (mut spans, mut budget) =
            (&mut self.spans[..count], MAX_WRITES * (count + events.intervals));
        while !spans.is_empty() {
            budget = budget.checked_sub(spans.len()).ok_or(Crowded)?;
            let mut kept = 0;
            for index in 0..spans.len() {
                let span = &spans[index];
                blocks[span.from as usize / WIDTH].rasterise(simd, span);
                let rest = Span { from: (span.from | (WIDTH as u32 - 1)) + 1, ..*span };
                spans[kept] = rest;
                kept += usize::from(rest.from < rest.to);
            }
            spans = &mut spans[..kept];
        }

        let fronts = grow_to(&mut self.fronts, blocks.len());
        fronts.iter_mut().zip(blocks).for_each(|(fronts, block)| *fronts = block.fronts);
        for span in &self.edge_on {
            fronts.as_flattened_mut()[span.from as usize..span.to as usize].fill(AMBIGUOUS);
        }
        Ok(())
    }

    /// The directions of an interval's two sides.
    #[inline]
    pub fn sides(&self, interval: u32) -> [Vec2; 2] {
        let (block, lane) = (&self.blocks[interval as usize / WIDTH], interval as usize % WIDTH);
        block.sides.each_ref().map(|[x, y]| Vec2::new(x[lane], y[lane]))
    }

    /// Makes a span of each wall, or two if it crosses the branch cut, and counts them.
    #[inline(always)]
    fn list_spans<O>(&mut self, events: &Events, walls: &[Candidate<O>]) -> usize {
        let (spans, seconds) = grow_to(&mut self.spans, 2 * walls.len()).split_at_mut(walls.len());
        let wall_events = grow_to(&mut self.wall_events, walls.len());
        let (of_point, last, mut count) = (&events.of_point[..], events.intervals as u32, 0);
        self.edge_on.clear();
        for (wall, &Candidate { ends, inverse_line, .. }) in walls.iter().enumerate() {
            let (span, own) = (&mut spans[wall], &mut wall_events[wall]);
            let (from, to) = (of_point[ends[0] as usize], of_point[ends[1] as usize]);
            (*own, *span) = ([from, to], Span { inverse_line, from, to, wall: wall as i32 });
            let has_no_line = (inverse_line.x.to_bits() | inverse_line.y.to_bits()) << 1 == 0;
            if to < from || has_no_line {
                cold_path();
                let known = count;
                // A wall that ends on the branch cut ends at the last event, and not the first.
                if to < from {
                    seconds[count] = Span { from: 0, ..*span };
                    (span.to, own[1], count) = (last, if to == 0 { last } else { to }, count + 1);
                }
                if has_no_line {
                    self.edge_on.extend(seconds[known..count].iter().chain([&*span]));
                }
            }
        }
        walls.len() + count
    }
}

/// Gives the intervals the directions of their sides, and no walls.
#[inline(always)]
fn clear<S: Simd>(simd: S, blocks: &mut [Block], eye: Vec2, events: &Events) {
    let mut numbers = i32x8::from_fn(simd, |lane| lane as i32);
    let points =
        events.points[..=blocks.len() * WIDTH].array_windows::<{ WIDTH + 1 }>().step_by(WIDTH);
    for (block, points) in blocks.iter_mut().zip(points) {
        for (first, side) in block.sides.iter_mut().enumerate() {
            let four =
                |first: usize| f32x8::from_fn(simd, |lane| points[first + lane / 2][lane % 2]);
            let (x, y) = four(first).deinterleave(four(first + WIDTH / 2));
            let (x, y) = (x - eye.x, y - eye.y);
            let size = x.abs() + y.abs();
            *side = [(x / size).to_array(), (y / size).to_array()];
        }
        // This is behind every wall, but clearly in front of the zero that stands for "not covered".
        block.nearest = [[2 * CLEAR_LEAD; _]; _];
        (block.numbers, block.fronts) = (numbers.to_array(), [EMPTY; _]);
        numbers += WIDTH as i32;
    }
    // The first and the last event are the branch cut.
    for (interval, side) in [(0, 0), (events.intervals - 1, 1)] {
        let [x, y] = &mut blocks[interval / WIDTH].sides[side];
        (x[interval % WIDTH], y[interval % WIDTH]) = (1.0, 0.0);
    }
}

impl Block {
    #[inline(always)]
    fn rasterise<S: Simd>(&mut self, simd: S, &Span { inverse_line, from, to, wall }: &Span) {
        let numbers = i32x8::load_array_ref(simd, &self.numbers);
        let covered = (numbers.simd_lt(to as i32) & !numbers.simd_lt(from as i32)).to_vector();
        // How far the wall is in front of all before it, at each side.
        let mut leads = [numbers; 2];
        for (lead, ([x, y], nearest)) in
            leads.iter_mut().zip(self.sides.iter().zip(&mut self.nearest))
        {
            let (x, y) = (f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y));
            let inverse_depth =
                x.mul_add(inverse_line.x, y * inverse_line.y).bitcast::<i32x8<S>>() & covered;
            let so_far = i32x8::load_array_ref(simd, nearest);
            (*lead, *nearest) = (inverse_depth - so_far, inverse_depth.max(so_far).to_array());
        }
        let wins = leads[0].min(leads[1]).simd_gt(CLEAR_LEAD);
        let may_show = leads[0].max(leads[1]).simd_gt(-CLEAR_LEAD);
        let fronts = i32x8::load_array_ref(simd, &self.fronts) | may_show.to_vector();
        self.fronts = wins.select(i32x8::splat(simd, wall), fronts).to_array();
    }
}
