//! The registry: each occluder's source, and the outlines that the source has submitted.

use bevy::{
    ecs::entity::EntityHashMap,
    math::{Affine2, DAffine2},
    platform::time::Instant,
    prelude::*,
};
use smallvec::SmallVec;

use super::{mosaic::Mosaic, rank::Source, tiling::Tiling};
use crate::{
    geometry::{Fill, Filter, Grid, Outline, ShapeId, Surface, WallIndex, corners_of},
    space::SightSpace,
};

/// One outline of an occluder. Most have one, and a grid has one for each chunk.
#[derive(Debug, Default)]
pub(super) struct Part {
    /// In local space.
    pub outline: Outline,
    /// The same as the occluder's [`Finish`] has it, unless that changes nothing.
    pub finished: Option<Box<Outline>>,
    pub placed: Option<ShapeId>,
    /// Whether each of its paths ends where it began.
    is_closed: bool,
}

impl Part {
    /// As it blocks, in local space.
    pub fn outline(&self) -> &Outline {
        self.finished.as_deref().unwrap_or(&self.outline)
    }

    fn encloses(&self, index: &WallIndex<Entity>, point: Vec2) -> bool {
        self.is_closed && self.placed.iter().any(|shape| index.encloses(shape, point))
    }
}

/// What is done to an occluder's outlines before they are placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Finish {
    /// Closed thin paths are filled.
    pub is_solid: bool,
    /// The solid is put on the left of each wall, as one-way walls need.
    pub is_oriented: bool,
}

/// Where an occluder's transform comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Placer {
    #[default]
    Itself,
    Other(Entity),
    /// Its source has worked it out.
    Given(Affine2),
}

/// How an occluder's outlines go into the index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Placement {
    pub transform: Affine2,
    pub surface: Surface<Entity>,
    pub finish: Finish,
    /// Whether it is a grid, whose walls divide the plane into solid and empty.
    pub is_partition: bool,
}

/// What an occluder's parts are.
#[derive(Debug, Default)]
pub(super) enum Content {
    /// Just what its source has submitted.
    #[default]
    Parts,
    /// One for each chunk of a grid of rectangles.
    Grid(Box<Tiling>),
    /// Those of a tile map whose cells are not rectangles.
    #[cfg(feature = "bevy_ecs_tilemap")]
    Mosaic(Box<Mosaic>),
    /// At most one, which stands in while the real ones are missing.
    Extent,
}

/// One occluder.
#[derive(Debug, Default)]
pub(crate) struct Record {
    pub(super) source: Option<Source>,
    pub(super) parts: SmallVec<[Part; 1]>,
    /// The parts that have been submitted since they were last placed.
    pub(super) fresh_parts: SmallVec<[u32; 4]>,
    pub(super) placement: Option<Placement>,
    pub(super) placer: Placer,
    /// The space whose index has its shapes.
    pub space: SightSpace,
    pub(super) content: Content,
    /// The [generation](super::walls::Changes) in which its walls last changed. It is `None` from when
    /// it loses a part until it is placed again.
    pub version: Option<u64>,
    /// The mistakes that have been logged.
    warned: Vec<&'static str>,
}

impl Record {
    /// Its shapes in the index.
    pub fn shapes(&self) -> impl Iterator<Item = &ShapeId> {
        self.parts.iter().filter_map(|part| part.placed.as_ref())
    }

    /// Its outlines in local space and the transform that places them, unless it has none.
    pub fn geometry(&self) -> Option<(impl Iterator<Item = &Outline>, Affine2)> {
        let transform = self.placement.filter(|_| self.shapes().next().is_some())?.transform;
        Some((self.parts.iter().map(Part::outline), transform))
    }

    pub(super) fn tiling(&self) -> Option<&Tiling> {
        if let Content::Grid(tiling) = &self.content { Some(tiling) } else { None }
    }

    /// Its cells and the transform that places them, if it is a grid of rectangles.
    pub fn cells(&self) -> Option<(&Grid, DAffine2)> {
        let Tiling { cells, origin, cell_size } = self.tiling()?;
        let to_local = Affine2::from_scale_angle_translation(*cell_size, 0.0, *origin);
        Some((cells, self.placement?.transform.as_daffine2() * to_local.as_daffine2()))
    }

    /// Its cells in world space, if it is any kind of grid.
    pub fn mosaic(&self) -> Option<Mosaic> {
        let transform = self.placement?.transform;
        #[cfg(feature = "bevy_ecs_tilemap")]
        if let Content::Mosaic(mosaic) = &self.content {
            return Some(mosaic.transformed(transform));
        }
        let Tiling { cells, origin, cell_size } = self.tiling()?;
        let to_center =
            Affine2::from_scale_angle_translation(*cell_size, 0.0, origin + cell_size / 2.0);
        let corners =
            corners_of(Rect::from_center_size(Vec2::ZERO, cell_size.abs())).into_iter().collect();
        Some(
            Mosaic { cells: cells.clone(), to_center, stagger: Mat2::ZERO, corners }
                .transformed(transform),
        )
    }

