//! Whether any part of a figure is seen.
//!
//! A region is a fan round its eye, so it meets a filled figure only by holding a part of the
//! figure's edge, or by having its eye inside. Only the cones that face the figure are looked at.
//!
//! A figure must reach in front of a wall by more than the slack. So a crate that stands against
//! the back of a thin wall is not seen, though it touches the region.

use core::cell::OnceCell;

use bevy::math::{DVec2, prelude::*};

use super::{
    Region,
    cone::{Cone, ConeEnd},
    screens::Screens,
};
use crate::geometry::{
    Fill, Outline, Owner, Step,
    plane::{box_round, corners_of, nearest_on, silhouette},
};

impl<O: Owner> Region<O> {
    /// Whether any part of a circle in world space is seen.
    pub fn overlaps_circle(&self, center: Vec2, circle: Circle) -> bool {
        self.contains(center) || self.overlaps_rim(center, circle)
    }

    /// The same, for a circle whose centre is known not to be seen.
    pub(crate) fn overlaps_rim(&self, center: Vec2, circle: Circle) -> bool {
        let (center, radius) = (self.offset(center), f64::from(circle.radius));
        let area = [center - radius, center + radius];
        center.is_finite()
            && radius > 0.0
            && self.cones_facing(area).any(|cone| {
                cone.distance_to(center) < radius - f64::from(cone.slack)
                    && self.shows(cone, center.length())
            })
            && (!self.has_shadows() || self.shows_circle(center, radius))
    }

    /// Whether any part of a rectangle in world space is seen. `isometry` is its centre, with a
    /// rotation if it has one.
    pub fn overlaps_rectangle(
        &self,
        isometry: impl Into<Isometry2d>,
        rectangle: Rectangle,
    ) -> bool {
        let isometry = isometry.into();
        let area = Rect { min: -rectangle.half_size, max: rectangle.half_size };
        let [a, b, c, d] = corners_of(area).map(|corner| isometry * corner);
        self.overlaps_paths(&Screens::default(), Fill::EvenOdd, [[a, b, c, d, a]])
    }

    /// Whether any part of an outline in world space is seen, its inside too if it is filled.
    pub fn overlaps_outline(&self, outline: &Outline) -> bool {
        let fill = if outline.is_closed() { outline.fill() } else { Fill::None };
        self.overlaps_paths(&Screens::default(), fill, outline.paths())
    }

    /// Whether any part of some paths is seen that `screens` do not hide from the paths' origin.
    pub(crate) fn overlaps_paths(
        &self,
        screens: &Screens,
        fill: Fill,
        paths: impl IntoIterator<Item = impl AsRef<[Vec2]>> + Clone,
    ) -> bool {
        // They are cut only once some of the figure is found to be in a cone.
        let patches = OnceCell::new();
        let cut = || {
            let points =
                paths.clone().into_iter().map(|path| box_round(path.as_ref().iter().copied()));
            let Rect { min, max } = points.fold(Rect::EMPTY, |all, area| all.union(area));
            self.patches_over([min, max].map(|corner| self.offset(corner)))
        };
        for path in paths.clone() {
            for ends in path.as_ref().array_windows() {
                let [a, b] = ends.map(|end| self.offset(end));
                if !(a + b).is_finite() {
                    return false;
                }
                let is_seen = |part| self.has_seen_part(part, patches.get_or_init(cut));
                if self.overlaps_segment(a, b)
                    && match screens.is_empty() {
                        true => !self.has_shadows() || is_seen([a, b]),
                        false => screens.open_parts(a, b).into_iter().any(is_seen),
                    }
                {
                    return true;
                }
            }
        }
        let holds =
            |point| fill.is_solid(self.winding(paths.clone(), point)) && !screens.hide(point);
        // Shadows can leave an island of sight, which may be wholly inside the figure.
        (!self.is_empty() && holds(DVec2::ZERO))
            || patches.get().is_some_and(|it| self.sees_any(it, holds))
    }

