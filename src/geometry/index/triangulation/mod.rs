//! A constrained Delaunay triangulation of the walls that stand still, for when very many eyes look
//! at them.
//!
//! Sight that is followed from triangle to triangle meets only what it sees, and in order. But
//! triangles cannot be edited cheaply, nor hold walls that cross. So the triangulation is
//! never brought up to date. Walls that they lack are *loose*, and a view that may touch
//! one of those, or that meets a wall that has gone, is culled and swept instead.

mod build;
mod delaunay;

use bevy::math::{DVec2, Rect, UVec2, Vec2};

use crate::geometry::bvh::Bvh;

/// A walk toward a point can go round in circles, though hardly ever does.
const MAX_WALK: usize = 256;

/// What is beyond the side of a triangle: a [`Portal`] or a [`Barrier`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Link(u32);

impl Link {
    const BARRIER: u32 = 1 << 31;

    #[inline(always)]
    pub fn is_portal(self) -> bool {
        self.0 < Self::BARRIER
    }
}

/// The way into a triangle through one of its sides.
///
/// ```text
///            apex
///   exits[1] ╱  ╲ exits[0]
///           ╱____╲
///             o
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub(crate) struct Portal {
    pub apex: Vec2,
    pub exits: [Link; 2],
}

/// One side of a wall, or the inside of the frame round all the triangles.
#[derive(Clone, Copy, Debug)]
struct Barrier {
    /// Counter-clockwise, seen from this side.
    ends: [Vec2; 2],
    /// The frame has a number that no shape has.
    shape: u32,
    /// The triangle on its other side.
    behind: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Triangulation {
    /// Each wall that reaches into this box is a barrier, or else is loose.
    area: Rect,
    /// Whether that is so of every wall.
    is_whole: bool,
    /// The greatest slack of those walls.
    pub slack: f32,
    /// The runs that have loose walls.
    pub(super) loose: Bvh,
    /// Three for each triangle, counter-clockwise.
    portals: Vec<Portal>,
    barriers: Vec<Barrier>,
    /// A triangle near each cell of a grid over the area, with `side` cells each way.
    hints: Vec<u32>,
    side: u32,
}

impl Triangulation {
    /// The number of corners, those of the frame too.
    pub fn corners(&self) -> usize {
        self.portals.len() / 6 + 3
    }

    #[inline(always)]
    pub fn portal(&self, link: Link) -> &Portal {
        &self.portals[link.0 as usize]
    }

    /// The ends of a side, counter-clockwise from before it, and its shape if it is a barrier.
    #[inline(always)]
    pub fn side(&self, link: Link) -> ([Vec2; 2], Option<u32>) {
        if link.is_portal() {
            let corner = |after: u32| self.portal(Link(link.0 / 3 * 3 + (link.0 + after) % 3)).apex;
            return ([corner(2), corner(1)], None);
        }
        let barrier = &self.barriers[(link.0 - Link::BARRIER) as usize];
        (barrier.ends, Some(barrier.shape))
    }

    /// The triangle that holds a point of the area, give or take rounding. Each of its portals has
    /// the side that starts at its apex as its second exit.
    #[inline(always)]
    pub fn locate(&self, point: Vec2) -> Option<&[Portal; 3]> {
        let hint =
            self.area.contains(point).then(|| self.hints[cell_of(point, self.area, self.side)]);
        self.triangle(self.walk(hint?, point.as_dvec2())?)
    }

    /// Whether a wall that it lacks could matter within some `bounds`. `matters` says so of a loose
    /// run in a box.
    pub fn may_lack_walls(
        &self,
        bounds: impl FnOnce() -> Rect,
        matters: impl Fn(u32, Rect) -> bool,
    ) -> bool {
        if self.is_whole && self.loose.root.is_none() {
            return false;
        }
        let bounds = bounds();
        let is_outside = !self.is_whole && self.area.union(bounds) != self.area;
        is_outside || self.loose.any(bounds, matters)
    }

    #[inline(always)]
    fn triangle(&self, triangle: u32) -> Option<&[Portal; 3]> {
        self.portals.as_chunks().0.get(triangle as usize)
    }

    #[inline(always)]
    fn walk(&self, mut triangle: u32, point: DVec2) -> Option<u32> {
        for _ in 0..MAX_WALK {
            let portals = self.triangle(triangle)?;
            let corner = |side: usize| portals[side % 3].apex.as_dvec2() - point;
            let is_past = |side: usize| u32::from(corner(side).perp_dot(corner(side + 1)) < 0.0);
            let past = is_past(0) | is_past(1) << 1 | is_past(2) << 2;
            triangle = match portals.get(past.trailing_zeros() as usize).map(|way| way.exits[1]) {
                None => return Some(triangle),
                Some(link) if link.is_portal() => link.0 / 3,
                Some(link) => self.barriers[(link.0 - Link::BARRIER) as usize].behind,
            };
        }
        None
    }
}

/// The cell that is nearest to a point, row by row, of a grid over `area`.
#[inline(always)]
fn cell_of(point: Vec2, area: Rect, side: u32) -> usize {
    let cell = ((point - area.min) / area.size() * side as f32).as_uvec2();
    let UVec2 { x, y } = cell.min(UVec2::splat(side - 1));
    (y * side + x) as usize
}
