//! One wall, and what it shares with the others of its shape.

use core::cmp::Ordering;

use bevy::math::{DVec2, Rect, Vec2};

use super::{
    Fill,
    exact::{orient, same_side},
};

/// The largest coordinate of a wall or a view point. Sums of a few still fit an `f32`.
pub const MAX_COORDINATE: f32 = 1e36;

/// The slack in steps of `f32`. Placing two tiles under a rotated parent parts them by up to five.
const SLACK_STEPS: f32 = 8.0;

/// How far a box of the index reaches past its walls, in slacks. It is twice what is needed, so that
/// rounding the sums cannot take any of that away.
pub(crate) const BOX_MARGIN: f32 = 2.0;

/// Whether a point is finite and within [`MAX_COORDINATE`].
#[inline]
pub(crate) fn is_usable(point: Vec2) -> bool {
    point.abs().cmple(Vec2::splat(MAX_COORDINATE)).all()
}

/// Whether two boxes overlap or touch.
#[inline]
pub(crate) fn boxes_meet(a: Rect, b: Rect) -> bool {
    (a.min.cmple(b.max) & b.min.cmple(a.max)).all()
}

/// The bits of a point, to compare or hash it in one step. No wall has a coordinate of -0.
#[inline(always)]
pub(crate) fn bits(point: Vec2) -> u64 {
    u64::from(point.x.to_bits()) | u64::from(point.y.to_bits()) << 32
}

/// A hash of a point, whose top bits are the best.
#[inline(always)]
pub(crate) fn hash(point: Vec2) -> u64 {
    (bits(point) ^ bits(point) >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// How wide a crack rounding can leave between shapes placed with numbers up to `magnitude`.
pub(crate) fn slack_at(magnitude: f32) -> f32 {
    SLACK_STEPS * ulp(magnitude.min(MAX_COORDINATE))
}

/// The distance from a number that is not negative to the next `f32`.
#[inline]
pub(crate) fn ulp(magnitude: f32) -> f32 {
    magnitude.next_up() - magnitude
}

/// What the wall from `a` to `b` adds to the number of times that an outline winds round `point`:
/// ±1 if it crosses the ray from there that runs just below +X.
pub(crate) fn winding_about(point: DVec2, a: DVec2, b: DVec2) -> i32 {
    let rise = i32::from(b.y >= point.y) - i32::from(a.y >= point.y);
    if rise != 0 && same_side(orient(a, b, point), rise.into()) { rise } else { 0 }
}

/// The point from `a` to `b` that is nearest to `point`. An end is returned bit for bit.
#[inline]
pub(crate) fn nearest_on(a: DVec2, b: DVec2, point: DVec2) -> DVec2 {
    match (b - a).dot(point - a) / a.distance_squared(b) {
        t if t >= 1.0 => b,
        t if t > 0.0 => a + (b - a) * t,
        _ => a,
    }
}

/// Names the shape that a wall belongs to. The plugin uses `Entity`.
///
/// The order settles which of two identical walls is the one that is seen.
pub trait Owner: Copy + Ord {}

impl<T: Copy + Ord> Owner for T {}

/// The viewers that a wall blocks, by the side of it that they are on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Blocks {
    /// Those on either side.
    #[default]
    Both,
    /// Those on its left. Under [`Fill::Left`] they are inside the shape.
    Left,
    /// Those on its right.
    Right,
}

/// All that the index needs to know of a shape, apart from its [`Outline`](super::Outline).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface<O> {
    /// Whose walls they are.
    pub owner: O,
    /// A bit mask. The walls block when it shares a bit with the [`Filter`](super::Filter)'s.
    pub layers: u32,
    /// Whether the walls block one way or both.
    pub blocks: Blocks,
    /// The largest number that went into placing the shape, such as a far parent's translation.
    /// The slack follows this or the largest coordinate, whichever is greater.
    pub magnitude: f32,
    /// A promise that this owner's outlines are all under [`Fill::Left`], and that together they
    /// close and never overlap, as those of a grid do. It makes sweeps among them faster. If it is
    /// untrue, they may miss walls.
    pub is_partition: bool,
}

impl<O> Surface<O> {
    /// Two-sided walls on every layer.
    pub fn new(owner: O) -> Self {
        Self { owner, layers: u32::MAX, blocks: Blocks::Both, magnitude: 0.0, is_partition: false }
    }
}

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
    /// Whether it can hide anything from `eye`, as far as one-way walls go.
    pub fn faces(&self, eye: DVec2) -> bool {
        match self.blocks {
            Blocks::Both => true,
            Blocks::Left => orient(self.a, self.b, eye) >= 0.0,
            Blocks::Right => orient(self.a, self.b, eye) <= 0.0,
        }
    }

    /// Whether a point is exactly on it.
    pub fn holds(&self, point: DVec2) -> bool {
        (point.cmpge(self.a.min(self.b)) & point.cmple(self.a.max(self.b))).all()
            && orient(self.a, self.b, point) == 0.0
    }

    /// Whether a viewer at `eye` stands on it, and so sees only away from its solid side.
    #[inline]
    pub fn carries(&self, eye: DVec2) -> bool {
        self.fill != Fill::None && self.is_within_slack(eye)
    }

    #[inline]
    pub fn is_within_slack(&self, point: DVec2) -> bool {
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
        let by_place = ends(self).partial_cmp(&ends(other)).unwrap_or(Ordering::Equal);
        by_place.then(self.owner.cmp(&other.owner)).then(self.slack.total_cmp(&other.slack))
    }
}
