//! The plane that sight lies in, and Bevy's 3D transforms as they are there.

use bevy::{math::Affine2, prelude::*};

/// The plane that sight lies in. Insert `SightPlane::Xz` for a 3D game that is played on the ground.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// App::new().add_plugins(VisibilityPlugin).insert_resource(SightPlane::Xz);
///
/// fn aim(sight: LineOfSight, tower: Single<&Transform>) {
///     info!("{}", sight.is_clear(tower.translation.xz(), vec2(4., -9.)));
/// }
/// ```
///
/// Every `Vec2` of this crate is a point of that plane, in local space as in world space. On the
/// ground that is `Vec3::xz`: a shape's or a grid's y runs along z. Height has no say.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Resource, Default, Clone)]
#[type_path = "bevy_visibility_2d"]
pub enum SightPlane {
    /// That of a 2D game. A viewer faces along its local +X.
    #[default]
    Xy,
    /// The ground of a 3D game. A viewer faces along its `forward`, which is local −Z.
    Xz,
}

impl SightPlane {
    /// The point of the plane that is under or over a point in space.
    #[inline]
    pub fn project(self, point: Vec3) -> Vec2 {
        match self {
            Self::Xy => point.xy(),
            Self::Xz => point.xz(),
        }
    }

    /// The point in space that is `height` over a point of the plane.
    #[inline]
    pub fn lift(self, point: Vec2, height: f32) -> Vec3 {
        match self {
            Self::Xy => point.extend(height),
            Self::Xz => vec3(point.x, height, point.y),
        }
    }

    /// What a transform does within the plane. Shear and mirrors are kept.
    #[inline]
    pub(crate) fn flatten(self, transform: &GlobalTransform) -> Affine2 {
        let matrix = transform.affine().matrix3;
        let second = if self == Self::Xy { matrix.y_axis } else { matrix.z_axis };
        let [x, y] = [matrix.x_axis, second].map(|axis| self.project(axis.into()));
        Affine2::from_cols(x, y, self.position(transform))
    }

    /// Where a transform puts the origin.
    #[inline]
    pub(crate) fn position(self, transform: &GlobalTransform) -> Vec2 {
        self.project(transform.translation())
    }

    /// Which way a viewer faces, as a vector of any length, given any local facing that it has.
    pub(crate) fn facing(self, transform: &GlobalTransform, local: Option<Dir2>) -> Vec2 {
        let flat = self.flatten(transform);
        let usual = if self == Self::Xy { flat.x_axis } else { -flat.y_axis };
        local.map_or(usual, |local| flat.transform_vector2(*local))
    }
}
