//! Bevy's standard material, under a team's fog of war.

use bevy::{
    asset::embedded_asset,
    pbr::{ExtendedMaterial, MaterialExtension},
    prelude::*,
    render::render_resource::AsBindGroup,
    shader::ShaderRef,
};
use bevy_visibility_2d::prelude::*;

/// Put it in a `MeshMaterial3d`.
pub type FoggedMaterial = ExtendedMaterial<StandardMaterial, Fogged>;

/// Lets the app draw a [`FoggedMaterial`].
pub fn fogged_materials(app: &mut App) {
    embedded_asset!(app, "ground_material.wgsl");
    app.add_plugins(MaterialPlugin::<FoggedMaterial>::default());
}

/// What a material needs of a [`VisionTexture`].
#[derive(Asset, AsBindGroup, Clone, TypePath)]
pub struct Fogged {
    #[uniform(100)]
    area: Vec4,
    #[texture(101)]
    #[sampler(102)]
    image: Handle<Image>,
}

impl From<&VisionTexture> for Fogged {
    fn from(vision: &VisionTexture) -> Self {
        Self { area: vision.area_uniform(), image: vision.image.clone() }
    }
}

impl MaterialExtension for Fogged {
    fn fragment_shader() -> ShaderRef {
        "embedded://integrations/ground_material.wgsl".into()
    }
}
