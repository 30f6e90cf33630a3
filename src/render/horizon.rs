//! How far out an open region must be drawn.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::ConeMeshChild;
use crate::plane::Planar;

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
    /// A box in world space round what each camera shows.
    pub fn areas(&self) -> impl Iterator<Item = Rect> {
        self.0.iter().filter(|(camera, ..)| camera.is_active).map(|(_, projection, transform)| {
            match projection {
                Projection::Orthographic(OrthographicProjection { area, .. }) => {
                    let corners = [
                        area.min,
                        area.max,
                        vec2(area.min.x, area.max.y),
                        vec2(area.max.x, area.min.y),
                    ];
                    let placed = corners.map(|corner| transform.planar().transform_point2(corner));
                    placed.into_iter().fold(Rect::EMPTY, |all, corner| all.union_point(corner))
                }
                _ => Rect::from_center_half_size(
                    transform.position(),
                    Vec2::splat(2.0 * projection.far().abs()),
                ),
            }
        })
    }

    /// A radius about `eye` that holds all of that with room to spare. It is a power of two, so
    /// that a moving camera seldom changes it.
    pub fn horizon(&self, eye: Vec2) -> f32 {
        let farthest = |area: Rect| (area.max - eye).max(eye - area.min).length();
        let distance =
            self.areas().map(farthest).filter(|distance| distance.is_finite()).fold(1.0, f32::max);
        (distance * 1.5).log2().ceil().exp2()
    }
}
