//! Warnings for lights that cannot shine as they were meant to.

use bevy::{ecs::entity::EntityHashSet, prelude::*};

use super::SightLight;
use crate::{
    occluder::{Registry, Walls},
    viewer::VisibleRegion,
};

/// A filled shape around a light counts as a solid tile if the light's region is narrower than this
/// share of its range. A larger shape may be a room.
const TILE_SHARE: f32 = 0.5;

#[derive(Default)]
pub(super) struct History {
    /// The lights whose regions changed in the last run.
    changing: EntityHashSet,
    warned: EntityHashSet,
}

/// Checks a light only when it is new and when its region stops changing, so that a moving light,
/// such as a spark, can pass through a wall without a warning.
pub(super) fn warn_of_lights(
    lights: Query<(Entity, Ref<SightLight>, Ref<VisibleRegion>)>,
    registry: Res<Registry>,
    walls: Res<Walls>,
    mut history: Local<History>,
) {
    let History { changing, warned } = &mut *history;
    warned.retain(|light| lights.contains(*light));
    for (entity, light, region) in lights {
        let is_due = light.is_added() || (!region.is_changed() && changing.contains(&entity));
        if !is_due || warned.contains(&entity) {
            continue;
        }
        let (eye, range) = (region.eye(), region.view().range);
        let is_tile = |owner: &Entity| {
            registry.get(*owner).is_some_and(|record| {
                record.has_solid_cell_at(eye)
                    || (record.encloses(&walls.of(record.space).index, eye)
                        && region.bounds().size().max_element() < TILE_SHARE * range)
            })
        };
        if range == f32::INFINITY && light.falloff > 0.0 {
            warn!(
                "SightLight {entity} never fades, as its own `Viewer` has no range; give that `with_range`, or give the light a `falloff` of zero."
            );
        } else if let Some(tile) =
            region.cones().first().and_then(|cone| cone.owner()).filter(is_tile)
        {
            warn!(
                "SightLight {entity} lights only the inside of the solid occluder {tile}; move it onto the face of that or out of it, or list that in `Viewer::ignored`."
            );
        } else {
            continue;
        }
        warned.insert(entity);
    }
    changing.clear();
    changing.extend(lights.iter().filter(|(.., region)| region.is_changed()).map(|light| light.0));
}
