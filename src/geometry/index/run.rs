//! The leaves of the index: short runs of connected walls.

use bevy::math::{Rect, Vec2, primitives::Segment2d, vec2};

use super::node::WIDTH;
use crate::geometry::{Intersection, exact::orient, intersect};

/// The most walls in a run: its points fill one vector.
pub(super) const RUN_WALLS: usize = WIDTH - 1;

/// The most walls of a loop that is checked for being simple. The check is quadratic, and only
/// buys speed.
const MAX_CHECKED_WALLS: usize = 128;

/// Up to seven walls, end to end.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    /// The points. The last one is repeated to fill the lanes.
    pub x: [f32; WIDTH],
    pub y: [f32; WIDTH],
    pub walls: u8,
    /// Set when the run is part of a simple loop, whose far side is hidden from outside.
    pub winding: Option<Winding>,
    pub shape: u32,
    /// The next run of the same shape.
    pub(super) next: Option<u32>,
}

/// The way that a loop runs round its inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Winding {
    Clockwise,
    CounterClockwise,
}

impl Run {
    pub(super) fn new(
        points: &[Vec2],
        winding: Option<Winding>,
        shape: u32,
        next: Option<u32>,
    ) -> Self {
        let point = |lane: usize| points[lane.min(points.len() - 1)];
        Self {
            x: core::array::from_fn(|lane| point(lane).x),
            y: core::array::from_fn(|lane| point(lane).y),
            walls: points.len() as u8 - 1,
            winding,
            shape,
            next,
        }
    }

    #[inline(always)]
    pub fn point(&self, lane: usize) -> Vec2 {
        vec2(self.x[lane % WIDTH], self.y[lane % WIDTH])
    }

    /// Its box, with room for `slack` all round.
    pub(super) fn bounds(&self, slack: f32) -> Rect {
        let Rect { min, max } =
            (0..WIDTH).fold(Rect::EMPTY, |all, lane| all.union_point(self.point(lane)));
        // Twice the slack, so that rounding these sums cannot take any of it away.
        Rect { min: min - 2.0 * slack, max: max + 2.0 * slack }
    }
}

/// The winding of a path with no repeated neighbours, if it is a loop that never touches itself.
pub(super) fn simple_winding(path: &[Vec2]) -> Option<Winding> {
    let walls = path.len() - 1;
    if !(3..=MAX_CHECKED_WALLS).contains(&walls) || path[0] != path[walls] {
        return None;
    }
    let touch = |i: usize, j: usize| {
        let (a, b, c, d) = (path[i], path[i + 1], path[j], path[j + 1]);
        let boxes_touch = (a.min(b).cmple(c.max(d)) & c.min(d).cmple(a.max(b))).all();
        boxes_touch && intersect(Segment2d::new(a, b), Segment2d::new(c, d)) != Intersection::None
    };
    if (2..walls).any(|j| (usize::from(j == walls - 1)..j - 1).any(|i| touch(i, j))) {
        return None;
    }
    // A simple loop turns the way it winds at its lowest corner.
    let corner = (1..walls).fold(0, |low, i| {
        if (path[i].y, path[i].x) < (path[low].y, path[low].x) { i } else { low }
    });
    let [a, b, c] = [(corner + walls - 1) % walls, corner, corner + 1].map(|i| path[i].as_dvec2());
    match orient(a, b, c) {
        0.0 => None,
        bend if bend > 0.0 => Some(Winding::CounterClockwise),
        _ => Some(Winding::Clockwise),
    }
}
