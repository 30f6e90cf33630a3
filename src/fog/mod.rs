//! Fog of war: what each team sees now, and what it remembers.

mod explored;
mod memory;
#[cfg(feature = "serde")]
mod stored;

use bevy::{ecs::entity::EntityHashSet, ecs::system::SystemParam, prelude::*};

pub use self::memory::FogMemory;
use crate::{SightTeam, Viewer, schedule::Stage, viewer::Reach};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<FogViewer>()
        .init_resource::<HasFogPlugin>()
        .init_resource::<FogMemory>()
        .add_systems(Stage::Detect, remember);
}

#[derive(Resource, Default)]
pub(crate) struct HasFogPlugin;

/// Makes a [`Viewer`] lift the fog for its [`SightTeam`], which is team zero unless you give it
/// one.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// # fn setup(mut commands: Commands) {
/// commands.spawn((FogViewer::default(), Viewer::default().with_range(400.), SightTeam(1), WallDepth(16.)));
/// # }
/// ```
///
/// Its soft edges lie inside what it sees, so they never bleed through a wall.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Viewer, SightTeam)]
#[type_path = "bevy_visibility_2d::fog"]
pub struct FogViewer {
    /// The share of its range over which the fog closes in. A tenth by default.
    pub range_fade: f32,
    /// The angle, in radians, over which it closes in at each side of a field of view. A tenth by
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

/// What a team knows of a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
#[type_path = "bevy_visibility_2d::fog"]
pub enum FogState {
    /// It has never seen it.
    Unknown,
    /// It has seen it, but does not now.
    Explored,
    /// It sees it now.
    Seen,
}

/// Tells what a team knows of a point, as of the plugin's last run. To change what is remembered,
/// use [`FogMemory`].
#[derive(SystemParam)]
pub struct FogOfWar<'w, 's> {
    memory: Res<'w, FogMemory>,
    viewers: Query<'w, 's, (&'static SightTeam, Reach), With<FogViewer>>,
}

impl FogOfWar<'_, '_> {
    /// The state of a point in world space.
    pub fn state_at(&self, team: SightTeam, point: Vec2) -> FogState {
        if self.viewers.iter().any(|(other, reach)| *other == team && reach.contains(point)) {
            FogState::Seen
        } else if self.memory.is_explored(team, point) {
            FogState::Explored
        } else {
            FogState::Unknown
        }
    }
}

fn remember(
    mut memory: ResMut<FogMemory>,
    viewers: Query<(Entity, Ref<FogViewer>, Ref<SightTeam>, Reach)>,
    mut warned: Local<EntityHashSet>,
) {
    // This system does not see its own changes, so this means a reset or a load.
    let is_new = memory.is_changed();
    warned.retain(|viewer| viewers.contains(*viewer));
    for (entity, viewer, team, reach) in &viewers {
        let is_due = is_new || viewer.is_added() || team.is_changed() || reach.is_changed();
        if is_due
            && !reach.seen.is_held()
            && !memory.reveal_region(*team, reach.region())
            && warned.insert(entity)
        {
            warn!(
                "FogViewer {entity} sees more than the fog can remember; give it a range, or give `FogMemory` larger cells."
            );
        }
    }
}
