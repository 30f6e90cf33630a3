//! From the walls that survive the cull to those that are in front.
//!
//! Their ends are sorted into stops, and they are drawn into the wedges between those. That settles
//! nearly every wedge. The few that are disputed go to the exact sweep, one at a time.

use bevy::math::Vec2;
use fearless_simd::{Level, Simd, dispatch, i32x8, prelude::*};

use super::{
    envelope::Envelope,
    front::{Front, Stretch},
    stops::Stops,
    wedges::{Crowded, DISPUTED, EMPTY, Wedges},
};
use crate::geometry::{
    Owner, WallIndex,
    cull::{Survivor, Survivors},
    index::{WIDTH, lanes_at_once},
    room::room,
};

/// Disputes are [`Crowded`] past this many claims for each wall.
const MAX_CLAIMS: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Quick {
    stops: Stops,
    wedges: Wedges,
    /// The stops at which the front may change.
    changes: Vec<u32>,
    disputed: Vec<u32>,
    /// Each disputed wedge with each wall that crosses it, in order.
    claims: Vec<(u32, u32)>,
}

#[inline(always)]
fn stretch<O: Owner>(index: &WallIndex<O>, points: &[Vec2], wall: &Survivor) -> Stretch<O> {
    let ends = [points[wall.ends[0] as usize].as_dvec2(), points[wall.ends[1] as usize].as_dvec2()];
    match index.shapes.get(wall.shape) {
        Some(shape) => Stretch { ends, owner: Some(shape.surface.owner), slack: shape.slack },
        None => Stretch { ends, owner: None, slack: 0.0 },
    }
}

impl Quick {
    pub fn sweep<O: Owner>(
        &mut self,
        index: &WallIndex<O>,
        eye: Vec2,
        survivors: Survivors,
        exact: &mut Envelope<O>,
        fronts: &mut Vec<Front<O>>,
    ) {
        fronts.clear();
        dispatch!(Level::new(), _simd => self.stops.find(eye, survivors));
        let drawn = dispatch!(Level::new(), simd => self.wedges.draw(simd, eye, &self.stops, survivors.walls));
        match drawn.and_then(
            |()| dispatch!(Level::new(), simd => self.find_changes(simd, survivors.walls.len())),
        ) {
            Ok(changes) => self.read(changes, index, eye, survivors, exact, fronts),
            Err(Crowded) => {
                exact.reset(eye.as_dvec2());
                survivors
                    .walls
                    .iter()
                    .for_each(|wall| exact.add(stretch(index, survivors.points, wall)));
                exact.sweep(fronts);
            }
        }
    }

    /// Lists the changes, which it counts, and the claims.
    #[inline(always)]
    fn find_changes<S: Simd>(&mut self, simd: S, walls: usize) -> Result<usize, Crowded> {
        let blocks = &self.wedges.fronts[..=self.stops.wedges / WIDTH];
        let most = (blocks.len() + 1) * WIDTH;
        let (changes, disputed) = (room(&mut self.changes, most), room(&mut self.disputed, most));
        let (mut count, mut disputes, mut previous) = (0, 0, i32x8::splat(simd, EMPTY));
        for (first, fronts) in (0..).step_by(WIDTH).zip(blocks) {
            let fronts = i32x8::load_array_ref(simd, fronts);
            let before = core::mem::replace(&mut previous, fronts).slide::<{ WIDTH - 1 }>(fronts);
            let is_disputed = fronts.simd_eq(DISPUTED).to_bitmask() as u32;
            let is_new = fronts.simd_ne(before).to_bitmask() as u32 | is_disputed;
            lanes_at_once(simd, is_new, first).store_slice(&mut changes[count..count + WIDTH]);
            lanes_at_once(simd, is_disputed, first)
                .store_slice(&mut disputed[disputes..disputes + WIDTH]);
            count += is_new.count_ones() as usize;
            disputes += is_disputed.count_ones() as usize;
        }
        find_claims(&disputed[..disputes], &self.wedges.reaches[..walls], &mut self.claims)?;
        Ok(count)
    }

    /// Adds the front between each two of so many changes.
    fn read<O: Owner>(
        &self,
        changes: usize,
        index: &WallIndex<O>,
        eye: Vec2,
        Survivors { points, walls, .. }: Survivors,
        exact: &mut Envelope<O>,
        fronts: &mut Vec<Front<O>>,
    ) {
        let (wedges, reaches) =
            (self.wedges.fronts.as_flattened(), &self.wedges.reaches[..walls.len()]);
        let front = |wall: usize, [from, to]: [u32; 2]| Front {
            wall: stretch(index, points, &walls[wall]),
            starts: reaches[wall][0] == from,
            stops: reaches[wall][1] == to,
        };
        let toward = |stop: u32| {
            let is_seam = stop == 0 || stop as usize == self.stops.wedges;
            (!is_seam).then(|| self.stops.points[stop as usize].as_dvec2())
        };
        let mut disputes = self.claims.chunk_by(|a, b| a.0 == b.0);
        for &sides in self.changes[..changes].array_windows() {
            match wedges[sides[0] as usize] {
                wall @ 0.. => fronts.push(front(wall as usize, sides)),
                DISPUTED => {
                    core::hint::cold_path();
                    let claims = disputes.next().unwrap_or_default().iter();
                    exact.reset(eye.as_dvec2());
                    exact.add_wedge(
                        sides.map(toward),
                        claims.map(|&(_, wall)| front(wall as usize, sides)),
                    );
                    exact.sweep(fronts);
                }
                _ => {}
            }
        }
        if !self.claims.is_empty() {
            fronts.dedup_by(|next, front| front.absorb(next));
        }
    }
}

/// Finds the walls that cross each disputed wedge.
#[inline(never)]
fn find_claims(
    disputed: &[u32],
    reaches: &[[u32; 2]],
    claims: &mut Vec<(u32, u32)>,
) -> Result<(), Crowded> {
    claims.clear();
    let (Some(&first), Some(&last)) = (disputed.first(), disputed.last()) else { return Ok(()) };
    for (wall, &[from, to]) in (0..).zip(reaches) {
        if u8::from(from <= last) + u8::from(first < to) + u8::from(to < from) < 2 {
            continue;
        }
        for wedges in if from < to { [from..to, 0..0] } else { [from..u32::MAX, 0..to] } {
            let crossed = &disputed[disputed.partition_point(|&wedge| wedge < wedges.start)..];
            claims.extend(
                crossed.iter().take_while(|&&wedge| wedge < wedges.end).map(|&wedge| (wedge, wall)),
            );
        }
        if claims.len() > MAX_CLAIMS * reaches.len() {
            return Err(Crowded);
        }
    }
    claims.sort_unstable();
    Ok(())
}
