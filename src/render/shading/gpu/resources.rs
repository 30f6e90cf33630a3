//! The frame's buffers, textures and bind groups on the GPU.

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    image::ToExtents,
    platform::collections::HashMap,
    prelude::*,
    render::{
        render_asset::RenderAssets,
        render_phase::TrackedRenderPass,
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
        texture::{CachedTexture, FallbackImage, GpuImage, TextureCache},
    },
};

use super::pipelines::{Key, Specializer};
use crate::render::shading::frame::{Draw, Frame, Job, Uses};

/// The width of the table's texture: the most that WebGL2 promises.
pub(super) const TABLE_WIDTH: usize = 2048;

pub(super) const READ_AND_DRAWN: TextureUsages =
    TextureUsages::RENDER_ATTACHMENT.union(TextureUsages::TEXTURE_BINDING);

#[derive(Resource)]
pub(super) struct GpuFrame {
    vertices: RawBufferVec<[u32; 4]>,
    indices: RawBufferVec<u32>,
    /// There is none if nothing can be drawn.
    table: Option<TextureView>,
    /// For each pair of images in use: their bind group, and whether they are arrays.
    images: HashMap<[AssetId<Image>; 2], Option<(BindGroup, bool)>>,
    /// One for each map of the frame, unless it cannot be drawn.
    pub maps: Vec<Option<super::maps::GpuMap>>,
    /// The two textures of each kept map: this frame's, and the last one's.
    pub kept: EntityHashMap<(UVec2, [TextureView; 2])>,
}

impl Default for GpuFrame {
    fn default() -> Self {
        let (table, images, maps, kept) = default();
        let (vertices, indices) =
            (RawBufferVec::new(BufferUsages::VERTEX), RawBufferVec::new(BufferUsages::INDEX));
        Self { vertices, indices, table, images, maps, kept }
    }
}

/// A texture to draw to.
pub(super) struct Canvas {
    pub view: TextureView,
    /// With antialiasing, the texture that is drawn to and then resolved into `view`.
    pub multisampled: Option<TextureView>,
}

impl Canvas {
    pub fn cleared_to(&self, color: LinearRgba) -> RenderPassColorAttachment<'_> {
        RenderPassColorAttachment {
            view: self.multisampled.as_ref().unwrap_or(&self.view),
            depth_slice: None,
            resolve_target: self.multisampled.as_ref().map(|_| &*self.view),
            ops: Operations { load: LoadOp::Clear(color.into()), store: StoreOp::Store },
        }
    }
}

/// A [`Draw`], ready to be made.
pub(super) struct GpuDraw {
    draw: Draw,
    /// One that suits it, and one that does for any draw of its job, and so is likely to be ready first.
    pipelines: [CachedRenderPipelineId; 2],
    record: u32,
    images: Option<BindGroup>,
}

/// Makes what the frame needs.
#[derive(SystemParam)]
pub(super) struct Workshop<'w> {
    pub gpu: ResMut<'w, GpuFrame>,
    pub device: Res<'w, RenderDevice>,
    pub images: Res<'w, RenderAssets<GpuImage>>,
    pub specializer: Specializer<'w>,
    queue: Res<'w, RenderQueue>,
    textures: ResMut<'w, TextureCache>,
    fallback: Res<'w, FallbackImage>,
}

pub(super) fn descriptor(
    size: UVec2,
    format: TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> TextureDescriptor<'static> {
    let (label, size, dimension) = (Some("sight"), size.to_extents(), TextureDimension::D2);
    TextureDescriptor {
        label,
        size,
        mip_level_count: 1,
        sample_count,
        dimension,
        format,
        usage,
        view_formats: &[],
    }
}

