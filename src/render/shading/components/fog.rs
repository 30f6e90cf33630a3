//! The components that ask for fog to be drawn.

use core::time::Duration;

use bevy::{camera::visibility::RenderLayers, prelude::*, render::render_resource::TextureFormat};

use crate::sight::SightTeam;

/// On a `Camera2d`, covers its picture with a team's fog of war. UI and gizmos stay clear of it.
/// Outside the team's present view, it shows no light but the ambient.
///
/// ```
/// # use bevy::{camera::visibility::RenderLayers, prelude::*};
/// # use bevy_visibility_2d::prelude::*;
/// const ENEMIES: usize = 1;
///
/// # fn setup(mut commands: Commands) {
/// commands.spawn((
///     Camera2d,
///     RenderLayers::from_layers(&[0, ENEMIES]),
///     CameraFog::from(SightTeam(0)).with_seen_only_layers(RenderLayers::layer(ENEMIES)),
/// ));
/// # }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d::render::shading::components"]
pub struct CameraFog {
    /// Whose sight and memory are shown.
    pub team: SightTeam,
    /// Laid over what is explored but not seen now. Its alpha says how much that hides.
    pub explored: Color,
    /// Laid over what is unknown. Black by default.
    pub unknown: Color,
    /// Entities on any of these layers are drawn only inside the team's present view, cut off pixel
    /// by pixel. The camera must be on them too. None by default.
    pub seen_only_layers: RenderLayers,
}

impl Default for CameraFog {
    fn default() -> Self {
        SightTeam::default().into()
    }
}

impl From<SightTeam> for CameraFog {
    fn from(team: SightTeam) -> Self {
        Self {
            team,
            explored: Color::BLACK.with_alpha(0.8),
            unknown: Color::BLACK,
            seen_only_layers: RenderLayers::none(),
        }
    }
}

impl CameraFog {
    /// Sets the colours of what is [`explored`](Self::explored) and what is
    /// [`unknown`](Self::unknown).
    pub fn with_colors(self, explored: impl Into<Color>, unknown: impl Into<Color>) -> Self {
        Self { explored: explored.into(), unknown: unknown.into(), ..self }
    }

    /// Sets the [`seen_only_layers`](Self::seen_only_layers).
    pub fn with_seen_only_layers(self, seen_only_layers: RenderLayers) -> Self {
        Self { seen_only_layers, ..self }
    }
}

/// Keeps an image up to date with a team's sight, for your own shaders or a minimap. It needs no
/// camera, and shows the [space](crate::SightSpace) that its entity is in.
///
/// | Channel | Is one where |
/// |---|---|
/// | Red | the team sees now, with soft edges |
/// | Green | the team sees now, with hard edges |
/// | Blue | the team has explored |
///
/// Alpha is one everywhere. A material, in 2D or on the ground of a 3D game, can read it like this:
///
/// ```wgsl
/// #import bevy_visibility_2d::fog::{vision_at, under_fog}
///
/// let vision = vision_at(image, image_sampler, area, in.world_position.xz);
/// let shaded = under_fog(color, vision, vec4(0.0, 0.0, 0.0, 0.8), vec4(0.0, 0.0, 0.0, 1.0));
/// ```
///
/// `vision` has the three channels as `seen`, `in_view` and `explored`. The two colours are those of
/// [`CameraFog`], and `area` is [`area_uniform`](Self::area_uniform).
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone)]
#[type_path = "bevy_visibility_2d::render::shading::components"]
pub struct VisionTexture {
    /// Whose sight and memory it holds.
    pub team: SightTeam,
    /// The part of the world that it covers, with the top of the image at the greater y.
    pub area: Rect,
    /// It must be a render target, as [`new`](Self::new) makes it.
    pub image: Handle<Image>,
}

impl VisionTexture {
    /// Makes an image of `size` pixels to cover `area`.
    pub fn new(team: SightTeam, area: Rect, size: UVec2, images: &mut Assets<Image>) -> Self {
        Self {
            team,
            area,
            image: images.add(Image::new_target_texture(
                size.x.max(1),
                size.y.max(1),
                TextureFormat::Rgba8Unorm,
                None,
            )),
        }
    }

    /// Its [`area`](Self::area) as a shader takes it: the lowest corner, and then the highest.
    pub fn area_uniform(&self) -> Vec4 {
        (self.area.min, self.area.max.x, self.area.max.y).into()
    }
}

/// Beside a [`CameraFog`] or a [`VisionTexture`], makes the fog lift and return over time.
///
/// Only the fog's colour follows it. Seen-only entities, lights and gameplay go by the present view.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d"]
pub struct FogTransition {
    /// How long it takes to clear. A fifth of a second by default.
    pub lifting: Duration,
    /// How long it takes to close in again. A second by default.
    pub returning: Duration,
}

impl Default for FogTransition {
    fn default() -> Self {
        Self { lifting: Duration::from_millis(200), returning: Duration::from_secs(1) }
    }
}
