//! The render pipelines: one for each pair of entry points in `shading.wgsl`.

use bevy::{
    asset::load_embedded_asset,
    core_pipeline::core_2d::CORE_2D_DEPTH_FORMAT,
    ecs::system::SystemParam,
    mesh::VertexBufferLayout,
    prelude::*,
    render::render_resource::{binding_types::texture_2d, *},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Job {
    /// Adds lights to a map.
    Light,
    /// Adds what a team sees to a map.
    Sight,
    /// Adds what a team has explored to a map.
    Memory,
    /// Multiplies a picture by a map of light.
    Multiply,
    /// Lays fog over a picture.
    Fog,
    /// Blocks, in a depth texture, what a team does not see.
    Mask,
}

#[derive(Resource)]
pub(super) struct Pipelines {
    shader: Handle<Shader>,
    /// The layout for drawing a map.
    pub table: BindGroupLayoutDescriptor,
    /// The layout for reading a map.
    pub table_and_map: BindGroupLayoutDescriptor,
}

pub(super) fn init(mut commands: Commands, assets: Res<AssetServer>) {
    let (table, map) = (
        texture_2d(TextureSampleType::Uint),
        texture_2d(TextureSampleType::Float { filterable: false }),
    );
    let stages = ShaderStages::VERTEX_FRAGMENT;
    commands.insert_resource(Pipelines {
        shader: load_embedded_asset!(&*assets, "shading.wgsl"),
        table: BindGroupLayoutDescriptor::new(
            "sight_table",
            &BindGroupLayoutEntries::single(stages, table),
        ),
        table_and_map: BindGroupLayoutDescriptor::new(
            "sight_map",
            &BindGroupLayoutEntries::sequential(stages, (table, map)),
        ),
    });
}

impl SpecializedRenderPipeline for Pipelines {
    /// The job, and the format and sample count of the target.
    type Key = (Job, TextureFormat, u32);

    fn specialize(&self, (job, format, samples): Self::Key) -> RenderPipelineDescriptor {
        use BlendFactor::{Dst, One, OneMinusSrcAlpha, Src};
        use BlendOperation::{Add, Max};
        let (vertex, fragment, src_factor, dst_factor, operation) = match job {
            Job::Light => ("fan_vertex", "light_fragment", One, One, Add),
            Job::Sight => ("fan_vertex", "sight_fragment", One, One, Max),
            Job::Memory => ("memory_vertex", "memory_fragment", One, One, Max),
            Job::Multiply => ("screen_vertex", "multiply_fragment", Dst, Src, Add),
            Job::Fog => ("screen_vertex", "fog_fragment", One, OneMinusSrcAlpha, Add),
            Job::Mask => ("screen_vertex", "mask_fragment", One, One, Add),
        };
        let blend = BlendComponent { src_factor, dst_factor, operation };
        let write_mask = match job {
            Job::Mask => ColorWrites::empty(),
            Job::Fog => ColorWrites::ALL,
            _ => ColorWrites::COLOR,
        };
        let fans = VertexBufferLayout::from_vertex_formats(
            VertexStepMode::Vertex,
            [VertexFormat::Float32x2, VertexFormat::Uint32],
        );
        RenderPipelineDescriptor {
            label: Some(fragment.into()),
            layout: vec![
                if vertex == "screen_vertex" { &self.table_and_map } else { &self.table }.clone(),
            ],
            vertex: VertexState {
                shader: self.shader.clone(),
                entry_point: Some(vertex.into()),
                buffers: (vertex == "fan_vertex").then_some(fans).into_iter().collect(),
                ..default()
            },
            fragment: Some(FragmentState {
                shader: self.shader.clone(),
                entry_point: Some(fragment.into()),
                targets: vec![Some(ColorTargetState {
                    format,
                    blend: Some(BlendState { color: blend, alpha: blend }),
                    write_mask,
                })],
                ..default()
            }),
            depth_stencil: (job == Job::Mask).then(|| DepthStencilState {
                format: CORE_2D_DEPTH_FORMAT,
                depth_write_enabled: Some(true),
                depth_compare: Some(CompareFunction::Always),
                stencil: default(),
                bias: default(),
            }),
            multisample: MultisampleState { count: samples, ..default() },
            ..default()
        }
    }
}

#[derive(SystemParam)]
pub(super) struct Specializer<'w> {
    pub cache: Res<'w, PipelineCache>,
    pub pipelines: Res<'w, Pipelines>,
    known: ResMut<'w, SpecializedRenderPipelines<Pipelines>>,
}

impl Specializer<'_> {
    pub fn get(&mut self, job: Job, format: TextureFormat, samples: u32) -> CachedRenderPipelineId {
        self.known.specialize(&self.cache, &self.pipelines, (job, format, samples))
    }
}
