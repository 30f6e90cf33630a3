//! The sweep proper: from spans of faces in any order, the one that is in front in each direction.
//!
//! A ray turns once round the eye, and stops at each end of a span. Between two stops lies a wedge,
//! which each span either crosses whole or misses. Nearly always one face is clearly the nearest at
//! both sides of a wedge, and so all across it. Only the other wedges need the exact predicates:
//!
//! ```text
//!   ╲     ╱
//!     ╲ ╱       A different face is nearer at the far side,
//!     ╱ ╲       so the ray stops once more, at their crossing.
//!   ╱     ╲
//!      o
//! ```
//!
//! So walls that cross need no splitting beforehand.

use core::ops::Range;

use bevy::math::DVec2;

use super::{
    face::{BearingId, FaceId, Faces},
    stops::Stops,
    wedges::{Wedge, Wedges},
};
use crate::geometry::{Owner, wall::Wall};

/// Where many spans lie behind each other, this many parts of them are swept alone and then the
/// results together, so the worst case is near n log n.
const PARTS: usize = 8;

/// The part of a face between two bearings. It never crosses the seam.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub face: FaceId,
    pub from: BearingId,
    pub to: BearingId,
    /// Whether the face itself starts at `from`.
    pub starts: bool,
    /// Whether the face itself stops at `to`.
    pub stops: bool,
}

/// The sweep's buffers.
#[derive(Clone, Debug, Default)]
pub(super) struct Envelope {
    spans: Vec<Span>,
    stops: Stops,
    wedges: Wedges,
    /// Room for a list of bearings or of stops.
    numbers: Vec<u32>,
}

impl Envelope {
    pub fn clear(&mut self) {
        self.spans.clear();
    }

    /// What is in front, in order, after [`Self::sweep`].
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    pub fn add_wall<O: Owner>(&mut self, faces: &mut Faces<O>, wall: &Wall<O>) {
        self.add_path(faces, [wall.a, wall.b], Some(wall.owner), wall.slack as f32);
    }

    /// Adds the walls between points in world space.
    #[inline(always)]
    pub fn add_path<O: Owner>(
        &mut self,
        faces: &mut Faces<O>,
        points: impl IntoIterator<Item = DVec2>,
        owner: Option<O>,
        slack: f32,
    ) {
        let mut points = points.into_iter();
        let Some(mut start) = points.next().map(|point| faces.add_end(point)) else { return };
        for point in points {
            let end = faces.add_end(point);
            if let Some(face) = faces.add([start, end], owner, slack) {
                self.add_face(faces, face);
            }
            start = end;
        }
    }

    #[inline(always)]
    fn add_face<O: Owner>(&mut self, faces: &Faces<O>, face: FaceId) {
        let [from, to] = faces[face].bearings;
        let span = Span { face, from, to, starts: true, stops: true };
        if faces.crosses_seam(face) {
            self.spans.push(Span { to: BearingId::STOP, stops: false, ..span });
            self.spans.push(Span { from: BearingId::START, starts: false, ..span });
        } else {
            self.spans.push(span);
        }
    }

    /// Cuts the spans down to the parts that are in front.
    pub fn sweep<O: Owner>(&mut self, faces: &mut Faces<O>) {
        let all = 0..self.spans.len();
        self.stops.sort(faces, (0..faces.bearings.len() as u32).map(BearingId));
        self.sweep_sorted(faces, all.clone());
        self.spans.drain(all);
    }

    /// Sweeps some of the spans, and adds the result to the end of the list.
    fn sweep_some<O: Owner>(&mut self, faces: &mut Faces<O>, some: Range<usize>) {
        self.numbers.clear();
        self.numbers
            .extend(self.spans[some.clone()].iter().flat_map(|span| [span.from.0, span.to.0]));
        self.numbers.sort_unstable();
        self.numbers.dedup();
        self.stops.sort(faces, self.numbers.iter().copied().map(BearingId));
        self.sweep_sorted(faces, some);
    }

