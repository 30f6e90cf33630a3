//! The roster: each occluder's source, and the outlines that the source has submitted.

use bevy::{
    ecs::entity::EntityHashMap,
    math::{Affine2, DAffine2},
    platform::time::Instant,
    prelude::*,
};
use smallvec::SmallVec;

use super::{mistake::Mistake, sources::Source, tiling::Tiling};
use crate::geometry::{Filter, Grid, Outline, ShapeId, Surface, WallIndex};

/// An occluder that has been awaited for this long may never arrive.
#[cfg(any(feature = "render", feature = "avian2d"))]
const PATIENCE: core::time::Duration = core::time::Duration::from_secs(10);

/// One outline of an occluder. Most have one, and a grid has one for each chunk.
#[derive(Debug, Default)]
pub(super) struct Part {
    /// In local space.
    pub outline: Outline,
    /// What one-way walls use in its place, once they have needed it.
    pub oriented: Option<Box<Outline>>,
    pub placed: Option<ShapeId>,
}

/// How an occluder's outlines go into the index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Placement {
    pub transform: Affine2,
    pub surface: Surface<Entity>,
}

/// Why the geometry of an occluder is not there.
#[derive(Clone, Copy)]
#[cfg(any(feature = "render", feature = "avian2d"))]
#[cfg_attr(
    not(feature = "render"),
    expect(dead_code, reason = "only an asset fails or is removed")
)]
pub(super) enum Absence {
    Loading,
    Failed,
    /// The game has taken its asset away.
    Removed,
}

/// One occluder.
#[derive(Debug, Default)]
pub(crate) struct Record {
    pub(super) source: Option<Source>,
    pub(super) parts: SmallVec<[Part; 1]>,
    /// The parts that have been submitted since they were last placed.
    pub(super) fresh_parts: SmallVec<[u32; 4]>,
    pub(super) placement: Option<Placement>,
    /// The entity whose transform places it, if not its own.
    pub(super) placed_by: Option<Entity>,
    /// The cells that its parts were traced from, if it is a grid of rectangles.
    pub(super) tiling: Option<Box<Tiling>>,
    /// A bit for each [`Mistake`] that has been logged.
    warned: u16,
}

impl Record {
    #[cfg(any(feature = "render", feature = "bevy_ecs_tilemap"))]
    pub fn source(&self) -> Option<Source> {
        self.source
    }

    /// Its shapes in the index.
    pub fn shapes(&self) -> impl Iterator<Item = &ShapeId> {
        self.parts.iter().filter_map(|part| part.placed.as_ref())
    }

    /// Its outlines in local space and the transform that places them, unless it has none.
    pub fn geometry(&self) -> Option<(impl Iterator<Item = &Outline>, Affine2)> {
        let transform = self.placement.filter(|_| self.shapes().next().is_some())?.transform;
        Some((self.parts.iter().map(|part| &part.outline), transform))
    }

    /// Its cells and the transform that places them, if it is a grid of rectangles.
    pub fn cells(&self) -> Option<(&Grid, DAffine2)> {
        let Tiling { cells, origin, cell_size } = self.tiling.as_deref()?;
        let to_local = Affine2::from_scale_angle_translation(*cell_size, 0.0, *origin);
        Some((cells, self.placement?.transform.as_daffine2() * to_local.as_daffine2()))
    }

    /// Whether it is a grid of rectangles with a solid cell at a point in world space.
    pub fn has_solid_cell_at(&self, point: Vec2) -> bool {
        self.cells().is_some_and(|(cells, to_world)| {
            cells.is_solid(to_world.inverse().transform_point2(point.as_dvec2()).floor().as_ivec2())
        })
    }

    /// Whether the walls that it is still to get could hide something from `eye`. If it has an
    /// extent to block with meanwhile, they can do so only from inside that.
    pub fn may_come_to_block(
        &self,
        index: &WallIndex<Entity>,
        eye: Vec2,
        filter: Filter<Entity>,
    ) -> bool {
        self.placement.is_none_or(|placement| filter.admits(&placement.surface))
            && (self.parts.is_empty() || self.encloses(index, eye))
    }

    /// Whether it is a filled shape, and no grid, that holds a point in world space.
    pub fn encloses(&self, index: &WallIndex<Entity>, point: Vec2) -> bool {
        let holds = |part: &Part| {
            part.placed.iter().any(|shape| index.encloses(shape, point)) && part.outline.is_closed()
        };
        self.source.is_some_and(|source| !source.is_grid()) && self.parts.iter().any(holds)
    }

    pub(super) fn warn(&mut self, entity: Entity, mistake: Mistake) {
        let bit = 1 << mistake as u8;
        if self.warned & bit == 0 {
            self.warned |= bit;
            warn!("Occluder {entity} {}.", mistake.explanation());
        }
    }
}

/// Every enabled occluder.
#[derive(Resource, Debug, Default)]
pub(crate) struct Roster {
    pub(super) records: EntityHashMap<Record>,
    /// Occluders that have just been given to a source, which has yet to read them.
    pub(super) unread: Vec<(Source, Entity)>,
    /// Occluders whose geometry is still loading, and since when.
    pub(super) awaited: EntityHashMap<Instant>,
    /// Occluders to place again, whether or not they have moved.
    pub(super) touched: Vec<Entity>,
    /// Shapes to take out of the index.
    pub(super) dropped: Vec<ShapeId>,
}

