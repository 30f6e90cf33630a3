//! Shuts the gaps that a hand leaves between walls.
//!
//! Two walls that do not cross are nearest at an end of one of them. So each corner gets a *bridge*,
//! a short thin wall, to the nearest point of each wall that is close enough. Bridges are shapes of
//! the index like any other, which is why every kind of query agrees about them.
//!
//! ```text
//!   ────────────o╌╌┃        o  a corner
//!                  ┃        ╌  its bridge
//! ```

use bevy::{
    math::{DVec2, Rect, Vec2},
    platform::collections::{HashMap, HashSet},
};
use smallvec::SmallVec;

use super::{ShapeId, run::Run, store::WallStore};
use crate::geometry::{
    Blocks, Fill, Medium, Outline, Owner, Surface, Wall,
    arithmetic::orient,
    plane::{grown, nearest_on},
};

/// A corner with more gaps than this round it is lost in a tangle. The narrowest are bridged.
const MAX_BRIDGES: usize = 16;

/// With more walls than this near a corner, the width is plainly not that of a slip of the hand, and the
/// work would grow with the square of the walls.
const MAX_NEIGHBOURS: usize = 1000;

const EVERYWHERE: Rect = Rect { min: Vec2::MIN, max: Vec2::MAX };

#[derive(Clone, Debug, Default)]
pub(super) struct Gaps {
    width: f32,
    /// The shapes of the bridges that start on each run.
    bridges: HashMap<u32, SmallVec<[u32; 4]>>,
    /// The runs that have been edited, which may have gone.
    edited: Vec<u32>,
    /// Where other runs may have gained or lost a neighbour.
    disturbed: Vec<Rect>,
}

impl Gaps {
    pub fn width(&self) -> f32 {
        self.width
    }

    pub fn set_width(&mut self, width: f32) {
        self.width = width;
        self.disturbed.push(EVERYWHERE);
    }

    /// How far from an edited wall a bridge can change: it starts up to a width away.
    pub fn reach(&self) -> f32 {
        2.0 * self.width
    }

    #[cfg(feature = "render")]
    pub fn bridges(&self) -> impl Iterator<Item = u32> {
        self.bridges.values().flatten().copied()
    }
}

/// A wall, and the number of its shape.
type Neighbour<O> = (Wall<O>, u32);

/// From a corner of one wall to the nearest point of another.
struct Gap<O> {
    ends: [DVec2; 2],
    sides: [Neighbour<O>; 2],
}

impl<O: Owner> WallStore<O> {
    /// Notes that a shape is about to change, or just has.
    pub(super) fn note_gaps_near(&mut self, shape: &ShapeId) {
        let Self { gaps, runs, shapes, .. } = self;
        if gaps.width == 0.0 {
            return;
        }
        for run in core::iter::successors(shapes[shape.0].first_run, |&run| runs[run].next) {
            gaps.edited.push(run);
            gaps.disturbed.push(grown(runs[run].bounds(shapes[shape.0].slack), gaps.width));
        }
    }

    /// Builds the bridges again near all that has been noted.
    pub(super) fn bridge_gaps(&mut self) {
        if self.gaps.disturbed.is_empty() {
            return;
        }
        let due = self.take_disturbed_runs();
        let edited = core::mem::take(&mut self.gaps.edited);
        for run in edited.iter().chain(&due) {
            let old = self.gaps.bridges.remove(run).unwrap_or_default();
            old.into_iter().for_each(|bridge| self.remove(ShapeId(bridge)));
        }
        for run in due {
            for gap in self.gaps_from(&self.runs[run]) {
                let bridge = self.insert_bridge(&gap);
                self.gaps.bridges.entry(run).or_default().push(bridge);
            }
        }
        self.settle();
    }

    fn take_disturbed_runs(&mut self) -> Vec<u32> {
        let mut areas = core::mem::take(&mut self.gaps.disturbed);
        if areas.len() > self.bvh.len() / 2 {
            areas = vec![EVERYWHERE];
        }
        let mut runs = HashSet::new();
        for area in areas {
            self.bvh.for_each(area, |run, _| _ = runs.insert(run));
        }
        let mut runs: Vec<_> = runs.into_iter().filter(|run| !self.is_bridge(*run)).collect();
        runs.sort_unstable();
        runs
    }

    fn is_bridge(&self, run: u32) -> bool {
        self.shapes[self.runs[run].shape].far_side.is_some()
    }

