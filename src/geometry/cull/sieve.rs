//! From the runs that the walk has met, to the walls that face the eye and show.

use core::hint::select_unpredictable;

use bevy::math::{Vec2, vec2};
use fearless_simd::{Simd, prelude::*};

use super::{
    Scene, Survivor, Survivors,
    depth::{DepthBuffer, Footprint},
    facing::Facing,
    project::Lens,
};
use crate::geometry::{
    Blocks, Owner,
    exact::orient,
    index::{NO_SHAPE, Run, WIDTH, first_lanes, lanes, lanes_at_once},
    room::room,
};

/// A run as the eye sees it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Projected {
    x: [f32; WIDTH],
    y: [f32; WIDTH],
    places: [i32; WIDTH],
    lines: [[f32; WIDTH]; 2],
    /// A bit for each wall that runs clockwise round the eye.
    backward: u32,
    shape: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Sieve<O> {
    facing: Facing<O>,
    runs: Vec<Projected>,
    footprints: Vec<[Footprint; WIDTH]>,
    /// Each is the place of its run times [`WIDTH`], plus its lane.
    walls: Vec<u32>,
    points: Vec<Vec2>,
    places: Vec<i32>,
    survivors: Vec<Survivor>,
}

impl<O> Default for Sieve<O> {
    fn default() -> Self {
        Self {
            facing: Facing::default(),
            runs: Vec::new(),
            footprints: Vec::new(),
            walls: Vec::new(),
            points: Vec::new(),
            places: Vec::new(),
            survivors: Vec::new(),
        }
    }
}

impl<O: Owner> Sieve<O> {
    /// Lists the walls that face the eye, of these runs and of the bounds, and counts them.
    #[inline(always)]
    pub fn project<S: Simd>(&mut self, simd: S, scene: Scene<O>, runs: &[u32]) -> usize {
        self.facing.reset(scene.view.eye, !scene.aperture.spokes().is_empty());
        let bounds = scene.view.corners().map(|corners| Run::new(&corners, None, NO_SHAPE, None));
        let all = runs.len() + usize::from(bounds.is_some());
        let (list, mut count) = (room(&mut self.walls, all * WIDTH), 0);
        let slots = room(&mut self.runs, all).iter_mut().zip(room(&mut self.footprints, all));
        for (slot, (projected, footprints)) in slots.enumerate() {
            let (run, side, walls) = match (runs.get(slot).map(|&id| scene.run(id)), &bounds) {
                (Some(Some((run, shape, walls))), _) => {
                    (run, self.facing.of(scene.index, run, shape), walls)
                }
                (None, Some(bounds)) => (bounds, Blocks::Both, first_lanes(bounds.walls)),
                _ => continue,
            };
            let mut walls = project(simd, scene.lens, run, walls, projected, footprints);
            walls &= select_unpredictable(side == Blocks::Right, 0, !projected.backward)
                | select_unpredictable(side == Blocks::Left, 0, projected.backward);
            lanes_at_once(simd, walls, slot * WIDTH).store_slice(&mut list[count..count + WIDTH]);
            count += walls.count_ones() as usize;
        }
        count
    }

    /// Tests each of so many walls alone, now that all cover is known.
    #[inline(always)]
    pub fn sift<S: Simd>(&mut self, simd: S, walls: usize, depths: &DepthBuffer) -> Survivors<'_> {
        let (list, footprints) = (&mut self.walls[..walls], self.footprints.as_flattened());
        let mut count = 0;
        for place in 0..walls {
            let wall = list[place];
            list[count] = wall;
            count += usize::from(depths.shows(simd, footprints[wall as usize]));
        }
        self.gather(count)
    }

    #[inline(always)]
    fn gather(&mut self, count: usize) -> Survivors<'_> {
        let (points, places) =
            (room(&mut self.points, 2 * count), room(&mut self.places, 2 * count));
        let (walls, runs) = (room(&mut self.survivors, count), &self.runs[..]);
        let (mut next, mut follower) = (0, u32::MAX);
        for (survivor, &wall) in walls.iter_mut().zip(&self.walls) {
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
                shape: run.shape,
            };
        }
        Survivors { points: &points[..next as usize], places: &places[..next as usize], walls }
    }
}

/// Projects a run, and gives those of `walls` that are not exactly edge-on.
#[inline(always)]
fn project<S: Simd>(
    simd: S,
    lens: Lens,
    run: &Run,
    mut walls: u32,
    projected: &mut Projected,
    footprints: &mut [Footprint; WIDTH],
) -> u32 {
    let seen = lens.project_run(simd, run);
    *footprints = seen.footprints.to_array();
    *projected = Projected {
        x: run.x,
        y: run.y,
        places: seen.places.to_array(),
        lines: [seen.lines[0].to_array(), seen.lines[1].to_array()],
        backward: seen.backward & seen.sure,
        shape: run.shape,
    };
    for lane in lanes(walls & !seen.sure) {
        core::hint::cold_path();
        let (a, b) = (run.point(lane).as_dvec2(), run.point(lane + 1).as_dvec2());
        let bend = orient(a, b, lens.eye.as_dvec2());
        walls ^= u32::from(bend == 0.0) << lane;
        projected.backward |= u32::from(bend < 0.0) << lane;
    }
    walls
}
