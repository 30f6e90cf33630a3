use bevy_visibility_2d::prelude::*;

use super::studio::Studio;
use crate::{harness::Harness, logs, soak::Churn};

#[test]
#[ignore = "long, measures its whole process, and needs a Vulkan driver"]
fn soak_5000_rendered_frames() {
    let mut studio = Studio::new((SightLightPlugin, FogOfWarPlugin));
    let camera = studio.camera;
    studio.entity(camera).insert((
        CameraLighting::default(),
        CameraFog::default(),
        bevy::prelude::Msaa::Off,
    ));
    Churn::new().assert_flat(&mut studio, 5000, 16 << 20);
    assert_eq!(logs::containing("ERROR"), [""; 0]);
}
