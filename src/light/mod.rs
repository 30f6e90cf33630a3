//! Lights, and how much of their light falls on a point.

mod hidden;
mod lamp;
mod level;
mod mistakes;
mod sky;
#[cfg(feature = "render")]
mod texture;

use bevy::{ecs::schedule::ScheduleConfigs, ecs::system::ScheduleSystem, prelude::*};

#[cfg(feature = "render")]
pub use self::texture::LightTexture;
pub(crate) use self::{
    lamp::{Lamp, Shining, ShiningItem},
    level::Lights,
    sky::{Skies, Sky},
};
pub use self::{
    level::{Darkvision, Lighting, NeedsLight},
    sky::{SightAmbient, Sunlight},
};
use crate::{
    schedule::Stage,
    viewer::{Fade, SweepViewers, Viewer},
};

/// The part that every app has, since targets and fog ask about light.
pub(crate) fn base_plugin(app: &mut App) {
    app.init_resource::<Skies>()
        .add_observer(lamp::put_out)
        .add_systems(Stage::Sweep, update_lights().after(SweepViewers));
    #[cfg(feature = "render")]
    app.init_resource::<texture::Copies>().add_systems(
        First,
        texture::drop_edited
            .after(bevy::ecs::message::MessageUpdateSystems)
            .run_if(resource_exists::<Messages<AssetEvent<Image>>>)
            .ambiguous_with_all(),
    );
}

/// The systems that take in the game's settings of each light.
pub(crate) fn update_lights() -> ScheduleConfigs<ScheduleSystem> {
    (
        lamp::update_lamps,
        #[cfg(feature = "render")]
        texture::update_slides,
        sky::update_skies,
    )
        .chain()
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<SightLight>()
        .register_type::<NeedsLight>()
        .register_type::<Darkvision>()
        .register_type::<SightAmbient>()
        .register_type::<Sunlight>()
        .init_resource::<HasLightPlugin>()
        .add_systems(Stage::Detect, mistakes::warn_of_lights.ambiguous_with_all());
    #[cfg(feature = "render")]
    app.register_type::<LightTexture>();
}

/// Linear red, green and blue. A channel that is negative or not finite becomes zero.
fn power(color: Color, intensity: f32) -> Vec3 {
    (color.to_linear().to_vec3().max(Vec3::ZERO) * intensity)
        .map(|it| if it.is_finite() { it } else { 0.0 })
}

#[derive(Resource, Default)]
pub(crate) struct HasLightPlugin;

/// Makes a [`Viewer`] a light, which shines on all that it sees. With a field of view it is a spot
/// light.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// # fn setup(mut commands: Commands) {
/// commands.spawn((
///     SightLight::from(Color::srgb(1., 0.7, 0.4)).with_source_radius(6.),
///     Viewer::default().with_range(250.),
///     WallDepth(8.),
/// ));
/// # }
/// ```
///
/// Its strength at distance `d` is `intensity × (1 − d / range)^falloff`. Without a `Viewer` of
/// your own, it has a range of 300.
///
/// As with Bevy's own lights, one whose `Visibility` hides it is out, and one that has `RenderLayers` shows
/// only to the cameras on those. `HideWhenUnseen` does not put it out.
///
/// A light spots no targets, unless it is also a [`Spotter`](crate::Spotter).
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Viewer = Viewer::default().with_range(300.0), Lamp)]
#[type_path = "bevy_visibility_2d::light"]
pub struct SightLight {
    /// White by default. Its alpha is not used.
    pub color: Color,
    /// At one, the default, a white light shows what is right beside it in its own colours. Below
    /// zero it darkens, by taking that much from the other lights.
    pub intensity: f32,
    /// The exponent of the fade with distance. Zero does not fade within the range, one fades
    /// linearly, and two is the default.
    pub falloff: f32,
    /// The angle, in radians, over which each side of a spot light fades. Zero by default.
    pub edge_fade: f32,
    /// The radius of the source, zero by default. Above that, each point gets the share of that disc which it
    /// sees. The disc shrinks so as not to reach through a wall.
    pub source_radius: f32,
}

impl Default for SightLight {
    fn default() -> Self {
        Color::WHITE.into()
    }
}

impl<C: Into<Color>> From<C> for SightLight {
    fn from(color: C) -> Self {
        Self {
            color: color.into(),
            intensity: 1.0,
            falloff: 2.0,
            edge_fade: 0.0,
            source_radius: 0.0,
        }
    }
}

impl SightLight {
    /// Sets the [`intensity`](Self::intensity).
    pub fn with_intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Sets the [`falloff`](Self::falloff).
    pub fn with_falloff(self, falloff: f32) -> Self {
        Self { falloff, ..self }
    }

    /// Sets the [`edge_fade`](Self::edge_fade).
    pub fn with_edge_fade(self, edge_fade: f32) -> Self {
        Self { edge_fade, ..self }
    }

    /// Sets the [`source_radius`](Self::source_radius).
    pub fn with_source_radius(self, source_radius: f32) -> Self {
        Self { source_radius, ..self }
    }

    fn power(&self) -> Vec3 {
        power(self.color, self.intensity)
    }

    pub(crate) fn fade(&self) -> Fade {
        Fade { span: 1.0, power: self.falloff, edge: self.edge_fade }
    }
}
