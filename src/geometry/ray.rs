//! Single lines of sight: where a ray stops, and whether two points see each other.

use bevy::math::{Dir2, Ray2d, Vec2};

use super::{
    Blocks, Filter, Owner, View, WallIndex,
    aperture::Aperture,
    sight::{Sight, Underfoot},
    wall::{Wall, is_usable},
};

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
        // Both ways round then go through the same arithmetic.
        let (start, end) =
            if from.to_array() < to.to_array() { (eye, target) } else { (target, eye) };
        let sight = Sight { index: self, filter, eye, target: Some(target), footing: None };
        if let Ok(stop) = sight.first_stop(start, end, 1.0) {
            return stop.is_none();
        }
        let near = self.footing(from, filter, |_| true);
        let far = self.footing(to, filter, |wall| wall.blocks == Blocks::Both);
        let sight = Sight { footing: Some(&[&near, &far]), ..sight };
        let starts_into_solid = near.blocker(target - eye).or(far.blocker(eye - target)).is_some();
        !starts_into_solid && matches!(sight.first_stop(start, end, 1.0), Ok(None))
    }

    /// What a point stands on, of the walls that `counts` picks.
    fn footing(&self, point: Vec2, filter: Filter<O>, counts: fn(&Wall<O>) -> bool) -> Aperture<O> {
        let mut aperture = Aperture::default();
        aperture.aim(self, &View::from_point(point), None, filter, counts);
        aperture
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
        // A second point on the ray, far enough out that rounding it does not bend the ray.
        let step = eye.abs().max_element().max(1.0);
        let (ahead, limit) = (eye + direction * step, f64::from(max_distance) / step);
        let sight = Sight { index: self, filter, eye, target: None, footing: None };
        let stop = match sight.first_stop(eye, ahead, limit) {
            Ok(stop) => stop?,
            Err(Underfoot) => {
                let near = self.footing(ray.origin, filter, |_| true);
                if let Some(owner) = near.blocker(direction) {
                    return Some(RayHit {
                        owner,
                        point: ray.origin,
                        normal: -ray.direction,
                        distance: 0.0,
                    });
                }
                Sight { footing: Some(&[&near]), ..sight }.first_stop(eye, ahead, limit).ok()??
            }
        };
        let normal = (stop.wall.b - stop.wall.a).perp().normalize();
        Some(RayHit {
            owner: stop.wall.owner,
            point: (eye + direction * step * stop.at).as_vec2(),
            normal: Dir2::new_unchecked((normal * -normal.dot(direction).signum()).as_vec2()),
            distance: (step * stop.at) as f32,
        })
    }
}
