//! The walls at which sight would leave the solid that it has entered.

use bevy::math::{DVec2, Rect, Vec2};
use derive_where::derive_where;
use smallvec::SmallVec;

use super::profile::{Beam, Profile};
use crate::geometry::{
    Fill, Filter, Owner, Wall, WallStore,
    plane::{gaps_between, grown, nearest_on},
};

/// A cone's corners are on its wall to within this share of the wall's slack.
const ON_WALL: f64 = 1.0 / 64.0;

/// What a ray from the eye does at a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Crossing {
    Enters,
    Leaves,
    /// One or the other: the wall's shape has holes or crosses itself, so its solid is on no set side.
    EntersOrLeaves,
    /// The wall is thin.
    Stops,
}

#[derive(Clone, Copy, Debug)]
struct Side<O> {
    /// Relative to the eye.
    ends: [DVec2; 2],
    owner: O,
    shape: u32,
    slack: f64,
    crossing: Crossing,
}

/// The walls round some cones of one region.
#[derive(Debug)]
#[derive_where(Default)]
pub(super) struct Exits<O> {
    /// What they were gathered from. Neighbouring cones mostly need the same.
    area: Option<Rect>,
    sides: Vec<Side<O>>,
    /// The latest shape that was asked about, and whether the eye is inside it.
    inside: Option<(u32, bool)>,
}

/// The walls that a region was swept among, and its eye.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a, O> {
    pub walls: &'a WallStore<O>,
    pub filter: Filter<'a, O>,
    pub eye: Vec2,
}

impl<O: Owner> Exits<O> {
    pub fn forget(&mut self) {
        (self.area, self.inside) = (None, None);
    }

    /// Makes sure that it has the walls in a box. If it must look again, it looks `spare` farther.
    pub fn gather(&mut self, Scene { walls, filter, eye }: Scene<O>, area: Rect, spare: f32) {
        if self.area.is_some_and(|known| known.union(area) == known) {
            return;
        }
        let (area, eye) = (*self.area.insert(grown(area, spare)), eye.as_dvec2());
        self.sides.clear();
        walls.runs_in(area, |run| {
            if walls.admits(run, filter) {
                let is_left_solid = walls.is_left_solid(run);
                let side = |wall: Wall<O>| {
                    let ends @ [a, b] = [wall.a - eye, wall.b - eye];
                    let crossing = match (wall.fill, is_left_solid) {
                        (Fill::None, _) => wall.faces(eye).then_some(Crossing::Stops)?,
                        (_, None) => Crossing::EntersOrLeaves,
                        (_, Some(is_left)) if is_left == (a.perp_dot(b) > 0.0) => Crossing::Leaves,
                        _ => Crossing::Enters,
                    };
                    Some(Side {
                        ends,
                        owner: wall.owner,
                        shape: run.shape,
                        slack: wall.slack,
                        crossing,
                    })
                };
                self.sides.extend(walls.walls_in(run).filter_map(side));
            }
        });
    }

    /// Stops a profile wherever it would leave solid. Returns false if there is none behind the beam's
    /// wall, which is `owner`'s.
    pub fn stop(&mut self, scene: Scene<O>, beam: &Beam, owner: O, profile: &mut Profile) -> bool {
        let Self { sides, inside, .. } = self;
        let in_beam: SmallVec<[&Side<O>; 16]> =
            sides.iter().filter(|side| !beam.is_beside(side.ends)).collect();
        let mut leads_in = |side: &Side<O>| match side.crossing {
            Crossing::Enters => true,
            Crossing::Leaves | Crossing::Stops => false,
            // The first wall that sight meets of a shape leads into it, unless the eye is inside.
            Crossing::EntersOrLeaves => {
                let known = inside.filter(|(shape, _)| *shape == side.shape);
                !inside
                    .insert(known.unwrap_or_else(|| {
                        (side.shape, scene.walls.encloses(side.shape, scene.eye))
                    }))
                    .1
            }
        };
        let is_front = |side: &Side<O>| {
            let [a, b] = side.ends;
            let is_on = |corner: DVec2| {
                nearest_on(a, b, corner).distance_squared(corner)
                    <= (side.slack * ON_WALL) * (side.slack * ON_WALL)
            };
            side.owner == owner && is_on(beam.first) && is_on(beam.last)
        };
        let Some(front) = in_beam.iter().position(|side| is_front(side) && leads_in(side)) else {
            return false;
        };

        // The far side of a solid that merely overlaps is no way out, so only those count that were entered.
        let mut entered = SmallVec::<[O; 8]>::from_slice(&[owner]);
        let (mut next, is_alone) = (0, in_beam.iter().all(|side| side.owner == owner));
        while let Some(&owner) = entered.get(next) {
            for (at, side) in in_beam.iter().enumerate() {
                let counts = match side.crossing {
                    Crossing::Enters => false,
                    Crossing::Stops => next == 0,
                    Crossing::Leaves | Crossing::EntersOrLeaves => {
                        side.owner == owner && at != front
                    }
                };
                let Some(span) =
                    counts.then(|| beam.span(side.ends)).flatten().filter(|it| profile.reaches(it))
                else {
                    continue;
                };
                if is_alone {
                    profile.stop_at(span);
                } else {
                    let parts = side.unshared_parts(&in_beam, &mut entered);
                    parts
                        .into_iter()
                        .filter_map(|ends| beam.span(ends))
                        .for_each(|span| profile.stop_at(span));
                }
            }
            next += 1;
        }
        true
    }
}

impl<O: Owner> Side<O> {
    /// Its parts beyond which no other solid starts at once. The owners of those that do are `entered`.
    fn unshared_parts(
        &self,
        others: &[&Self],
        entered: &mut SmallVec<[O; 8]>,
    ) -> SmallVec<[[DVec2; 2]; 2]> {
        let ([a, b], mut seams) = (self.ends, SmallVec::<[[f64; 2]; 4]>::new());
        let foreign = others.iter().filter(|other| other.owner != self.owner);
        let (along, length) = (b - a).normalize_and_length();
        let mut widest = self.slack;
        for other in foreign
            .filter(|it| self.crossing == Crossing::Leaves && it.crossing == Crossing::Enters)
        {
            let slack = self.slack.max(other.slack);
            let [from, to] = other.ends.map(|end| along.dot(end - a));
            let (from, to) = (from.min(to), from.max(to));
            let is_in_line = other.ends.iter().all(|end| along.perp_dot(end - a).abs() <= slack);
            if is_in_line && to.min(length) - from.max(0.0) > slack {
                seams.push([from - 2.0 * slack, to + 2.0 * slack]);
                widest = widest.max(slack);
                entered.extend((!entered.contains(&other.owner)).then_some(other.owner));
            }
        }
        // Each part is lengthened, to shut the cracks between one solid's wall and the next one's.
        let spare = 3.0 * widest;
        let parts = gaps_between(&mut seams, length)
            .map(|[from, to]| [from - spare, to + spare].map(|it| a + along * it));
        parts.collect()
    }
}
