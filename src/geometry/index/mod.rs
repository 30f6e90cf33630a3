//! The wall index: shapes are cut into short runs of connected walls, which a wide tree holds.

mod along;
mod edit;
mod node;
mod run;
mod slab;
mod tree;
mod triangulation;
mod winding;

use bevy::math::{Rect, Vec2, primitives::Segment2d};

pub use self::edit::IndexEdit;
use self::slab::Slab;
pub(crate) use self::{
    along::Track,
    node::{Node, WIDTH, first_lanes, lanes, lanes_at_once},
    run::Run,
    tree::Tree,
    triangulation::{Link, Portal, Triangulation},
    winding::Winding,
};
use super::{
    Fill, Filter, Owner, Surface,
    wall::{Wall, winding_about},
};

/// Names a shape in a [`WallIndex`]. Removing the shape uses it up.
#[derive(Debug, PartialEq, Eq)]
pub struct ShapeId(u32);

/// What the walls of one outline share.
#[derive(Clone, Debug)]
pub(crate) struct Shape<O> {
    pub surface: Surface<O>,
    pub fill: Fill,
    pub slack: f32,
    /// The union of its runs' boxes.
    pub bounds: Rect,
    /// Whether it is a single path of several runs.
    pub is_one_long_path: bool,
    pub history: History,
    first_run: Option<u32>,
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

/// Every wall of a scene, ready for sweeps and rays. Shapes are inserted, moved and removed in
/// place, and no answer depends on the order in which that happened.
///
/// ```
/// use bevy::math::prelude::*;
/// use bevy_visibility_2d::geometry::{Filter, Outline, Surface, WallIndex};
///
/// let mut walls = WallIndex::default();
/// let shut = Outline::polyline([vec2(1., -1.), vec2(1., 1.)]);
/// let door = walls.edit().insert(&shut, Surface::new("door"));
/// assert!(!walls.is_clear(Vec2::ZERO, vec2(2., 0.), Filter::default()));
///
/// let open = Outline::polyline([vec2(1., -1.), vec2(3., -1.)]);
/// walls.edit().replace(&door, &open, Surface::new("door"));
/// assert!(walls.is_clear(Vec2::ZERO, vec2(2., 0.), Filter::default()));
/// ```
#[derive(Clone, Debug)]
pub struct WallIndex<O> {
    pub(crate) tree: Tree,
    pub(crate) runs: Slab<Run>,
    pub(crate) shapes: Slab<Shape<O>>,
    pub(crate) triangulation: Option<Triangulation>,
    /// The number of shapes, and the sum of the bits of their slacks.
    slacks: (u64, u64),
    /// The path that is being cut into runs.
    path: Vec<Vec2>,
}

impl<O> Default for WallIndex<O> {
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

impl<O: Owner> WallIndex<O> {
    /// Starts a batch of changes. One batch of many shapes is faster than many of one.
    pub fn edit(&mut self) -> IndexEdit<'_, O> {
        IndexEdit(self)
    }

    /// Removes every shape, but keeps the memory.
    pub(crate) fn clear(&mut self) {
        let Self { tree, runs, shapes, triangulation, slacks, path: _ } = self;
        tree.clear();
        runs.clear();
        shapes.clear();
        (*triangulation, *slacks) = Default::default();
    }

    /// The walls of a shape, in no set order.
    pub fn segments(&self, shape: &ShapeId) -> impl Iterator<Item = Segment2d> {
        self.walls_of(shape.0).map(|wall| Segment2d::new(wall.a.as_vec2(), wall.b.as_vec2()))
    }

    /// Whether `point` is inside a filled shape whose paths are closed, and not within slack of its
    /// edge.
    pub(crate) fn encloses(&self, shape: &ShapeId, point: Vec2) -> bool {
        self.holds(shape.0, point)
    }

    pub(crate) fn holds(&self, shape: u32, point: Vec2) -> bool {
        let Shape { fill, bounds, .. } = self.shapes[shape];
        let windings =
            self.walls_of(shape).map(|wall| winding_about(point.as_dvec2(), wall.a, wall.b));
        fill != Fill::None
            && bounds.contains(point)
            && fill.is_solid(windings.sum())
            && !self.walls_of(shape).any(|wall| wall.carries(point.as_dvec2()))
    }

    /// About the geometric mean of the shapes' slacks, which a few strays cannot move far.
    pub(crate) fn typical_slack(&self) -> f32 {
        f32::from_bits((self.slacks.1 / self.slacks.0.max(1)) as u32)
    }

    /// A box that holds a shape and its slack.
    pub(crate) fn bounds(&self, shape: &ShapeId) -> Rect {
        self.shapes[shape.0].bounds
    }

    #[inline(always)]
    pub(crate) fn wall(&self, run: &Run, lane: usize) -> Wall<O> {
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

    pub(crate) fn walls_in(&self, run: &Run) -> impl Iterator<Item = Wall<O>> {
        (0..run.walls.into()).map(move |lane| self.wall(run, lane))
    }

    pub(crate) fn walls_of(&self, shape: u32) -> impl Iterator<Item = Wall<O>> {
        self.runs_of(shape).flat_map(|run| self.walls_in(run))
    }

    fn runs_of(&self, shape: u32) -> impl Iterator<Item = &Run> {
        let run = |id: Option<u32>| id.map(|id| &self.runs[id]);
        core::iter::successors(
            run(self.shapes[shape].first_run),
            move |previous| run(previous.next),
        )
    }

    #[inline(always)]
    pub(crate) fn admits(&self, run: &Run, filter: Filter<O>) -> bool {
        filter.admits(&self.shapes[run.shape].surface)
    }

    /// Visits the runs that may be within their slack of `area`.
    pub(crate) fn runs_in(&self, area: Rect, mut visit: impl FnMut(&Run)) {
        self.tree.for_each(area, |run, _| visit(&self.runs[run]));
    }
}
