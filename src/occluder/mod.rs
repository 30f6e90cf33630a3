//! Occluders: from the components of a game to walls in the index.
//!
//! 1. [`choose`] picks the source of each occluder's geometry: the one of lowest [`rank`].
//! 2. Each [`source`] reads its own component, and hands outlines in local space through a
//!    [`writer`] to the [`registry`]. Sources know nothing of each other.
//! 3. [`place`] moves the outlines into world space and into the [`walls`].

mod choose;
mod components;
mod grid;
mod heights;
mod magnitude;
mod mosaic;
mod place;
mod rank;
mod registry;
mod shape;
mod source;
mod tiling;
mod walls;
mod writer;

use bevy::prelude::*;

#[cfg(feature = "avian2d")]
pub(crate) use self::shape::unit_arc;
use self::source::ReadSources;
pub use self::{
    components::{
        Occluder, OccluderLayers, OccluderOffset, OneWay, SightHeight, SolidOccluder, Translucent,
    },
    grid::{OccluderGrid, SolidTiles},
    rank::SourceRank,
    shape::OccluderShape,
    source::{AddOccluderSource, OccluderSource},
    walls::ShutGaps,
    writer::OccluderWriter,
};
pub(crate) use self::{
    heights::Heights,
    mosaic::Mosaic,
    registry::Registry,
    walls::{NextCheck, SpaceWalls, Walls},
};
use crate::{late_transforms::catch_up, schedule::Stage, space::FindMovers};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<Occluder>()
        .register_type::<OccluderShape>()
        .register_type::<OccluderLayers>()
        .register_type::<OneWay>()
        .register_type::<OccluderGrid>()
        .register_type::<SolidTiles>()
        .register_type::<OccluderOffset>()
        .register_type::<SolidOccluder>()
        .register_type::<SightHeight>()
        .register_type::<Translucent>()
        .register_type::<ShutGaps>()
        .init_resource::<ShutGaps>()
        .init_resource::<Registry>()
        .init_resource::<Walls>()
        .init_resource::<Heights>()
        .add_observer(heights::forget_height)
        .add_plugins(choose::plugin)
        // Sources submit for different entities, so their order has no effect.
        .configure_sets(Stage::Gather, ReadSources.ambiguous_with(ReadSources))
        .add_systems(
            Stage::Gather,
            (
                (
                    catch_up::<Changed<Transform>>,
                    catch_up::<Changed<ChildOf>>,
                    choose::choose_sources,
                )
                    .chain()
                    .before(ReadSources)
                    .before(FindMovers),
                (heights::note_heights, place::find_moved, place::place_walls)
                    .chain()
                    .after(ReadSources)
                    .after(FindMovers),
            ),
        );
}