    /// The ends are relative to the eye.
    pub(super) fn overlaps_segment(&self, a: DVec2, b: DVec2) -> bool {
        let (a, b) = if a.perp_dot(b) < 0.0 { (b, a) } else { (a, b) };
        let clears = |cone: &Cone<O>, point| cone.clears(point) && self.shows(cone, point.length());
        let holds = |point: DVec2| {
            point != DVec2::ZERO && self.cones_toward(point).any(|cone| clears(cone, point))
        };
        if a.perp_dot(b) == 0.0 && a.dot(b) <= 0.0 {
            // It passes through the eye, so it is seen if any way along it is open.
            return [a, b].into_iter().any(|end| holds(end * f64::EPSILON));
        }
        let (from, width) = (Step::of(a), Step::of(a).until(Step::of(b)));
        // It points at the eye, and rounding may have swapped its ends.
        if width == Step(0) || width > Step::HALF + Step::QUARTER {
            return holds(nearest_on(a, b, DVec2::ZERO));
        }
        // Where the side of a cone cuts the segment.
        let cut =
            |side: DVec2| a.lerp(b, (a.perp_dot(side) / (a - b).perp_dot(side)).clamp(0.0, 1.0));
        self.cones_across(from, width).any(|(cone, [start, stop])| {
            let first = if start > 0 { cut(cone.first) } else { a };
            let last = if stop < width.0.into() { cut(cone.last) } else { b };
            let shares_directions = start < width.0.into() && stop > 0;
            shares_directions
                && [first, last, nearest_on(first, last, DVec2::ZERO)]
                    .into_iter()
                    .any(|point| clears(cone, point))
        })
    }

    /// Whether the region could touch a box in world space. It never says no wrongly.
    pub(crate) fn may_touch(&self, area: Rect) -> bool {
        let [min, max] = [area.min, area.max].map(|corner| self.offset(corner));
        let distance_squared = DVec2::ZERO.max(min).min(max).length_squared();
        distance_squared == 0.0
            || self.cones_facing([min, max]).any(|cone| cone.reach_squared() >= distance_squared)
    }

    /// The cones in whose directions a box lies. Its corners are relative to the eye.
    pub(crate) fn cones_facing(&self, area: [DVec2; 2]) -> impl Iterator<Item = &Cone<O>> {
        let (from, width) = silhouette(area).map_or((Step(0), Step::FULL), |[first, last]| {
            // A step to spare on each side covers their rounding.
            let from = Step(1).until(Step::of(first));
            (from, from.until(Step::of(last) + Step(1)))
        });
        self.cones_across(from, width).map(|(cone, _)| cone)
    }
}

impl<O: Copy> Cone<O> {
    /// Whether a point between its sides is short of its end by more than the slack.
    fn clears(&self, point: DVec2) -> bool {
        let (end, slack) = (self.last - self.first, f64::from(self.slack));
        let height = end.perp_dot(point - self.first);
        let is_clear_of_wall =
            height > 0.0 && height * height > slack * slack * end.length_squared();
        point.length_squared() < self.reach_squared() && (!self.is_triangle() || is_clear_of_wall)
    }

    /// How far a point outside it is from it.
    fn distance_to(&self, point: DVec2) -> f64 {
        let distance = |a: DVec2, b: DVec2| nearest_on(a, b, point).distance(point);
        let scale = if matches!(self.end, ConeEnd::Open) { point.length() } else { 1.0 };
        let to_sides =
            distance(DVec2::ZERO, self.first * scale).min(distance(DVec2::ZERO, self.last * scale));
        let is_between_sides = || self.from.until(Step::of(point)) <= self.width();
        match self.end {
            ConeEnd::Wall(_) | ConeEnd::Bounds => to_sides.min(distance(self.first, self.last)),
            ConeEnd::Range if is_between_sides() => point.length() - self.first.length(),
            ConeEnd::Range | ConeEnd::Open => to_sides,
        }
    }
}
