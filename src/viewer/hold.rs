//! Keeps viewers from learning anything while walls are still to come.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    geometry::{Filter, WallIndex},
    occluder::Registry,
    space::Spaces,
};

/// While any entity has this, every viewer is *held*: it keeps the region that it had, which is
/// none if it is new, and it spots and explores nothing new. Use it while a level loads. On an entity
/// that has a [`SightSpace`](crate::SightSpace), or whose ancestor has, it holds only that space.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// fn start_loading(mut commands: Commands) {
///     commands.spawn(HoldSight);
/// }
///
/// fn finish_loading(mut commands: Commands, hold: Single<Entity, With<HoldSight>>) {
///     commands.entity(*hold).despawn();
/// }
/// ```
///
/// An [`Occluder`](crate::Occluder) whose asset is loading needs none of this: it holds the viewers
/// that it could matter to by itself.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d"]
pub struct HoldSight;

#[derive(SystemParam)]
pub(super) struct Holds<'w, 's> {
    by_game: Query<'w, 's, Entity, With<HoldSight>>,
    spaces: Spaces<'w, 's>,
    registry: Res<'w, Registry>,
}

impl Holds<'_, '_> {
    /// Whether a viewer at `eye` must wait.
    pub fn apply_to(&self, index: &WallIndex<Entity>, eye: Vec2, filter: Filter<Entity>) -> bool {
        let is_near = |hold| self.spaces.named_for(hold).is_none_or(|it| it == filter.space());
        self.by_game.iter().any(is_near)
            || self.registry.awaited().any(|record| record.may_come_to_block(index, eye, filter))
    }
}
