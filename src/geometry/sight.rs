//! Follows one line to what stops it.
//!
//! A line stops where the region of a sweep would end. So grazing one corner does not stop it, and
//! neither does a wall that it runs along. It stops once walls have touched it from both sides,
//! as one that crosses it does at once, or where it meets the bridge over a crack.

use bevy::math::DVec2;

use super::{
    Blocks, Fill, Filter, Owner, WallIndex,
    aperture::{Aperture, Spoke},
    crack::bridges,
    exact::{orient, same_side},
    index::Track,
    wall::{BOX_MARGIN, Wall},
};

/// The sine below which a crossing is grazing: the line is then within slack of the wall for long
/// enough that a crack beside it could stop the line much sooner.
const GRAZING: f64 = 1.0 / 16.0;

/// A place where a wall touches a line.
#[derive(Clone, Copy)]
pub(crate) struct Contact<O> {
    /// How far along: zero at the line's start, and one at its end.
    pub at: f64,
    pub wall: Wall<O>,
    pub is_bridge: bool,
}

/// The walls as they are for one eye.
#[derive(Clone, Copy)]
pub(crate) struct Sight<'a, O> {
    pub index: &'a WallIndex<O>,
    pub filter: Filter<'a, O>,
    pub eye: DVec2,
    /// The point that is looked at.
    pub target: Option<DVec2>,
    /// What those two stand on. Few points stand on a wall, so this is left out until one is met.
    pub footing: Option<&'a [&'a Aperture<O>]>,
}

/// The eye or the target stands on a wall, and the [`Sight`] has no footing.
pub(crate) struct Underfoot;

impl<O: Owner> Sight<'_, O> {
    /// What stops the line from `start` through `end` before `limit` times that distance.
    pub fn first_stop(
        &self,
        start: DVec2,
        end: DVec2,
        limit: f64,
    ) -> Result<Option<Contact<O>>, Underfoot> {
        let length = start.distance(end);
        let unit = (end - start) / length;
        let mut line = SightLine { start, end, limit, nearest: [None; 2] };
        for spoke in self.spokes() {
            line.run_along(spoke);
            self.bridge_cracks(&spoke.wall, &mut line);
        }

        let mut has_met_footing = false;
        let track = Track::new(start, unit, 0.0);
        self.index.along(&track, limit * length, Some(self.filter), &mut |run, lane| {
            let wall = self.index.wall(run, lane);
            if self.is_underfoot(&wall) {
                has_met_footing = true;
            } else {
                self.meet(&wall, &mut line, unit);
            }
            line.stop().map(|stop| stop.at * length)
        });
        if has_met_footing && self.footing.is_none() {
            Err(Underfoot)
        } else {
            Ok(line.stop().copied())
        }
    }

    /// Lets the line, whose direction is `unit`, meet a wall and any crack that it passes beside
    /// it.
    #[inline]
    fn meet(&self, wall: &Wall<O>, line: &mut SightLine<O>, unit: DVec2) {
        if wall.faces(self.eye)
            && let Some((at, sides)) = line.meeting(wall)
        {
            line.record(Contact { at, wall: *wall, is_bridge: false }, sides);
        }
        let [a, b] = [wall.a, wall.b].map(|end| unit.perp_dot(end - line.start));
        let passes_end = (a.abs() <= wall.slack) | (b.abs() <= wall.slack);
        let grazes = (a - b).powi(2) < GRAZING * GRAZING * wall.a.distance_squared(wall.b);
        if (passes_end | grazes) && self.may_border_crack(wall) {
            self.bridge_cracks(wall, line);
        }
    }

    /// Lets the line meet the bridges between `wall` and its neighbours.
    #[cold]
    fn bridge_cracks(&self, wall: &Wall<O>, line: &mut SightLine<O>) {
        // Whether the walk comes to a wall at all depends on the shape of the tree, unless the line
        // is still open when it reaches the wall's box. So only what is in that box may count.
        let margin = f64::from(BOX_MARGIN) * wall.slack;
        let (min, max) = (wall.a.min(wall.b) - margin, wall.a.max(wall.b) + margin);
        let mut bridge_to = |other: Wall<O>| {
            for bridge in bridges(wall, &other) {
                let Some((at, sides)) = line.meeting(&bridge) else { continue };
                let point = line.start + (line.end - line.start) * at;
                if (point.cmpge(min) & point.cmple(max)).all() {
                    line.record(Contact { at, wall: bridge, is_bridge: true }, sides);
                }
            }
        };
        self.spokes().for_each(|spoke| bridge_to(spoke.wall));
        let length = wall.a.distance(wall.b);
        let track = Track::new(wall.a, (wall.b - wall.a) / length, wall.slack);
        self.index.along(&track, length, Some(self.filter), &mut |run, lane| {
            let other = self.index.wall(run, lane);
            if self.may_border_crack(&other) && !self.is_underfoot(&other) {
                bridge_to(other);
            }
            None
        });
    }

    /// The side of a one-way tile that borders a crack is nearly edge-on, and may face either way.
    #[inline]
    fn may_border_crack(&self, wall: &Wall<O>) -> bool {
        wall.fill != Fill::None || wall.faces(self.eye)
    }

    #[inline]
    fn is_underfoot(&self, wall: &Wall<O>) -> bool {
        wall.carries(self.eye)
            || self.target.is_some_and(|target| wall.blocks == Blocks::Both && wall.carries(target))
    }

    fn spokes(&self) -> impl Iterator<Item = &Spoke<O>> {
        self.footing.unwrap_or_default().iter().flat_map(|aperture| aperture.spokes())
    }
}

