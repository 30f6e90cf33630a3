//! A layer that is tagged. Its tiles are entities, so each is followed as it comes, changes and
//! goes.

use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    platform::collections::HashMap,
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::lattice::{Settings, SettingsChanged, SettingsItem};
use crate::{
    geometry::{Grid, Solids, cells_of_chunk},
    occluder::{
        Occluder, Roster, SolidTiles,
        choose::watch,
        mistake::Mistake,
        sources::{Source, add_source},
    },
};

#[derive(Resource, Default)]
struct Layers {
    layers: EntityHashMap<Layer>,
    /// The layer and the cell that each solid tile was last counted in.
    tiles: EntityHashMap<(Entity, UVec2)>,
    /// Tiles that have gone, or have been disabled or enabled.
    noticed: Vec<Entity>,
}

#[derive(Default)]
struct Layer {
    /// `None` if it is too large.
    cells: Option<Grid>,
    /// How many solid tiles each cell has. A new tile may come before the old one goes.
    counts: HashMap<UVec2, u32>,
    /// The cells as they were last submitted.
    submitted: Option<Grid>,
    is_edited: bool,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Layers>()
        .add_observer(notice::<Remove, TilePos>)
        .add_observer(notice::<Remove, TileTextureIndex>)
        .add_observer(notice::<Add, Disabled>)
        .add_observer(notice::<Remove, Disabled>);
    watch::<TilemapAnchor>(app);
    add_source::<TilemapType, _>(app, Source::TilemapLayer, read);
}

fn notice<E: EntityEvent, C: Component>(event: On<E, C>, mut state: ResMut<Layers>) {
    if !state.layers.is_empty() {
        state.noticed.push(event.event_target());
    }
}

fn read(
    mut roster: ResMut<Roster>,
    mut state: ResMut<Layers>,
    changed_layers: Query<Entity, (With<Occluder>, Or<(SettingsChanged, Changed<SolidTiles>)>)>,
    layers: Query<(Settings, Option<&SolidTiles>)>,
    changed_tiles: Query<
        Entity,
        Or<(Changed<TilePos>, Changed<TilemapId>, Changed<TileTextureIndex>)>,
    >,
    tiles: Query<(Entity, &TilePos, &TilemapId, Option<&TileTextureIndex>)>,
) {
    let restarted = roster.due(Source::TilemapLayer, changed_layers);
    let is_layer = |entity: &Entity| {
        roster.get(*entity).is_some_and(|record| record.source() == Some(Source::TilemapLayer))
    };
    state.keep(|layer| is_layer(layer) && !restarted.contains(layer));
    for &entity in &restarted {
        let size = layers.get(entity).map_or(UVec2::ZERO, |(settings, _)| (*settings.size).into());
        state.layers.insert(entity, Layer { cells: Grid::new(size), is_edited: true, ..default() });
    }
    let noticed = core::mem::take(&mut state.noticed);
    if state.layers.is_empty() {
        return;
    }

    let of_restarted = tiles
        .iter()
        .take_while(|_| !restarted.is_empty())
        .filter(|tile| restarted.contains(&tile.2.0));
    for tile in of_restarted.map(|tile| tile.0).chain(changed_tiles).chain(noticed) {
        let solid_at = tiles.get(tile).ok().and_then(|(_, position, layer, index)| {
            let (_, chosen) = layers.get(layer.0).ok()?;
            SolidTiles::include(chosen, index.map_or(0, |index| index.0))
                .then_some((layer.0, position.into()))
        });
        state.recount(tile, solid_at);
    }
    for (&entity, layer) in state.layers.iter_mut().filter(|(_, layer)| layer.is_edited) {
        match layers.get(entity) {
            Ok((settings, _)) => layer.submit(&mut roster, entity, &settings),
            Err(_) => roster.refuse(entity, Mistake::Empty),
        }
        layer.is_edited = false;
    }
}

impl Layers {
    fn keep(&mut self, is_kept: impl Fn(&Entity) -> bool) {
        if !self.layers.keys().all(&is_kept) {
            self.layers.retain(|layer, _| is_kept(layer));
            self.tiles.retain(|_, (layer, _)| self.layers.contains_key(layer));
        }
    }

    /// Moves a tile's count from where it was to where it now is solid, if anywhere.
    fn recount(&mut self, tile: Entity, solid_at: Option<(Entity, UVec2)>) {
        let new = solid_at.filter(|(layer, _)| self.layers.contains_key(layer));
        let old = match new {
            Some(new) => self.tiles.insert(tile, new),
            None => self.tiles.remove(&tile),
        };
        for (place, change) in [(old, -1), (new, 1)].into_iter().filter(|_| old != new) {
            if let Some((layer, cell)) =
                place.and_then(|(layer, cell)| Some((self.layers.get_mut(&layer)?, cell)))
            {
                let count = layer.counts.entry(cell).or_default();
                *count = count.saturating_add_signed(change);
                layer.cells.iter_mut().for_each(|cells| cells.set(cell, *count > 0));
                layer.is_edited = true;
            }
        }
    }
}

impl Layer {
    fn submit(&mut self, roster: &mut Roster, entity: Entity, settings: &SettingsItem) {
        let Some(cells) = &self.cells else { return roster.refuse(entity, Mistake::GridTooLarge) };
        if let Some((origin, cell_size)) = settings.square_cells() {
            return roster.submit_grid(entity, Some(cells.clone()), origin, cell_size);
        }
        if self.submitted.is_none() {
            roster.withdraw(entity);
        }
        for chunk in cells.chunks_changed_since(self.submitted.replace(cells.clone()).as_ref()) {
            let mut solids = Solids::default();
            for cell in
                cells_of_chunk(chunk, cells.size()).filter(|cell| cells.is_solid(cell.as_ivec2()))
            {
                solids.add(&settings.corners(cell.into()));
            }
            roster.submit_part(entity, cells.chunk_number(chunk), solids.boundary());
        }
    }
}
