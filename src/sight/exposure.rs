//! How much of a target a viewer sees.

use std::borrow::Cow;

use bevy::{ecs::system::SystemParam, prelude::*, utils::Parallel};

use super::{
    SeenTargets, SightGroup, Spotter, TargetShape,
    marks::Marks,
    silhouette::{SecondLook, Silhouette},
};
use crate::{
    geometry::WallIndex,
    hierarchy::Hierarchy,
    light::SightLight,
    plane::SightPlane,
    space::{SightSpace, Spaces},
    viewer::{Bodies, Body, VisibleRegion},
};

/// Tells how much of a target a viewer sees, as of the plugin's last run.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// fn suspect(guards: Query<(Entity, &SeenTargets)>, exposure: Exposure, lighting: Lighting) {
///     for (guard, seen) in guards {
///         for &thief in seen.iter() {
///             info!("suspicion grows by {}", exposure.of(guard, thief) * lighting.level_on(thief));
///         }
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct Exposure<'w, 's> {
    silhouettes: Silhouettes<'w, 's>,
    regions: Query<'w, 's, (&'static VisibleRegion, &'static SeenTargets)>,
    eyes: Query<'w, 's, Entity, Or<(Without<SightLight>, With<Spotter>)>>,
    groups: Query<'w, 's, (), With<SightGroup>>,
}

impl Exposure<'_, '_> {
    /// The share of a [`SightTarget`](crate::SightTarget)'s area that a viewer has in view, from zero to
    /// one. Light, kin and layers of targets aside, it is above zero just when the viewer spots the target.
    ///
    /// The target's own body is not in the way, and a part that pokes through a wall counts neither way.
    /// A point is seen whole or not at all, and so is an entity that is no target. A thin outline is
    /// measured by its length. What is seen through glass counts for the luminance of its colour.
    ///
    /// For a [`SightGroup`], or any other entity with no region of its own, this is the most that any of
    /// its eyes sees.
    pub fn of(&self, viewer: Entity, target: Entity) -> f32 {
        self.silhouettes.measure(target, |silhouette, space, index, look| {
            let mut share = |(region, seen): (&VisibleRegion, &SeenTargets)| {
                let may_see =
                    region.space() == space && (!region.is_held() || seen.contains(&target));
                if may_see { silhouette.share_in(region, index, look) } else { 0.0 }
            };
            match self.regions.get(viewer).ok().filter(|_| !self.groups.contains(viewer)) {
                Some(own) => share(own),
                None => {
                    let eyes =
                        self.eyes.iter_many(self.silhouettes.bodies.relatives.family(viewer));
                    self.regions.iter_many(eyes).map(share).fold(0.0, f32::max)
                }
            }
        })
    }
}

/// Gives the silhouette of any entity: a target's as of the last run, and a point for any other.
#[derive(SystemParam)]
pub(crate) struct Silhouettes<'w, 's> {
    marks: Res<'w, Marks>,
    bodies: Bodies<'w, 's>,
    spaces: Spaces<'w, 's>,
    plane: Res<'w, SightPlane>,
    transforms: Query<'w, 's, &'static GlobalTransform>,
    looks: Local<'s, Parallel<SecondLook>>,
}

impl Silhouettes<'_, '_> {
    /// Measures an entity's silhouette, in its space. For one that is nowhere, the result is zero.
    pub fn measure<T: Default>(
        &self,
        entity: Entity,
        measure: impl FnOnce(&Silhouette, SightSpace, &WallIndex<Entity>, &mut SecondLook) -> T,
    ) -> T {
        let known = self.marks.silhouette(entity).map(|(it, space)| (Cow::Borrowed(it), space));
        known.or_else(|| self.as_point(entity)).map_or_else(default, |(silhouette, space)| {
            self.looks
                .scope(|look| measure(&silhouette, space, &self.bodies.walls.of(space).index, look))
        })
    }

    fn as_point(&self, entity: Entity) -> Option<(Cow<'_, Silhouette>, SightSpace)> {
        let (place, space) =
            (self.plane.flatten(self.transforms.get(entity).ok()?), self.spaces.of(entity));
        let (mut body, mut silhouette) = (Body::default(), Silhouette::default());
        body.update(entity, space, place.translation, &self.bodies);
        silhouette.set(
            entity,
            (TargetShape::Point, self.bodies.height(entity)),
            place,
            &body,
            &self.bodies,
        );
        Some((Cow::Owned(silhouette), space))
    }
}
