//! Uploads the frame, and draws its maps.

use bevy::{
    image::ToExtents,
    prelude::*,
    render::{
        render_asset::RenderAssets,
        render_resource::*,
        renderer::{RenderContext, RenderDevice, RenderQueue},
        texture::{CachedTexture, GpuImage, TextureCache},
    },
};

use super::pipelines::{Job, Specializer};
use crate::render::shading::frame::{Frame, MapKind, MapTarget};

/// The width of the table's texture: the most that WebGL2 promises.
const TABLE_WIDTH: usize = 2048;

#[derive(Resource)]
pub(super) struct GpuFrame {
    vertices: RawBufferVec<[u32; 3]>,
    indices: RawBufferVec<u32>,
    table: Option<BindGroup>,
    /// One for each map of the frame, unless its image cannot be drawn to.
    pub maps: Vec<Option<GpuMap>>,
}

impl Default for GpuFrame {
    fn default() -> Self {
        Self {
            vertices: RawBufferVec::new(BufferUsages::VERTEX),
            indices: RawBufferVec::new(BufferUsages::INDEX),
            table: None,
            maps: Vec::new(),
        }
    }
}

pub(super) struct GpuMap {
    view: TextureView,
    /// With antialiasing, the texture that is drawn to and then resolved into `view`.
    multisampled: Option<TextureView>,
    fans: CachedRenderPipelineId,
    memory: Option<CachedRenderPipelineId>,
    /// The bind group for drawing this map over a camera's picture. `None` for an image's map.
    pub reader: Option<BindGroup>,
}

impl GpuMap {
    pub fn is_ready(&self, cache: &PipelineCache) -> bool {
        self.memory.iter().chain([&self.fans]).all(|id| cache.get_render_pipeline(*id).is_some())
    }
}

/// Gets a texture from the cache, which reuses it across frames while its descriptor is unchanged.
pub(super) fn texture(
    cache: &mut TextureCache,
    device: &RenderDevice,
    size: UVec2,
    format: TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> CachedTexture {
    let (size, dimension) = (size.to_extents(), TextureDimension::D2);
    cache.get(
        device,
        TextureDescriptor {
            label: Some("sight"),
            size,
            mip_level_count: 1,
            sample_count,
            dimension,
            format,
            usage,
            view_formats: &[],
        },
    )
}

pub(super) fn prepare(
    frame: ResMut<Frame>,
    mut gpu: ResMut<GpuFrame>,
    (device, queue, images): (Res<RenderDevice>, Res<RenderQueue>, Res<RenderAssets<GpuImage>>),
    mut textures: ResMut<TextureCache>,
    mut specializer: Specializer,
) {
    let Frame { vertices, indices, data, maps, .. } = frame.into_inner();
    gpu.maps.clear();
    if maps.is_empty() {
        return;
    }
    core::mem::swap(gpu.vertices.values_mut(), vertices);
    core::mem::swap(gpu.indices.values_mut(), indices);
    gpu.vertices.write_buffer(&device, &queue);
    gpu.indices.write_buffer(&device, &queue);

    use TextureUsages as Usage;
    let rows = data.len().div_ceil(TABLE_WIDTH);
    data.resize(rows * TABLE_WIDTH, [0; 4]);
    let size = uvec2(TABLE_WIDTH as u32, rows as u32);
    let table = texture(
        &mut textures,
        &device,
        size.with_y(size.y.next_power_of_two()),
        TextureFormat::Rgba32Uint,
        1,
        Usage::TEXTURE_BINDING | Usage::COPY_DST,
    );
    let layout = TexelCopyBufferLayout {
        bytes_per_row: Some(size_of::<[[u32; 4]; TABLE_WIDTH]>() as u32),
        ..default()
    };
    queue.write_texture(
        table.texture.as_image_copy(),
        bytemuck::cast_slice(data),
        layout,
        size.to_extents(),
    );
    let [for_drawing, for_reading] =
        [&specializer.pipelines.table, &specializer.pipelines.table_and_map]
            .map(|layout| specializer.cache.get_bind_group_layout(layout));
    gpu.table = Some(device.create_bind_group(
        "sight_table",
        &for_drawing,
        &BindGroupEntries::single(&table.default_view),
    ));

    gpu.maps.extend(maps.iter().map(|map| {
        let (job, format) = match map.kind {
            MapKind::Light { .. } => (Job::Light, TextureFormat::Rgba16Float),
            MapKind::Vision => (Job::Sight, TextureFormat::Rgba8Unorm),
        };
        let (view, multisampled, reader, format) = match map.target {
            MapTarget::Viewport { size, is_antialiased } => {
                let mut view = |samples, usage| texture(&mut textures, &device, size, format, samples, usage).default_view;
                let resolved = view(1, Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING);
                let reader = device.create_bind_group("sight_map", &for_reading, &BindGroupEntries::sequential((&table.default_view, &resolved)));
                (resolved, is_antialiased.then(|| view(4, Usage::RENDER_ATTACHMENT)), Some(reader), format)
            }
            MapTarget::Image(id) => {
                let image = images.get(id)?;
                if !image.texture_descriptor.usage.contains(Usage::RENDER_ATTACHMENT) {
                    warn_once!("A `VisionTexture` has an image that is no render target; make it with `VisionTexture::new`.");
                    return None;
                }
                (image.texture_view.clone(), None, None, image.view_format())
            }
        };
        let mut pipeline = |job| specializer.get(job, format, if multisampled.is_some() { 4 } else { 1 });
        let (fans, memory) = (pipeline(job), (job == Job::Sight).then(|| pipeline(Job::Memory)));
        Some(GpuMap { view, multisampled, fans, memory, reader })
    }));
}

pub(super) fn draw(
    frame: Res<Frame>,
    gpu: Res<GpuFrame>,
    cache: Res<PipelineCache>,
    mut context: RenderContext,
) {
    for (map, target) in frame.maps.iter().zip(&gpu.maps) {
        let (Some(target), Some(table)) = (target, &gpu.table) else { continue };
        let clear =
            if let MapKind::Light { ambient } = map.kind { ambient } else { LinearRgba::BLACK };
        let attachment = RenderPassColorAttachment {
            view: target.multisampled.as_ref().unwrap_or(&target.view),
            depth_slice: None,
            resolve_target: target.multisampled.as_ref().map(|_| &*target.view),
            ops: Operations { load: LoadOp::Clear(clear.into()), store: StoreOp::Store },
        };
        let attachments = [Some(attachment)];
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("sight_map"),
            color_attachments: &attachments,
            ..default()
        });
        let instance = map.record..map.record + 1;
        pass.set_bind_group(0, table, &[]);
        if let Some(pipeline) = target.memory.and_then(|id| cache.get_render_pipeline(id)) {
            pass.set_render_pipeline(pipeline);
            map.memories.iter().for_each(|&record| pass.draw(0..6, record..record + 1));
        }
        if let (Some(pipeline), Some(vertices), Some(indices)) =
            (cache.get_render_pipeline(target.fans), gpu.vertices.buffer(), gpu.indices.buffer())
        {
            pass.set_render_pipeline(pipeline);
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), IndexFormat::Uint32);
            pass.draw_indexed(map.indices.clone(), 0, instance);
        }
    }
}
