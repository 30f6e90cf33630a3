//! The manual's recipe for LDtk. A test holds the two to the same text.

use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::*;
use bevy_visibility_2d::prelude::*;

#[derive(Bundle, Default, LdtkIntCell)]
struct Wall {
    solid: SolidTile,
}

/// Makes walls of the IntGrid cells whose value is 1.
pub fn ldtk_walls(app: &mut App) {
    app.register_ldtk_int_cell::<Wall>(1)
        .add_systems(PostUpdate, hold_between_levels.before(SightSystems::Gather));
}

fn hold_between_levels(
    mut commands: Commands,
    worlds: Query<(Entity, Option<&Children>), With<LdtkProjectHandle>>,
    levels: Query<Has<Respawn>, With<LevelIid>>,
) {
    for (world, children) in worlds {
        match levels.iter_many(children.into_iter().flatten()).max() {
            // It has levels, and none of them is still to be spawned.
            Some(false) => commands.entity(world).remove::<HoldSight>(),
            _ => commands.entity(world).insert(HoldSight),
        };
    }
}
