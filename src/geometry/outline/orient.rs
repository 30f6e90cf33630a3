//! Turning an even-odd outline into one that has its solid on the left of every wall.

use bevy::math::{Rect, Vec2, primitives::Segment2d};

use super::Outline;
use crate::geometry::{
    arithmetic::orient,
    bvh::Bvh,
    intersect::{Intersection, Overlap, intersect},
    plane::{box_round, is_usable, winding_about},
    surface::Fill,
};

impl Outline {
    /// The same shape under [`Fill::Left`], which one-way walls need in order to tell in from out.
    ///
    /// Walls are cut where they meet, since the solid changes sides there. An outline that is not
    /// under [`Fill::EvenOdd`], or is not finite, is returned as it is.
    pub fn oriented(&self) -> Self {
        if self.fill() != Fill::EvenOdd || !self.points().iter().all(|point| is_usable(*point)) {
            return self.clone();
        }
        let walls = Walls::new(self);
        let mut pieces = Vec::new();
        for wall in &walls.segments {
            for &[a, b] in walls.cuts(*wall).array_windows() {
                pieces.push(if walls.is_solid_on_left(*wall, a, b) { [a, b] } else { [b, a] });
            }
        }
        Self::from_segments(Fill::Left, pieces)
    }
}

struct Walls {
    segments: Vec<Segment2d>,
    bvh: Bvh,
}

impl Walls {
    fn new(outline: &Outline) -> Self {
        let pairs = outline.paths().flat_map(|path| path.array_windows());
        let segments: Vec<_> =
            pairs.filter(|[a, b]| a != b).map(|&[a, b]| Segment2d::new(a, b)).collect();
        let bvh = segments.iter().map(|wall| box_round(wall.vertices)).collect();
        Self { segments, bvh }
    }

    fn for_each_in(&self, area: Rect, mut visit: impl FnMut(Segment2d)) {
        self.bvh.for_each(area, |id, _| visit(self.segments[id as usize]));
    }

    /// The ends of a wall and the points where others meet it, in order.
    fn cuts(&self, wall: Segment2d) -> Vec<Vec2> {
        let mut cuts = wall.vertices.to_vec();
        let area = box_round(wall.vertices);
        self.for_each_in(area, |other| match intersect(wall, other) {
            Intersection::Point(point) => cuts.push(point),
            Intersection::Overlap(Overlap::Segment(shared)) => cuts.extend(shared.vertices),
            _ => {}
        });
        let [start, end] = wall.vertices.map(|end| end.as_dvec2());
        let along = |point: &Vec2| (point.as_dvec2() - start).dot(end - start);
        cuts.sort_by(|a, b| along(a).total_cmp(&along(b)));
        cuts.dedup();
        cuts
    }

    /// Whether the solid is on the left of the part of `wall` from `a` to `b`.
    fn is_solid_on_left(&self, wall: Segment2d, a: Vec2, b: Vec2) -> bool {
        let middle = a.as_dvec2().midpoint(b.as_dvec2());
        let [start, end] = wall.vertices.map(|end| end.as_dvec2());
        // The ray leaves toward +X and just below, so it tells of the right of a wall that rises.
        let tells_of_left = end.y < start.y || (end.y == start.y && end.x < start.x);
        let mut is_solid = false;
        let near = middle.as_vec2();
        let ray =
            Rect { min: near.map(f32::next_down), max: Vec2::new(f32::MAX, near.y.next_up()) };
        self.for_each_in(ray, |other| {
            let [c, d] = other.vertices.map(|end| end.as_dvec2());
            let is_in_line = || orient(start, end, c) == 0.0 && orient(start, end, d) == 0.0;
            is_solid ^= winding_about(middle, c, d) != 0 && !is_in_line();
        });
        is_solid == tells_of_left
    }
}
