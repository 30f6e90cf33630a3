//! Triangular expansion: finds the fronts by following sight through a [`Triangulation`].
//!
//! **Contract.** [`Expansion::find_fronts`] is for a view that is all round, has no bounds, and
//! whose eye has no incident wall.
//! Within the range it gives the very fronts that the exact sweep would give *among the walls that
//! the triangulation has*, or else it gives up. The caller checks that no other wall is in view.
//!
//! A *beam* is a sector of sight. It goes from triangle to triangle until a wall stops it, and
//! splits at each corner that it holds.
//!
//! ```text
//!        ╲    │    ╱
//!         ╲  ╱ ╲  ╱      One beam goes in,
//!          ╲╱___╲╱       and two come out.
//!           ╲   ╱
//!             o
//! ```
//!
//! In each pass, every moving beam crosses its own next triangle. That loop has almost no conditional
//! jumps, so the processor overlaps the waits for memory. Anything that is in doubt ends the attempt:
//! there is no exact arithmetic here.
//!
//! A beam enters a triangle by a *portal*, from which it sees the opposite corner, the *apex*, and two
//! *exits*. Each exit is a *link*: to the next portal, or to a wall.

mod fronts;

use core::hint::{cold_path, select_unpredictable};

use bevy::math::{DVec2, Vec2};
use fearless_simd::dispatch;

use self::fronts::read_fronts;
use super::front::Front;
use crate::geometry::{
    Filter, Owner, Step, View, WallStore,
    buffer::grow_to,
    index::{Link, Portal, Triangulation},
    plane::nearest_on,
    simd::level,
};

/// Two directions that are within this of being the same, or opposite, may have been put in the wrong
/// order by rounding.
const DOUBT: Step = Step(2);

/// Sight is followed to this many times the range, so that rounding loses no wall at its edge.
const OVERSHOOT: f64 = 1.001;

/// The error of the nearest point on a side, as a share of the side's length.
const NEAREST_POINT_ERROR: f64 = 8.0 * f64::EPSILON;

/// Many beams that each cross many thin triangles take quadratic time. The attempt ends past this
/// many triangles for each beam, with a few to spare.
const TRIANGLES_PER_BEAM: usize = 16;
const SPARE_TRIANGLES: usize = 1024;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Beam {
    from: Step,
    to: Step,
    /// The side of a triangle that it has come to.
    link: Link,
    /// The beam that starts where it stops. These make a ring, counter-clockwise.
    next: u32,
    /// The corner that it starts at.
    corner: Vec2,
}

/// A beam that has not stopped, and the portal that it has come to.
type Moving = (u32, Link);

/// A beam as it goes into a triangle.
#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    beam: u32,
    /// Toward the apex.
    angle: Step,
    apex: Vec2,
    exits: [Link; 2],
}

/// The expansion's buffers.
#[derive(Clone, Debug, Default)]
pub(super) struct Expansion {
    beams: Vec<Beam>,
    moving: Vec<Moving>,
    entries: Vec<Entry>,
}

#[inline(always)]
fn angle(point: Vec2, eye: Vec2) -> Step {
    Step::of(point.as_dvec2() - eye.as_dvec2())
}

#[inline(always)]
fn is_in_doubt(difference: Step) -> bool {
    (difference + DOUBT).0 % Step::HALF.0 <= (DOUBT + DOUBT).0
}

/// Whether all of a side is out of range.
fn is_beyond([a, b]: [Vec2; 2], view: &View) -> bool {
    let (a, b) = (a.as_dvec2() - view.eye.as_dvec2(), b.as_dvec2() - view.eye.as_dvec2());
    let rounding = NEAREST_POINT_ERROR * (a - b).abs().element_sum();
    let reach = f64::from(view.range) * OVERSHOOT + rounding;
    nearest_on(a, b, DVec2::ZERO).length_squared() > reach * reach
}

impl Expansion {
    /// Overwrites `fronts`. Those that are out of range may be sides of triangles, with no owner.
    pub fn find_fronts<O: Owner>(
        &mut self,
        triangles: &Triangulation,
        store: &WallStore<O>,
        view: &View,
        filter: Filter<O>,
        fronts: &mut Vec<Front<O>>,
    ) -> Option<()> {
        let beams = dispatch!(level(), _simd => self.follow_beams(triangles, view))?;
        read_fronts(beams, triangles, store, view, filter, fronts)
    }

