//! Finds the viewers that spot each target.
//!
//! The targets' boxes go into a BVH, and each viewer looks its region up in it. So the cost
//! follows the pairs that are near each other, and each region is read from memory once.

use bevy::{
    ecs::{batching::BatchingStrategy, query::QueryData},
    prelude::*,
    utils::Parallel,
};
use smallvec::SmallVec;

use super::{
    SeenTargets, SightTarget, Spotter,
    marks::{Kin, Mark, Marks, SecondLook},
};
use crate::{
    hierarchy::{Hierarchy, Relatives},
    light::{HasLightPlugin, NeedsLight, SightLight},
    occluder::Walls,
    plane::SightPlane,
    space::Spaces,
    viewer::{Bodies, Viewer, VisibleRegion},
};

/// The viewers that spot a target, in order. It is empty between runs.
#[derive(Component, Clone, Default)]
pub(super) struct InViewOf(pub SmallVec<[Entity; 4]>);

/// A viewer, and the roles that it has.
#[derive(QueryData)]
pub(super) struct Eye {
    entity: Entity,
    viewer: &'static Viewer,
    region: &'static VisibleRegion,
    seen: &'static SeenTargets,
    light: Option<&'static SightLight>,
    is_spotter: Has<Spotter>,
    needs_light: Option<&'static NeedsLight>,
    has_parent: Has<ChildOf>,
}

impl EyeItem<'_, '_> {
    fn spots(&self) -> bool {
        (self.light.is_none() || self.is_spotter) && self.viewer.target_layers != 0
    }

    fn looks_for(&self, mark: &Mark, relatives: &Relatives) -> bool {
        let descends = |from: Entity, entity| relatives.lineage(entity).any(|it| it == from);
        self.viewer.target_layers & mark.layers != 0
            && mark.entity != self.entity
            && !(mark.has_parent && descends(self.entity, mark.entity))
            && !(self.has_parent && descends(mark.entity, self.entity))
            && (!self.region.is_held() || self.seen.contains(&mark.entity))
    }
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Scratch {
    /// The index of a target in [`Marks`], and a viewer that has it in view.
    found: Vec<(usize, Entity)>,
    second_look: SecondLook,
}

pub(super) fn find_targets(
    (plane, spaces): (Res<SightPlane>, Spaces),
    bodies: Bodies,
    eyes: Query<Eye>,
    mut targets: Query<(Entity, &SightTarget, &GlobalTransform, Kin, &mut InViewOf)>,
    light_plugin: Option<Res<HasLightPlugin>>,
    mut marks: Local<Marks>,
    mut scratch: Local<Parallel<Scratch>>,
) {
    if targets.is_empty() || !eyes.iter().any(|eye| eye.spots()) {
        return;
    }
    marks.clear();
    let mut lists = Vec::with_capacity(targets.iter().len());
    for (entity, target, transform, kin, list) in &mut targets {
        marks.add(entity, target, (spaces.of(entity), plane.flatten(transform)), kin, &bodies);
        lists.push(list.into_inner());
    }
    marks.finish(eyes.iter().len());
    let mut search =
        Search { walls: &bodies.walls, eyes: &eyes, marks: &marks, lists, scratch: &mut scratch };

    let is_light_needed =
        light_plugin.is_some() && eyes.iter().any(|eye| eye.needs_light.is_some());
    let levels = is_light_needed.then(|| search.levels_of_light());
    search.fill_lists(
        |eye| eye.spots(),
        |eye, mark_index| {
            let light = eye.needs_light.zip(levels.as_ref());
            eye.looks_for(&marks.list[mark_index], &bodies.relatives)
                && light.is_none_or(|(least, levels)| levels[mark_index] >= least.0)
        },
    );
}

struct Search<'a, 'w, 's> {
    walls: &'a Walls,
    eyes: &'a Query<'w, 's, Eye>,
    marks: &'a Marks,
    /// One list for each target, in the order of `marks.list`.
    lists: Vec<&'a mut InViewOf>,
    scratch: &'a mut Parallel<Scratch>,
}

impl Search<'_, '_, '_> {
    /// Adds each viewer that `takes_part` to the list of each target that it `wants` and has in
    /// view.
    fn fill_lists(
        &mut self,
        takes_part: impl Fn(&EyeItem) -> bool + Sync,
        wants: impl Fn(&EyeItem, usize) -> bool + Sync,
    ) {
        let Self { walls, eyes, marks, lists, scratch } = self;
        eyes.par_iter().batching_strategy(BatchingStrategy::new().min_batch_size(4)).for_each_init(
            || scratch.borrow_local_mut(),
            |scratch, eye| {
                if !takes_part(&eye) {
                    return;
                }
                let index = &walls.of(eye.region.space()).index;
                marks.for_each_near(eye.region, |mark_index| {
                    if wants(&eye, mark_index)
                        && marks.is_in(
                            &marks.list[mark_index],
                            eye.region,
                            index,
                            &mut scratch.second_look,
                        )
                    {
                        scratch.found.push((mark_index, eye.entity));
                    }
                });
            },
        );
        for (mark_index, viewer) in scratch.iter_mut().flat_map(|scratch| scratch.found.drain(..)) {
            lists[mark_index].0.push(viewer);
        }
        lists.iter_mut().for_each(|list| list.0.sort_unstable());
    }

    /// For each target, the light level at its origin from all the lights that have it in view.
    fn levels_of_light(&mut self) -> Vec<f32> {
        self.fill_lists(|eye| eye.light.is_some(), |_, _| true);
        let level = |(list, mark): (&mut &mut InViewOf, &Mark)| {
            let lights = self.eyes.iter_many(list.0.drain(..));
            let falling = lights
                .filter_map(|eye| Some(eye.light?.unshadowed(eye.region.view(), mark.origin)));
            LinearRgba::from_vec3(falling.sum()).luminance()
        };
        self.lists.iter_mut().zip(&self.marks.list).map(level).collect()
    }
}
