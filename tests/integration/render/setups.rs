//! The cameras that every picture must be right for.

use bevy::{
    camera::{Hdr, RenderTarget, Viewport},
    image::ToExtents,
    prelude::*,
};

use super::studio::Studio;
use crate::harness::*;

impl Studio {
    /// Calls `check` with the name and the cameras of each setup in turn. `settings` goes on each
    /// camera.
    pub fn for_each_setup(
        &mut self,
        settings: impl Bundle + Clone,
        mut check: impl FnMut(&mut Self, &str, &[Entity]),
    ) {
        let camera = self.camera;
        let mut run = |studio: &mut Self, name, cameras: &[Entity]| {
            studio.warm_up();
            check(studio, name, cameras);
        };
        self.entity(camera).insert((settings, Msaa::Off));
        run(self, "plain", &[camera]);
        self.entity(camera).insert(Msaa::Sample4);
        run(self, "MSAA", &[camera]);
        self.entity(camera).insert(Hdr);
        run(self, "HDR and MSAA", &[camera]);
        self.entity(camera).insert(Msaa::Off);
        run(self, "HDR", &[camera]);

        self.entity(camera)
            .remove::<Hdr>()
            .insert(at(20., -15.).with_rotation(Quat::from_rotation_z(0.5)));
        *self.edit(camera) = Projection::from(OrthographicProjection {
            scale: 1.3,
            ..OrthographicProjection::default_2d()
        });
        run(self, "moved, zoomed and rotated", &[camera]);

        self.resize(uvec2(330, 210), 1.);
        run(self, "resized", &[camera]);
        self.resize(uvec2(480, 400), 2.);
        run(self, "scale factor 2", &[camera]);

        self.resize(uvec2(400, 200), 1.);
        self.entity(camera).insert(Msaa::Sample4);
        let second = self.entity(camera).clone_and_spawn_with_opt_out(|cloner| {
            _ = cloner.deny::<bevy::render::sync_world::RenderEntity>()
        });
        *self.edit(second) = at(-10., 5.);
        for (order, entity) in [camera, second].into_iter().enumerate() {
            let viewport = Viewport {
                physical_position: uvec2(200 * order as u32, 0),
                physical_size: UVec2::splat(200),
                ..default()
            };
            let clear_color =
                if order == 0 { ClearColorConfig::Default } else { ClearColorConfig::None };
            *self.edit(entity) = Camera {
                order: order as isize,
                viewport: Some(viewport),
                clear_color,
                ..default()
            };
        }
        run(self, "two viewports", &[camera, second]);
    }

    fn resize(&mut self, size: UVec2, scale_factor: f32) {
        self.target.scale_factor = scale_factor;
        let (camera, target) = (self.camera, self.target.clone());
        self.world_mut()
            .resource_mut::<Assets<Image>>()
            .get_mut(&target.handle)
            .unwrap()
            .resize(size.to_extents());
        self.entity(camera).insert(RenderTarget::Image(target));
    }
}
