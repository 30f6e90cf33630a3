//! Lines of sight: the one predicate that says whether two points see each other.
//!
//! Rays are built on it, and a [`Region`](super::Region) defers to it for any point that its cones
//! find too close to call. It treats both ends of a line alike, so sight is mutual.
//!
//! Nearly every line is settled at once: a wall crosses it squarely, or none comes within its
//! slack. What is left is a near tie, which rounding must not decide. [`nearby`] collects the walls
//! that take part in it, and [`cover`] says whether they leave a way through.

mod cover;
mod nearby;
mod ray;

use core::cmp::Ordering;

use bevy::math::{DVec2, Ray2d, Vec2};

use self::nearby::{Nearby, Wanted};
pub use self::ray::RayHit;
use super::{
    Filter, Owner, Wall, WallIndex, WallStore,
    arithmetic::{orient, same_side},
    plane::{is_usable, nearest_on},
};

impl<O: Owner> WallIndex<O> {
    /// Whether nothing is in the way from one point to another. With two-sided walls, swapping the
    /// points never changes the answer.
    ///
    /// A thin wall that either point is exactly on is not in the way, and a point on the edge of a
    /// filled shape counts as just outside it. A line passes a corner that it only grazes, but not
    /// a gap that is no wider than the slack.
    pub fn is_clear(&self, from: Vec2, to: Vec2, filter: Filter<O>) -> bool {
        self.shared().is_clear(from, to, filter)
    }

    /// The first wall that stops a ray within `max_distance`, which may be infinite. There is one
    /// exactly when the line to the ray's end is not [clear](Self::is_clear).
    ///
    /// A ray that starts on the edge of a filled shape and points into it stops at distance zero. It stays
    /// level, at the height of the filter's eye.
    pub fn cast_ray(&self, ray: Ray2d, max_distance: f32, filter: Filter<O>) -> Option<RayHit<O>> {
        let (store, [height, _]) = (self.shared(), filter.heights());
        let filter = filter.with_heights(height, height);
        let hit = store.cast_ray(ray, max_distance, filter);
        if !store.has_partial_walls() || max_distance.is_nan() {
            return hit;
        }
        store.lose_ray(ray, hit.map_or(max_distance, |hit| hit.distance), filter).or(hit)
    }
}

impl<O: Owner> WallStore<O> {
    pub fn is_clear(&self, from: Vec2, to: Vec2, filter: Filter<O>) -> bool {
        self.passes_full_walls(from, to, filter)
            && (from == to
                || !self.passage_between(from, to, filter).is_some_and(|it| it.is_hidden()))
    }

    /// The same, as though there were no partial walls.
    pub fn passes_full_walls(&self, from: Vec2, to: Vec2, filter: Filter<O>) -> bool {
        if !is_usable(from) || !is_usable(to) {
            return false;
        }
        from == to || {
            let line = Line::new(from.as_dvec2(), to.as_dvec2());
            let mut nearby = Nearby::new();
            self.follow(&line, 0.0, filter, Wanted::Any, &mut nearby).is_none()
                && (nearby.is_empty() || self.covers(&line, &nearby, filter).leave_a_way())
        }
    }
}

/// A wall in the way of a line, and how far along the line that is.
#[derive(Clone, Copy)]
struct Obstacle<O> {
    wall: Wall<O>,
    distance: f64,
}

impl<O: Owner> Obstacle<O> {
    /// Which comes first along the line.
    fn order(&self, other: &Self) -> Ordering {
        self.distance.total_cmp(&other.distance).then_with(|| self.wall.tie(&other.wall))
    }
}

/// The line from an eye to the point that it looks at.
struct Line {
    start: DVec2,
    end: DVec2,
    unit: DVec2,
    length: f64,
}

impl Line {
    #[inline]
    fn new(start: DVec2, end: DVec2) -> Self {
        let length = start.distance(end);
        Self { start, end, unit: (end - start) / length, length }
    }

    /// How far a point is to the left of it. The sign is exact.
    #[inline]
    fn offset(&self, point: DVec2) -> f64 {
        orient(self.start, self.end, point) / self.length
    }

    /// How far from the start a point is level with it.
    #[inline]
    fn along(&self, point: DVec2) -> f64 {
        self.unit.dot(point - self.start)
    }

    /// Whether a point is level with some part of it that is more than `margin` from both ends.
    fn is_alongside(&self, point: DVec2, margin: f64) -> bool {
        self.along(point) > margin && self.unit.dot(self.end - point) > margin
    }

    /// Whether the segment from `a` to `b` crosses or touches it, other than at its ends. This is
    /// exact.
    #[inline]
    fn meets(&self, a: DVec2, b: DVec2) -> bool {
        !same_side(orient(self.start, self.end, a), orient(self.start, self.end, b))
            && same_side(orient(self.start, a, b), -orient(self.end, a, b))
    }

    /// How far along it a wall that it [meets](Self::meets) is.
    fn distance_to<O>(&self, wall: &Wall<O>) -> f64 {
        let (way, a, b) = (wall.b - wall.a, self.along(wall.a), self.along(wall.b));
        let distance = (wall.a - self.start).perp_dot(way) / self.unit.perp_dot(way);
        // For a wall that is nearly parallel, rounding could put that anywhere.
        distance.max(a.min(b)).min(a.max(b)).clamp(0.0, self.length)
    }

    /// Whether a wall comes within `reach` of the part of it from the start to `until`.
    fn passes<O>(&self, wall: &Wall<O>, until: DVec2, reach: f64) -> bool {
        let is_near =
            |a, b, point| nearest_on(a, b, point).distance_squared(point) <= reach * reach;
        [wall.a, wall.b].into_iter().any(|end| is_near(self.start, until, end))
            || [self.start, until].into_iter().any(|end| is_near(wall.a, wall.b, end))
    }
}
