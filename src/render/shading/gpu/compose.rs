//! Puts a camera's picture together: each class under its light and the fog, and then the gizmos.

use bevy::{
    camera::{CompositingSpace, Viewport},
    core_pipeline::core_2d::{Opaque2d, Transparent2d},
    prelude::*,
    render::{
        camera::ExtractedCamera,
        render_phase::*,
        render_resource::*,
        renderer::{RenderContext, ViewQuery},
        view::{ExtractedView, ViewDepthTexture, ViewTarget},
    },
};

use super::{
    batches::first_gizmo,
    camera_of,
    maps::PRECISE,
    pipelines::{Key, STENCILLED},
    replay,
    resources::{Canvas, GpuDraw, Workshop},
};
use crate::render::shading::frame::{Background, CameraPlan, Draw, Frame, Job};

/// What a view needs to have its picture put together. There is nothing in it if that cannot be done.
#[derive(Component, Default)]
pub(super) struct Composition {
    /// For each class: the draw that adds it, and its inputs with each texture that its picture may be in.
    classes: Vec<(GpuDraw, Vec<(TextureViewId, BindGroup)>)>,
    /// Where each class is drawn in turn, unless Bevy's own picture will do.
    canvas: Option<Canvas>,
    stencil: Option<(TextureView, GpuDraw, BindGroup)>,
}

pub(super) fn prepare(
    mut commands: Commands,
    frame: Res<Frame>,
    views: Query<(Entity, &ExtractedView, &ExtractedCamera, &ViewTarget, &Msaa)>,
    mut workshop: Workshop,
) {
    for (entity, view, camera, target, msaa) in views {
        let plan = frame.cameras.get(&camera_of(view));
        let composition =
            plan.map(|plan| Composition::new(plan, (view, camera, target, msaa), &mut workshop));
        match composition {
            Some(composition) => commands.entity(entity).insert(composition.unwrap_or_default()),
            None => commands.entity(entity).remove::<Composition>(),
        };
    }
}

impl Composition {
    fn new(
        plan: &CameraPlan,
        (view, camera, target, msaa): (&ExtractedView, &ExtractedCamera, &ViewTarget, &Msaa),
        workshop: &mut Workshop,
    ) -> Option<Self> {
        let (size, format, samples) =
            (camera.physical_target_size?, view.target_format, msaa.samples());
        let key =
            Key { space: camera.compositing_space, ..Key::new(Job::Compose, format, samples) };
        let map = |workshop: &Workshop, index: Option<usize>| {
            Some(workshop.gpu.maps[index?].as_ref()?.canvas.view.clone())
        };
        let vision = map(workshop, plan.vision);
        let canvas = (!plan.is_plain()).then(|| workshop.canvas(size, format, samples));
        let pictures = match &canvas {
            Some(canvas) => vec![&canvas.view],
            None => vec![target.main_texture_view(), target.main_texture_other_view()],
        };
        let mut classes = Vec::new();
        for class in &plan.classes {
            let light = map(workshop, class.light);
            let bind = |picture: &&TextureView| {
                Some((
                    picture.id(),
                    workshop.inputs([Some(picture), light.as_ref(), vision.as_ref()])?,
                ))
            };
            let inputs = pictures.iter().map(bind).collect::<Option<_>>()?;
            classes.push((workshop.draw(&class.draw, key, 0)?, inputs));
        }
        let foreseen = [
            (plan.foreseen.normals, Job::Normals, 1),
            (plan.foreseen.uprights, Job::Upright, if samples > 1 { 4 } else { 1 }),
        ];
        for (_, job, samples) in foreseen.into_iter().filter(|it| it.0) {
            workshop
                .specializer
                .get(Key { has_layers: Some(false), ..Key::new(job, PRECISE, samples) });
        }
        let mut stencil = None;
        if plan.foreseen.seen_only {
            let mask =
                workshop.draw(&Draw::new(Job::Mask, 0..3), key, plan.classes[0].draw.record?)?;
            if canvas.is_some() {
                let texture =
                    workshop.texture(size, STENCILLED, samples, TextureUsages::RENDER_ATTACHMENT);
                stencil = Some((
                    texture.default_view,
                    mask,
                    workshop.inputs([vision.as_ref(), None, None])?,
                ));
            }
        }
        Some(Self { classes, canvas, stencil })
    }
}

/// What Bevy's main pass is not to draw for the present camera, until that pass is over.
#[derive(Resource, Default)]
pub(super) struct HeldBack {
    gizmos: Vec<Transparent2d>,
    phases: Option<(BinnedRenderPhase<Opaque2d>, SortedRenderPhase<Transparent2d>)>,
}

pub(super) fn hold_back(
    view: ViewQuery<(&ExtractedView, &Composition)>,
    mut opaque: ResMut<ViewBinnedRenderPhases<Opaque2d>>,
    mut transparent: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    mut held: ResMut<HeldBack>,
) {
    let (ExtractedView { retained_view_entity: id, .. }, composition) = view.into_inner();
    if composition.canvas.is_some() {
        held.phases = opaque.remove(id).zip(transparent.remove(id));
    } else if let Some(phase) = transparent.get_mut(id) {
        held.gizmos.extend(phase.items.drain(first_gizmo(phase)..).map(|(_, item)| item));
    }
}

