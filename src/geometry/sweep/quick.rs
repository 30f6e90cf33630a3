//! From the walls that survive the cull to those that are in front.
//!
//! Their ends are sorted into stops, and they are drawn into the wedges between those. That settles
//! nearly every wedge. The few that are disputed go to the exact sweep, one at a time.

use bevy::math::Vec2;
use fearless_simd::{Simd, dispatch, i32x8, prelude::*};

use super::{
    disputes::Disputes,
    envelope::Envelope,
    front::{Front, Stretch},
    stops::Stops,
    wedges::{Crowded, DISPUTED, EMPTY, Wedges},
};
use crate::geometry::{
    Owner,
    cull::{Survivor, Survivors},
    index::{WIDTH, lanes_at_once},
    room::room,
    simd::level,
};

#[derive(Clone, Debug, Default)]
pub(super) struct Quick {
    stops: Stops,
    wedges: Wedges,
    /// The stops at which the front may change.
    changes: Vec<u32>,
    disputes: Disputes,
}

#[inline(always)]
fn stretch<O: Owner>(
    points: &[Vec2],
    &Survivor { ends, owner, slack, .. }: &Survivor<O>,
) -> Stretch<O> {
    let end = |end: usize| points[ends[end] as usize].as_dvec2();
    Stretch { ends: [end(0), end(1)], owner, slack }
}

impl Quick {
    pub fn sweep<O: Owner>(
        &mut self,
        eye: Vec2,
        survivors: Survivors<O>,
        exact: &mut Envelope<O>,
        fronts: &mut Vec<Front<O>>,
    ) {
        fronts.clear();
        dispatch!(level(), _simd => self.stops.find(eye, survivors.points, survivors.places));
        let walls = survivors.walls;
        let drawn = dispatch!(level(), simd => self.wedges.draw(simd, eye, &self.stops, walls));
        match drawn.and_then(|()| dispatch!(level(), simd => self.find_changes(simd, walls.len())))
        {
            Ok(changes) => self.read(changes, eye, survivors, exact, fronts),
            Err(Crowded) => {
                exact.reset(eye.as_dvec2());
                survivors.walls.iter().for_each(|wall| exact.add(stretch(survivors.points, wall)));
                exact.sweep(fronts);
            }
        }
    }

    /// Lists the changes, which it counts, and the claims.
    #[inline(always)]
    fn find_changes<S: Simd>(&mut self, simd: S, walls: usize) -> Result<usize, Crowded> {
        let blocks = &self.wedges.fronts[..=self.stops.wedges / WIDTH];
        let changes = room(&mut self.changes, (blocks.len() + 1) * WIDTH);
        let (mut count, mut previous) = (0, i32x8::splat(simd, EMPTY));
        self.disputes.clear();
        for (first, fronts) in (0..).step_by(WIDTH).zip(blocks) {
            let fronts = i32x8::load_array_ref(simd, fronts);
            let before = core::mem::replace(&mut previous, fronts).slide::<{ WIDTH - 1 }>(fronts);
            let is_disputed = fronts.simd_eq(DISPUTED).to_bitmask() as u32;
            let is_new = fronts.simd_ne(before).to_bitmask() as u32 | is_disputed;
            lanes_at_once(simd, is_new, first).store_slice(&mut changes[count..count + WIDTH]);
            count += is_new.count_ones() as usize;
            self.disputes.add_block(is_disputed);
        }
        self.disputes.find_claims(&self.wedges.reaches[..walls])?;
        Ok(count)
    }

    /// Adds the front between each two of so many changes.
    fn read<O: Owner>(
        &mut self,
        changes: usize,
        eye: Vec2,
        survivors @ Survivors { points, walls, .. }: Survivors<O>,
        exact: &mut Envelope<O>,
        fronts: &mut Vec<Front<O>>,
    ) {
        let (wedges, reaches) =
            (self.wedges.fronts.as_flattened(), &self.wedges.reaches[..walls.len()]);
        let front = |wall: usize, [from, to]: [u32; 2]| Front {
            wall: stretch(points, &walls[wall]),
            starts: reaches[wall][0] == from,
            stops: reaches[wall][1] == to,
        };
        let toward = |stop: u32| {
            let is_seam = stop == 0 || stop as usize == self.stops.wedges;
            (!is_seam).then(|| self.stops.points[stop as usize].as_dvec2())
        };
        for &sides in self.changes[..changes].array_windows() {
            match wedges[sides[0] as usize] {
                wall @ 0.. => fronts.push(front(wall as usize, sides)),
                DISPUTED => {
                    core::hint::cold_path();
                    let rivals = self.disputes.rivals(sides[0], &self.wedges, survivors);
                    let rivals = rivals.map(|wall| front(wall, sides));
                    if rivals.len() == 1 {
                        fronts.extend(rivals);
                    } else {
                        exact.reset(eye.as_dvec2());
                        exact.add_wedge(sides.map(toward), rivals);
                        exact.sweep(fronts);
                    }
                }
                _ => {}
            }
        }
        if !self.disputes.is_empty() {
            fronts.dedup_by(|next, front| front.absorb(next));
        }
    }
}
