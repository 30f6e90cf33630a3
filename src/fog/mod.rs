//! Fog of war: what each team sees now, and what it remembers.

mod explored;
mod memory;
#[cfg(feature = "serde")]
mod stored;

use bevy::{ecs::entity::EntityHashSet, ecs::system::SystemParam, prelude::*};

pub use self::memory::FogMemory;
use crate::{
    schedule::Stage,
    sight::{SharedSight, SightTeam, Teams},
    space::{NamedSpaces, SightSpace},
    viewer::{LitRegion, Viewer},
};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<FogViewer>()
        .init_resource::<HasFogPlugin>()
        .init_resource::<FogMemory>()
        .add_systems(Stage::Detect, remember.ambiguous_with_all());
}

#[derive(Resource, Default)]
pub(crate) struct HasFogPlugin;

/// Makes a [`Viewer`] lift the fog for its [`SightTeam`], and for those that the team
/// [shares](SharedSight) its sight with. That is team zero unless it or an ancestor has one.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// # fn setup(mut commands: Commands) {
/// let viewer = Viewer::default().with_range(400.);
/// commands.spawn((FogViewer::default(), viewer, SightTeam(1), WallDepth(16.)));
/// # }
/// ```
///
/// Its soft edges lie inside what it sees, so they never bleed through a wall.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Viewer, FogTeam)]
#[type_path = "bevy_visibility_2d::fog"]
pub struct FogViewer {
    /// The share of its range over which the fog closes in. A tenth by default.
    pub range_fade: f32,
    /// The angle, in radians, over which the fog closes in at each side of a field of view. 0.1 by
    /// default.
    pub edge_fade: f32,
    /// Softens the edges of shadows, as a light's
    /// [`source_radius`](crate::SightLight::source_radius) does. Zero by default, since it is in
    /// world units.
    pub source_radius: f32,
}

impl Default for FogViewer {
    fn default() -> Self {
        Self { range_fade: 0.1, edge_fade: 0.1, source_radius: 0.0 }
    }
}

/// The team of a fog viewer, as of the last run.
#[derive(Component, Clone, Copy, Default, PartialEq)]
pub(crate) struct FogTeam(pub SightTeam);

/// What a team knows of a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
#[type_path = "bevy_visibility_2d::fog"]
pub enum FogState {
    /// The team has never seen the point.
    Unknown,
    /// The team has seen the point, but does not see it now.
    Explored,
    /// The team sees the point now.
    Seen,
}

/// A team has a fog of its own in each space.
pub(crate) type TeamInSpace = (SightSpace, SightTeam);

/// Tells what a team knows of a point, as of the plugin's last run. To change what is remembered,
/// use [`FogMemory`].
#[derive(SystemParam)]
pub struct FogOfWar<'w, 's> {
    memory: Res<'w, FogMemory>,
    viewers: Query<'w, 's, (&'static FogTeam, LitRegion), With<FogViewer>>,
    shared: Res<'w, SharedSight>,
}

impl FogOfWar<'_, '_> {
    /// The state of a point in world space.
    pub fn state_at(&self, team: SightTeam, point: Vec2) -> FogState {
        self.state_in(default(), team, point)
    }

    /// As [`state_at`](Self::state_at), in another space.
    pub fn state_in(&self, space: SightSpace, team: SightTeam, point: Vec2) -> FogState {
        let mut own = self
            .viewers
            .iter()
            .filter(|(it, lit)| self.shared.is_shared(it.0, team) && lit.seen.space() == space);
        if own.any(|(_, lit)| lit.contains(point)) {
            FogState::Seen
        } else if self.memory.is_explored_in(space, team, point) {
            FogState::Explored
        } else {
            FogState::Unknown
        }
    }
}

fn remember(
    mut memory: ResMut<FogMemory>,
    mut viewers: Query<(Entity, Ref<FogViewer>, &mut FogTeam, LitRegion)>,
    (teams, shared): (Teams, Res<SharedSight>),
    named: Res<NamedSpaces>,
    mut warned: Local<EntityHashSet>,
) {
    // A system does not detect its own changes, so the game changed the memory, as by a reset or a
    // load. Every region must then be revealed again.
    let is_new = memory.is_changed();
    if is_new || named.is_changed() {
        memory.free_emptied_spaces(&named);
    }
    warned.retain(|viewer| viewers.contains(*viewer));
    for (entity, viewer, mut team, lit) in &mut viewers {
        let has_changed_sides =
            team.set_if_neq(FogTeam(teams.of(entity).unwrap_or_default())) || shared.is_changed();
        let is_due = is_new || viewer.is_added() || has_changed_sides || lit.is_changed();
        if is_due
            && !lit.seen.is_held()
            && shared
                .audience(team.0)
                .filter(|team| !memory.reveal_region(*team, lit.region()))
                .count()
                > 0
            && warned.insert(entity)
        {
            warn!(
                "FogViewer {entity} sees more than the fog can remember; give it a range, or give `FogMemory` larger cells."
            );
        }
    }
}
