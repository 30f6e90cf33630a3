//! Writes the lights into the frame.

use bevy::prelude::*;

use super::{
    CameraLighting,
    frame::{Frame, MapKind, Screen},
};
use crate::{
    light::{Ambients, SightLight},
    space::Spaces,
    viewer::LitRegion,
};

pub(super) fn write_lights(
    mut frame: ResMut<Frame>,
    cameras: Query<(
        Entity,
        &CameraLighting,
        &Camera,
        &Projection,
        &GlobalTransform,
        Option<&Msaa>,
    )>,
    lights: Query<(&SightLight, LitRegion)>,
    (spaces, ambients): (Spaces, Ambients),
) {
    let screens =
        cameras.iter().filter_map(|(entity, lighting, camera, projection, transform, msaa)| {
            Some((entity, lighting, Screen::of(camera, projection, transform, msaa)?))
        });
    let mut wanted: Vec<_> = screens.collect();

    while let Some(space) = wanted.first().map(|(camera, ..)| spaces.of(*camera)) {
        let screens: Vec<_> = wanted.extract_if(.., |it| spaces.of(it.0) == space).collect();
        let areas: Vec<_> = screens.iter().map(|(.., screen)| screen.area).collect();
        let first = frame.indices.len() as u32;
        for (light, lit) in &lights {
            if lit.seen.space() == space && light.power() != Vec3::ZERO {
                frame.add_fan(&lit, &areas, light.power(), light.fade(), light.source_radius);
            }
        }
        let daylight = LinearRgba::from_vec3(ambients.in_space(space)).with_alpha(0.0);
        let indices = first..frame.indices.len() as u32;
        for (camera, lighting, screen) in screens {
            let kind = MapKind::Light { ambient: lighting.ambient.to_linear() + daylight };
            let map = frame.add_map(kind, screen, indices.clone(), []);
            frame.cameras.entry(camera).or_default().light = Some(map);
        }
    }
}
