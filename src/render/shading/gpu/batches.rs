//! Lists what Bevy draws for a camera, in batches whose entities are all treated alike.

use core::any::TypeId;

use bevy::{
    core_pipeline::core_2d::{AlphaMask2d, Opaque2d, Transparent2d},
    ecs::{entity::EntityHashMap, system::StaticSystemParam},
    prelude::*,
    render::{
        batching::{GetBatchData, GetFullBatchData, no_gpu_preprocessing::BatchedInstanceBuffer},
        render_phase::*,
        sync_world::MainEntity,
        view::{ExtractedView, RenderVisibleEntities},
    },
    sprite_render::{Mesh2dPipeline, Mesh2dUniform, RenderMesh2dInstances},
};

use super::camera_of;
use crate::render::shading::frame::{CameraPlan, Frame, Treatment};

/// The batches of each camera that needs them, by its entity in the main world, in the order of drawing.
#[derive(Resource, Default)]
pub(super) struct Batches(pub EntityHashMap<Vec<Batch>>);

pub(super) struct Batch {
    pub item: Item,
    pub treatment: Treatment,
    /// Its entities, if they have normal maps.
    pub mapped: Vec<Entity>,
    pub z: f32,
}

pub(super) enum Item {
    Opaque(Opaque2d),
    Masked(AlphaMask2d),
    /// By its place in Bevy's phase.
    Transparent(usize),
}

impl CameraPlan {
    fn needs_batches(&self) -> bool {
        !self.is_plain() || !self.normals.is_empty()
    }

    /// Entities may share a batch only if this is the same.
    fn batch_key(&self, entity: Entity) -> (Treatment, bool) {
        (self.treatment(entity), self.normals.contains_key(&entity))
    }
}

/// Where the gizmos start. Bevy gives them an infinite sort key.
pub(super) fn first_gizmo(phase: &SortedRenderPhase<Transparent2d>) -> usize {
    phase.items.partition_point(|_, item| item.sort_key.0 < f32::INFINITY)
}

/// Finds the entity in the main world that an item draws.
struct Owners(EntityHashMap<Entity>);

impl Owners {
    fn new(visible: &RenderVisibleEntities) -> Self {
        let own = [TypeId::of::<Sprite>(), TypeId::of::<Mesh2d>()];
        let others = visible.classes.iter().filter(|(class, _)| !own.contains(class));
        Self(
            others
                .flat_map(|(_, class)| class.iter_visible())
                .map(|(render, main)| (*render, main.id()))
                .collect(),
        )
    }

    fn of(&self, item: &Transparent2d) -> Entity {
        // A renderer that draws an entity in parts, as `bevy_ecs_tilemap` does, may give each the entity's twin in
        // the render world as its owner.
        let is_part = item.extracted_index == usize::MAX
            && item.entity() != Entity::PLACEHOLDER
            && !self.0.contains_key(&item.entity());
        let named = item.main_entity().id();
        self.0.get(&named).filter(|_| is_part).copied().unwrap_or(named)
    }
}

/// Puts an empty item between each two that must not share a batch. Bevy drops those after the frame.
pub(super) fn separate(
    frame: Res<Frame>,
    views: Query<(&ExtractedView, &RenderVisibleEntities)>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    mut batches: ResMut<Batches>,
) {
    batches.0.clear();
    for (view, visible) in views {
        let plan = frame.cameras.get(&camera_of(view)).filter(|plan| plan.needs_batches());
        let Some((plan, phase)) = plan.zip(phases.get_mut(&view.retained_view_entity)) else {
            continue;
        };
        let (owners, gizmos, mut last) = (Owners::new(visible), first_gizmo(phase), None);
        let items: Vec<_> = phase.items.drain(..).collect();
        for (index, (key, item)) in items.into_iter().enumerate() {
            // Normals are drawn in the order of z, so no batch may straddle an opaque mesh that has them.
            let behind = plan.normal_depths.partition_point(|z| *z <= item.sort_key.0);
            let kind = (plan.batch_key(owners.of(&item)), behind);
            if last.replace(kind).is_some_and(|last| last != kind) && index < gizmos {
                let entity = Entity::from_raw_u32(index as u32).unwrap_or(Entity::PLACEHOLDER);
                let (extra_index, extracted_index) = (PhaseItemExtraIndex::None, usize::MAX);
                let entity = (entity, MainEntity::from(Entity::PLACEHOLDER));
                phase.add_transient(Transparent2d {
                    entity,
                    batch_range: 0..0,
                    extra_index,
                    extracted_index,
                    ..item
                });
            }
            phase.items.insert(key, item);
        }
    }
}

