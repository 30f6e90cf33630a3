//! Splits a camera's transparent items into stretches that are drawn the same way.

use core::ops::Range;

use bevy::{
    core_pipeline::core_2d::{AlphaMask2d, Opaque2d, Transparent2d},
    ecs::entity::EntityHashMap,
    math::FloatOrd,
    prelude::*,
    render::{
        Render, RenderSystems,
        mesh::RenderMesh,
        render_asset::RenderAssets,
        render_phase::*,
        renderer::ViewQuery,
        sync_world::MainEntity,
        view::{ExtractedView, RenderVisibleEntities},
    },
    sprite_render::{
        DrawMesh2d, RenderMaterial2dInstances, RenderMesh2dInstances, SetMaterial2dBindGroup,
        SetMesh2dBindGroup, SetMesh2dViewBindGroup, SpecializedMaterial2dPipelineCache,
    },
};

use crate::render::shading::frame::{CameraPlan, Frame};

pub(super) fn build(app: &mut bevy::app::SubApp) {
    let unbin = unbin_opaque_meshes
        .in_set(RenderSystems::Queue)
        .after(RenderSystems::QueueMeshes)
        .before(RenderSystems::QueueSweep);
    let split = split.after(RenderSystems::PhaseSort).before(RenderSystems::Prepare);
    app.init_resource::<Splits>()
        .init_resource::<Lent>()
        .add_render_command::<Transparent2d, DrawColorMesh>()
        .add_systems(Render, (unbin, split).ambiguous_with_all());
}

/// When an item is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Order {
    BeforeLight,
    BeforeFog,
    Last,
}

/// Consecutive transparent items that are drawn the same way.
pub(super) struct Stretch {
    pub items: Range<usize>,
    pub order: Order,
    pub is_seen_only: bool,
}

/// The stretches of each camera, by its entity in the main world.
#[derive(Resource, Default)]
pub(super) struct Splits(pub EntityHashMap<Vec<Stretch>>);

/// Holds the current camera's transparent items during Bevy's main pass, so that it skips them.
#[derive(Resource, Default)]
pub(super) struct Lent(pub SortedRenderPhase<Transparent2d>);

pub(super) fn camera_of(view: &ExtractedView) -> Entity {
    view.retained_view_entity.main_entity.id()
}

/// Swaps a camera's transparent items with [`Lent`]. It runs before the main pass to take them, and
/// again after they are drawn to give them back.
pub(super) fn lend(
    view: ViewQuery<&ExtractedView>,
    splits: Res<Splits>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    mut lent: ResMut<Lent>,
) {
    let view = view.into_inner();
    if let Some(phase) = phases
        .get_mut(&view.retained_view_entity)
        .filter(|_| splits.0.contains_key(&camera_of(view)))
    {
        core::mem::swap(phase, &mut lent.0);
    }
}

fn split(
    frame: Res<Frame>,
    mut splits: ResMut<Splits>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
) {
    splits.0.clear();
    for (view, phase) in phases.iter_mut() {
        if let Some(plan) = frame.cameras.get(&view.main_entity.id()) {
            splits.0.insert(view.main_entity.id(), split_phase(plan, phase));
        }
    }
}