pub(super) fn give_back(
    view: ViewQuery<&ExtractedView>,
    mut opaque: ResMut<ViewBinnedRenderPhases<Opaque2d>>,
    mut transparent: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    mut held: ResMut<HeldBack>,
) {
    let id = view.into_inner().retained_view_entity;
    if let Some((bins, items)) = held.phases.take() {
        opaque.insert(id, bins);
        transparent.insert(id, items);
    }
    if let Some(phase) = transparent.get_mut(&id) {
        held.gizmos.drain(..).for_each(|item| phase.add_retained(item));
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
    (cache, phases): (Res<PipelineCache>, Res<ViewSortedRenderPhases<Transparent2d>>),
    mut context: RenderContext,
) {
    let entity = view.entity();
    let (view, camera, target, depth, Composition { classes, canvas, stencil }) = view.into_inner();
    let (viewport, context) = (camera.viewport.as_ref(), &mut context);
    let cleared = |color: LinearRgba| {
        let ops = Operations { load: LoadOp::Clear(color.into()), store: StoreOp::Store };
        RenderPassColorAttachment { ops, ..target.get_color_attachment() }
    };
    // Until the shader is compiled, draw black, so that nothing hidden is revealed.
    let Some((first, inputs)) = classes.first().filter(|(draw, _)| draw.pipeline(&cache).is_some())
    else {
        return drop(begin(context, cleared(LinearRgba::BLACK), None, None));
    };

    if let Some(canvas) = canvas {
        let background = world.resource::<Frame>().cameras[&camera_of(view)].background;
        for (class, (compose, inputs)) in classes.iter().enumerate() {
            let color = canvas.cleared_to(match background {
                Background::Own(color) | Background::Shared(color) if class == 0 => {
                    as_stored(color, camera.compositing_space)
                }
                _ => LinearRgba::NONE,
            });
            let depths = RenderPassDepthStencilAttachment {
                view: stencil.as_ref().map_or(depth.view(), |(texture, ..)| texture),
                depth_ops: Some(Operations { load: LoadOp::Clear(0.0), store: StoreOp::Discard }),
                stencil_ops: stencil
                    .as_ref()
                    .map(|_| Operations { load: LoadOp::Clear(0), store: StoreOp::Discard }),
            };
            let mut pass = begin(context, color, Some(depths), viewport);
            stencil.iter().for_each(|(_, mask, inputs)| mask.make(&mut pass, inputs, world));
            replay::draw_class(&mut pass, world, (entity, camera_of(view)), class);
            drop(pass);

            let color = if class == 0 && matches!(background, Background::Own(_)) {
                cleared(LinearRgba::NONE)
            } else {
                target.get_color_attachment()
            };
            compose.make(&mut begin(context, color, None, viewport), &inputs[0].1, world);
        }
    } else {
        let picture = target.post_process_write().source.id();
        let mut pass = begin(context, cleared(LinearRgba::NONE), None, None);
        inputs
            .iter()
            .filter(|(id, _)| *id == picture)
            .for_each(|(_, inputs)| first.make(&mut pass, inputs, world));
    }

    if let Some(phase) =
        phases.get(&view.retained_view_entity).filter(|it| first_gizmo(it) < it.items.len())
    {
        let mut pass = begin(
            context,
            target.get_color_attachment(),
            Some(depth.get_attachment(StoreOp::Store)),
            viewport,
        );
        if let Err(error) = phase.render_range(&mut pass, world, entity, first_gizmo(phase)..) {
            error!("Drawing gizmos over light or fog failed: {error}");
        }
    }
    // On WebGL2 a viewport outlasts its pass. An empty pass without one resets it for Bevy's later passes.
    if cfg!(target_arch = "wasm32") && viewport.is_some() {
        begin(context, target.get_color_attachment(), None, None);
    }
}

/// The numbers that a picture holds for a colour.
fn as_stored(color: Color, space: Option<CompositingSpace>) -> LinearRgba {
    LinearRgba::from_vec4(match space {
        Some(CompositingSpace::Srgb) => color.to_srgba().to_vec4(),
        Some(CompositingSpace::Oklab) => Oklaba::from(color).to_vec4(),
        _ => color.to_linear().to_vec4(),
    })
}

fn begin<'a>(
    context: &'a mut RenderContext,
    color: RenderPassColorAttachment,
    depth_stencil_attachment: Option<RenderPassDepthStencilAttachment>,
    viewport: Option<&Viewport>,
) -> TrackedRenderPass<'a> {
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("sight_compose"),
        color_attachments: &[Some(color)],
        depth_stencil_attachment,
        ..default()
    });
    viewport.into_iter().for_each(|viewport| pass.set_camera_viewport(viewport));
    pass
}
