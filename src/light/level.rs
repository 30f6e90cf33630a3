//! How much light falls on a point, and on a target.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{Ambients, SightLight};
use crate::{
    sight::{Silhouettes, light_on},
    space::SightSpace,
    viewer::{LitRegion, VisibleRegion},
};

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
    regions: Query<'w, 's, (Entity, &'static SightLight, &'static VisibleRegion)>,
    ambients: Ambients<'w, 's>,
    silhouettes: Silhouettes<'w, 's>,
}

impl Lighting<'_, '_> {
    /// The sum of all the lights at a point in world space, [ambient](crate::SightAmbient) ones too.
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
        LinearRgba::from_vec3(falling.sum::<Vec3>() + self.ambients.in_space(space))
    }

    /// The luminance of [`color_at`](Self::color_at): one for full white.
    pub fn level_at(&self, point: Vec2) -> f32 {
        self.color_at(point).luminance()
    }

    /// As [`level_at`](Self::level_at), from the lights of another space.
    pub fn level_in(&self, space: SightSpace, point: Vec2) -> f32 {
        self.color_in(space, point).luminance()
    }

    /// The light on an entity, which its own body does not shade.
    ///
    /// Each light that sees any part of a [`SightTarget`](crate::SightTarget) counts, as strongly as it is
    /// at the target's position. So a lit shoulder gives it away. Any other entity is a point.
    pub fn color_on(&self, entity: Entity) -> LinearRgba {
        LinearRgba::from_vec3(self.silhouettes.measure(entity, |silhouette, space, index, look| {
            let lights = self.regions.iter().filter(|(.., region)| region.space() == space);
            light_on(silhouette, lights, index, look) + self.ambients.in_space(space)
        }))
    }

    /// The luminance of [`color_on`](Self::color_on), which is what [`NeedsLight`] goes by.
    pub fn level_on(&self, entity: Entity) -> f32 {
        self.color_on(entity).luminance()
    }
}

/// On a [`Viewer`](crate::Viewer), the least [level](Lighting::level_on) of light in which it sees
/// a target. It needs the [`SightLightPlugin`](crate::SightLightPlugin).
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d::light::level"]
pub struct NeedsLight(pub f32);

/// On a [`Viewer`](crate::Viewer) that [needs light](NeedsLight), the distance up to which it needs none.
/// It is in world units, from the eye to a target's position.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d"]
pub struct Darkvision(pub f32);
