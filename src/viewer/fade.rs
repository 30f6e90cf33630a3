//! How a light, or a fog viewer's sight, fades toward the edges of its view.

use bevy::prelude::*;

use crate::geometry::{View, trigonometry::angle_between};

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
    /// The same, with numbers that a shader can divide by.
    #[cfg(feature = "render")]
    pub fn sane(self) -> Self {
        Self { span: self.span.max(1e-6), power: self.power.max(1e-6), edge: self.edge.max(1e-6) }
    }

    /// From zero to one, at a point in world space.
    pub fn at(self, view: &View, point: Vec2) -> f32 {
        let (offset, facing) = (point.as_dvec2() - view.eye.as_dvec2(), view.facing.as_dvec2());
        let Self { span, power, edge } = self;
        // With no fade, the very edge of the view is as bright as the rest of it.
        let outward = |range: f32| {
            let left = (1.0 - offset.length() / f64::from(range)) as f32;
            if power > 0.0 {
                libm::powf((left.max(0.0) / span).clamp(0.0, 1.0), power)
            } else {
                1.0
            }
        };
        let sideways = if edge > 0.0 && !view.is_all_round() {
            let off_axis = angle_between(facing, offset).abs() as f32;
            SmoothStepCurve.sample_clamped((view.field_of_view / 2.0 - off_axis) / edge)
        } else {
            1.0
        };
        let ahead = outward(view.range) * sideways;
        match view.range_behind().filter(|near| offset.length() <= f64::from(*near)) {
            Some(near) if view.range_toward(offset) == near => outward(near),
            Some(near) => ahead.max(outward(near)),
            None => ahead,
        }
    }
}
