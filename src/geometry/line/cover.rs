//! Settles a near tie: whether the walls that come close to a line leave it a way through.
//!
//! Look down the line, so that it shrinks to a point and each wall to an interval of offsets to its
//! left or right. That interval is the wall's *cover*.
//!
//! ```text
//!     ━━━━━━━━━━━━━━━━━┿━╸            grazed: it pokes across by less than its slack
//!     ━━━━━━━━━━━━━━━╸ │ ╺━━━━━━━━    shut: the gap is no wider than the slack
//!     ━━━━━━━━━━╸      │      ╺━━━    open
//!                   the line
//! ```
//!
//! Covers that are within slack of each other count as joined. The line is blocked when a chain of
//! them reaches from more than a slack on its left to more than a slack on its right. So a line
//! that grazes a corner passes, and one between two corners does not, whichever way each corner was
//! rounded.

use smallvec::SmallVec;

use super::{Line, Obstacle};
use crate::geometry::{
    Blocks, Filter, Owner, Wall, WallStore,
    incidence::{Incidence, Spoke},
    plane::nearest_on,
};

/// A line cannot bend round a corner that is within this many slacks of one of its own ends.
const ELBOW_ROOM: f64 = 2.0;

/// A graze takes in no more than this share of a wall, so one that is shorter than its slack still
/// stops a line through its middle.
const GRAZED_SHARE: f64 = 0.25;

/// The offsets from a line that one wall blocks. Left is positive.
#[derive(Clone, Copy)]
struct Cover<O> {
    right: f64,
    left: f64,
    obstacle: Obstacle<O>,
}

impl<O> Cover<O> {
    fn between([a, b]: [f64; 2], wall: Wall<O>, distance: f64) -> Self {
        Self { right: a.min(b), left: a.max(b), obstacle: Obstacle { wall, distance } }
    }

    fn slack(&self) -> f64 {
        self.obstacle.wall.slack
    }

    /// How far it may poke across a line that only grazes it.
    fn graze(&self) -> f64 {
        let Wall { a, b, slack, .. } = self.obstacle.wall;
        slack.min(GRAZED_SHARE * (a - b).abs().max_element())
    }
}

/// The covers of one line.
pub(super) struct Covers<O>(SmallVec<[Cover<O>; 8]>);

impl<O: Owner> Covers<O> {
    pub fn leave_a_way(&self) -> bool {
        !are_joined(&self.0)
    }

    /// The wall at which the line is first shut.
    pub fn first_obstacle(mut self) -> Option<Obstacle<O>> {
        self.0.sort_unstable_by(|a, b| a.obstacle.order(&b.obstacle));
        let lasts: SmallVec<[usize; 8]> = (0..self.0.len()).collect();
        let last = lasts.partition_point(|&last| !are_joined(&self.0[..=last]));
        self.0.get(last).map(|cover| cover.obstacle)
    }
}

/// Whether a chain of covers reaches from well left of the line to well right of it.
fn are_joined<O>(covers: &[Cover<O>]) -> bool {
    // How far right the chain has come, as it is and with its slack.
    let (mut edge, mut reach) = (f64::INFINITY, f64::INFINITY);
    loop {
        let before = (edge, reach);
        for cover in covers {
            let (right, left, slack) = (cover.right, cover.left, cover.slack());
            if left > cover.graze() || left >= reach || left + slack >= edge {
                if right < -cover.graze() {
                    return true;
                }
                (edge, reach) = (edge.min(right), reach.min(right - slack));
            }
        }
        if (edge, reach) == before {
            return false;
        }
    }
}

impl<O: Owner> WallStore<O> {
    /// The covers of the walls that come close to a line.
    pub(super) fn covers(&self, line: &Line, walls: &[Wall<O>], filter: Filter<O>) -> Covers<O> {
        let (incident, others): (SmallVec<[_; 8]>, SmallVec<[_; 8]>) =
            walls.iter().partition(|wall| line.is_incident(wall));
        let blocking = others.iter().filter(|wall| {
            wall.faces(line.start) && !wall.holds(line.start) && !wall.holds(line.end)
        });
        let mut tie = Tie { line, walls: blocking.copied().collect(), covers: SmallVec::new() };
        for index in 0..tie.walls.len() {
            tie.add_wall(tie.walls[index]);
        }
        if !incident.is_empty() {
            let mut incidence = Incidence::default();
            incidence.find(self, line.start, filter, |_| true);
            incidence.solid_sectors().for_each(|sector| tie.add_sector(sector, 1.0));
            incidence.find(self, line.end, filter, |wall| wall.blocks == Blocks::Both);
            incidence.solid_sectors().for_each(|sector| tie.add_sector(sector, -1.0));
        }
        Covers(tie.covers)
    }
}