/// A line, and the nearest contact so far on its left and on its right.
struct SightLine<O> {
    start: DVec2,
    end: DVec2,
    limit: f64,
    nearest: [Option<Contact<O>>; 2],
}

impl<O: Owner> SightLine<O> {
    /// How far along a wall touches it, and whether from its left and from its right.
    #[inline(always)]
    fn meeting(&self, wall: &Wall<O>) -> Option<(f64, [bool; 2])> {
        let (a, b) = (orient(self.start, self.end, wall.a), orient(self.start, self.end, wall.b));
        let start = orient(wall.a, wall.b, self.start);
        // A wall ahead that runs from the line's right to its left has the line's start on its
        // left.
        if same_side(a, b) || !same_side(start, b - a) {
            return None;
        }
        let (along, way) = (self.end - self.start, wall.b - wall.a);
        let level_with = |end: DVec2| along.dot(end - self.start) / along.length_squared();
        let at = if a == 0.0 || b == 0.0 {
            // From the end alone, so that all walls that share it agree.
            level_with(if a == 0.0 { wall.a } else { wall.b })
        } else {
            // Not from `a` and `b`, of which only the signs can be trusted.
            let (first, second) = (level_with(wall.a), level_with(wall.b));
            let crossing = (wall.a - self.start).perp_dot(way) / along.perp_dot(way);
            crossing.max(first.min(second)).min(first.max(second))
        };
        // Rounding has no say in which side of the line's end it falls on.
        let end = orient(wall.a, wall.b, self.end);
        let at = if same_side(start, -end) { at.min(1f64.next_down()) } else { at.max(1.0) };
        Some((at, [a.max(b) > 0.0, a.min(b) < 0.0]))
    }

    /// A line that runs along a wall underfoot has that wall's solid on one side.
    fn run_along(&mut self, Spoke { wall, opens, .. }: &Spoke<O>) {
        let heading = (wall.b - wall.a).dot(self.end - self.start);
        if orient(self.start, self.end, wall.b) == 0.0 && (heading > 0.0) == (wall.a == self.start)
        {
            let is_left = *opens == (heading > 0.0);
            self.record(Contact { at: 0.0, wall: *wall, is_bridge: false }, [is_left, !is_left]);
        }
    }

    /// `sides` says whether it touches the line's left and its right.
    #[inline]
    fn record(&mut self, contact: Contact<O>, sides: [bool; 2]) {
        let is_sooner = |other: &Contact<O>| {
            contact.at.total_cmp(&other.at).then_with(|| contact.wall.tie(&other.wall)).is_lt()
        };
        for (nearest, is_touched) in self.nearest.iter_mut().zip(sides) {
            if is_touched && contact.at < self.limit && nearest.as_ref().is_none_or(is_sooner) {
                *nearest = Some(contact);
            }
        }
    }

    fn stop(&self) -> Option<&Contact<O>> {
        let [left, right] = &self.nearest;
        left.as_ref()
            .zip(right.as_ref())
            .map(|(left, right)| if right.at > left.at { right } else { left })
    }
}
