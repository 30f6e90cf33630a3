//! A layer that is tagged. Its tiles are entities, so each is followed as it comes, changes and
//! goes.

use std::collections::BTreeSet;

use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::{
    SolidTile,
    lattice::{NO_CELLS, Settings, SettingsChanged, SettingsItem},
};
use crate::{
    geometry::{Fill, Outline},
    occluder::{
        AddOccluderSource, Occluder, OccluderGrid, OccluderSource, OccluderWriter, SolidTiles,
        SourceRank,
    },
};

/// The side, in cells, of each part of a layer whose cells are not square.
const CHUNK: u32 = 32;

#[derive(Resource, Default)]
struct Layers {
    layers: EntityHashMap<Layer>,
    /// The layer and the cell that each solid tile was last counted in.
    tiles: EntityHashMap<(Entity, UVec2)>,
    /// Tiles that have gone, or have been disabled, enabled, marked or unmarked.
    noticed: Vec<Entity>,
}

struct Layer {
    grid: OccluderGrid,
    /// How many solid tiles each cell has. A new tile may come before the old one goes.
    counts: HashMap<UVec2, u32>,
    /// The chunks that have changed since it was last submitted, as row and column.
    edited: BTreeSet<[u32; 2]>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Layers>()
        .add_observer(notice::<Remove, TilePos>)
        .add_observer(notice::<Remove, TileTextureIndex>)
        .add_observer(notice::<Add, SolidTile>)
        .add_observer(notice::<Remove, SolidTile>)
        .add_observer(notice::<Add, Disabled>)
        .add_observer(notice::<Remove, Disabled>);
    app.add_occluder_source(
        OccluderSource::<TilemapType>::new("TilemapLayer", SourceRank::GRID)
            .terrain()
            .watching::<TilemapAnchor>()
            .watching::<SolidTiles>(),
        read,
    );
}

fn notice<E: EntityEvent, C: Component>(event: On<E, C>, mut state: ResMut<Layers>) {
    if !state.layers.is_empty() {
        state.noticed.push(event.event_target());
    }
}

fn read(
    mut writer: OccluderWriter<TilemapType>,
    mut state: ResMut<Layers>,
    changed_layers: Query<Entity, (With<Occluder>, Or<(SettingsChanged, Changed<SolidTiles>)>)>,
    layers: Query<(Settings, Option<&SolidTiles>)>,
    changed_tiles: Query<
        Entity,
        Or<(Changed<TilePos>, Changed<TilemapId>, Changed<TileTextureIndex>)>,
    >,
    tiles: Query<(Entity, &TilePos, &TilemapId, Option<&TileTextureIndex>, Has<SolidTile>)>,
) {
    writer.mark_due(changed_layers);
    let restarted = writer.due();
    state.keep(|layer| writer.reads(*layer) && !restarted.contains(layer));
    for &entity in &restarted {
        let Ok((settings, _)) = layers.get(entity) else {
            writer.submit(entity, []);
            continue;
        };
        if !settings.has_cells() {
            writer.refuse(entity, NO_CELLS);
            continue;
        }
        if settings.square_origin().is_none() {
            writer.withdraw(entity);
        }
        let grid = OccluderGrid::new((*settings.size).into(), settings.grid_size.into());
        // With one chunk marked, even a layer that has no tiles is submitted.
        state.layers.insert(entity, Layer { grid, counts: default(), edited: [[0, 0]].into() });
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
        let solid_at = tiles.get(tile).ok().and_then(|(_, position, layer, index, is_marked)| {
            let (_, chosen) = layers.get(layer.0).ok()?;
            (is_marked || SolidTiles::include(chosen, index.map_or(0, |index| index.0)))
                .then_some((layer.0, position.into()))
        });
        state.recount(tile, solid_at);
    }
    for (&entity, layer) in state.layers.iter_mut().filter(|(_, layer)| !layer.edited.is_empty()) {
        match layers.get(entity) {
            Ok((settings, _)) => layer.submit(&mut writer, entity, &settings),
            Err(_) => writer.submit(entity, []),
        }
        layer.edited.clear();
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
        for (counted_in, change) in [(old, -1), (new, 1)].into_iter().filter(|_| old != new) {
            if let Some((layer, cell)) =
                counted_in.and_then(|(layer, cell)| Some((self.layers.get_mut(&layer)?, cell)))
            {
                let count = layer.counts.entry(cell).or_default();
                *count = count.saturating_add_signed(change);
                layer.grid.set(cell, *count > 0);
                // A cell on the rim of a chunk bears on the walls of the next.
                let [low, high] =
                    [cell.saturating_sub(UVec2::ONE), cell.saturating_add(UVec2::ONE)]
                        .map(|it| it / CHUNK);
                layer.edited.extend([
                    [low.y, low.x],
                    [low.y, high.x],
                    [high.y, low.x],
                    [high.y, high.x],
                ]);
            }
        }
    }
}

impl Layer {
    fn submit(
        &self,
        writer: &mut OccluderWriter<TilemapType>,
        entity: Entity,
        settings: &SettingsItem,
    ) {
        // A grid that is too large has no cells, and submitting it logs why.
        let size = self.grid.size();
        if let Some(origin) =
            settings.square_origin().or((size == UVec2::ZERO).then_some(Vec2::ZERO))
        {
            return writer.submit_grid(entity, &self.grid, origin);
        }
        // A tile may claim a position outside its layer.
        let chunks = self.edited.iter().map(|&[row, column]| uvec2(column, row));
        for chunk in chunks.filter(|chunk| (chunk * CHUNK).cmplt(size).all()) {
            let part = chunk.y * size.x.div_ceil(CHUNK) + chunk.x;
            writer.submit_part(entity, part as usize, settings.place(&self.trace(chunk, settings)));
        }
        if let Some(cells) = self.grid.cells() {
            writer.set_mosaic(entity, settings.mosaic(cells.clone()));
        }
    }

    /// The sides of a chunk's solid cells that have no solid cell beyond them, in steps.
    fn trace(&self, chunk: UVec2, settings: &SettingsItem) -> Outline {
        let sides_in = |min: UVec2, max: UVec2| {
            let cells = (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| uvec2(x, y)));
            cells.filter(|cell| self.grid.is_solid(*cell)).flat_map(|cell| {
                let corners = settings.corners(cell.into());
                corners.clone().zip(corners.cycle().skip(1)).map(<[Vec2; 2]>::from)
            })
        };
        let (min, max) = (chunk * CHUNK, (chunk + 1) * CHUNK);
        let whole = |side: [Vec2; 2]| side.map(|corner| corner.as_ivec2());
        let all: HashSet<_> =
            sides_in(min.saturating_sub(UVec2::ONE), max + 1).map(whole).collect();
        let bare = sides_in(min, max).filter(|&[a, b]| !all.contains(&whole([b, a])));

        // Sides that run on in a straight line become one wall.
        let mut merged = Outline::new(Fill::Left);
        for path in Outline::from_segments(Fill::Left, bare).paths() {
            let turns = path.array_windows().filter(|&&[a, b, c]| b - a != c - b);
            let (first, last) = (path[0], path[path.len() - 1]);
            merged.push_path([first].into_iter().chain(turns.map(|turn| turn[1])).chain([last]));
        }
        merged
    }
}
