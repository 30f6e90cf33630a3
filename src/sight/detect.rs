//! Finds the viewers that have each target in view.
//!
//! The regions' boxes go into a tree, and each target looks itself up in it. So the cost follows
//! the pairs that are near each other.

use bevy::{
    math::FloatOrd,
    prelude::*,
    tasks::{ComputeTaskPool, ParallelSliceMut, TaskPool},
    utils::Parallel,
};
use smallvec::SmallVec;

use super::{SightTarget, figure::Figure};
use crate::{
    Viewer, VisibleRegion,
    geometry::{MAX_COORDINATE, Outline, Region, Sweeper, Tree, WallIndex},
    occluder::Walls,
    plane::Planar,
    viewer::Bodies,
};

/// About this many regions stay in the processor's cache, in whatever order they are read.
const CACHED_REGIONS: usize = 128;
const TARGETS_PER_TASK: usize = 512;

/// The viewers whose regions a target is in, in order, each with whether it is still to be told.
/// It is empty between runs.
#[derive(Component, Clone, Default)]
pub(crate) struct InViewOf(pub SmallVec<[(Entity, bool); 4]>);

/// Puts a viewer in [`InViewOf`] even for targets that it does not look for, as a light must be.
#[derive(Component, Clone, Default)]
pub(crate) struct ReachesAll;

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Scratch {
    outlines: Vec<Outline>,
    body: Vec<Entity>,
    second_look: SecondLook,
}

pub(super) fn find_targets(
    walls: Res<Walls>,
    bodies: Bodies,
    viewers: Query<(Entity, &Viewer, Has<ReachesAll>, &VisibleRegion)>,
    mut targets: Query<(Entity, &SightTarget, &GlobalTransform, &mut InViewOf)>,
    scratch: Local<Parallel<Scratch>>,
) {
    if targets.is_empty() {
        return;
    }
    let lookers: Vec<_> = viewers
        .iter()
        .map(|(entity, viewer, reaches_all, region)| Looker {
            entity,
            layers: viewer.target_layers,
            reaches_all,
            eye: region.eye(),
            range: region.view().range,
            region,
        })
        .filter(|looker| (looker.layers != 0 || looker.reaches_all) && !looker.region.is_empty())
        .collect();
    let world = Rect::from_center_half_size(Vec2::ZERO, Vec2::splat(MAX_COORDINATE));
    let boxes: Vec<_> =
        lookers.iter().map(|looker| looker.region.bounds().intersect(world)).collect();
    let tree: Tree = boxes.iter().copied().collect();

    let find = |scratch: &mut Scratch, target: &mut Target| {
        let (entity, target, transform, ref mut in_view_of) = *target;
        let Scratch { outlines, body, second_look } = scratch;
        let figure =
            Figure::new(entity, target.shape, transform.planar(), &bodies.roster, outlines);
        body.clear();
        bodies.collect(&walls.index, entity, transform.position(), body);
        // A body may end a region well short of the target that is inside it.
        let area = figure.bounds();
        let search =
            body.iter().fold(area, |all, part| all.union(bodies.bounds(&walls.index, *part)));

        tree.for_each(search, |looker, _| {
            let looker = &lookers[looker as usize];
            let Looker { entity: viewer, layers, reaches_all, region, .. } = *looker;
            let looks = layers & target.layers != 0 && viewer != entity;
            let is_in = |region: &Region<Entity>| figure.is_in(region, area);
            if (looks || reaches_all)
                && !looker.falls_short_of(area)
                && (is_in(region)
                    || second_look.past(body, &walls.index, region, area).is_some_and(is_in))
            {
                in_view_of.0.push((viewer, looks));
            }
        });
        in_view_of.0.sort_unstable();
    };

    let mut targets: Vec<Target> = targets.iter_mut().collect();
    if lookers.len() > CACHED_REGIONS {
        // Strip by strip, so that one target finds in the cache the regions that the last one read.
        let strip = boxes.iter().map(Rect::height).sum::<f32>() / boxes.len() as f32;
        targets.sort_by_cached_key(|(_, _, transform, _)| {
            let Vec2 { x, y } = transform.position();
            ((y / strip) as i32, FloatOrd(x))
        });
    }
    let find_all = |_, targets: &mut [Target]| {
        let mut scratch = scratch.borrow_local_mut();
        targets.iter_mut().for_each(|target| find(&mut scratch, target));
    };
    let pool = ComputeTaskPool::get_or_init(TaskPool::default);
    if pool.thread_num() > 1 && targets.len() > TARGETS_PER_TASK {
        targets.par_chunk_map_mut(pool, TARGETS_PER_TASK, find_all);
    } else {
        find_all(0, &mut targets);
    }
}

type Target<'a> = (Entity, &'a SightTarget, &'a GlobalTransform, Mut<'a, InViewOf>);

#[derive(Clone, Copy)]
struct Looker<'a> {
    entity: Entity,
    layers: u32,
    reaches_all: bool,
    eye: Vec2,
    range: f32,
    region: &'a VisibleRegion,
}

impl Looker<'_> {
    /// Whether a box is out of range by more than any rounding.
    fn falls_short_of(&self, area: Rect) -> bool {
        let nearest = self.eye.max(area.min).min(area.max);
        nearest.as_dvec2().distance_squared(self.eye.as_dvec2())
            > f64::from(self.range).powi(2) * 1.001
    }
}

#[derive(Default)]
struct SecondLook {
    sweeper: Sweeper<Entity>,
    ignored: Vec<Entity>,
    region: Region<Entity>,
}

impl SecondLook {
    /// What a viewer would see toward `area` but for `body`, if the body is in its way there.
    fn past(
        &mut self,
        body: &[Entity],
        index: &WallIndex<Entity>,
        seen: &VisibleRegion,
        area: Rect,
    ) -> Option<&Region<Entity>> {
        if body.is_empty() || !seen.may_be_stopped_by(body, area) {
            return None;
        }
        self.ignored.clear();
        self.ignored.extend(seen.filter().ignored().iter().chain(body));
        let filter = seen.filter().with_ignored(&self.ignored);
        self.sweeper.sweep_toward(index, seen.view(), filter, Some(area), &mut self.region);
        Some(&self.region)
    }
}
