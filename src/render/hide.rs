//! Hiding what a team does not see.
//!
//! An entity's `Visibility` belongs to the game, so this overrides what Bevy works out from it.

use bevy::{
    camera::visibility::VisibilitySystems,
    ecs::entity::{Entities, EntityHashSet},
    prelude::*,
};

use super::cone_mesh::ConeMeshSystems;
use crate::{
    hierarchy::Hierarchy,
    schedule::SightSystems,
    sight::{HideWhenUnseen, SeenByTeams, SharedSight, Teams},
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

/// The entities whose inherited visibility is overridden.
#[derive(Resource, Default)]
struct Hidden(EntityHashSet);

fn choose(
    roots: Query<(Entity, &HideWhenUnseen, &SeenByTeams)>,
    (teams, shared): (Teams, Res<SharedSight>),
    mut visibilities: Query<&mut Visibility>,
    enabled: Query<()>,
    entities: &Entities,
    mut hidden: ResMut<Hidden>,
    mut before: Local<EntityHashSet>,
) {
    core::mem::swap(&mut hidden.0, &mut *before);
    for (root, HideWhenUnseen(team), seen_by) in &roots {
        if !seen_by.contains(team) && !teams.within(root).any(|own| shared.is_shared(own, *team)) {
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
