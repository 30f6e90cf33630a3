//! Puts the outlines of occluders where their transforms say, in the index of their space.

use bevy::{
    ecs::{entity::EntityHashSet, system::SystemParam},
    math::Affine2,
    prelude::*,
};

use super::{
    components::{
        Occluder, OccluderLayers, OccluderOffset, OneWay, SightHeight, SolidOccluder, Translucent,
    },
    magnitude::magnitude,
    registry::{Finish, Part, Placement, Placer, Record, Registry},
    walls::{ShutGaps, Walls, WallsEdit},
};
use crate::{
    diagnostics::{SightDiagnostics, Tally},
    geometry::{Blocks, Fill, Medium, Outline, Surface, is_usable},
    hierarchy::{Hierarchy, Relatives},
    plane::SightPlane,
    space::{Movers, SightSpace, Spaces},
};

const NOT_FINITE: &str = "has walls that are not finite or are past 1e36, which were dropped; check its points and its transform";
const NOT_CLOSED: &str = "has a path that does not end where it began, so its `SolidOccluder` leaves it thin; close the path";
const THIN_SMOKE: &str = "is smoke, but has thin walls, which hide nothing; give it a filled shape, or add `SolidOccluder`";

/// Notes each occluder whose placement may have changed.
pub(super) fn find_moved(
    registry: ResMut<Registry>,
    // Kept apart from `adjusted`: a scan for one kind of change is far faster than for any of several.
    moved: Query<Entity, (With<Occluder>, Changed<GlobalTransform>)>,
    adjusted: Query<
        Entity,
        Or<(
            Changed<OccluderLayers>,
            Changed<OneWay>,
            Changed<OccluderOffset>,
            Changed<SightHeight>,
            Changed<Translucent>,
        )>,
    >,
    moved_in_parent: Query<
        (Entity, Ref<GlobalTransform>),
        (With<ChildOf>, Or<(Changed<Transform>, Changed<ChildOf>)>),
    >,
    (movers, plane, relatives): (Res<Movers>, Res<SightPlane>, Relatives),
) {
    let Registry { records, touched, has_borrowed_places, .. } = registry.into_inner();
    moved.iter().for_each(|entity| touched.push(entity));
    touched.extend(adjusted);
    // A child can undo its parent's move exactly. It stays where it was, but its slack does not.
    let stayed = moved_in_parent.iter().filter(|(_, transform)| !transform.is_changed());
    stayed.for_each(|(entity, _)| touched.extend(relatives.family(entity)));
    touched.extend(&movers.list);

    if plane.is_changed() {
        touched.extend(records.keys());
    } else if *has_borrowed_places && !movers.list.is_empty() {
        let movers: EntityHashSet = movers.list.iter().copied().collect();
        let follows =
            |record: &Record| matches!(record.placer, Placer::Other(it) if movers.contains(&it));
        touched.extend(records.iter().filter(|(_, record)| follows(record)).map(|it| it.0));
    }
}

pub(super) fn place_walls(
    registry: ResMut<Registry>,
    mut walls: ResMut<Walls>,
    placements: Placements,
    gaps: Res<ShutGaps>,
    (mut due, mut placed): (Local<Vec<(SightSpace, Entity)>>, Local<Outline>),
    mut tally: ResMut<Tally>,
) {
    if gaps.is_changed() {
        walls.shut_gaps(*gaps);
    }
    let Registry { records, touched, dropped, .. } = registry.into_inner();
    for entity in touched.drain(..) {
        let Some(record) = records.get_mut(&entity) else { continue };
        let space = placements.space_of(entity, record);
        if space != record.space {
            let shapes = record.parts.iter_mut().filter_map(|part| part.placed.take());
            dropped.extend(shapes.map(|shape| (record.space, shape)));
            (record.space, record.placement) = (space, None);
        }
        due.push((space, entity));
    }

    // One batch of edits for each space.
    dropped.sort_by_key(|(space, _)| *space);
    while let Some(&(space, _)) = dropped.last() {
        let first = dropped.partition_point(|(other, _)| *other < space);
        let mut edit = walls.edit(space);
        dropped.drain(first..).for_each(|(_, shape)| edit.remove(shape));
    }
    due.sort_by_key(|(space, _)| *space);
    let mut count = 0;
    for batch in due.chunk_by(|a, b| a.0 == b.0) {
        let mut edit = walls.edit(batch[0].0);
        for &(_, entity) in batch {
            let Some(record) = records.get_mut(&entity) else { continue };
            count += record.place(placements.of(entity, record), &mut edit, &mut placed);
        }
    }
    due.clear();
    tally.add(SightDiagnostics::OUTLINES_PLACED, count.into());
}

