//! The filled edges that a point stands on, and the directions in which they hide everything.
//!
//! Within slack of an edge, rounding decides which side a point is on, so these *incident* walls
//! are not tested as others are. The shape is pulled onto the point instead: each becomes a *spoke*
//! from the point to its far end, and the sectors between spokes are either solid or open.
//!
//! ```text
//!             open
//!   a ─────────o───────── b      two spokes
//!   │ ░░░░░░ solid ░░░░░░ │
//! ```

use bevy::math::{DVec2, Rect};
use derive_where::derive_where;

use super::{
    angle::PseudoAngle,
    arithmetic::orient,
    filter::Filter,
    index::WallStore,
    surface::{Blocks, Fill, Owner},
    wall::Wall,
};

/// What stands in for one end of an incident wall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spoke<O> {
    /// From the point to that end.
    pub wall: Wall<O>,
    /// Spokes of one body bound its solid sectors together: an owner, and the shape if its solid
    /// side goes by the even-odd rule.
    body: (O, Option<u32>),
    /// Whether the solid is on its counter-clockwise side.
    opens: bool,
}

impl<O> Spoke<O> {
    pub fn direction(&self) -> DVec2 {
        self.wall.b - self.wall.a
    }

    pub fn angle(&self) -> PseudoAngle {
        PseudoAngle::of(self.direction())
    }

    /// Whether it is more than half a turn counter-clockwise from this spoke to another.
    pub fn is_reflex_to(&self, other: &Self) -> bool {
        if self.direction().dot(other.direction()) > 0.0 {
            // Spokes that all but coincide are in the order that they were sorted into.
            self.angle().until(other.angle()) > PseudoAngle::HALF
        } else {
            orient(self.wall.a, self.wall.b, other.wall.b) < 0.0
        }
    }
}

/// The spokes of one point, body by body and counter-clockwise.
#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(crate) struct Incidence<O> {
    spokes: Vec<Spoke<O>>,
    is_on_wall: bool,
}

impl<O: Owner> Incidence<O> {
    /// Finds the spokes of the walls that are [incident](Wall::is_incident_to) to `point` and that `counts` picks.
    pub fn find(
        &mut self,
        walls: &WallStore<O>,
        point: DVec2,
        filter: Filter<O>,
        counts: impl Fn(&Wall<O>) -> bool,
    ) {
        self.clear();
        walls.runs_in(Rect::from_corners(point.as_vec2(), point.as_vec2()), |run| {
            if walls.shapes[run.shape].fill == Fill::None || !walls.admits(run, filter) {
                return;
            }
            for wall in walls.walls_in(run).filter(|wall| wall.is_incident_to(point)) {
                self.is_on_wall = true;
                // Walls that block only from within let an eye on the edge look in.
                if wall.blocks != Blocks::Left && counts(&wall) {
                    self.add(point, wall, run.shape);
                }
            }
        });
        self.orient_spokes(walls, point);
    }

    pub fn clear(&mut self) {
        self.spokes.clear();
        self.is_on_wall = false;
    }

    /// Whether any wall is incident to the point, even one that leaves no spoke.
    pub fn is_on_wall(&self) -> bool {
        self.is_on_wall
    }

    pub fn spokes(&self) -> &[Spoke<O>] {
        &self.spokes
    }

    /// The two spokes that bound each solid sector, counter-clockwise. One with no width hides nothing.
    pub fn solid_sectors(&self) -> impl Iterator<Item = [&Spoke<O>; 2]> {
        self.spokes.chunk_by(|a, b| a.body == b.body).flat_map(|body| {
            let pairs = body.iter().zip(body.iter().cycle().skip(1));
            pairs
                .filter(|(a, b)| a.opens && a.angle().until(b.angle()) > PseudoAngle::ZERO)
                .map(<[_; 2]>::from)
        })
    }

    fn add(&mut self, point: DVec2, wall: Wall<O>, shape: u32) {
        let body = (wall.owner, (wall.fill == Fill::EvenOdd).then_some(shape));
        for (end, opens) in [(wall.a, false), (wall.b, true)] {
            // Where two incident walls join, the outline only passes through.
            let joins = |other: &Spoke<O>| {
                (other.body, other.wall.b) == (body, end)
                    && (other.opens != opens || body.1.is_some())
            };
            if let Some(joined) = self.spokes.iter().position(joins) {
                self.spokes.swap_remove(joined);
            } else if end != point {
                // A spoke strays from its wall by up to the slack.
                let slack = 2.0 * wall.slack;
                let wall = Wall { a: point, b: end, slack, blocks: Blocks::Both, ..wall };
                self.spokes.push(Spoke { wall, body, opens });
            }
        }
    }

    /// Sorts the spokes, and works out which side of each is solid.
    fn orient_spokes(&mut self, walls: &WallStore<O>, point: DVec2) {
        self.spokes.sort_unstable_by(|a, b| {
            let by_angle = a.angle().0.total_cmp(&b.angle().0);
            a.body.cmp(&b.body).then(by_angle).then(a.wall.tie(&b.wall))
        });
        for body in self.spokes.chunk_by_mut(|a, b| a.body == b.body) {
            if let (_, Some(shape)) = body[0].body {
                // Solid and open alternate, starting from what lies just below +X.
                let winding = walls.winding(shape, point, |wall| !wall.is_incident_to(point));
                (winding..).zip(&mut *body).for_each(|(count, spoke)| spoke.opens = count % 2 == 0);
            }
            // Where pieces of one body overlap, it takes as many spokes to leave them as to enter.
            let step = |spoke: &Spoke<O>| if spoke.opens { 1 } else { -1 };
            let depths = body
                .iter()
                .scan(0, |depth, spoke| Some(core::mem::replace(depth, *depth + step(spoke))));
            let mut depth = -depths.min().unwrap_or(0);
            for spoke in &mut *body {
                depth += step(spoke);
                spoke.opens = depth > 0;
            }
        }
    }
}
