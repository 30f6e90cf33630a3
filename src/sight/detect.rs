//! Finds the viewers that have each target in view.
//!
//! The targets' boxes go into a tree, and each viewer looks its region up in it. So the cost
//! follows the pairs that are near each other, and each region is read from memory once.

use core::ops::Range;

use bevy::{ecs::batching::BatchingStrategy, prelude::*, utils::Parallel};
use smallvec::SmallVec;

use super::{
    SightTarget,
    figure::{Figure, Outlines},
};
use crate::{
    Occluder, Viewer, VisibleRegion,
    geometry::{MAX_COORDINATE, Region, Sweeper, Tree, WallIndex, boxes_meet},
    occluder::Walls,
    plane::Planar,
    viewer::Bodies,
};

/// Up to this many viewers can each go through all targets sooner than a tree is built.
const FEW_VIEWERS: usize = 32;

/// The viewers whose regions a target is in, in order, each with whether it is still to be told.
/// It is empty between runs.
#[derive(Component, Clone, Default)]
pub(crate) struct InViewOf(pub SmallVec<[(Entity, bool); 4]>);

/// Puts a viewer in [`InViewOf`] even for targets that it does not look for, as a light must be.
#[derive(Component, Clone, Default)]
pub(crate) struct ReachesAll;

/// The targets as they stand.
#[derive(Default)]
pub(super) struct Marks {
    list: Vec<Mark>,
    /// For each, a box round it and its body, which may end a region well short of it.
    boxes: Vec<Rect>,
    outlines: Outlines,
    bodies: Vec<Entity>,
}

struct Mark {
    entity: Entity,
    layers: u32,
    figure: Figure,
    /// The figure's own box.
    area: Rect,
    body: Range<usize>,
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Scratch {
    /// The place of a target, and an entry for its [`InViewOf`].
    found: Vec<(u32, (Entity, bool))>,
    second_look: SecondLook,
}

pub(super) fn find_targets(
    walls: Res<Walls>,
    bodies: Bodies,
    viewers: Query<(Entity, &Viewer, Has<ReachesAll>, &VisibleRegion)>,
    mut targets: Query<(Entity, &SightTarget, &GlobalTransform, MayHaveBody, &mut InViewOf)>,
    mut marks: Local<Marks>,
    mut scratch: Local<Parallel<Scratch>>,
) {
    if targets.is_empty() || viewers.is_empty() {
        return;
    }
    marks.clear();
    let mut lists: Vec<_> = targets
        .iter_mut()
        .map(|(entity, target, transform, kin, list)| {
            marks.add(
                entity,
                target,
                transform,
                kin != (false, false, false),
                &walls.index,
                &bodies,
            );
            list
        })
        .collect();
    let marks = &*marks;
    let tree: Option<Tree> =
        (viewers.iter().len() > FEW_VIEWERS).then(|| marks.boxes.iter().copied().collect());

    viewers.par_iter().batching_strategy(BatchingStrategy::new().min_batch_size(4)).for_each_init(
        || scratch.borrow_local_mut(),
        |scratch, (entity, viewer, reaches_all, region)| {
            if (viewer.target_layers == 0 && !reaches_all) || region.is_empty() {
                return;
            }
            marks.for_each_near(region, tree.as_ref(), |place, mark| {
                let looks = viewer.target_layers & mark.layers != 0 && mark.entity != entity;
                let is_in =
                    |region: &Region<Entity>| mark.figure.is_in(region, mark.area, &marks.outlines);
                let body = &marks.bodies[mark.body.clone()];
                if (looks || reaches_all)
                    && (is_in(region)
                        || scratch
                            .second_look
                            .past(body, &walls.index, region, mark.area)
                            .is_some_and(is_in))
                {
                    scratch.found.push((place, (entity, looks)));
                }
            });
        },
    );
    for (place, entry) in scratch.iter_mut().flat_map(|scratch| scratch.found.drain(..)) {
        lists[place as usize].0.push(entry);
    }
    lists.iter_mut().for_each(|list| list.0.sort_unstable());
}

type MayHaveBody = (Has<Occluder>, Has<ChildOf>, Has<Children>);

impl Marks {
    fn clear(&mut self) {
        self.list.clear();
        self.boxes.clear();
        self.outlines.clear();
        self.bodies.clear();
    }

    fn add(
        &mut self,
        entity: Entity,
        target: &SightTarget,
        transform: &GlobalTransform,
        may_have_body: bool,
        index: &WallIndex<Entity>,
        bodies: &Bodies,
    ) {
        let figure = Figure::new(
            entity,
            target.shape,
            transform.planar(),
            &bodies.roster,
            &mut self.outlines,
        );
        let (area, start) = (figure.bounds(&self.outlines), self.bodies.len());
        if may_have_body {
            bodies.collect(index, entity, transform.position(), &mut self.bodies);
        }
        let body = start..self.bodies.len();
        let with_part = |all: Rect, part: &Entity| all.union(bodies.bounds(index, *part));
        let Rect { min, max } = self.bodies[body.clone()].iter().fold(area, with_part);
        // A box that is not finite would spoil those above it in the tree.
        let finite = |corner: Vec2| {
            corner.map(|part| {
                if part.is_nan() { 0.0 } else { part.clamp(-MAX_COORDINATE, MAX_COORDINATE) }
            })
        };
        self.boxes.push(Rect { min: finite(min), max: finite(max) });
        self.list.push(Mark { entity, layers: target.layers, figure, area, body });
    }

    /// Visits the targets whose boxes reach into a region's, and that may be within its range.
    fn for_each_near(
        &self,
        region: &VisibleRegion,
        tree: Option<&Tree>,
        mut visit: impl FnMut(u32, &Mark),
    ) {
        let (bounds, eye) = (region.bounds(), region.eye());
        // With room for any rounding.
        let reach_squared = f64::from(region.view().range).powi(2) * 1.001;
        let mut check = |place: u32, area: Rect| {
            if eye.max(area.min).min(area.max).as_dvec2().distance_squared(eye.as_dvec2())
                <= reach_squared
            {
                visit(place, &self.list[place as usize]);
            }
        };
        match tree {
            Some(tree) => tree.for_each(bounds, check),
            None => (0..)
                .zip(&self.boxes)
                .filter(|(_, area)| boxes_meet(**area, bounds))
                .for_each(|(place, area)| check(place, *area)),
        }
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
