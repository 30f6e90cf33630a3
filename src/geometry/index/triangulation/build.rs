//! Making a [`Triangulation`].

use std::sync::Arc;

use bevy::math::{Rect, Vec2, uvec2, vec2};
use spade::Triangulation as _;

use super::{
    Barrier, Link, Portal, Triangulation, cell_of,
    delaunay::{Delaunay, Edge},
};
use crate::geometry::{
    Blocks, Bvh, MAX_COORDINATE, Owner, WallIndex,
    index::store::{History, WallStore},
    plane::corners_of,
};

/// The shape of an edge that is no wall.
const NO_SHAPE: u32 = u32::MAX;

/// The share of its size by which the frame clears the walls, so that no triangle there is thin.
const FRAME_MARGIN: f32 = 1.0 / 8.0;

/// The number of an edge that is outside the frame.
const OUTSIDE: u32 = u32::MAX;

impl<O: Owner> WallIndex<O> {
    /// Prepares `area` for very many sweeps, which then take about half the time. No result
    /// changes.
    ///
    /// This takes as long as a sweep for every ten walls in the area, and about 150 bytes for each.
    /// An empty area frees that memory.
    ///
    /// It serves views that see all round, have no bounds, and stay within the area. They must meet
    /// only two-sided walls that their filter admits, and that touch others only end to end.
    ///
    /// Shapes that are edited afterward are left out. So is one that has just been replaced, since
    /// it is likely to move again, until the second call that covers it.
    pub fn triangulate(&mut self, area: Rect) {
        let area =
            area.intersect(Rect::from_center_half_size(Vec2::ZERO, Vec2::splat(MAX_COORDINATE)));
        let store = Arc::make_mut(&mut self.store);
        store.triangulation = None;
        if area.min.cmplt(area.max).all() {
            store.triangulation = store.try_to_triangulate(area);
        }
    }

    /// Whether more than `most` walls may reach into `area`. It takes no longer than to count
    /// those.
    pub(crate) fn has_more_walls(&self, area: Rect, mut most: usize) -> bool {
        self.store.bvh.any(area, |run, _| {
            let (rest, is_over) = most.overflowing_sub(self.store.runs[run].walls.into());
            most = rest;
            is_over
        })
    }
}

impl<O: Owner> WallStore<O> {
    fn try_to_triangulate(&mut self, area: Rect) -> Option<Triangulation> {
        let (mut runs, mut loose) = (Vec::new(), Bvh::default());
        self.bvh.for_each(area, |run, bounds| runs.push((run, bounds)));
        let frame = runs.iter().fold(area, |all, (_, bounds)| all.union(*bounds));

        let is_whole = runs.len() == self.bvh.len();
        let (still, moving): (Vec<_>, Vec<_>) = runs.iter().partition(|(run, _)| {
            let shape = &self.shapes[self.runs[*run].shape];
            shape.history != History::Moved && shape.surface.blocks == Blocks::Both
        });
        moving.into_iter().for_each(|(run, bounds)| loose.set(run, bounds));
        let mut slack = 0.0;
        for &(run, _) in &runs {
            let shape = &mut self.shapes[self.runs[run].shape];
            (shape.history, slack) = (History::Settled, shape.slack.max(slack));
        }

        let frame = frame.inflate(frame.size().max_element() * FRAME_MARGIN);
        let points = still.iter().flat_map(|&(run, _)| self.runs[run].points()).collect();
        let mut delaunay = Delaunay::new(corners_of(frame), points)?;
        let mut shapes = vec![NO_SHAPE; delaunay.inner.num_undirected_edges()];
        for (id, bounds) in still {
            let run = &self.runs[id];
            for lane in 0..run.walls.into() {
                match delaunay.add_wall([run.point(lane), run.point(lane + 1)]) {
                    Some(edge) => shapes[edge] = run.shape,
                    None => loose.set(id, bounds),
                }
            }
        }
        loose.settle();
        let triangles = Triangulation::new(&delaunay, &shapes, area);
        Some(Triangulation { is_whole, slack, loose, ..triangles })
    }
}

impl Triangulation {
    /// `shapes` has the shape of each edge that is a wall.
    fn new(Delaunay { inner: delaunay, .. }: &Delaunay, shapes: &[u32], area: Rect) -> Self {
        let start =
            |edge: Edge| vec2(edge.from().position().x as f32, edge.from().position().y as f32);
        let side = delaunay.num_vertices().isqrt() as u32;

        // Triangles that are near each other are read together, so they are stored together.
        let mut triangles: Vec<_> =
            delaunay.inner_faces().map(|face| face.adjacent_edges()).collect();
        triangles.sort_by_cached_key(|edges| cell_of(start(edges[0]), area, side / 4 + 1));
        let edges = triangles.as_flattened();
        let mut numbers = vec![OUTSIDE; delaunay.num_directed_edges()];
        (0..).zip(edges).for_each(|(number, edge)| numbers[edge.index()] = number);

        let mut barriers =
            Vec::with_capacity(2 * delaunay.num_constraints() + delaunay.convex_hull_size());
        let mut link = |edge: &Edge| {
            // A portal has the number of the edge that starts at its apex.
            let (shape, portal) =
                (shapes[edge.as_undirected().index()], numbers[edge.rev().prev().index()]);
            if shape == NO_SHAPE && portal != OUTSIDE {
                return Link(portal);
            }
            let ends = [start(*edge), start(edge.rev())];
            barriers.push(Barrier { ends, shape, behind: portal / 3 });
            Link(Link::BARRIER + barriers.len() as u32 - 1)
        };
        let mut portals = Vec::with_capacity(edges.len());
        for edges in &triangles {
            let links = edges.each_ref().map(&mut link);
            let exits = |corner: usize| [links[(corner + 2) % 3], links[corner]];
            portals.extend(
                (0..3).map(|corner| Portal { apex: start(edges[corner]), exits: exits(corner) }),
            );
        }

        let hints = Vec::with_capacity((side * side) as usize);
        let mut result = Self { area, portals, barriers, hints, side, ..Self::default() };
        for cell in 0..side * side {
            let neighbour = cell.checked_sub(if cell % side == 0 { side } else { 1 });
            let near = neighbour.map_or(0, |cell| result.hints[cell as usize]);
            let share = (uvec2(cell % side, cell / side).as_vec2() + 0.5) / side as f32;
            let middle = area.min + share * area.size();
            result.hints.push(result.walk(near, middle.as_dvec2()).unwrap_or(near));
        }
        result
    }
}
