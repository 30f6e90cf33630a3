//! Finds the walls that have a say in one line of sight.

use smallvec::SmallVec;

use super::{Line, Obstacle};
use crate::geometry::{
    Blocks, Fill, Filter, Owner, Run, Wall, WallStore, arithmetic::orient, bvh::ThickRay,
    index::Winding,
};

/// A near tie can involve walls up to this many slacks from the line: one for a corner that is
/// grazed, and two for a crack between that corner and a [spoke](crate::geometry::incidence).
const TIE_WIDTH: f64 = 3.0;

/// Which of the walls that cross a line squarely is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Any,
    First,
}

/// A wall that crosses a line squarely: both its ends are more than its slack to the side.
pub(super) struct Crossing<O> {
    pub obstacle: Obstacle<O>,
    /// Whether the line is known to go into a filled shape there, and not out of one.
    pub enters_solid: bool,
}

/// The walls that come close to a line, short of any [`Crossing`]. Usually there is none.
pub(super) type Nearby<O> = SmallVec<[Wall<O>; 8]>;

impl<O: Owner> WallStore<O> {
    /// Finds a line's crossing, if it has one. It also lists the other `walls` that have a say in
    /// the line, and at least those within `width` of it.
    #[inline]
    pub(super) fn follow(
        &self,
        line: &Line,
        mut width: f64,
        filter: Filter<O>,
        wanted: Wanted,
        walls: &mut Nearby<O>,
    ) -> Option<Crossing<O>> {
        // How far to look depends on the slack of what is found, so look again until it is enough.
        loop {
            let crossing = self.within(width, line, filter, wanted, walls);
            let needed = walls.iter().fold(0.0, |most, wall| wall.slack.max(most)) * TIE_WIDTH;
            if needed <= width {
                return crossing;
            }
            width = needed;
        }
    }

    /// The same, for only the walls that come within `width` and their own slack of the line.
    #[inline]
    fn within(
        &self,
        width: f64,
        line: &Line,
        filter: Filter<O>,
        wanted: Wanted,
        walls: &mut Nearby<O>,
    ) -> Option<Crossing<O>> {
        let mut first: Option<Crossing<O>> = None;
        walls.clear();
        let ray = ThickRay::new(line.start, line.unit, width);
        self.along(&ray, line.length, Some(filter), &mut |run, lane| {
            let wall = self.wall(run, lane);
            let [a, b] = [wall.a, wall.b].map(|end| line.along(end));
            let limit = first.as_ref().map_or(line.length, |first| first.obstacle.distance);
            // Twice the reach leaves room for rounding.
            let margin = 2.0 * (wall.slack + width) + limit * f64::from(f32::EPSILON);
            if (a.min(b) - limit).max(-a.max(b)) > margin {
                return None;
            }
            if !line.is_crossed_squarely(&wall) {
                walls.push(wall);
                return None;
            }
            let obstacle = Obstacle { wall, distance: line.distance_to(&wall) };
            if first.as_ref().is_some_and(|first| first.obstacle.order(&obstacle).is_le()) {
                walls.push(wall);
                return None;
            }
            let crossing = Crossing { obstacle, enters_solid: self.is_entered(&wall, run, line) };
            walls.extend(first.replace(crossing).map(|later| later.obstacle.wall));
            // A negative limit ends the walk.
            Some(if wanted == Wanted::First { obstacle.distance } else { -1.0 })
        });

        // Which other walls the walk comes to depends on the shape of the BVH. No answer may.
        match &first {
            Some(_) if wanted == Wanted::Any => walls.clear(),
            _ if walls.is_empty() => {}
            first => {
                let until = first.as_ref().map(|it| line.start + line.unit * it.obstacle.distance);
                walls.retain(|wall| {
                    line.passes(wall, until.unwrap_or(line.end), wall.slack + width)
                });
            }
        }
        first
    }

    /// Whether it is plain to see that a line which crosses a wall goes into its solid side.
    fn is_entered(&self, wall: &Wall<O>, run: &Run, line: &Line) -> bool {
        let (shape, side) = (&self.shapes[run.shape], orient(wall.a, wall.b, line.start));
        match (wall.fill, run.winding.filter(|_| shape.single_path.is_some())) {
            (Fill::None, _) => false,
            (Fill::Left, _) | (_, Some(Winding::CounterClockwise)) => side < 0.0,
            (_, Some(Winding::Clockwise)) => side > 0.0,
            (_, None) => !shape.bounds.contains(line.start.as_vec2()),
        }
    }
}

impl Line {
    /// Whether a wall blocks it, whatever other walls there are.
    #[inline]
    fn is_crossed_squarely<O: Owner>(&self, wall: &Wall<O>) -> bool {
        let is_clear_of = |end| self.unit.perp_dot(end - self.start).abs() > wall.slack;
        is_clear_of(wall.a)
            && is_clear_of(wall.b)
            && self.meets(wall.a, wall.b)
            && wall.faces(self.start)
            && !self.is_incident(wall)
    }

    /// Whether either end stands on a filled edge, so that spokes stand in for that wall. What is
    /// looked at is no viewer, so a one-way wall is to it like a thin one.
    #[inline]
    pub(super) fn is_incident<O: Owner>(&self, wall: &Wall<O>) -> bool {
        wall.is_incident_to(self.start)
            || (wall.blocks == Blocks::Both && wall.is_incident_to(self.end))
    }
}
