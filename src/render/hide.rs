//! Hiding what a team does not see.
//!
//! An entity's `Visibility` belongs to the game, so this overrides what Bevy works out from it.

use bevy::{
    camera::visibility::VisibilitySystems,
    ecs::entity::{Entities, EntityHashSet},
    prelude::*,
};

use super::cone_mesh::ConeMeshSystems;
use crate::{SeenBy, SightSystems, SightTarget, SightTeam};

pub(super) fn plugin(app: &mut App) {
    let hide = hide
        .after(VisibilitySystems::VisibilityPropagate)
        .before(VisibilitySystems::CheckVisibility);
    let choose = choose.in_set(SightSystems::Draw).after(ConeMeshSystems);
    app.register_type::<HideWhenUnseen>()
        .init_resource::<Hidden>()
        .add_systems(PostUpdate, (choose, hide).ambiguous_with_all());
}

/// Hides an entity and its descendants unless a viewer on this team sees it.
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

fn choose(
    roots: Query<(Entity, &HideWhenUnseen, &SeenBy)>,
    teams: Query<&SightTeam>,
    children: Query<&Children>,
    mut visibilities: Query<&mut Visibility>,
    enabled: Query<()>,
    entities: &Entities,
    mut hidden: ResMut<Hidden>,
    mut before: Local<EntityHashSet>,
) {
    core::mem::swap(&mut hidden.0, &mut *before);
    for (root, HideWhenUnseen(team), seen_by) in &roots {
        if !teams.iter_many(seen_by.iter()).any(|other| other == team) {
            hidden.0.insert(root);
            hidden.0.extend(children.iter_descendants_depth_first(root));
        }
    }
    for entity in before.drain() {
        if hidden.0.contains(&entity) {
            continue;
        }
        match visibilities.get_mut(entity) {
            // Bevy then works out its inherited visibility again.
            Ok(mut visibility) => visibility.set_changed(),
            // It would miss the change while the entity is disabled.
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
