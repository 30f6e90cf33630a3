//! Viewers, and the regions that they see.

mod body;
mod depth;
mod fade;
mod hold;
mod mistake;
mod region;
mod sweep;
mod triangulation;

use core::f32::consts::TAU;

use bevy::prelude::*;

pub(crate) use self::{
    body::{Bodies, Body},
    depth::{LitRegion, LitRegionItem},
    fade::Fade,
};
pub use self::{
    depth::{WallDepth, WallFade},
    hold::HoldSight,
    region::VisibleRegion,
};
use crate::{geometry::View, late_transforms::catch_up, plane::SightPlane, schedule::Stage};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<Viewer>()
        .register_type::<VisibleRegion>()
        .register_type::<WallDepth>()
        .register_type::<WallFade>()
        .register_type::<HoldSight>()
        .init_resource::<triangulation::Policies>()
        .add_observer(region::clear_on_removal)
        .add_systems(
            Stage::Sweep,
            (
                catch_up::<With<Viewer>>,
                sweep::sweep_viewers,
                triangulation::manage_triangulation,
                depth::penetrate_solids,
                sweep::end_generation,
            )
                .chain()
                .in_set(SweepViewers),
        );
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SweepViewers;

/// Looks out from an entity's position. What it sees is in the entity's [`VisibleRegion`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// # fn setup(mut commands: Commands) {
/// commands.spawn((
///     Viewer::default().with_range(300.).with_field_of_view(90f32.to_radians()),
///     Transform::from_xyz(40., 10., 0.),
/// ));
/// # }
/// ```
///
/// Its own body does not block it: neither its own entity's occluder, nor a filled shape of an
/// ancestor or a descendant that it is inside of.
///
/// It spots each [`SightTarget`](crate::SightTarget) in view, unless it is a
/// [`SightLight`](crate::SightLight).
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform, VisibleRegion)]
#[cfg_attr(feature = "render", require(Visibility))]
#[type_path = "bevy_visibility_2d::viewer"]
pub struct Viewer {
    /// How far it sees, in world units, whatever the entity's scale. Infinite by default.
    pub range: f32,
    /// The whole opening in radians, about its [`facing`](Self::facing).
    /// From [`TAU`], the default, it sees all round.
    pub field_of_view: f32,
    /// The middle of its field of view, in local space. By default that is +X, or `forward` on the
    /// [ground](SightPlane::Xz).
    #[reflect(default)]
    pub facing: Option<Dir2>,
    /// How far it sees outside its field of view, as a guard notices who is right behind him. Zero by
    /// default.
    #[reflect(default)]
    pub near_range: f32,
    /// A box in world space at whose edges sight stops. From outside it, nothing is seen.
    pub bounds: Option<Rect>,
    /// A bit mask of the [`OccluderLayers`](crate::OccluderLayers) that block it. All by default.
    pub layers: u32,
    /// Occluders that do not block it.
    #[entities]
    pub ignored: Vec<Entity>,
    /// A bit mask of the [layers of targets](crate::SightTarget::layers) that it looks for. All by
    /// default.
    pub target_layers: u32,
}

impl Default for Viewer {
    fn default() -> Self {
        Self {
            range: f32::INFINITY,
            field_of_view: TAU,
            facing: None,
            near_range: 0.0,
            bounds: None,
            layers: u32::MAX,
            ignored: Vec::new(),
            target_layers: u32::MAX,
        }
    }
}

impl Viewer {
    /// Sets the [`range`](Self::range).
    pub fn with_range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// Sets the [`field_of_view`](Self::field_of_view).
    pub fn with_field_of_view(self, field_of_view: f32) -> Self {
        Self { field_of_view, ..self }
    }

    /// Sets the [`facing`](Self::facing).
    pub fn with_facing(self, facing: Dir2) -> Self {
        Self { facing: Some(facing), ..self }
    }

    /// Sets the [`near_range`](Self::near_range).
    pub fn with_near_range(self, near_range: f32) -> Self {
        Self { near_range, ..self }
    }

    /// Sets the [`bounds`](Self::bounds).
    pub fn with_bounds(self, bounds: Rect) -> Self {
        Self { bounds: Some(bounds), ..self }
    }

    /// Sets the [`layers`](Self::layers).
    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Adds to the [`ignored`](Self::ignored) occluders.
    pub fn with_ignored(mut self, entities: impl IntoIterator<Item = Entity>) -> Self {
        self.ignored.extend(entities);
        self
    }

    /// Sets the [`target_layers`](Self::target_layers).
    pub fn with_target_layers(self, target_layers: u32) -> Self {
        Self { target_layers, ..self }
    }

    fn view(&self, plane: SightPlane, transform: &GlobalTransform) -> View {
        let Self { range, field_of_view, bounds, .. } = *self;
        let view =
            View { range, field_of_view, bounds, ..View::from_point(plane.position(transform)) };
        // Turning is no change to a viewer that sees all round.
        if view.is_all_round() {
            return view;
        }
        let facing = plane.facing(transform, self.facing);
        View { facing, near_range: self.near_range.max(0.0), ..view }
    }
}
