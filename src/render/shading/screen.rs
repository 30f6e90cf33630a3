//! Which part of the world a map covers, and with what pixels.

use bevy::{
    math::{DMat3, DMat4, DVec2, DVec3, DVec4},
    prelude::*,
};

use crate::{
    geometry::{box_round, corners_of},
    render::horizon::area_shown,
};

#[derive(Clone, Copy)]
pub(super) struct Screen {
    pub clip_from_world: DMat4,
    pub size: UVec2,
    /// A box round what it shows of the ground, where z is zero.
    pub area: Rect,
    pub is_antialiased: bool,
    /// A pixel of the camera's viewport is moved by `shift` and then scaled, to give one of this.
    pub scale: f32,
    pub shift: Vec2,
}

impl Screen {
    pub fn of_camera(
        camera: &Camera,
        projection: &Projection,
        transform: &GlobalTransform,
        msaa: Option<&Msaa>,
    ) -> Option<Self> {
        let size = camera
            .physical_viewport_size()
            .filter(|size| camera.is_active && size.min_element() > 0)?;
        let clip_from_world =
            camera.clip_from_view().as_dmat4() * transform.to_matrix().as_dmat4().inverse();
        let is_antialiased = msaa.is_some_and(|msaa| *msaa != Msaa::Off);
        let screen = Self { clip_from_world, is_antialiased, ..Self::of_area(Rect::EMPTY, size) };
        Some(Self {
            area: screen.ground().unwrap_or_else(|| area_shown(projection, transform)),
            ..screen
        })
    }

    pub fn of_area(area: Rect, size: UVec2) -> Self {
        let [min, max] = [area.min, area.max].map(|corner| corner.as_dvec2());
        let clip_from_world = DMat4::orthographic_rh(min.x, max.x, min.y, max.y, -1.0, 1.0);
        Self { clip_from_world, size, area, is_antialiased: false, scale: 1.0, shift: Vec2::ZERO }
    }

    /// The same view in larger pixels, which keep still in the world as the camera pans.
    pub fn coarser(self, scale: f32) -> Self {
        if !(scale > 0.0 && scale < 1.0) {
            return self;
        }
        let (ratio, old) = (f64::from(scale), self.size.as_dvec2());
        let shift = (-self.origin()).rem_euclid(DVec2::splat(ratio.recip()));
        let new = ((old + shift) * ratio).ceil().max((old * ratio).ceil() + 1.0);
        let (stretch, moved) = (old * ratio / new, (old + 2.0 * shift) * ratio / new - 1.0);
        let from_old = DMat4::from_translation(DVec3::new(moved.x, -moved.y, 0.0))
            * DMat4::from_scale(stretch.extend(1.0));
        let screen = Self {
            clip_from_world: from_old * self.clip_from_world,
            size: new.as_uvec2(),
            is_antialiased: false,
            scale,
            shift: shift.as_vec2(),
            ..self
        };
        Self { area: screen.ground().unwrap_or(self.area), ..screen }
    }

    /// From a point on the ground to a pixel, moved by under half of one so that a pan moves all by whole ones.
    pub fn whole_pixel_from_ground(&self) -> DMat3 {
        DMat3::from_translation(self.origin().round() - self.origin()) * self.pixel_from_ground()
    }

    fn pixel_from_ground(&self) -> DMat3 {
        let [x, y, _, w] = self.clip_from_world.to_cols_array_2d().map(|it| DVec4::from(it).xyw());
        let half = self.size.as_dvec2() / 2.0;
        DMat3::from_scale_angle_translation(half.with_y(-half.y), 0.0, half)
            * DMat3::from_cols(x, y, w)
    }

    /// Where the world's origin is, in pixels.
    fn origin(&self) -> DVec2 {
        let origin = self.pixel_from_ground().z_axis;
        Some(origin.xy() / origin.z).filter(|it| it.is_finite()).unwrap_or_default()
    }

    /// There is none if it shows the horizon.
    fn ground(&self) -> Option<Rect> {
        let from_pixel = self.pixel_from_ground().inverse();
        let corners = corners_of(Rect { min: Vec2::ZERO, max: self.size.as_vec2() });
        let corners = corners.map(|corner| from_pixel * corner.as_dvec2().extend(1.0));
        let is_on_ground = corners.iter().all(|corner| corner.z > 0.0 && corner.is_finite());
        is_on_ground.then(|| box_round(corners.map(|corner| (corner.xy() / corner.z).as_vec2())))
    }
}
