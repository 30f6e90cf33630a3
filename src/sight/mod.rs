//! Gameplay: who sees whom.
//!
//! [`LineOfSight`] answers single questions. For standing ones, [`detect`] finds the viewers that
//! have each [`SightTarget`] in view, and [`events`] turns that into lists and events.

mod cells;
mod detect;
mod events;
mod figure;
mod line_of_sight;
mod target;

use bevy::prelude::*;

pub(crate) use self::detect::{InViewOf, ReachesAll};
pub use self::{
    events::{LostSight, SeenBy, SeenTargets, Spotted},
    line_of_sight::{LineOfSight, SightFilter},
    target::{SightTarget, SightTeam, TargetShape},
};
use crate::{Viewer, schedule::Stage};

/// Systems that may choose, in a target's [`InViewOf`], that some viewers are not to be told of it.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Veto;

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<SightTarget>()
        .register_type::<SightTeam>()
        .register_type::<SeenBy>()
        .register_type::<SeenTargets>()
        .register_required_components::<Viewer, SeenTargets>()
        .add_plugins(events::plugin)
        .add_systems(
            Stage::Detect,
            (detect::find_targets.before(Veto), events::announce.after(Veto)).chain(),
        );
}
