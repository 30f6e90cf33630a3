//! How far light and fog reach into walls.

use bevy::{ecs::query::QueryData, math::DVec2, prelude::*, utils::Parallel};

use super::VisibleRegion;
use crate::{
    geometry::{Penetrator, Region},
    occluder::{NextCheck, SpaceWalls, Walls},
};

/// A point on a wall is moved this share of the way to the eye, to be clearly in front.
const IN_FRONT: f64 = 1e-4;

/// On a light or a fog viewer, lets it reach this many world units into the filled shape that
/// stops it, so that wall art shows. It passes from one shape into the next where they share a side, as
/// tiles do, and never comes out into open space. A light that has any depth also lights the whole top of a
/// shape that is [lower](crate::SightHeight) than it is.
///
/// It has no effect on the [`VisibleRegion`], and so none on what is spotted. Without it, the fog still draws
/// the faces of the walls that were seen, but a point inside one is unknown.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Penetrated)]
#[type_path = "bevy_visibility_2d::viewer::depth"]
pub struct WallDepth(pub f32);

/// Beside a [`WallDepth`], the share of the way into a wall over which the light or the sight fades out, from
/// zero to one.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d"]
pub struct WallFade(pub f32);

/// A viewer's region with its [`WallDepth`] added.
#[derive(Component, Clone, Default)]
pub(crate) struct Penetrated {
    region: Region<Entity>,
    /// The depth that it was made with. At zero it is not made.
    depth: f32,
    fade: f32,
    next_check: NextCheck,
}

/// All that a light lights, or a fog viewer reveals: its region, and its depth into solids.
#[derive(QueryData)]
pub(crate) struct LitRegion {
    pub seen: Ref<'static, VisibleRegion>,
    penetrated: Option<Ref<'static, Penetrated>>,
}

/// A point that is reached only by depth.
pub(crate) struct InWall {
    /// Where the ray to it meets the wall, in world space.
    pub face: DVec2,
    /// What the [`WallFade`] leaves.
    pub strength: f32,
}

impl LitRegionItem<'_, '_> {
    pub fn is_deep(&self) -> bool {
        self.penetrated.as_ref().is_some_and(|it| it.depth > 0.0) && !self.seen.is_empty()
    }

    pub fn region(&self) -> &Region<Entity> {
        self.penetrated.as_ref().filter(|_| self.is_deep()).map_or(&self.seen, |it| &it.region)
    }

    pub fn wall_fade(&self) -> f32 {
        self.penetrated.as_ref().map_or(0.0, |it| it.fade)
    }

    /// Whether it reaches a point in world space.
    pub fn contains(&self, point: Vec2) -> bool {
        self.seen.contains(point) || (self.is_deep() && self.region().contains(point))
    }

    /// How it reaches a point in world space, if it does so only by its depth.
    #[expect(clippy::manual_clamp, reason = "`clamp` would keep a NaN")]
    pub fn in_wall(&self, point: Vec2) -> Option<InWall> {
        if !self.is_deep() || self.seen.contains(point) || !self.region().contains(point) {
            return None;
        }
        let offset = self.seen.offset(point);
        // How many times as far as the point the wall is, and the end of the depth.
        let [face, end] = [&self.seen, self.region()]
            .map(|it| it.inverse_line_toward(offset).dot(offset).recip());
        let (face, fade) = (face.abs().min(1.0), f64::from(self.wall_fade()));
        let strength =
            if fade > 0.0 { ((end - 1.0) / ((end - face) * fade)).min(1.0).max(0.0) } else { 1.0 };
        let face = self.seen.eye().as_dvec2() + offset * face * (1.0 - IN_FRONT);
        Some(InWall { face, strength: strength as f32 })
    }

    /// A box in world space round all that it [contains](Self::contains).
    pub fn reach(&self) -> Rect {
        match self.seen.view().range.is_finite() {
            true => self.seen.view().reach(),
            false => self.seen.reach().union(self.region().reach()),
        }
    }

    pub fn is_changed(&self) -> bool {
        self.seen.is_changed() || self.penetrated.as_ref().is_some_and(Ref::is_changed)
    }
}

type Settings = (Option<&'static WallDepth>, Option<&'static WallFade>);

#[expect(clippy::manual_clamp, reason = "`clamp` would keep a NaN")]
pub(super) fn penetrate_solids(
    walls: Res<Walls>,
    mut viewers: Query<(Ref<VisibleRegion>, Settings, &mut Penetrated)>,
    penetrators: Local<Parallel<Penetrator<Entity>>>,
) {
    viewers.par_iter_mut().for_each(|(seen, (depth, fade), mut penetrated)| {
        let SpaceWalls { index, changes } = walls.of(seen.space());
        let depth = depth.map_or(0.0, |it| it.0.max(0.0));
        let fade = fade.map_or(0.0, |it| it.0.max(0.0).min(1.0));

        let old = penetrated.bypass_change_detection();
        let is_new = core::mem::replace(&mut old.depth, depth) != depth;
        let is_stale = depth > 0.0
            && changes.is_stale(&old.region, &mut old.next_check, is_new || seen.is_changed());
        if is_stale {
            penetrators.scope(|it| it.penetrate(index, &seen, depth, &mut old.region));
        }
        if is_stale || is_new || old.fade != fade {
            penetrated.fade = fade;
        }
    });
}
