//! Hiding what a team does not see.
//!
//! An entity's `Visibility` belongs to the game, so this overrides what Bevy works out from it.

use bevy::{
    camera::visibility::VisibilitySystems,
    ecs::{
        entity::{Entities, EntityHashSet},
        system::SystemParam,
    },
    prelude::*,
};

use super::cone_mesh::ConeMeshSystems;
use crate::{
    hierarchy::{Hierarchy, Relatives},
    schedule::SightSystems,
    sight::{SeenBy, SightTarget, SightTeam},
};

pub(super) fn plugin(app: &mut App) {
    let hide = hide
        .after(VisibilitySystems::VisibilityPropagate)
        .before(VisibilitySystems::CheckVisibility);
    let choose = choose.in_set(SightSystems::Draw).after(ConeMeshSystems);
    app.register_type::<HideWhenUnseen>()
        .init_resource::<Hidden>()
        .add_systems(PostUpdate, (choose, hide).ambiguous_with_all());
}

/// Hides an entity and its descendants unless a viewer on this team sees it. The team's own
/// entities are never hidden: those on the team, or with a descendant on that [`SightTeam`].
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
/// The entity is a [`SightTarget`], a point unless it is given a size. Its `Visibility` is never
/// changed: when it is seen, it shows or not as that says.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(SightTarget, Visibility)]
#[type_path = "bevy_visibility_2d::render::hide"]
pub struct HideWhenUnseen(pub SightTeam);

/// The entities whose inherited visibility is overridden.
#[derive(Resource, Default)]
struct Hidden(EntityHashSet);

#[derive(SystemParam)]
struct Teams<'w, 's> {
    teams: Query<'w, 's, &'static SightTeam>,
    hiders: Query<'w, 's, &'static HideWhenUnseen>,
    relatives: Relatives<'w, 's>,
}

impl Teams<'_, '_> {
    fn of(&self, entity: Entity) -> Option<SightTeam> {
        self.teams.iter_many(self.relatives.lineage(entity)).next().copied()
    }

    fn owns(&self, team: SightTeam, entity: Entity) -> bool {
        self.of(entity) == Some(team)
            || self.teams.iter_many(self.relatives.family(entity)).any(|other| *other == team)
    }

    /// Whether a viewer's sight counts for `team`. A viewer on no team counts for the default team,
    /// unless it is itself hidden from that team: two hidden guards must not reveal each other.
    fn sees_for(&self, viewer: Entity, team: SightTeam) -> bool {
        let is_hidden =
            || self.hiders.iter_many(self.relatives.lineage(viewer)).any(|it| it.0 == team);
        self.of(viewer)
            .map_or_else(|| team == SightTeam::default() && !is_hidden(), |own| own == team)
    }
}

fn choose(
    roots: Query<(Entity, &HideWhenUnseen, &SeenBy)>,
    teams: Teams,
    mut visibilities: Query<&mut Visibility>,
    enabled: Query<()>,
    entities: &Entities,
    mut hidden: ResMut<Hidden>,
    mut before: Local<EntityHashSet>,
) {
    core::mem::swap(&mut hidden.0, &mut *before);
    for (root, HideWhenUnseen(team), seen_by) in &roots {
        if !seen_by.iter().any(|viewer| teams.sees_for(*viewer, *team)) && !teams.owns(*team, root)
        {
            hidden.0.extend(teams.relatives.family(root));
        }
    }
    for entity in before.drain() {
        if hidden.0.contains(&entity) {
            continue;
        }
        match visibilities.get_mut(entity) {
            // Bevy then works out its inherited visibility again.
            Ok(mut visibility) => visibility.set_changed(),
            // Bevy would miss the change while the entity is disabled, so try again next frame.
            Err(_) if entities.contains_spawned(entity) && !enabled.contains(entity) => {
                _ = hidden.0.insert(entity)
            }
            Err(_) => {}
        }
    }
}

fn hide(hidden: Res<Hidden>, mut inherited: Query<&mut InheritedVisibility>) {
    for &entity in &hidden.0 {
        if let Ok(mut inherited) = inherited.get_mut(entity) {
            inherited.set_if_neq(InheritedVisibility::HIDDEN);
        }
    }
}
