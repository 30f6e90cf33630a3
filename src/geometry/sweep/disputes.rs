//! The walls that cross each disputed wedge, and which of them could be seen in it.
//!
//! Most disputes are between two walls that share an end, as at each seam in a row of tiles. Those
//! need no exact sweep: such walls cannot cross.

use super::wedges::{Crowded, Wedges, is_clearly_behind};
use crate::geometry::{cull::Survivors, index::WIDTH};

/// Disputes are [`Crowded`] past this many claims for each wall.
const MAX_CLAIMS: usize = 16;

/// The end of a list.
const NONE: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Disputes {
    /// For each block, how many disputes come before it, and a bit for each of its own.
    blocks: Vec<(u32, u32)>,
    count: u32,
    /// The latest claim on each disputed wedge.
    heads: Vec<u32>,
    /// Each is a wall, and the claim on the same wedge before it.
    claims: Vec<(u32, u32)>,
    /// The walls that cross one wedge, and their inverse depths at its sides.
    rivals: Vec<(u32, [f32; 2])>,
}

impl Disputes {
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.count = 0;
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Adds the next block of wedges, with a bit for each that is disputed.
    #[inline(always)]
    pub fn add_block(&mut self, disputed: u32) {
        self.blocks.push((self.count, disputed));
        self.count += disputed.count_ones();
    }

    /// How many disputes come before a stop.
    #[inline(always)]
    fn before(&self, stop: u32) -> usize {
        let (earlier, own) = self.blocks[stop as usize / WIDTH];
        (earlier + (own & !(u32::MAX << (stop as usize % WIDTH))).count_ones()) as usize
    }

    /// `reaches` has the stops of each wall's ends.
    #[inline(always)]
    pub fn find_claims(&mut self, reaches: &[[u32; 2]]) -> Result<(), Crowded> {
        if self.is_empty() {
            return Ok(());
        }
        let all = self.count as usize;
        self.claims.clear();
        self.heads.clear();
        self.heads.resize(all, NONE);
        for (wall, &[from, to]) in (0..).zip(reaches) {
            for dispute in self.before(from)..self.before(to) + all * usize::from(to < from) {
                let head = &mut self.heads[dispute.checked_sub(all).unwrap_or(dispute)];
                let earlier = core::mem::replace(head, self.claims.len() as u32);
                self.claims.push((wall, earlier));
            }
            if self.claims.len() > MAX_CLAIMS * reaches.len() {
                return Err(Crowded);
            }
        }
        Ok(())
    }

    /// The walls that cross a disputed wedge, but for those that the nearest of them surely hides.
    pub fn rivals<O>(
        &mut self,
        wedge: u32,
        wedges: &Wedges,
        survivors: Survivors<O>,
    ) -> impl ExactSizeIterator<Item = usize> {
        let (sides, mut next) = (wedges.sides(wedge), self.heads[self.before(wedge)]);
        let mut nearest = (NONE, [0.0; 2]);
        self.rivals.clear();
        while let Some(&(wall, earlier)) = self.claims.get(next as usize) {
            let line = survivors.walls[wall as usize].line;
            let rival = (wall, [line.dot(sides[0]), line.dot(sides[1])]);
            self.rivals.push(rival);
            if rival.1[0] + rival.1[1] > nearest.1[0] + nearest.1[1] {
                nearest = rival;
            }
            next = earlier;
        }

        let end = |wall: u32, end: usize| {
            survivors.points[survivors.walls[wall as usize].ends[end] as usize]
        };
        self.rivals.retain(|&(wall, depths)| {
            let shares = |side: usize| end(wall, side) == end(nearest.0, side);
            match [0, 1].map(|side| is_clearly_behind(depths[side], nearest.1[side])) {
                [true, true] => false,
                [true, false] => !shares(1),
                [false, true] => !shares(0),
                [false, false] => true,
            }
        });
        self.rivals.iter().map(|&(wall, _)| wall as usize)
    }
}
