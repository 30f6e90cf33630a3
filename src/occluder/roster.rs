//! The roster: each occluder's source, and the outlines that the source has submitted.

use bevy::{
    ecs::entity::EntityHashMap,
    math::{Affine2, DAffine2},
    prelude::*,
};
use smallvec::SmallVec;

use super::{mistake::Mistake, sources::Source, tiling::Tiling};
use crate::geometry::{Grid, Outline, ShapeId, Surface, WallIndex};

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

    /// Whether it is a filled shape, and no grid, that holds a point in world space.
    pub fn is_body_at(&self, index: &WallIndex<Entity>, point: Vec2) -> bool {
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

    /// Takes away the geometry of an occluder whose asset is not there yet. It is due again next
    /// time.
    #[cfg(feature = "render")]
    pub(super) fn wait(&mut self, entity: Entity) {
        self.withdraw(entity);
        self.unread
            .extend(self.get(entity).and_then(Record::source).map(|source| (source, entity)));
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