/// Works out the covers of one line.
struct Tie<'a, O> {
    line: &'a Line,
    walls: SmallVec<[&'a Wall<O>; 8]>,
    covers: SmallVec<[Cover<O>; 8]>,
}

impl<O: Owner> Tie<'_, O> {
    fn add_wall(&mut self, wall: &Wall<O>) {
        let (line, ends) = (self.line, [wall.a, wall.b]);
        if line.meets(wall.a, wall.b) {
            // There is no way round an end that is beyond the line's own.
            let offsets = ends.map(|end| match line.offset(end) {
                offset if offset == 0.0 || line.is_alongside(end, ELBOW_ROOM * wall.slack) => {
                    offset
                }
                offset => f64::INFINITY.copysign(offset),
            });
            self.covers.push(Cover::between(offsets, *wall, line.distance_to(wall)));
        } else if ends.iter().all(|end| line.is_alongside(*end, 0.0)) {
            let offsets = ends.map(|end| line.offset(end));
            let closest = ends[usize::from(offsets[1].abs() < offsets[0].abs())];
            self.covers.push(Cover::between(offsets, *wall, line.along(closest)));
        } else {
            self.add_flank(wall, None);
        }
    }

    /// Adds a wall that runs on past an end of the line without crossing it. It shuts off all of
    /// its `side`, but counts only at corners: its own, and those that leave a crack beside it.
    /// Otherwise an eye in the corner of a room would be shut in by the two walls behind it.
    fn add_flank(&mut self, wall: &Wall<O>, side: Option<f64>) {
        let line = self.line;
        for other in &self.walls {
            for corner in [other.a, other.b].into_iter().filter(|it| line.is_alongside(*it, 0.0)) {
                let beside = nearest_on(wall.a, wall.b, corner);
                if beside.distance(corner) <= wall.slack.max(other.slack)
                    && (line.is_alongside(beside, 0.0) || line.meets(corner, beside))
                {
                    let offset = line.offset(beside);
                    let offsets = [offset, f64::INFINITY.copysign(side.unwrap_or(offset))];
                    self.covers.push(Cover::between(offsets, *wall, line.along(corner)));
                }
            }
        }
    }

    /// Adds the solid between two spokes, counter-clockwise. `heading` is 1 if they start at the
    /// line's start, and -1 if at its end, from where left and right are the other way round.
    fn add_sector(&mut self, sector: [&Spoke<O>; 2], heading: f64) {
        let line = self.line;
        // How far a spoke that runs ahead is to the left, by where it or the line ends.
        let spread = |spoke: &Spoke<O>| {
            let ahead = heading * line.unit.dot(spoke.wall.b - spoke.wall.a);
            let offset = heading * line.offset(spoke.wall.b);
            (ahead > 0.0).then(|| offset * (line.length / ahead).min(1.0))
        };
        let (first, last) = (spread(sector[0]), spread(sector[1]));
        let distance = if heading > 0.0 { 0.0 } else { line.length };

        let sides = sector.map(|spoke| heading * line.offset(spoke.wall.b));
        if holds_line(sector, sides) {
            let right = first.filter(|spread| *spread < 0.0).unwrap_or(f64::NEG_INFINITY);
            let left = last.filter(|spread| *spread > 0.0).unwrap_or(f64::INFINITY);
            let offsets = [right * heading, left * heading];
            self.covers.push(Cover::between(offsets, sector[0].wall, distance));
        }
        // A spoke with its open side toward the line flanks it.
        for (spoke, spread, solid_side) in [(sector[0], first, 1.0), (sector[1], last, -1.0)] {
            if let Some(spread) = spread.filter(|spread| spread * solid_side >= 0.0) {
                let offsets = [spread * heading, f64::INFINITY * solid_side * heading];
                let distance = distance.min(line.along(spoke.wall.b).max(0.0));
                self.covers.push(Cover::between(offsets, spoke.wall, distance));
                self.add_flank(&spoke.wall, Some(solid_side * heading));
            }
        }
    }
}

/// Whether a line runs strictly inside a sector, given which side of the line each spoke ends on.
fn holds_line<O: Owner>([first, last]: [&Spoke<O>; 2], sides: [f64; 2]) -> bool {
    let (is_past_first, is_short_of_last) = (sides[0] < 0.0, sides[1] > 0.0);
    if first.is_reflex_to(last) {
        is_past_first || is_short_of_last
    } else {
        is_past_first && is_short_of_last
    }
}
