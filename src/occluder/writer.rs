//! How a source hands over the geometry of its occluders.

use core::{marker::PhantomData, time::Duration};

use bevy::{ecs::system::SystemParam, math::Affine2, platform::time::Instant, prelude::*};

use super::{
    components::Occluder,
    grid::OccluderGrid,
    rank::Source,
    registry::{Content, Placer, Registry},
};
use crate::geometry::Outline;

/// An occluder that has been awaited for this long may never arrive.
const PATIENCE: Duration = Duration::from_secs(10);

/// Parts are kept in a list, so their numbers need a limit.
const MAX_PARTS: usize = 1 << 20;

const EMPTY: &str =
    "has a shape with no walls, so it blocks nothing; give the shape two points or more";
const TOO_MANY_PARTS: &str =
    "has a part numbered past 1,048,575, which blocks nothing; number its parts from zero";
const PART_OF_GRID: &str = "is a grid, so the part that it was also given blocks nothing; give that an occluder of its own";
const GRID_TOO_LARGE: &str =
    "has over 16,384 cells along a side, so it blocks nothing; split it into smaller grids";
const LONG_AWAITED: &str = "has been loading for ten seconds, and viewers that it could block learn nothing meanwhile; check that something loads it, or give it an `OccluderShape`";

/// The source that was added for the component `C`.
#[derive(Resource)]
pub(super) struct SourceOf<C: Component>(pub Source, pub PhantomData<C>);

/// The system parameter with which an [`OccluderSource`](crate::OccluderSource) sets geometry.
///
/// An occluder's geometry is a list of *parts*, each an [`Outline`] in the entity's local space. A
/// call for an entity that this source does not [read](Self::reads) does nothing.
///
/// It is only for the system that was added with the source for `C`. It reads `C` and writes the
/// occluders, so Bevy needs a `ParamSet` to have it beside a `Query<&mut C>`, a
/// [`LineOfSight`](crate::LineOfSight) or a second writer.
#[derive(SystemParam)]
pub struct OccluderWriter<'w, 's, C: Component> {
    registry: ResMut<'w, Registry>,
    source: Res<'w, SourceOf<C>>,
    changed: Query<'w, 's, Entity, (With<Occluder>, Changed<C>)>,
}

impl<C: Component> OccluderWriter<'_, '_, C> {
    /// The occluders to read now: those that are new to this source, those whose `C` has changed,
    /// and those that have been [marked](Self::mark_due). Call it once in each run.
    pub fn due(&mut self) -> Vec<Entity> {
        let source = self.source.0;
        let marked = self.registry.unread.extract_if(.., |unread| unread.0 == source);
        let mut due: Vec<_> = marked.map(|(_, entity)| entity).collect();
        // A query scans much faster under `for_each` than under `extend`.
        self.changed.iter().for_each(|entity| due.push(entity));
        due.retain(|entity| self.reads(*entity));
        due.sort_unstable_by_key(|entity| entity.index_u32());
        due.dedup();
        due
    }

    /// Adds to the next list of what is [due](Self::due), as when an asset has been edited.
    pub fn mark_due(&mut self, entities: impl IntoIterator<Item = Entity>) {
        let (source, unread) = (self.source.0, &mut self.registry.unread);
        entities.into_iter().for_each(|entity| unread.push((source, entity)));
    }

    /// Whether an entity is an enabled occluder that takes its geometry from this source.
    pub fn reads(&self, entity: Entity) -> bool {
        self.registry.get(entity).is_some_and(|record| record.source == Some(self.source.0))
    }

    /// Sets all the parts of an occluder, numbered from zero. If they have no walls, that is logged as a mistake.
    pub fn submit(&mut self, entity: Entity, parts: impl IntoIterator<Item = Outline>) {
        let Some(registry) = self.registry_for(entity) else { return };
        let mut count = 0;
        for (part, outline) in parts.into_iter().enumerate() {
            count = if outline.is_empty() { count } else { part + 1 };
            registry.set_part(entity, part, outline);
        }
        registry.keep_parts(entity, count);
        if count == 0 {
            registry.warn(entity, EMPTY);
        }
    }

