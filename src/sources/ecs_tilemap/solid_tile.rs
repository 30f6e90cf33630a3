//! Marking single tiles as the solid ones of their layer.

use bevy::prelude::*;
use bevy_ecs_tilemap::map::TilemapId;

use crate::occluder::{Occluder, SolidTiles};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<SolidTile>().add_observer(tag_layer);
}

/// Makes a tile of `bevy_ecs_tilemap` a solid cell of its layer, whatever its texture. Solid cells
/// merge into long walls, which belong to the layer.
///
/// It can go in a bundle for `register_ldtk_int_cell`, or be inserted and removed by any rule.
///
/// There is no need to tag the layer: it gets an empty [`SolidTiles`], so its other tiles do not block.
/// A layer that is an [`Occluder`] already keeps the solid tiles that it has.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d"]
pub struct SolidTile;

fn tag_layer(
    insertion: On<Insert, (SolidTile, TilemapId)>,
    tiles: Query<&TilemapId, With<SolidTile>>,
    tagged: Query<(), With<Occluder>>,
    mut commands: Commands,
) {
    if let Ok(&TilemapId(layer)) = tiles.get(insertion.entity)
        && !tagged.contains(layer)
    {
        commands.entity(layer).try_insert_if_new(SolidTiles::default());
    }
}
