//! Gameplay: who sees whom.
//!
//! [`LineOfSight`] answers one-off queries. For continuous tracking, [`detect`] finds the viewers
//! that have each [`SightTarget`] in view, and [`events`] turns that into lists and events.

mod cells;
mod detect;
mod events;
mod figure;
mod line_of_sight;
mod marks;
mod target;

use bevy::prelude::*;

pub use self::{
    events::{LostSight, SeenBy, SeenTargets, Spotted},
    line_of_sight::{LineOfSight, SightFilter},
    target::{SightTarget, SightTeam, Spotter, TargetShape},
};
use crate::{late_transforms::catch_up, schedule::Stage, viewer::Viewer};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<SightTarget>()
        .register_type::<SightTeam>()
        .register_type::<Spotter>()
        .register_type::<SeenBy>()
        .register_type::<SeenTargets>()
        .register_required_components::<Viewer, SeenTargets>()
        .add_plugins(events::plugin)
        .add_systems(
            Stage::Detect,
            (
                catch_up::<(With<SightTarget>, Changed<Transform>)>,
                detect::find_targets,
                events::announce,
            )
                .chain(),
        );
}
