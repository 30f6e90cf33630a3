//! Draws Bevy's items once more, each with a copy of its pipeline that is changed only in how it blends and
//! what it is tested against. So it works for any material and any renderer.

use bevy::{
    core_pipeline::core_2d::{
        AlphaMask2d, AlphaMask2dBinKey, Opaque2d, Opaque2dBinKey, Transparent2d,
    },
    ecs::entity::{EntityHashMap, EntityHashSet},
    platform::collections::HashMap,
    prelude::*,
    render::{render_phase::*, render_resource::*, view::ExtractedView},
};

use super::{
    batches::{Batch, Batches, Item, first_gizmo},
    camera_of,
    maps::PRECISE,
    pipelines::STENCILLED,
    resources::GpuDraw,
};
use crate::render::shading::frame::{CameraPlan, Foreseen, Frame};

/// What an item is drawn for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Role {
    /// A class's picture. If it is of another class, it adds no colour. If there is a stencil, it may be
    /// tested against that.
    Color { is_own: bool, is_tested: Option<bool> },
    /// It flattens the normals behind it.
    Flat,
}

impl Role {
    fn in_class(plan: &CameraPlan, batch: &Batch, class: usize) -> Self {
        let is_tested = plan.foreseen.seen_only.then_some(batch.treatment.is_seen_only);
        Self::Color { is_own: batch.treatment.class == class, is_tested }
    }
}

#[derive(Resource, Default)]
pub(super) struct Variants(HashMap<(CachedRenderPipelineId, Role), CachedRenderPipelineId>);

/// Makes the copies that each camera needs, or may come to.
pub(super) fn prepare(
    (frame, cache): (Res<Frame>, Res<PipelineCache>),
    views: Query<&ExtractedView>,
    (opaque, masked): (
        Res<ViewBinnedRenderPhases<Opaque2d>>,
        Res<ViewBinnedRenderPhases<AlphaMask2d>>,
    ),
    transparent: Res<ViewSortedRenderPhases<Transparent2d>>,
    mut variants: ResMut<Variants>,
) {
    for view in views {
        let Some(plan) = frame.cameras.get(&camera_of(view)) else { continue };
        let Foreseen { classes, seen_only, normals, .. } = plan.foreseen;
        let tests: &[_] = if seen_only { &[Some(false), Some(true)] } else { &[None] };
        let colors = tests
            .iter()
            .flat_map(|&is_tested| [true, false].map(|is_own| Role::Color { is_own, is_tested }));
        let is_needed = |role: &Role| match *role {
            Role::Color { is_own: true, is_tested: None } => false,
            Role::Color { is_own, .. } => is_own || classes,
            Role::Flat => normals,
        };
        let roles: Vec<_> = colors.chain([Role::Flat]).filter(is_needed).collect();
        if roles.is_empty() {
            continue;
        }

        let id = &view.retained_view_entity;
        let sorted =
            transparent.get(id).into_iter().flat_map(|it| it.items.values().take(first_gizmo(it)));
        let mut pipelines: Vec<_> = sorted.map(|item| item.pipeline).collect();
        pipelines.dedup();
        pipelines.extend(opaque.get(id).into_iter().flat_map(bin_keys).map(|key| key.pipeline));
        pipelines.extend(masked.get(id).into_iter().flat_map(bin_keys).map(|key| key.pipeline));
        // A pipeline has no descriptor to copy until it has been through the queue.
        let queued = cache.pipelines().count();
        for pipeline in pipelines.into_iter().filter(|it| it.id() < queued) {
            for &role in &roles {
                let copy = || variant(cache.get_render_pipeline_descriptor(pipeline).clone(), role);
                variants
                    .0
                    .entry((pipeline, role))
                    .or_insert_with(|| cache.queue_render_pipeline(copy()));
            }
        }
    }
}

fn bin_keys<P: BinnedPhaseItem>(phase: &BinnedRenderPhase<P>) -> impl Iterator<Item = &P::BinKey> {
    let meshes = phase.batchable_meshes.keys().chain(phase.unbatchable_meshes.keys());
    meshes.chain(phase.non_mesh_items.keys()).map(|(_, key)| key)
}

fn variant(mut pipeline: RenderPipelineDescriptor, role: Role) -> RenderPipelineDescriptor {
    let targets = pipeline.fragment.iter_mut().flat_map(|stage| stage.targets.iter_mut().flatten());
    for target in targets.filter(|_| !matches!(role, Role::Color { is_own: true, .. })) {
        let blend = &mut target.blend.get_or_insert(BlendState::REPLACE).color;
        match (blend.src_factor, blend.operation, role) {
            // What multiplies the picture multiplies each class of it.
            (BlendFactor::Dst, _, Role::Color { .. }) => {}
            (BlendFactor::Dst, ..) | (_, BlendOperation::Min | BlendOperation::Max, _) => {
                target.write_mask = ColorWrites::empty()
            }
            _ => blend.src_factor = BlendFactor::Zero,
        }
        if role == Role::Flat {
            target.format = PRECISE;
        }
    }
    match (role, &mut pipeline.depth_stencil) {
        (Role::Flat, _) => (pipeline.depth_stencil, pipeline.multisample) = default(),
        (Role::Color { is_tested: Some(is_tested), .. }, Some(state)) => {
            let compare =
                if is_tested { CompareFunction::NotEqual } else { CompareFunction::Always };
            let face = StencilFaceState { compare, ..StencilFaceState::IGNORE };
            state.format = STENCILLED;
            state.stencil = StencilState { front: face, back: face, read_mask: 1, write_mask: 0 };
        }
        _ => {}
    }
    pipeline
}

