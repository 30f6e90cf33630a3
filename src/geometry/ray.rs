//! Single lines of sight: where a ray stops, and whether two points see each other.
//!
//! A line stops where the region of a sweep would end. So grazing one corner does not stop it, and
//! neither does a wall that it runs along. It stops once walls have touched it from both sides,
//! as one that crosses it does at once, or where it meets the bridge over a crack.

use bevy::math::{DVec2, Dir2, Ray2d, Vec2};

use super::{
    Blocks, Filter, Owner, View, WallIndex,
    aperture::Aperture,
    crack::bridges,
    exact::{orient, same_side},
    index::Track,
    wall::{Wall, is_usable},
};

/// The sine below which a crossing is grazing: the line is then within slack of the wall for long
/// enough that a crack beside it could stop the line much sooner.
const GRAZING: f64 = 1.0 / 16.0;

/// Where a ray stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit<O> {
    /// The owner of the wall.
    pub owner: O,
    /// The point on the wall, in world space.
    pub point: Vec2,
    /// The wall's normal, on the side that the ray came from.
    pub normal: Dir2,
    /// How far the point is from the ray's origin.
    pub distance: f32,
}

impl<O: Owner> WallIndex<O> {
    /// Whether nothing is in the way from one point to another. A wall that either point is exactly
    /// on is not in the way. With two-sided walls, swapping the points never changes the answer.
    pub fn is_clear(&self, from: Vec2, to: Vec2, filter: Filter<O>) -> bool {
        if !is_usable(from) || !is_usable(to) {
            return false;
        }
        if from == to {
            return true;
        }
        let (eye, target) = (from.as_dvec2(), to.as_dvec2());
        let (mut near, mut far) = (Aperture::default(), Aperture::default());
        near.aim(self, &View::from_point(from), None, filter, |_| true);
        far.aim(self, &View::from_point(to), None, filter, |wall| wall.blocks == Blocks::Both);
        if near.blocker(target - eye).or(far.blocker(eye - target)).is_some() {
            return false;
        }
        let sight = Sight { index: self, filter, eye, near: &near, far: Some((target, &far)) };
        // Both ways round then go through the same arithmetic.
        let (start, end) =
            if from.to_array() < to.to_array() { (eye, target) } else { (target, eye) };
        sight.first_stop(start, end, 1.0).is_none()
    }

    /// The first wall that stops a ray, if it is nearer than `max_distance`, which may be infinite.
    ///
    /// A ray that starts on the edge of a filled shape and points into it stops at distance zero.
    pub fn cast_ray(&self, ray: Ray2d, max_distance: f32, filter: Filter<O>) -> Option<RayHit<O>> {
        if !is_usable(ray.origin)
            || !ray.direction.is_finite()
            || max_distance.is_nan()
            || max_distance <= 0.0
        {
            return None;
        }
        let (eye, direction) = (ray.origin.as_dvec2(), ray.direction.as_dvec2());
        let mut near = Aperture::default();
        near.aim(self, &View::from_point(ray.origin), None, filter, |_| true);
        if let Some(owner) = near.blocker(direction) {
            return Some(RayHit {
                owner,
                point: ray.origin,
                normal: -ray.direction,
                distance: 0.0,
            });
        }
        // A second point on the ray, far enough out that rounding it does not bend the ray.
        let step = eye.abs().max_element().max(1.0);
        let sight = Sight { index: self, filter, eye, near: &near, far: None };
        let stop = sight.first_stop(eye, eye + direction * step, f64::from(max_distance) / step)?;
        let normal = (stop.wall.b - stop.wall.a).perp().normalize();
        Some(RayHit {
            owner: stop.wall.owner,
            point: (eye + direction * step * stop.at).as_vec2(),
            normal: Dir2::new_unchecked((normal * -normal.dot(direction).signum()).as_vec2()),
            distance: (step * stop.at) as f32,
        })
    }
}

/// A place where a wall touches a line.
#[derive(Clone, Copy)]
pub(crate) struct Contact<O> {
    /// How far along: zero at the line's start, and one at its end.
    pub at: f64,
    pub wall: Wall<O>,
    pub is_bridge: bool,
}

/// The walls as they are for one eye.
pub(crate) struct Sight<'a, O> {
    pub index: &'a WallIndex<O>,
    pub filter: Filter<'a, O>,
    pub eye: DVec2,
    pub near: &'a Aperture<O>,
    /// The point that is looked at, and what it stands on.
    pub far: Option<(DVec2, &'a Aperture<O>)>,
}

