//! Occluders: from the components of a game to walls in the index.
//!
//! 1. [`choose`] picks the source of each occluder's geometry: the first that it has.
//! 2. Each of the [`sources`] reads its own component, and submits outlines in local space to the
//!    [`roster`]. Sources know nothing of each other.
//! 3. [`place`] moves the outlines into world space and into the [`walls`].

mod choose;
mod components;
mod grid;
mod magnitude;
mod mistake;
mod place;
mod roster;
mod shape;
mod sources;
mod tiling;
mod walls;

use bevy::prelude::*;

pub use self::{
    components::{Occluder, OccluderLayers, OneWay},
    grid::{OccluderGrid, SolidTiles},
    shape::OccluderShape,
};
pub(crate) use self::{roster::Roster, walls::Walls};
use crate::{late_transforms::catch_up, schedule::Stage};

/// The systems that read sources.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct ReadSources;

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<Occluder>()
        .register_type::<OccluderShape>()
        .register_type::<OccluderLayers>()
        .register_type::<OneWay>()
        .register_type::<OccluderGrid>()
        .register_type::<SolidTiles>()
        .init_resource::<Roster>()
        .init_resource::<Walls>()
        .add_plugins((choose::plugin, sources::plugin))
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
                    .before(ReadSources),
                place::place_walls.after(ReadSources),
            ),
        );
}
