//! The cull: finds the few walls that may be seen, so that a sweep's cost follows what is seen and
//! not the size of the map.
//!
//! It walks the index nearest first. Each wall that it meets covers bins of a coarse depth buffer,
//! and each box or wall behind covered bins is skipped. Every rounding errs toward keeping a wall,
//! so the cull has no effect on the result.

mod depth;
mod project;
mod queue;
mod shade;

use bevy::math::Vec2;
use fearless_simd::{Level, Simd, dispatch};

use self::{
    depth::{BINS, Bins},
    project::{Footprints, project_node, project_run},
    queue::{Queue, Visit},
    shade::Shade,
};
use super::{
    Blocks, Fill, Filter, Owner, View, WallIndex,
    aperture::Wedge,
    index::{Winding, first_lanes, lanes},
};

/// The walls of one run that are still in the running.
#[derive(Clone, Debug)]
struct Candidates {
    run: u32,
    walls: u32,
    footprints: Footprints,
}

/// The cull's buffers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cull {
    shade: Shade,
    queue: Queue,
    candidates: Vec<Candidates>,
}

impl Cull {
    /// Finds every wall that may be seen from `view` through `windows`.
    pub fn run<O: Owner>(
        &mut self,
        index: &WallIndex<O>,
        view: &View,
        windows: Option<&[Wedge]>,
        filter: Filter<O>,
    ) {
        dispatch!(Level::new(), simd => {
            self.shade.reset(simd, view, windows);
            self.walk(simd, index, view, filter);
            self.drop_hidden(simd);
        });
    }

    /// The walls that were found, as a run and a lane.
    #[inline]
    pub fn walls(&self) -> impl Iterator<Item = (u32, usize)> {
        self.candidates.iter().flat_map(|found| lanes(found.walls).map(|lane| (found.run, lane)))
    }

    #[inline(always)]
    fn walk<S: Simd, O: Owner>(
        &mut self,
        simd: S,
        index: &WallIndex<O>,
        view: &View,
        filter: Filter<O>,
    ) {
        self.candidates.clear();
        self.queue.restart();
        if let Some(id) = index.tree.root {
            self.queue.push(Visit {
                id,
                is_run: false,
                near: 0,
                bins: Bins { first: 0, count: BINS },
            });
        }
        while let Some(mut band) = self.queue.take_band() {
            while let Some(Visit { id, is_run, near, bins }) = self.queue.next(&mut band) {
                if !self.shade.depths.shows(simd, bins, near) {
                    continue;
                }
                if is_run {
                    self.visit_run(simd, index, id, view.eye, filter, near == 0);
                    continue;
                }
                let node = &index.tree.nodes[id];
                let (footprints, in_range) = project_node(simd, node, view.eye, view.range);
                for lane in lanes(in_range) {
                    let (bins, near) = footprints.get(lane);
                    self.queue.push(Visit {
                        id: node.children[lane],
                        is_run: node.height == 0,
                        near,
                        bins,
                    });
                }
            }
        }
    }

    #[inline(always)]
    fn visit_run<S: Simd, O: Owner>(
        &mut self,
        simd: S,
        index: &WallIndex<O>,
        id: u32,
        eye: Vec2,
        filter: Filter<O>,
        holds_eye: bool,
    ) {
        let run = &index.runs[id];
        let shape = &index.shapes[run.shape];
        if !filter.admits(&shape.surface) {
            return;
        }
        let seen = project_run(simd, run, eye);
        let mut walls = first_lanes(run.walls);
        // From outside a simple loop, its far side is behind its near side.
        walls &= !match (run.winding.filter(|_| !shape.bounds.contains(eye)), shape.surface.blocks)
        {
            (Some(Winding::CounterClockwise), _) | (_, Blocks::Right) => seen.forward,
            (Some(Winding::Clockwise), _) | (_, Blocks::Left) => seen.backward,
            (None, Blocks::Both) => 0,
        };
        if (holds_eye && shape.fill != Fill::None) || shape.surface.blocks != Blocks::Both {
            for lane in lanes(walls) {
                let wall = index.wall(run, lane);
                walls &= !(u32::from(wall.carries(eye.as_dvec2()) || !wall.faces(eye.as_dvec2()))
                    << lane);
            }
        }
        self.shade.cast(simd, run, &seen, walls, eye);
        self.candidates.push(Candidates { run: id, walls, footprints: seen.walls });
    }

    /// Tests each wall alone, now that all cover is known.
    #[inline(always)]
    fn drop_hidden<S: Simd>(&mut self, simd: S) {
        for candidates in &mut self.candidates {
            for lane in lanes(candidates.walls) {
                let (bins, near) = candidates.footprints.get(lane);
                candidates.walls ^= u32::from(!self.shade.depths.shows(simd, bins, near)) << lane;
            }
        }
    }
}
