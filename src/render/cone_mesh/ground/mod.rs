//! Draws cones on the ground of a 3D game.
//!
//! A mesh there would need a material of `bevy_pbr`. Instead all the cones go out in one vertex
//! buffer, and [`gpu`] blends them over the opaque part of each camera's picture.

mod gpu;

use core::ops::Range;

use bevy::{
    camera::visibility::{RenderLayers, VisibilitySystems},
    ecs::entity::EntityHashMap,
    prelude::*,
};

use super::{Drawn, Style};
use crate::{
    diagnostics::{SightDiagnostics, Tally},
    plane::SightPlane,
    render::horizon::Cameras,
    schedule::SightSystems,
    triangles::RegionTriangles,
    viewer::VisibleRegion,
};

pub(super) fn plugin(app: &mut App) {
    // By then `HideWhenUnseen` has had its say.
    let write = write_cones.after(SightSystems::Draw).after(VisibilitySystems::CheckVisibility);
    app.init_resource::<GroundCones>()
        .add_systems(PostUpdate, write.run_if(resource_equals(SightPlane::Xz)).ambiguous_with_all())
        .add_plugins(gpu::plugin);
}

/// All that is drawn in one frame.
#[derive(Resource, Default)]
struct GroundCones {
    /// Each is a position in world space, and a linear colour with its alpha.
    vertices: Vec<[f32; 7]>,
    indices: Vec<u32>,
    /// The stretches of `indices` that each camera draws.
    cameras: EntityHashMap<Vec<Range<u32>>>,
}

impl GroundCones {
    fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
        self.cameras.clear();
    }
}

fn write_cones(
    mut cones: ResMut<GroundCones>,
    viewers: Query<(&VisibleRegion, Style, &InheritedVisibility), Drawn>,
    lenses: Query<(Entity, Option<&RenderLayers>), With<Camera3d>>,
    cameras: Cameras,
    mut triangles: Local<RegionTriangles>,
    mut tally: ResMut<Tally>,
) {
    cones.clear();
    let GroundCones { vertices, indices, cameras: plans } = &mut *cones;
    let mut built = 0.0;
    for (region, style, _) in viewers.iter().filter(|(.., visibility)| visibility.get()) {
        let (space, eye) = (region.space(), region.eye());
        if !cameras.areas(space).any(|area| region.may_touch(area)) {
            continue;
        }
        triangles.build(region, cameras.horizon(space, eye));
        built += 1.0;
        let (first, [r, g, b, a]) =
            (indices.len() as u32, style.cones().color.to_linear().to_f32_array());
        indices.extend(triangles.indices().iter().map(|index| index + vertices.len() as u32));
        let points = triangles.points().iter().map(|offset| eye + offset);
        vertices.extend(points.map(|point| [point.x, style.cones().z, point.y, r, g, b, a]));

        let shows = |(camera, layers): &(Entity, Option<&RenderLayers>)| {
            cameras.spaces.of(*camera) == space
                && layers.unwrap_or_default().intersects(&style.layers())
        };
        for (camera, _) in lenses.iter().filter(shows) {
            let stretches = plans.entry(camera).or_default();
            let joined =
                stretches.pop_if(|last| last.end == first).map_or(first, |last| last.start);
            stretches.push(joined..indices.len() as u32);
        }
    }
    tally.add(SightDiagnostics::FANS_BUILT, built);
}
