//! What is seen from one point.

use core::f32::consts::TAU;

use bevy::math::{DVec2, Rect, Vec2, dvec2};

use super::{
    Cone, ConeEnd,
    cone::{STEPS, step},
    turn::turn,
};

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
}

impl<O> Default for Region<O> {
    fn default() -> Self {
        Self { eye: Vec2::ZERO, cones: Vec::new() }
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
        let step = step(turn(offset));
        self.cones_between(step, step).any(|cone| cone.reaches(offset))
    }

    /// The corners of the region in world space, counter-clockwise, as one closed polygon.
    ///
    /// It passes through the view point wherever some directions are not seen. Arcs become chords
    /// of five degrees, and open cones are cut off at the distance `horizon`.
    pub fn outline(&self, horizon: f32) -> Vec<Vec2> {
        let mut points = Vec::with_capacity(2 * self.cones.len());
        for (previous, cone) in self.neighbours() {
            if !Self::adjoin(previous, cone) {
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

    /// Whether the region could touch a box in world space. It never says no wrongly.
    pub(crate) fn may_touch(&self, area: Rect) -> bool {
        let (min, max) = (self.offset(area.min), self.offset(area.max));
        let nearest = DVec2::ZERO.max(min).min(max);
        if nearest == DVec2::ZERO {
            return true;
        }
        // Seen from outside, a box lies within a half turn about its nearest point.
        let middle = step(turn(nearest));
        let corners = [min, max, dvec2(min.x, max.y), dvec2(max.x, min.y)];
        let sides = corners.map(|corner| (step(turn(corner)) + STEPS + STEPS / 2 - middle) % STEPS);
        let (low, high) =
            sides.iter().fold((STEPS, 0), |(low, high), &side| (side.min(low), side.max(high)));
        let from = (middle + STEPS / 2 + low - 1) % STEPS;
        self.cones_between(from, from + high - low + 2)
            .any(|cone| cone.reach_squared() >= nearest.length_squared())
    }

    pub(crate) fn offset(&self, point: Vec2) -> DVec2 {
        point.as_dvec2() - self.eye.as_dvec2()
    }

    /// The cones that reach into the steps from `from` to `to`, both included. `from` is within the
    /// first turn, and `to` at most a turn later.
    pub(crate) fn cones_between(&self, from: u32, to: u32) -> impl Iterator<Item = &Cone<O>> {
        let turns = [-1, 0, 1].map(|turns| turns * i64::from(STEPS));
        turns.into_iter().flat_map(move |shift| {
            let (from, to) = (i64::from(from) + shift, i64::from(to) + shift);
            let skipped = match (self.cones.first(), self.cones.last()) {
                (Some(first), Some(last)) if to >= first.from.into() && from <= last.to.into() => {
                    self.cones.partition_point(|cone| i64::from(cone.to) < from)
                }
                _ => self.cones.len(),
            };
            self.cones[skipped..].iter().take_while(move |cone| i64::from(cone.from) <= to)
        })
    }

    /// Each cone, after the one that comes before it round the eye.
    pub(crate) fn neighbours(&self) -> impl Iterator<Item = (&Cone<O>, &Cone<O>)> {
        self.cones.last().into_iter().chain(&self.cones).zip(&self.cones)
    }

    /// Whether one cone starts where the other stops.
    pub(crate) fn adjoin(previous: &Cone<O>, next: &Cone<O>) -> bool {
        // A sliver that was dropped between them can straddle a step.
        (next.from + 2 * STEPS + 1 - previous.to) % STEPS <= 2
    }

    /// Whether any cone goes on for ever.
    pub fn is_open(&self) -> bool {
        self.cones.iter().any(|cone| matches!(cone.end, ConeEnd::Open))
    }
}
