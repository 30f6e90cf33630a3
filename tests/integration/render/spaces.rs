//! What a camera shows of spaces other than its own.

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;

use super::studio::Studio;
use crate::harness::*;

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_camera_shows_the_cones_the_light_and_the_fog_of_its_own_space() {
    for kind in ["cones", "light", "fog"] {
        let mut studio = Studio::new((SightLightPlugin, FogOfWarPlugin));
        let camera = studio.camera;
        for (space, x) in [(0, -64.), (1, 64.)] {
            let viewer =
                studio.spawn((Viewer::default().with_range(40.), SightSpace(space), at(x, 0.)));
            match kind {
                "cones" => _ = studio.entity(viewer).insert(ConeMesh::from(Color::WHITE)),
                "light" => _ = studio.entity(viewer).insert(SightLight::default()),
                _ => _ = studio.entity(viewer).insert(FogViewer::default()),
            }
        }
        match kind {
            "light" => _ = studio.entity(camera).insert(CameraLighting::from(Color::BLACK)),
            "fog" => _ = studio.entity(camera).insert(CameraFog::default()),
            _ => {}
        }
        studio.spawn_floor(if kind == "cones" { 0. } else { 1. });
        studio.warm_up();
        for space in [0, 1, 2, 0] {
            studio.entity(camera).insert(SightSpace(space));
            let picture = studio.shoot();
            let shown = [64, 192].map(|x| picture.at(uvec2(x, 130)).x > 0.01);
            assert_eq!(shown, [space == 0, space == 1], "{kind} in space {space}");
        }
    }
}
