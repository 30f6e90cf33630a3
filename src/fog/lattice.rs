//! Which lattices a region is remembered on.
//!
//! Each has cells that are a power of two times the memory's unit, and that power is its *level*. A viewer
//! uses the one that suits its range, so no size need be given in advance.

use bevy::{math::DVec2, prelude::*};
use smallvec::SmallVec;

use crate::geometry::Region;

/// The most that a cell's side can be, as a share of the range. Its diagonal and the sag of a chord then
/// come to less than a hundredth.
const CELL_SHARE: f64 = 1.0 / 155.0;

/// Nothing is remembered further than this many cells from the origin.
pub(super) const MAX_CELL: i32 = 1 << 30;

/// With cells of a size that the game chose, a region is remembered up to this many from its eye.
const MAX_REACH: f64 = 1024.0;

/// A region that has no range is remembered in rings, each this many times as wide and as coarse as the last.
const RING_RATIO: f64 = 4.0;
const MAX_RINGS: usize = 7;

/// The innermost ring reaches this many times as far as the nearest wall, and the outermost as many times
/// as far as the farthest.
const RING_SPARE: f64 = 32.0;

/// A range that is this many times as far as anything that is seen gives way to a shorter one.
const IDLE_RANGE: f64 = 16.0;

/// With no wall in sight, nothing tells the scale of the world. These are taken for the nearest and the
/// farthest, which suits both metres and pixels.
const WITHOUT_WALLS: [f64; 2] = [1.0, 512.0];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    pub level: i8,
    /// The side of a cell, in world units.
    pub pitch: f64,
}

impl Lattice {
    pub fn new(unit: f32, level: i8) -> Self {
        Self { level, pitch: libm::ldexp(unit.into(), level.into()) }
    }

    /// The coarsest whose cells are up to `pitch` wide, but none that is too fine to reach `point`.
    pub(super) fn at_most(pitch: f64, point: Vec2) -> Self {
        let finest = f64::from(point.abs().max_element() * f32::EPSILON / 8.0);
        Self::new(1.0, libm::ilogb(pitch.max(finest)).clamp(-120, 120) as i8)
    }

    #[inline]
    pub(super) fn cell_at(self, point: Vec2) -> Option<IVec2> {
        let cell = (point.as_dvec2() / self.pitch).floor();
        cell.abs().cmplt(DVec2::splat(MAX_CELL.into())).all().then(|| cell.as_ivec2())
    }

    /// The cells that a box overlaps, leaving out their `max`, as far as there are any.
    pub fn cells_in(self, [min, max]: [DVec2; 2]) -> IRect {
        let limited =
            |cell: DVec2| cell.as_ivec2().clamp(IVec2::splat(-MAX_CELL), IVec2::splat(MAX_CELL));
        let min = limited((min / self.pitch).floor());
        IRect { min, max: limited((max / self.pitch).ceil()).max(min + 1) }
    }
}

/// A lattice, and how far from the eye along each axis a region is remembered on it.
pub(super) type Ring = (Lattice, f64);

pub(super) fn chosen_ring(cell_size: f32) -> Ring {
    (Lattice::new(cell_size, 0), MAX_REACH * f64::from(cell_size))
}

/// The rings for a region when the game has chosen no size, the finest first.
pub(super) fn automatic_rings(region: &Region<Entity>) -> SmallVec<[Ring; MAX_RINGS]> {
    let ring = |reach: f64| (Lattice::at_most(reach * CELL_SHARE, region.eye()), reach);
    let range = f64::from(region.view().range);
    if range.is_finite() {
        let seen = f64::from(region.bounds().size().max_element());
        let shorter = |reach: &f64| (*reach > IDLE_RANGE * seen).then(|| reach / RING_RATIO);
        return core::iter::successors(Some(range), shorter)
            .take(64)
            .last()
            .map(ring)
            .into_iter()
            .collect();
    }
    let walls = region.cones().iter().filter(|cone| cone.is_triangle());
    let distances =
        walls.flat_map(|cone| [cone.first, cone.last]).map(DVec2::length).map(|it| [it; 2]);
    let [nearest, farthest] =
        distances.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or(WITHOUT_WALLS);
    let outermost = if region.is_open() { RING_SPARE * farthest } else { farthest };
    // Whole powers of the ratio, so that a viewer who walks keeps to the same few lattices.
    let first = libm::pow(RING_RATIO, (libm::log(outermost) / libm::log(RING_RATIO)).ceil());
    let inward = |reach: &f64| (*reach > RING_SPARE * nearest).then(|| reach / RING_RATIO);
    let mut rings: SmallVec<_> =
        core::iter::successors(Some(first), inward).take(MAX_RINGS).map(ring).collect();
    rings.reverse();
    rings
}
