//! A target as it stands in the world, and whether a region takes it in.

use std::sync::OnceLock;

use bevy::{math::Affine2, prelude::*};
use smallvec::SmallVec;

use super::{TargetShape, figure::Figure};
use crate::{
    geometry::{Filter, Region, Screens, Sweeper, WallIndex},
    viewer::{Bodies, Body},
};

/// A target's figure, and the occluders that are its own body and so never hide it.
#[derive(Clone, Default)]
pub(crate) struct Silhouette {
    pub origin: Vec2,
    /// How far above the ground it is looked at.
    pub height: f32,
    figure: Figure,
    /// Whether the origin is a part of the figure, and so can tell which side of a wall that is on.
    holds_origin: bool,
    /// The figure's box.
    pub area: Rect,
    body: SmallVec<[Entity; 2]>,
    /// A box round figure and body. Of the walls that a region does not see, only those here matter.
    pub surroundings: Rect,
    /// Whether no wall but the body's is there.
    is_alone: OnceLock<bool>,
}

/// A place that is looked at, or that light falls on.
#[derive(Clone, Copy)]
pub(crate) struct Spot<'a> {
    pub point: Vec2,
    pub height: f32,
    /// The occluders that do not hide it.
    pub body: &'a [Entity],
}

impl<'a> Spot<'a> {
    pub fn on_ground(point: Vec2) -> Self {
        Self { point, height: 0.0, body: &[] }
    }

    /// The walls that may hide it from an eye with this filter.
    pub fn filter(self, eye: Filter<'a, Entity>) -> Filter<'a, Entity> {
        eye.with_ignored(self.body).with_heights(eye.heights()[0], self.height)
    }
}

/// The buffers for looking at a target past its body.
#[derive(Default)]
pub(crate) struct SecondLook {
    sweeper: Sweeper<Entity>,
    region: Region<Entity>,
    /// How many pairs its thread has tested.
    pub pairs: u32,
}

impl Silhouette {
    pub fn set(
        &mut self,
        entity: Entity,
        (shape, height): (TargetShape, f32),
        place: Affine2,
        body: &Body,
        bodies: &Bodies,
    ) {
        self.figure.set(entity, shape, place, &bodies.registry);
        (self.origin, self.height, self.area) = (place.translation, height, self.figure.bounds());
        self.holds_origin = self.figure.holds(self.origin);
        self.body.clear();
        self.body.extend(body.parts());
        self.surroundings =
            self.body.iter().fold(self.area, |all, part| all.union(bodies.bounds(*part)));
        self.is_alone.take();
    }

    /// Takes other walls to be near without looking, which is always safe. Round a large body, looking
    /// would cost more than it saves.
    pub fn assume_company(&mut self) {
        self.is_alone = false.into();
    }

    /// Whether no wall can matter to it but those that a region sees.
    pub fn is_bare_point(&self) -> bool {
        matches!(self.figure, Figure::Point(_)) && self.body.is_empty()
    }

    /// Whether any of it is in a region, or would be but for its own body.
    pub fn is_in(
        &self,
        region: &Region<Entity>,
        index: &WallIndex<Entity>,
        look: &mut SecondLook,
    ) -> bool {
        let Self { origin, figure, area, body, .. } = self;
        let is_in = |region| figure.is_in(region, *origin, *area, || self.screens(region, index));
        let is_raised = self.is_raised(region, index);
        if body.is_empty() && !is_raised {
            return is_in(region);
        }
        // What is lower than the eye is hidden by all that ends a cone.
        if body.is_empty()
            && self.height < region.filter().heights()[0]
            && !self.is_point()
            && !region.may_touch(*area)
        {
            return false;
        }
        // From the cheapest way of telling to the dearest.
        if self.holds_origin
            && !self.is_among_partials(region, index)
            && self.is_alone(index)
            && region.clearly_contains_past(body, *origin)
        {
            return true;
        }
        if is_raised {
            // Whatever sees the ground sees all above it.
            if self.holds_origin && region.contains(*origin) {
                return true;
            }
        } else if !region.may_be_stopped_by(body, *area) {
            return is_in(region);
        }
        let sees_origin = || {
            region.view().holds(*origin)
                && index.is_clear(region.eye(), *origin, self.filter(region))
        };
        match figure {
            Figure::Point(_) => sees_origin(),
            _ if self.holds_origin && (is_raised || !self.is_alone(index)) && sees_origin() => true,
            _ => is_in(self.past_body(region, index, look)),
        }
    }

