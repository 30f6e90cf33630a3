//! How far out an open region must be drawn.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::ConeMeshChild;
use crate::{
    geometry::{box_round, corners_of},
    plane::Planar,
};

/// What the active cameras show.
#[derive(SystemParam)]
pub(super) struct Cameras<'w, 's>(
    Query<
        'w,
        's,
        (&'static Camera, &'static Projection, &'static GlobalTransform),
        Without<ConeMeshChild>,
    >,
);

impl Cameras<'_, '_> {
    /// A box in world space around what each camera shows.
    pub fn areas(&self) -> impl Iterator<Item = Rect> {
        let active = self.0.iter().filter(|(camera, ..)| camera.is_active);
        active.map(|(_, projection, transform)| area_shown(projection, transform))
    }

    pub fn horizon(&self, eye: Vec2) -> f32 {
        horizon(eye, self.areas())
    }
}

/// A box in world space around what a camera shows.
pub(super) fn area_shown(projection: &Projection, transform: &GlobalTransform) -> Rect {
    let Projection::Orthographic(OrthographicProjection { area, .. }) = projection else {
        return Rect::from_center_half_size(
            transform.position(),
            Vec2::splat(2.0 * projection.far().abs()),
        );
    };
    box_round(corners_of(*area).map(|corner| transform.planar().transform_point2(corner)))
}

/// A radius about `eye` that holds all of `areas` with room to spare. It is a power of two, so that
/// a moving camera seldom changes it.
pub(super) fn horizon(eye: Vec2, areas: impl Iterator<Item = Rect>) -> f32 {
    let farthest = |area: Rect| (area.max - eye).max(eye - area.min).length();
    let distance = areas.map(farthest).filter(|distance| distance.is_finite()).fold(1.0, f32::max);
    (distance * 1.5).log2().ceil().exp2()
}
