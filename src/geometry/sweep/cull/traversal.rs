//! Goes through the BVH nearest first, a band of depth at a time.
//!
//! The processor cannot predict which boxes will show. So a whole band is tested without a branch,
//! and only then are the nodes and runs that passed visited.

use fearless_simd::Simd;

use super::{
    BATCH, Inputs,
    occlusion_buffer::OcclusionBuffer,
    queue::{IS_RUN, Queue},
    rasterise::Rasteriser,
};
use crate::geometry::{Owner, buffer::grow_to, simd::first_lanes};

/// Set in the number of a node or a run that has passed its test.
const SHOWS: u32 = IS_RUN >> 1;

#[derive(Clone, Debug, Default)]
pub(super) struct Traversal {
    rasteriser: Rasteriser,
    queue: Queue,
    /// The visits of the latest band, which are then packed down to the nodes that show.
    nodes: Vec<u32>,
    /// The runs that have shown so far.
    runs: Vec<u32>,
}

impl Traversal {
    /// Gives the runs that may be seen, and what they hide.
    #[inline(always)]
    pub fn run<S: Simd, O: Owner>(
        &mut self,
        simd: S,
        inputs: Inputs<O>,
    ) -> (&[u32], &OcclusionBuffer) {
        let (bvh, projector) = (&inputs.store.bvh, inputs.projector);
        let out_of_range = projector.scale.beyond(inputs.view.range);
        self.rasteriser.reset(simd, out_of_range, inputs.aperture.windows());
        self.queue.restart();
        grow_to(&mut self.nodes, 1)[0] = bvh.root.unwrap_or_default();
        let (mut nodes, mut runs) = (usize::from(bvh.root.is_some()), 0);
        loop {
            // Queue the children of the nodes that showed.
            for &id in &self.nodes[..nodes] {
                let (polar_boxes, in_range) = projector.project_node(simd, &bvh.nodes[id]);
                self.queue.push(simd, &bvh.nodes[id], polar_boxes, in_range);
            }
            self.rasteriser.buffer.wrap(simd);
            let known = runs;
            let Some(counts) = self.test_band(simd, runs) else { break };
            (nodes, runs) = counts;
            // The runs that showed hide what is behind them, unless the eye is on one of their walls.
            for batch in self.runs[known..runs].chunks(BATCH) {
                for (run, shape, walls) in inputs.admitted(batch) {
                    if walls == first_lanes(run.walls) {
                        self.rasteriser.add_run(simd, projector, run, shape.surface.blocks);
                    }
                }
            }
        }
        (&self.runs[..runs], &self.rasteriser.buffer)
    }

    /// Lists what shows of the nearest band: the nodes alone, and the runs after those that are
    /// known. Gives the lengths of the two lists.
    #[inline(always)]
    fn test_band<S: Simd>(&mut self, simd: S, mut runs: usize) -> Option<(usize, usize)> {
        let most = self.queue.pushed() + 1;
        let (list, run_list) = (grow_to(&mut self.nodes, most), grow_to(&mut self.runs, most));
        let (mut count, mut nodes) = (0, 0);
        // The tests only mark their entries. If they also packed the list, each would have to wait
        // for the result of the one before.
        for ((id, polar_box), entry) in self.queue.take_band()?.zip(&mut *list) {
            *entry = id | (SHOWS * u32::from(self.rasteriser.buffer.shows(simd, polar_box)));
            count += 1;
        }
        // Each entry is written to both lists, but counted only in the one that it belongs to.
        for index in 0..count {
            let (id, kind) = (list[index] % SHOWS, list[index] / SHOWS);
            (list[nodes], run_list[runs]) = (id, id);
            nodes += usize::from(kind == 1);
            runs += usize::from(kind == 1 + IS_RUN / SHOWS);
        }
        Some((nodes, runs))
    }
}
