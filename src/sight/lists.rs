//! The lists of who sees whom that games read.

use core::cmp::Ordering;

use bevy::{
    ecs::entity::{ComponentCloneCtx, SourceComponent},
    prelude::*,
};
use smallvec::SmallVec;

use super::SightTeam;

/// On a [`Viewer`](crate::Viewer), the targets that it sees, in the order of their `Entity`.
///
/// Events are the changes to this list, so a rollback that restores it gets the same events again.
/// The clone of a viewer starts with none, and so gets events of its own.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Deref, Reflect)]
#[component(clone_behavior = Custom(start_empty::<Self>))]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d::sight::events"]
pub struct SeenTargets(#[entities] pub(super) Vec<Entity>);

fn start_empty<C: Component + Default>(_: &SourceComponent, clone: &mut ComponentCloneCtx) {
    clone.write_target_component(C::default());
}

/// On a [`SightTarget`](crate::SightTarget), the viewers that see it, in the order of their `Entity`.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Deref, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d::sight::events"]
pub struct SeenBy(#[entities] pub(super) Vec<Entity>);

/// On a [`SightTarget`](crate::SightTarget), the teams that see it, in order: those with a viewer that
/// does, and those that they [share](crate::SharedSight) their sight with.
///
/// [`TeamSpotted`](crate::TeamSpotted) and [`TeamLostSight`](crate::TeamLostSight) are the changes to
/// this list, so a rollback that restores it gets the same events again.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Deref, Reflect)]
#[component(clone_behavior = Custom(start_empty::<Self>))]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d"]
pub struct SeenByTeams(pub(super) Vec<SightTeam>);

/// Lists the targets that an entity sees with any of its eyes, in the order of their `Entity`. Its eyes
/// are the [`Viewer`](crate::Viewer)s on it and on its descendants.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// # fn setup(mut commands: Commands) {
/// let sharp = Viewer::default().with_range(400.).with_field_of_view(0.6);
/// let wide = Viewer::default().with_range(150.).with_field_of_view(2.8);
/// commands
///     .spawn((SightGroup::default(), Transform::default(), children![sharp, wide]))
///     .observe(|seen: On<GroupSpotted>| info!("{} sees {}", seen.group, seen.target));
/// # }
/// ```
///
/// [`GroupSpotted`](crate::GroupSpotted) and [`GroupLostSight`](crate::GroupLostSight) are the changes to
/// this list. A target that passes from one eye to another causes neither.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Deref, Reflect)]
#[component(clone_behavior = Custom(start_empty::<Self>))]
#[reflect(Component, Default, Clone)]
#[require(GroupEyes)]
#[type_path = "bevy_visibility_2d"]
pub struct SightGroup(#[entities] pub(super) Vec<Entity>);

/// The eyes that a group's list was last found to be right for.
#[derive(Component, Default)]
pub(super) struct GroupEyes(pub Option<SmallVec<[Entity; 4]>>);

/// What is in only one of two sorted lists, each with whether that is the new one.
pub(super) fn differences<T: Copy + Ord>(
    mut old: &[T],
    mut new: &[T],
) -> impl Iterator<Item = (T, bool)> {
    core::iter::from_fn(move || {
        loop {
            let order = match (old.first(), new.first()) {
                (Some(a), Some(b)) => a.cmp(b),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            match order {
                Ordering::Less => return old.split_off_first().map(|it| (*it, false)),
                Ordering::Greater => return new.split_off_first().map(|it| (*it, true)),
                Ordering::Equal => (old, new) = (&old[1..], &new[1..]),
            }
        }
    })
}
