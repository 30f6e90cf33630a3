//! `bevy_ecs_tilemap` as a source: a whole layer, or single tiles.

mod lattice;
mod layer;
mod tile;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((layer::plugin, tile::plugin));
}
