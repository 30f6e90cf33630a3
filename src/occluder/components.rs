//! The components that make an entity block sight, and say whose.

use bevy::prelude::*;

/// Makes an entity block sight, with the first of these that it has:
///
/// 1. an [`OccluderShape`](crate::OccluderShape)
/// 2. an `avian2d` collider
/// 3. a lyon `Shape`
/// 4. an [`OccluderGrid`](crate::OccluderGrid), a `TilemapChunk`, or a layer or tile of
///    `bevy_ecs_tilemap`
/// 5. a `Mesh2d`
/// 6. a `Sprite`
///
/// A game can add to that list with an [`OccluderSource`](crate::OccluderSource).
///
/// It follows that source and the entity's transform as they change. Bevy's `Visibility` has no
/// say: a hidden wall still blocks. To stop it blocking, remove this, despawn or disable the
/// entity, or change its [`OccluderLayers`].
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d::occluder::components"]
pub struct Occluder;

/// The layers that an occluder is on, as a bit mask. It blocks the viewers whose
/// [`layers`](crate::Viewer::layers) share a bit with it. Without this it is on every layer.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// const LOW: u32 = 1;
/// const HIGH: u32 = 2;
///
/// # fn setup(mut commands: Commands) {
/// // A low wall stops the guard who crouches, and not the one who stands.
/// commands.spawn((OccluderShape::from(Rectangle::new(80., 8.)), OccluderLayers(LOW)));
/// commands.spawn(Viewer::default().with_layers(LOW));
/// commands.spawn(Viewer::default().with_layers(HIGH));
/// # }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d::occluder::components"]
pub struct OccluderLayers(pub u32);

impl OccluderLayers {
    /// Blocks every viewer.
    pub const ALL: Self = Self(u32::MAX);
    /// Blocks no viewer, as an open door does.
    pub const NONE: Self = Self(0);
}

impl Default for OccluderLayers {
    fn default() -> Self {
        Self::ALL
    }
}

/// Lets sight through an occluder's walls in one direction.
///
/// The inside of a thin wall is its left, as you walk along its points in local space.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone)]
#[type_path = "bevy_visibility_2d::occluder::components"]
pub enum OneWay {
    /// Sight passes out but not in: a bush to hide in.
    SeeOut,
    /// Sight passes in but not out: a barrel that is lit itself and hides what is behind it.
    SeeIn,
}
