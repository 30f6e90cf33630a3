//! Gameplay: who sees whom.
//!
//! [`LineOfSight`] and [`Exposure`] answer single questions. The rest keeps track from run to run, and
//! looks again only at what has changed:
//!
//! 1. [`marks`] and [`eyes`] note how each target and each viewer now stands, and [`lamps`] how each
//!    light does.
//! 2. [`detect`] finds which [`pairs`] see each other, and a [witness](witnesses) for each team.
//! 3. [`announce`] compares that with the [`lists`] that games read, and [`deliver`] changes those, with
//!    an [event](events) for each change.

mod announce;
mod cells;
mod deliver;
mod detect;
mod events;
mod exposure;
mod eyes;
mod figure;
mod lamps;
mod line_of_sight;
mod lists;
mod lookup;
mod marks;
mod mosaic;
mod pairs;
mod roster;
mod silhouette;
mod target;
mod team;
mod witnesses;

use bevy::prelude::*;

#[cfg(feature = "render")]
pub use self::team::HideWhenUnseen;
pub use self::{
    cells::CellRule,
    events::{GroupLostSight, GroupSpotted, LostSight, Spotted, TeamLostSight, TeamSpotted},
    exposure::Exposure,
    line_of_sight::{LineOfSight, SightFilter},
    lists::{SeenBy, SeenByTeams, SeenTargets, SightGroup},
    target::{SightTarget, Spotter, TargetShape},
    team::{SharedSight, SightTeam, TeamSightOnly},
};
pub(crate) use self::{
    exposure::Silhouettes, lamps::light_on, lookup::Lookup, silhouette::Spot, team::Teams,
};
use crate::{late_transforms::catch_up, schedule::Stage, viewer::Viewer};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<SightTarget>()
        .register_type::<SightTeam>()
        .register_type::<SharedSight>()
        .register_type::<TeamSightOnly>()
        .register_type::<Spotter>()
        .register_type::<SeenBy>()
        .register_type::<SeenByTeams>()
        .register_type::<SeenTargets>()
        .register_type::<SightGroup>()
        .register_required_components::<Viewer, SeenTargets>()
        .init_resource::<SharedSight>()
        .init_resource::<marks::Marks>()
        .init_resource::<eyes::Eyes>()
        .init_resource::<lamps::Lamps>()
        .add_plugins(deliver::plugin)
        .add_systems(
            Stage::Detect,
            (
                catch_up::<(With<SightTarget>, Changed<Transform>)>,
                marks::update_marks,
                eyes::update_eyes,
                lamps::update_lamps,
                detect::find_sightings,
                announce::announce,
            )
                .chain(),
        );
}
