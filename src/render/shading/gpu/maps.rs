//! Draws the frame's maps.

use bevy::{
    ecs::entity::EntityHashMap,
    prelude::*,
    render::{
        render_resource::*,
        renderer::{RenderContext, ViewQuery},
        view::ExtractedView,
    },
};

use super::{
    camera_of,
    pipelines::Key,
    replay,
    resources::{Canvas, GpuDraw, GpuFrame, READ_AND_DRAWN, Workshop, descriptor},
};
use crate::render::shading::frame::{Frame, Job, Map, MapKind};

/// That of light, of normals, and of sight that changes by small steps.
pub(super) const PRECISE: TextureFormat = TextureFormat::Rgba16Float;

pub(super) struct GpuMap {
    pub canvas: Canvas,
    inputs: BindGroup,
    draws: Vec<GpuDraw>,
    /// For a map of normals, each entity's draw.
    normals: EntityHashMap<GpuDraw>,
}

pub(super) fn prepare(mut frame: ResMut<Frame>, mut workshop: Workshop) {
    workshop.upload(&mut frame);
    workshop.gpu.maps.clear();
    workshop
        .gpu
        .kept
        .retain(|entity, _| frame.maps.iter().any(|map| map.kind == MapKind::Kept(*entity)));
    for map in &frame.maps {
        let prepared = prepare_map(map, &frame, &mut workshop);
        workshop.gpu.maps.push(prepared);
    }
}

fn prepare_map(map: &Map, frame: &Frame, workshop: &mut Workshop) -> Option<GpuMap> {
    let (samples, mut past) = (if map.is_antialiased { 4 } else { 1 }, None);
    let single = |view: &TextureView| Canvas { view: view.clone(), multisampled: None };
    let (canvas, format) = match map.kind {
        MapKind::Light | MapKind::Normals => (workshop.canvas(map.size, PRECISE, samples), PRECISE),
        MapKind::Vision => (
            workshop.canvas(map.size, TextureFormat::Rgba8Unorm, samples),
            TextureFormat::Rgba8Unorm,
        ),
        MapKind::Kept(entity) => {
            let texture = || {
                workshop.device.create_texture(&descriptor(map.size, PRECISE, 1, READ_AND_DRAWN))
            };
            let old = workshop.gpu.kept.remove(&entity).filter(|(size, _)| *size == map.size);
            let [last, next] =
                old.map_or_else(|| [(); 2].map(|()| texture().create_view(&default())), |it| it.1);
            workshop.gpu.kept.insert(entity, (map.size, [next.clone(), past.insert(last).clone()]));
            (single(&next), PRECISE)
        }
        MapKind::Image(id) => {
            let image = workshop.images.get(id)?;
            if !image.texture_descriptor.usage.contains(TextureUsages::RENDER_ATTACHMENT) {
                warn_once!(
                    "A `VisionTexture` has an image that is no render target; make it with `VisionTexture::new`."
                );
                return None;
            }
            (single(&image.texture_view), image.view_format())
        }
    };
    let input = map.input.and_then(|input| Some(&workshop.gpu.maps[input].as_ref()?.canvas.view));
    let key = Key::new(Job::HardLight, format, samples);
    let inputs = workshop.inputs([input, past.as_ref(), None])?;
    if map.draws.iter().any(|draw| draw.job == Job::SoftLight) {
        // A source that touches a wall shrinks to a point, and must not wait for a shader then.
        workshop.specializer.get(key);
    }
    let draws = map.draws.iter().filter_map(|draw| workshop.draw(draw, key, map.record)).collect();
    let plan =
        map.camera.filter(|_| map.kind == MapKind::Normals).and_then(|it| frame.cameras.get(&it));
    let normals = plan.into_iter().flat_map(|plan| &plan.normals);
    let normals = normals
        .filter_map(|(entity, draw)| Some((*entity, workshop.draw(draw, key, map.record)?)))
        .collect();
    Some(GpuMap { canvas, inputs, draws, normals })
}

pub(super) fn draw_for_images(world: &World, mut context: RenderContext) {
    draw(world, None, &mut context);
}

pub(super) fn draw_for_camera(
    world: &World,
    view: ViewQuery<&ExtractedView>,
    mut context: RenderContext,
) {
    draw(world, Some((view.entity(), camera_of(view.into_inner()))), &mut context);
}

/// A camera is given by its entities in the render world and in the main one.
fn draw(world: &World, camera: Option<(Entity, Entity)>, context: &mut RenderContext) {
    let maps = world.resource::<Frame>().maps.iter().zip(&world.resource::<GpuFrame>().maps);
    for (map, target) in maps.filter(|(map, _)| map.camera == camera.map(|it| it.1)) {
        let Some(GpuMap { canvas, inputs, draws, normals }) = target else { continue };
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("sight_map"),
            color_attachments: &[Some(canvas.cleared_to(map.clear))],
            ..default()
        });
        draws.iter().for_each(|draw| draw.make(&mut pass, inputs, world));
        if let Some(camera) = camera.filter(|_| map.kind == MapKind::Normals) {
            replay::draw_normals(&mut pass, world, camera, (normals, inputs));
        }
    }
}