    /// The share of its area that is in a region, or would be but for its own body. It is above zero
    /// just when it [is in](Self::is_in) the region.
    pub fn share_in(
        &self,
        region: &Region<Entity>,
        index: &WallIndex<Entity>,
        look: &mut SecondLook,
    ) -> f32 {
        if !self.is_in(region, index, look) {
            return 0.0;
        }
        let polygons = self.figure.polygons();
        if polygons.is_empty() {
            return self.glass_share(region, index);
        }
        let is_in_the_way =
            self.is_raised(region, index) || region.may_be_stopped_by(&self.body, self.area);
        let region = if is_in_the_way { self.past_body(region, index, look) } else { region };
        let screens = if self.holds_origin { self.screens(region, index) } else { default() };
        region.share_of(&polygons, self.area, &screens).map_or(1.0, |share| share.max(f32::EPSILON))
    }

    /// What the glass between a region's eye and its origin lets through.
    pub fn tint(&self, region: &Region<Entity>, index: &WallIndex<Entity>) -> Vec3 {
        index.tint(region.eye(), self.origin, self.filter(region))
    }

    fn glass_share(&self, region: &Region<Entity>, index: &WallIndex<Entity>) -> f32 {
        let tint = self.tint(region, index);
        if tint == Vec3::ONE {
            1.0
        } else {
            LinearRgba::from_vec3(tint).luminance().max(f32::EPSILON)
        }
    }

    pub fn is_point(&self) -> bool {
        matches!(self.figure, Figure::Point(_))
    }

    pub fn spot(&self) -> Spot<'_> {
        Spot { point: self.origin, height: self.height, body: &self.body }
    }

    /// Whether a partial wall may bear on the lines from a region's eye to it.
    fn is_among_partials(&self, region: &Region<Entity>, index: &WallIndex<Entity>) -> bool {
        index.has_partial_walls_in(self.surroundings.union_point(region.eye()), |_| true)
            || !region.partials().around.is_empty()
    }

    /// Whether it may be seen where the ground is not.
    #[inline]
    fn is_raised(&self, region: &Region<Entity>, index: &WallIndex<Entity>) -> bool {
        self.height > 0.0
            && (index.has_partial_walls_in(self.surroundings.union_point(region.eye()), |it| {
                it.top.is_finite()
            }) || region.partials().around.iter().any(|it| it.top.is_finite()))
    }

    fn filter<'a>(&'a self, seen: &'a Region<Entity>) -> Filter<'a, Entity> {
        self.spot().filter(seen.filter())
    }

    fn is_alone(&self, index: &WallIndex<Entity>) -> bool {
        let others = Filter::default().with_ignored(&self.body);
        *self.is_alone.get_or_init(|| !index.has_walls_in(self.surroundings, others))
    }

    fn screens(&self, region: &Region<Entity>, index: &WallIndex<Entity>) -> Screens {
        match self.is_alone(index) {
            true => Screens::default(),
            false => Screens::new(index, self.origin, self.area, region, &self.body),
        }
    }

    /// What a region's viewer would see toward the figure, at its height and but for its body.
    fn past_body<'a>(
        &self,
        seen: &Region<Entity>,
        index: &WallIndex<Entity>,
        look: &'a mut SecondLook,
    ) -> &'a Region<Entity> {
        let SecondLook { sweeper, region, .. } = look;
        let may_go_on = !self.is_among_partials(seen, index) && self.is_alone(index);
        if !(may_go_on && seen.open_past(&self.body, self.area, region)) {
            sweeper.sweep_toward(index, seen.view(), self.filter(seen), Some(self.area), region);
        }
        region
    }
}
