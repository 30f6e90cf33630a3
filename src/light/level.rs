//! How much light falls on a point, and on a target.

use core::borrow::Borrow;

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{Shining, ShiningItem, Skies};
use crate::{
    geometry::boxes_meet,
    occluder::Walls,
    sight::{Silhouettes, Spot, light_on},
    space::SightSpace,
};

/// Every light, as of the last run.
#[derive(SystemParam)]
pub(crate) struct Lights<'w, 's> {
    pub lamps: Query<'w, 's, Shining>,
    pub skies: Res<'w, Skies>,
    pub walls: Res<'w, Walls>,
}

impl Lights<'_, '_> {
    /// The lights of a space that are on, and whose ranges reach into a box.
    pub fn near(&self, space: SightSpace, area: Rect) -> impl Iterator<Item = ShiningItem<'_, '_>> {
        self.lamps.iter().filter(move |it| {
            boxes_meet(it.lit.seen.view().reach(), area)
                && it.lit.seen.space() == space
                && it.is_on()
        })
    }

    pub fn color_in(&self, space: SightSpace, point: Vec2) -> LinearRgba {
        self.color_from(self.near(space, Rect { min: point, max: point }), space, point)
    }

    /// The light at a point from the sky and from some lamps.
    pub fn color_from<'a>(
        &self,
        lamps: impl IntoIterator<Item = impl Borrow<ShiningItem<'a, 'a>>>,
        space: SightSpace,
        point: Vec2,
    ) -> LinearRgba {
        let (index, sky, spot) =
            (&self.walls.of(space).index, self.skies.of(space), Spot::on_ground(point));
        let falling: Vec3 = lamps.into_iter().map(|lamp| lamp.borrow().on(spot, index)).sum();
        LinearRgba::from_vec3(
            (falling + sky.sunlight_on(spot, index) + sky.ambient).max(Vec3::ZERO),
        )
    }
}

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
/// light. Render layers and normal maps change only the picture.
#[derive(SystemParam)]
pub struct Lighting<'w, 's> {
    lights: Lights<'w, 's>,
    silhouettes: Silhouettes<'w, 's>,
}

impl Lighting<'_, '_> {
    /// The sum of all the lights at a point in world space, the [sun](crate::Sunlight) and the
    /// [ambient](crate::SightAmbient) too.
    pub fn color_at(&self, point: Vec2) -> LinearRgba {
        self.color_in(default(), point)
    }

    /// As [`color_at`](Self::color_at), from the lights of another space.
    pub fn color_in(&self, space: SightSpace, point: Vec2) -> LinearRgba {
        self.lights.color_in(space, point)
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
    /// at the target's position. So a lit shoulder gives it away. The sun, and a soft light
    /// that sees none of it, count as they do at that position. Any other entity is a point.
    pub fn color_on(&self, entity: Entity) -> LinearRgba {
        LinearRgba::from_vec3(self.silhouettes.measure(entity, |silhouette, space, index, look| {
            let sky = self.lights.skies.of(space);
            let falling =
                light_on(silhouette, (self.lights.near(space, silhouette.area), sky), index, look);
            (falling + sky.ambient).max(Vec3::ZERO)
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
