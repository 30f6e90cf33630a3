//! The walls that cover each ambiguous interval, and which of them could be seen in it.
//!
//! Most ambiguity is between two walls that share an end, as at each joint in a row of tiles. That
//! needs no exact sweep: such walls cannot cross, so their depths at the other side settle it.

use super::{
    Crowded,
    intervals::{Intervals, is_clearly_behind},
};
use crate::geometry::{simd::WIDTH, sweep::cull::Candidates};

/// Listing gives up once walls cover this many ambiguous intervals each, on average.
const MAX_LINKS: usize = 16;

/// The end of a list.
const NONE: u32 = u32::MAX;

/// A linked list of walls for each ambiguous interval. Those intervals have *slots*, counted from zero.
#[derive(Clone, Debug, Default)]
pub(super) struct AmbiguousIntervals {
    /// For each block of intervals, how many slots come before it, and a bit for each of its own.
    blocks: Vec<(u32, u32)>,
    count: u32,
    /// The first link of each slot.
    heads: Vec<u32>,
    /// Each is a wall, and the next link in its list.
    links: Vec<(u32, u32)>,
    /// The walls that cover one interval, and their inverse depths at its sides.
    rivals: Vec<(u32, [f32; 2])>,
}

impl AmbiguousIntervals {
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.count = 0;
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Adds the next block of intervals, with a bit for each that is ambiguous.
    #[inline(always)]
    pub fn add_block(&mut self, ambiguous: u32) {
        self.blocks.push((self.count, ambiguous));
        self.count += ambiguous.count_ones();
    }

    /// How many slots come before an event.
    #[inline(always)]
    fn before(&self, event: u32) -> usize {
        let (earlier, own) = self.blocks[event as usize / WIDTH];
        (earlier + (own & !(u32::MAX << (event as usize % WIDTH))).count_ones()) as usize
    }

    /// Fills the lists. `wall_events` has the events of each wall's ends.
    #[inline(always)]
    pub fn find_walls(&mut self, wall_events: &[[u32; 2]]) -> Result<(), Crowded> {
        if self.is_empty() {
            return Ok(());
        }
        let all = self.count as usize;
        self.links.clear();
        self.heads.clear();
        self.heads.resize(all, NONE);
        for (wall, &[from, to]) in (0..).zip(wall_events) {
            // A wall that crosses the branch cut wraps round.
            for slot in self.before(from)..self.before(to) + all * usize::from(to < from) {
                let head = &mut self.heads[slot.checked_sub(all).unwrap_or(slot)];
                let earlier = core::mem::replace(head, self.links.len() as u32);
                self.links.push((wall, earlier));
            }
            if self.links.len() > MAX_LINKS * wall_events.len() {
                return Err(Crowded);
            }
        }
        Ok(())
    }

    /// The walls that cover an ambiguous interval, but for those that the nearest of them surely hides.
    pub fn rivals<O>(
        &mut self,
        interval: u32,
        intervals: &Intervals,
        candidates: Candidates<O>,
    ) -> impl ExactSizeIterator<Item = usize> {
        let (sides, mut next) = (intervals.sides(interval), self.heads[self.before(interval)]);
        let mut nearest = (NONE, [0.0; 2]);
        self.rivals.clear();
        while let Some(&(wall, earlier)) = self.links.get(next as usize) {
            let line = candidates.walls[wall as usize].inverse_line;
            let rival = (wall, [line.dot(sides[0]), line.dot(sides[1])]);
            self.rivals.push(rival);
            if rival.1[0] + rival.1[1] > nearest.1[0] + nearest.1[1] {
                nearest = rival;
            }
            next = earlier;
        }

        let end = |wall: u32, end: usize| {
            candidates.points[candidates.walls[wall as usize].ends[end] as usize]
        };
        self.rivals.retain(|&(wall, inverse_depths)| {
            let shares = |side: usize| end(wall, side) == end(nearest.0, side);
            match [0, 1].map(|side| is_clearly_behind(inverse_depths[side], nearest.1[side])) {
                [true, true] => false,
                [true, false] => !shares(1),
                [false, true] => !shares(0),
                [false, false] => true,
            }
        });
        self.rivals.iter().map(|&(wall, _)| wall as usize)
    }
}
