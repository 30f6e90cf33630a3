//! The render pipelines of our own shaders.

use bevy::{
    asset::load_embedded_asset,
    camera::CompositingSpace,
    ecs::system::SystemParam,
    mesh::VertexBufferLayout,
    prelude::*,
    render::render_resource::{
        binding_types::{sampler, texture_2d, texture_2d_array},
        *,
    },
    shader::ShaderDefVal,
};

use super::resources::TABLE_WIDTH;
use crate::render::shading::frame::{Job, Uses};

/// The depth texture of a camera that has seen-only entities.
pub(super) const STENCILLED: TextureFormat = TextureFormat::Depth24PlusStencil8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub job: Job,
    pub uses: Uses,
    pub format: TextureFormat,
    pub samples: u32,
    /// If it reads images, whether those are arrays.
    pub has_layers: Option<bool>,
    pub space: Option<CompositingSpace>,
}

impl Key {
    pub fn new(job: Job, format: TextureFormat, samples: u32) -> Self {
        Self { job, uses: Uses::ALL, format, samples, has_layers: None, space: None }
    }
}

#[derive(Resource)]
pub(super) struct Pipelines {
    fans: Handle<Shader>,
    memory: Handle<Shader>,
    faces: Handle<Shader>,
    quads: Handle<Shader>,
    compose: Handle<Shader>,
    /// The layout of the table and three pictures.
    pub inputs: BindGroupLayoutDescriptor,
    /// That of an image and its normal map, plain and as arrays.
    pub images: [BindGroupLayoutDescriptor; 2],
}

pub(super) fn init(mut commands: Commands, assets: Res<AssetServer>) {
    let (table, input) = (
        texture_2d(TextureSampleType::Uint),
        texture_2d(TextureSampleType::Float { filterable: false }),
    );
    let inputs = BindGroupLayoutEntries::sequential(
        ShaderStages::VERTEX_FRAGMENT,
        (table, input, input, input),
    );
    let filtered = TextureSampleType::Float { filterable: true };
    let images = [texture_2d(filtered), texture_2d_array(filtered)].map(|image| {
        let entries = (image, sampler(SamplerBindingType::Filtering), image);
        BindGroupLayoutDescriptor::new(
            "sight_images",
            &BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries),
        )
    });
    commands.insert_resource(Pipelines {
        fans: load_embedded_asset!(&*assets, "shaders/fans.wgsl"),
        memory: load_embedded_asset!(&*assets, "shaders/memory.wgsl"),
        faces: load_embedded_asset!(&*assets, "shaders/faces.wgsl"),
        quads: load_embedded_asset!(&*assets, "shaders/quads.wgsl"),
        compose: load_embedded_asset!(&*assets, "shaders/compose.wgsl"),
        inputs: BindGroupLayoutDescriptor::new("sight_inputs", &inputs),
        images,
    });
}

impl SpecializedRenderPipeline for Pipelines {
    type Key = Key;

    fn specialize(
        &self,
        Key { job, uses, format, samples, has_layers, space }: Key,
    ) -> RenderPipelineDescriptor {
        let both = |operation| BlendComponent {
            src_factor: BlendFactor::One,
            dst_factor: BlendFactor::One,
            operation,
        };
        let [sum, most] = [BlendOperation::Add, BlendOperation::Max].map(|it| Some(both(it)));
        let over = Some(BlendComponent::OVER);
        let (shader, entry_point, blend) = match job {
            Job::HardLight | Job::SoftLight => (&self.fans, "light", sum),
            Job::Sun => (&self.fans, "sun", sum),
            Job::Sight => (&self.fans, "sight", most),
            Job::Memory => (&self.memory, "fragment", most),
            Job::Faces => (&self.faces, "fragment", None),
            Job::Normals => (&self.quads, "normals", over),
            Job::Upright => (&self.quads, "upright", over),
            Job::Transition => (&self.compose, "transition", None),
            Job::Copy => (&self.compose, "copy", None),
            Job::Compose => (&self.compose, "compose", over),
            Job::Mask => (&self.compose, "mask", None),
        };
        let write_mask = if job == Job::Mask { ColorWrites::empty() } else { ColorWrites::ALL };
        let switches = [
            ("SOFT", job == Job::SoftLight),
            ("SHAPING", uses.shaping),
            ("BANDS", uses.bands),
            ("PARTIAL_WALLS", uses.partial_walls),
            ("INPUT", uses.input),
            ("IMAGES", has_layers.is_some()),
            ("LAYERS", has_layers == Some(true)),
            ("SRGB", space == Some(CompositingSpace::Srgb)),
            ("OKLAB", space == Some(CompositingSpace::Oklab)),
        ];
        let shader_defs: Vec<_> = switches
            .into_iter()
            .filter(|it| it.1)
            .map(|it| ShaderDefVal::from(it.0))
            .chain([ShaderDefVal::UInt("TABLE_WIDTH".into(), TABLE_WIDTH as u32)])
            .collect();
        let fans = VertexBufferLayout::from_vertex_formats(
            VertexStepMode::Vertex,
            [VertexFormat::Float32x2, VertexFormat::Uint32x2],
        );
        let images = has_layers.map(|it| self.images[usize::from(it)].clone());
        let marking = StencilFaceState {
            pass_op: StencilOperation::IncrementClamp,
            ..StencilFaceState::IGNORE
        };
        RenderPipelineDescriptor {
            label: Some(format!("sight_{job:?}").into()),
            layout: [self.inputs.clone()].into_iter().chain(images).collect(),
            vertex: VertexState {
                shader: shader.clone(),
                shader_defs: shader_defs.clone(),
                entry_point: Some("vertex".into()),
                buffers: job.draws_fans().then_some(fans).into_iter().collect(),
            },
            fragment: Some(FragmentState {
                shader: shader.clone(),
                shader_defs,
                entry_point: Some(entry_point.into()),
                targets: vec![Some(ColorTargetState {
                    format,
                    blend: blend.map(|it| BlendState { color: it, alpha: it }),
                    write_mask,
                })],
            }),
            depth_stencil: (job == Job::Mask).then(|| DepthStencilState {
                format: STENCILLED,
                depth_write_enabled: Some(false),
                depth_compare: Some(CompareFunction::Always),
                stencil: StencilState {
                    front: marking,
                    back: marking,
                    read_mask: 1,
                    write_mask: 1,
                },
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
    pub fn get(&mut self, key: Key) -> CachedRenderPipelineId {
        self.known.specialize(&self.cache, &self.pipelines, key)
    }
}
