//! The shadows that [partial](crate::geometry::partial) walls cast inside a region.

use core::f32::consts::TAU;

use bevy::math::{DVec2, Vec2, Vec3};

use super::Region;
use crate::geometry::{
    ConeEnd, Medium, Owner, Step, WallStore,
    partial::{PartialWall, Partials, Patch},
    plane::{grown, is_beside, nearest_on, winding_about, within_convex},
    trigonometry::unit_at,
};

/// The angle between points of an arc, and what pushes its chords out to clear it.
const ARC_ANGLE: f32 = TAU / 128.0;
const ARC_SCALE: f64 = 1.0004;

/// Two corners are on one ray if they are no more than this many radians apart.
const IN_LINE: f64 = 1e-12;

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
        if self.has_shadows() { self.passage(point).tint } else { Vec3::ONE }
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

    /// Convex pieces that together make up its cones. They take no notice of glass that can hide nothing.
    pub(crate) fn patches(&self) -> &[Patch] {
        self.patches.get_or_init(|| {
            let reach = self.partials.all().map(|wall| {
                let smoke = if let Medium::Smoke(distance) = wall.medium { distance } else { 0.0 };
                wall.ends[0].length().max(wall.ends[1].length()) + f64::from(smoke.min(1e30))
            });
            let (horizon, mut patches) = (HORIZON * reach.fold(1.0, f64::max), Vec::new());
            let can_hide = |wall: &&PartialWall<O>| !matches!(wall.medium, Medium::Glass(it) if it.min_element() > 0.0);
            let (walls, mut near) = (Vec::from_iter(self.partials.walls.iter().filter(can_hide)), Vec::<&PartialWall<O>>::new());
            for cone in &self.cones {
                let is_wide = cone.width() > Step::QUARTER;
                near.clear();
                near.extend(walls.iter().filter(|it| is_wide || !is_beside([cone.first, cone.last], it.ends)));
                let scale = match cone.end {
                    ConeEnd::Wall(_) | ConeEnd::Bounds => 1.0,
                    ConeEnd::Range => ARC_SCALE,
                    ConeEnd::Open => horizon,
                };
                let mut rim = cone.precise_rim(ARC_ANGLE, 1.0).map(|point| point * scale);
                let mut first = rim.next().unwrap_or_default();
                rim.for_each(|last| {
                    self.partials.cut([core::mem::replace(&mut first, last), last], near.iter().copied(), &mut patches)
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

    /// The sides of the shadows, less what two of them share along a ray from the eye.
    pub(crate) fn shadow_edges(&self) -> Vec<[DVec2; 2]> {
        let (mut edges, mut on_rays) = (Vec::new(), Vec::new());
        for side @ [a, b] in self.shadows().flat_map(Patch::sides).filter(|[a, b]| a != b) {
            match a.perp_dot(b).abs() <= IN_LINE * a.dot(b) {
                true => on_rays.extend(side.map(|end| (Step::of(a + b), end))),
                false => edges.push(side),
            }
        }
        on_rays.sort_by_key(|(step, _)| *step);
        for ray in on_rays.chunk_by_mut(|a, b| b.0 - a.0 <= Step(2)) {
            ray.sort_unstable_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()));
            edges.extend(ray.as_chunks().0.iter().map(|[near, far]| [near.1, far.1]));
        }
        edges
    }

    /// Convex pieces that cover a box relative to the eye, in its cones or not. There are none if no partial wall
    /// does anything there.
    pub(super) fn patches_over(&self, [min, max]: [DVec2; 2]) -> Vec<Patch> {
        let mut patches = Vec::new();
        if self.has_shadows() {
            // A little wider, so that what is on its edge is in a patch.
            let spare = (max - min).max_element() / 1024.0;
            let (min, max) = (min - spare, max + spare);
            let corners = [min, min.with_x(max.x), max, max.with_x(min.x), min];
            corners
                .array_windows()
                .for_each(|side| self.partials.cut(*side, &self.partials.walls, &mut patches));
        }
        if patches.iter().all(|patch| patch.share == Vec3::ONE) { Vec::new() } else { patches }
    }

    /// Whether any of a segment is in a cone, and in no shadow of the `patches` over it. Its ends are relative to
    /// the eye.
    pub(super) fn has_seen_part(&self, ends @ [a, b]: [DVec2; 2], patches: &[Patch]) -> bool {
        let least = f64::from(self.doubt.margin()).max(self.partials.slack);
        let is_seen_in = |patch: &Patch| {
            within_convex(ends, patch.sides()).is_some_and(|shares| {
                let [a, b] = shares.map(|share| a.lerp(b, share));
                // What only lies along the edge of a shadow is left to the line of sight.
                a.distance(b) > least
                    && self.overlaps_segment(a, b)
                    && !self.partials.passage(a.midpoint(b)).is_hidden()
            })
        };
        self.overlaps_segment(a, b)
            && (patches.is_empty() || patches.iter().filter(|it| it.is_seen()).any(is_seen_in))
    }

    /// Whether the middle of any patch is seen, and is a point that `holds` picks, relative to the eye.
    pub(super) fn sees_any(&self, patches: &[Patch], holds: impl Fn(DVec2) -> bool) -> bool {
        patches.iter().filter(|patch| patch.is_seen()).any(|patch| {
            let middle = patch.corners.iter().sum::<DVec2>() / patch.corners.len() as f64;
            holds(middle) && self.contains((self.eye.as_dvec2() + middle).as_vec2())
        })
    }

    /// Whether a circle whose rim is in a cone has any part that is in no shadow.
    pub(super) fn shows_circle(&self, center: DVec2, radius: f64) -> bool {
        let patches = self.patches_over([center - radius, center + radius]);
        let is_near = |[a, b]: [DVec2; 2]| nearest_on(a, b, center).distance(center) < radius;
        let (step, mut corner) = (unit_at(f64::from(TAU) / 64.0), DVec2::X * radius);
        let mut side = || {
            let first = corner;
            corner = step.rotate(first);
            [center + first, center + corner]
        };
        patches.is_empty()
            || (patches.iter().any(|patch| patch.is_seen() && patch.sides().any(is_near))
                && ((0..64).any(|_| self.has_seen_part(side(), &patches))
                    || self.sees_any(&patches, |point| point.distance(center) < radius)))
    }

    /// The owners of the partial walls that are seen.
    pub(super) fn partial_owners(&self) -> impl Iterator<Item = O> {
        let is_seen = |wall: &&PartialWall<O>| {
            let ends @ [a, b] = wall.ends.map(|end| end * (1.0 - 4.0 * wall.slack / end.length()));
            self.has_seen_part(ends, &self.patches_over([a.min(b), a.max(b)]))
        };
        self.partials.walls.iter().filter(is_seen).map(|wall| wall.owner)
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
