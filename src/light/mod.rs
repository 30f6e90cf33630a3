//! Lights, and how much of their light falls on a point.

mod ambient;
mod level;
mod mistakes;

use bevy::prelude::*;

pub(crate) use self::ambient::Ambients;
pub use self::{
    ambient::SightAmbient,
    level::{Darkvision, Lighting, NeedsLight},
};
use crate::{
    geometry::View,
    schedule::Stage,
    viewer::{Fade, Viewer},
};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<SightLight>()
        .register_type::<NeedsLight>()
        .register_type::<Darkvision>()
        .register_type::<SightAmbient>()
        .init_resource::<HasLightPlugin>()
        .add_systems(Stage::Detect, mistakes::warn_of_lights.ambiguous_with_all());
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
/// Its strength at distance `d` is `intensity × (1 − d / range)^falloff`. Like a wall, a light
/// takes no notice of `Visibility`; to put it out, set its intensity to zero. Without a `Viewer` of
/// your own, it has a range of 300.
///
/// A light spots no targets, unless it is also a [`Spotter`](crate::Spotter).
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Viewer = Viewer::default().with_range(300.0))]
#[type_path = "bevy_visibility_2d::light"]
pub struct SightLight {
    /// White by default. Its alpha is not used.
    pub color: Color,
    /// At one, the default, a white light shows what is right beside it in its own colours.
    pub intensity: f32,
    /// The exponent of the fade with distance. Zero does not fade within the range, one fades
    /// linearly, and two is the default.
    pub falloff: f32,
    /// The angle, in radians, over which each side of a spot light fades. Zero by default.
    pub edge_fade: f32,
    /// The size of the source, zero by default. Above that, shadows soften with distance from the
    /// corner that casts them. That only ever darkens what is lit.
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

    /// Its linear red, green and blue at the source. A negative or non-finite channel becomes zero.
    pub(crate) fn power(&self) -> Vec3 {
        (self.color.to_linear().to_vec3() * self.intensity)
            .map(|part| if part.is_finite() { part.max(0.0) } else { 0.0 })
    }

    pub(crate) fn fade(&self) -> Fade {
        Fade { span: 1.0, power: self.falloff, edge: self.edge_fade }
    }

    /// What it would cast on a point with nothing in the way.
    pub(crate) fn unshadowed(&self, view: &View, point: Vec2) -> Vec3 {
        self.power() * self.fade().at(view, point)
    }
}
