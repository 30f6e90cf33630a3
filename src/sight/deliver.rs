//! Changes the lists of who sees whom, and triggers the events.
//!
//! A list is the only record of what was seen before. It changes one entry at a time, each just before
//! its event, so the list and the events agree whatever an observer does.

use std::{cmp::Ordering, collections::VecDeque, sync::Arc};

use bevy::{
    ecs::{component::Mutable, entity_disabling::Disabled, world::DeferredWorld},
    prelude::*,
};
use smallvec::SmallVec;

use super::{SightTarget, SightTeam, events::*, lists::*};
use crate::{hierarchy::Hierarchy, schedule::Detected, viewer::Viewer};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<News>()
        .add_observer(|_: On<Detected>, mut commands: Commands| commands.queue(deliver))
        .add_observer(blind_viewer::<Remove, Viewer>)
        .add_observer(blind_viewer::<Add, Disabled>)
        .add_observer(blind_descendants)
        .add_observer(disband::<Remove, SightGroup>)
        .add_observer(disband::<Add, Disabled>)
        .add_observer(forget_target::<Remove, SightTarget>)
        .add_observer(forget_target::<Add, Disabled>);
}

/// Who sees a target, in the order in which they are told.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Onlooker {
    Viewer(Entity),
    Group(Entity),
    Team(SightTeam),
}

#[derive(Clone, Copy)]
pub(super) struct Change {
    pub onlooker: Onlooker,
    pub is_seen: bool,
    pub target: Entity,
}

impl Change {
    /// Losses come first, and last to first, which is the cheap way to take them out of a long list.
    pub fn order(&self, other: &Self) -> Ordering {
        let by_target = self.target.cmp(&other.target);
        let by_kind = (self.onlooker, self.is_seen).cmp(&(other.onlooker, other.is_seen));
        by_kind.then(if self.is_seen { by_target } else { by_target.reverse() })
    }

    /// Makes it in its list, and says whether that was needed.
    fn apply(self, world: &mut DeferredWorld) -> bool {
        let Self { onlooker, is_seen, target } = self;
        match onlooker {
            Onlooker::Viewer(viewer) => {
                // A target's list has its gains already.
                if !is_seen {
                    set_listed(world.get_mut(target), |it: &mut SeenBy| &mut it.0, viewer, false);
                }
                set_listed(world.get_mut(viewer), |it: &mut SeenTargets| &mut it.0, target, is_seen)
            }
            Onlooker::Group(group) => {
                set_listed(world.get_mut(group), |it: &mut SightGroup| &mut it.0, target, is_seen)
            }
            Onlooker::Team(team) => {
                set_listed(world.get_mut(target), |it: &mut SeenByTeams| &mut it.0, team, is_seen)
            }
        }
    }

    /// Triggers its event. For a viewer, `lineage` is that and its ancestors.
    fn tell(self, world: &mut World, lineage: &[Entity]) {
        let Self { onlooker, is_seen, target } = self;
        match (onlooker, is_seen) {
            (Onlooker::Viewer(viewer), true) => {
                world.trigger(Spotted { entity: viewer, viewer, target })
            }
            (Onlooker::Viewer(_), false) => send_loss(world, lineage, target),
            (Onlooker::Group(group), true) => world.trigger(GroupSpotted { group, target }),
            (Onlooker::Group(group), false) => world.trigger(GroupLostSight { group, target }),
            (Onlooker::Team(team), true) => world.trigger(TeamSpotted { team, target }),
            (Onlooker::Team(team), false) => world.trigger(TeamLostSight { team, target }),
        }
    }
}

/// Puts an item into a sorted list or takes it out, and says whether that was needed.
fn set_listed<C: Component<Mutability = Mutable>, T: Ord>(
    component: Option<Mut<C>>,
    list: impl Fn(&mut C) -> &mut Vec<T>,
    item: T,
    is_listed: bool,
) -> bool {
    let Some(mut component) = component else { return false };
    match (list(component.bypass_change_detection()).binary_search(&item), is_listed) {
        (Err(at), true) => list(&mut component).insert(at, item),
        (Ok(at), false) => _ = list(&mut component).remove(at),
        _ => return false,
    }
    true
}

