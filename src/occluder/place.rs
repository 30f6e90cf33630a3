//! Puts the outlines of occluders where their transforms say.

use bevy::{ecs::system::SystemParam, math::Affine2, prelude::*};

use super::{
    components::{Occluder, OccluderLayers, OneWay},
    magnitude::magnitude,
    registry::{Part, Placement, Record, Registry},
    walls::Walls,
};
use crate::{
    diagnostics::{SightDiagnostics, Tally},
    geometry::{Blocks, Outline, Surface, is_usable},
    hierarchy::{Hierarchy, Relatives},
    plane::Planar,
};

const NOT_FINITE: &str = "has walls that are not finite or are past 1e36, which were dropped; check its points and its transform";

pub(super) fn place_walls(
    registry: ResMut<Registry>,
    mut walls: ResMut<Walls>,
    // Kept apart from `adjusted`: a scan for one kind of change is far faster than for any of three.
    moved: Query<Entity, (With<Occluder>, Changed<GlobalTransform>)>,
    adjusted: Query<Entity, Or<(Changed<OccluderLayers>, Changed<OneWay>)>>,
    moved_in_parent: Query<
        (Entity, Ref<GlobalTransform>),
        (With<ChildOf>, Or<(Changed<Transform>, Changed<ChildOf>)>),
    >,
    placements: Placements,
    mut placed: Local<Outline>,
    mut tally: ResMut<Tally>,
) {
    let Registry { records, touched, dropped, .. } = registry.into_inner();
    let mut edit = walls.edit();
    dropped.drain(..).for_each(|shape| edit.remove(shape));

    let mut count = 0.0;
    moved.iter().for_each(|entity| touched.push(entity));
    touched.extend(adjusted);
    // A child can undo its parent's move exactly. It stays where it was, but its slack does not.
    moved_in_parent.iter().filter(|(_, transform)| !transform.is_changed()).for_each(
        |(entity, _)| {
            touched.extend(placements.relatives.family(entity));
        },
    );
    for entity in touched.drain(..) {
        let Some(record) = records.get_mut(&entity) else { continue };
        // `Changed<GlobalTransform>` also fires when nothing has moved.
        let placement = placements.of(entity, record);
        let cell_size =
            record.tiling().map(|tiling| (placement.transform.matrix2 * tiling.cell_size).length());
        let mut is_finite = true;
        let mut place = |part: &mut Part| {
            placed.set_transformed(part.outline_for(placement.surface.blocks), placement.transform);
            is_finite &= placed.points().iter().all(|point| is_usable(*point));
            let magnitude = magnitude(&placed, cell_size, placement.surface.magnitude);
            let surface = Surface { magnitude, ..placement.surface };
            edit.set(&mut part.placed, &placed, surface, placement.is_partition);
            count += 1.0;
        };
        if record.placement.replace(placement) == Some(placement) {
            record.fresh_parts.iter().for_each(|part| place(&mut record.parts[*part as usize]));
        } else {
            record.parts.iter_mut().for_each(place);
        }
        record.fresh_parts.clear();
        if !is_finite {
            record.warn(entity, NOT_FINITE);
        }
    }
    tally.add(SightDiagnostics::OUTLINES_PLACED, count);
}

#[derive(SystemParam)]
pub(super) struct Placements<'w, 's> {
    settings: Query<'w, 's, (Option<&'static OccluderLayers>, Option<&'static OneWay>)>,
    transforms: Query<'w, 's, &'static GlobalTransform>,
    relatives: Relatives<'w, 's>,
}

impl Placements<'_, '_> {
    fn of(&self, entity: Entity, record: &Record) -> Placement {
        let (layers, one_way) = self.settings.get(entity).unwrap_or_default();
        let placer = record.placed_by.unwrap_or(entity);
        let own = self.transforms.get(placer).ok();
        // A far parent leaves its rounding in a child, even one that it puts near the origin.
        let lineage = self.relatives.lineage(placer).map_while(|it| self.transforms.get(it).ok());
        let magnitude =
            lineage.fold(0.0, |most, transform| transform.position().abs().max_element().max(most));
        let blocks = match one_way {
            None => Blocks::Both,
            Some(OneWay::SeeOut) => Blocks::Right,
            Some(OneWay::SeeIn) => Blocks::Left,
        };
        Placement {
            transform: own.map_or(Affine2::IDENTITY, Planar::planar),
            surface: Surface {
                owner: entity,
                layers: layers.copied().unwrap_or_default().0,
                blocks,
                magnitude,
            },
            is_partition: record.tiling().is_some(),
        }
    }
}

impl Part {
    fn outline_for(&mut self, blocks: Blocks) -> &Outline {
        match blocks {
            Blocks::Both => &self.outline,
            _ => self.oriented.get_or_insert_with(|| Box::new(self.outline.oriented())),
        }
    }
}
