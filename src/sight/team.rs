//! Who is on whose side.

use bevy::{
    ecs::{entity_disabling::Disabled, query::Allow, system::SystemParam},
    prelude::*,
};

use crate::{
    fog::FogViewer,
    hierarchy::{Hierarchy, Relatives},
};

/// The team that a [`Viewer`](crate::Viewer) shares its sight with. An entity without one takes the
/// team of its nearest ancestor that has one. A viewer with no team at all sees for team zero, the
/// default, unless it is itself hidden from that team.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
#[reflect(Component, Default, Clone, Hash, PartialEq)]
#[type_path = "bevy_visibility_2d::sight::target"]
pub struct SightTeam(pub u32);

/// Which teams share their sight with which. It can change at any time, and
/// [`SeenByTeams`](crate::SeenByTeams), hiding and the fog follow.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// fn make_peace(mut shared: ResMut<SharedSight>) {
///     shared.set_mutual(SightTeam(0), SightTeam(1), true);
///     // A spy in the third team's camp.
///     shared.set(SightTeam(2), SightTeam(0), true);
/// }
/// ```
///
/// A team shares only what its own viewers see, and not what others share with it. It explores for those
/// that it shares with, who keep that afterward. The sharing is the same in every
/// [space](crate::SightSpace), so give matches that differ in it teams of their own.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Resource, Default, Clone)]
#[type_path = "bevy_visibility_2d"]
pub struct SharedSight(Vec<(SightTeam, SightTeam)>);

impl SharedSight {
    /// Starts or stops showing `to` what `from` sees.
    pub fn set(&mut self, from: SightTeam, to: SightTeam, is_shared: bool) {
        self.0.retain(|link| *link != (from, to));
        self.0.extend((is_shared && from != to).then_some((from, to)));
        self.0.sort_unstable();
    }

    /// Does so both ways.
    pub fn set_mutual(&mut self, first: SightTeam, second: SightTeam, is_shared: bool) {
        self.set(first, second, is_shared);
        self.set(second, first, is_shared);
    }

    /// Whether `to` sees what `from` does, as it always does if they are the same.
    pub fn is_shared(&self, from: SightTeam, to: SightTeam) -> bool {
        self.audience(from).any(|team| team == to)
    }

    /// A team, and those that it shares its sight with.
    pub(crate) fn audience(&self, team: SightTeam) -> impl Iterator<Item = SightTeam> {
        let others = self.0.iter().filter(move |(from, _)| *from == team).map(|(_, to)| *to);
        core::iter::once(team).chain(others)
    }
}

/// Makes a [`Viewer`](crate::Viewer) spot only for its team, as the units of a strategy game do. That is
/// far cheaper in a crowd, since one viewer that sees a target is then enough.
///
/// It counts in [`SeenByTeams`](crate::SeenByTeams), and so for hiding. Its
/// [`SeenTargets`](crate::SeenTargets) stays empty, it has no events of its own, and it is in no [`SeenBy`](crate::SeenBy)
/// or [`SightGroup`](crate::SightGroup).
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d"]
pub struct TeamSightOnly;

/// Hides an entity and its descendants unless this team [sees](crate::SeenByTeams) it. The team's own
/// entities are never hidden: those on the team, or with a descendant on that [`SightTeam`]. Nor are those
/// of a team that [shares](SharedSight) its sight with it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// const PLAYERS: SightTeam = SightTeam(0);
///
/// # fn setup(mut commands: Commands) {
/// commands.spawn((Viewer::default(), PLAYERS));
/// commands.spawn((Sprite::default(), SightTarget::circle(8.), HideWhenUnseen(PLAYERS)));
/// # }
/// ```
///
/// The entity is a [`SightTarget`](crate::SightTarget), a point unless it is given a size. Its `Visibility` is never
/// changed: when it is seen, it shows or not as that says.
#[cfg(feature = "render")]
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(super::SightTarget, Visibility)]
#[type_path = "bevy_visibility_2d::render::hide"]
pub struct HideWhenUnseen(pub SightTeam);

/// Tells which team an entity is on.
#[derive(SystemParam)]
pub(crate) struct Teams<'w, 's> {
    teams: Query<'w, 's, &'static SightTeam, Allow<Disabled>>,
    #[cfg(feature = "render")]
    hiders: Query<'w, 's, &'static HideWhenUnseen>,
    fog_viewers: Query<'w, 's, (), With<FogViewer>>,
    pub relatives: Relatives<'w, 's>,
}

impl Teams<'_, '_> {
    /// That of its nearest ancestor that has one, itself included. A fog viewer is never on none.
    pub fn of(&self, entity: Entity) -> Option<SightTeam> {
        let named = self.relatives.lineage(entity).find_map(|it| self.teams.get(it).ok());
        named.copied().or_else(|| self.fog_viewers.contains(entity).then(default))
    }

    /// The team of an entity, and those of its descendants.
    #[cfg(feature = "render")]
    pub fn within(&self, entity: Entity) -> impl Iterator<Item = SightTeam> {
        self.relatives.family(entity).filter_map(|member| self.of(member))
    }

    /// The team that a viewer sees for. One on no team sees for the default team, unless it is itself
    /// hidden from that: two hidden guards must not reveal each other.
    pub fn served_by(&self, viewer: Entity) -> Option<SightTeam> {
        self.of(viewer).or_else(|| {
            #[cfg(feature = "render")]
            if self.hiders.iter_many(self.relatives.lineage(viewer)).any(|it| it.0 == default()) {
                return None;
            }
            Some(default())
        })
    }
}