    /// Moves every beam on until a wall or the range stops it.
    #[inline(always)]
    fn follow_beams(&mut self, triangles: &Triangulation, view: &View) -> Option<&[Beam]> {
        // No corner splits more than one beam.
        let most = triangles.corners() + 1;
        let (beams, moving) = (grow_to(&mut self.beams, most), grow_to(&mut self.moving, most));
        let entries = grow_to(&mut self.entries, most);
        let (mut count, mut all) =
            (start(triangles.locate(view.eye)?, view.eye, beams, moving)?, 3);
        let mut crossed = 0;
        while count > 0 {
            crossed += count;
            if crossed > TRIANGLES_PER_BEAM * all + SPARE_TRIANGLES {
                return None;
            }
            let entries = enter(triangles, view, &moving[..count], entries);
            count = leave(entries, beams, &mut all, moving)?;
        }
        Some(&beams[..all])
    }
}

/// Sends a beam to each side of the eye's own triangle, and gives the number that go on.
#[inline(always)]
fn start(
    triangle: &[Portal; 3],
    eye: Vec2,
    beams: &mut [Beam],
    moving: &mut [Moving],
) -> Option<usize> {
    let angle = |side: usize| angle(triangle[side].apex, eye);
    let (angles, mut count) = ([angle(0), angle(1), angle(2)], 0);
    for (side, &Portal { apex, exits: [_, link] }) in triangle.iter().enumerate() {
        let next = (side + 1) % 3;
        let (from, to) = (angles[side], angles[next]);
        let width = from.until(to);
        // The eye must be clearly inside its triangle.
        if apex == eye || width >= Step::HALF || is_in_doubt(width) {
            return None;
        }
        beams[side] = Beam { from, to, link, next: next as u32, corner: apex };
        moving[count] = (side as u32, link);
        count += usize::from(link.is_portal());
    }
    Some(count)
}

/// Takes each moving beam through its portal, unless that is out of range.
#[inline(always)]
fn enter<'a>(
    triangles: &Triangulation,
    view: &View,
    moving: &[Moving],
    entries: &'a mut [Entry],
) -> &'a [Entry] {
    let mut count = 0;
    for &(beam, link) in moving {
        let Portal { apex, exits } = *triangles.portal(link);
        let is_far =
            view.range < f32::INFINITY && apex.distance_squared(view.eye) > view.range * view.range;
        if !(is_far && is_beyond(triangles.side(link).0, view)) {
            entries[count] = Entry { beam, angle: angle(apex, view.eye), apex, exits };
            count += 1;
        }
    }
    &entries[..count]
}

/// Takes each beam out of its triangle, and gives the number that go on. `all` counts the beams.
#[inline(always)]
fn leave(
    entries: &[Entry],
    beams: &mut [Beam],
    all: &mut usize,
    moving: &mut [Moving],
) -> Option<usize> {
    let mut count = 0;
    for &Entry { beam: id, angle, apex, exits: [right, left] } in entries {
        let beam = &mut beams[id as usize];
        let Beam { from, to, next, .. } = *beam;
        let (past, short) = (from.until(angle), angle.until(to));
        if is_in_doubt(past) || is_in_doubt(short) {
            cold_path();
            return None;
        }
        // An apex between the beam's sides splits it. Otherwise all of it takes one exit.
        let splits = (past < Step::HALF) & (short < Step::HALF);
        let link = select_unpredictable(past < Step::HALF, right, left);
        beam.link = link;
        beam.to = select_unpredictable(splits, angle, to);
        beam.next = select_unpredictable(splits, *all as u32, next);
        moving[count] = (id, link);
        count += usize::from(link.is_portal());

        // The second half is always written, but only counted if there is one.
        beams[*all] = Beam { from: angle, to, link: left, next, corner: apex };
        moving[count] = (*all as u32, left);
        count += usize::from(splits & left.is_portal());
        *all += usize::from(splits);
    }
    Some(count)
}
