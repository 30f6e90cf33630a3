//! `bevy_ecs_tilemap` as a source: a whole layer, or single tiles.

mod lattice;
mod layer;
mod solid_tile;
mod tile;

use bevy::prelude::*;

pub use self::solid_tile::SolidTile;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((layer::plugin, solid_tile::plugin, tile::plugin));
}
