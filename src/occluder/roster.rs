//! The roster: each occluder's source, and the outlines that the source has submitted.

use bevy::{ecs::entity::EntityHashMap, math::Affine2, prelude::*};
use smallvec::SmallVec;

use crate::geometry::{Outline, ShapeId, Surface};

/// Where an occluder's geometry comes from. Of those that an entity has, the first wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    Shape,
    #[cfg(feature = "lyon")]
    Lyon,
}

/// Something wrong with an occluder.
#[derive(Clone, Copy, Debug)]
pub(super) enum Mistake {
    NoSource,
    Empty,
    NotFinite,
}

impl Mistake {
    fn explanation(self) -> &'static str {
        match self {
            Self::NoSource => "has no geometry, so it blocks nothing; give it an `OccluderShape`",
            Self::Empty => {
                "has a shape with no walls, so it blocks nothing; give the shape two points or more"
            }
            Self::NotFinite => {
                "has walls that are not finite or are past 1e36, which were dropped; check its points and its transform"
            }
        }
    }
}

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
    /// A bit for each [`Mistake`] that has been logged.
    warned: u8,
}

impl Record {
    pub fn source(&self) -> Option<Source> {
        self.source
    }

    /// Its shapes in the index.
    pub fn shapes(&self) -> impl Iterator<Item = &ShapeId> {
        self.parts.iter().filter_map(|part| part.placed.as_ref())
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
        let mut due: Vec<_> = new.chain(changed).filter(is_its_own).collect();
        due.sort_unstable_by_key(|entity| entity.index_u32());
        due.dedup();
        due
    }

    /// Sets all the geometry of an occluder.
    pub(super) fn submit(&mut self, entity: Entity, outline: Outline) {
        if outline.is_empty() {
            self.warn(entity, Mistake::Empty);
        }
        self.submit_part(entity, 0, outline);
        self.keep_parts(entity, 1);
    }

    /// Sets one part of an occluder's geometry. Parts are numbered from zero, with few gaps.
    pub(super) fn submit_part(&mut self, entity: Entity, part: usize, outline: Outline) {
        let Some(record) = self.records.get_mut(&entity) else { return };
        if record.parts.len() <= part {
            record.parts.resize_with(part + 1, Part::default);
        }
        let slot = &mut record.parts[part];
        if slot.outline != outline {
            (slot.outline, slot.oriented) = (outline, None);
            record.fresh_parts.push(part as u32);
            self.touched.push(entity);
        }
    }

    /// Drops all but the first `count` parts of an occluder.
    pub(super) fn keep_parts(&mut self, entity: Entity, count: usize) {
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
