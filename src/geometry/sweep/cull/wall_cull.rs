//! From the runs that the traversal has met, to the walls that face the eye and show.

use core::hint::cold_path;

use bevy::math::{Vec2, vec2};
use derive_where::derive_where;
use fearless_simd::{Simd, dispatch, prelude::*};

use super::{
    BATCH, Inputs,
    candidates::{Candidate, Candidates},
    facing::{Facing, on_side},
    occlusion_buffer::{OcclusionBuffer, PolarBox},
    project::Projector,
};
use crate::geometry::{
    Blocks, Owner, Run, Tick,
    arithmetic::orient,
    buffer::grow_to,
    simd::{WIDTH, first_lanes, lanes, lanes_at_once, level},
};

/// A run as the eye sees it.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Projected<O> {
    x: [f32; WIDTH],
    y: [f32; WIDTH],
    ticks: [Tick; WIDTH],
    lines: [[f32; WIDTH]; 2],
    /// A bit for each wall that runs clockwise round the eye.
    clockwise: u32,
    owner: Option<O>,
    slack: f32,
}

/// Some runs, and those of their walls that have not been culled yet.
#[derive(Clone, Debug)]
struct Batch<O> {
    runs: Vec<Projected<O>>,
    polar_boxes: [[PolarBox; WIDTH]; BATCH],
    /// Each is the index of its run times [`WIDTH`], plus its lane.
    walls: [u32; BATCH * WIDTH],
    count: usize,
}

#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(super) struct WallCull<O> {
    facing: Facing<O>,
    batch: Box<Batch<O>>,
    points: Vec<Vec2>,
    ticks: Vec<Tick>,
    walls: Vec<Candidate<O>>,
    /// How many points and walls there are.
    counts: (usize, usize),
}

impl<O> Default for Batch<O> {
    fn default() -> Self {
        Self { runs: Vec::new(), polar_boxes: [[0; _]; _], walls: [0; _], count: 0 }
    }
}

impl<O: Owner> WallCull<O> {
    /// Keeps the walls that face the eye and show, of these runs and of the bounds.
    pub fn run(
        &mut self,
        inputs: Inputs<O>,
        runs: &[u32],
        buffer: &OcclusionBuffer,
    ) -> Candidates<'_, O> {
        self.facing.reset(inputs.view.eye, inputs.aperture.has_spokes());
        self.counts = (0, 0);
        if let Some(corners) = inputs.view.corners() {
            let run = Run::new(&corners, None, 0, None);
            let (projector, walls, side) = (inputs.projector, first_lanes(run.walls), Blocks::Both);
            dispatch!(level(), simd => self.batch.add(simd, projector, &run, walls, side, (None, 0.0)));
            self.keep_batch(buffer);
        }
        let mut slack = 0.0f32;
        for batch in runs.chunks(BATCH) {
            dispatch!(level(), simd => for (run, shape, walls) in inputs.admitted(batch) {
                let side = self.facing.of(inputs.store, run, shape);
                slack = slack.max(shape.slack);
                let tag = (Some(shape.surface.owner), shape.slack);
                self.batch.add(simd, inputs.projector, run, walls, side, tag);
            });
            self.keep_batch(buffer);
        }
        let (points, ticks) = (&self.points[..self.counts.0], &self.ticks[..self.counts.0]);
        Candidates { points, ticks, walls: &self.walls[..self.counts.1], slack }
    }

    /// Moves the walls that show from the batch to the candidates.
    fn keep_batch(&mut self, buffer: &OcclusionBuffer) {
        dispatch!(level(), simd => {
            self.batch.keep_shown(simd, buffer);
            self.gather();
        });
        self.batch.runs.clear();
        self.batch.count = 0;
    }

    /// Appends the batch's walls and their points to the candidates.
    #[inline(always)]
    fn gather(&mut self) {
        let (runs, shown) = (&self.batch.runs[..], &self.batch.walls[..self.batch.count]);
        let most = self.counts.0 + 2 * shown.len();
        let (points, ticks) = (grow_to(&mut self.points, most), grow_to(&mut self.ticks, most));
        let walls = &mut grow_to(&mut self.walls, self.counts.1 + shown.len())[self.counts.1..];
        let (mut next, mut follower) = (self.counts.0 as u32, u32::MAX);
        for (candidate, &wall) in walls.iter_mut().zip(shown) {
            // No wall starts in the last lane. The `min` tells the compiler, which saves a bounds check.
            let (run, lane) =
                (&runs[wall as usize / WIDTH], (wall as usize % WIDTH).min(WIDTH - 2));
            // A wall that follows the one before it in a run shares a point with it.
            let first = next - u32::from(wall == follower);
            let (both, point) =
                (first as usize..first as usize + 2, |at| vec2(run.x[at], run.y[at]));
            points[both.clone()].copy_from_slice(&[point(lane), point(lane + 1)]);
            ticks[both].copy_from_slice(&run.ticks[lane..lane + 2]);
            (next, follower) = (first + 2, wall + 1);
            let is_clockwise = run.clockwise >> lane & 1;
            *candidate = Candidate {
                ends: [first + is_clockwise, first + 1 - is_clockwise],
                inverse_line: vec2(run.lines[0][lane], run.lines[1][lane]),
                owner: run.owner,
                slack: run.slack,
            };
        }
        self.counts = (next as usize, self.counts.1 + shown.len());
    }
}

impl<O> Batch<O> {
    /// Adds a run, and those of its `walls` that have the eye on `side`.
    #[inline(always)]
    fn add<S: Simd>(
        &mut self,
        simd: S,
        projector: Projector,
        run: &Run,
        mut walls: u32,
        side: Blocks,
        (owner, slack): (Option<O>, f32),
    ) {
        let (seen, slot) = (projector.project_run(simd, run), self.runs.len() % BATCH);
        self.polar_boxes[slot] = seen.polar_boxes.to_array();
        let Projected { clockwise, .. } = self.runs.push_mut(Projected {
            x: run.x,
            y: run.y,
            ticks: seen.ticks.to_array().map(Tick),
            lines: [seen.lines[0].to_array(), seen.lines[1].to_array()],
            clockwise: seen.clockwise & seen.sure,
            owner,
            slack,
        });
        for lane in lanes(walls & !seen.sure) {
            // It is nearly edge-on, so ask exactly which way it runs. If neither, it hides nothing.
            cold_path();
            let (a, b) = (run.point(lane).as_dvec2(), run.point(lane + 1).as_dvec2());
            let bend = orient(a, b, projector.eye.as_dvec2());
            walls ^= u32::from(bend == 0.0) << lane;
            *clockwise |= u32::from(bend < 0.0) << lane;
        }
        walls &= on_side(side, *clockwise);
        lanes_at_once(simd, walls, slot * WIDTH)
            .store_slice(&mut self.walls[self.count..][..WIDTH]);
        self.count += walls.count_ones() as usize;
    }

    /// Tests each wall alone, now that the buffer is finished.
    #[inline(always)]
    fn keep_shown<S: Simd>(&mut self, simd: S, buffer: &OcclusionBuffer) {
        let (walls, polar_boxes) = (&mut self.walls[..self.count], self.polar_boxes.as_flattened());
        let mut count = 0;
        for index in 0..walls.len() {
            let wall = walls[index];
            walls[count] = wall;
            count += usize::from(buffer.shows(simd, polar_boxes[wall as usize]));
        }
        self.count = count;
    }
}
