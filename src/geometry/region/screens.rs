//! Leaves out the parts of a figure that poke through walls.
//!
//! A disc that stands close to a wall overlaps it, but what it stands for is all on one side. So
//! the parts that walls hide from the figure's own origin do not count.

use bevy::math::{DVec2, Rect, Vec2};

use super::Region;
use crate::geometry::{
    Fill, Owner, Wall, WallIndex,
    arithmetic::orient,
    plane::{gaps_between, within_convex},
};

/// The walls that may stand between a figure's origin and some of the rest of it.
#[derive(Default)]
pub(crate) struct Screens {
    /// Relative to the eye of the region, like the walls.
    origin: DVec2,
    /// Each runs counter-clockwise round the origin.
    walls: Vec<[DVec2; 2]>,
}

impl Screens {
    /// Finds the walls in `area` that block the viewer of `region`, but for those of the figure's
    /// own `body` and of a solid that its origin is buried in.
    pub fn new<O: Owner>(
        index: &WallIndex<O>,
        origin: Vec2,
        area: Rect,
        region: &Region<O>,
        body: &[O],
    ) -> Self {
        let (store, eye, point) = (index.shared(), region.eye().as_dvec2(), origin.as_dvec2());
        let mut walls = store.walls_touching(area, region.filter());
        walls.retain(|(wall, _)| !body.contains(&wall.owner));
        let stands_on: Vec<_> = walls
            .extract_if(.., |(wall, _)| wall.is_incident_to(point))
            .map(|(wall, _)| wall.owner)
            .collect();
        let screen = |(wall, shape): (Wall<O>, u32)| {
            let side = orient(wall.a, wall.b, point);
            let is_outside = match wall.fill {
                Fill::None => true,
                Fill::EvenOdd => !store.encloses(shape, origin),
                Fill::Left => side < 0.0 || stands_on.contains(&wall.owner),
            };
            // Lengthened, so that cracks between walls are shut.
            let spare = (wall.b - wall.a).normalize() * wall.slack;
            let [a, b] = [wall.a - spare - eye, wall.b + spare - eye];
            let ends = if side > 0.0 { [a, b] } else { [b, a] };
            (side != 0.0 && is_outside && wall.faces(eye)).then_some(ends)
        };
        Self { origin: point - eye, walls: walls.into_iter().filter_map(screen).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.walls.is_empty()
    }

    /// Whether they hide a point from the origin.
    pub(super) fn hide(&self, point: DVec2) -> bool {
        self.shadows().any(|shadow| within_convex([point; 2], shadow).is_some())
    }

    /// The parts of a segment that they do not hide from the origin.
    pub(super) fn open_parts(&self, a: DVec2, b: DVec2) -> Vec<[DVec2; 2]> {
        let mut shadows: Vec<_> =
            self.shadows().filter_map(|shadow| within_convex([a, b], shadow)).collect();
        gaps_between(&mut shadows, 1.0).map(|part| part.map(|share| a.lerp(b, share))).collect()
    }

    /// The shadow of each wall: what lies to the left of all three of its lines.
    pub(super) fn shadows(&self) -> impl Iterator<Item = [[DVec2; 2]; 3]> {
        self.walls
            .iter()
            .map(|&[first, last]| [[self.origin, first], [last, self.origin], [last, first]])
    }
}
