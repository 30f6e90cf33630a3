//! Bevy's 3D transforms, as they are in the plane.

use bevy::{math::Affine2, prelude::*};

pub(crate) trait Planar {
    /// What it does to x and y. Shear and mirrors are kept.
    fn planar(&self) -> Affine2;

    /// Where it puts the origin.
    fn position(&self) -> Vec2;
}

impl Planar for GlobalTransform {
    fn planar(&self) -> Affine2 {
        let matrix = self.affine().matrix3;
        Affine2::from_cols(matrix.x_axis.xy(), matrix.y_axis.xy(), self.position())
    }

    fn position(&self) -> Vec2 {
        self.translation().xy()
    }
}
