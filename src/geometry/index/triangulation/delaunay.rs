//! A constrained Delaunay triangulation of as many walls as can be had in near linear time.
//!
//! `spade` can load points and walls in bulk, but that takes quadratic time on walls in a row, in a
//! comb or in a star.

use bevy::{math::Vec2, platform::collections::HashMap};
use spade::{
    CdtEdge, ConstrainedDelaunayTriangulation, HierarchyHintGenerator, Intersection,
    LineIntersectionIterator, Point2, Triangulation,
    handles::{DirectedEdgeHandle, FixedVertexHandle},
};

use crate::geometry::plane::{hash, key};

/// A wall must have an end at which no more edges meet than this.
const MAX_DEGREE: usize = 64;

/// The edges that one wall may push aside, and that all may for each point.
const MAX_CROSSINGS: usize = 256;
const CROSSINGS_PER_POINT: usize = 8;

pub(super) type Edge<'a> = DirectedEdgeHandle<'a, Point2<f64>, (), CdtEdge<()>, ()>;

pub(super) struct Delaunay {
    pub inner:
        ConstrainedDelaunayTriangulation<Point2<f64>, (), (), (), HierarchyHintGenerator<f64>>,
    vertices: HashMap<u64, FixedVertexHandle>,
    /// The edges that walls may yet push aside.
    budget: usize,
}

impl Delaunay {
    /// Triangulates `points`, which lie within `frame`. It fails if one is too small for `spade`.
    pub fn new(frame: [Vec2; 4], mut points: Vec<Vec2>) -> Option<Self> {
        // Each round is a random share of the points, twice that of the last, so few edges flip.
        points.sort_by_key(|&point| core::cmp::Reverse(hash(point).leading_zeros()));
        let (vertices, budget) =
            (HashMap::with_capacity(points.len()), CROSSINGS_PER_POINT * points.len());
        let mut result = Self { inner: Default::default(), vertices, budget };
        for point in frame.into_iter().chain(points) {
            if !result.vertices.contains_key(&key(point)) {
                let vertex =
                    result.inner.insert(Point2::new(point.x.into(), point.y.into())).ok()?;
                result.vertices.insert(key(point), vertex);
            }
        }
        Some(result)
    }

    /// Makes an edge of a wall between two of the points, and gives its number. It does not if the
    /// wall crosses or repeats another, passes through a point, or would take too long.
    pub fn add_wall(&mut self, ends: [Vec2; 2]) -> Option<usize> {
        let [a, b] = ends.map(|end| self.vertices[&key(end)]);
        let is_plain = |end| self.inner.vertex(end).out_edges().nth(MAX_DEGREE).is_none();
        let (a, b) = [(a, b), (b, a)].into_iter().find(|&(from, _)| is_plain(from))?;
        match self.inner.get_edge_from_neighbors(a, b) {
            Some(edge) if edge.is_constraint_edge() => return None,
            Some(_) => {}
            None => self.spend_on_crossings(a, b)?,
        }
        Some(self.inner.try_add_constraint(a, b).first()?.as_undirected().index())
    }

    /// Fails unless the way from `a` to `b` crosses only edges that can be pushed aside.
    fn spend_on_crossings(&mut self, a: FixedVertexHandle, b: FixedVertexHandle) -> Option<()> {
        for met in LineIntersectionIterator::new_from_handles(&self.inner, a, b)
            .skip(1)
            .take(MAX_CROSSINGS)
        {
            self.budget = self.budget.checked_sub(1)?;
            match met {
                Intersection::EdgeIntersection(edge) if !edge.is_constraint_edge() => {}
                Intersection::VertexIntersection(vertex) if vertex.fix() == b => return Some(()),
                _ => return None,
            }
        }
        None
    }
}
