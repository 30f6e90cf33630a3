//! The cull: finds the few walls that may be seen, so that a sweep's cost follows what is seen and
//! not the size of the map.
//!
//! The *walk* goes through the index nearest first. Each run that it meets covers bins of a coarse
//! depth buffer, and each box behind covered bins is skipped. The *sieve* then keeps, of the runs
//! that were met, the walls that face the eye and still show. Every rounding errs toward keeping a
//! wall, so the cull has no effect on the result.

mod depth;
mod facing;
mod project;
mod queue;
mod shade;
mod sieve;
mod survivors;
mod walk;

use fearless_simd::dispatch;

pub(crate) use self::survivors::{LINE_ERROR, PLACE_ERROR, PLACES, Survivor, Survivors};
use self::{project::Lens, sieve::Sieve, walk::Walk};
use super::{
    Filter, Owner, View,
    aperture::Aperture,
    index::{Run, Shape, WallStore, first_lanes},
    simd::level,
};

/// The runs that are worked on together: few enough to stay in the nearest cache.
const BATCH: usize = u64::BITS as usize;

/// The cull's buffers.
#[derive(Clone, Debug)]
pub(crate) struct Cull<O> {
    walk: Walk,
    sieve: Sieve<O>,
}

impl<O> Default for Cull<O> {
    fn default() -> Self {
        Self { walk: Walk::default(), sieve: Sieve::default() }
    }
}

/// What is being culled, and for whom.
#[derive(Clone, Copy)]
struct Scene<'a, O> {
    index: &'a WallStore<O>,
    view: &'a View,
    aperture: &'a Aperture<O>,
    filter: Filter<'a, O>,
    lens: Lens,
}

impl<'a, O: Owner> Scene<'a, O> {
    /// Of up to a [`BATCH`] of runs, those that the filter admits. Each comes with its shape, and a
    /// bit for each of its walls that the eye does not stand on.
    #[inline(always)]
    fn admitted(&self, batch: &'a [u32]) -> impl Iterator<Item = (&'a Run, &'a Shape<O>, u32)> {
        // In a loop of its own, this waits for the memory of all of them at once.
        let admits = |&id: &u32| self.index.admits(&self.index.runs[id], self.filter);
        let mut chosen = batch.iter().rfold(0u64, |bits, id| bits << 1 | u64::from(admits(id)));
        core::iter::from_fn(
            #[inline(always)]
            move || {
                let run = &self.index.runs[*batch.get(chosen.trailing_zeros() as usize)?];
                chosen &= chosen - 1;
                let underfoot =
                    if self.aperture.incidence.is_on_wall() { self.underfoot(run) } else { 0 };
                Some((run, &self.index.shapes[run.shape], first_lanes(run.walls) & !underfoot))
            },
        )
    }

    #[cold]
    fn underfoot(&self, run: &Run) -> u32 {
        let carries = self.index.walls_in(run).map(|wall| wall.carries(self.view.eye.as_dvec2()));
        (0..).zip(carries).map(|(lane, carries)| u32::from(carries) << lane).sum()
    }
}

impl<O: Owner> Cull<O> {
    /// Finds every wall that may be seen from `view` through its aperture, and the edges of its
    /// bounds.
    pub fn run(
        &mut self,
        index: &WallStore<O>,
        view: &View,
        aperture: &Aperture<O>,
        filter: Filter<O>,
    ) -> Survivors<'_, O> {
        let lens = Lens::new(view, index.typical_slack());
        let scene = Scene { index, view, aperture, filter, lens };
        let (runs, depths) = dispatch!(level(), simd => self.walk.run(simd, scene));
        self.sieve.run(scene, runs, depths)
    }
}
