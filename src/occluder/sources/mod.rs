//! The sources of geometry. Each claims a component, and turns it into outlines when it changes.

#[cfg(feature = "lyon")]
mod lyon;
mod shape;

use bevy::{ecs::system::ScheduleSystem, prelude::*};

use super::{ReadSources, choose::claim, roster::Source};
use crate::schedule::Stage;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(shape::plugin);
    #[cfg(feature = "lyon")]
    app.add_plugins(lyon::plugin);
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
