//! The lists of who sees whom, and the events for each change to them.
//!
//! A viewer's [`SeenTargets`] is the only record of what it saw before. It changes one entry at a
//! time, each just before its event, so the list and the events agree whatever an observer does.

use std::{collections::VecDeque, sync::Arc};

use bevy::{
    ecs::{
        entity::{ComponentCloneCtx, EntityHashMap, SourceComponent},
        entity_disabling::Disabled,
        world::DeferredWorld,
    },
    prelude::*,
};
use smallvec::SmallVec;

use super::{SightTarget, detect::InViewOf};
use crate::{
    diagnostics::{SightDiagnostics, Tally},
    hierarchy::Hierarchy,
    schedule::Detected,
    viewer::Viewer,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<News>()
        .add_observer(|_: On<Detected>, mut commands: Commands| commands.queue(deliver))
        .add_observer(blind_viewer::<Remove, Viewer>)
        .add_observer(blind_viewer::<Add, Disabled>)
        .add_observer(blind_descendants)
        .add_observer(forget_viewers::<Remove, SightTarget>)
        .add_observer(forget_viewers::<Add, Disabled>);
}

/// On a [`Viewer`], the targets that it sees, in the order of their `Entity`.
///
/// Events are the changes to this list, so a rollback that restores it gets the same events again.
/// The clone of a viewer starts with none, and so gets events of its own.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Deref, Reflect)]
#[component(clone_behavior = Custom(start_empty))]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d::sight::events"]
pub struct SeenTargets(#[entities] Vec<Entity>);

fn start_empty(_: &SourceComponent, clone: &mut ComponentCloneCtx) {
    clone.write_target_component(SeenTargets::default());
}

/// On a [`SightTarget`], the viewers that see it, in the order of their `Entity`.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Deref, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d::sight::events"]
pub struct SeenBy(#[entities] Vec<Entity>);

/// A viewer has begun to see a target. It is triggered on the viewer, and bubbles to its ancestors.
///
/// Events come viewer by viewer in the order of their `Entity`: first what each has lost, then what
/// it has spotted.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[entity_event(propagate, auto_propagate)]
pub struct Spotted {
    /// The entity that the event has reached: the viewer, and then each of its ancestors.
    pub entity: Entity,
    /// Who sees.
    pub viewer: Entity,
    /// What is seen.
    pub target: Entity,
}

/// A viewer has ceased to see a target. It is triggered on the viewer, and bubbles to its
/// ancestors.
///
/// That includes either of them being despawned or disabled, or losing its component. For a viewer
/// the event comes at once, and for a target on the next run.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[entity_event(propagate, auto_propagate)]
pub struct LostSight {
    /// The entity that the event has reached: the viewer, and then each of its ancestors.
    pub entity: Entity,
    /// Who saw. It may have been despawned.
    pub viewer: Entity,
    /// What was seen. It may have been despawned.
    pub target: Entity,
}

#[derive(Resource, Default)]
pub(super) struct News {
    /// The changes that are yet to be made: a viewer, a target, and whether it is now seen.
    changes: VecDeque<(Entity, Entity, bool)>,
    /// The [`LostSight`] events still to be sent for viewers that were removed or disabled: the
    /// viewer with its ancestors, and a target. They must be sent before any other event.
    farewells: VecDeque<(Arc<[Entity]>, Entity)>,
}

/// Writes each target's list, and queues the changes to each viewer's.
pub(super) fn announce(
    mut news: ResMut<News>,
    mut targets: Query<(Entity, &mut InViewOf, &mut SeenBy), With<SightTarget>>,
    mut viewers: Query<(Entity, &mut SeenTargets), With<Viewer>>,
    mut in_view: Local<EntityHashMap<Vec<Entity>>>,
    mut tally: ResMut<Tally>,
) {
    for (target, now, mut seen_by) in &mut targets {
        let now = &mut now.into_inner().0;
        now.iter().for_each(|viewer| in_view.entry(*viewer).or_default().push(target));
        if seen_by.0 != now[..] {
            now[..].clone_into(&mut seen_by.0);
        }
        now.clear();
    }

    let changes = &mut news.changes;
    changes.clear();
    for (viewer, mut before) in &mut viewers {
        // Loading a scene gives the entities new numbers.
        if !before.is_sorted() {
            before.0.sort_unstable();
        }
        let now = in_view.get_mut(&viewer).map_or(&mut [][..], Vec::as_mut_slice);
        now.sort_unstable();
        if before.0 != now {
            // Last to first, which is the cheap way to take them out of a long list.
            let lost = before.iter().rev().filter(|target| now.binary_search(target).is_err());
            changes.extend(lost.map(|&target| (viewer, target, false)));
            changes.extend(
                now.iter()
                    .filter(|target| before.binary_search(target).is_err())
                    .map(|&target| (viewer, target, true)),
            );
        }
    }
    tally.add(SightDiagnostics::SIGHTINGS, in_view.values().map(Vec::len).sum::<usize>() as f64);
    in_view.retain(|viewer, targets| {
        targets.clear();
        viewers.contains(*viewer)
    });

    changes.make_contiguous().sort_by_key(|change| change.0);
}

/// Applies each queued change and triggers its event. The stage has ended by now, so an observer
/// can ask for another run, whose changes then replace those still queued.
fn deliver(world: &mut World) {
    send_farewells(world);
    while let Some((viewer, target, is_seen)) = world.resource_mut::<News>().changes.pop_front() {
        let lineage: SmallVec<[_; 8]> = world.lineage(viewer).collect();
        // If an ancestor has just been despawned, the viewer is about to be despawned too.
        let has_root = lineage.last().is_some_and(|&root| {
            world.get_entity(root).is_ok_and(|root| !root.contains::<ChildOf>())
        });
        let is_seen = is_seen
            && has_root
            && is_active::<Viewer>(world, viewer)
            && is_active::<SightTarget>(world, target);
        match (set_seen(&mut world.into(), viewer, target, is_seen), is_seen) {
            (true, true) => world.trigger(Spotted { entity: viewer, viewer, target }),
            (true, false) => send_loss(world, &lineage, target),
            (false, _) => {}
        }
        world.flush();
    }
}

fn send_farewells(world: &mut World) {
    while let Some((lineage, target)) = world.resource_mut::<News>().farewells.pop_front() {
        send_loss(world, &lineage, target);
    }
}

/// Triggers [`LostSight`] on a viewer and its ancestors, some of which may no longer exist.
fn send_loss(world: &mut World, lineage: &[Entity], target: Entity) {
    // Bubbling stops at an entity that no longer exists, so it is taken up again from there.
    let mut rest = lineage.iter();
    while let Some(&entity) = rest.next() {
        let mut event = LostSight { entity, viewer: lineage[0], target };
        let mut trigger = <LostSight as Event>::Trigger::default();
        // In a cycle of parents the event would bubble for ever.
        trigger.propagate = !world.is_looped(entity);
        world.trigger_ref_with(&mut event, &mut trigger);
        if !trigger.propagate || (event.entity != entity && !rest.any(|next| *next == event.entity))
        {
            break;
        }
    }
}

fn is_active<C: Component>(world: &World, entity: Entity) -> bool {
    world
        .get_entity(entity)
        .is_ok_and(|entity| entity.contains::<C>() && !entity.contains::<Disabled>())
}

/// Updates the viewer's [`SeenTargets`], and on a loss the target's [`SeenBy`] too. Returns whether
/// the viewer's list changed.
fn set_seen(world: &mut DeferredWorld, viewer: Entity, target: Entity, is_seen: bool) -> bool {
    if !is_seen
        && let Some(seen_by) =
            world.get_mut::<SeenBy>(target).filter(|seen_by| seen_by.contains(&viewer))
    {
        seen_by.into_inner().0.retain(|other| *other != viewer);
    }
    let Some(mut targets) = world.get_mut::<SeenTargets>(viewer) else { return false };
    match (targets.binary_search(&target), is_seen) {
        (Err(index), true) => targets.0.insert(index, target),
        (Ok(index), false) => _ = targets.0.remove(index),
        _ => return false,
    }
    true
}

fn blind_viewer<E: EntityEvent, C: Component>(event: On<E, C>, mut world: DeferredWorld) {
    lose_all(&mut world, event.event_target());
}

/// Empties the lists of a despawned entity's descendants early. Bevy despawns children after their
/// parent, and by then their ancestors can no longer be found.
fn blind_descendants(despawn: On<Despawn, Children>, mut world: DeferredWorld) {
    let family: SmallVec<[_; 8]> = world.family(despawn.entity).collect();
    family.into_iter().for_each(|entity| lose_all(&mut world, entity));
}

/// Empties the list of a viewer that is being removed or disabled, and queues its [`LostSight`]
/// events while its ancestors are still known.
fn lose_all(world: &mut DeferredWorld, viewer: Entity) {
    let Some(mut targets) =
        world.get_mut::<SeenTargets>(viewer).filter(|targets| !targets.is_empty())
    else {
        return;
    };
    targets.0.sort_unstable();
    let targets: Vec<_> = targets.iter().rev().copied().collect();
    targets.iter().for_each(|&target| _ = set_seen(world, viewer, target, false));
    let lineage: Arc<[_]> = world.lineage(viewer).collect();
    let farewells = targets.into_iter().map(|target| (lineage.clone(), target));
    world.resource_mut::<News>().farewells.extend(farewells);
    world.commands().queue(send_farewells);
}

fn forget_viewers<E: EntityEvent, C: Component>(event: On<E, C>, mut world: DeferredWorld) {
    if let Some(mut seen_by) = world.get_mut::<SeenBy>(event.event_target()) {
        seen_by.set_if_neq(SeenBy::default());
    }
}