    /// The gaps that start at the corners of a run.
    fn gaps_from(&self, run: &Run) -> Vec<Gap<O>> {
        let mut gaps = Vec::new();
        for corner in run.points().filter(|_| self.gaps.width > 0.0) {
            let mut found = gaps_at(corner.as_dvec2(), run.shape, &self.neighbours(corner));
            found.sort_unstable_by(|a, b| {
                let width = |gap: &Gap<O>| gap.ends[0].distance_squared(gap.ends[1]);
                width(a).total_cmp(&width(b)).then(a.sides[1].0.tie(&b.sides[1].0))
            });
            gaps.extend(found.into_iter().take(MAX_BRIDGES));
        }
        gaps
    }

    /// The walls within the width of a corner, its own too. Those on no layer are left out.
    fn neighbours(&self, corner: Vec2) -> SmallVec<[Neighbour<O>; 8]> {
        let (mut near, point) = (SmallVec::new(), corner.as_dvec2());
        let is_near = |wall: &Wall<O>| {
            nearest_on(wall.a, wall.b, point).distance(point) <= self.gaps.width.into()
        };
        let area = grown(Rect { min: corner, max: corner }, self.gaps.width);
        let is_crowded = self.bvh.any(area, |id, _| {
            let other = &self.runs[id];
            if !self.is_bridge(id) && self.shapes[other.shape].surface.layers != 0 {
                near.extend(self.walls_in(other).filter(is_near).map(|wall| (wall, other.shape)));
            }
            near.len() > MAX_NEIGHBOURS
        });
        if is_crowded {
            bevy::log::warn_once!(
                "Some gaps stay open, as over a thousand walls are within {} of one corner; give `ShutGaps` a smaller width.",
                self.gaps.width
            );
            near.clear();
        }
        near
    }

    fn insert_bridge(&mut self, Gap { ends, sides }: &Gap<O>) -> u32 {
        let [near, far] = sides.map(|(_, shape)| self.shapes[shape].surface);
        let [start, end] = *ends;
        // A bridge that carries on from a thin one-way wall lets sight through the same way.
        let carried_on = sides.iter().map(|(wall, _)| wall).find(|wall| {
            let has_end = [wall.a, wall.b].iter().any(|point| ends.contains(point));
            wall.fill == Fill::None && wall.blocks != Blocks::Both && has_end
        });
        let is_reversed = carried_on.is_some_and(|wall| (wall.b - wall.a).dot(end - start) < 0.0);
        let path = if is_reversed { [end, start] } else { [start, end] };
        let surface = Surface {
            blocks: carried_on.map_or(Blocks::Both, |wall| wall.blocks),
            magnitude: near.magnitude.max(far.magnitude),
            top: near.top.min(far.top),
            medium: if near.medium == Medium::Opaque { far.medium } else { near.medium },
            ..near
        };
        let bridge = self.insert(&Outline::polyline(path.map(|point| point.as_vec2())), surface);
        self.shapes[bridge.0].far_side = Some((far.owner, far.layers));
        bridge.0
    }
}

/// The gaps between a corner of `shape` and the walls that are `near` enough to it.
fn gaps_at<O: Owner>(corner: DVec2, shape: u32, near: &[Neighbour<O>]) -> Vec<Gap<O>> {
    // The walls of a shape that meet at a point, each with its other end.
    let meeting_at = |point: DVec2, shape: u32| {
        let walls = near
            .iter()
            .filter(move |(wall, other)| *other == shape && (wall.a == point || wall.b == point));
        walls.map(move |side| (side, if side.0.a == point { side.0.b } else { side.0.a }))
    };
    let leads_toward = |point: DVec2, shape: u32, goal: DVec2| {
        meeting_at(point, shape).any(|(_, next)| (next - point).dot(goal - point) > 0.0)
    };
    let own = meeting_at(corner, shape).map(|(side, _)| *side).min_by(|a, b| a.0.tie(&b.0));
    let Some(own) = own else { return Vec::new() };

    let gap_to = |&side @ (wall, other): &Neighbour<O>| {
        let nearest = nearest_on(wall.a, wall.b, corner);
        let is_shut = nearest.distance(corner) <= wall.slack.max(own.0.slack);
        // Where a path leads on toward the other side, the gap is narrower further along it. Without
        // this, each corner of a fine curve would be bridged to the next but one.
        let narrows = leads_toward(nearest, other, corner)
            || (other == shape && leads_toward(corner, shape, nearest));
        // Sight passes a one-way shape from inside or from outside, and a bridge would cut into that.
        let is_within_one_way = wall.fill == Fill::Left
            && wall.blocks != Blocks::Both
            && (other == shape || orient(wall.a, wall.b, corner) > 0.0);
        (!is_shut && !narrows && !is_within_one_way)
            .then_some(Gap { ends: [corner, nearest], sides: [own, side] })
    };
    near.iter().filter_map(gap_to).collect()
}
