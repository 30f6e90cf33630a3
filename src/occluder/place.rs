//! Puts the outlines of occluders where their transforms say.

use bevy::{ecs::system::SystemParam, math::Affine2, prelude::*};

use super::{
    Occluder, OccluderLayers, OneWay, Roster, Walls,
    magnitude::magnitude,
    mistake::Mistake,
    roster::{Part, Placement, Record},
};
use crate::{
    diagnostics::{SightDiagnostics, Tally},
    geometry::{Blocks, Outline, Surface, is_usable},
    hierarchy::{Hierarchy, Relatives},
    plane::Planar,
};

pub(super) fn place_walls(
    roster: ResMut<Roster>,
    mut walls: ResMut<Walls>,
    // Apart from the next, since a scan for one change is several times as fast as for any of three.
    moved: Query<Entity, (With<Occluder>, Changed<GlobalTransform>)>,
    adjusted: Query<Entity, Or<(Changed<OccluderLayers>, Changed<OneWay>)>>,
    rehung: Query<
        (Entity, Ref<GlobalTransform>),
        (With<ChildOf>, Or<(Changed<Transform>, Changed<ChildOf>)>),
    >,
    placements: Placements,
    mut placed: Local<Outline>,
    mut tally: ResMut<Tally>,
) {
    let Roster { records, touched, dropped, .. } = roster.into_inner();
    let mut edit = walls.edit();
    dropped.drain(..).for_each(|shape| edit.remove(shape));

    let mut count = 0.0;
    moved.iter().for_each(|entity| touched.push(entity));
    touched.extend(adjusted);
    // A child can undo its parent's move exactly. It stays where it was, but its slack does not.
    rehung.iter().filter(|(_, transform)| !transform.is_changed()).for_each(|(entity, _)| {
        touched.extend(placements.relatives.family(entity));
    });
    for entity in touched.drain(..) {
        let Some(record) = records.get_mut(&entity) else { continue };
        // `Changed<GlobalTransform>` also fires when nothing has moved.
        let placement = placements.of(entity, record);
        let cell_size = record
            .tiling
            .as_ref()
            .map(|tiling| (placement.transform.matrix2 * tiling.cell_size).length());
        let mut is_finite = true;
        let mut place = |part: &mut Part| {
            placed.set_transformed(part.outline_for(placement.surface.blocks), placement.transform);
            is_finite &= placed.points().iter().all(|point| is_usable(*point));
            let magnitude = magnitude(&placed, cell_size, placement.surface.magnitude);
            edit.set(&mut part.placed, &placed, Surface { magnitude, ..placement.surface });
            count += 1.0;
        };
        if record.placement.replace(placement) == Some(placement) {
            record.fresh_parts.iter().for_each(|part| place(&mut record.parts[*part as usize]));
        } else {
            record.parts.iter_mut().for_each(place);
        }
        record.fresh_parts.clear();
        if !is_finite {
            record.warn(entity, Mistake::NotFinite);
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
                is_partition: record.tiling.is_some(),
            },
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
