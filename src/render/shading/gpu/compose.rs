//! Draws a camera's transparent items, with its light and its fog in between.

use bevy::{
    core_pipeline::core_2d::{AlphaMask2d, CORE_2D_DEPTH_FORMAT, Opaque2d},
    prelude::*,
    render::{
        camera::ExtractedCamera,
        render_phase::{DrawError, TrackedRenderPass, ViewBinnedRenderPhases},
        render_resource::*,
        renderer::{RenderContext, RenderDevice, ViewQuery},
        texture::TextureCache,
        view::{ExtractedView, ViewDepthTexture, ViewTarget},
    },
};

use super::{
    maps::{GpuFrame, texture},
    phase::{Lent, Order, Splits, camera_of},
    pipelines::{Job, Specializer},
};
use crate::render::shading::frame::Frame;

/// What a view needs to have its maps laid over it.
#[derive(Component)]
pub(super) struct Composition {
    multiply: CachedRenderPipelineId,
    fog: CachedRenderPipelineId,
    mask: CachedRenderPipelineId,
    /// The view's depths, and the nearest depth wherever its team does not see.
    masked_depth: Option<ViewDepthTexture>,
}

pub(super) fn prepare(
    mut commands: Commands,
    views: Query<(Entity, &ExtractedView, &ExtractedCamera, &Msaa)>,
    splits: Res<Splits>,
    device: Res<RenderDevice>,
    mut textures: ResMut<TextureCache>,
    mut specializer: Specializer,
) {
    for (entity, view, camera, msaa) in &views {
        let Some(stretches) = splits.0.get(&camera_of(view)) else { continue };
        let [multiply, fog, mask] = [Job::Multiply, Job::Fog, Job::Mask]
            .map(|job| specializer.get(job, view.target_format, msaa.samples()));
        let masked_depth = camera
            .physical_target_size
            .filter(|_| stretches.iter().any(|stretch| stretch.is_seen_only))
            .map(|size| {
                let depth = texture(
                    &mut textures,
                    &device,
                    size,
                    CORE_2D_DEPTH_FORMAT,
                    msaa.samples(),
                    TextureUsages::RENDER_ATTACHMENT,
                );
                ViewDepthTexture::new(depth, Some(0.0))
            });
        commands.entity(entity).insert(Composition { multiply, fog, mask, masked_depth });
    }
}

pub(super) fn draw(
    world: &World,
    view: ViewQuery<(
        &ExtractedView,
        &ExtractedCamera,
        &ViewTarget,
        &ViewDepthTexture,
        &Composition,
    )>,
    (frame, gpu, splits, lent, cache): (
        Res<Frame>,
        Res<GpuFrame>,
        Res<Splits>,
        Res<Lent>,
        Res<PipelineCache>,
    ),
    (opaque, alpha_masked): (
        Res<ViewBinnedRenderPhases<Opaque2d>>,
        Res<ViewBinnedRenderPhases<AlphaMask2d>>,
    ),
    mut context: RenderContext,
) {
    let entity = view.entity();
    let (view, camera, target, depth, composition) = view.into_inner();
    let Some((plan, stretches)) =
        frame.cameras.get(&camera_of(view)).zip(splits.0.get(&camera_of(view)))
    else {
        return;
    };
    let [light, vision] =
        [plan.light, plan.vision].map(|map| Some((&frame.maps[map?], gpu.maps[map?].as_ref()?)));
    let pipelines = [composition.multiply, composition.fog, composition.mask]
        .map(|id| cache.get_render_pipeline(id));
    let maps_are_ready = light.iter().chain(&vision).all(|(_, map)| map.is_ready(&cache));
    let ([Some(multiply), Some(fog), Some(mask)], true) = (pipelines, maps_are_ready) else {
        // Until the shaders are compiled, draw black, so that nothing hidden is revealed.
        let ops =
            Operations { load: LoadOp::Clear(LinearRgba::BLACK.into()), store: StoreOp::Store };
        let attachments =
            [Some(RenderPassColorAttachment { ops, ..target.get_color_attachment() })];
        context.begin_tracked_render_pass(RenderPassDescriptor {
            color_attachments: &attachments,
            ..default()
        });
        return;
    };
    let canvas = Canvas { camera, target };
    let (light, vision) = (
        light.and_then(|(_, map)| map.reader.as_ref()),
        vision.and_then(|(map, gpu)| Some((map.record, gpu.reader.as_ref()?))),
    );

    if let Some((masked_depth, (_, vision))) = composition.masked_depth.as_ref().zip(vision) {
        // Some backends cannot copy a depth texture, so the opaque meshes are drawn again to fill
        // the masked one.
        let (mut pass, id) =
            (canvas.pass(&mut context, Some(masked_depth)), &view.retained_view_entity);
        report(opaque.get(id).map_or(Ok(()), |phase| phase.render(&mut pass, world, entity)));
        report(alpha_masked.get(id).map_or(Ok(()), |phase| phase.render(&mut pass, world, entity)));
        cover(&mut pass, mask, vision, 0..1);
    }
    for order in [Order::BeforeLight, Order::BeforeFog, Order::Last] {
        for stretch in stretches.iter().filter(|stretch| stretch.order == order) {
            let depth =
                composition.masked_depth.as_ref().filter(|_| stretch.is_seen_only).unwrap_or(depth);
            report(lent.0.render_range(
                &mut canvas.pass(&mut context, Some(depth)),
                world,
                entity,
                stretch.items.clone(),
            ));
        }
        match (order, light, vision) {
            (Order::BeforeLight, Some(light), _) => {
                cover(&mut canvas.pass(&mut context, None), multiply, light, 0..3)
            }
            (Order::BeforeFog, _, Some((record, vision))) => {
                cover(&mut canvas.pass(&mut context, None), fog, vision, record..record + 1)
            }
            _ => {}
        }
    }
    // On WebGL2 a viewport outlasts its pass. An empty pass without a viewport resets it for Bevy's
    // later passes.
    if cfg!(target_arch = "wasm32") && camera.viewport.is_some() {
        let attachments = [Some(target.get_color_attachment())];
        context.begin_tracked_render_pass(RenderPassDescriptor {
            color_attachments: &attachments,
            ..default()
        });
    }
}

struct Canvas<'a> {
    camera: &'a ExtractedCamera,
    target: &'a ViewTarget,
}

impl Canvas<'_> {
    fn pass<'a>(
        &self,
        context: &'a mut RenderContext,
        depth: Option<&ViewDepthTexture>,
    ) -> TrackedRenderPass<'a> {
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("sight_compose"),
            color_attachments: &[Some(self.target.get_color_attachment())],
            depth_stencil_attachment: depth.map(|depth| depth.get_attachment(StoreOp::Store)),
            ..default()
        });
        self.camera.viewport.iter().for_each(|viewport| pass.set_camera_viewport(viewport));
        pass
    }
}

/// Draws over the whole viewport.
fn cover<'a>(
    pass: &mut TrackedRenderPass<'a>,
    pipeline: &'a RenderPipeline,
    map: &'a BindGroup,
    instances: core::ops::Range<u32>,
) {
    pass.set_render_pipeline(pipeline);
    pass.set_bind_group(0, map, &[]);
    pass.draw(0..3, instances);
}

fn report(result: Result<(), DrawError>) {
    if let Err(error) = result {
        error!("Drawing under light or fog failed: {error}");
    }
}
