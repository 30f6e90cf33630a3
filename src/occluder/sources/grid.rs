//! An [`OccluderGrid`] as a source.

use bevy::prelude::*;

use super::{Source, add_source};
use crate::occluder::{OccluderGrid, Roster};

pub(super) fn plugin(app: &mut App) {
    add_source::<OccluderGrid, _>(app, Source::Grid, read);
}

fn read(
    mut roster: ResMut<Roster>,
    changed: Query<Entity, Changed<OccluderGrid>>,
    grids: Query<(Entity, &OccluderGrid)>,
) {
    for (entity, grid) in grids.iter_many(roster.due(Source::Grid, changed)) {
        roster.submit_grid(entity, grid.cells.clone(), Vec2::ZERO, grid.cell_size());
    }
}
