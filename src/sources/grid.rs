//! An [`OccluderGrid`] as a source.

use bevy::prelude::*;

use crate::occluder::{
    AddOccluderSource, OccluderGrid, OccluderSource, OccluderWriter, SourceRank,
};

pub(super) fn plugin(app: &mut App) {
    app.add_occluder_source(
        OccluderSource::<OccluderGrid>::new("Grid", SourceRank::GRID).terrain(),
        read,
    );
}

fn read(mut writer: OccluderWriter<OccluderGrid>, grids: Query<(Entity, &OccluderGrid)>) {
    for (entity, grid) in grids.iter_many(writer.due()) {
        writer.submit_grid(entity, grid, Vec2::ZERO);
    }
}