fn split_phase(plan: &CameraPlan, phase: &mut SortedRenderPhase<Transparent2d>) -> Vec<Stretch> {
    let class = |item: &Transparent2d| match plan
        .treatments
        .get(&item.main_entity().id())
        .copied()
        .unwrap_or_default()
    {
        // Bevy gives gizmos an infinite sort key.
        _ if item.sort_key.0 == f32::INFINITY => (Order::Last, false),
        treatment if treatment.is_unlit => (Order::BeforeFog, treatment.is_seen_only),
        treatment => (Order::BeforeLight, treatment.is_seen_only),
    };
    let mut items: Vec<_> =
        phase.items.drain(..).map(|(key, item)| (class(&item), key, item)).collect();
    items.sort_by_key(|((order, _), ..)| *order);

    let mut stretches = Vec::<Stretch>::new();
    for ((order, is_seen_only), key, item) in items {
        if stretches
            .last()
            .is_none_or(|last| (last.order, last.is_seen_only) != (order, is_seen_only))
        {
            // Insert an empty item that is neither a sprite nor a mesh, so that Bevy does not batch
            // across the start of this stretch.
            let entity = (
                Entity::from_raw_u32(stretches.len() as u32).unwrap_or(Entity::PLACEHOLDER),
                MainEntity::from(Entity::PLACEHOLDER),
            );
            let (extra_index, extracted_index) = (PhaseItemExtraIndex::None, usize::MAX);
            phase.add_transient(Transparent2d {
                entity,
                batch_range: 0..0,
                extra_index,
                extracted_index,
                ..item
            });
            stretches.push(Stretch {
                items: phase.items.len()..phase.items.len(),
                order,
                is_seen_only,
            });
        }
        phase.items.insert(key, item);
        stretches.last_mut().into_iter().for_each(|stretch| stretch.items.end += 1);
    }
    stretches
}

type DrawColorMesh = (
    SetItemPipeline,
    SetMesh2dViewBindGroup<0>,
    SetMesh2dBindGroup<1>,
    SetMaterial2dBindGroup<ColorMaterial, 2>,
    DrawMesh2d,
);

/// Moves opaque meshes on unlit or seen-only layers into the transparent phase. Bevy would
/// otherwise draw them first, all together, where they cannot be treated separately.
fn unbin_opaque_meshes(
    frame: Res<Frame>,
    views: Query<(&ExtractedView, &RenderVisibleEntities)>,
    (mut opaque, mut masked, mut transparent): (
        ResMut<ViewBinnedRenderPhases<Opaque2d>>,
        ResMut<ViewBinnedRenderPhases<AlphaMask2d>>,
        ResMut<ViewSortedRenderPhases<Transparent2d>>,
    ),
    (instances, meshes): (Res<RenderMesh2dInstances>, Res<RenderAssets<RenderMesh>>),
    (colored, pipelines): (
        Res<RenderMaterial2dInstances<ColorMaterial>>,
        Res<SpecializedMaterial2dPipelineCache<ColorMaterial>>,
    ),
    draw_functions: Res<DrawFunctions<Transparent2d>>,
) {
    for (view, visible) in &views {
        let (id, plan) = (view.retained_view_entity, frame.cameras.get(&camera_of(view)));
        let (Some(plan), Some(visible), Some(transparent)) =
            (plan, visible.get::<Mesh2d>(), transparent.get_mut(&id))
        else {
            continue;
        };
        for (_, &entity) in visible.iter_visible().take_while(|_| !plan.treatments.is_empty()) {
            let Some(treatment) = plan
                .treatments
                .get(&entity.id())
                .filter(|_| !transparent.items.contains_key(&(Entity::PLACEHOLDER, entity)))
            else {
                continue;
            };
            let is_colored = colored.contains_key(&entity);
            // Only a mesh with a `ColorMaterial` can be moved. A seen-only mesh with another
            // material is not drawn at all, so that it is never revealed.
            if is_colored || treatment.is_seen_only {
                opaque.get_mut(&id).into_iter().for_each(|phase| phase.remove(entity));
                masked.get_mut(&id).into_iter().for_each(|phase| phase.remove(entity));
            }
            let pipeline = pipelines
                .get(&id.main_entity)
                .and_then(|pipelines| pipelines.get(&entity))
                .filter(|_| is_colored);
            if let Some((&pipeline, instance)) = pipeline.zip(instances.get(&entity))
                && let Some(mesh) = meshes.get(instance.mesh_asset_id)
            {
                transparent.add_retained(Transparent2d {
                    entity: (Entity::PLACEHOLDER, entity),
                    draw_function: draw_functions.read().id::<DrawColorMesh>(),
                    pipeline,
                    sort_key: FloatOrd(instance.transforms.world_from_local.translation.z),
                    batch_range: 0..1,
                    extra_index: PhaseItemExtraIndex::None,
                    extracted_index: usize::MAX,
                    indexed: mesh.indexed(),
                });
            }
        }
    }
}
