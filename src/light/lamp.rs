//! A light as of the last run, and what it casts on a point.

use bevy::{
    ecs::{
        entity_disabling::Disabled,
        query::{Allow, QueryData},
    },
    prelude::*,
};

use super::{SightLight, hidden::Hidden};
use crate::{
    geometry::WallIndex,
    occluder::Walls,
    sight::Spot,
    viewer::{LitRegion, VisibleRegion},
};

/// It is marked as changed whenever its light may have changed where its region has not.
#[derive(Component, Clone, Default)]
pub(crate) struct Lamp {
    /// Its intensity is zero if it is hidden, and its source has been shrunk to fit among the walls.
    pub light: SightLight,
    pub power: Vec3,
    #[cfg(feature = "render")]
    pub slide: Option<super::texture::Slide>,
    /// The radius that the game gave the source.
    asked_radius: f32,
}

impl Lamp {
    pub fn is_soft(&self) -> bool {
        self.light.source_radius > 0.0
    }
}

pub(super) fn update_lamps(
    lamps: Query<(Entity, &SightLight, Ref<VisibleRegion>, &mut Lamp)>,
    (walls, hidden): (Res<Walls>, Hidden),
) {
    for (entity, light, region, mut lamp) in lamps {
        let (walls, view) = (walls.of(region.space()), region.view());
        let asked_radius = light.source_radius.max(0.0).min(view.range);
        // Walls that the middle of a source does not see may yet shade the rest of it.
        let is_stale = asked_radius != lamp.asked_radius
            || (asked_radius > 0.0 && (region.is_changed() || walls.changes.were_in(view.reach())));
        let source_radius = match is_stale {
            true => walls.index.fit_source(view.eye, asked_radius, region.filter()),
            false => lamp.light.source_radius,
        };
        let intensity = if hidden.contains(entity) { 0.0 } else { light.intensity };
        let light = SightLight { intensity, source_radius, ..*light };
        if is_stale || light != lamp.light || light.power() != lamp.power {
            (lamp.light, lamp.power, lamp.asked_radius) = (light, light.power(), asked_radius);
        }
    }
}

pub(super) fn put_out(
    removal: On<Remove, SightLight>,
    mut lamps: Query<&mut Lamp, Allow<Disabled>>,
) {
    if let Ok(mut lamp) = lamps.get_mut(removal.entity) {
        *lamp = Lamp::default();
    }
}

#[derive(QueryData)]
pub(crate) struct Shining {
    pub entity: Entity,
    pub lamp: Ref<'static, Lamp>,
    pub lit: LitRegion,
}

impl ShiningItem<'_, '_> {
    pub fn is_on(&self) -> bool {
        self.lamp.power != Vec3::ZERO
    }

    /// What it would cast on a point with nothing in the way.
    pub fn unshadowed(&self, point: Vec2) -> Vec3 {
        let view = self.lit.seen.view();
        let color = self.lamp.power * self.lamp.light.fade().at(view, point);
        #[cfg(feature = "render")]
        if let Some(slide) = &self.lamp.slide {
            return color * slide.color_at(point - view.eye);
        }
        color
    }

    /// What it casts on a spot. `index` is that of its own space.
    #[inline]
    pub fn on(&self, spot: Spot, index: &WallIndex<Entity>) -> Vec3 {
        let is_near = self.lit.seen.view().reach().contains(spot.point) && self.is_on();
        let share = if is_near { self.share_on(spot, index) } else { Vec3::ZERO };
        if share == Vec3::ZERO { share } else { share * self.unshadowed(spot.point) }
    }

    fn share_on(&self, spot @ Spot { point, .. }: Spot, index: &WallIndex<Entity>) -> Vec3 {
        let (seen, radius) = (&self.lit.seen, self.lamp.light.source_radius);
        let mut is_bare = spot.body.is_empty() && spot.height == 0.0;
        // With any depth, the top of a low solid is lit in place of the ground under it.
        let top = (is_bare && self.lit.is_deep() && seen.has_shadows())
            .then(|| seen.passage(point).solid_top)
            .flatten();
        let (eye, filter) =
            (seen.eye(), Spot { height: top.unwrap_or(spot.height), ..spot }.filter(seen.filter()));
        is_bare &= top.is_none();
        if let Some(it) = is_bare.then(|| self.lit.in_wall(point)).flatten() {
            if !self.lamp.is_soft() {
                return seen.tint(point) * it.strength;
            }
            // The depth ends at the edge of the hard shadow, where half of the source is seen.
            let (share, tint) =
                (index.share_of_disc(eye, radius, it.face, filter), seen.tint(point));
            return (2.0 * share - tint).max(Vec3::ZERO) * it.strength;
        }
        if is_bare && !self.lamp.is_soft() {
            seen.transmission(point)
        } else if !seen.view().holds(point) {
            Vec3::ZERO
        } else if self.lamp.is_soft() {
            index.share_of_disc(eye, radius, point.as_dvec2(), filter)
        } else if index.is_clear(eye, point, filter) {
            index.tint(eye, point, filter)
        } else {
            Vec3::ZERO
        }
    }
}
