//! The occlusion cull: finds the few walls that may be seen, so that a sweep's cost follows what is
//! seen and not the size of the map.
//!
//! **Contract.** [`Cull::find_candidates`] gives every wall that is in front in some direction of the
//! aperture within the range, and may give others. All of its rounding errs toward keeping a wall.
//!
//! 1. [`traversal`] goes through the BVH nearest first, by way of a [`queue`]. Each run that it
//!    meets is [rasterised](rasterise) into the [`occlusion_buffer`], and each box that is hidden
//!    there is skipped with all that is in it.
//! 2. [`wall_cull`] takes the runs that were met, and keeps those of their walls that are
//!    [`facing`] the eye and that the finished buffer does not hide: the [`candidates`].
//!
//! Both [`project`] eight boxes or points at a time.

mod candidates;
mod facing;
mod occlusion_buffer;
mod project;
mod queue;
mod rasterise;
mod traversal;
mod wall_cull;

use derive_where::derive_where;
use fearless_simd::dispatch;

pub(super) use self::candidates::{Candidate, Candidates, LINE_ERROR};
use self::{project::Projector, traversal::Traversal, wall_cull::WallCull};
use super::aperture::Aperture;
use crate::geometry::{
    Filter, Owner, Run, Shape, View, WallStore,
    simd::{first_lanes, level},
};

/// The runs that are worked on together: few enough to stay in the nearest cache.
const BATCH: usize = u64::BITS as usize;

/// The cull's buffers.
#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(super) struct Cull<O> {
    traversal: Traversal,
    wall_cull: WallCull<O>,
}

impl<O: Owner> Cull<O> {
    /// The edges of the view's bounds are among the candidates too.
    pub fn find_candidates(
        &mut self,
        store: &WallStore<O>,
        view: &View,
        aperture: &Aperture<O>,
        filter: Filter<O>,
    ) -> Candidates<'_, O> {
        let projector = Projector::new(view, store.typical_slack());
        let inputs = Inputs { store, view, aperture, filter: &filter, projector };
        let (runs, buffer) = dispatch!(level(), simd => self.traversal.run(simd, inputs));
        self.wall_cull.run(inputs, runs, buffer)
    }
}

/// What is being culled, and for whom.
#[derive(Clone, Copy)]
struct Inputs<'a, O> {
    store: &'a WallStore<O>,
    view: &'a View,
    aperture: &'a Aperture<O>,
    filter: &'a Filter<'a, O>,
    projector: Projector,
}

impl<'a, O: Owner> Inputs<'a, O> {
    /// Of up to a [`BATCH`] of runs, those that the filter admits. Each comes with its shape, and a
    /// bit for each of its walls but those incident to the eye, which the aperture deals with.
    #[inline(always)]
    fn admitted(&self, batch: &'a [u32]) -> impl Iterator<Item = (&'a Run, &'a Shape<O>, u32)> {
        // The filter is asked first, in a short loop of its own, so that the processor fetches all
        // of these runs from memory together.
        let admits = |&id: &u32| self.store.shapes[self.store.runs[id].shape].blocks(self.filter);
        let mut chosen = batch.iter().rfold(0u64, |bits, id| bits << 1 | u64::from(admits(id)));
        core::iter::from_fn(
            #[inline(always)]
            move || {
                let run = &self.store.runs[*batch.get(chosen.trailing_zeros() as usize)?];
                chosen &= chosen - 1;
                let incident =
                    if self.aperture.incidence.is_on_wall() { self.incident(run) } else { 0 };
                Some((run, &self.store.shapes[run.shape], first_lanes(run.walls) & !incident))
            },
        )
    }

    #[cold]
    fn incident(&self, run: &Run) -> u32 {
        let walls =
            self.store.walls_in(run).map(|wall| wall.is_incident_to(self.view.eye.as_dvec2()));
        (0..).zip(walls).map(|(lane, is_incident)| u32::from(is_incident) << lane).sum()
    }
}