    /// Sets one part, which may be empty, at no cost for the others. Number them from zero, with
    /// few gaps, and below 1,048,576. An occluder that is a grid can have no other part.
    pub fn submit_part(&mut self, entity: Entity, part: usize, outline: Outline) {
        let Some(registry) = self.registry_for(entity) else { return };
        match registry.records[&entity].content {
            _ if part >= MAX_PARTS => return registry.warn(entity, TOO_MANY_PARTS),
            Content::Grid(_) => return registry.warn(entity, PART_OF_GRID),
            Content::Extent => registry.keep_parts(entity, 0),
            _ => {}
        }
        registry.set_part(entity, part, outline);
    }

    /// Sets all the geometry to a grid whose first cell has its lowest corner at `origin`. Only
    /// what differs from the last grid is traced again.
    pub fn submit_grid(&mut self, entity: Entity, grid: &OccluderGrid, origin: Vec2) {
        let Some(cells) = &grid.cells else { return self.refuse(entity, GRID_TOO_LARGE) };
        if let Some(registry) = self.registry_for(entity) {
            registry.set_grid(entity, cells.clone(), origin, grid.cell_size());
        }
    }

    /// Takes away all the geometry of an occluder.
    pub fn withdraw(&mut self, entity: Entity) {
        self.registry_for(entity).into_iter().for_each(|registry| registry.withdraw(entity));
    }

    /// [Withdraws](Self::withdraw) an occluder that cannot be read, and [says](Self::warn) why.
    pub fn refuse(&mut self, entity: Entity, explanation: &'static str) {
        self.withdraw(entity);
        self.warn(entity, explanation);
    }

    /// Says that an occluder is still loading, which makes it due again in the next run.
    ///
    /// It loses the parts that it had. Until something is submitted it blocks as its `extent`, a
    /// polygon round all that is to come, if that is known. The viewers that it could yet matter to
    /// are [held](crate::VisibleRegion::is_held).
    pub fn wait(&mut self, entity: Entity, extent: Option<Outline>) {
        let Some(registry) = self.registry_for(entity) else { return };
        let since = registry.awaited.remove(&entity).unwrap_or_else(Instant::now);
        self.retry(entity, extent);
        self.registry.awaited.insert(entity, since);
        if since.elapsed() > PATIENCE {
            self.warn(entity, LONG_AWAITED);
        }
    }

    /// As [`wait`](Self::wait), for what may never come: it holds no viewer.
    pub fn retry(&mut self, entity: Entity, extent: Option<Outline>) {
        if let Some(registry) = self.registry_for(entity) {
            registry.set_extent(entity, extent.unwrap_or_default());
            self.mark_due([entity]);
        }
    }

    /// Places an occluder by another entity's transform, until it is withdrawn. Call it again
    /// whenever that entity moves.
    pub fn place_by(&mut self, entity: Entity, other: Entity) {
        self.set_placer(entity, Placer::Other(other));
    }

    /// Places an occluder by a transform in the [plane](crate::SightPlane), in place of its own,
    /// until it is withdrawn. It suits outlines that are scaled already, as a physics engine's are.
    /// Call it again whenever the occluder moves.
    pub fn place_at(&mut self, entity: Entity, transform: Affine2) {
        self.set_placer(entity, Placer::Given(transform));
    }

    /// Logs "Occluder so-and-so" and then `explanation`, once for each occluder.
    pub fn warn(&mut self, entity: Entity, explanation: &'static str) {
        if let Some(registry) = self.registry_for(entity) {
            registry.warn(entity, explanation);
        }
    }

    /// Says which cells the parts of an occluder were traced from.
    #[cfg(feature = "bevy_ecs_tilemap")]
    pub(crate) fn set_mosaic(&mut self, entity: Entity, mosaic: super::Mosaic) {
        if let Some(record) = self.registry_for(entity).and_then(|it| it.records.get_mut(&entity)) {
            record.content = Content::Mosaic(Box::new(mosaic));
        }
    }

    fn set_placer(&mut self, entity: Entity, placer: Placer) {
        self.registry_for(entity).into_iter().for_each(|it| it.set_placer(entity, placer));
    }

    fn registry_for(&mut self, entity: Entity) -> Option<&mut Registry> {
        self.reads(entity).then(|| &mut *self.registry)
    }
}
