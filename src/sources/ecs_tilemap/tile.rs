//! A single tile that is tagged. It is an occluder of its own, placed by its layer's transform.

use bevy::{
    ecs::{entity::EntityHashSet, entity_disabling::Disabled, query::Allow},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::lattice::{NO_CELLS, Settings, SettingsChanged};
use crate::{
    geometry::Outline,
    occluder::{AddOccluderSource, Occluder, OccluderSource, OccluderWriter, SourceRank},
};

/// The layers that have gone, or have been disabled or enabled.
#[derive(Resource, Default)]
struct NoticedLayers(EntityHashSet);

fn notice<E: EntityEvent, C: Component>(
    event: On<E, C>,
    layers: Query<(), (With<TilemapType>, Allow<Disabled>)>,
    mut noticed: ResMut<NoticedLayers>,
) {
    noticed.0.extend(Some(event.event_target()).filter(|entity| layers.contains(*entity)));
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<NoticedLayers>()
        .add_observer(notice::<Remove, TilemapType>)
        .add_observer(notice::<Remove, TilemapAnchor>)
        .add_observer(notice::<Add, Disabled>)
        .add_observer(notice::<Remove, Disabled>);
    app.add_occluder_source(OccluderSource::<TilePos>::new("Tile", SourceRank::GRID), read);
}

fn read(
    mut writer: OccluderWriter<TilePos>,
    changed: Query<Entity, (With<Occluder>, Changed<TilemapId>)>,
    tiles: Query<(Entity, &TilePos, &TilemapId), With<Occluder>>,
    changed_layers: Query<
        Entity,
        (With<TilemapType>, Or<(SettingsChanged, Changed<GlobalTransform>)>),
    >,
    layers: Query<Settings>,
    mut noticed: ResMut<NoticedLayers>,
) {
    let stale: EntityHashSet = changed_layers.iter().chain(noticed.0.drain()).collect();
    let on_stale = tiles
        .iter()
        .take_while(|_| !stale.is_empty())
        .filter(|(.., layer)| stale.contains(&layer.0));
    writer.mark_due(changed.iter().chain(on_stale.map(|tile| tile.0)));
    for (entity, tile, layer) in tiles.iter_many(writer.due()) {
        match layers.get(layer.0) {
            Ok(settings) if !settings.has_cells() => writer.refuse(entity, NO_CELLS),
            Ok(settings) => {
                writer.submit(entity, [settings.place(&Outline::polygon(settings.corners(*tile)))])
            }
            Err(_) => writer.withdraw(entity),
        }
        writer.place_by(entity, layer.0);
    }
}