impl Workshop<'_> {
    /// Gets a texture from the cache, which reuses it across frames while its descriptor is unchanged.
    pub fn texture(
        &mut self,
        size: UVec2,
        format: TextureFormat,
        samples: u32,
        usage: TextureUsages,
    ) -> CachedTexture {
        self.textures.get(&self.device, descriptor(size, format, samples, usage))
    }

    pub fn canvas(&mut self, size: UVec2, format: TextureFormat, samples: u32) -> Canvas {
        let multisampled = (samples > 1).then(|| {
            self.texture(size, format, samples, TextureUsages::RENDER_ATTACHMENT).default_view
        });
        Canvas { view: self.texture(size, format, 1, READ_AND_DRAWN).default_view, multisampled }
    }

    pub fn upload(&mut self, Frame { vertices, indices, table, maps, cameras }: &mut Frame) {
        let rows = table.0.len().div_ceil(TABLE_WIDTH) as u32;
        self.gpu.images.clear();
        self.gpu.table = None;
        if rows > self.device.limits().max_texture_dimension_2d {
            return error_once!(
                "Light and fog have more walls than this GPU can hold; give lights less range, or smaller sources."
            );
        } else if maps.is_empty() && cameras.is_empty() {
            return;
        }
        core::mem::swap(self.gpu.vertices.values_mut(), vertices);
        core::mem::swap(self.gpu.indices.values_mut(), indices);
        self.gpu.vertices.write_buffer(&self.device, &self.queue);
        self.gpu.indices.write_buffer(&self.device, &self.queue);

        table.0.resize(rows as usize * TABLE_WIDTH, [0; 4]);
        let (size, usage) = (
            uvec2(TABLE_WIDTH as u32, rows),
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        );
        let texture = self.texture(
            size.with_y(rows.next_power_of_two()),
            TextureFormat::Rgba32Uint,
            1,
            usage,
        );
        let layout = TexelCopyBufferLayout {
            bytes_per_row: Some(size_of::<[[u32; 4]; TABLE_WIDTH]>() as u32),
            ..default()
        };
        self.queue.write_texture(
            texture.texture.as_image_copy(),
            bytemuck::cast_slice(&table.0),
            layout,
            size.to_extents(),
        );
        self.gpu.table = Some(texture.default_view);
    }

    /// The bind group of the table and some pictures.
    pub fn inputs(&self, pictures: [Option<&TextureView>; 3]) -> Option<BindGroup> {
        let [first, second, third] =
            pictures.map(|it| it.unwrap_or(&self.fallback.d2.texture_view));
        let layout =
            self.specializer.cache.get_bind_group_layout(&self.specializer.pipelines.inputs);
        let entries =
            BindGroupEntries::sequential((self.gpu.table.as_ref()?, first, second, third));
        Some(self.device.create_bind_group("sight_inputs", &layout, &entries))
    }

    /// There is none while its images load. `record` is that of its map.
    pub fn draw(&mut self, draw: &Draw, key: Key, record: u32) -> Option<GpuDraw> {
        let images = match draw.images {
            Some(ids) => Some(self.bind_images(ids)?),
            None => None,
        };
        let (images, has_layers) = images.unzip();
        if has_layers == Some(true) && draw.job.draws_fans() {
            warn_once!(
                "A `LightTexture` is an array of images, so its light is not drawn; give it one image."
            );
            return None;
        }
        let own =
            if draw.job.draws_fans() || draw.job == Job::Compose { draw.uses } else { Uses::ALL };
        let pipelines = [own, Uses::ALL]
            .map(|uses| self.specializer.get(Key { job: draw.job, uses, has_layers, ..key }));
        Some(GpuDraw {
            draw: draw.clone(),
            pipelines,
            record: draw.record.unwrap_or(record),
            images,
        })
    }

    fn bind_images(&mut self, ids: [AssetId<Image>; 2]) -> Option<(BindGroup, bool)> {
        let Self { gpu, images, device, specializer, .. } = self;
        let bind = || {
            let pair @ [image, normals] = [images.get(ids[0])?, images.get(ids[1])?];
            let has_layers = pair.map(|it| {
                let dimension = it.texture_view_descriptor.as_ref().and_then(|view| view.dimension);
                dimension.map_or(it.texture_descriptor.array_layer_count() > 1, |it| {
                    it == TextureViewDimension::D2Array
                })
            });
            let is_usable = |it: &&GpuImage| {
                let kind = it.texture_descriptor.format.sample_type(None, Some(device.features()));
                kind == Some(TextureSampleType::Float { filterable: true })
                    && it.texture_descriptor.dimension == TextureDimension::D2
            };
            if has_layers[0] != has_layers[1] || !pair.iter().all(is_usable) {
                warn_once!(
                    "A `NormalMap` or a `LightTexture` cannot be read; give it a format that a sprite can have, and a normal map the layers of its own image."
                );
                return None;
            }
            let layout = specializer
                .cache
                .get_bind_group_layout(&specializer.pipelines.images[usize::from(has_layers[0])]);
            let entries = BindGroupEntries::sequential((
                &image.texture_view,
                &image.sampler,
                &normals.texture_view,
            ));
            Some((device.create_bind_group("sight_images", &layout, &entries), has_layers[0]))
        };
        gpu.images.entry(ids).or_insert_with(bind).clone()
    }
}

impl GpuDraw {
    pub fn pipeline<'a>(&self, cache: &'a PipelineCache) -> Option<&'a RenderPipeline> {
        self.pipelines.iter().find_map(|id| cache.get_render_pipeline(*id))
    }

    /// It does nothing until its pipeline has been compiled.
    pub fn make<'a>(
        &'a self,
        pass: &mut TrackedRenderPass<'a>,
        inputs: &'a BindGroup,
        world: &'a World,
    ) {
        let (gpu, range) = (world.resource::<GpuFrame>(), self.draw.range.clone());
        let Some(pipeline) = self.pipeline(world.resource()) else {
            return;
        };
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(0, inputs, &[]);
        self.images.iter().for_each(|images| pass.set_bind_group(1, images, &[]));
        if !self.draw.job.draws_fans() {
            pass.draw(range, self.record..self.record + 1);
        } else if let Some((vertices, indices)) = gpu.vertices.buffer().zip(gpu.indices.buffer()) {
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), IndexFormat::Uint32);
            pass.draw_indexed(range, 0, self.record..self.record + 1);
        }
    }
}
