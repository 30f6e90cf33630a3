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
    light::{Shining, ShiningItem, Skies, Sky},
    occluder::Walls,
};

/// The light on a silhouette from the sun and some lamps of its space. Each lamp that sees any of it counts
/// as strongly as it would be at the silhouette's origin.
pub(crate) fn light_on<'a>(
    silhouette: &Silhouette,
    (lamps, sky): (impl IntoIterator<Item = ShiningItem<'a, 'a>>, &Sky),
    index: &WallIndex<Entity>,
    look: &mut SecondLook,
) -> Vec3 {
    let mut falling = SmallVec::<[(Entity, Vec3); 8]>::new();
    for it in lamps {
        let (region, is_soft) = (&it.lit.seen, it.lamp.is_soft());
        if !it.is_on() || !boxes_meet(region.view().reach(), silhouette.area) {
            continue;
        }
        if !(is_soft && silhouette.is_point()) && silhouette.is_in(region, index, look) {
            falling.push((
                it.entity,
                it.unshadowed(silhouette.origin) * silhouette.tint(region, index),
            ));
        } else if is_soft {
            falling.push((it.entity, it.on(silhouette.spot(), index)));
        }
    }
    // In a set order, so that the sum has the same bits however they were found.
    falling.sort_unstable_by_key(|(entity, _)| *entity);
    falling.iter().map(|(_, color)| color).sum::<Vec3>() + sky.sunlight_on(silhouette.spot(), index)
}

/// The lights, for as long as any viewer needs light.
#[derive(Resource, Default)]
pub(super) struct Lamps {
    roster: Roster<Option<(u32, Place)>>,
    pub all: Lookup<Entity>,
    changed: Lookup<()>,
}

/// Marks each target as changed whose light has been asked for, and may now be another.
pub(super) fn update_lamps(
    lamps: ResMut<Lamps>,
    mut marks: ResMut<Marks>,
    (eyes, walls, skies): (Res<Eyes>, Res<Walls>, Res<Skies>),
    lights: Query<Shining>,
) {
    let Lamps { roster, all, changed } = lamps.into_inner();
    all.clear();
    changed.clear();
    let is_needed = eyes.roster.iter().any(|eye| eye.role.needs.is_some());
    for it in lights.iter().take_while(|_| is_needed) {
        let region = &it.lit.seen;
        let reaches_past = marks.reaches_past() || it.lamp.is_soft();
        let place =
            (region.space(), if reaches_past { region.view().reach() } else { region.reach() });
        all.add(place.0, place.1, it.entity);
        let now = Some((region.stamp(), place));
        let old = core::mem::replace(roster.call(it.entity, || None), now);
        let has_new_walls = || marks.has_raised && walls.of(place.0).changes.were_in(place.1);
        if old != now || it.lit.is_changed() || it.lamp.is_changed() || has_new_walls() {
            changed.add_move(old.map(|it| it.1), Some(place), ());
        }
    }
    roster.drop_absent(|old| changed.add_move(old.map(|it| it.1), None, ()));
    if changed.is_empty() && !skies.is_changed() && !skies.has_sun() {
        return;
    }
    let has_new_sunlight = |space| {
        skies.is_changed()
            || (!skies.of(space).suns.is_empty() && walls.of(space).changes.were_any())
    };
    let Marks { roster, departures, .. } = &mut *marks;
    for mark in roster.iter_mut().filter(|mark| mark.light.get().is_some()) {
        if has_new_sunlight(mark.space) || changed.any(mark.space, mark.area, |_, _| true) {
            mark.light.take();
            mark.has_changed = true;
            departures.push((mark.entity, mark.place()));
        }
    }
}
