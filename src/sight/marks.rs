//! The targets as they stand in one run, and whether a region takes in one of them.

use core::ops::Range;

use bevy::{math::Affine2, platform::collections::HashMap, prelude::*};

use super::{
    SightTarget,
    figure::{Figure, Outlines},
};
use crate::{
    geometry::{Bvh, MAX_COORDINATE, Region, Screens, Sweeper, WallIndex, boxes_meet},
    occluder::Occluder,
    space::SightSpace,
    viewer::Bodies,
};

/// Up to this many viewers can each go through all targets sooner than a BVH is built.
const FEW_VIEWERS: usize = 32;

#[derive(Default)]
pub(super) struct Marks {
    pub list: Vec<Mark>,
    spaces: HashMap<SightSpace, Crowd>,
    outlines: Outlines,
    bodies: Vec<Entity>,
}

/// The targets of one space.
#[derive(Default)]
struct Crowd {
    /// Each one's index in the list, and a box round it and its body. The body counts, since a region
    /// may stop at it, short of the target.
    boxes: Vec<(usize, Rect)>,
    bvh: Option<Bvh>,
}

pub(super) struct Mark {
    pub entity: Entity,
    pub layers: u32,
    pub origin: Vec2,
    pub has_parent: bool,
    figure: Figure,
    /// The figure's own box.
    area: Rect,
    body: Range<usize>,
}

/// Whether an entity is an occluder, and whether it has a parent and children.
pub(super) type Kin = (Has<Occluder>, Has<ChildOf>, Has<Children>);

impl Marks {
    pub fn clear(&mut self) {
        self.list.clear();
        self.spaces.retain(|_, crowd| crowd.boxes.drain(..).len() > 0);
        self.outlines.clear();
        self.bodies.clear();
    }

    pub fn add(
        &mut self,
        entity: Entity,
        target: &SightTarget,
        (space, to_world): (SightSpace, Affine2),
        kin @ (_, has_parent, _): (bool, bool, bool),
        bodies: &Bodies,
    ) {
        let origin = to_world.translation;
        let figure =
            Figure::new(entity, target.shape, to_world, &bodies.registry, &mut self.outlines);
        let (area, start) = (figure.bounds(&self.outlines), self.bodies.len());
        if kin != (false, false, false) {
            bodies.collect(entity, space, origin, &mut self.bodies);
        }
        let body = start..self.bodies.len();
        let with_part = |all: Rect, part: &Entity| all.union(bodies.bounds(*part));
        let Rect { min, max } = self.bodies[body.clone()].iter().fold(area, with_part);
        // A box that is not finite would spoil those above it in the BVH.
        let finite = |corner: Vec2| {
            corner.map(|part| {
                if part.is_nan() { 0.0 } else { part.clamp(-MAX_COORDINATE, MAX_COORDINATE) }
            })
        };
        let boxes = &mut self.spaces.entry(space).or_default().boxes;
        boxes.push((self.list.len(), Rect { min: finite(min), max: finite(max) }));
        self.list.push(Mark {
            entity,
            layers: target.layers,
            origin,
            has_parent,
            figure,
            area,
            body,
        });
    }

    /// Gets ready to be searched by so many viewers.
    pub fn finish(&mut self, viewers: usize) {
        let is_worth_it = viewers > FEW_VIEWERS * self.spaces.len();
        for Crowd { boxes, bvh } in self.spaces.values_mut() {
            *bvh = is_worth_it.then(|| boxes.iter().map(|(_, area)| *area).collect());
        }
    }

    /// Visits the indices of the targets whose boxes reach into a region's, and into its range.
    pub fn for_each_near(&self, region: &Region<Entity>, mut visit: impl FnMut(usize)) {
        let Some(Crowd { boxes, bvh }) = self.spaces.get(&region.filter().space()) else { return };
        let (bounds, eye) = (region.reach(), region.eye());
        let range = f64::from(region.view().farthest());
        let mut check = |(index, area): (usize, Rect)| {
            let nearest = eye.max(area.min).min(area.max).as_dvec2();
            if nearest.distance_squared(eye.as_dvec2()) <= range * range {
                visit(index);
            }
        };
        match bvh {
            Some(bvh) => bvh.for_each(bounds, |at, _| check(boxes[at as usize])),
            None => boxes.iter().copied().filter(|it| boxes_meet(it.1, bounds)).for_each(check),
        }
    }

    /// Whether a target is in a region, or would be but for its own body.
    pub fn is_in(
        &self,
        mark: &Mark,
        region: &Region<Entity>,
        index: &WallIndex<Entity>,
        second_look: &mut SecondLook,
    ) -> bool {
        let body = &self.bodies[mark.body.clone()];
        let is_in = |region: &Region<Entity>| {
            let screens = || Screens::new(index, mark.origin, mark.area, region, body);
            mark.figure.is_in(region, mark.origin, mark.area, &self.outlines, screens)
        };
        is_in(region) || second_look.past(body, index, region, mark.area).is_some_and(is_in)
    }
}

#[derive(Default)]
pub(super) struct SecondLook {
    sweeper: Sweeper<Entity>,
    region: Region<Entity>,
}

impl SecondLook {
    /// What a viewer would see toward `area` but for `body`, if the body is in its way there.
    fn past(
        &mut self,
        body: &[Entity],
        index: &WallIndex<Entity>,
        seen: &Region<Entity>,
        area: Rect,
    ) -> Option<&Region<Entity>> {
        if body.is_empty() || !seen.may_be_stopped_by(body, area) {
            return None;
        }
        let filter = seen.filter().with_ignored(body);
        self.sweeper.sweep_toward(index, seen.view(), filter, Some(area), &mut self.region);
        Some(&self.region)
    }
}
