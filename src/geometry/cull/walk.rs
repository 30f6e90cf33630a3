//! Walking the index nearest first, a band of depth at a time.
//!
//! Which boxes show cannot be predicted, so a whole band is tested without a branch, and only then
//! are the nodes and runs that passed visited.

use fearless_simd::Simd;

use super::{
    BATCH, Scene,
    depth::DepthBuffer,
    queue::{IS_RUN, Queue},
    shade::Shade,
};
use crate::geometry::{Owner, index::first_lanes, room::room};

/// Set in the number of a node or a run that has passed its test.
const SHOWS: u32 = IS_RUN >> 1;

#[derive(Clone, Debug, Default)]
pub(super) struct Walk {
    shade: Shade,
    queue: Queue,
    /// The latest band, and then those of it that are nodes and show.
    nodes: Vec<u32>,
    runs: Vec<u32>,
}

impl Walk {
    /// Gives the runs that may be seen, and what they hide.
    #[inline(always)]
    pub fn run<S: Simd, O: Owner>(&mut self, simd: S, scene: Scene<O>) -> (&[u32], &DepthBuffer) {
        let (tree, lens) = (&scene.index.tree, scene.lens);
        self.shade.reset(simd, lens.scale.beyond(scene.view.range), scene.aperture.windows());
        self.queue.restart();
        room(&mut self.nodes, 1)[0] = tree.root.unwrap_or_default();
        let (mut nodes, mut runs) = (usize::from(tree.root.is_some()), 0);
        loop {
            for &id in &self.nodes[..nodes] {
                let (footprints, in_range) = lens.project_node(simd, &tree.nodes[id]);
                self.queue.push(simd, &tree.nodes[id], footprints, in_range);
            }
            self.shade.depths.wrap(simd);
            let known = runs;
            let Some(counts) = self.test_band(simd, runs) else { break };
            (nodes, runs) = counts;
            for batch in self.runs[known..runs].chunks(BATCH) {
                for (run, shape, walls) in scene.admitted(batch) {
                    if walls == first_lanes(run.walls) {
                        self.shade.cast(simd, lens, run, shape.surface.blocks);
                    }
                }
            }
        }
        (&self.runs[..runs], &self.shade.depths)
    }

    /// Lists what shows of the nearest band: the nodes alone, and the runs after those that are
    /// known. Gives the lengths of the two lists.
    #[inline(always)]
    fn test_band<S: Simd>(&mut self, simd: S, mut runs: usize) -> Option<(usize, usize)> {
        let most = self.queue.pushed() + 1;
        let (list, run_list) = (room(&mut self.nodes, most), room(&mut self.runs, most));
        let (mut count, mut nodes) = (0, 0);
        // To keep only what shows in this same loop would make each test wait for the last.
        for ((id, footprint), entry) in self.queue.take_band()?.zip(&mut *list) {
            *entry = id | (SHOWS * u32::from(self.shade.depths.shows(simd, footprint)));
            count += 1;
        }
        for place in 0..count {
            let (id, kind) = (list[place] % SHOWS, list[place] / SHOWS);
            (list[nodes], run_list[runs]) = (id, id);
            nodes += usize::from(kind == 1);
            runs += usize::from(kind == 1 + IS_RUN / SHOWS);
        }
        Some((nodes, runs))
    }
}
