//! The shadows that [partial](crate::geometry::partial) walls cast inside a region.

use core::f32::consts::TAU;

use bevy::math::{DVec2, Vec2, Vec3};

use super::Region;
use crate::geometry::{
    ConeEnd, Medium, Owner, WallStore,
    partial::{Partials, Patch},
    plane::{grown, winding_about, within_convex},
};

/// The angle between points of an arc, and what pushes its chords out to clear it.
const ARC_ANGLE: f32 = TAU / 128.0;
const ARC_SCALE: f64 = 1.0004;

/// An open cone has patches out to this many times as far as any partial wall, or as sight goes in smoke.
const HORIZON: f64 = 4096.0;

impl<O: Owner> Region<O> {
    /// The share of red, green and blue that reaches the eye from a point in world space. That is one
    /// where the region [contains](Self::contains) the point, unless it is behind glass, and zero elsewhere.
    pub fn transmission(&self, point: Vec2) -> Vec3 {
        if self.contains(point) { self.tint(point) } else { Vec3::ZERO }
    }

    /// What the glass alone lets through to a point in world space.
    #[inline]
    pub(crate) fn tint(&self, point: Vec2) -> Vec3 {
        if self.has_shadows() { self.partials.passage(self.offset(point)).tint } else { Vec3::ONE }
    }

    #[inline]
    pub(crate) fn has_shadows(&self) -> bool {
        !self.partials.is_empty()
    }

    pub(crate) fn partials(&self) -> &Partials<O> {
        &self.partials
    }

    /// Finds the partial walls that reach into its cones.
    pub(crate) fn find_shadows(&mut self, walls: &WallStore<O>) {
        if walls.has_partial_walls() && !self.is_empty() {
            let (mut partials, margin) = (core::mem::take(&mut self.partials), self.doubt.margin());
            let view = (self.eye.as_dvec2(), self.filter());
            partials.gather(walls, view, self.reach(), |area| self.may_touch(grown(area, margin)));
            self.partials = partials;
        }
    }

    /// Takes the partial walls of a region with the same eye.
    pub(crate) fn shade_as(&mut self, other: &Self) {
        self.partials.copy(&other.partials);
    }

    /// Convex pieces that together make up its cones.
    pub(crate) fn patches(&self) -> &[Patch] {
        self.patches.get_or_init(|| {
            let reach = self.partials.all().map(|wall| {
                let smoke = if let Medium::Smoke(distance) = wall.medium { distance } else { 0.0 };
                wall.ends[0].length().max(wall.ends[1].length()) + f64::from(smoke.min(1e30))
            });
            let (horizon, mut patches) = (HORIZON * reach.fold(1.0, f64::max), Vec::new());
            for cone in &self.cones {
                let scale = match cone.end {
                    ConeEnd::Wall(_) | ConeEnd::Bounds => 1.0,
                    ConeEnd::Range => ARC_SCALE,
                    ConeEnd::Open => horizon,
                };
                let mut rim = cone.precise_rim(ARC_ANGLE, 1.0).map(|point| point * scale);
                let mut first = rim.next().unwrap_or_default();
                rim.for_each(|last| {
                    self.partials.cut([core::mem::replace(&mut first, last), last], &mut patches)
                });
            }
            patches
        })
    }

    /// The patches in which nothing is seen.
    pub(crate) fn shadows(&self) -> impl Iterator<Item = &Patch> {
        let patches = if self.has_shadows() { self.patches() } else { &[] };
        patches.iter().filter(|patch| !patch.is_seen())
    }

    /// The parts of a segment that are in no shadow. Its ends are relative to the eye.
    pub(super) fn unshadowed_parts(
        &self,
        ends @ [a, b]: [DVec2; 2],
    ) -> impl Iterator<Item = [DVec2; 2]> {
        let least = f64::from(self.doubt.margin()).max(self.partials.slack());
        self.patches().iter().filter(|patch| patch.is_seen()).filter_map(move |patch| {
            let part = within_convex(ends, patch.sides())?.map(|share| a.lerp(b, share));
            // What only lies along the edge of a shadow is left to the line of sight.
            let is_seen = !self.partials.passage(part[0].midpoint(part[1])).is_hidden();
            (part[0].distance(part[1]) > least && is_seen).then_some(part)
        })
    }

    /// Whether the middle of any patch that is seen is a point that `holds` picks, relative to the eye.
    pub(super) fn has_patch_in(&self, holds: impl Fn(DVec2) -> bool) -> bool {
        self.patches().iter().filter(|patch| patch.is_seen()).any(|patch| {
            let middle = patch.corners.iter().sum::<DVec2>() / patch.corners.len() as f64;
            holds(middle) && self.contains((self.eye.as_dvec2() + middle).as_vec2())
        })
    }

    /// How many times some paths in world space wind round a point that is relative to the eye.
    pub(super) fn winding(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<[Vec2]>>,
        point: DVec2,
    ) -> i32 {
        let about = |[a, b]: &[Vec2; 2]| winding_about(point, self.offset(*a), self.offset(*b));
        paths.into_iter().map(|path| path.as_ref().array_windows().map(about).sum::<i32>()).sum()
    }
}