#[derive(Resource, Default)]
pub(super) struct News {
    /// The changes that are yet to be made.
    pub changes: VecDeque<Change>,
    /// The losses that are made but not yet told, as something was removed or disabled, each with the
    /// lineage of its viewer. They must be told before any other event.
    farewells: VecDeque<(Change, Arc<[Entity]>)>,
}

/// Makes each queued change and triggers its event. The stage has ended by now, so an observer
/// can ask for another run, whose changes then replace those still queued.
fn deliver(world: &mut World) {
    send_farewells(world);
    while let Some(mut change) = world.resource_mut::<News>().changes.pop_front() {
        let mut lineage = SmallVec::<[Entity; 8]>::new();
        let can_see = match change.onlooker {
            Onlooker::Viewer(viewer) => {
                lineage.extend(world.lineage(viewer));
                // If an ancestor has just been despawned, the viewer is about to be despawned too.
                let root = lineage.last().and_then(|root| world.get_entity(*root).ok());
                root.is_some_and(|root| !root.contains::<ChildOf>())
                    && is_active::<Viewer>(world, viewer)
            }
            Onlooker::Group(group) => is_active::<SightGroup>(world, group),
            Onlooker::Team(_) => true,
        };
        change.is_seen =
            change.is_seen && can_see && is_active::<SightTarget>(world, change.target);
        if change.apply(&mut world.into()) {
            change.tell(world, &lineage);
        }
        world.flush();
    }
}

fn send_farewells(world: &mut World) {
    while let Some((loss, lineage)) = world.resource_mut::<News>().farewells.pop_front() {
        loss.tell(world, &lineage);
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

fn blind_viewer<E: EntityEvent, C: Component>(event: On<E, C>, mut world: DeferredWorld) {
    lose_all(&mut world, event.event_target());
}

/// Empties the lists of a despawned entity's descendants early. Bevy despawns children after their
/// parent, and by then their ancestors can no longer be found.
fn blind_descendants(despawn: On<Despawn, Children>, mut world: DeferredWorld) {
    let family: SmallVec<[_; 8]> = world.family(despawn.entity).collect();
    family.into_iter().for_each(|entity| lose_all(&mut world, entity));
}

/// Empties the list of a viewer that is being removed or disabled, while its ancestors are still known.
fn lose_all(world: &mut DeferredWorld, viewer: Entity) {
    let Some(mut targets) = world.get_mut::<SeenTargets>(viewer).filter(|it| !it.is_empty()) else {
        return;
    };
    targets.0.sort_unstable();
    let losses = targets.iter().map(|&target| (Onlooker::Viewer(viewer), target)).collect();
    let lineage = world.lineage(viewer).collect();
    bid_farewell(world, losses, lineage);
}

fn disband<E: EntityEvent, C: Component>(event: On<E, C>, mut world: DeferredWorld) {
    let group = event.event_target();
    world.get_mut::<GroupEyes>(group).into_iter().for_each(|mut eyes| eyes.0 = None);
    let Some(mut targets) = world.get_mut::<SightGroup>(group).filter(|it| !it.is_empty()) else {
        return;
    };
    targets.0.sort_unstable();
    let losses = targets.iter().map(|&target| (Onlooker::Group(group), target)).collect();
    bid_farewell(&mut world, losses, default());
}

fn forget_target<E: EntityEvent, C: Component>(event: On<E, C>, mut world: DeferredWorld) {
    let target = event.event_target();
    if let Some(mut seen_by) = world.get_mut::<SeenBy>(target) {
        seen_by.set_if_neq(SeenBy::default());
    }
    let Some(teams) = world.get::<SeenByTeams>(target).filter(|it| !it.is_empty()) else { return };
    let losses = teams.iter().map(|&team| (Onlooker::Team(team), target)).collect();
    bid_farewell(&mut world, losses, default());
}

/// Makes some losses at once, and queues their events.
fn bid_farewell(
    world: &mut DeferredWorld,
    losses: Vec<(Onlooker, Entity)>,
    lineage: Arc<[Entity]>,
) {
    for (onlooker, target) in losses.into_iter().rev() {
        let loss = Change { onlooker, is_seen: false, target };
        if loss.apply(world) {
            world.resource_mut::<News>().farewells.push_back((loss, lineage.clone()));
        }
    }
    world.commands().queue(send_farewells);
}
