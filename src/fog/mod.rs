//! Fog of war: what each team sees now, and what it remembers.
//!
//! To [`reveal`] a region is to scan it on a [`lattice`] that suits it, and add the cells that it wholly
//! covers to a [`layer`] of what its team has [`explored`].

mod explored;
mod lattice;
mod layer;
mod lit;
mod memory;
mod reveal;
#[cfg(feature = "serde")]
mod stored;
#[cfg(feature = "serde")]
mod version_1;

use bevy::{ecs::entity::EntityHashSet, ecs::system::SystemParam, prelude::*};
use smallvec::SmallVec;

use self::lit::{Dark, Needs};
#[cfg(feature = "render")]
pub(crate) use self::{
    lattice::Lattice,
    layer::{BLOCK, Layer},
};
pub use self::{lit::FogNeedsLight, memory::FogMemory};
use crate::{
    light::{Darkvision, HasLightPlugin, Lights, NeedsLight},
    occluder::Registry,
    schedule::Stage,
    sight::{Lookup, SharedSight, SightTeam, Teams},
    space::{NamedSpaces, SightSpace},
    viewer::{LitRegion, Viewer},
};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<FogViewer>()
        .register_type::<FogNeedsLight>()
        .init_resource::<HasFogPlugin>()
        .init_resource::<FogMemory>()
        .init_resource::<FogViewers>()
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
/// Its soft edges lie inside what it sees, so they never bleed through a wall. The faces of the walls that it
/// has seen are drawn too. To choose how far in, and have gameplay know it, add a [`WallDepth`](crate::WallDepth).
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Viewer, FogRole)]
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

/// A fog viewer as of the last run.
#[derive(Component, Clone, Copy, Default, PartialEq)]
pub(crate) struct FogRole {
    pub team: SightTeam,
    pub needs: Option<Needs>,
    /// If it needs light, how many lights were near. One that has gone may have been darkening.
    lamps: usize,
}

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
    lookup: Res<'w, FogViewers>,
    registry: Res<'w, Registry>,
    viewers: Query<'w, 's, (LitRegion, &'static FogRole), With<FogViewer>>,
    lights: Lights<'w, 's>,
}

impl FogOfWar<'_, '_> {
    /// The state of a point in world space.
    pub fn state_at(&self, team: SightTeam, point: Vec2) -> FogState {
        self.state_in(default(), team, point)
    }

    /// As [`state_at`](Self::state_at), in another space.
    pub fn state_in(&self, space: SightSpace, team: SightTeam, point: Vec2) -> FogState {
        let sees = |viewer, _| {
            self.viewers.get(viewer).is_ok_and(|(lit, role)| {
                let level = || self.lights.color_in(space, point);
                lit.contains(point)
                    && role.needs.is_none_or(|it| it.are_met(lit.seen.eye(), point, level))
            })
        };
        if self.lookup.0.any((space, team), Rect { min: point, max: point }, sees) {
            FogState::Seen
        } else if self.memory.is_explored_in(space, team, point) {
            FogState::Explored
        } else {
            FogState::Unknown
        }
    }

    /// The state at the middle of each cell of a box that is cut into `size` cells, row by row from the
    /// lowest. A game that names no space passes `default()`.
    pub fn states_in_box(
        &self,
        space: SightSpace,
        team: SightTeam,
        area: Rect,
        size: UVec2,
    ) -> impl Iterator<Item = FogState> {
        middles(area, size).map(move |point| self.state_in(space, team, point))
    }

    /// The same for each cell of an [`OccluderGrid`](crate::OccluderGrid) or a tile map, in its own space.
    /// Any other entity has no cells.
    pub fn states_in_grid(&self, team: SightTeam, grid: Entity) -> impl Iterator<Item = FogState> {
        let placed =
            self.registry.get(grid).and_then(|record| Some((record.space, record.mosaic()?)));
        placed.into_iter().flat_map(move |(space, mosaic)| {
            cells_of(mosaic.cells.size())
                .map(move |cell| self.state_in(space, team, mosaic.center(cell)))
        })
    }
}

/// The middle of each cell of a box, row by row from the lowest.
fn middles(area: Rect, size: UVec2) -> impl Iterator<Item = Vec2> {
    let pitch = area.size() / size.as_vec2();
    cells_of(size).map(move |cell| area.min + (cell.as_vec2() + 0.5) * pitch)
}

fn cells_of(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)))
}

/// The fog viewers whose sight each team has, by the boxes that they see.
#[derive(Resource, Default)]
struct FogViewers(Lookup<Entity, TeamInSpace>);

fn remember(
    mut memory: ResMut<FogMemory>,
    mut viewers: Query<(Entity, Ref<FogViewer>, &mut FogRole, LitRegion)>,
    needs: Query<(&NeedsLight, Option<&Darkvision>), With<FogNeedsLight>>,
    (lights, light_plugin): (Lights, Option<Res<HasLightPlugin>>),
    (teams, shared, named): (Teams, Res<SharedSight>, Res<NamedSpaces>),
    mut lookup: ResMut<FogViewers>,
    mut warned: Local<EntityHashSet>,
) {
    // A system does not detect its own changes, so the game changed the memory, as by a reset or a
    // load. Every region must then be revealed again.
    let is_new = memory.is_changed();
    if is_new || named.is_changed() {
        memory.free_emptied_spaces(&named);
    }
    warned.retain(|viewer| viewers.contains(*viewer));
    lookup.0.clear();
    for (entity, viewer, mut role, lit) in &mut viewers {
        let needs = needs.get(entity).ok().filter(|_| light_plugin.is_some()).map(Needs::from);
        let dark = needs.map(|needs| Dark::new(needs, &lights, &lit));
        let lamps = dark.as_ref().map_or(0, Dark::lamp_count);
        let now = FogRole { team: teams.of(entity).unwrap_or_default(), needs, lamps };
        let has_new_role = role.set_if_neq(now) || shared.is_changed();
        let audience: SmallVec<[_; 4]> = shared.audience(role.team).collect();
        let (space, reach) = (lit.seen.space(), lit.reach());
        audience.iter().for_each(|team| lookup.0.add((space, *team), reach, entity));

        let has_new_light = dark.as_ref().is_some_and(Dark::is_changed);
        let is_due =
            is_new || viewer.is_added() || has_new_role || lit.is_changed() || has_new_light;
        if is_due
            && !lit.seen.is_held()
            && !memory.reveal_to(&audience, lit.region(), dark.as_ref())
            && warned.insert(entity)
        {
            warn!(
                "FogViewer {entity} sees more than the fog can remember; give it a range, or give `FogMemory` larger cells."
            );
        }
    }
}