/// Lists the opaque batches. Bevy keeps its own to itself, so each mesh's numbers are uploaded once more.
pub(super) fn list_opaque(
    frame: Res<Frame>,
    views: Query<&ExtractedView>,
    (opaque, masked): (
        Res<ViewBinnedRenderPhases<Opaque2d>>,
        Res<ViewBinnedRenderPhases<AlphaMask2d>>,
    ),
    meshes: StaticSystemParam<<Mesh2dPipeline as GetBatchData>::Param>,
    (instances, mut buffer): (
        Res<RenderMesh2dInstances>,
        ResMut<BatchedInstanceBuffer<Mesh2dUniform>>,
    ),
    mut batches: ResMut<Batches>,
) {
    for view in views {
        let Some(plan) = frame.cameras.get(&camera_of(view)).filter(|plan| plan.needs_batches())
        else {
            continue;
        };
        let mut lister = Lister {
            plan,
            numbers: &|mesh| Mesh2dPipeline::get_binned_batch_data(&meshes, mesh),
            instances: &instances,
            buffer: &mut buffer,
            batches: Vec::new(),
        };
        lister.add_bins(opaque.get(&view.retained_view_entity), Item::Opaque);
        lister.add_bins(masked.get(&view.retained_view_entity), Item::Masked);
        batches.0.insert(camera_of(view), lister.batches);
    }
}

/// Adds the transparent batches, once Bevy has made them.
pub(super) fn list_transparent(
    frame: Res<Frame>,
    views: Query<(&ExtractedView, &RenderVisibleEntities)>,
    phases: Res<ViewSortedRenderPhases<Transparent2d>>,
    mut batches: ResMut<Batches>,
) {
    for (view, visible) in views {
        let (camera, phase) = (camera_of(view), phases.get(&view.retained_view_entity));
        let (Some(plan), Some(batches), Some(phase)) =
            (frame.cameras.get(&camera), batches.0.get_mut(&camera), phase)
        else {
            continue;
        };
        let (owners, end, mut index) = (Owners::new(visible), first_gizmo(phase), 0);
        while index < end {
            let (item, count) = (&phase.items[index], phase.items[index].batch_range.len());
            if count > 0 {
                let (treatment, is_mapped) = plan.batch_key(owners.of(item));
                let members =
                    phase.items.values().skip(index).take(if is_mapped { count } else { 0 });
                let mapped = members.map(|item| owners.of(item)).collect();
                batches.push(Batch {
                    item: Item::Transparent(index),
                    treatment,
                    mapped,
                    z: item.sort_key.0,
                });
            }
            index += count.max(1);
        }
    }
}

struct Lister<'a> {
    plan: &'a CameraPlan,
    numbers: &'a dyn Fn(MainEntity) -> Option<Mesh2dUniform>,
    instances: &'a RenderMesh2dInstances,
    buffer: &'a mut BatchedInstanceBuffer<Mesh2dUniform>,
    batches: Vec<Batch>,
}

impl Lister<'_> {
    fn add_bins<P: BinnedPhaseItem>(
        &mut self,
        phase: Option<&BinnedRenderPhase<P>>,
        wrap: fn(P) -> Item,
    ) {
        let Some(phase) = phase else { return };
        for (keys, bin) in &phase.batchable_meshes {
            self.add_bin(
                keys,
                bin.entities().keys().map(|main| (Entity::PLACEHOLDER, *main)),
                true,
                wrap,
            );
        }
        let alone = phase.unbatchable_meshes.iter().map(|(keys, bin)| (keys, &bin.entities));
        for (keys, entities) in
            alone.chain(phase.non_mesh_items.iter().map(|(keys, bin)| (keys, &bin.entities)))
        {
            self.add_bin(keys, entities.iter().map(|(main, render)| (*render, *main)), false, wrap);
        }
    }

    fn add_bin<P: BinnedPhaseItem>(
        &mut self,
        (set_key, bin_key): &(P::BatchSetKey, P::BinKey),
        entities: impl Iterator<Item = (Entity, MainEntity)>,
        may_batch: bool,
        wrap: fn(P) -> Item,
    ) {
        let mut open: Vec<(P, (Treatment, bool), f32)> = Vec::new();
        for entity @ (_, main) in entities {
            let instance = (self.numbers)(main).map(|data| self.buffer.push(data));
            if instance.is_none() && may_batch {
                continue;
            }
            let (index, offset) = instance.map_or((0, None), |it| (it.index, it.dynamic_offset));
            let (extra, key) =
                (PhaseItemExtraIndex::maybe_dynamic_offset(offset), self.plan.batch_key(main.id()));
            // Normals are drawn in the order of z, with no depth.
            let mesh = self.instances.get(&main).filter(|_| !self.plan.normals.is_empty());
            let z = mesh.map_or(0.0, |mesh| mesh.transforms.world_from_local.translation.z);
            match open.last_mut() {
                Some((last, last_key, last_z))
                    if may_batch
                        && !key.1
                        && (*last_key, *last_z, last.batch_range().end, &last.extra_index())
                            == (key, z, index, &extra) =>
                {
                    last.batch_range_mut().end += 1
                }
                _ => open.push((
                    P::new(set_key.clone(), bin_key.clone(), entity, index..index + 1, extra),
                    key,
                    z,
                )),
            }
        }
        self.batches.extend(open.into_iter().map(|(item, (treatment, is_mapped), z)| {
            let mapped = is_mapped.then(|| item.main_entity().id()).into_iter().collect();
            Batch { item: wrap(item), treatment, mapped, z }
        }));
    }
}
