//! An [`OccluderShape`] as a source.

use bevy::prelude::*;

use super::{Source, add_source};
use crate::occluder::{OccluderShape, Roster};

pub(super) fn plugin(app: &mut App) {
    add_source::<OccluderShape, _>(app, Source::Shape, read);
}

fn read(
    mut roster: ResMut<Roster>,
    changed: Query<Entity, Changed<OccluderShape>>,
    shapes: Query<(Entity, &OccluderShape)>,
) {
    for (entity, shape) in shapes.iter_many(roster.due(Source::Shape, changed)) {
        roster.submit(entity, shape.outline().clone());
    }
}
