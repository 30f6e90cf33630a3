//! The short cut to the fronts: following sight through a [`Triangulation`].
//!
//! A *beam* is a wedge of sight. It goes from triangle to triangle until a wall stops it, and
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
//! All beams take a step together, with no branches, so the processor overlaps their waits for
//! memory. Anything that is in doubt ends the attempt: there is no exact arithmetic here.

use core::hint::{cold_path, select_unpredictable};

use bevy::math::{DVec2, Vec2};

use super::front::{Front, Stretch};
use crate::geometry::{
    Filter, Owner, View,
    index::{History, Link, Portal, Triangulation, WallStore},
    region::{STEPS, step},
    room::room,
    turn::turn,
    wall::{bits, nearest_on},
};

/// A direction, such that a whole turn wraps round a `u32`.
type Angle = u32;

/// The angle of one step.
const STEP: Angle = u32::MAX / STEPS + 1;

/// Sight is followed until it is this much further than the range.
const OVERSHOOT: f64 = 1.001;

/// Many beams that each cross many thin triangles take quadratic time. The attempt ends past this
/// many steps for each beam, with a few to spare.
const STEPS_PER_BEAM: usize = 16;
const SPARE_STEPS: usize = 1024;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Beam {
    from: Angle,
    to: Angle,
    /// The side that it has come to.
    link: Link,
    /// The beam that starts where it stops.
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
    angle: Angle,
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
fn angle(point: Vec2, eye: DVec2) -> Angle {
    step(turn(point.as_dvec2() - eye)).wrapping_mul(STEP)
}

/// Whether a difference of two angles is so near to none, or to half a turn, that rounding could
/// have given it its sign.
#[inline(always)]
fn is_in_doubt(difference: Angle) -> bool {
    difference.wrapping_add(2 * STEP) << 1 <= 8 * STEP
}

/// Whether all of a side is out of range.
fn is_beyond([a, b]: [Vec2; 2], view: &View) -> bool {
    let (a, b) = (a.as_dvec2() - view.eye.as_dvec2(), b.as_dvec2() - view.eye.as_dvec2());
    // The nearest point of a very long side is only as good as its ends.
    let rounding = 8.0 * f64::EPSILON * (a - b).abs().element_sum();
    let reach = f64::from(view.range) * OVERSHOOT + rounding;
    nearest_on(a, b, DVec2::ZERO).length_squared() > reach * reach
}

impl Expansion {
    /// Finds the fronts among the walls of the triangulation, unless something is in doubt. Those
    /// that are out of range may be sides of triangles, with no owner.
    #[inline(always)]
    pub fn run<O: Owner>(
        &mut self,
        triangles: &Triangulation,
        index: &WallStore<O>,
        view: &View,
        filter: Filter<O>,
        fronts: &mut Vec<Front<O>>,
    ) -> Option<()> {
        // No corner splits more than one beam.
        let most = triangles.corners() + 1;
        let (beams, moving) = (room(&mut self.beams, most), room(&mut self.moving, most));
        let entries = room(&mut self.entries, most);
        let (mut count, mut all) =
            (start(triangles.locate(view.eye)?, view.eye, beams, moving)?, 3);
        let mut steps = 0;
        while count > 0 {
            steps += count;
            if steps > STEPS_PER_BEAM * all + SPARE_STEPS {
                return None;
            }
            let entries = enter(triangles, view, &moving[..count], entries);
            count = leave(entries, beams, &mut all, moving)?;
        }
        read(&beams[..all], triangles, index, view, filter, fronts)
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
    let angle = |side: usize| angle(triangle[side].apex, eye.as_dvec2());
    let (angles, mut count) = ([angle(0), angle(1), angle(2)], 0);
    for (side, &Portal { apex, exits: [_, link] }) in triangle.iter().enumerate() {
        let next = (side + 1) % 3;
        let (from, to) = (angles[side], angles[next]);
        let width = to.wrapping_sub(from);
        if apex == eye || width.cast_signed() < 0 || is_in_doubt(width) {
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
            entries[count] = Entry { beam, angle: angle(apex, view.eye.as_dvec2()), apex, exits };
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
        let (past, short) = (angle.wrapping_sub(from), to.wrapping_sub(angle));
        if is_in_doubt(past) || is_in_doubt(short) {
            cold_path();
            return None;
        }
        let splits = (past | short).cast_signed() >= 0;
        let link = select_unpredictable(past.cast_signed() >= 0, right, left);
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

/// Lists what has stopped each beam, in order from the seam.
#[inline(always)]
fn read<O: Owner>(
    beams: &[Beam],
    triangles: &Triangulation,
    index: &WallStore<O>,
    view: &View,
    filter: Filter<O>,
    fronts: &mut Vec<Front<O>>,
) -> Option<()> {
    let last = beams.iter().find(|beam| beam.to < beam.from)?;
    let mut beam = &beams[last.next as usize];
    // A corner just short of the seam has rounded onto it.
    let mut is_sound = beam.corner.y >= view.eye.y;
    let mut has_stopped = triangles.side(last.link).0[1] == beam.corner;
    fronts.clear();
    for _ in beams {
        let (next, (ends, shape)) = (&beams[beam.next as usize], triangles.side(beam.link));
        let (owner, slack) = match shape.and_then(|shape| index.shapes.get(shape)) {
            Some(shape) if shape.history == History::Settled && filter.admits(&shape.surface) => {
                (Some(shape.surface.owner), shape.slack)
            }
            _ if is_beyond(ends, view) => (None, 0.0),
            _ => return None,
        };
        let (starts, stops) =
            (bits(ends[0]) == bits(beam.corner), bits(ends[1]) == bits(next.corner));
        // Only the end of a wall that the triangles lack can split a beam and stop neither half.
        is_sound &= starts | has_stopped;
        let ends = [ends[0].as_dvec2(), ends[1].as_dvec2()];
        fronts.push(Front { wall: Stretch { ends, owner, slack }, starts, stops });
        (beam, has_stopped) = (next, stops);
    }
    is_sound.then_some(())
}
