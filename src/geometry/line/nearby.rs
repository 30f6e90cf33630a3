//! Finds the walls that have a say in one line of sight.

use smallvec::SmallVec;

use super::{Line, Obstacle};
use crate::geometry::{
    Blocks, Fill, Filter, Owner,
    exact::orient,
    index::{Run, Track, WallStore},
    wall::Wall,
};

/// A near tie can involve walls up to this many slacks from the line: one for a corner that is
/// grazed, and two for a crack between that corner and a [spoke](crate::geometry::incidence).
const TIE_WIDTH: f64 = 3.0;

/// Which of the walls that cross a line squarely is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Crossing {
    Any,
    First,
}

pub(super) struct Nearby<O> {
    /// A wall that crosses the line squarely: both its ends are more than its slack to the side.
    pub crossing: Option<Obstacle<O>>,
    /// Whether the line is known to go into a filled shape there, and not out of one.
    pub enters_solid: bool,
    /// The other walls that come close to the line, up to that crossing. Usually there is none.
    pub walls: SmallVec<[Wall<O>; 8]>,
}

impl<O: Owner> WallStore<O> {
    /// Finds the walls that have a say in a line, and at least those within `width` of it.
    #[inline]
    pub(super) fn nearby(
        &self,
        line: &Line,
        mut width: f64,
        filter: Filter<O>,
        wanted: Crossing,
    ) -> Nearby<O> {
        // How far to look depends on the slack of what is found, so look again until it is enough.
        loop {
            let nearby = self.within(width, line, filter, wanted);
            let needed =
                nearby.walls.iter().fold(0.0, |most, wall| wall.slack.max(most)) * TIE_WIDTH;
            if needed <= width {
                return nearby;
            }
            width = needed;
        }
    }

    /// Finds the walls that come within `width` and their own slack of a line.
    fn within(&self, width: f64, line: &Line, filter: Filter<O>, wanted: Crossing) -> Nearby<O> {
        let mut found = Nearby { crossing: None, enters_solid: false, walls: SmallVec::new() };
        let track = Track::new(line.start, line.unit, width);
        self.along(&track, line.length, Some(filter), &mut |run, lane| {
            let wall = self.wall(run, lane);
            if !line.is_crossed_squarely(&wall) {
                found.walls.push(wall);
                return None;
            }
            let distance = line.distance_to(&wall);
            let is_first = found.crossing.is_none_or(|other| {
                distance.total_cmp(&other.distance).then_with(|| wall.tie(&other.wall)).is_lt()
            });
            if !is_first {
                found.walls.push(wall);
                return None;
            }
            found.enters_solid = self.is_entered(&wall, run, line);
            found
                .walls
                .extend(found.crossing.replace(Obstacle { wall, distance }).map(|it| it.wall));
            // A negative limit ends the walk.
            Some(if wanted == Crossing::First { distance } else { -1.0 })
        });

        // Which other walls the walk comes to depends on the shape of the tree. No answer may.
        match found.crossing {
            Some(_) if wanted == Crossing::Any => found.walls.clear(),
            crossing => {
                let until = crossing.map_or(line.end, |it| line.start + line.unit * it.distance);
                found.walls.retain(|wall| line.passes(wall, until, wall.slack + width));
            }
        }
        found
    }

    /// Whether it is plain to see that a line which crosses a wall goes into its solid side.
    fn is_entered(&self, wall: &Wall<O>, run: &Run, line: &Line) -> bool {
        match wall.fill {
            Fill::None => false,
            Fill::Left => orient(wall.a, wall.b, line.start) < 0.0,
            Fill::EvenOdd => !self.shapes[run.shape].bounds.contains(line.start.as_vec2()),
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

    /// Whether either end stands on a filled edge, so that spokes take that wall's place. What is
    /// looked at is no viewer, so a one-way wall is to it like a thin one.
    #[inline]
    pub(super) fn is_incident<O: Owner>(&self, wall: &Wall<O>) -> bool {
        wall.carries(self.start) || (wall.blocks == Blocks::Both && wall.carries(self.end))
    }
}
