//! The cull: finds the few walls that may be seen, so that a sweep's cost follows what is seen and
//! not the size of the map.
//!
//! It walks the index nearest first. Each wall that it meets covers bins of a coarse depth buffer,
//! and each box or wall behind covered bins is skipped. Every rounding errs toward keeping a wall,
//! so the cull has no effect on the result.

mod depth;
mod facing;
mod project;
mod queue;
mod shade;

use fearless_simd::Simd;

use self::{
    facing::Facing,
    project::{Footprints, project_node, project_run},
    queue::{Queue, Visit},
    shade::Shade,
};
use super::{
    Blocks, Fill, Filter, Owner, View, WallIndex,
    aperture::Aperture,
    index::{Node, first_lanes, lanes},
};

/// The walls of one run that are still in the running.
#[derive(Clone, Debug)]
pub(crate) struct Candidates {
    pub run: u32,
    /// A bit for each.
    pub walls: u32,
    /// A bit for each wall of the run that seems to run clockwise round the eye.
    pub backward: u32,
    footprints: Footprints,
}

/// The cull's buffers.
#[derive(Clone, Debug)]
pub(crate) struct Cull<O> {
    shade: Shade,
    queue: Queue,
    facing: Facing<O>,
    candidates: Vec<Candidates>,
}

impl<O> Default for Cull<O> {
    fn default() -> Self {
        Self {
            shade: Shade::default(),
            queue: Queue::default(),
            facing: Facing::default(),
            candidates: Vec::new(),
        }
    }
}

impl<O: Owner> Cull<O> {
    /// Finds every wall that may be seen from `view` through its aperture.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        index: &WallIndex<O>,
        view: &View,
        aperture: &Aperture<O>,
        filter: Filter<O>,
    ) -> &[Candidates] {
        self.shade.reset(simd, view, aperture.windows());
        self.facing.reset(view.eye, !aperture.spokes().is_empty());
        self.candidates.clear();
        self.queue.restart();

        if let Some(root) = index.tree.root {
            self.visit_node(simd, &index.tree.nodes[root], view);
        }
        while let Some(mut band) = self.queue.take_band() {
            while let Some(Visit { id, is_run, near, bins }) = self.queue.next(&mut band) {
                if !self.shade.depths.shows(simd, bins, near) {
                    continue;
                }
                if is_run {
                    self.visit_run(simd, index, id, view, filter, near == 0);
                } else {
                    self.visit_node(simd, &index.tree.nodes[id], view);
                }
            }
        }

        // Each wall alone, now that all cover is known.
        for candidates in &mut self.candidates {
            let mut shown = 0;
            for lane in lanes(candidates.walls) {
                let (bins, near) = candidates.footprints.get(lane);
                shown |= u32::from(self.shade.depths.shows(simd, bins, near)) << lane;
            }
            candidates.walls = shown;
        }
        &self.candidates
    }

    #[inline(always)]
    fn visit_node<S: Simd>(&mut self, simd: S, node: &Node, view: &View) {
        let (footprints, in_range) = project_node(simd, node, view.eye, view.range.recip());
        self.queue.push(node, footprints, in_range);
    }

    #[inline(always)]
    fn visit_run<S: Simd>(
        &mut self,
        simd: S,
        index: &WallIndex<O>,
        id: u32,
        view: &View,
        filter: Filter<O>,
        holds_eye: bool,
    ) {
        let run = &index.runs[id];
        let shape = &index.shapes[run.shape];
        if !filter.admits(&shape.surface) {
            return;
        }
        let blocks = self.facing.of(index, run, shape);
        let seen = project_run(simd, run, view.eye);
        let turned_away = match blocks {
            Blocks::Both => 0,
            Blocks::Left => seen.backward,
            Blocks::Right => seen.forward,
        };
        let mut walls = first_lanes(run.walls) & !turned_away;
        if (holds_eye && shape.fill != Fill::None) || shape.surface.blocks != Blocks::Both {
            for lane in lanes(walls) {
                let (wall, eye) = (index.wall(run, lane), view.eye.as_dvec2());
                walls &= !(u32::from(wall.carries(eye) || !wall.faces(eye)) << lane);
            }
        }
        self.shade.cast(simd, run, &seen, walls, view.eye);
        self.candidates.push(Candidates {
            run: id,
            walls,
            backward: seen.backward,
            footprints: seen.walls,
        });
    }
}
