//! How much light falls on a point, and on a target.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::SightLight;
use crate::{space::SightSpace, viewer::LitRegion};

/// Tells how much light falls on a point, as of the plugin's last run.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// fn sneak(lighting: Lighting) {
///     if lighting.level_at(vec2(40., 10.)) < 0.1 {
///         info!("hidden in the dark");
///     }
/// }
/// ```
///
/// The answer does not depend on any camera. A pixel shows this light plus its camera's ambient
/// light, except in the soft edge of a shadow, where it is darker.
#[derive(SystemParam)]
pub struct Lighting<'w, 's> {
    lights: Query<'w, 's, (&'static SightLight, LitRegion)>,
}

impl Lighting<'_, '_> {
    /// The sum of all the lights at a point in world space.
    pub fn color_at(&self, point: Vec2) -> LinearRgba {
        self.color_in(default(), point)
    }

    /// As [`color_at`](Self::color_at), from the lights of another space.
    pub fn color_in(&self, space: SightSpace, point: Vec2) -> LinearRgba {
        let falling = self.lights.iter().filter_map(|(light, lit)| {
            let view = lit.seen.view();
            let is_lit =
                view.reach().contains(point) && lit.seen.space() == space && lit.contains(point);
            is_lit.then(|| light.unshadowed(view, point))
        });
        LinearRgba::from_vec3(falling.sum())
    }

    /// The luminance of [`color_at`](Self::color_at): one for full white.
    pub fn level_at(&self, point: Vec2) -> f32 {
        self.color_at(point).luminance()
    }

    /// As [`level_at`](Self::level_at), from the lights of another space.
    pub fn level_in(&self, space: SightSpace, point: Vec2) -> f32 {
        self.color_in(space, point).luminance()
    }
}

/// On a [`Viewer`](crate::Viewer), the least [level](Lighting::level_at) of light in which it sees
/// a target. It needs the [`SightLightPlugin`](crate::SightLightPlugin).
///
/// A target is lit by each light that sees it, as strongly as that light is at the target's
/// position. So a target's own body does not shade it, and a lit shoulder gives it away.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d::light::level"]
pub struct NeedsLight(pub f32);
