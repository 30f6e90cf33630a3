//! The wall index: shapes are cut into short runs of connected walls, and a BVH holds the runs.

mod edit;
mod gaps;
mod run;
mod store;
mod triangulation;
mod winding;

use std::sync::Arc;

use bevy::math::{Rect, Vec2, Vec3, primitives::Segment2d};
use derive_where::derive_where;

pub use self::edit::IndexEdit;
pub(crate) use self::{
    run::Run,
    store::{History, Shape, WallStore},
    triangulation::{Link, Portal, Triangulation},
    winding::Winding,
};
use super::{Blocks, Fill, Filter, Owner, Surface, Wall};

/// One wall, as [`WallIndex::walls_in`] lists it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallSegment<O> {
    /// In world space.
    pub segment: Segment2d,
    /// Whose wall it is.
    pub owner: O,
    /// Whether it blocks one way or both.
    pub blocks: Blocks,
    /// Whether it is thin or the edge of a solid.
    pub fill: Fill,
}

/// Names a shape in a [`WallIndex`]. Removing the shape uses it up.
#[derive(Debug, PartialEq, Eq)]
pub struct ShapeId(u32);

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
#[derive_where(Default)]
pub struct WallIndex<O> {
    /// Regions hold weak links to this, which an edit cuts. So an edit copies nothing.
    store: Arc<WallStore<O>>,
}

impl<O: Owner> WallIndex<O> {
    /// Starts a batch of changes. One batch of many shapes is faster than many of one.
    pub fn edit(&mut self) -> IndexEdit<'_, O> {
        IndexEdit { store: &mut self.store }
    }

    /// Whether it has no shapes.
    pub(crate) fn is_empty(&self) -> bool {
        self.store.slacks.0 == 0
    }

    /// The walls that shut gaps.
    #[cfg(feature = "render")]
    pub(crate) fn bridges(&self) -> impl Iterator<Item = Segment2d> {
        self.store
            .gaps
            .bridges()
            .flat_map(|shape| self.store.walls_of(shape))
            .map(|it| it.segment())
    }

    /// Removes every shape, but keeps the memory.
    pub(crate) fn clear(&mut self) {
        match Arc::get_mut(&mut self.store) {
            Some(store) => store.clear(),
            None => *self = Self::default(),
        }
    }

    /// The walls of a shape, in no set order.
    pub fn segments(&self, shape: &ShapeId) -> impl Iterator<Item = Segment2d> {
        self.store.walls_of(shape.0).map(|wall| wall.segment())
    }

    /// The walls that touch a box in world space, of those that `filter` chooses. Their order does
    /// not depend on how they were inserted.
    pub fn walls_in(&self, area: Rect, filter: Filter<O>) -> Vec<WallSegment<O>> {
        let mut walls = self.store.walls_touching(area, filter);
        walls.sort_unstable_by(|a, b| a.0.tie(&b.0));
        let segment = |(wall @ Wall { owner, blocks, fill, .. }, _)| WallSegment {
            segment: wall.segment(),
            owner,
            blocks,
            fill,
        };
        walls.into_iter().map(segment).collect()
    }

    /// Whether [`walls_in`](Self::walls_in) would list any.
    pub(crate) fn has_walls_in(&self, area: Rect, filter: Filter<O>) -> bool {
        self.store.bvh.any(area, |run, _| {
            let run = &self.store.runs[run];
            self.store.admits(run, filter)
                && self.store.walls_in(run).any(|wall| wall.touches(area))
        })
    }

    /// Visits the full walls that may be in a box. Each comes with its owner, and with whether it is the side of a
    /// two-sided solid, which is then on its left, and whether it has a top.
    #[cfg(feature = "render")]
    pub(crate) fn for_each_side(
        &self,
        area: Rect,
        filter: Filter<O>,
        mut visit: impl FnMut([Vec2; 2], O, [bool; 2]),
    ) {
        let store = &*self.store;
        store.runs_in(area, |run| {
            for wall in store.walls_in(run).filter(|_| store.admits(run, filter)) {
                let is_solid_at = |side: f64| {
                    let point = wall.a.midpoint(wall.b)
                        + (wall.b - wall.a).perp().normalize() * wall.slack * side;
                    store.winding(run.shape, point, |_| true) % 2 != 0
                };
                // A shape may have parts with no width, which are solid on neither side.
                let by_winding =
                    || Some(is_solid_at(1.0)).filter(|is_left| *is_left != is_solid_at(-1.0));
                let is_filled = wall.fill != Fill::None && wall.blocks == Blocks::Both;
                let is_left =
                    is_filled.then(|| store.is_left_solid(run).or_else(by_winding)).flatten();
                let ([a, b], is_solid, is_reversed) =
                    (wall.segment().vertices, is_left.is_some(), is_left == Some(false));
                visit(
                    if is_reversed { [b, a] } else { [a, b] },
                    wall.owner,
                    [is_solid, store.shapes[run.shape].surface.top.is_finite()],
                );
            }
        });
    }

    /// What the glass on a line lets through.
    pub(crate) fn tint(&self, from: Vec2, to: Vec2, filter: Filter<O>) -> Vec3 {
        self.store.passage_between(from, to, filter).map_or(Vec3::ONE, |passage| passage.tint)
    }

    /// Whether a wall that may be partial may be in a box, of those whose surfaces `picks` picks.
    #[inline]
    pub(crate) fn has_partial_walls_in(
        &self,
        area: Rect,
        picks: impl Fn(&Surface<O>) -> bool,
    ) -> bool {
        let WallStore { partial_bvh, runs, shapes, .. } = &*self.store;
        partial_bvh.any(area, |run, _| picks(&shapes[runs[run].shape].surface))
    }

    /// A box round all the walls.
    pub(crate) fn extent(&self) -> Rect {
        self.store.bvh.bounds()
    }

    /// Whether a wall of this owner may come within its slack of a box.
    pub(crate) fn may_have_walls_of(&self, owner: O, area: Rect) -> bool {
        let WallStore { bvh, runs, shapes, .. } = &*self.store;
        bvh.any(area, |run, _| shapes[runs[run].shape].surface.owner == owner)
    }

    /// Whether `point` is inside a filled shape whose paths are closed, and not within slack of its
    /// edge.
    pub(crate) fn encloses(&self, shape: &ShapeId, point: Vec2) -> bool {
        self.store.encloses(shape.0, point)
    }

    /// A box that holds a shape and its slack.
    pub(crate) fn bounds(&self, shape: &ShapeId) -> Rect {
        self.store.shapes[shape.0].bounds
    }

    pub(crate) fn shared(&self) -> &Arc<WallStore<O>> {
        &self.store
    }
}
