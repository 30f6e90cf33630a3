//! The components that make an entity block sight, and say whose.

use bevy::prelude::*;

use crate::geometry::Medium;

/// Makes an entity block sight, with the first of these that it has:
///
/// 1. an [`OccluderShape`](crate::OccluderShape), or else the footprint of an [`Upright`](crate::Upright)
/// 2. an `avian2d` collider, or a rigid body that has some
/// 3. a lyon `Shape`
/// 4. an [`OccluderGrid`](crate::OccluderGrid), a `TilemapChunk`, or a layer or tile of
///    `bevy_ecs_tilemap`
/// 5. a `Mesh2d` or a `Mesh3d`
/// 6. a `Sprite` or a `SpriteMesh`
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

/// Moves an occluder's walls away from its art, in local space.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// # fn setup(mut commands: Commands, tree: Sprite) {
/// // A tree blocks by its footprint: a shape outranks the sprite, and the offset puts it at the trunk.
/// commands.spawn((tree, OccluderShape::from(Circle::new(6.)), OccluderOffset(vec2(0., -24.))));
/// # }
/// ```
///
/// On a tile map whose tiles are taller than its cells, it brings the walls down from the roofs.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d"]
pub struct OccluderOffset(pub Vec2);

/// Makes an [`Occluder`] whose thin walls run in closed loops a filled shape, by the even-odd rule.
/// [`WallDepth`](crate::WallDepth) can then reach into it.
///
/// It suits the polylines that `bevy_ecs_tiled` makes its colliders of.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Occluder)]
#[type_path = "bevy_visibility_2d"]
pub struct SolidOccluder;

/// How high an entity is above the ground, in world units, whatever its scale.
///
/// | On | It is | Without it |
/// |---|---|---|
/// | An [`Occluder`] | Its top. A line of sight is blocked only where it passes below that. | It has no top. |
/// | A [`Viewer`](crate::Viewer) or a light | The height of the eye | It is on the ground. |
/// | A [`SightTarget`](crate::SightTarget) | The height at which it is looked at | It is on the ground. |
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// # fn setup(mut commands: Commands) {
/// commands.spawn((Viewer::default(), SightHeight(1.7)));
/// commands.spawn((OccluderShape::from(Rectangle::new(1., 1.)), SightHeight(1.1), Transform::from_xyz(5., 0., 0.)));
/// // The thief is hidden while he crouches, and is seen at a height of 1.7.
/// commands.spawn((SightTarget::default(), SightHeight(0.8), Transform::from_xyz(6., 0., 0.)));
/// # }
/// ```
///
/// A region, and so a cone mesh, the light and the fog, is what is seen of the ground. That leaves out the
/// ground under a filled shape. A height that is negative or not finite is ignored, with a warning.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d"]
pub struct SightHeight(pub f32);

impl SightHeight {
    /// The height that an entity has been given, if it is usable.
    pub(crate) fn of(height: Option<&Self>) -> Option<f32> {
        height.map(|height| height.0).filter(|height| (0.0..f32::INFINITY).contains(height))
    }
}

/// Makes an [`Occluder`] let some sight through.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// # fn setup(mut commands: Commands) {
/// commands.spawn((OccluderShape::from(Rectangle::new(60., 4.)), Translucent::Glass(Color::srgb(1., 0.4, 0.3))));
/// commands.spawn((OccluderShape::from(Circle::new(80.)), Translucent::Smoke(25.)));
/// # }
/// ```
///
/// With a [`SightHeight`], it does so only below its top. Two of one kind and one height that
/// touch have no seam, and where two overlap their effects add up.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone)]
#[require(Occluder)]
#[type_path = "bevy_visibility_2d"]
pub enum Translucent {
    /// It multiplies light by this colour, and [`Exposure`](crate::Exposure) by its luminance. What is
    /// behind it is seen, unless that leaves black. Alpha is not used.
    Glass(Color),
    /// Sight and light go this many world units through a filled shape, from inside or outside, and no
    /// further. It suits foliage too.
    Smoke(f32),
    /// Sight and light pass the first such wall that they meet, and stop at the second. So the top of a
    /// hill is seen, and not what is beyond it.
    Terrain,
}

impl Translucent {
    /// There is none for a colour or a distance that is not usable.
    pub(crate) fn medium(self) -> Option<Medium> {
        match self {
            Self::Glass(color) => {
                let share = color.to_linear().to_vec3();
                share.is_finite().then(|| Medium::Glass(share.saturate()))
            }
            Self::Smoke(distance) => (distance > 0.0).then_some(Medium::Smoke(distance)),
            Self::Terrain => Some(Medium::Terrain),
        }
    }
}