    fn sweep_sorted<O: Owner>(&mut self, faces: &mut Faces<O>, some: Range<usize>) {
        if self.wedges.rasterize(faces, &self.stops, &self.spans, some.clone()).is_ok() {
            return self.turn_once(faces);
        }
        self.spans[some.clone()].sort_unstable_by_key(|span| self.stops.places()(span.from));
        let (first, size) = (self.spans.len(), some.len().div_ceil(PARTS));
        for start in some.clone().step_by(size) {
            self.sweep_some(faces, start..some.end.min(start + size));
        }
        let results = first..self.spans.len();
        self.sweep_some(faces, results.clone());
        self.spans.drain(results);
    }

    /// Adds the front spans to the end of the list, in order.
    #[inline(never)]
    fn turn_once<O: Owner>(&mut self, faces: &mut Faces<O>) {
        // The stops at which the front may change, found without a branch.
        self.numbers.resize(self.wedges.list.len(), 0);
        let (changes, wedges) = (&mut self.numbers[..], &self.wedges.list[..]);
        let (mut count, mut previous) = (0, Wedge::NO_SPAN);
        for (stop, wedge) in (0..wedges.len() as u32).zip(wedges) {
            // Each disputed wedge counts as having a front of its own.
            let front = if wedge.is_disputed { Wedge::NO_SPAN - 1 - stop } else { wedge.front };
            changes[count] = stop;
            count += usize::from(core::mem::replace(&mut previous, front) != front);
        }

        let mut disputes = self.wedges.claims.chunk_by(|a, b| a.0 == b.0);
        let mut output = Output { spans: &mut self.spans, stops: &self.stops, last_face: None };
        for sides in changes[..count].array_windows() {
            let sides = sides.map(|stop| stop as usize);
            match wedges[sides[0]] {
                Wedge { is_disputed: true, .. } => {
                    output.settle(faces, disputes.next().unwrap_or_default(), sides)
                }
                Wedge { front: Wedge::NO_SPAN, .. } => output.last_face = None,
                Wedge { front, .. } => output.push(
                    front,
                    sides.map(|stop| self.stops.stops[stop].bearing),
                    sides.map(Some),
                ),
            }
        }
    }
}

struct Output<'a> {
    spans: &'a mut Vec<Span>,
    /// The face of the last span, if the next one will start where it stops.
    last_face: Option<FaceId>,
    stops: &'a Stops,
}

impl Output<'_> {
    /// Follows the front across a disputed wedge, from crossing to crossing.
    #[inline(never)]
    fn settle<O: Owner>(
        &mut self,
        faces: &mut Faces<O>,
        claims: &[(u32, u32)],
        [start, stop]: [usize; 2],
    ) {
        let (mut ray, far_side) = (self.stops.stops[start].bearing, self.stops.stops[stop].bearing);
        while ray != far_side {
            let claimants =
                || claims.iter().map(|&(_, span)| (span, self.spans[span as usize].face));
            let nearer = |a: (u32, FaceId), b: (u32, FaceId)| {
                if faces.is_in_front(b.1, a.1, ray) { b } else { a }
            };
            let Some((span, front)) = claimants().reduce(nearer) else { return };
            let mut until = far_side;
            for (_, face) in claimants() {
                if face != front && faces.depth_order(face, front, until).is_lt() {
                    until = faces.add_crossing(front, face);
                }
            }
            self.push(
                span,
                [ray, until],
                [
                    (ray == self.stops.stops[start].bearing).then_some(start),
                    (until == far_side).then_some(stop),
                ],
            );
            ray = until;
        }
    }

    /// Adds the part of a span between two bearings, which may be stops, or lengthens the last
    /// part.
    #[inline(always)]
    fn push(&mut self, span: u32, [from, to]: [BearingId; 2], [start, stop]: [Option<usize>; 2]) {
        let span = self.spans[span as usize];
        let starts = span.starts & (Some(self.stops.places()(span.from)) == start);
        let stops = span.stops & (Some(self.stops.places()(span.to)) == stop);
        match self.spans.last_mut() {
            Some(last) if self.last_face == Some(span.face) => (last.to, last.stops) = (to, stops),
            _ => self.spans.push(Span { from, to, starts, stops, ..span }),
        }
        self.last_face = Some(span.face);
    }
}
