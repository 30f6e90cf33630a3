//! How far light and fog reach into walls.

use bevy::{ecs::query::QueryData, prelude::*, utils::Parallel};

use super::VisibleRegion;
use crate::{
    geometry::{Region, Sweeper},
    occluder::Walls,
};

/// On a light or a fog viewer, lets it reach this many world units into the filled shape that
/// stops it, so that wall art shows. It never comes out of the shape's far side.
///
/// It has no effect on the [`VisibleRegion`], and so none on what is spotted.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Soaked)]
#[type_path = "bevy_visibility_2d::viewer::depth"]
pub struct WallDepth(pub f32);

/// A viewer's region with its [`WallDepth`] added.
#[derive(Component, Clone, Default)]
pub(crate) struct Soaked {
    region: Region<Entity>,
    /// The depth that it was made with, and the round in which it is still good.
    basis: Option<(f32, u64)>,
}

/// All that a light or a fog viewer reaches.
#[derive(QueryData)]
pub(crate) struct Reach {
    pub seen: Ref<'static, VisibleRegion>,
    soaked: Option<(&'static WallDepth, Ref<'static, Soaked>)>,
}

impl ReachItem<'_, '_> {
    pub fn region(&self) -> &Region<Entity> {
        self.soaked
            .as_ref()
            .filter(|_| !self.seen.is_empty())
            .map_or(&self.seen, |(_, soaked)| &soaked.region)
    }

    /// Whether it reaches a point in world space.
    pub fn contains(&self, point: Vec2) -> bool {
        self.seen.contains(point) || (self.soaked.is_some() && self.region().contains(point))
    }

    pub fn is_changed(&self) -> bool {
        self.seen.is_changed()
            || self.soaked.as_ref().is_some_and(|(_, soaked)| soaked.is_changed())
    }
}

pub(super) fn soak_regions(
    walls: Res<Walls>,
    mut viewers: Query<(Ref<VisibleRegion>, &WallDepth, &mut Soaked)>,
    sweepers: Local<Parallel<Sweeper<Entity>>>,
) {
    let Walls { index, changes } = &*walls;
    viewers.par_iter_mut().for_each(|(seen, &WallDepth(depth), mut soaked)| {
        let Soaked { region, basis } = soaked.bypass_change_detection();
        let is_current = basis.replace((depth, changes.round + 1)) == Some((depth, changes.round))
            && !seen.is_changed();
        if !is_current || (!changes.is_empty() && changes.may_affect(region, region.bounds())) {
            sweepers.scope(|sweeper| sweeper.soak(index, &seen, depth, region));
            soaked.set_changed();
        }
    });
}
