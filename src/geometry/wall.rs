//! One wall, as queries read it from the index.

use core::cmp::Ordering;

use bevy::math::{DVec2, Rect, primitives::Segment2d};

use super::{
    arithmetic::{orient, same_side},
    plane::{corners_of, nearest_on},
    surface::{Blocks, Fill, Owner},
};

/// One segment of a shape, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wall<O> {
    pub a: DVec2,
    pub b: DVec2,
    pub owner: O,
    /// Gaps up to this wide are rounding, and shut.
    pub slack: f64,
    pub blocks: Blocks,
    pub fill: Fill,
}

impl<O: Owner> Wall<O> {
    pub fn segment(&self) -> Segment2d {
        Segment2d::new(self.a.as_vec2(), self.b.as_vec2())
    }

    /// Whether it can hide anything from `eye`, as far as one-way walls go.
    pub fn faces(&self, eye: DVec2) -> bool {
        match self.blocks {
            Blocks::Both => true,
            Blocks::Left => orient(self.a, self.b, eye) >= 0.0,
            Blocks::Right => orient(self.a, self.b, eye) <= 0.0,
        }
    }

    /// Whether it reaches into a box, or to its edge.
    pub fn touches(&self, area: Rect) -> bool {
        // Only the part of the box that is level with the wall matters, and that is finite.
        let [a, b] = self.segment().vertices;
        let shared = Rect { min: area.min.max(a.min(b)), max: area.max.min(a.max(b)) };
        let sides = || corners_of(shared).map(|it| orient(self.a, self.b, it.as_dvec2()));
        shared.min.cmple(shared.max).all()
            && sides().array_windows().any(|[a, b]| !same_side(*a, *b))
    }

    /// Whether a point is exactly on it.
    pub fn holds(&self, point: DVec2) -> bool {
        (point.cmpge(self.a.min(self.b)) & point.cmple(self.a.max(self.b))).all()
            && orient(self.a, self.b, point) == 0.0
    }

    /// Whether it is the edge of a filled shape, and `eye` is on it to within the slack. A viewer
    /// there sees only away from the solid side.
    #[inline]
    pub fn is_incident_to(&self, eye: DVec2) -> bool {
        self.fill != Fill::None && self.is_within_slack(eye)
    }

    #[inline]
    pub fn is_within_slack(&self, point: DVec2) -> bool {
        // A quick test first, with no division.
        let is_by_line = || {
            (self.b - self.a).perp_dot(point - self.a).abs()
                <= 2.0 * self.slack * (self.b - self.a).abs().element_sum()
        };
        is_by_line()
            && nearest_on(self.a, self.b, point).distance_squared(point) <= self.slack * self.slack
    }

    /// An order that does not depend on how walls got into the index.
    pub fn tie(&self, other: &Self) -> Ordering {
        let ends = |wall: &Self| [wall.a.x, wall.a.y, wall.b.x, wall.b.y];
        let by_ends = ends(self).partial_cmp(&ends(other)).unwrap_or(Ordering::Equal);
        by_ends.then(self.owner.cmp(&other.owner)).then(self.slack.total_cmp(&other.slack))
    }
}