/// Draws one class of a camera's picture. The camera is given by its entities in both worlds.
pub(super) fn draw_class<'w>(
    pass: &mut TrackedRenderPass<'w>,
    world: &'w World,
    camera: (Entity, Entity),
    class: usize,
) {
    let plan = &world.resource::<Frame>().cameras[&camera.1];
    let batches = start(world, camera.1).iter();
    // What is transparent and behind all of a class's own would change nothing but the first one's alpha.
    let is_moot = |batch: &&Batch| {
        class > 0 && batch.treatment.class != class && matches!(batch.item, Item::Transparent(_))
    };
    for batch in batches.skip_while(is_moot) {
        batch.item.draw(pass, world, camera.0, Role::in_class(plan, batch, class));
    }
}

pub(super) fn draw_normals<'w>(
    pass: &mut TrackedRenderPass<'w>,
    world: &'w World,
    camera: (Entity, Entity),
    (normals, inputs): (&'w EntityHashMap<GpuDraw>, &'w BindGroup),
) {
    let (mut batches, mut drawn) = (Vec::from_iter(start(world, camera.1)), EntityHashSet::new());
    batches.sort_by(|a, b| a.z.total_cmp(&b.z));
    for batch in batches.into_iter().skip_while(|batch| batch.mapped.is_empty()) {
        if batch.mapped.is_empty() {
            batch.item.draw(pass, world, camera.0, Role::Flat);
        }
        // A tile map may have many items.
        let own = batch.mapped.iter().filter(|entity| drawn.insert(**entity));
        own.filter_map(|entity| normals.get(entity))
            .for_each(|draw| draw.make(pass, inputs, world));
    }
}

/// Readies Bevy's draw functions, and returns a camera's batches.
fn start(world: &World, camera: Entity) -> &[Batch] {
    world.resource::<DrawFunctions<Opaque2d>>().write().prepare(world);
    world.resource::<DrawFunctions<AlphaMask2d>>().write().prepare(world);
    world.resource::<DrawFunctions<Transparent2d>>().write().prepare(world);
    world.resource::<Batches>().0.get(&camera).map_or(&[], |batches| batches)
}

impl Item {
    fn pipeline(&self, phase: &SortedRenderPhase<Transparent2d>) -> CachedRenderPipelineId {
        match self {
            Self::Opaque(item) => item.cached_pipeline(),
            Self::Masked(item) => item.cached_pipeline(),
            Self::Transparent(index) => phase.items[*index].pipeline,
        }
    }

    fn draw<'w>(
        &self,
        pass: &mut TrackedRenderPass<'w>,
        world: &'w World,
        view: Entity,
        role: Role,
    ) -> Option<()> {
        let phases = world.resource::<ViewSortedRenderPhases<Transparent2d>>();
        let phase = phases.get(&world.get::<ExtractedView>(view)?.retained_view_entity)?;
        let pipeline = match role {
            Role::Color { is_own: true, is_tested: None } => self.pipeline(phase),
            _ => *world.resource::<Variants>().0.get(&(self.pipeline(phase), role))?,
        };
        match self {
            Self::Opaque(it) => {
                let key = Opaque2dBinKey { pipeline, ..it.bin_key };
                draw(
                    pass,
                    world,
                    view,
                    Opaque2d::new(
                        it.batch_set_key,
                        key,
                        it.representative_entity,
                        it.batch_range.clone(),
                        it.extra_index(),
                    ),
                )
            }
            Self::Masked(it) => {
                let key = AlphaMask2dBinKey { pipeline, ..it.bin_key };
                draw(
                    pass,
                    world,
                    view,
                    AlphaMask2d::new(
                        it.batch_set_key,
                        key,
                        it.representative_entity,
                        it.batch_range.clone(),
                        it.extra_index(),
                    ),
                )
            }
            Self::Transparent(index) => {
                let it = &phase.items[*index];
                draw(
                    pass,
                    world,
                    view,
                    Transparent2d {
                        pipeline,
                        batch_range: it.batch_range.clone(),
                        extra_index: it.extra_index(),
                        ..*it
                    },
                )
            }
        }
    }
}

fn draw<'w, P: PhaseItem>(
    pass: &mut TrackedRenderPass<'w>,
    world: &'w World,
    view: Entity,
    item: P,
) -> Option<()> {
    let mut functions = world.resource::<DrawFunctions<P>>().write();
    let result = functions.get_mut(item.draw_function())?.draw(world, pass, view, &item);
    result.inspect_err(|error| error!("Drawing under light or fog failed: {error}")).ok()
}