    /// Whether it is a grid of rectangles with a solid cell at a point in world space.
    pub fn has_solid_cell_at(&self, point: Vec2) -> bool {
        self.cells().is_some_and(|(cells, to_world)| {
            cells.is_solid(to_world.inverse().transform_point2(point.as_dvec2()).floor().as_ivec2())
        })
    }

    /// Whether the walls that are still loading could hide more from `eye`. If the occluder already
    /// blocks as its extent, they can do so only for an eye inside that.
    pub fn may_come_to_block(
        &self,
        index: &WallIndex<Entity>,
        eye: Vec2,
        filter: Filter<Entity>,
    ) -> bool {
        let shuts_out = |extent: &Part| {
            extent.outline.fill() != Fill::None && extent.is_closed && !extent.encloses(index, eye)
        };
        self.space == filter.space()
            && self.placement.is_none_or(|it| filter.admits(it.surface.owner, it.surface.layers))
            && !self.parts.first().is_some_and(shuts_out)
    }

    /// Whether it is a whole map, which is nobody's body.
    pub fn is_terrain(&self) -> bool {
        self.source.is_none_or(|source| source.is_terrain)
    }

    /// Whether it is a filled shape, and not terrain, that holds a point in world space. `index` is
    /// that of its own space.
    pub fn encloses(&self, index: &WallIndex<Entity>, point: Vec2) -> bool {
        !self.is_terrain() && self.parts.iter().any(|part| part.encloses(index, point))
    }

    pub(super) fn warn(&mut self, entity: Entity, explanation: &'static str) {
        if !self.warned.contains(&explanation) {
            self.warned.push(explanation);
            warn!("Occluder {entity} {explanation}.");
        }
    }
}

/// Every enabled occluder.
#[derive(Resource, Debug, Default)]
pub(crate) struct Registry {
    pub(super) records: EntityHashMap<Record>,
    /// By the number of each source.
    pub(super) source_names: Vec<&'static str>,
    /// Occluders that a source must read in its next run, whether or not they have changed.
    pub(super) unread: Vec<(Source, Entity)>,
    /// Occluders whose geometry is still loading, and since when.
    pub(super) awaited: EntityHashMap<Instant>,
    /// Occluders to place again, whether or not they have moved.
    pub(super) touched: Vec<Entity>,
    /// Shapes to take out of the index of each space.
    pub(super) dropped: Vec<(SightSpace, ShapeId)>,
    /// Whether any occluder has been placed by another entity.
    pub(super) has_borrowed_places: bool,
}

impl Registry {
    pub fn get(&self, entity: Entity) -> Option<&Record> {
        self.records.get(&entity)
    }

    /// Each occluder that has a source, with the number and the name of that.
    #[cfg(feature = "render")]
    pub fn iter(&self) -> impl Iterator<Item = (&Record, u16, &'static str)> {
        self.records.values().filter_map(|record| {
            let number = record.source?.number;
            Some((record, number, self.source_names[usize::from(number)]))
        })
    }

    /// The occluders whose geometry is still loading.
    pub fn awaited(&self) -> impl Iterator<Item = &Record> {
        self.awaited.keys().filter_map(|entity| self.records.get(entity))
    }

    /// Sets one part of an occluder's geometry.
    pub(super) fn set_part(&mut self, entity: Entity, part: usize, outline: Outline) {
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
            (slot.is_closed, slot.outline) = (outline.is_closed(), outline);
            record.fresh_parts.push(part as u32);
            self.touched.push(entity);
        }
    }

    /// Replaces all the geometry of an occluder with a stand-in, which may be empty.
    pub(super) fn set_extent(&mut self, entity: Entity, extent: Outline) {
        self.keep_parts(entity, usize::from(!extent.is_empty()));
        self.set_part(entity, 0, extent);
        self.records.entry(entity).and_modify(|record| record.content = Content::Extent);
    }

    /// Takes away all the geometry of an occluder.
    pub(super) fn withdraw(&mut self, entity: Entity) {
        self.keep_parts(entity, 0);
        if let Some(record) = self.records.get_mut(&entity) {
            record.placer = Placer::Itself;
        }
    }

    pub(super) fn set_placer(&mut self, entity: Entity, placer: Placer) {
        if let Some(record) = self.records.get_mut(&entity) {
            record.placer = placer;
            self.has_borrowed_places |= matches!(placer, Placer::Other(_));
            self.touched.push(entity);
        }
    }

    /// Drops all but the first `count` parts, which are then no grid and no stand-in.
    pub(super) fn keep_parts(&mut self, entity: Entity, count: usize) {
        self.awaited.remove(&entity);
        let Some(record) = self.records.get_mut(&entity) else { return };
        if let Content::Grid(_) = core::mem::take(&mut record.content) {
            self.touched.push(entity);
        }
        if record.parts.len() > count {
            let shapes = record.parts.drain(count..).filter_map(|part| part.placed);
            self.dropped.extend(shapes.map(|shape| (record.space, shape)));
            record.version = None;
            self.touched.push(entity);
            record.fresh_parts.retain(|part| (*part as usize) < count);
        }
    }

    /// Logs a mistake, unless it has been logged for this occluder before.
    pub(super) fn warn(&mut self, entity: Entity, explanation: &'static str) {
        if let Some(record) = self.records.get_mut(&entity) {
            record.warn(entity, explanation);
        }
    }
}
