//! The outlines of avian's shapes.

use core::f32::consts::TAU;

use avian2d::{
    collision::collider::{EllipseColliderShape, RegularPolygonColliderShape},
    parry::{
        math::Vector,
        shape::{Segment, Shape, TypedShape},
    },
};
use bevy::{
    math::{Affine2, DVec2},
    prelude::*,
};

use crate::{
    geometry::{Fill, Outline, Solids, trigonometry::angle_between},
    occluder::{OccluderShape, unit_arc},
};

/// A half-space's edge reaches this power of 16 each way, in local units.
const HALF_SPACE_STEPS: u32 = 8;

#[derive(Default)]
pub(super) struct Pieces {
    solids: Solids,
    lines: Vec<[Vec2; 2]>,
    /// Stretches of the edges of half-spaces.
    edges: Vec<[Vec2; 2]>,
}

impl Pieces {
    pub fn into_parts(self) -> impl Iterator<Item = Outline> {
        let edges = self.edges.into_iter().map(|edge| Outline::new(Fill::Left).with_path(edge));
        [self.solids.boundary(), Outline::from_segments(Fill::None, self.lines)]
            .into_iter()
            .chain(edges)
    }

    pub fn add(&mut self, shape: &dyn Shape, pose: Affine2) {
        let place = |point: Vector| pose.transform_point2(vec2(point.x, point.y));
        let ends = |segment: Segment| [place(segment.a), place(segment.b)];
        let rectangle = |min: Vector, max: Vector| {
            [min, Vector::new(max.x, min.y), max, Vector::new(min.x, max.y)]
        };
        let mut solid = |corners: &[Vector], radius: f32| {
            self.solids.add(&rounded(corners.iter().copied().map(place).collect(), radius));
        };
        match shape.as_typed_shape() {
            TypedShape::Ball(ball) => solid(&[Vector::ZERO], ball.radius),
            TypedShape::Capsule(capsule) => {
                solid(&[capsule.segment.a, capsule.segment.b], capsule.radius)
            }
            TypedShape::Cuboid(cuboid) => {
                solid(&rectangle(-cuboid.half_extents, cuboid.half_extents), 0.0)
            }
            TypedShape::Triangle(triangle) => solid(triangle.vertices(), 0.0),
            TypedShape::ConvexPolygon(polygon) => solid(polygon.points(), 0.0),
            TypedShape::RoundCuboid(round) => {
                solid(
                    &rectangle(-round.inner_shape.half_extents, round.inner_shape.half_extents),
                    round.border_radius,
                );
            }
            TypedShape::RoundTriangle(round) => {
                solid(round.inner_shape.vertices(), round.border_radius)
            }
            TypedShape::RoundConvexPolygon(round) => {
                solid(round.inner_shape.points(), round.border_radius)
            }
            TypedShape::TriMesh(mesh) => {
                mesh.triangles().for_each(|triangle| solid(triangle.vertices(), 0.0))
            }
            TypedShape::Voxels(voxels) => {
                for cell in voxels
                    .voxels()
                    .filter(|voxel| !voxel.state.is_empty())
                    .map(|voxel| voxel.grid_coords)
                {
                    let corner = |by: f32| {
                        Vector::new(cell.x as f32 + by, cell.y as f32 + by) * voxels.voxel_size()
                    };
                    solid(&rectangle(corner(0.0), corner(1.0)), 0.0);
                }
            }
            TypedShape::Segment(segment) => self.lines.push(ends(*segment)),
            TypedShape::Polyline(polyline) => self.lines.extend(polyline.segments().map(ends)),
            TypedShape::HeightField(field) => self.lines.extend(field.segments().map(ends)),
            TypedShape::HalfSpace(half) => {
                // In stretches that grow outward, so that those nearby have a slack to suit.
                let reaches = (0..=HALF_SPACE_STEPS).map(|step| (1u64 << (4 * step)) as f32);
                let stops = reaches.clone().rev().map(|reach| -reach).chain(reaches);
                let points: Vec<_> = stops.map(|stop| place(half.normal.perp() * stop)).collect();
                self.edges.extend(points.array_windows());
            }
            TypedShape::Compound(compound) => {
                for (inner, shape) in compound.shapes() {
                    let (axis, shift) =
                        (vec2(inner.rotation.re, inner.rotation.im), inner.translation);
                    self.add(
                        &**shape,
                        pose * Affine2::from_cols(axis, axis.perp(), vec2(shift.x, shift.y)),
                    );
                }
            }
            TypedShape::Custom(custom) => solid(&custom_corners(custom), 0.0),
        }
    }
}

/// The corners of avian's own shapes, or the hull of any other that is convex.
fn custom_corners(shape: &dyn Shape) -> Vec<Vector> {
    let vector = |point: Vec2| Vector::new(point.x, point.y);
    let ellipse =
        shape.as_shape::<EllipseColliderShape>().map(|ellipse| OccluderShape::from(ellipse.0));
    let polygon = shape
        .as_shape::<RegularPolygonColliderShape>()
        .map(|polygon| OccluderShape::from(polygon.0));
    match (ellipse.or(polygon), shape.as_support_map()) {
        (Some(known), _) => known.outline().points().iter().copied().map(vector).collect(),
        (None, Some(convex)) => {
            unit_arc(0.0, TAU).map(|toward| convex.local_support_point(vector(toward))).collect()
        }
        (None, None) => Vec::new(),
    }
}

/// A convex polygon, a segment or a point, grown by `radius`.
fn rounded(mut corners: Vec<Vec2>, radius: f32) -> Vec<Vec2> {
    corners.dedup();
    if radius <= 0.0 {
        return corners;
    }
    let count = corners.len();
    if (0..count)
        .map(|i| (corners[i] - corners[0]).perp_dot(corners[(i + 1) % count] - corners[0]))
        .sum::<f32>()
        < 0.0
    {
        corners.reverse();
    }
    let outward = |i: usize| -(corners[(i + 1) % count] - corners[i]).perp();
    let arc = |i: usize| {
        let [before, after] =
            [outward((i + count - 1) % count), outward(i)].map(|it| it.as_dvec2());
        let sweep = if count == 1 { TAU } else { angle_between(before, after).abs() as f32 };
        let start = angle_between(DVec2::X, before) as f32;
        let corner = corners[i];
        unit_arc(start + sweep / 2.0, sweep).map(move |point| corner + point * radius)
    };
    (0..count).flat_map(arc).collect()
}
