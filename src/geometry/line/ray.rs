//! Where a ray stops.

use bevy::math::{DVec2, Dir2, Ray2d, Vec2};

use super::{
    Line, Obstacle,
    nearby::{Nearby, Wanted},
};
use crate::geometry::{
    Blocks, Fill, Filter, MAX_COORDINATE, Owner, Wall, WallStore,
    arithmetic::{orient, same_side},
    plane::is_usable,
    slack::{slack_at, ulp},
};

/// A ray with no end is a line this long, which passes every wall that there can be.
const ENDLESS: f64 = 4.0 * MAX_COORDINATE as f64;

/// A hit is rounded at least as coarsely as this share of its distance. Near the origin, where an
/// ulp is tiny, that saves a hundred doublings.
const LEAST_RETREAT: f64 = 1.0 / 1024.0;

/// Where a ray stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit<O> {
    /// The owner of the wall.
    pub owner: O,
    /// The point on the wall, in world space, rounded toward the side that the ray came from. So
    /// the ray's origin sees it, and a ricochet or an explosion from it stays on that side.
    pub point: Vec2,
    /// The wall's normal, on the side that the ray came from.
    pub normal: Dir2,
    /// How far the wall is from the ray's origin.
    pub distance: f32,
}

impl<O: Owner> WallStore<O> {
    pub fn cast_ray(&self, ray: Ray2d, max_distance: f32, filter: Filter<O>) -> Option<RayHit<O>> {
        let (start, direction, end) =
            (ray.origin.as_dvec2(), ray.direction.as_dvec2(), ray.get_point(max_distance));
        let is_sound = is_usable(ray.origin) && direction.is_finite() && max_distance > 0.0;
        if !is_sound || end == ray.origin {
            return None;
        }
        let endless = Line::new(start, start + direction * ENDLESS);
        let line = if is_usable(end) { &Line::new(start, end.as_dvec2()) } else { &endless };

        // Rounding the hit moves the line to it by less than this, which could put a corner in the way.
        let width = slack_at(ray.origin.abs().max_element());
        let mut nearby = Nearby::new();
        let crossing = self.follow(line, width.into(), filter, Wanted::First, &mut nearby);
        let (mut is_tie, enters_solid) =
            (!nearby.is_empty(), crossing.as_ref().is_some_and(|it| it.enters_solid));
        let mut first = crossing.map(|crossing| crossing.obstacle);
        if is_tie {
            let shut = self.covers(line, &nearby, filter).first_obstacle();
            first = first.into_iter().chain(shut).min_by(Obstacle::order);
        }
        let Obstacle { wall, mut distance } = first?;
        if is_usable(end) && (!is_tie || line.meets(wall.a, wall.b)) {
            // Rounding the ray's end has bent the line a little, so measure on the ray itself.
            let along_line = distance;
            distance = endless.distance_to(&wall).min(max_distance.into());
            // A grazing hit moves a long way by that, perhaps past another wall.
            is_tie |= distance > along_line + f64::from(width);
        }

        let normal = (wall.b - wall.a).perp().normalize();
        let normal =
            if distance > 0.0 { normal * -normal.dot(direction).signum() } else { -direction };
        let is_in_front = |point: &Vec2| {
            let exact = point.as_dvec2();
            let is_on_near_side =
                || same_side(orient(wall.a, wall.b, exact), orient(wall.a, wall.b, start));
            if !is_tie && (enters_solid || wall.fill == Fill::None) {
                // On the edge of a two-sided solid counts as outside it.
                return (enters_solid && wall.blocks == Blocks::Both) || is_on_near_side();
            }
            let mut walls = nearby.iter().chain([&wall]);
            (is_tie || !wall.is_incident_to(exact))
                && walls.all(|wall| !is_seen_through(wall, exact) || is_seen_through(wall, start))
                && self.is_clear(ray.origin, *point, filter)
        };
        let on_wall = start + endless.unit * distance;
        let point = (Some(on_wall.as_vec2()).filter(is_in_front))
            .or_else(|| retreats(on_wall, [normal, -direction], distance).find(is_in_front))
            .unwrap_or(ray.origin);
        let normal = Dir2::new_unchecked(normal.as_vec2());
        Some(RayHit { owner: wall.owner, point, normal, distance: distance as f32 })
    }
}

/// Whether a viewer at `point` might see both sides of a wall: it is on it, or in a crack beside it.
fn is_seen_through<O: Owner>(wall: &Wall<O>, point: DVec2) -> bool {
    (wall.fill == Fill::None || wall.blocks == Blocks::Left) && wall.is_within_slack(point)
}

/// Points ever further from `point` in two directions, up to `limit`.
fn retreats(point: DVec2, directions: [DVec2; 2], limit: f64) -> impl Iterator<Item = Vec2> {
    let least = f64::from(ulp(point.abs().max_element().max(limit * LEAST_RETREAT) as f32));
    let steps = core::iter::successors(Some(least), |step| Some(2.0 * step));
    steps
        .take_while(move |step| *step < limit)
        .flat_map(move |step| directions.map(|direction| (point + direction * step).as_vec2()))
}
