//! How a viewer's cones look.

use bevy::{
    asset::UntypedAssetId, camera::visibility::RenderLayers, prelude::*, sprite_render::Material2d,
};

/// How a [`Viewer`](crate::Viewer)'s cones are drawn. A viewer without one has the default, a pale
/// glow, unless it is a light or a fog viewer.
///
/// The mesh has UVs, aligned with the world, with v running down. The eye is at (0.5, 0.5). A
/// distance of 0.5 in UV is the range, or the farthest point if there is no range.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// # fn setup(mut commands: Commands) {
/// commands.spawn((Viewer::default(), ConeMesh::from(Color::srgba(1., 0., 0., 0.3)).with_z(-1.)));
/// # }
/// ```
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d::render::cone_mesh::components"]
pub struct ConeMesh {
    /// The colour, unless there is a [material](Self::with_material).
    pub color: Color,
    /// How far in front of the viewer it is drawn. On the [ground](crate::SightPlane::Xz), how high
    /// above y = 0.
    pub z: f32,
    /// The render layers that it is on. By default, those of the viewer.
    pub render_layers: Option<RenderLayers>,
    #[reflect(ignore)]
    pub(super) material: Option<AnyMaterial>,
}

/// A material of any type, and the way to put it on an entity.
#[derive(Clone, Debug)]
pub(super) struct AnyMaterial {
    pub handle: UntypedHandle,
    pub insert: fn(&mut EntityCommands, UntypedHandle),
}

impl ConeMesh {
    pub(super) const DEFAULT: Self = Self {
        color: Color::srgba(1.0, 0.9, 0.6, 0.35),
        z: 0.01,
        render_layers: None,
        material: None,
    };

    /// Sets the [`z`](Self::z).
    pub fn with_z(self, z: f32) -> Self {
        Self { z, ..self }
    }

    /// Sets the [`render_layers`](Self::render_layers).
    pub fn with_render_layers(self, layers: RenderLayers) -> Self {
        Self { render_layers: Some(layers), ..self }
    }

    /// Draws the cones with any 2D material, instead of the colour. On the
    /// [ground](crate::SightPlane::Xz) they always have the colour.
    pub fn with_material<M: Material2d>(self, material: Handle<M>) -> Self {
        let insert = |child: &mut EntityCommands, handle: UntypedHandle| {
            _ = child.insert(MeshMaterial2d(handle.typed::<M>()))
        };
        Self { material: Some(AnyMaterial { handle: material.untyped(), insert }), ..self }
    }

    pub(super) fn material_id(&self) -> Option<UntypedAssetId> {
        self.material.as_ref().map(|material| material.handle.id())
    }
}

impl Default for ConeMesh {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl<C: Into<Color>> From<C> for ConeMesh {
    fn from(color: C) -> Self {
        Self { color: color.into(), ..Self::DEFAULT }
    }
}

/// On a [`Viewer`](crate::Viewer), stops its cones from being drawn. It then has no child and no
/// mesh.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d::render::cone_mesh::components"]
pub struct NoConeMesh;

/// Marks the child of a [`Viewer`](crate::Viewer) that has the `Mesh2d` of its cones. The plugin
/// owns that entity.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d::render::cone_mesh::components"]
pub struct ConeMeshChild;
