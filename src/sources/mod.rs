//! The sources of geometry that come with the crate. Each turns a component into outlines when it
//! changes, and is added just as a game adds [its own](crate::OccluderSource).

#[cfg(feature = "render")]
mod asset_watch;
#[cfg(feature = "avian2d")]
mod avian;
#[cfg(feature = "bevy_ecs_tilemap")]
mod ecs_tilemap;
mod grid;
#[cfg(feature = "lyon")]
mod lyon;
#[cfg(feature = "render")]
mod mesh;
mod shape;
#[cfg(feature = "render")]
mod sprite;
#[cfg(feature = "render")]
mod tilemap_chunk;
mod upright;

use bevy::prelude::*;

#[cfg(all(feature = "render", feature = "bevy_ecs_tilemap"))]
pub(crate) use self::ecs_tilemap::LayerSettings;
#[cfg(feature = "bevy_ecs_tilemap")]
pub use self::ecs_tilemap::SolidTile;
#[cfg(feature = "render")]
pub(crate) use self::sprite::{Frame as SpriteFrame, Layout as SpriteLayout, SpriteKind};
pub use self::upright::Upright;

/// Grids and tile maps share a rank, so their order here is the order in which they win.
pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((shape::plugin, upright::plugin, grid::plugin));
    #[cfg(feature = "render")]
    app.add_plugins((mesh::plugin, sprite::plugin, tilemap_chunk::plugin));
    #[cfg(feature = "lyon")]
    app.add_plugins(lyon::plugin);
    #[cfg(feature = "avian2d")]
    app.add_plugins(avian::plugin);
    #[cfg(feature = "bevy_ecs_tilemap")]
    app.add_plugins(ecs_tilemap::plugin);
}
