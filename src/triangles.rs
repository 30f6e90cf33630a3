//! The triangles of a region.

use core::f32::consts::TAU;

use bevy::prelude::*;

use crate::geometry::{ConeEnd, Owner, Region};

/// The angle between points of an arc. On a radius of 1,000 pixels the chords stray by 0.3.
const ARC_ANGLE: f32 = TAU / 128.0;

/// The same for a rim that need only enclose its cone.
const COARSE_ANGLE: f32 = TAU / 16.0;

/// Pushes such a rim out until its chords clear the circle.
const COARSE_SCALE: f32 = 1.02;

/// How an arc at the range becomes triangles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arcs {
    /// Many that follow it.
    Followed,
    /// A few that enclose it, for a shader to cut down.
    Enclosed,
}

/// A region as a list of triangles, for a game's own drawing. They neither overlap nor leave a gap,
/// so they can be blended.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::{RegionTriangles, prelude::*};
/// fn draw(regions: Query<&VisibleRegion>, mut triangles: Local<RegionTriangles>) {
///     for region in &regions {
///         triangles.build(region, 2000.);
///         for corners in triangles.indices().as_chunks::<3>().0 {
///             let [a, b, c] = corners.map(|at| region.eye() + triangles.points()[at as usize]);
///             info!("{a} {b} {c}");
///         }
///     }
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct RegionTriangles {
    points: Vec<Vec2>,
    indices: Vec<u32>,
    /// The far corners of each slice of the fan, and whether it starts where the one before stops.
    slices: Vec<([u32; 2], bool)>,
}

impl RegionTriangles {
    /// Overwrites it with the triangles of a region. Where sight never ends, they cover it out to a
    /// distance of `horizon`. An arc at the range becomes chords, 128 to the circle. The shadows
    /// of low walls, smoke and terrain are left out.
    pub fn build<O: Owner>(&mut self, region: &Region<O>, horizon: f32) {
        if region.shadows().next().is_none() {
            return self.build_with(region, horizon, Arcs::Followed);
        }
        self.points.clear();
        self.points.push(Vec2::ZERO);
        self.indices.clear();
        let limit = if region.is_open() { horizon.into() } else { f64::INFINITY };
        for patch in region.patches().iter().filter(|patch| patch.is_seen()) {
            let first = self.points.len() as u32;
            self.points.extend(patch.corners.iter().map(|it| it.clamp_length_max(limit).as_vec2()));
            self.indices.extend(
                (first + 2..self.points.len() as u32).flat_map(|last| [first, last - 1, last]),
            );
        }
    }

    /// The corners, relative to the region's [eye](Region::eye), which is the first.
    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    /// Three indices of [`points`](Self::points) for each triangle, counter-clockwise.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The triangles of the cones, shadows and all.
    pub(crate) fn build_with<O: Owner>(&mut self, region: &Region<O>, horizon: f32, arcs: Arcs) {
        self.points.clear();
        self.points.push(Vec2::ZERO);
        self.slices.clear();
        for (previous, cone) in region.neighbours() {
            let mut adjoins = previous.is_some();
            let is_coarse = cone.end() == ConeEnd::Open
                || (cone.end() == ConeEnd::Range && arcs == Arcs::Enclosed);
            let (angle, scale) =
                if is_coarse { (COARSE_ANGLE, COARSE_SCALE) } else { (ARC_ANGLE, 1.0) };
            let mut rim = cone.rim(angle, horizon).map(|point| point * scale);
            let Some(mut first) = rim.next().map(|point| self.point(point)) else { continue };
            for point in rim {
                let last = self.point(point);
                self.slices.push(([first, last], adjoins));
                (first, adjoins) = (last, true);
            }
        }
        self.cut_slices();
    }

    fn point(&mut self, point: Vec2) -> u32 {
        if self.points.last() != Some(&point) {
            self.points.push(point);
        }
        self.points.len() as u32 - 1
    }

    /// Where a neighbour is shorter, its corner lies on this slice's side. Making it a corner of
    /// this slice too leaves no pixel between them that is drawn twice or not at all.
    fn cut_slices(&mut self) {
        self.indices.clear();
        let count = self.slices.len();
        let depth = |point: u32| self.points[point as usize].length_squared();
        let nearer = |own: u32, other: u32, adjoins: bool| {
            if adjoins && depth(other) < depth(own) { other } else { own }
        };
        for (index, &([first, last], adjoins)) in self.slices.iter().enumerate() {
            let (before, after) =
                (self.slices[(index + count - 1) % count], self.slices[(index + 1) % count]);
            let (near_first, near_last) =
                (nearer(first, before.0[1], adjoins), nearer(last, after.0[0], after.1));
            self.indices.extend([0, near_first, near_last]);
            if near_first != first {
                self.indices.extend([near_first, first, near_last]);
            }
            if near_last != last {
                self.indices.extend([near_last, first, last]);
            }
        }
    }
}
