//! The wall index: shapes are cut into short runs of connected walls, which a wide tree holds.

mod along;
mod edit;
mod node;
mod run;
mod slab;
mod store;
mod tree;
mod triangulation;
mod winding;

use std::sync::Arc;

use bevy::math::{Ray2d, Rect, Vec2, primitives::Segment2d};

pub use self::edit::IndexEdit;
pub(crate) use self::{
    along::Track,
    node::{Node, WIDTH, first_lanes, lanes, lanes_at_once},
    run::Run,
    store::{History, Shape, WallStore},
    tree::Tree,
    triangulation::{Link, Portal, Triangulation},
    winding::Winding,
};
use super::{Filter, Owner, RayHit};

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
pub struct WallIndex<O> {
    /// Regions hold weak links to this, which an edit cuts. So an edit copies nothing.
    store: Arc<WallStore<O>>,
}

impl<O> Default for WallIndex<O> {
    fn default() -> Self {
        Self { store: Arc::default() }
    }
}

impl<O: Owner> WallIndex<O> {
    /// Starts a batch of changes. One batch of many shapes is faster than many of one.
    pub fn edit(&mut self) -> IndexEdit<'_, O> {
        IndexEdit::new(&mut self.store)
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
        self.store.walls_of(shape.0).map(|wall| Segment2d::new(wall.a.as_vec2(), wall.b.as_vec2()))
    }

    /// Whether nothing is in the way from one point to another. With two-sided walls, swapping the
    /// points never changes the answer.
    ///
    /// A thin wall that either point is exactly on is not in the way, and a point on the edge of a
    /// filled shape counts as just outside it. A line passes a corner that it only grazes, but not
    /// a gap that is no wider than the slack.
    pub fn is_clear(&self, from: Vec2, to: Vec2, filter: Filter<O>) -> bool {
        self.store.is_clear(from, to, filter)
    }

    /// The first wall that stops a ray within `max_distance`, which may be infinite. There is one
    /// exactly when the line to the ray's end is not [clear](Self::is_clear).
    ///
    /// A ray that starts on the edge of a filled shape and points into it stops at distance zero.
    pub fn cast_ray(&self, ray: Ray2d, max_distance: f32, filter: Filter<O>) -> Option<RayHit<O>> {
        self.store.cast_ray(ray, max_distance, filter)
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
