//! How far light and fog reach into walls.

use bevy::{ecs::query::QueryData, prelude::*, utils::Parallel};

use super::VisibleRegion;
use crate::{
    geometry::{Penetrator, Region},
    occluder::{NextCheck, SpaceWalls, Walls},
};

/// On a light or a fog viewer, lets it reach this many world units into the filled shape that
/// stops it, so that wall art shows. It passes from one shape into the next where they share a side, as
/// tiles do, and never comes out into open space.
///
/// It has no effect on the [`VisibleRegion`], and so none on what is spotted.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Penetrated)]
#[type_path = "bevy_visibility_2d::viewer::depth"]
pub struct WallDepth(pub f32);

/// A viewer's region with its [`WallDepth`] added.
#[derive(Component, Clone, Default)]
pub(crate) struct Penetrated {
    region: Region<Entity>,
    /// The depth that it was made with.
    depth: f32,
    next_check: NextCheck,
}

/// All that a light lights, or a fog viewer reveals: its region, and its depth into solids.
#[derive(QueryData)]
pub(crate) struct LitRegion {
    pub seen: Ref<'static, VisibleRegion>,
    penetrated: Option<(&'static WallDepth, Ref<'static, Penetrated>)>,
}

impl LitRegionItem<'_, '_> {
    pub fn region(&self) -> &Region<Entity> {
        self.penetrated
            .as_ref()
            .filter(|_| !self.seen.is_empty())
            .map_or(&self.seen, |(_, penetrated)| &penetrated.region)
    }

    /// Whether it reaches a point in world space.
    pub fn contains(&self, point: Vec2) -> bool {
        self.seen.contains(point) || (self.penetrated.is_some() && self.region().contains(point))
    }

    /// A box in world space round all that it [contains](Self::contains).
    pub fn reach(&self) -> Rect {
        match self.seen.view().range.is_finite() {
            true => self.seen.view().reach(),
            false => self.seen.reach().union(self.region().reach()),
        }
    }

    pub fn is_changed(&self) -> bool {
        self.seen.is_changed()
            || self.penetrated.as_ref().is_some_and(|(_, penetrated)| penetrated.is_changed())
    }
}

pub(super) fn penetrate_solids(
    walls: Res<Walls>,
    mut viewers: Query<(Ref<VisibleRegion>, &WallDepth, &mut Penetrated)>,
    penetrators: Local<Parallel<Penetrator<Entity>>>,
) {
    viewers.par_iter_mut().for_each(|(seen, &WallDepth(depth), mut penetrated)| {
        let SpaceWalls { index, changes } = walls.of(seen.space());
        let Penetrated { region, depth: old_depth, next_check } =
            penetrated.bypass_change_detection();
        let has_new_inputs = core::mem::replace(old_depth, depth) != depth || seen.is_changed();
        if changes.is_stale(region, next_check, has_new_inputs) {
            penetrators.scope(|it| it.penetrate(index, &seen, depth, region));
            penetrated.set_changed();
        }
    });
}
