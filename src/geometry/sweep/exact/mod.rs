//! The exact sweep: from walls in any order, the one that is in front in each direction.
//!
//! The fronts are the *lower envelope* of the walls' distances, taken over angle. It is found by
//! divide and conquer: each half of the walls is swept alone, and a ray then turns through the two
//! results together. Between two events it meets at most one wall of each, and those cross at most
//! once:
//!
//! ```text
//!   ╲     ╱
//!     ╲ ╱       If a different wall is nearer at the second event than at
//!     ╱ ╲       the first, there is one more event, at their crossing.
//!   ╱     ╲
//!      o
//! ```
//!
//! So walls that cross need no splitting beforehand, and the worst case is near n log n.
//!
//! [`faces`] holds the walls and the events. [`predicates`] compares them, and every comparison is
//! exact: walls may cross, touch, overlap or repeat, and their order has no effect.

mod faces;
mod predicates;

use core::{cmp::Ordering, ops::Range};

use bevy::math::{DVec2, Vec2};
use derive_where::derive_where;

use self::faces::{EventId, FaceId, Faces};
use super::front::{Front, SweptWall};
use crate::geometry::surface::Owner;

/// The part of a face between two events. It never crosses the branch cut.
#[derive(Clone, Copy, Debug)]
struct Span {
    face: FaceId,
    from: EventId,
    to: EventId,
    /// Whether the face itself starts at `from`.
    starts: bool,
    /// Whether the face itself stops at `to`.
    stops: bool,
}

/// The exact sweep's buffers.
#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(super) struct ExactSweep<O> {
    faces: Faces<O>,
    spans: Vec<Span>,
    /// A stack of envelopes, one after the other: those of the parts that are swept so far.
    swept: Vec<Span>,
    merged: Vec<Span>,
}

impl<O: Owner> ExactSweep<O> {
    /// Takes the walls for a [sweep](Self::sweep) all round the eye. They may run either way.
    pub fn load(&mut self, eye: Vec2, walls: impl IntoIterator<Item = SweptWall<O>>) -> &mut Self {
        self.faces.reset(eye.as_dvec2());
        self.spans.clear();
        walls.into_iter().for_each(|wall| self.add(wall));
        self
    }

    /// Adds one more wall to those that are loaded.
    pub fn add(&mut self, wall: SweptWall<O>) {
        let Some((face, [from, to])) = self.faces.add(wall) else { return };
        let span = Span { face, from, to, starts: true, stops: true };
        if self.faces.crosses_branch_cut(face) {
            self.spans.push(Span { to: EventId::STOP, stops: false, ..span });
            self.spans.push(Span { from: EventId::START, starts: false, ..span });
        } else {
            self.spans.push(span);
        }
    }

    /// Takes the rivals for a sweep of just one interval. Each must cover all of it, run
    /// counter-clockwise, and say whether its own ends lie on the interval's sides. A side is toward
    /// a point in world space, or is `None` for the branch cut.
    pub fn load_interval(
        &mut self,
        eye: Vec2,
        [from, to]: [Option<DVec2>; 2],
        walls: impl Iterator<Item = Front<O>>,
    ) -> &mut Self {
        self.load(eye, []);
        let from = from.map_or(EventId::START, |point| self.faces.add_end(point));
        let to = to.map_or(EventId::STOP, |point| self.faces.add_end(point));
        for Front { wall, starts, stops } in walls {
            self.spans.push(Span { face: self.faces.add_oriented(wall), from, to, starts, stops });
        }
        self
    }

    /// Appends the fronts among the walls that are loaded to `fronts`, in order.
    pub fn sweep(&mut self, fronts: &mut Vec<Front<O>>) {
        // Neighbours hide most of each other, so merging them first leaves the least to do. This
        // order is only for speed, and need not be exact.
        let faces = &self.faces;
        self.spans.sort_unstable_by_key(|span| faces[span.from].angle.0.to_bits());
        self.sweep_some(0..self.spans.len());
        debug_assert!(
            self.swept.array_windows().all(|[a, b]| self.faces.order(a.to, b.from).is_le()),
            "the events of an envelope are sorted"
        );
        for Span { face, starts, stops, .. } in self.swept.drain(..) {
            fronts.push(Front { wall: self.faces[face].wall, starts, stops });
        }
    }

    /// Pushes the envelope of some of the spans onto [`Self::swept`].
    fn sweep_some(&mut self, some: Range<usize>) {
        if some.len() < 2 {
            return self.swept.extend_from_slice(&self.spans[some]);
        }
        let (middle, first) = (some.start.midpoint(some.end), self.swept.len());
        self.sweep_some(some.start..middle);
        let second = self.swept.len();
        self.sweep_some(middle..some.end);

        // Most of the first half ends before the second starts, and stays as it is.
        let start = self.swept[second].from;
        let is_over = |span: &Span| self.faces.order(span.to, start).is_le();
        let first = first + self.swept[first..second].partition_point(is_over);
        if first < second {
            let (a, b) = self.swept[first..].split_at_mut(second - first);
            merge(&mut self.faces, a, b, &mut self.merged);
            self.swept.truncate(first);
            self.swept.append(&mut self.merged);
        }
    }
}

/// Sweeps two envelopes into one. In each, the spans are in order and do not overlap.
fn merge<'a, O: Owner>(
    faces: &mut Faces<O>,
    mut one: &'a mut [Span],
    mut other: &'a mut [Span],
    merged: &mut Vec<Span>,
) {
    // A span that goes on with the same face joins the one before it.
    let mut push = |span: Span| match merged.last_mut() {
        Some(last) if last.face == span.face && !last.stops => {
            (last.to, last.stops) = (span.to, span.stops)
        }
        _ => merged.push(span),
    };
    while let ([a, ..], [b, ..]) = (&*one, &*other) {
        // Let `one` start with the span that is seen next: the earlier, or else the nearer.
        let order = faces.order(a.from, b.from);
        let start_together = order.is_eq();
        if order.is_gt() || (start_together && !faces.is_in_front(a.face, b.face, a.from)) {
            (one, other) = (other, one);
        }
        let (front, back) = (one[0], other[0]);

        // The next event is its own end, or the next end of the other span.
        let event = if start_together { back.to } else { back.from };
        let end = faces.order(front.to, event);
        let until = if end.is_le() { front.to } else { event };

        if start_together && faces.depth_order(back.face, front.face, until).is_lt() {
            // The other is nearer by then, so they have crossed on the way.
            let crossing = faces.add_crossing(front.face, back.face);
            push(Span { to: crossing, stops: false, ..front });
            let stops = back.stops && end.is_ge();
            push(Span { from: crossing, to: until, starts: false, stops, ..back });
        } else {
            push(Span { to: until, stops: front.stops && end.is_le(), ..front });
        }
        advance(&mut one, until, end);
        if start_together {
            advance(&mut other, until, end.reverse());
        }
    }

    // One envelope has run out, so the rest of the other is seen.
    if let Some((first, rest)) = if one.is_empty() { other } else { one }.split_first() {
        push(*first);
        merged.extend_from_slice(rest);
    }
}

/// Drops what is before `event`. `end` says how the end of the first span compares with that.
fn advance(spans: &mut &mut [Span], event: EventId, end: Ordering) {
    if end.is_gt() {
        (spans[0].from, spans[0].starts) = (event, false);
    } else {
        spans.split_off_first_mut();
    }
}
