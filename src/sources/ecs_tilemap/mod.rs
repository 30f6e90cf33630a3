//! `bevy_ecs_tilemap` as a source: a whole layer, or single tiles.

mod lattice;
mod layer;
mod solid_tile;
mod tile;

use bevy::prelude::*;

#[cfg(feature = "render")]
pub(crate) use self::lattice::Settings as LayerSettings;
pub use self::solid_tile::SolidTile;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((layer::plugin, solid_tile::plugin, tile::plugin));
}
