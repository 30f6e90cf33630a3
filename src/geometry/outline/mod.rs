//! The paths of one shape, before they become walls.

#[cfg(any(feature = "render", feature = "avian2d", feature = "lyon"))]
mod boundary;
mod chain;
mod orient;
#[cfg(feature = "render")]
mod simplify;

#[cfg(any(feature = "render", feature = "avian2d", feature = "lyon"))]
pub(crate) use self::boundary::Solids;

use bevy::{
    math::{Affine2, Vec2},
    reflect::Reflect,
};
use smallvec::SmallVec;

use super::{plane::winding_about, surface::Fill};

/// The paths of one shape. Each pair of neighbouring points is a wall.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[type_path = "bevy_visibility_2d::geometry::outline"]
pub struct Outline {
    points: Vec<Vec2>,
    /// Where each path stops in `points`.
    stops: SmallVec<[usize; 2]>,
    fill: Fill,
}

impl Outline {
    /// An outline with no paths yet.
    pub fn new(fill: Fill) -> Self {
        Self { fill, ..Self::default() }
    }

    /// Thin walls from point to point. Repeat the first point to close the path.
    pub fn polyline(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::new(Fill::None).with_path(points)
    }

    /// A filled polygon. It may wind either way, and cross itself.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::new(Fill::EvenOdd).with_path(points)
    }

    /// Adds a path, such as a hole.
    pub fn with_path(mut self, points: impl IntoIterator<Item = Vec2>) -> Self {
        self.push_path(points);
        self
    }

    /// Adds a path. Under [`Fill::EvenOdd`] it is closed if it is not already.
    pub fn push_path(&mut self, points: impl IntoIterator<Item = Vec2>) {
        let start = self.points.len();
        let points = points.into_iter();
        self.points.reserve(points.size_hint().0 + 1);
        self.points.extend(points);
        if let [first, .., last] = self.points[start..]
            && first != last
            && self.fill == Fill::EvenOdd
        {
            self.points.push(first);
        }
        self.stops.push(self.points.len());
    }

    /// Becomes `source` moved by `transform`. A mirror reverses the paths, so that what was on a
    /// wall's left stays on its left.
    pub fn set_transformed(&mut self, source: &Self, transform: Affine2) {
        self.points.clear();
        self.stops.clear();
        self.fill = source.fill;
        // In f64, each point is rounded only once.
        let transform = transform.as_daffine2();
        let moved = |point: &Vec2| transform.transform_point2(point.as_dvec2()).as_vec2();
        for path in source.paths() {
            let start = self.points.len();
            self.points.extend(path.iter().map(moved));
            if transform.matrix2.determinant() < 0.0 {
                self.points[start..].reverse();
            }
            self.stops.push(self.points.len());
        }
    }

    /// Which side is solid.
    pub fn fill(&self) -> Fill {
        self.fill
    }

    /// The same paths as the edge of a solid, if they are thin and all closed.
    pub(crate) fn filled(&self) -> Option<Self> {
        (self.fill == Fill::None && self.is_closed())
            .then(|| Self { fill: Fill::EvenOdd, ..self.clone() })
    }

    /// The points of each path.
    pub fn paths(&self) -> impl Iterator<Item = &[Vec2]> + Clone {
        let starts = [0].into_iter().chain(self.stops.iter().copied());
        // Reflection can write any `stops`, so they are not trusted.
        starts.zip(&self.stops).filter_map(|(start, &stop)| self.points.get(start..stop))
    }

    /// Whether it has no path of two points or more.
    pub fn is_empty(&self) -> bool {
        self.paths().all(|path| path.len() < 2)
    }

    /// Whether each of its paths ends where it began.
    pub(crate) fn is_closed(&self) -> bool {
        self.paths().all(|path| path.first() == path.last())
    }

    /// Whether it is closed and filled, and a point is on its solid side.
    pub(crate) fn encloses(&self, point: Vec2) -> bool {
        let walls = self.paths().flat_map(|path| path.array_windows());
        let windings =
            walls.map(|[a, b]| winding_about(point.as_dvec2(), a.as_dvec2(), b.as_dvec2()));
        self.is_closed() && self.fill.is_solid(windings.sum())
    }

    /// The points of all paths.
    pub fn points(&self) -> &[Vec2] {
        &self.points
    }
}
