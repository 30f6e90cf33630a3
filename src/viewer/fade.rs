//! How a light, or a fog viewer's sight, fades toward the edges of its view.

use bevy::prelude::*;

use crate::geometry::View;

/// `shading.wgsl` does the same sums for each pixel.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fade {
    /// The share of the range over which it fades out.
    pub span: f32,
    /// The power that the fade is raised to.
    pub power: f32,
    /// The angle over which it fades at each side of a field of view.
    pub edge: f32,
}

impl Fade {
    /// The same, with numbers that are safe to compute with.
    pub fn sane(self) -> Self {
        Self { span: self.span.max(1e-6), power: self.power.max(1e-6), edge: self.edge.max(1e-6) }
    }

    /// From zero to one, at a point in world space.
    pub fn at(self, view: &View, point: Vec2) -> f32 {
        let (offset, facing) = (point.as_dvec2() - view.eye.as_dvec2(), view.facing.as_dvec2());
        let left = (1.0 - offset.length() / f64::from(view.range)) as f32;
        let Self { span, power, edge } = self.sane();
        let outward = (left.max(0.0) / span).clamp(0.0, 1.0).powf(power);
        if view.is_all_round() {
            return outward;
        }
        let off_axis = facing.perp_dot(offset).atan2(facing.dot(offset)).abs() as f32;
        outward * SmoothStepCurve.sample_clamped((view.field_of_view / 2.0 - off_axis) / edge)
    }
}
