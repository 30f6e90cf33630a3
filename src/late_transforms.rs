//! Places entities that were spawned or moved after Bevy had propagated transforms.
//!
//! Until the next frame such an entity's `GlobalTransform` is where it was, or at the origin if it
//! is new. Sight from there would show what was never seen.

use bevy::{
    ecs::{query::QueryFilter, system::SystemChangeTick},
    prelude::*,
};
use smallvec::SmallVec;

use crate::hierarchy::{Hierarchy, Relatives};

/// Brings up to date the entities that `F` picks, and their descendants.
pub(crate) fn catch_up<F: QueryFilter>(
    picked: Query<Entity, F>,
    mut globals: ParamSet<(
        Query<(Ref<Transform>, Ref<GlobalTransform>, Option<Ref<ChildOf>>)>,
        Query<&mut GlobalTransform>,
    )>,
    locals: Query<&Transform>,
    mut orphans: RemovedComponents<ChildOf>,
    relatives: Relatives,
    ticks: SystemChangeTick,
    mut late: Local<Vec<Entity>>,
) {
    picked.iter().for_each(|entity| late.push(entity));
    let placed = globals.p0();
    late.retain(|entity| {
        placed.get(*entity).is_ok_and(|(local, global, child_of)| {
            let is_later = |tick| !global.last_changed().is_newer_than(tick, ticks.this_run());
            is_later(local.last_changed()) || child_of.is_some_and(|it| is_later(it.last_changed()))
        })
    });
    late.extend(orphans.read());

    let mut globals = globals.p1();
    let mut place = |entity: Entity| {
        let lineage = relatives.lineage(entity).map_while(|entity| locals.get(entity).ok());
        let lineage: SmallVec<[_; 8]> = lineage.collect();
        // From the root down, which rounds as Bevy's propagation does.
        let (root, rest) = lineage.split_last()?;
        let global =
            rest.iter().rfold(GlobalTransform::from(**root), |parent, local| parent * **local);
        globals.get_mut(entity).ok()?.replace_if_neq(global)
    };
    for entity in late.drain(..).filter(|entity| !relatives.is_looped(*entity)) {
        if place(entity).is_some() {
            relatives.family(entity).skip(1).for_each(|descendant| _ = place(descendant));
        }
    }
}
