//! The render world's side of cones on the ground: a pass between the opaque and the transparent.

use bevy::{
    asset::{embedded_asset, load_embedded_asset},
    camera::{MainPassResolutionOverride, Viewport},
    core_pipeline::{
        core_3d::{CORE_3D_DEPTH_FORMAT, main_opaque_pass_3d, main_transparent_pass_3d},
        schedule::{Core3d, Core3dSystems},
    },
    ecs::entity::EntityHashMap,
    mesh::VertexBufferLayout,
    prelude::*,
    render::{
        GpuResourceAppExt, MainWorld, Render, RenderApp, RenderStartup, RenderSystems,
        camera::ExtractedCamera,
        render_resource::{binding_types::uniform_buffer, *},
        renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery},
        view::{
            ExtractedView, ViewDepthTexture, ViewTarget, ViewUniform, ViewUniformOffset,
            ViewUniforms,
        },
    },
};

use super::GroundCones;

pub(super) fn plugin(app: &mut App) {
    if app.get_sub_app(RenderApp).is_none() {
        return;
    }
    embedded_asset!(app, "cones.wgsl");
    let draw = draw.after(main_opaque_pass_3d).before(main_transparent_pass_3d);
    app.sub_app_mut(RenderApp)
        .init_resource::<GroundCones>()
        .init_gpu_resource::<GpuCones>()
        .init_gpu_resource::<SpecializedRenderPipelines<Pipeline>>()
        .add_systems(RenderStartup, init)
        .add_systems(ExtractSchedule, take_cones.ambiguous_with_all())
        .add_systems(Render, prepare.in_set(RenderSystems::PrepareBindGroups).ambiguous_with_all())
        .add_systems(Core3d, draw.in_set(Core3dSystems::MainPass));
}

/// Swaps the cones of the main and render worlds, so nothing is copied and buffers are reused.
fn take_cones(mut main: ResMut<MainWorld>, mut cones: ResMut<GroundCones>) {
    cones.clear();
    core::mem::swap(&mut *main.resource_mut::<GroundCones>(), &mut *cones);
}

#[derive(Resource)]
struct Pipeline {
    shader: Handle<Shader>,
    layout: BindGroupLayoutDescriptor,
}

fn init(mut commands: Commands, assets: Res<AssetServer>) {
    let view = uniform_buffer::<ViewUniform>(true);
    commands.insert_resource(Pipeline {
        shader: load_embedded_asset!(&*assets, "cones.wgsl"),
        layout: BindGroupLayoutDescriptor::new(
            "sight_ground",
            &BindGroupLayoutEntries::single(ShaderStages::VERTEX, view),
        ),
    });
}

impl SpecializedRenderPipeline for Pipeline {
    /// The format and the sample count of the target.
    type Key = (TextureFormat, u32);

    fn specialize(&self, (format, samples): Self::Key) -> RenderPipelineDescriptor {
        let vertices = VertexBufferLayout::from_vertex_formats(
            VertexStepMode::Vertex,
            [VertexFormat::Float32x3, VertexFormat::Float32x4],
        );
        let target = ColorTargetState {
            format,
            blend: Some(BlendState::ALPHA_BLENDING),
            write_mask: default(),
        };
        RenderPipelineDescriptor {
            label: Some("sight_ground".into()),
            layout: vec![self.layout.clone()],
            vertex: VertexState {
                shader: self.shader.clone(),
                buffers: vec![vertices],
                ..default()
            },
            fragment: Some(FragmentState {
                shader: self.shader.clone(),
                targets: vec![Some(target)],
                ..default()
            }),
            depth_stencil: Some(DepthStencilState {
                format: CORE_3D_DEPTH_FORMAT,
                depth_write_enabled: Some(false),
                // Nearer is greater.
                depth_compare: Some(CompareFunction::GreaterEqual),
                stencil: default(),
                bias: default(),
            }),
            multisample: MultisampleState { count: samples, ..default() },
            ..default()
        }
    }
}

#[derive(Resource)]
struct GpuCones {
    vertices: RawBufferVec<[f32; 7]>,
    indices: RawBufferVec<u32>,
    views: Option<BindGroup>,
    /// By the view's entity in the render world.
    pipelines: EntityHashMap<CachedRenderPipelineId>,
}

impl Default for GpuCones {
    fn default() -> Self {
        Self {
            vertices: RawBufferVec::new(BufferUsages::VERTEX),
            indices: RawBufferVec::new(BufferUsages::INDEX),
            views: None,
            pipelines: default(),
        }
    }
}

fn prepare(
    (mut cones, mut gpu): (ResMut<GroundCones>, ResMut<GpuCones>),
    views: Query<(Entity, &ExtractedView, &Msaa), With<Camera3d>>,
    (device, queue, uniforms): (Res<RenderDevice>, Res<RenderQueue>, Res<ViewUniforms>),
    (cache, pipeline): (Res<PipelineCache>, Res<Pipeline>),
    mut known: ResMut<SpecializedRenderPipelines<Pipeline>>,
) {
    gpu.pipelines.clear();
    let Some(uniforms) = uniforms.uniforms.binding().filter(|_| !cones.indices.is_empty()) else {
        return;
    };
    core::mem::swap(gpu.vertices.values_mut(), &mut cones.vertices);
    core::mem::swap(gpu.indices.values_mut(), &mut cones.indices);
    gpu.vertices.write_buffer(&device, &queue);
    gpu.indices.write_buffer(&device, &queue);
    let layout = cache.get_bind_group_layout(&pipeline.layout);
    gpu.views = Some(device.create_bind_group(
        "sight_ground",
        &layout,
        &BindGroupEntries::single(uniforms),
    ));
    gpu.pipelines.extend(views.iter().map(|(entity, view, msaa)| {
        (entity, known.specialize(&cache, &pipeline, (view.target_format, msaa.samples())))
    }));
}

fn draw(
    view: ViewQuery<(
        (&ExtractedView, &ExtractedCamera, Option<&MainPassResolutionOverride>),
        (&ViewTarget, &ViewDepthTexture, &ViewUniformOffset),
    )>,
    (cones, gpu, cache): (Res<GroundCones>, Res<GpuCones>, Res<PipelineCache>),
    mut context: RenderContext,
) {
    let pipeline = gpu.pipelines.get(&view.entity()).and_then(|id| cache.get_render_pipeline(*id));
    let ((view, camera, resolution), (target, depth, uniform)) = view.into_inner();
    let stretches = cones.cameras.get(&view.retained_view_entity.main_entity.id());
    let (Some(pipeline), Some(stretches), Some(views), Some(vertices), Some(indices)) =
        (pipeline, stretches, &gpu.views, gpu.vertices.buffer(), gpu.indices.buffer())
    else {
        return;
    };
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("sight_ground"),
        color_attachments: &[Some(target.get_color_attachment())],
        depth_stencil_attachment: Some(depth.get_attachment(StoreOp::Store)),
        ..default()
    });
    if let Some(viewport) =
        Viewport::from_viewport_and_override(camera.viewport.as_ref(), resolution)
    {
        pass.set_camera_viewport(&viewport);
    }
    pass.set_render_pipeline(pipeline);
    pass.set_bind_group(0, views, &[uniform.offset]);
    pass.set_vertex_buffer(0, vertices.slice(..));
    pass.set_index_buffer(indices.slice(..), IndexFormat::Uint32);
    stretches.iter().for_each(|stretch| pass.draw_indexed(stretch.clone(), 0, 0..1));
}