impl<O: Owner> Sight<'_, O> {
    /// What stops the line from `start` through `end` before `limit` times that distance.
    pub fn first_stop(&self, start: DVec2, end: DVec2, limit: f64) -> Option<Contact<O>> {
        let length = start.distance(end);
        let mut line = SightLine { start, end, length, limit, nearest: [None; 2] };
        for spoke in self.spokes() {
            self.bridge_cracks(&spoke, &mut line);
        }
        let track = Track::new(start, (end - start) / length, 0.0);
        self.index.tree.along(&track, limit * length, |run| {
            let run = &self.index.runs[run];
            if self.index.admits(run, self.filter) {
                for wall in self.index.walls_in(run) {
                    self.meet(&wall, &mut line);
                }
            }
            line.stop().map_or(limit, |stop| stop.at) * length
        });
        line.stop()
    }

    #[inline]
    fn meet(&self, wall: &Wall<O>, line: &mut SightLine<O>) {
        let [a, b] = [wall.a, wall.b]
            .map(|end| (line.end - line.start).perp_dot(end - line.start) / line.length);
        // The slack also covers the rounding of these distances, unless the line starts much further out.
        let is_close = a.abs().min(b.abs())
            <= wall.slack + 8.0 * f64::EPSILON * line.start.abs().element_sum();
        if (!is_close && same_side(a, b)) || !self.counts(wall) {
            return;
        }
        line.touch(*wall, false);
        if is_close || (a - b).abs() < GRAZING * wall.a.distance(wall.b) {
            self.bridge_cracks(wall, line);
        }
    }

    /// Lets the line meet the bridges between `wall` and its neighbours.
    #[cold]
    fn bridge_cracks(&self, wall: &Wall<O>, line: &mut SightLine<O>) {
        let mut bridge_to =
            |other: Wall<O>| bridges(wall, &other).for_each(|bridge| line.touch(bridge, true));
        self.spokes().for_each(&mut bridge_to);
        let length = wall.a.distance(wall.b);
        let track = Track::new(wall.a, (wall.b - wall.a) / length, 2.0 * wall.slack);
        self.index.tree.along(&track, length, |run| {
            let run = &self.index.runs[run];
            if self.index.admits(run, self.filter) {
                self.index
                    .walls_in(run)
                    .filter(|other| self.counts(other))
                    .for_each(&mut bridge_to);
            }
            length
        });
    }

    fn counts(&self, wall: &Wall<O>) -> bool {
        let carries_target =
            self.far.is_some_and(|(target, _)| wall.blocks == Blocks::Both && wall.carries(target));
        wall.faces(self.eye) && !wall.carries(self.eye) && !carries_target
    }

    fn spokes(&self) -> impl Iterator<Item = Wall<O>> {
        self.near.spokes().chain(self.far.iter().flat_map(|(_, aperture)| aperture.spokes()))
    }
}

/// A line, and the nearest contact so far on its left and on its right.
struct SightLine<O> {
    start: DVec2,
    end: DVec2,
    length: f64,
    limit: f64,
    nearest: [Option<Contact<O>>; 2],
}

impl<O: Owner> SightLine<O> {
    fn touch(&mut self, wall: Wall<O>, is_bridge: bool) {
        let [a, b] = [wall.a, wall.b].map(|end| orient(self.start, self.end, end));
        let [start, end] = [self.start, self.end].map(|point| orient(wall.a, wall.b, point));
        // A wall ahead that runs from the line's right to its left has the line's start on its left.
        if same_side(a, b) || !same_side(start, b - a) {
            return;
        }
        let at = if a == 0.0 || b == 0.0 {
            // From the end alone, so that all walls that share it agree.
            let corner = if a == 0.0 { wall.a } else { wall.b };
            let along = self.end - self.start;
            along.dot(corner - self.start) / along.length_squared()
        } else {
            start / (b - a)
        };
        // Rounding has no say in which side of the line's end it falls on.
        let at = if same_side(start, -end) { at.min(1f64.next_down()) } else { at.max(1.0) };
        if at >= self.limit {
            return;
        }
        let contact = Contact { at, wall, is_bridge };
        for (nearest, is_touched) in self.nearest.iter_mut().zip([a.max(b) > 0.0, a.min(b) < 0.0]) {
            if is_touched
                && nearest
                    .is_none_or(|other| at.total_cmp(&other.at).then(wall.tie(&other.wall)).is_lt())
            {
                *nearest = Some(contact);
            }
        }
    }

    fn stop(&self) -> Option<Contact<O>> {
        let [left, right] = self.nearest;
        left.zip(right).map(|(left, right)| if right.at > left.at { right } else { left })
    }
}
