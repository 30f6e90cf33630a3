//! What a [`WallIndex`](super::WallIndex) holds, and the ways in which queries read it.

use bevy::math::{DVec2, Rect, Vec2};

use super::{Run, Tree, Triangulation, slab::Slab};
use crate::geometry::{
    Fill, Filter, Owner, Surface,
    wall::{Wall, winding_about},
};

/// What the walls of one outline share.
#[derive(Clone, Debug)]
pub(crate) struct Shape<O> {
    pub surface: Surface<O>,
    pub fill: Fill,
    pub slack: f32,
    /// The union of its runs' boxes.
    pub bounds: Rect,
    /// How many walls it has, if they are all one path.
    pub single_path: Option<u32>,
    pub history: History,
    pub(super) first_run: Option<u32>,
}

/// What has last happened to a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum History {
    Inserted,
    /// It was replaced or removed. It is likely to move again, so it is not worth triangulating.
    Moved,
    /// It is as it was when a [`Triangulation`] was last made round it.
    Settled,
}

#[derive(Clone, Debug)]
pub(crate) struct WallStore<O> {
    pub tree: Tree,
    pub runs: Slab<Run>,
    pub shapes: Slab<Shape<O>>,
    pub triangulation: Option<Triangulation>,
    /// The number of shapes, and the sum of the bits of their slacks.
    pub(super) slacks: (u64, u64),
    /// The path that is being cut into runs.
    pub(super) path: Vec<Vec2>,
}

impl<O> Default for WallStore<O> {
    fn default() -> Self {
        Self {
            tree: Tree::default(),
            runs: Slab::default(),
            shapes: Slab::default(),
            path: Vec::new(),
            triangulation: None,
            slacks: (0, 0),
        }
    }
}

impl<O: Owner> WallStore<O> {
    pub(super) fn clear(&mut self) {
        let Self { tree, runs, shapes, triangulation, slacks, path: _ } = self;
        tree.clear();
        runs.clear();
        shapes.clear();
        (*triangulation, *slacks) = Default::default();
    }

    /// Whether `point` is inside a filled shape whose paths are closed, and not within slack of its
    /// edge.
    pub fn encloses(&self, shape: u32, point: Vec2) -> bool {
        let Shape { fill, bounds, .. } = self.shapes[shape];
        if fill == Fill::None || !bounds.contains(point) {
            return false;
        }
        let mut is_on_edge = false;
        let winding = self.winding(shape, point.as_dvec2(), |wall| {
            is_on_edge |= wall.carries(point.as_dvec2());
            true
        });
        fill.is_solid(winding) && !is_on_edge
    }

    /// How many times the walls of a shape that `counts` picks wind round a point. It is asked of
    /// every wall that is near the point, or near the ray from there along +X.
    pub fn winding(
        &self,
        shape: u32,
        point: DVec2,
        mut counts: impl FnMut(&Wall<O>) -> bool,
    ) -> i32 {
        let (min, mut winding) = (point.as_vec2(), 0);
        self.runs_in(Rect { min, max: min.with_x(self.shapes[shape].bounds.max.x) }, |run| {
            if run.shape == shape {
                let walls = self.walls_in(run).filter(&mut counts);
                winding += walls.map(|wall| winding_about(point, wall.a, wall.b)).sum::<i32>();
            }
        });
        winding
    }

    /// About the geometric mean of the shapes' slacks, which a few strays cannot move far.
    pub fn typical_slack(&self) -> f32 {
        f32::from_bits((self.slacks.1 / self.slacks.0.max(1)) as u32)
    }

    #[inline(always)]
    pub fn wall(&self, run: &Run, lane: usize) -> Wall<O> {
        let Shape { surface, fill, slack, .. } = &self.shapes[run.shape];
        Wall {
            a: run.point(lane).as_dvec2(),
            b: run.point(lane + 1).as_dvec2(),
            owner: surface.owner,
            slack: f64::from(*slack),
            blocks: surface.blocks,
            fill: *fill,
        }
    }

    pub fn walls_in(&self, run: &Run) -> impl Iterator<Item = Wall<O>> {
        (0..run.walls.into()).map(move |lane| self.wall(run, lane))
    }

    pub fn walls_of(&self, shape: u32) -> impl Iterator<Item = Wall<O>> {
        self.runs_of(shape).flat_map(|run| self.walls_in(run))
    }

    pub(super) fn runs_of(&self, shape: u32) -> impl Iterator<Item = &Run> {
        let run = |id: Option<u32>| id.map(|id| &self.runs[id]);
        core::iter::successors(
            run(self.shapes[shape].first_run),
            move |previous| run(previous.next),
        )
    }

    #[inline(always)]
    pub fn admits(&self, run: &Run, filter: Filter<O>) -> bool {
        filter.admits(&self.shapes[run.shape].surface)
    }

    /// Visits the runs that may be within their slack of `area`.
    pub fn runs_in(&self, area: Rect, mut visit: impl FnMut(&Run)) {
        self.tree.for_each(area, |run, _| visit(&self.runs[run]));
    }
}