impl Roster {
    pub fn get(&self, entity: Entity) -> Option<&Record> {
        self.records.get(&entity)
    }

    #[cfg(feature = "render")]
    pub fn iter(&self) -> impl Iterator<Item = &Record> {
        self.records.values()
    }

    /// The occluders whose geometry is still loading.
    pub fn awaited(&self) -> impl Iterator<Item = &Record> {
        self.awaited.keys().filter_map(|entity| self.records.get(entity))
    }

    /// The occluders that `source` must read now: those that are new to it, and those of its own
    /// among the `changed`.
    pub(super) fn due(
        &mut self,
        source: Source,
        changed: impl IntoIterator<Item = Entity>,
    ) -> Vec<Entity> {
        let is_its_own = |entity: &Entity| {
            self.records.get(entity).is_some_and(|record| record.source == Some(source))
        };
        let new = self.unread.extract_if(.., |unread| unread.0 == source).map(|unread| unread.1);
        // A query scans much faster under `for_each` than under `collect`.
        let mut due = Vec::new();
        new.chain(changed).filter(is_its_own).for_each(|entity| due.push(entity));
        due.sort_unstable_by_key(|entity| entity.index_u32());
        due.dedup();
        due
    }

    /// Sets all the geometry of an occluder.
    pub(super) fn submit(&mut self, entity: Entity, outline: Outline) {
        self.submit_parts(entity, [outline]);
    }

    /// The same, for outlines that differ in their fill or their slack.
    pub(super) fn submit_parts(
        &mut self,
        entity: Entity,
        outlines: impl IntoIterator<Item = Outline>,
    ) {
        let mut count = 0;
        for outline in outlines.into_iter().filter(|outline| !outline.is_empty()) {
            self.submit_part(entity, count, outline);
            count += 1;
        }
        self.keep_parts(entity, count);
        if count == 0 {
            self.warn(entity, Mistake::Empty);
        }
    }

    /// Sets one part of an occluder's geometry. Parts are numbered from zero, with few gaps.
    pub(super) fn submit_part(&mut self, entity: Entity, part: usize, outline: Outline) {
        self.awaited.remove(&entity);
        let Some(record) = self.records.get_mut(&entity) else { return };
        if record.parts.len() <= part {
            if outline.is_empty() {
                return;
            }
            record.parts.resize_with(part + 1, Part::default);
        }
        let slot = &mut record.parts[part];
        if slot.outline != outline {
            (slot.outline, slot.oriented) = (outline, None);
            record.fresh_parts.push(part as u32);
            self.touched.push(entity);
        }
    }

    /// Takes away all the geometry of an occluder.
    pub(super) fn withdraw(&mut self, entity: Entity) {
        self.keep_parts(entity, 0);
        if let Some(record) = self.records.get_mut(&entity) {
            (record.tiling, record.placed_by) = (None, None);
        }
    }

    /// Takes away the geometry of an occluder whose source cannot be read, and says why.
    pub(super) fn refuse(&mut self, entity: Entity, mistake: Mistake) {
        self.withdraw(entity);
        self.warn(entity, mistake);
    }

    /// Says that the geometry of an occluder has not come yet, so that it is due again next time.
    /// It blocks as its `extent` meanwhile, if that is known.
    #[cfg(any(feature = "render", feature = "avian2d"))]
    pub(super) fn wait(&mut self, entity: Entity, extent: Option<Outline>, absence: Absence) {
        let since = self.awaited.remove(&entity).unwrap_or_else(Instant::now);
        match extent {
            Some(extent) => self.submit(entity, extent),
            None => self.withdraw(entity),
        }
        let source = self.get(entity).and_then(|record| record.source);
        self.unread.extend(source.map(|source| (source, entity)));
        match absence {
            Absence::Loading => _ = self.awaited.insert(entity, since),
            Absence::Failed => self.warn(entity, Mistake::AssetFailed),
            Absence::Removed => {}
        }
        if since.elapsed() > PATIENCE {
            self.warn(entity, Mistake::LongAwaited);
        }
    }

    /// Places an occluder by another entity's transform. Call it again whenever that changes.
    #[cfg(feature = "bevy_ecs_tilemap")]
    pub(super) fn place_by(&mut self, entity: Entity, other: Entity) {
        if let Some(record) = self.records.get_mut(&entity) {
            record.placed_by = Some(other);
            self.touched.push(entity);
        }
    }

    fn keep_parts(&mut self, entity: Entity, count: usize) {
        self.awaited.remove(&entity);
        if let Some(record) =
            self.records.get_mut(&entity).filter(|record| record.parts.len() > count)
        {
            self.dropped.extend(record.parts.drain(count..).filter_map(|part| part.placed));
            record.fresh_parts.retain(|part| (*part as usize) < count);
        }
    }

    /// Logs a mistake, unless it has been logged for this occluder before.
    pub(super) fn warn(&mut self, entity: Entity, mistake: Mistake) {
        if let Some(record) = self.records.get_mut(&entity) {
            record.warn(entity, mistake);
        }
    }
}
