//! What the cameras show, and so how far out an open region must be drawn.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::ConeMeshChild;
use crate::{
    geometry::{box_round, corners_of},
    plane::SightPlane,
    space::{SightSpace, Spaces},
};

/// What the active cameras show.
#[derive(SystemParam)]
pub(super) struct Cameras<'w, 's> {
    cameras: Query<
        'w,
        's,
        (Entity, &'static Camera, &'static Projection, &'static GlobalTransform),
        Without<ConeMeshChild>,
    >,
    pub plane: Res<'w, SightPlane>,
    pub spaces: Spaces<'w, 's>,
}

impl Cameras<'_, '_> {
    /// A box in world space round what each camera in a space shows.
    pub fn areas(&self, space: SightSpace) -> impl Iterator<Item = Rect> {
        let active = self.cameras.iter().filter(|(_, camera, ..)| camera.is_active);
        active.filter(move |(entity, ..)| self.spaces.of(*entity) == space).map(
            |(.., projection, transform)| match *self.plane {
                SightPlane::Xy => area_shown(projection, transform),
                SightPlane::Xz => ground_shown(projection, transform),
            },
        )
    }

    pub fn horizon(&self, space: SightSpace, eye: Vec2) -> f32 {
        horizon(eye, self.areas(space))
    }
}

/// A box in world space round what a 2D camera shows.
pub(super) fn area_shown(projection: &Projection, transform: &GlobalTransform) -> Rect {
    let transform = SightPlane::Xy.flatten(transform);
    let Projection::Orthographic(OrthographicProjection { area, .. }) = projection else {
        let half_size = Vec2::splat(2.0 * projection.far().abs());
        return Rect::from_center_half_size(transform.translation, half_size);
    };
    box_round(corners_of(*area).map(|corner| transform.transform_point2(corner)))
}

/// A box on the ground under all that a 3D camera shows of it, and of what is above it.
fn ground_shown(projection: &Projection, transform: &GlobalTransform) -> Rect {
    let near = if let Projection::Orthographic(it) = projection { it.near } else { 0.0 };
    let corners = projection.get_frustum_corners(-near, -projection.far());
    let corners = corners.map(|corner| transform.transform_point(corner.into()));
    // The four long edges of the frustum, each as far as it stays above the ground.
    box_round((0..4).flat_map(|edge| {
        let (near, far) = (corners[edge], corners[edge + 4]);
        let share = if near.y > 0.0 && far.y < 0.0 { near.y / (near.y - far.y) } else { 1.0 };
        [near.xz(), near.lerp(far, share).xz()]
    }))
}

/// A radius about `eye` that holds all of `areas` with room to spare. It is a power of two, so that
/// a moving camera seldom changes it.
pub(super) fn horizon(eye: Vec2, areas: impl Iterator<Item = Rect>) -> f32 {
    let farthest = |area: Rect| (area.max - eye).max(eye - area.min).length();
    let distance = areas.map(farthest).filter(|distance| distance.is_finite()).fold(1.0, f32::max);
    (distance * 1.5).log2().ceil().exp2()
}
