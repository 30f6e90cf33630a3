//! The colliders that make up a rigid body.

use avian2d::prelude::{Collider, ColliderConstructor, RigidBody, Sensor};
use bevy::{
    ecs::{entity_disabling::Disabled, query::Allow, system::SystemParam},
    prelude::*,
};

use crate::{
    hierarchy::{Hierarchy, Relatives},
    occluder::Occluder,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(notice::<Insert>).add_observer(notice::<Discard>);
}

/// On an occluder that is a rigid body, while it has [members](Members) other than itself. It is
/// inserted again whenever those may have changed.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(super) struct HasChildColliders;

type IsCollider = Or<(With<Collider>, With<ColliderConstructor>)>;

/// Tells which colliders block as part of an occluder: its own, and for a rigid body those that are
/// attached to it, but for sensors and for occluders of their own.
#[derive(SystemParam)]
pub(super) struct Members<'w, 's> {
    pub relatives: Relatives<'w, 's>,
    colliders: Query<'w, 's, (), IsCollider>,
    attachable: Query<'w, 's, (), (IsCollider, Without<Sensor>, Without<Occluder>)>,
    bodies: Query<'w, 's, Has<Occluder>, (With<RigidBody>, Allow<Disabled>)>,
}

impl Members<'_, '_> {
    pub fn of(&self, occluder: Entity) -> impl Iterator<Item = Entity> {
        let own = self.colliders.contains(occluder).then_some(occluder);
        own.into_iter().chain(self.below(occluder))
    }

    /// The occluder that a collider is a member of, other than itself.
    pub fn body_of(&self, collider: Entity) -> Option<Entity> {
        self.attachable.get(collider).ok()?;
        let nearest = |entity| Some((entity, self.bodies.get(entity).ok()?));
        let (body, is_occluder) = self.relatives.lineage(collider).find_map(nearest)?;
        is_occluder.then_some(body)
    }

    fn below(&self, body: Entity) -> impl Iterator<Item = Entity> {
        let family = self.relatives.family(body).take_while(move |_| self.bodies.contains(body));
        family.filter(move |entity| self.body_of(*entity) == Some(body))
    }
}

/// Whatever bears on which colliders a body has.
type Parts = (Collider, ColliderConstructor, Sensor, RigidBody, Occluder, ChildOf, Disabled);

/// Has each tagged body at or above an entity looked at again, once the change is made.
fn notice<E: EntityEvent>(
    event: On<E, Parts>,
    tagged: Query<(), (With<RigidBody>, With<Occluder>, Allow<Disabled>)>,
    colliders: Query<(), (IsCollider, Allow<Disabled>)>,
    relatives: Relatives,
    mut commands: Commands,
) {
    let entity = event.event_target();
    let has_collider = || relatives.family(entity).any(|it| colliders.contains(it));
    for body in relatives.lineage(entity).filter(|it| tagged.contains(*it) && has_collider()) {
        commands.run_system_cached_with(regroup, body);
    }
}

fn regroup(In(body): In<Entity>, members: Members, mut commands: Commands) {
    let Ok(mut entity) = commands.get_entity(body) else { return };
    if members.below(body).next().is_some() {
        entity.try_insert(HasChildColliders);
    } else {
        entity.try_remove::<HasChildColliders>();
    }
}
