//! From the runs that the walk has met, to the walls that face the eye and show.

use core::hint::cold_path;

use bevy::math::{Vec2, vec2};
use fearless_simd::{Simd, dispatch, prelude::*};

use super::{
    BATCH, Scene, Survivor, Survivors,
    depth::{DepthBuffer, Footprint},
    facing::{Facing, on_side},
    project::Lens,
};
use crate::geometry::{
    Blocks, Owner,
    exact::orient,
    index::{Run, WIDTH, first_lanes, lanes, lanes_at_once},
    room::room,
    simd::level,
};

/// A run as the eye sees it.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Projected<O> {
    x: [f32; WIDTH],
    y: [f32; WIDTH],
    places: [i32; WIDTH],
    lines: [[f32; WIDTH]; 2],
    /// A bit for each wall that runs clockwise round the eye.
    backward: u32,
    owner: Option<O>,
    slack: f32,
}

/// Some runs, and those of their walls that are still in the running.
#[derive(Clone, Debug)]
struct Batch<O> {
    runs: Vec<Projected<O>>,
    footprints: [[Footprint; WIDTH]; BATCH],
    /// Each is the place of its run times [`WIDTH`], plus its lane.
    walls: [u32; BATCH * WIDTH],
    count: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Sieve<O> {
    facing: Facing<O>,
    batch: Box<Batch<O>>,
    points: Vec<Vec2>,
    places: Vec<i32>,
    walls: Vec<Survivor<O>>,
    /// How many points and walls there are.
    counts: (usize, usize),
}

impl<O> Default for Sieve<O> {
    fn default() -> Self {
        let batch = Batch { runs: Vec::new(), footprints: [[0; _]; _], walls: [0; _], count: 0 };
        Self {
            facing: Facing::default(),
            batch: Box::new(batch),
            points: Vec::new(),
            places: Vec::new(),
            walls: Vec::new(),
            counts: (0, 0),
        }
    }
}

impl<O: Owner> Sieve<O> {
    /// Keeps the walls that face the eye and show, of these runs and of the bounds.
    pub fn run(&mut self, scene: Scene<O>, runs: &[u32], depths: &DepthBuffer) -> Survivors<'_, O> {
        self.facing.reset(scene.view.eye, !scene.aperture.incidence.spokes().is_empty());
        self.counts = (0, 0);
        if let Some(corners) = scene.view.corners() {
            let run = Run::new(&corners, None, 0, None);
            let (lens, walls, side) = (scene.lens, first_lanes(run.walls), Blocks::Both);
            dispatch!(level(), simd => self.batch.add(simd, lens, &run, walls, side, (None, 0.0)));
            self.sift(depths);
        }
        let mut slack = 0.0f32;
        for batch in runs.chunks(BATCH) {
            dispatch!(level(), simd => for (run, shape, walls) in scene.admitted(batch) {
                let side = self.facing.of(scene.index, run, shape);
                slack = slack.max(shape.slack);
                let tag = (Some(shape.surface.owner), shape.slack);
                self.batch.add(simd, scene.lens, run, walls, side, tag);
            });
            self.sift(depths);
        }
        let (points, walls) = self.counts;
        Survivors {
            points: &self.points[..points],
            places: &self.places[..points],
            walls: &self.walls[..walls],
            slack,
        }
    }

    /// Moves the walls that show from the batch to the survivors.
    fn sift(&mut self, depths: &DepthBuffer) {
        dispatch!(level(), simd => {
            self.batch.keep_shown(simd, depths);
            self.gather();
        });
        self.batch.runs.clear();
        self.batch.count = 0;
    }

    #[inline(always)]
    fn gather(&mut self) {
        let (runs, shown) = (&self.batch.runs[..], &self.batch.walls[..self.batch.count]);
        let most = self.counts.0 + 2 * shown.len();
        let (points, places) = (room(&mut self.points, most), room(&mut self.places, most));
        let walls = &mut room(&mut self.walls, self.counts.1 + shown.len())[self.counts.1..];
        let (mut next, mut follower) = (self.counts.0 as u32, u32::MAX);
        for (survivor, &wall) in walls.iter_mut().zip(shown) {
            // No wall starts in the last lane. Saying so saves a check.
            let (run, lane) =
                (&runs[wall as usize / WIDTH], (wall as usize % WIDTH).min(WIDTH - 2));
            // Neighbours share a point.
            let first = next - u32::from(wall == follower);
            let (both, point) =
                (first as usize..first as usize + 2, |at| vec2(run.x[at], run.y[at]));
            points[both.clone()].copy_from_slice(&[point(lane), point(lane + 1)]);
            places[both].copy_from_slice(&run.places[lane..lane + 2]);
            (next, follower) = (first + 2, wall + 1);
            let is_backward = run.backward >> lane & 1;
            *survivor = Survivor {
                ends: [first + is_backward, first + 1 - is_backward],
                line: vec2(run.lines[0][lane], run.lines[1][lane]),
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
        lens: Lens,
        run: &Run,
        mut walls: u32,
        side: Blocks,
        (owner, slack): (Option<O>, f32),
    ) {
        let (seen, slot) = (lens.project_run(simd, run), self.runs.len() % BATCH);
        self.footprints[slot] = seen.footprints.to_array();
        let Projected { backward, .. } = self.runs.push_mut(Projected {
            x: run.x,
            y: run.y,
            places: seen.places.to_array(),
            lines: [seen.lines[0].to_array(), seen.lines[1].to_array()],
            backward: seen.backward & seen.sure,
            owner,
            slack,
        });
        for lane in lanes(walls & !seen.sure) {
            cold_path();
            let (a, b) = (run.point(lane).as_dvec2(), run.point(lane + 1).as_dvec2());
            let bend = orient(a, b, lens.eye.as_dvec2());
            walls ^= u32::from(bend == 0.0) << lane;
            *backward |= u32::from(bend < 0.0) << lane;
        }
        walls &= on_side(side, *backward);
        lanes_at_once(simd, walls, slot * WIDTH)
            .store_slice(&mut self.walls[self.count..][..WIDTH]);
        self.count += walls.count_ones() as usize;
    }

    /// Tests each wall alone, now that all cover is known.
    #[inline(always)]
    fn keep_shown<S: Simd>(&mut self, simd: S, depths: &DepthBuffer) {
        let (walls, footprints) = (&mut self.walls[..self.count], self.footprints.as_flattened());
        let mut count = 0;
        for place in 0..walls.len() {
            let wall = walls[place];
            walls[count] = wall;
            count += usize::from(depths.shows(simd, footprints[wall as usize]));
        }
        self.count = count;
    }
}
