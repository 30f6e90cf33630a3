//! Keeps the registry in step with which entities are occluders, and what sources they have.
//!
//! Observers do the noticing: `RemovedComponents` expires between fixed steps, and misses
//! `Disabled`.

use bevy::{
    ecs::{
        component::ComponentId, entity::EntityHashSet, entity_disabling::Disabled, query::Allow,
    },
    prelude::*,
};

use super::{
    components::{
        Occluder, OccluderLayers, OccluderOffset, OneWay, SightHeight, SolidOccluder, Translucent,
    },
    rank::Source,
    registry::Registry,
};

const NO_SOURCE: &str = "has no geometry, so it blocks nothing; give it an `OccluderShape`, or turn on the cargo feature for its source";

#[derive(Resource, Default)]
pub(super) struct Choices {
    /// The component by which each source is known.
    claims: Vec<(Source, ComponentId)>,
    /// The occluders that have gained or lost a component that matters.
    noticed: EntityHashSet,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Choices>();
    watch::<Occluder>(app);
    watch::<Disabled>(app);
    watch::<OccluderLayers>(app);
    watch::<OneWay>(app);
    watch::<OccluderOffset>(app);
    watch::<SolidOccluder>(app);
    watch::<SightHeight>(app);
    watch::<Translucent>(app);
}

/// Makes `source` a candidate for the occluders that have the component `C`.
pub(super) fn claim<C: Component>(app: &mut App, source: Source) {
    let component = app.world_mut().register_component::<C>();
    app.world_mut().resource_mut::<Choices>().claims.push((source, component));
    watch::<C>(app);
}

/// Has an occluder read again whenever it gains or loses the component `C`.
pub(super) fn watch<C: Component>(app: &mut App) {
    app.add_observer(notice::<Add, C>).add_observer(notice::<Remove, C>);
}

fn notice<E: EntityEvent, C: Component>(
    event: On<E, C>,
    occluders: Query<(), (With<Occluder>, Allow<Disabled>)>,
    registry: Res<Registry>,
    mut choices: ResMut<Choices>,
) {
    // A game's own disabling component hides an occluder from the query, but not from the registry.
    if occluders.contains(event.event_target()) || registry.get(event.event_target()).is_some() {
        choices.noticed.insert(event.event_target());
    }
}

pub(super) fn choose_sources(world: &mut World) {
    let noticed = core::mem::take(&mut world.resource_mut::<Choices>().noticed);
    for entity in noticed {
        let claims = &world.resource::<Choices>().claims;
        let occluder = world
            .get_entity(entity)
            .ok()
            .filter(|it| it.contains::<Occluder>() && !it.contains::<Disabled>());
        let source = occluder.map(|it| {
            claims.iter().filter(|claim| it.contains_id(claim.1)).map(|claim| claim.0).min()
        });

        let mut registry = world.resource_mut::<Registry>();
        let Some(source) = source else {
            registry.withdraw(entity);
            registry.records.remove(&entity);
            continue;
        };
        if core::mem::replace(&mut registry.records.entry(entity).or_default().source, source)
            != source
        {
            registry.withdraw(entity);
        }
        match source {
            Some(source) => registry.unread.push((source, entity)),
            None => registry.warn(entity, NO_SOURCE),
        }
        registry.touched.push(entity);
    }
}
