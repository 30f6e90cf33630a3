//! A floating-point filter in front of the exact sweep: it finds the fronts in `f32`, eight intervals
//! at a time, and hands the exact sweep only what is too close to call.
//!
//! **Contract.** [`F32Filter::find_fronts`] gives the very fronts that the exact sweep would give for
//! the same candidates, or else gives up with [`Crowded`].
//!
//! 1. [`events`] sorts the ends of the walls by direction, exactly.
//! 2. [`intervals`] rasterises each wall into the intervals between events, as into a depth buffer.
//!    An interval ends up empty, with a clear front, or *ambiguous*.
//! 3. [`ambiguous`] lists the rivals in each of those last. If more than one is left, the exact sweep
//!    takes that interval. Any crossing of walls that can be seen is found in this way.

mod ambiguous;
mod events;
mod intervals;

use bevy::math::Vec2;
use fearless_simd::{Simd, dispatch, i32x8, prelude::*};

use self::{
    ambiguous::AmbiguousIntervals,
    events::Events,
    intervals::{AMBIGUOUS, EMPTY, Intervals},
};
use super::{cull::Candidates, exact::ExactSweep, front::Front};
use crate::geometry::{
    Owner,
    buffer::grow_to,
    simd::{WIDTH, lanes_at_once, level},
};

/// So many walls lie behind each other or cross that one exact sweep of them all is faster.
pub(super) struct Crowded;

/// The filter's buffers.
#[derive(Clone, Debug, Default)]
pub(super) struct F32Filter {
    events: Events,
    intervals: Intervals,
    /// The events at which the front may change: it differs from the last, or is ambiguous.
    changes: Vec<u32>,
    ambiguous: AmbiguousIntervals,
}

impl F32Filter {
    /// Overwrites `fronts`. It leaves that empty if it gives up.
    pub fn find_fronts<O: Owner>(
        &mut self,
        eye: Vec2,
        candidates: Candidates<O>,
        exact: &mut ExactSweep<O>,
        fronts: &mut Vec<Front<O>>,
    ) -> Result<(), Crowded> {
        fronts.clear();
        let Candidates { points, ticks, walls, .. } = candidates;
        dispatch!(level(), _simd => self.events.find(eye, points, ticks));
        dispatch!(level(), simd => self.intervals.rasterise(simd, eye, &self.events, walls))?;
        let changes = dispatch!(level(), simd => self.find_changes(simd, walls.len()))?;
        self.read_fronts(changes, eye, candidates, exact, fronts);
        Ok(())
    }

    /// Lists the changes and counts them. It also finds the walls in each ambiguous interval.
    #[inline(always)]
    fn find_changes<S: Simd>(&mut self, simd: S, walls: usize) -> Result<usize, Crowded> {
        let blocks = &self.intervals.fronts[..=self.events.intervals / WIDTH];
        let changes = grow_to(&mut self.changes, (blocks.len() + 1) * WIDTH);
        let (mut count, mut previous) = (0, i32x8::splat(simd, EMPTY));
        self.ambiguous.clear();
        for (first, fronts) in (0..).step_by(WIDTH).zip(blocks) {
            // Compare each interval's front with that of the interval before it.
            let fronts = i32x8::load_array_ref(simd, fronts);
            let before = core::mem::replace(&mut previous, fronts).slide::<{ WIDTH - 1 }>(fronts);
            let is_ambiguous = fronts.simd_eq(AMBIGUOUS).to_bitmask() as u32;
            let is_new = fronts.simd_ne(before).to_bitmask() as u32 | is_ambiguous;
            lanes_at_once(simd, is_new, first).store_slice(&mut changes[count..count + WIDTH]);
            count += is_new.count_ones() as usize;
            self.ambiguous.add_block(is_ambiguous);
        }
        self.ambiguous.find_walls(&self.intervals.wall_events[..walls])?;
        Ok(count)
    }

    /// Appends the fronts between each change and the next, of the first `count`.
    fn read_fronts<O: Owner>(
        &mut self,
        count: usize,
        eye: Vec2,
        candidates: Candidates<O>,
        exact: &mut ExactSweep<O>,
        fronts: &mut Vec<Front<O>>,
    ) {
        let wall_events = &self.intervals.wall_events[..candidates.walls.len()];
        let front = |wall: usize, [from, to]: [u32; 2]| Front {
            wall: candidates.swept_wall(wall),
            starts: wall_events[wall][0] == from,
            stops: wall_events[wall][1] == to,
        };
        let toward = |event: u32| {
            let is_branch_cut = event == 0 || event as usize == self.events.intervals;
            (!is_branch_cut).then(|| self.events.points[event as usize].as_dvec2())
        };
        let nearest = self.intervals.fronts.as_flattened();
        for &sides in self.changes[..count].array_windows() {
            match nearest[sides[0] as usize] {
                wall @ 0.. => fronts.push(front(wall as usize, sides)),
                AMBIGUOUS => {
                    core::hint::cold_path();
                    let rivals = self.ambiguous.rivals(sides[0], &self.intervals, candidates);
                    let rivals = rivals.map(|wall| front(wall, sides));
                    if rivals.len() == 1 {
                        fronts.extend(rivals);
                    } else {
                        exact.load_interval(eye, sides.map(toward), rivals).sweep(fronts);
                    }
                }
                _ => {}
            }
        }
        // An ambiguous interval may have cut one front into several.
        if !self.ambiguous.is_empty() {
            fronts.dedup_by(|next, front| front.absorb(next));
        }
    }
}
