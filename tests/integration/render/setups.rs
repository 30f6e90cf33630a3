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

    /// A grey floor under everything.
    pub fn spawn_floor(&mut self, grey: f32) {
        self.spawn((
            Sprite::from_color(LinearRgba::gray(grey), Vec2::splat(1e5)),
            Transform::from_xyz(0., 0., -10.),
        ));
    }

    /// [`Self::assert_pixels`], where the colour follows from the point alone.
    #[track_caller]
    pub fn assert_each_pixel(
        &mut self,
        name: &str,
        cameras: &[Entity],
        expected: impl Fn(Vec2) -> Option<Vec3>,
    ) -> usize {
        self.assert_pixels(name, cameras, |_, points| points.into_iter().map(&expected).collect())
    }

    /// Checks every other pixel for which `expected` has a colour, and counts them.
    #[track_caller]
    pub fn assert_pixels(
        &mut self,
        name: &str,
        cameras: &[Entity],
        expected: impl Fn(&mut App, Vec<Vec2>) -> Vec<Option<Vec3>>,
    ) -> usize {
        let picture = self.shoot();
        let pixels = cameras
            .iter()
            .flat_map(|camera| self.pixels(*camera))
            .filter(|(pixel, _)| pixel % 2 == UVec2::ZERO);
        let (pixels, points): (Vec<_>, Vec<_>) = pixels.unzip();
        let checks = pixels.into_iter().zip(points.clone()).zip(expected(&mut self.app, points));
        let mut count = 0;
        for ((pixel, point), expected) in
            checks.filter_map(|(place, expected)| Some((place, expected?)))
        {
            let (found, expected) = (picture.at(pixel), expected.min(Vec3::ONE));
            // A step or two of an 8-bit sRGB channel.
            assert!(
                (found - expected).abs().cmple(0.002 + expected * 0.03).all(),
                "{name}: {found} for {expected} at {point}"
            );
            count += 1;
        }
        count
    }
}

/// The answer at each point, where it is much the same a few pixels away all round.
pub fn steady<T: Copy>(
    points: Vec<Vec2>,
    margin: f32,
    answers: impl FnOnce(Vec<Vec2>) -> Vec<T>,
    is_alike: impl Fn(T, T) -> bool,
) -> Vec<Option<T>> {
    let ring = |point: Vec2| {
        (0..9u8)
            .map(move |place| point + (vec2((place % 3).into(), (place / 3).into()) - 1.) * margin)
    };
    let answers = answers(points.into_iter().flat_map(ring).collect());
    answers
        .chunks(9)
        .map(|ring| ring.iter().all(|other| is_alike(ring[4], *other)).then_some(ring[4]))
        .collect()
}