impl Record {
    /// Puts into the index the parts that are new or have moved, and returns how many those were.
    /// `placed` is a buffer.
    fn place(&mut self, placement: Placement, edit: &mut WallsEdit, placed: &mut Outline) -> u32 {
        let Placement { transform, surface, finish, is_partition } = placement;
        let old = self.placement.replace(placement);
        let cell_size = self.tiling().map(|tiling| (transform.matrix2 * tiling.cell_size).length());
        if old.is_none_or(|old| old.finish != finish) {
            self.parts.iter_mut().for_each(|part| part.finish(finish));
        } else {
            self.fresh_parts.iter().for_each(|part| self.parts[*part as usize].finish(finish));
        }

        let (mut count, mut is_finite, mut is_thin) = (0, true, false);
        let mut place = |part: &mut Part| {
            placed.set_transformed(part.outline(), transform);
            is_finite &= placed.points().iter().all(|point| is_usable(*point));
            is_thin |= placed.fill() == Fill::None && !placed.is_empty();
            let magnitude = magnitude(placed, cell_size, surface.magnitude);
            edit.set(&mut part.placed, placed, Surface { magnitude, ..surface }, is_partition);
            count += 1;
        };
        // `Changed<GlobalTransform>` also fires when nothing has moved.
        if old == Some(placement) {
            self.fresh_parts.iter().for_each(|part| place(&mut self.parts[*part as usize]));
        } else {
            self.parts.iter_mut().for_each(place);
        }
        self.fresh_parts.clear();
        if count > 0 || self.version.is_none() {
            self.version = Some(edit.generation);
        }
        if !is_finite {
            self.warn(surface.owner, NOT_FINITE);
        } else if is_thin && finish.is_solid {
            self.warn(surface.owner, NOT_CLOSED);
        } else if is_thin && matches!(surface.medium, Medium::Smoke(_)) {
            self.warn(surface.owner, THIN_SMOKE);
        }
        count
    }
}

impl Part {
    fn finish(&mut self, Finish { is_solid, is_oriented }: Finish) {
        self.finished = is_solid.then(|| self.outline.filled()).flatten().map(Box::new);
        if is_oriented {
            self.finished = Some(Box::new(self.outline().oriented()));
        }
    }
}

#[derive(SystemParam)]
pub(super) struct Placements<'w, 's> {
    settings: Query<
        'w,
        's,
        (
            Option<&'static OccluderLayers>,
            Option<&'static OneWay>,
            Option<&'static OccluderOffset>,
            Has<SolidOccluder>,
            Option<&'static SightHeight>,
            Option<&'static Translucent>,
        ),
    >,
    transforms: Query<'w, 's, &'static GlobalTransform>,
    relatives: Relatives<'w, 's>,
    spaces: Spaces<'w, 's>,
    plane: Res<'w, SightPlane>,
}

impl Placements<'_, '_> {
    fn space_of(&self, entity: Entity, record: &Record) -> SightSpace {
        match (self.spaces.named_for(entity), record.placer) {
            (None, Placer::Other(other)) => self.spaces.of(other),
            (named, _) => named.unwrap_or_default(),
        }
    }

    fn of(&self, entity: Entity, record: &Record) -> Placement {
        let (layers, one_way, offset, is_solid, height, translucent) =
            self.settings.get(entity).unwrap_or_default();
        let placer = if let Placer::Other(other) = record.placer { other } else { entity };
        let own =
            self.transforms.get(placer).map_or(Affine2::IDENTITY, |it| self.plane.flatten(it));
        let mut transform = if let Placer::Given(given) = record.placer { given } else { own };
        if let Some(offset) = offset {
            transform.translation += own.transform_vector2(offset.0);
        }
        // A far parent leaves its rounding in a child, even one that it puts near the origin.
        let lineage = self.relatives.lineage(placer).map_while(|it| self.transforms.get(it).ok());
        let magnitude = lineage
            .map(|transform| self.plane.position(transform))
            .fold(transform.translation.abs(), |most, position| most.max(position.abs()))
            .max_element();
        let blocks = match one_way {
            None => Blocks::Both,
            Some(OneWay::SeeOut) => Blocks::Right,
            Some(OneWay::SeeIn) => Blocks::Left,
        };
        let layers = layers.copied().unwrap_or_default().0;
        let top = SightHeight::of(height).unwrap_or(f32::INFINITY);
        let medium = translucent.and_then(|it| it.medium()).unwrap_or_default();
        let surface = Surface { owner: entity, layers, blocks, magnitude, top, medium };
        Placement {
            transform,
            surface,
            finish: Finish {
                is_solid,
                is_oriented: blocks != Blocks::Both || surface.may_be_partial(),
            },
            is_partition: record.tiling().is_some(),
        }
    }
}
