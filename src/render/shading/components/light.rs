//! The components that ask for light to be drawn.

use bevy::{camera::visibility::RenderLayers, prelude::*};

/// On a `Camera2d`, multiplies its picture by the ambient light plus every
/// [`SightLight`](crate::SightLight). UI and gizmos stay unlit.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// # fn setup(mut commands: Commands) {
/// commands.spawn((Camera2d, CameraLighting::from(Color::srgb(0.1, 0.1, 0.2))));
/// # }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d::render::shading::components"]
pub struct CameraLighting {
    /// Light that is everywhere in the picture, beside any [`SightAmbient`](crate::SightAmbient). Gameplay
    /// does not know it. A dim grey by default.
    pub ambient: Color,
    /// Entities on any of these layers keep their own colours, and so glow. They sort by z as usual.
    /// The camera must be on them too. None by default.
    pub unlit_layers: RenderLayers,
}

impl Default for CameraLighting {
    fn default() -> Self {
        Color::srgb(0.2, 0.2, 0.2).into()
    }
}

impl<C: Into<Color>> From<C> for CameraLighting {
    fn from(ambient: C) -> Self {
        Self { ambient: ambient.into(), unlit_layers: RenderLayers::none() }
    }
}

impl CameraLighting {
    /// Sets the [`unlit_layers`](Self::unlit_layers).
    pub fn with_unlit_layers(self, unlit_layers: RenderLayers) -> Self {
        Self { unlit_layers, ..self }
    }
}

/// Beside a [`CameraLighting`], draws the light in large pixels or in bands.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// # fn setup(mut commands: Commands) {
/// // Each pixel of the art is one world unit, and four pixels of the screen.
/// let zoom = OrthographicProjection { scale: 0.25, ..OrthographicProjection::default_2d() };
/// commands.spawn((Camera2d, Projection::from(zoom), LightPixels { scale: 0.25, bands: 6 }, CameraLighting::default()));
/// # }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d"]
pub struct LightPixels {
    /// The light's pixels for each logical pixel of the screen, up to one for each physical pixel, which
    /// is the default. One of their corners stays on the world's origin. Fewer are faster to draw.
    pub scale: f32,
    /// The steps from the ambient light to full brightness, evenly spaced to the eye. Zero, the default,
    /// is smooth.
    pub bands: u32,
}

impl Default for LightPixels {
    fn default() -> Self {
        Self { scale: f32::INFINITY, bands: 0 }
    }
}

/// Makes a [`SightLight`](crate::SightLight) or a [`Sunlight`](crate::Sunlight) shine only on the entities
/// of these render layers. Gameplay counts it all the same.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d"]
pub struct ShinesOn(pub RenderLayers);

/// Gives relief to a `Sprite`, a `SpriteMesh`, a `TilemapChunk` or a layer of `bevy_ecs_tilemap`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// # fn setup(mut commands: Commands, assets: Res<AssetServer>) {
/// commands.spawn((Sprite::from_image(assets.load("cobbles.png")), NormalMap(assets.load("cobbles_normal.png"))));
/// commands.spawn((SightLight::default(), SightHeight(40.)));
/// # }
/// ```
///
/// The image is laid out as the entity's own is, with red to the right and green up. Its numbers are read as
/// they are stored, whether or not it was loaded as sRGB. It follows atlases, flips and turns.
///
/// What is flat gets the same light as with no map, and a slope more or less by how it faces each light. A
/// light is at its [`SightHeight`](crate::SightHeight) for this, or else at a quarter of its range.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d"]
pub struct NormalMap(pub Handle<Image>);
