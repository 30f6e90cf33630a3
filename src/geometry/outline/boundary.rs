//! The boundary of many solid pieces, such as the triangles of a mesh.

use bevy::math::{DVec2, Rect, Vec2};
use fearless_simd::dispatch;

use super::Outline;
use crate::geometry::{
    arithmetic::orient,
    bvh::{Bvh, ThickRay},
    plane::{is_usable, key, nearest_on},
    simd::level,
    slack::slack_at,
    surface::Fill,
};

/// Collects convex polygons, and finds the outline of them all.
#[derive(Default)]
pub(crate) struct Solids {
    /// With the solid on their left.
    edges: Vec<[Vec2; 2]>,
}

impl Solids {
    /// Adds a convex polygon of either winding. One with no area adds nothing.
    pub fn add(&mut self, corners: &[Vec2]) {
        let [first, rest @ ..] = corners else { return };
        let fan =
            rest.array_windows().map(|[b, c]| orient(first.as_dvec2(), b.as_dvec2(), c.as_dvec2()));
        let area: f64 = fan.sum();
        if area != 0.0 {
            let edges = corners.iter().zip(rest.iter().chain([first]));
            self.edges.extend(edges.map(|(&a, &b)| if area > 0.0 { [a, b] } else { [b, a] }));
        }
    }

    /// The edges that no two pieces share. Pieces that overlap keep their edges, which only an eye
    /// inside them can tell.
    pub fn boundary(self) -> Outline {
        let mut edges = cancel(self.edges);
        if edges.as_flattened().iter().all(|point| is_usable(*point)) {
            edges = cancel(stitch(&edges));
        }
        Outline::from_segments(Fill::Left, edges)
    }
}

/// Removes each pair of edges that run opposite ways between the same points.
fn cancel(mut edges: Vec<[Vec2; 2]>) -> Vec<[Vec2; 2]> {
    let undirected = |&[a, b]: &[Vec2; 2]| (key(a).min(key(b)), key(a).max(key(b)));
    let is_forward = |edge: &[Vec2; 2]| key(edge[0]) < key(edge[1]);
    edges.retain(|[a, b]| a != b);
    edges.sort_unstable_by_key(|edge| (undirected(edge), is_forward(edge)));
    let survivors = edges.chunk_by(|a, b| undirected(a) == undirected(b)).flat_map(|twins| {
        let pairs = twins.partition_point(|edge| !is_forward(edge));
        let pairs = pairs.min(twins.len() - pairs);
        &twins[pairs..twins.len() - pairs]
    });
    survivors.copied().collect()
}

/// Makes seams match: corners that only rounding parts become one, and an edge is cut at each
/// corner that lies on it.
fn stitch(edges: &[[Vec2; 2]]) -> Vec<[Vec2; 2]> {
    let corners: Vec<DVec2> = edges.iter().map(|edge| edge[0].as_dvec2()).collect();
    let tolerance =
        slack_at(edges.iter().fold(0.0, |most, edge| edge[0].abs().max_element().max(most)));
    let bvh: Bvh = edges
        .iter()
        .map(|edge| Rect::from_center_half_size(edge[0], Vec2::splat(2.0 * tolerance)))
        .collect();
    let corners_on = |a: DVec2, b: DVec2| {
        let (ray, mut found) = (ThickRay::new(a, (b - a).normalize_or(DVec2::X), 0.0), Vec::new());
        dispatch!(level(), simd => bvh.along(simd, &ray, a.distance(b) as f32, |id| {
            let corner = corners[id as usize];
            found.extend((nearest_on(a, b, corner).distance(corner) <= f64::from(tolerance)).then_some(corner));
            None
        }));
        found
    };
    let weld = |point: DVec2| {
        let twins = corners_on(point, point).into_iter();
        twins.min_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))).unwrap_or(point)
    };

    let mut stitched = Vec::with_capacity(edges.len());
    for edge in edges {
        let [a, b] = edge.map(|end| end.as_dvec2());
        let mut between = corners_on(a, b);
        between.retain(|corner| corner.distance(a).min(corner.distance(b)) > f64::from(tolerance));
        between.sort_by(|p, q| p.distance_squared(a).total_cmp(&q.distance_squared(a)));
        let path: Vec<_> =
            [a].into_iter().chain(between).chain([b]).map(|point| weld(point).as_vec2()).collect();
        stitched.extend(path.array_windows());
    }
    stitched
}
