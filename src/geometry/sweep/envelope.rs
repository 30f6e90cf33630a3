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
};
use crate::geometry::{Owner, exact::ACCURACY, wall::Wall};

/// The work of a sweep grows with how many spans lie behind each other. Past this many, it sweeps
/// [`PARTS`] parts of them alone and then the results together, so the worst case is near n log n.
const MAX_DEPTH: usize = 24;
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

/// What is known of the wedge after a stop.
#[derive(Clone, Copy, Debug)]
struct Wedge {
    /// The inverse depths of the front span at the wedge's two sides.
    inverse_depths: [f64; 2],
    /// How far they may be off.
    error: f64,
    /// The number of the front span.
    front: u32,
    /// Set once two spans have been too close to call.
    is_disputed: bool,
}

impl Wedge {
    const NO_SPAN: u32 = u32::MAX;
    const EMPTY: Self = Self {
        inverse_depths: [f64::MIN; 2],
        error: 0.0,
        front: Self::NO_SPAN,
        is_disputed: false,
    };
}

/// The sweep's buffers.
#[derive(Clone, Debug, Default)]
pub(super) struct Envelope {
    spans: Vec<Span>,
    stops: Stops,
    wedges: Vec<Wedge>,
    /// Each disputed wedge with each span that crosses it, in order.
    claims: Vec<(u32, u32)>,
    /// The stops at which the front may change.
    changes: Vec<u32>,
}

/// More than [`MAX_DEPTH`] spans lie behind each other.
struct Crowded;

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
        self.sweep_some(faces, all.clone());
        self.spans.drain(all);
    }

    /// Sweeps some of the spans, and adds the result to the end of the list.
    fn sweep_some<O: Owner>(&mut self, faces: &mut Faces<O>, some: Range<usize>) {
        self.stops.sort(faces, self.spans[some.clone()].iter().map(|span| [span.from, span.to]));
        if self.rasterize(faces, some.clone()).is_ok() {
            return self.turn_once(faces);
        }
        self.spans[some.clone()].sort_unstable_by_key(|span| self.stops.place(span.from));
        let (first, size) = (self.spans.len(), some.len().div_ceil(PARTS));
        for start in some.clone().step_by(size) {
            self.sweep_some(faces, start..some.end.min(start + size));
        }
        let results = first..self.spans.len();
        self.sweep_some(faces, results.clone());
        self.spans.drain(results);
    }

    /// Finds the front of each wedge where it is clear, and the claims on each of the others.
    fn rasterize<O: Owner>(&mut self, faces: &Faces<O>, some: Range<usize>) -> Result<(), Crowded> {
        let Self { stops, wedges, claims, .. } = self;
        let numbered = || (some.start as u32..).zip(&self.spans[some.clone()]);
        let crossed = |span: &Span| stops.place(span.from)..stops.place(span.to);
        wedges.clear();
        wedges.resize(stops.bearings.len(), Wedge::EMPTY);

        let (mut budget, mut is_disputed) = (MAX_DEPTH * wedges.len(), false);
        for (number, span) in numbered() {
            let (crossed, line) = (crossed(span), faces[span.face].inverse_depth);
            budget = budget.checked_sub(crossed.len()).ok_or(Crowded)?;
            let error = 4.0 * ACCURACY * line.abs().element_sum();
            let mut first = line.dot(stops.directions[crossed.start]);
            for (wedge, far_side) in
                wedges[crossed.clone()].iter_mut().zip(&stops.directions[crossed.start + 1..])
            {
                let last = line.dot(*far_side);
                let (leads, margin) = (
                    [first - wedge.inverse_depths[0], last - wedge.inverse_depths[1]],
                    error + wedge.error,
                );
                let (is_nearer, is_farther) = (
                    (leads[0] > margin) & (leads[1] > margin),
                    (leads[0] < -margin) & (leads[1] < -margin),
                );
                if is_nearer {
                    *wedge =
                        Wedge { inverse_depths: [first, last], error, front: number, ..*wedge };
                } else if !is_farther {
                    (wedge.is_disputed, is_disputed) = (true, true);
                }
                first = last;
            }
        }

        claims.clear();
        if is_disputed {
            for (number, span) in numbered() {
                claims.extend(
                    crossed(span)
                        .filter(|&stop| wedges[stop].is_disputed)
                        .map(|stop| (stop as u32, number)),
                );
            }
            claims.sort_unstable();
        }
        if claims.windows(MAX_DEPTH + 1).any(|claims| claims[0].0 == claims[MAX_DEPTH].0) {
            Err(Crowded)
        } else {
            Ok(())
        }
    }

    /// Adds the front spans to the end of the list, in order.
    fn turn_once<O: Owner>(&mut self, faces: &mut Faces<O>) {
        let Self { spans, stops, wedges, claims, changes } = self;
        changes.resize(wedges.len(), 0);
        let (mut count, mut previous) = (0, &Wedge::EMPTY);
        for (stop, wedge) in (0..).zip(&*wedges) {
            changes[count] = stop;
            count += usize::from(
                (wedge.front != previous.front) | wedge.is_disputed | previous.is_disputed,
            );
            previous = wedge;
        }

        let mut disputes = claims.chunk_by(|a, b| a.0 == b.0);
        let mut output = Output { first: spans.len(), spans, stops };
        for sides in changes[..count].array_windows() {
            let sides = sides.map(|stop| stop as usize);
            match wedges[sides[0]] {
                Wedge { is_disputed: true, .. } => {
                    output.settle(faces, disputes.next().unwrap_or_default(), sides)
                }
                Wedge { front: Wedge::NO_SPAN, .. } => {}
                Wedge { front, .. } => {
                    output.push(front, sides.map(|stop| stops.bearings[stop]), sides.map(Some))
                }
            }
        }
    }
}

struct Output<'a> {
    spans: &'a mut Vec<Span>,
    /// Where the output starts in `spans`.
    first: usize,
    stops: &'a Stops,
}

impl Output<'_> {
    /// Follows the front across a disputed wedge, from crossing to crossing.
    fn settle<O: Owner>(
        &mut self,
        faces: &mut Faces<O>,
        claims: &[(u32, u32)],
        [start, stop]: [usize; 2],
    ) {
        let (mut ray, far_side) = (self.stops.bearings[start], self.stops.bearings[stop]);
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
                    (ray == self.stops.bearings[start]).then_some(start),
                    (until == far_side).then_some(stop),
                ],
            );
            ray = until;
        }
    }

    /// Adds the part of a span between two bearings, which may be stops, or lengthens the last part.
    #[inline(always)]
    fn push(&mut self, span: u32, [from, to]: [BearingId; 2], [start, stop]: [Option<usize>; 2]) {
        let span = self.spans[span as usize];
        let starts = span.starts & (Some(self.stops.place(span.from)) == start);
        let stops = span.stops & (Some(self.stops.place(span.to)) == stop);
        match self.spans[self.first..].last_mut() {
            Some(last) if (last.face == span.face) & (last.to == from) => {
                (last.to, last.stops) = (to, stops)
            }
            _ => self.spans.push(Span { from, to, starts, stops, ..span }),
        }
    }
}
