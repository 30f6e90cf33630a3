//! What is seen from one point.

mod cone;
mod figure;

use core::f32::consts::TAU;

use bevy::math::{DVec2, Rect, Vec2};

pub use self::cone::{Cone, ConeEnd};
pub(crate) use self::cone::{STEPS, step};
use super::turn::turn;

/// The angle between points of an arc in [`Region::outline`]. Each chord then stays within a
/// thousandth of the radius from the arc.
const OUTLINE_ANGLE: f32 = TAU / 72.0;

/// All that is seen from one point: a fan of [`Cone`]s, counter-clockwise.
///
/// It is stored relative to the view point, so it is as precise far from the origin as near it.
#[derive(Clone, Debug, PartialEq)]
pub struct Region<O> {
    pub(crate) eye: Vec2,
    pub(crate) cones: Vec<Cone<O>>,
    /// Whether the eye is on the edge of a filled shape, which hides without ending any cone.
    pub(crate) stands_on_wall: bool,
}

impl<O> Default for Region<O> {
    fn default() -> Self {
        Self { eye: Vec2::ZERO, cones: Vec::new(), stands_on_wall: false }
    }
}

impl<O: Copy> Region<O> {
    /// The view point, in world space.
    pub fn eye(&self) -> Vec2 {
        self.eye
    }

    /// The cones, counter-clockwise. Each is as wide as it can be, and none overlaps another.
    pub fn cones(&self) -> &[Cone<O>] {
        &self.cones
    }

    /// Whether nothing at all is seen.
    pub fn is_empty(&self) -> bool {
        self.cones.is_empty()
    }

    /// The area, with true arcs. It is infinite if a cone is open.
    pub fn area(&self) -> f32 {
        self.cones.iter().fold(0.0, |sum, cone| sum + cone.area()) as f32
    }

    /// Whether a point in world space is seen, in O(log n). The region's edge belongs to it.
    pub fn contains(&self, point: Vec2) -> bool {
        if point == self.eye || !point.is_finite() {
            return point == self.eye && !self.is_empty();
        }
        let offset = self.offset(point);
        self.cones_toward(offset).any(|cone| cone.reaches(offset))
    }

    /// The corners of the region in world space, counter-clockwise, as one closed polygon.
    ///
    /// It passes through the view point wherever some directions are not seen. Arcs become chords
    /// of five degrees, and open cones are cut off at the distance `horizon`.
    pub fn outline(&self, horizon: f32) -> Vec<Vec2> {
        let mut points = Vec::with_capacity(2 * self.cones.len());
        for (previous, cone) in self.neighbours() {
            if previous.is_none() {
                points.push(self.eye);
            }
            points.extend(cone.rim(OUTLINE_ANGLE, horizon).map(|offset| self.eye + offset));
        }
        points.dedup();
        if points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        points
    }

    /// A box in world space that holds the region. It is infinite if a cone is open.
    pub fn bounds(&self) -> Rect {
        let (mut min, mut max) = (DVec2::ZERO, DVec2::ZERO);
        for cone in &self.cones {
            (min, max) = (min.min(cone.first).min(cone.last), max.max(cone.first).max(cone.last));
            if !cone.is_triangle() {
                let reach = DVec2::splat(cone.reach_squared().sqrt());
                (min, max) = (min.min(-reach), max.max(reach));
            }
        }
        let [min, max] = [min, max].map(|corner| (self.eye.as_dvec2() + corner).as_vec2());
        Rect { min: min.map(f32::next_down), max: max.map(f32::next_up) }
    }

    /// The owners of the walls that are seen, in order, each once.
    pub fn owners(&self) -> Vec<O>
    where
        O: Ord,
    {
        let mut owners: Vec<_> = self.cones.iter().filter_map(Cone::owner).collect();
        owners.sort_unstable();
        owners.dedup();
        owners
    }

    /// Whether it might see more of a box in world space, were it not for these owners' walls.
    pub(crate) fn may_be_stopped_by(&self, owners: &[O], area: Rect) -> bool
    where
        O: PartialEq,
    {
        let mut facing = self.cones_facing([area.min, area.max].map(|corner| self.offset(corner)));
        self.stands_on_wall
            || facing.any(|cone| cone.owner().is_some_and(|owner| owners.contains(&owner)))
    }

    pub(crate) fn offset(&self, point: Vec2) -> DVec2 {
        point.as_dvec2() - self.eye.as_dvec2()
    }

    /// The cone that a direction is in, or both if it is on the side between two.
    #[inline]
    fn cones_toward(&self, direction: DVec2) -> impl Iterator<Item = &Cone<O>> {
        let step = step(turn(direction));
        self.cones_between(step, step).map(|(cone, _)| cone)
    }

    /// The cones that reach into the steps from `from` to `to`, both included, each with how far
    /// its sides are past `from`. `from` is within the first turn, and `to` at most a turn later.
    #[inline]
    fn cones_between(&self, from: u32, to: u32) -> impl Iterator<Item = (&Cone<O>, [i64; 2])> {
        // The cones' steps start wherever the first does. What runs past the last wraps round.
        let lap =
            if self.cones.first().is_some_and(|first| from <= first.from) { STEPS } else { 0 };
        let (from, width) = (from + lap, i64::from(to - from));
        let reaching = |skipped: usize, from: i64| {
            let cones = self.cones[skipped..].iter();
            let placed = cones
                .map(move |cone| (cone, [cone.from, cone.to].map(|side| i64::from(side) - from)));
            placed.take_while(move |(_, [start, _])| *start <= width)
        };
        let skipped = self.cones.partition_point(|cone| cone.to < from);
        reaching(skipped, from.into()).chain(reaching(0, i64::from(from) - i64::from(STEPS)))
    }

    /// Each cone, after the one before it round the eye if it starts where that one stops.
    pub(crate) fn neighbours(&self) -> impl Iterator<Item = (Option<&Cone<O>>, &Cone<O>)> {
        self.cones.iter().enumerate().map(|(place, cone)| (self.joined_before(place), cone))
    }

    /// The cone that stops where the one at `place` starts, if there is one.
    pub(crate) fn joined_before(&self, place: usize) -> Option<&Cone<O>> {
        let (previous, lap) = match place.checked_sub(1) {
            Some(before) => (&self.cones[before], 0),
            None => (self.cones.last()?, STEPS),
        };
        // A sliver that was dropped between them can straddle a step.
        ((self.cones[place].from + lap).abs_diff(previous.to) <= 1).then_some(previous)
    }

    /// Whether any cone goes on for ever.
    pub fn is_open(&self) -> bool {
        self.cones.iter().any(|cone| matches!(cone.end, ConeEnd::Open))
    }
}
