//! Each entity's height as of the last run, so that a question can be asked beside a system that sets them.

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        entity_disabling::Disabled,
        query::Allow,
    },
    prelude::*,
};

use super::{SightHeight, Translucent};

#[derive(Resource, Default)]
pub(crate) struct Heights(pub EntityHashMap<f32>);

pub(super) fn forget_height(removal: On<Remove, SightHeight>, mut known: ResMut<Heights>) {
    known.0.remove(&removal.entity);
}

pub(super) fn note_heights(
    mut known: ResMut<Heights>,
    heights: Query<(Entity, &SightHeight), (Changed<SightHeight>, Allow<Disabled>)>,
    media: Query<(Entity, &Translucent), Changed<Translucent>>,
    mut warned: Local<[EntityHashSet; 2]>,
) {
    let [warned_heights, warned_media] = &mut *warned;
    for (entity, height) in heights {
        let usable = SightHeight::of(Some(height));
        known.0.insert(entity, usable.unwrap_or(0.0));
        if usable.is_none() && warned_heights.insert(entity) {
            warn!(
                "The `SightHeight({})` on {entity} is ignored; give it a finite height of zero or more.",
                height.0
            );
        }
    }
    for (entity, medium) in media {
        if medium.medium().is_none() && warned_media.insert(entity) {
            warn!(
                "Occluder {entity} is opaque, as it has `Translucent::{medium:?}`; give glass a finite colour, and smoke a distance above zero."
            );
        }
    }
}
