//! A *bridge* is a tiny wall across a crack, from the end of one wall to the nearest point of the
//! other. Neither of those is moved or grown.

use bevy::math::DVec2;

use crate::geometry::{
    Blocks, Fill, Filter, Owner, Wall, WallStore,
    arithmetic::{orient, same_side},
    bvh::ThickRay,
    incidence::Spoke,
    plane::nearest_on,
};

/// How far a bridge runs past the wall that it lands on, as a share of the slack. It is far more
/// than the `f64` rounding of the landing point, and far less than an ulp of `f32`.
const OVERSHOOT: f64 = 1.0 / 1024.0;

/// The sine below which a ray runs along a wall: it is then within slack of the wall for long
/// enough to pass a crack anywhere beside it, and not only at its ends.
const GRAZING: f64 = 1.0 / 16.0;

/// Looks for cracks along rays from one eye.
pub(super) struct Probe<'a, O> {
    pub walls: &'a WallStore<O>,
    pub filter: Filter<'a, O>,
    pub eye: DVec2,
    pub spokes: &'a [Spoke<O>],
    /// The bridges that have been added already.
    pub known: &'a [Wall<O>],
}

impl<O: Owner> Probe<'_, O> {
    /// The first new bridge that a ray meets within `reach`, and how far away that is.
    pub fn first_bridge(&self, direction: DVec2, reach: f64) -> Option<(Wall<O>, f64)> {
        let (eye, unit) = (self.eye, direction.normalize());
        // A second point on the ray, far enough out that rounding it does not bend the ray.
        let ahead = eye + unit * direction.length().max(eye.abs().max_element());
        let mut first: Option<(Wall<O>, f64)> = None;
        let mut look_beside = |wall: &Wall<O>| {
            self.for_each_bridge(wall, |bridge| {
                let (a, b) = (orient(eye, ahead, bridge.a), orient(eye, ahead, bridge.b));
                let distance = unit.dot(bridge.a.lerp(bridge.b, a / (a - b)) - eye);
                let is_first = first.is_none_or(|(other, nearest)| {
                    distance.total_cmp(&nearest).then_with(|| bridge.tie(&other)).is_lt()
                });
                if !same_side(a, b)
                    && distance > 0.0
                    && distance < reach
                    && is_first
                    && !self.known.contains(&bridge)
                {
                    first = Some((bridge, distance));
                }
            });
            first.map(|(_, distance)| distance)
        };
        self.spokes.iter().for_each(|spoke| _ = look_beside(&spoke.wall));
        let ray = ThickRay::new(eye, unit, 0.0);
        self.walls.along(&ray, reach, Some(self.filter), &mut |run, lane| {
            let wall = self.walls.wall(run, lane);
            let [a, b] = [wall.a, wall.b].map(|end| unit.perp_dot(end - eye));
            let passes_end = a.abs().min(b.abs()) <= wall.slack;
            let grazes = (a - b).abs() < GRAZING * wall.a.distance(wall.b);
            ((passes_end || grazes) && self.may_border_crack(&wall)).then(|| look_beside(&wall))?
        });
        first
    }

    /// Visits the bridges between `wall` and each neighbour whose slack is no greater. So a pair is
    /// handled from the wall with the greater slack, whose search is wide enough to find the other.
    #[cold]
    fn for_each_bridge(&self, wall: &Wall<O>, mut visit: impl FnMut(Wall<O>)) {
        let mut bridge_to = |other: &Wall<O>| {
            if other.slack <= wall.slack {
                bridges(wall, other).for_each(&mut visit);
            }
        };
        self.spokes.iter().for_each(|spoke| bridge_to(&spoke.wall));
        let length = wall.a.distance(wall.b);
        let ray = ThickRay::new(wall.a, (wall.b - wall.a) / length, wall.slack);
        self.walls.along(&ray, length, Some(self.filter), &mut |run, lane| {
            let other = self.walls.wall(run, lane);
            if self.may_border_crack(&other) {
                bridge_to(&other);
            }
            None
        });
    }

    /// Whether a wall can be one side of a crack. The edge of a filled shape can even if it is one-way
    /// and faces away, since an edge that a ray slips along may have been rounded to face either way.
    fn may_border_crack(&self, wall: &Wall<O>) -> bool {
        (wall.fill != Fill::None || wall.faces(self.eye)) && !wall.is_incident_to(self.eye)
    }
}

/// The bridges between two walls: none, unless they leave a crack.
fn bridges<'a, O: Owner>(first: &'a Wall<O>, second: &'a Wall<O>) -> impl Iterator<Item = Wall<O>> {
    let slack = first.slack.max(second.slack);
    let ends = |wall: &'a Wall<O>, other| [(wall, wall.a, other), (wall, wall.b, other)];
    ends(first, second).into_iter().chain(ends(second, first)).filter_map(
        move |(wall, end, other)| {
            let mut landing = nearest_on(other.a, other.b, end);
            if landing.distance_squared(end) > slack * slack || touch(first, second) {
                return None;
            }
            // Landing on an end is exact. Anywhere else is rounded, and might fall short.
            if landing != other.a && landing != other.b {
                let leftward = (other.b - other.a).perp().normalize();
                landing -= leftward * (slack * OVERSHOOT).copysign(orient(other.a, other.b, end));
            }
            Some(Wall {
                a: end,
                b: landing,
                slack,
                blocks: Blocks::Both,
                fill: Fill::None,
                ..*wall
            })
        },
    )
}

/// Whether two walls cross or touch, exactly.
fn touch<O>(first: &Wall<O>, second: &Wall<O>) -> bool {
    let reaches = |wall: &Wall<O>, line: &Wall<O>| {
        let side = |end: DVec2| orient(line.a, line.b, end);
        !same_side(side(wall.a), side(wall.b)) && wall.a.min(wall.b).cmple(line.a.max(line.b)).all()
    };
    reaches(first, second) && reaches(second, first)
}
