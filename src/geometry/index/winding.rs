//! Which loops are simple, and which side of one an eye is on.
//!
//! Of a simple loop only the walls that have the eye's side toward it can be seen. Knowing that
//! halves the work of a sweep, and changes no result.

use bevy::math::{DVec2, Rect, Vec2, primitives::Segment2d};
use smallvec::SmallVec;

use super::{
    run::{RUN_WALLS, Run},
    store::WallStore,
};
use crate::geometry::{
    Fill, Intersection, Owner,
    arithmetic::{orient, same_side},
    bvh::ThickRay,
    intersect::intersect,
    plane::{box_round, boxes_meet},
};

/// The check gives up after this many comparisons of boxes for each wall, as it only buys speed.
const EFFORT: usize = 32;

/// The way that a loop runs round its inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Winding {
    Clockwise,
    CounterClockwise,
}

/// The winding of a path with no repeated neighbours, if it is a loop that never touches itself.
pub(super) fn simple_winding(path: &[Vec2]) -> Option<Winding> {
    let walls = path.len() - 1;
    if walls < 3 || path[0] != path[walls] || may_touch_itself(path) {
        return None;
    }
    // A simple loop turns the way it winds at its lowest corner.
    let corner = (1..walls).fold(0, |low, i| {
        if (path[i].y, path[i].x) < (path[low].y, path[low].x) { i } else { low }
    });
    let before = corner.checked_sub(1).unwrap_or(walls - 1);
    match orient(path[before].as_dvec2(), path[corner].as_dvec2(), path[corner + 1].as_dvec2()) {
        0.0 => None,
        bend if bend > 0.0 => Some(Winding::CounterClockwise),
        _ => Some(Winding::Clockwise),
    }
}

fn may_touch_itself(path: &[Vec2]) -> bool {
    let walls = path.len() - 1;
    let walls_touch = |i: usize, j: usize| {
        let (a, b, c, d) = (path[i], path[i + 1], path[j], path[j + 1]);
        boxes_meet(Rect::from_corners(a, b), Rect::from_corners(c, d))
            && j - i < walls - 1
            && intersect(Segment2d::new(a, b), Segment2d::new(c, d)) != Intersection::None
    };
    // Each is the first wall of a stretch.
    let stretches_touch = |first: usize, second: usize| {
        let (first, second) = (first.min(second), first.max(second));
        (first..walls.min(first + RUN_WALLS))
            .any(|i| (second.max(i + 2)..walls.min(second + RUN_WALLS)).any(|j| walls_touch(i, j)))
    };
    if walls <= RUN_WALLS {
        return stretches_touch(0, 0);
    }

    let bounds = |first| box_round(path[first..=walls.min(first + RUN_WALLS)].iter().copied());
    let mut stretches: SmallVec<[_; 8]> =
        (0..walls).step_by(RUN_WALLS).map(|first| (bounds(first), first)).collect();
    stretches.sort_unstable_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x));
    let pairs = stretches.iter().enumerate().flat_map(|(index, first)| {
        stretches[index..]
            .iter()
            .take_while(|second| second.0.min.x <= first.0.max.x)
            .map(move |second| (first, second))
    });
    pairs.enumerate().any(|(work, (a, b))| {
        work > EFFORT * walls || (boxes_meet(a.0, b.0) && stretches_touch(a.1, b.1))
    })
}

impl<O: Owner> WallStore<O> {
    /// Which side of a run's walls is solid, if it is filled and that is known.
    pub(crate) fn is_left_solid(&self, run: &Run) -> Option<bool> {
        let shape = &self.shapes[run.shape];
        match shape.fill {
            Fill::None => None,
            Fill::Left => Some(true),
            Fill::EvenOdd => {
                shape.single_path.and(run.winding).map(|it| it == Winding::CounterClockwise)
            }
        }
    }

    /// Whether `eye` is on the left of the boundary that `near` is part of, or `None` if it is on
    /// it. `belongs` picks the boundary's runs, which must never cross.
    pub(crate) fn is_left_of(
        &self,
        eye: DVec2,
        near: &Run,
        belongs: impl Fn(&Run) -> bool,
    ) -> Option<bool> {
        // It is on the same side as of any one wall, but for each wall that comes between.
        let wall = self.walls_in(near).find(|wall| orient(wall.a, wall.b, eye) != 0.0)?;
        let (goal, mut is_left) =
            (wall.a.midpoint(wall.b), Some(orient(wall.a, wall.b, eye) > 0.0));
        let length = eye.distance(goal);
        let ray = ThickRay::new(eye, (goal - eye) / length, 0.0);
        self.along(&ray, length, None, &mut |run, lane| {
            let other = self.wall(run, lane);
            let straddles =
                || (orient(eye, goal, other.a) > 0.0) != (orient(eye, goal, other.b) > 0.0);
            if belongs(run) && other.holds(eye) {
                is_left = None;
            } else if belongs(run) && other != wall && straddles() {
                let [start, end] = [eye, goal].map(|point| orient(other.a, other.b, point));
                if !same_side(start, end) {
                    is_left = is_left.filter(|_| end != 0.0).map(|is_left| !is_left);
                }
            }
            None
        });
        is_left
    }
}
