//! An [`OccluderShape`] as a source.

use bevy::prelude::*;

use crate::occluder::{
    AddOccluderSource, OccluderShape, OccluderSource, OccluderWriter, SourceRank,
};

pub(super) fn plugin(app: &mut App) {
    app.add_occluder_source(OccluderSource::<OccluderShape>::new("Shape", SourceRank::SHAPE), read);
}

fn read(mut writer: OccluderWriter<OccluderShape>, shapes: Query<(Entity, &OccluderShape)>) {
    for (entity, shape) in shapes.iter_many(writer.due()) {
        writer.submit(entity, [shape.outline().clone()]);
    }
}
