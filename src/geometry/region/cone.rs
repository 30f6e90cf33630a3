//! One cone of a region.

use core::f64::consts::TAU;

use bevy::math::{DVec2, Vec2};

use crate::geometry::{
    PseudoAngle, Step,
    trigonometry::{angle_between, unit_at},
};

/// An angle, in radians, that is more than rounding two corners to `f32` can turn them by.
const UNFLIP: f32 = 4.0 * f32::EPSILON;

/// What ends a [`Cone`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConeEnd<O> {
    /// A wall of this owner. The cone is a triangle.
    Wall(O),
    /// An edge of the view's bounds. The cone is a triangle.
    Bounds,
    /// The view's range. The cone is a sector of a circle.
    Range,
    /// Nothing: the cone goes on for ever.
    Open,
}

/// A slice of a [`Region`](super::Region), from the view point out to the one thing that ends it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cone<O> {
    /// The far corners, relative to the eye. Unit vectors if the cone is open.
    pub(crate) first: DVec2,
    pub(crate) last: DVec2,
    /// The angles of its sides. They keep rising through a region, past a whole turn if need be.
    pub(crate) from: Step,
    pub(crate) to: Step,
    /// The slack of the wall that ends it.
    pub(crate) slack: f32,
    pub(crate) end: ConeEnd<O>,
}

impl<O: Copy> Cone<O> {
    /// What ends it.
    pub fn end(&self) -> ConeEnd<O> {
        self.end
    }

    /// The owner of the wall that ends it, if a wall does.
    pub fn owner(&self) -> Option<O> {
        match self.end {
            ConeEnd::Wall(owner) => Some(owner),
            _ => None,
        }
    }

    /// Its two far corners, counter-clockwise and relative to the view point. For an open cone
    /// they are the unit directions of its sides.
    pub fn corners(&self) -> [Vec2; 2] {
        let (first, last) = (self.first.as_vec2(), self.last.as_vec2());
        if self.is_triangle() && first.as_dvec2().perp_dot(last.as_dvec2()) < 0.0 {
            // Rounding has turned a flat triangle over. A few ulps turn it back.
            let toward = self.first.dot(self.last).signum() as f32;
            return [first, last + last.perp() * (UNFLIP * toward)];
        }
        [first, last]
    }

    /// Its opening in radians: up to π for a triangle, and up to a whole turn otherwise.
    pub fn angle(&self) -> f32 {
        self.precise_angle() as f32
    }

    pub(crate) fn precise_angle(&self) -> f64 {
        let angle = angle_between(self.first, self.last);
        // The corners cannot tell no turn from a whole one, but the steps can.
        let roughly = self.width().angle().0 / PseudoAngle::FULL.0 * TAU;
        (angle + TAU * ((roughly - angle) / TAU).round()).max(0.0)
    }

    /// Whether it and the next are triangles whose ends meet, with no crack between them.
    pub(crate) fn is_joined_to(&self, next: &Self) -> bool {
        let slack = f64::from(self.slack.max(next.slack));
        self.is_triangle()
            && next.is_triangle()
            && self.last.distance_squared(next.first) <= slack * slack
    }

    /// A direction between its sides, if it is a triangle.
    pub(crate) fn middle(&self) -> DVec2 {
        self.first.midpoint(self.last)
    }

    /// Ends it at `distance`, as though a wall of `owner` stood there.
    pub(crate) fn cut_off(&mut self, distance: f64, owner: O, slack: f32) {
        let [first, last] = [self.first, self.last].map(|corner| match self.end {
            ConeEnd::Open => corner * distance,
            _ => corner.clamp_length_max(distance),
        });
        *self = Self { first, last, slack, end: ConeEnd::Wall(owner), ..*self };
    }

    #[inline(always)]
    pub(crate) fn width(&self) -> Step {
        self.to - self.from
    }

    pub(crate) fn is_triangle(&self) -> bool {
        matches!(self.end, ConeEnd::Wall(_) | ConeEnd::Bounds)
    }

    pub(crate) fn area(&self) -> f64 {
        match self.end {
            ConeEnd::Wall(_) | ConeEnd::Bounds => self.first.perp_dot(self.last).max(0.0) / 2.0,
            ConeEnd::Range => self.precise_angle() * self.first.length_squared() / 2.0,
            ConeEnd::Open => f64::INFINITY,
        }
    }

    /// The square of the distance to its farthest point.
    pub(crate) fn reach_squared(&self) -> f64 {
        match self.end {
            ConeEnd::Open => f64::INFINITY,
            _ => self.first.length_squared().max(self.last.length_squared()),
        }
    }

    /// Whether a point between its sides, relative to the eye, is inside it or on its end.
    pub(crate) fn reaches(&self, point: DVec2) -> bool {
        /// Lets a point that is exactly on the end count, though the corners are rounded.
        const ROUNDING: f64 = 1.0 + 16.0 * f64::EPSILON;
        // The distance alone settles it for an arc, and for a sliver whose end has no direction.
        let is_near = point.length_squared() <= self.reach_squared() * ROUNDING;
        let end = self.last - self.first;
        is_near
            && (!self.is_triangle() || point.perp_dot(end) <= self.first.perp_dot(end) * ROUNDING)
    }

    /// Points along its end from one side to the other, relative to the view point.
    ///
    /// A triangle gives its two corners. An arc gives points on its circle, at most `max_angle`
    /// radians apart, and an open cone does the same on a circle of radius `horizon`.
    pub fn rim(&self, max_angle: f32, horizon: f32) -> impl Iterator<Item = Vec2> + use<O> {
        let corners = self.is_triangle().then(|| self.corners());
        let points = self.precise_rim(max_angle, horizon).enumerate();
        points.map(move |(index, point)| corners.map_or(point.as_vec2(), |corners| corners[index]))
    }

    pub(crate) fn precise_rim(
        &self,
        max_angle: f32,
        horizon: f32,
    ) -> impl Iterator<Item = DVec2> + use<O> {
        /// Keeps a tiny or NaN `max_angle` from asking for endless points.
        const FINEST: f64 = TAU / 65_536.0;
        let scale = if matches!(self.end, ConeEnd::Open) { horizon.into() } else { 1.0 };
        let (mut parts, mut step) = (1, DVec2::X);
        if !self.is_triangle() {
            let angle = self.precise_angle();
            parts = (angle / f64::from(max_angle).max(FINEST)).ceil().max(1.0) as usize;
            step = unit_at(angle / parts as f64);
        }
        let points =
            core::iter::successors(Some(self.first), move |point| Some(step.rotate(*point)));
        points.take(parts).chain([self.last]).map(move |point| point * scale)
    }
}
