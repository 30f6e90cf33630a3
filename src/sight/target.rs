//! What can be seen.

use bevy::prelude::*;

use super::{SeenBy, SeenByTeams};

/// Something that viewers can see. It is in view when any part of its shape is.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// # fn setup(mut commands: Commands) {
/// commands.spawn((SightTarget::circle(12.), Transform::from_xyz(90., 0., 0.)));
/// commands.spawn(Viewer::default()).observe(|spotted: On<Spotted>| {
///     info!("{} sees {}", spotted.viewer, spotted.target);
/// });
/// # }
/// ```
///
/// Its own body never hides it: neither its own entity's occluder, nor a filled shape of an
/// ancestor or a descendant that it is inside of. A part of its shape that pokes through a wall,
/// and so is hidden from its own origin, does not give it away. A viewer does not spot itself, its
/// ancestors or its descendants.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform, SeenBy, SeenByTeams)]
#[type_path = "bevy_visibility_2d::sight::target"]
pub struct SightTarget {
    /// Its extent. A point by default.
    pub shape: TargetShape,
    /// A bit mask. Only viewers whose [`target_layers`](crate::Viewer::target_layers) share a bit
    /// with it look for this target. All by default.
    pub layers: u32,
}

/// The extent of a [`SightTarget`], in local space: it moves, turns and scales with the entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[type_path = "bevy_visibility_2d::sight::target"]
pub enum TargetShape {
    /// The entity's origin.
    #[default]
    Point,
    /// A disc about the origin. Under an uneven scale it is a polygon of 64 sides on that ellipse.
    Circle(Circle),
    /// A filled rectangle about the origin.
    Rectangle(Rectangle),
    /// The geometry that the entity has as an [`Occluder`](crate::Occluder), on any layers. While
    /// it has none, its origin.
    Outline,
}

impl Default for SightTarget {
    fn default() -> Self {
        TargetShape::Point.into()
    }
}

impl From<TargetShape> for SightTarget {
    fn from(shape: TargetShape) -> Self {
        Self { shape, layers: u32::MAX }
    }
}

impl SightTarget {
    /// A disc.
    pub fn circle(radius: f32) -> Self {
        TargetShape::Circle(Circle::new(radius)).into()
    }

    /// A rectangle.
    pub fn rectangle(width: f32, height: f32) -> Self {
        TargetShape::Rectangle(Rectangle::new(width, height)).into()
    }

    /// The entity's own occluder.
    pub fn outline() -> Self {
        TargetShape::Outline.into()
    }

    /// Sets the [`layers`](Self::layers).
    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }
}

/// Makes a [`SightLight`](crate::SightLight) spot targets, as a searchlight does. Any other
/// [`Viewer`](crate::Viewer) does so already.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d"]
pub struct Spotter;
