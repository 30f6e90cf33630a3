//! The light that falls on targets, for the viewers that need it.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{
    eyes::Eyes,
    lookup::{Lookup, Place},
    marks::Marks,
    roster::Roster,
    silhouette::{SecondLook, Silhouette},
};
use crate::{
    geometry::{WallIndex, boxes_meet},
    light::SightLight,
    viewer::VisibleRegion,
};

/// The light on a silhouette from some lights of its space: each that sees any of it, as strongly as it
/// is at the silhouette's origin.
pub(crate) fn light_on<'a>(
    silhouette: &Silhouette,
    lights: impl IntoIterator<Item = (Entity, &'a SightLight, &'a VisibleRegion)>,
    index: &WallIndex<Entity>,
    look: &mut SecondLook,
) -> Vec3 {
    let mut falling = SmallVec::<[(Entity, Vec3); 8]>::new();
    for (entity, light, region) in lights {
        let is_near = boxes_meet(region.view().reach(), silhouette.area);
        if is_near && silhouette.is_in(region, index, look) {
            falling.push((entity, light.unshadowed(region.view(), silhouette.origin)));
        }
    }
    // In a set order, so that the sum has the same bits however they were found.
    falling.sort_unstable_by_key(|(entity, _)| *entity);
    falling.iter().map(|(_, color)| color).sum()
}

/// The lights, for as long as any viewer needs light.
#[derive(Resource, Default)]
pub(super) struct Lamps {
    roster: Roster<Option<(SightLight, u32, Place)>>,
    pub all: Lookup<Entity>,
    changed: Lookup<()>,
}

/// Marks each target as changed whose light has been asked for, and may now be another.
pub(super) fn update_lamps(
    lamps: ResMut<Lamps>,
    mut marks: ResMut<Marks>,
    eyes: Res<Eyes>,
    lights: Query<(Entity, &SightLight, Ref<VisibleRegion>)>,
) {
    let Lamps { roster, all, changed } = lamps.into_inner();
    all.clear();
    changed.clear();
    let is_needed = eyes.roster.iter().any(|eye| eye.role.needs.is_some());
    for (entity, light, region) in lights.iter().take_while(|_| is_needed) {
        let place = (
            region.space(),
            if marks.has_shared_bodies { region.view().reach() } else { region.reach() },
        );
        all.add(place.0, place.1, entity);
        let now = Some((*light, region.stamp(), place));
        let old = core::mem::replace(roster.call(entity, || None), now);
        if old != now || region.is_changed() {
            changed.add_move(old.map(|it| it.2), Some(place), ());
        }
    }
    roster.drop_absent(|old| changed.add_move(old.map(|it| it.2), None, ()));
    if changed.is_empty() {
        return;
    }
    let Marks { roster, departures, .. } = &mut *marks;
    for mark in roster.iter_mut() {
        if mark.light.get().is_some() && changed.any(mark.space, mark.area, |_, _| true) {
            mark.light.take();
            mark.has_changed = true;
            departures.push((mark.entity, mark.place()));
        }
    }
}
