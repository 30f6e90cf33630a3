//! The exact sweep: from spans of faces in any order, the one that is in front in each direction.
//!
//! Each half of the spans is swept alone. A ray then turns through the two results, and stops at
//! each end of a span. Between two stops it meets at most two faces, which cross at most once:
//!
//! ```text
//!   ╲     ╱
//!     ╲ ╱       A different face is nearer at the far side,
//!     ╱ ╲       so the ray stops once more, at their crossing.
//!   ╱     ╲
//!      o
//! ```
//!
//! So walls that cross need no splitting beforehand, and the worst case is near n log n.

use core::{cmp::Ordering, ops::Range};

use bevy::math::DVec2;

use super::{
    face::{BearingId, FaceId, Faces},
    front::{Front, Stretch},
};
use crate::geometry::Owner;

/// The part of a face between two bearings. It never crosses the seam.
#[derive(Clone, Copy, Debug)]
struct Span {
    face: FaceId,
    from: BearingId,
    to: BearingId,
    /// Whether the face itself starts at `from`.
    starts: bool,
    /// Whether the face itself stops at `to`.
    stops: bool,
}

/// The exact sweep's buffers.
#[derive(Clone, Debug)]
pub(super) struct Envelope<O> {
    faces: Faces<O>,
    spans: Vec<Span>,
    /// The results of the parts that are swept so far, one after the other.
    swept: Vec<Span>,
    merged: Vec<Span>,
}

impl<O> Default for Envelope<O> {
    fn default() -> Self {
        Self { faces: Faces::default(), spans: Vec::new(), swept: Vec::new(), merged: Vec::new() }
    }
}

impl<O: Owner> Envelope<O> {
    pub fn reset(&mut self, eye: DVec2) {
        self.faces.reset(eye);
        self.spans.clear();
    }

    /// Adds a whole wall, whichever way round it runs.
    pub fn add(&mut self, wall: Stretch<O>) {
        let Some((face, [from, to])) = self.faces.add(wall) else { return };
        let span = Span { face, from, to, starts: true, stops: true };
        if self.faces.crosses_seam(face) {
            self.spans.push(Span { to: BearingId::STOP, stops: false, ..span });
            self.spans.push(Span { from: BearingId::START, starts: false, ..span });
        } else {
            self.spans.push(span);
        }
    }

    /// Adds walls that each cross all of one wedge. A side of that is toward a point in world
    /// space, or else the seam.
    pub fn add_wedge(
        &mut self,
        [from, to]: [Option<DVec2>; 2],
        walls: impl Iterator<Item = Front<O>>,
    ) {
        let from = from.map_or(BearingId::START, |point| self.faces.add_end(point));
        let to = to.map_or(BearingId::STOP, |point| self.faces.add_end(point));
        for Front { wall, starts, stops } in walls {
            self.spans.push(Span { face: self.faces.add_turned(wall), from, to, starts, stops });
        }
    }

    /// Adds what is in front to `fronts`, in order.
    pub fn sweep(&mut self, fronts: &mut Vec<Front<O>>) {
        // Neighbours hide most of each other, so merging them first leaves the least to do.
        let faces = &self.faces;
        self.spans.sort_unstable_by_key(|span| faces[span.from].turn.to_bits());
        self.sweep_some(0..self.spans.len());
        fronts.extend(self.swept.drain(..).map(|Span { face, starts, stops, .. }| Front {
            wall: self.faces[face].wall,
            starts,
            stops,
        }));
    }

    fn sweep_some(&mut self, some: Range<usize>) {
        if some.len() < 2 {
            return self.swept.extend_from_slice(&self.spans[some]);
        }
        let (middle, first) = (some.start.midpoint(some.end), self.swept.len());
        self.sweep_some(some.start..middle);
        let second = self.swept.len();
        self.sweep_some(middle..some.end);

        // Most of the first half is over before the second starts.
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

/// Sweeps two lists, in each of which the spans are in order and do not overlap.
fn merge<'a, O: Owner>(
    faces: &mut Faces<O>,
    mut one: &'a mut [Span],
    mut other: &'a mut [Span],
    merged: &mut Vec<Span>,
) {
    let mut push = |span: Span| match merged.last_mut() {
        Some(last) if last.face == span.face && !last.stops => {
            (last.to, last.stops) = (span.to, span.stops)
        }
        _ => merged.push(span),
    };
    while let ([a, ..], [b, ..]) = (&*one, &*other) {
        let lead = faces.order(a.from, b.from);
        let is_ahead = lead.is_lt() || (lead.is_eq() && faces.is_in_front(a.face, b.face, a.from));
        if !is_ahead {
            (one, other) = (other, one);
        }
        // It goes on until it ends, or until the other one starts or ends.
        let (front, back) = (one[0], other[0]);
        let event = if lead.is_eq() { back.to } else { back.from };
        let end = faces.order(front.to, event);
        let until = if end.is_le() { front.to } else { event };
        let part = Span { to: until, stops: front.stops && end.is_le(), ..front };
        if lead.is_eq() && faces.depth_order(back.face, front.face, until).is_lt() {
            let crossing = faces.add_crossing(front.face, back.face);
            push(Span { to: crossing, stops: false, ..front });
            let stops = back.stops && end.is_ge();
            push(Span { from: crossing, to: until, starts: false, stops, ..back });
        } else {
            push(part);
        }
        advance(&mut one, until, end);
        if lead.is_eq() {
            advance(&mut other, until, end.reverse());
        }
    }
    if let Some((first, rest)) = if one.is_empty() { other } else { one }.split_first() {
        push(*first);
        merged.extend_from_slice(rest);
    }
}

/// Cuts off what is before `ray`. `end` says how the end of the first span compares with that.
fn advance(spans: &mut &mut [Span], ray: BearingId, end: Ordering) {
    if end.is_gt() {
        (spans[0].from, spans[0].starts) = (ray, false);
    } else {
        spans.split_off_first_mut();
    }
}
