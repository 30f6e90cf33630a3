//! The sources of geometry. Each claims a component, and turns it into outlines when it changes.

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

use bevy::{ecs::system::ScheduleSystem, prelude::*};

use super::{ReadSources, choose::claim};
use crate::schedule::Stage;

/// Where an occluder's geometry comes from. Of those that an entity has, the first wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(dead_code, reason = "most need a cargo feature")]
pub(crate) enum Source {
    Shape,
    Collider,
    Lyon,
    Grid,
    TilemapChunk,
    TilemapLayer,
    Tile,
    Mesh,
    Sprite,
}

impl Source {
    pub(super) fn is_grid(self) -> bool {
        matches!(self, Self::Grid | Self::TilemapChunk | Self::TilemapLayer)
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((shape::plugin, grid::plugin));
    #[cfg(feature = "render")]
    app.add_plugins((mesh::plugin, sprite::plugin, tilemap_chunk::plugin));
    #[cfg(feature = "lyon")]
    app.add_plugins(lyon::plugin);
    #[cfg(feature = "avian2d")]
    app.add_plugins(avian::plugin);
    #[cfg(feature = "bevy_ecs_tilemap")]
    app.add_plugins(ecs_tilemap::plugin);
}

/// Adds a source that is known by the component `C`, and the system that reads it.
fn add_source<C: Component, M>(
    app: &mut App,
    source: Source,
    read: impl IntoScheduleConfigs<ScheduleSystem, M>,
) {
    claim::<C>(app, source);
    app.add_systems(Stage::Gather, read.in_set(ReadSources));
}
