//! Lights that are shaped by an image.

use std::sync::Arc;

use bevy::{platform::collections::HashMap, prelude::*};

use super::{SightLight, lamp::Lamp};
use crate::{plane::SightPlane, viewer::Viewer};

/// Multiplies a [`SightLight`] by the colour and the alpha of an image, as for a window or a lantern's grille.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// # fn setup(mut commands: Commands, assets: Res<AssetServer>) {
/// commands.spawn((LightTexture(assets.load("grille.png")), SightLight::default().with_falloff(0.)));
/// # }
/// ```
///
/// The image covers the square round the light's range, and turns with the entity. The light is out until
/// the image has loaded. Gameplay reads the same pixels, or takes them to be white if they are compressed
/// or kept only on the GPU.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(SightLight)]
#[type_path = "bevy_visibility_2d"]
pub struct LightTexture(pub Handle<Image>);

/// A [`LightTexture`] as of the last run.
#[derive(Clone)]
pub(crate) struct Slide {
    pub id: AssetId<Image>,
    /// There is none while it loads.
    pub image: Option<Arc<Image>>,
    /// From an offset from the eye to one from the middle of the image, in its widths and heights.
    pub to_image: Mat2,
}

impl PartialEq for Slide {
    fn eq(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.id, it.image.as_ref().map(Arc::as_ptr), it.to_image);
        key(self) == key(other)
    }
}

impl Slide {
    pub fn color_at(&self, offset: Vec2) -> Vec3 {
        let Some(image) = &self.image else { return Vec3::ZERO };
        let pixel = ((self.to_image * offset + 0.5) * image.size_f32()).as_uvec2();
        let pixel = pixel.min(image.size().saturating_sub(UVec2::ONE));
        let color =
            image.get_color_at(pixel.x, pixel.y).map_or(LinearRgba::WHITE, LinearRgba::from);
        color.to_vec3() * color.alpha
    }
}

/// A copy of each image that is in use.
#[derive(Resource, Default)]
pub(super) struct Copies(HashMap<AssetId<Image>, Arc<Image>>);

pub(super) fn drop_edited(
    mut events: MessageReader<AssetEvent<Image>>,
    mut copies: ResMut<Copies>,
) {
    for event in events.read() {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = event {
            copies.0.remove(id);
        }
    }
}

pub(super) fn update_slides(
    lamps: Query<(&mut Lamp, Option<&LightTexture>, &Viewer, &GlobalTransform), With<SightLight>>,
    (images, server): (Option<Res<Assets<Image>>>, Option<Res<AssetServer>>),
    plane: Res<SightPlane>,
    mut copies: ResMut<Copies>,
) {
    for (mut lamp, texture, viewer, transform) in lamps {
        let has_failed = |it: &LightTexture| {
            server.as_ref().is_some_and(|server| server.load_state(&it.0).is_failed())
        };
        if let Some(LightTexture(handle)) = texture.filter(|it| has_failed(it)) {
            warn_once!(
                "The `LightTexture` {:?} did not load, so its light shines plain; check its path.",
                handle.path()
            );
        }
        let slide = texture.filter(|it| !has_failed(it)).zip(images.as_ref()).map(
            |(LightTexture(handle), images)| {
                let copy = |image: &Image| {
                    copies.0.entry(handle.id()).or_insert_with(|| Arc::new(image.clone())).clone()
                };
                let right =
                    plane.flatten(transform).x_axis.normalize_or(Vec2::X) / (2.0 * viewer.range);
                let to_image = Mat2::from_cols(right, -right.perp()).transpose();
                Slide { id: handle.id(), image: images.get(handle).map(copy), to_image }
            },
        );
        if lamp.slide != slide {
            lamp.slide = slide;
        }
    }
    copies.0.retain(|_, image| Arc::strong_count(image) > 1);
}
