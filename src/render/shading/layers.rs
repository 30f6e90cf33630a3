//! Finds the entities that are on unlit or seen-only layers.

use bevy::{camera::visibility::RenderLayers, prelude::*};

use super::{
    CameraFog, CameraLighting,
    frame::{Frame, Treatment},
};

pub(super) fn sort_layers(
    mut frame: ResMut<Frame>,
    cameras: Query<(Option<&CameraLighting>, Option<&CameraFog>)>,
    entities: Query<(Entity, Option<&RenderLayers>, &ViewVisibility)>,
) {
    let none = RenderLayers::none();
    for (camera, plan) in &mut frame.cameras {
        let (lighting, fog) = cameras.get(*camera).unwrap_or_default();
        let unlit = lighting
            .filter(|_| plan.light.is_some())
            .map_or(&none, |lighting| &lighting.unlit_layers);
        let seen_only =
            fog.filter(|_| plan.vision.is_some()).map_or(&none, |fog| &fog.seen_only_layers);
        if *unlit == none && *seen_only == none {
            continue;
        }
        for (entity, layers, _) in entities.iter().filter(|(.., visibility)| visibility.get()) {
            let layers = layers.unwrap_or_default();
            let treatment = Treatment {
                is_unlit: layers.intersects(unlit),
                is_seen_only: layers.intersects(seen_only),
            };
            if treatment != Treatment::default() {
                plan.treatments.insert(entity, treatment);
            }
        }
    }
}
