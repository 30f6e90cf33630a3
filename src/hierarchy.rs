//! Walks up and down Bevy's hierarchy that end even where `ChildOf` runs in a loop, as Bevy's own
//! walks do not.

use bevy::{
    ecs::{entity_disabling::Disabled, query::Allow, system::SystemParam},
    prelude::*,
};
use smallvec::SmallVec;

/// A way to look up parents and children.
pub(crate) trait Hierarchy {
    fn parent_of(&self, entity: Entity) -> Option<Entity>;

    fn children_of(&self, entity: Entity) -> &[Entity];

    /// An entity and then its ancestors. Those in a loop may come more than once.
    fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        // Brent's method: a walk that goes round comes back to a mark, which is moved ever less
        // often.
        let (mut mark, mut steps) = (entity, 0usize);
        core::iter::successors(Some(entity), move |&child| {
            steps += 1;
            if steps.is_power_of_two() {
                mark = child;
            }
            self.parent_of(child).filter(|parent| *parent != mark)
        })
    }

    /// Whether an entity or one of its ancestors is its own ancestor.
    fn is_looped(&self, entity: Entity) -> bool {
        self.lineage(entity).last().is_some_and(|last| self.parent_of(last).is_some())
    }

    /// An entity and then its descendants, each after its parent.
    fn family(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        // The children that are still to be visited, at each depth.
        let mut waiting = SmallVec::<[_; 4]>::from_iter([self.children_of(entity).iter()]);
        let descendants = core::iter::from_fn(move || {
            loop {
                // Each has one parent, so a loop can lead back only to where the walk began.
                match waiting.last_mut()?.find(|child| **child != entity) {
                    Some(&child) => {
                        waiting.push(self.children_of(child).iter());
                        return Some(child);
                    }
                    None => _ = waiting.pop(),
                }
            }
        });
        core::iter::once(entity).chain(descendants)
    }
}

impl Hierarchy for World {
    fn parent_of(&self, entity: Entity) -> Option<Entity> {
        self.get(entity).map(ChildOf::parent)
    }

    fn children_of(&self, entity: Entity) -> &[Entity] {
        self.get::<Children>(entity).map_or(&[], |children| children)
    }
}

/// The hierarchy, for a system.
#[derive(SystemParam)]
pub(crate) struct Relatives<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf, Allow<Disabled>>,
    children: Query<'w, 's, &'static Children, Allow<Disabled>>,
}

impl Hierarchy for Relatives<'_, '_> {
    fn parent_of(&self, entity: Entity) -> Option<Entity> {
        self.parents.get(entity).ok().map(ChildOf::parent)
    }

    fn children_of(&self, entity: Entity) -> &[Entity] {
        self.children.get(entity).map_or(&[], |children| children)
    }
}
