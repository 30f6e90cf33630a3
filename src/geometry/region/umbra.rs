//! How far a source that is wider than a point can reach, by what its middle sees.
//!
//! The turn is cut into equal *sectors* of pseudo-angle. Every ray from the source to a point of a sector
//! stays within the source's radius of that sector. So where walls run right across that band with no break,
//! all beyond them is in the *umbra*, and no light reaches it.

use std::{ops::Range, sync::LazyLock};

use bevy::math::DVec2;

use super::Region;
use crate::geometry::{Owner, PseudoAngle, Step};

pub(crate) const SECTORS: usize = 64;

/// The unit vector at which each starts.
pub(crate) static SECTOR_SIDES: LazyLock<[DVec2; SECTORS]> = LazyLock::new(|| {
    let width = PseudoAngle::FULL.0 / SECTORS as f64;
    core::array::from_fn(|side| PseudoAngle(side as f64 * width).direction().normalize())
});

/// Shifting a step right by this gives its sector.
const SHIFT: u32 = Step::FULL.0.ilog2() - SECTORS.ilog2();

/// A shader may put a point this many steps to either side of where it is.
const SPARE: Step = Step(1 << 14);

/// Some directions, counter-clockwise.
#[derive(Clone, Copy)]
pub(crate) struct Directions([Step; 2]);

impl Directions {
    pub const ALL: Self = Self([Step(0), Step::FULL]);

    /// Those of a path that runs counter-clockwise, by less than half a turn at each step.
    pub fn along<const N: usize>(path: [DVec2; N]) -> Self {
        let steps = path.map(Step::of);
        let widths = steps.array_windows().map(|[from, to]| from.until(*to));
        // Rounding can turn no width into nearly a whole turn.
        let width: u32 = widths.filter(|it| *it < Step::HALF + Step::QUARTER).map(|it| it.0).sum();
        let from = SPARE.until(steps[0]);
        Self([from, from + Step(width) + SPARE + SPARE])
    }

    /// The sectors that they touch, if a turn has `count`, a power of two. They may run on past that.
    pub fn sectors(self, count: usize) -> Range<usize> {
        let [first, last] =
            self.0.map(|step| (step.0 >> (Step::FULL.0.ilog2() - count.ilog2())) as usize);
        first..(last + 1).min(first + count)
    }
}

impl<O: Owner> Region<O> {
    /// For each sector, how far from the eye a source of this radius can light, up to `limit`. It is zero
    /// outside the field of view.
    pub(crate) fn reach_of_source(&self, radius: f64, limit: f64) -> [f64; SECTORS] {
        let sides = &*SECTOR_SIDES;
        // The greatest depth in each sector, and the depth along the side at which it starts.
        let (mut deepest, mut at_side) = ([0.0f64; SECTORS], [0.0; SECTORS]);
        let mut is_broken = [false; SECTORS];
        for (previous, cone) in self.neighbours() {
            let [first, last] = [cone.from, cone.to].map(|step| (step.0 >> SHIFT) as usize);
            let (ends, way) = ([cone.first, cone.last].map(DVec2::length), cone.last - cone.first);
            is_broken[first % SECTORS] |= previous.is_none_or(|it| !it.is_joined_to(cone));
            let mut depth = ends[0];
            for sector in first..=last {
                let (this, next) = (sector % SECTORS, (sector + 1) % SECTORS);
                let start = core::mem::replace(&mut depth, ends[1]);
                if sector < last && cone.is_triangle() {
                    depth = (cone.first.perp_dot(way) / sides[next].perp_dot(way))
                        .abs()
                        .min(ends[0].max(ends[1]));
                    at_side[next] = depth;
                }
                deepest[this] = deepest[this].max(start).max(depth);
                is_broken[this] |= !cone.is_triangle();
            }
        }

        // Walks from a sector until the walls are clear of the band round it.
        let walk = |sector: usize, is_onward: bool| {
            let (edge, mut depth) = (sides[(sector + usize::from(is_onward)) % SECTORS], 0.0f64);
            for step in 0..SECTORS / 2 {
                let this =
                    (if is_onward { sector + step } else { sector + SECTORS - step }) % SECTORS;
                let side = (this + usize::from(is_onward)) % SECTORS;
                if is_broken[this] || deepest[this] == 0.0 {
                    break;
                }
                depth = depth.max(deepest[this]);
                let sine = if edge.dot(sides[side]) < 0.0 {
                    1.0
                } else {
                    edge.perp_dot(sides[side]).abs()
                };
                if at_side[side] * sine >= radius {
                    return depth;
                }
            }
            limit
        };
        core::array::from_fn(|sector| match deepest[sector] {
            0.0 => 0.0,
            _ => walk(sector, true).max(walk(sector, false)).min(limit),
        })
    }
}
