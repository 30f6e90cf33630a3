//! The sweep proper: from spans of faces in any order, the one that is in front in each direction.
//!
//! A ray turns once round the eye, and stops at each end of a span. Between two stops the same
//! spans are active, so the front changes only where another one comes through it:
//!
//! ```text
//!   ╲     ╱
//!     ╲ ╱       At the next stop the other span is the nearer,
//!     ╱ ╲       so the ray stops first at their crossing.
//!   ╱     ╲
//!      o
//! ```
//!
//! So walls that cross need no splitting beforehand.

use core::ops::Range;

use super::face::{Bearing, Faces};
use crate::geometry::Owner;

/// Each stop looks at every active span. When more chains than this overlap, each half of them is
/// swept alone and then the two results together, which keeps the worst case near n log n.
const MAX_ACTIVE: usize = 16;

/// The part of a face between two bearings. It never crosses the seam.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub from: Bearing,
    pub to: Bearing,
    pub face: u32,
    /// Whether the next span in the list starts just where this one stops. Such spans form a
    /// chain, and only the first of a chain needs sorting.
    pub is_linked: bool,
}

/// The sweep's buffers.
#[derive(Clone, Debug, Default)]
pub(super) struct Envelope {
    spans: Vec<Span>,
    /// The first span of each chain.
    heads: Vec<u32>,
    /// The span that the ray is on, of each chain that it is on.
    active: Vec<u32>,
}

/// More than [`MAX_ACTIVE`] chains overlap.
struct Crowded;

impl Envelope {
    pub fn clear(&mut self) {
        self.spans.clear();
    }

    /// What is in front, in order, after [`Self::sweep`].
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    #[inline]
    pub fn add<O: Owner>(&mut self, faces: &Faces<O>, face: u32) {
        let [from, to] = faces.ends(face);
        if let Some(last) = self.spans.last_mut() {
            last.is_linked =
                (faces[last.face].ends[1] == faces[face].ends[0]) & (last.to.turn == from.turn);
        }
        let span = Span { from, to, face, is_linked: false };
        if faces.crosses_seam(face) {
            self.spans.extend([
                Span { to: Bearing::STOP, ..span },
                Span { from: Bearing::START, ..span },
            ]);
        } else {
            self.spans.push(span);
        }
    }

    /// Cuts the spans down to the parts that are in front.
    pub fn sweep<O: Owner>(&mut self, faces: &mut Faces<O>) {
        let count = self.spans.len();
        self.heads.clear();
        self.sweep_chains_from(faces, 0);
        self.spans.drain(..count);
    }

    /// Sweeps the spans from `first` on, and adds the result to the end of the list.
    fn sweep_chains_from<O: Owner>(&mut self, faces: &mut Faces<O>, first: usize) {
        let (spans, known) = (&self.spans, self.heads.len());
        let is_head = |span: &usize| *span == first || !spans[span - 1].is_linked;
        self.heads.extend((first..spans.len()).filter(is_head).map(|span| span as u32));
        self.heads[known..]
            .sort_unstable_by(|&a, &b| faces.order(spans[a as usize].from, spans[b as usize].from));
        self.sweep_heads(faces, known..self.heads.len());
        self.heads.truncate(known);
    }

    fn sweep_heads<O: Owner>(&mut self, faces: &mut Faces<O>, heads: Range<usize>) {
        let first = self.spans.len();
        if self.turn_once(faces, heads.clone()).is_ok() {
            return;
        }
        self.spans.truncate(first);
        let middle = heads.start.midpoint(heads.end);
        self.sweep_heads(faces, heads.start..middle);
        self.sweep_heads(faces, middle..heads.end);
        let halves = first..self.spans.len();
        self.sweep_chains_from(faces, first);
        self.spans.drain(halves);
    }

    fn turn_once<O: Owner>(
        &mut self,
        faces: &mut Faces<O>,
        heads: Range<usize>,
    ) -> Result<(), Crowded> {
        let Self { spans, active, .. } = self;
        let first_output = spans.len();
        let mut waiting = self.heads[heads].iter().copied().peekable();
        let mut ray = Bearing::START;
        active.clear();
        loop {
            // Take on the chains that start here.
            while let Some(head) =
                waiting.next_if(|&head| faces.order(spans[head as usize].from, ray).is_le())
            {
                active.push(head);
            }
            if active.len() > MAX_ACTIVE {
                return Err(Crowded);
            }
            let next_start = waiting.peek().map(|&head| spans[head as usize].from);
            let active_spans = || active.iter().map(|&span| &spans[span as usize]);

            // Find the front, or skip ahead if there is none.
            let nearer =
                |front, face| if faces.is_in_front(face, front, ray) { face } else { front };
            let Some(front) = active_spans().map(|span| span.face).reduce(nearer) else {
                let Some(start) = next_start else { return Ok(()) };
                ray = start;
                continue;
            };

            // It stays in front up to the next end, or until another face comes through it.
            let sooner = |stop, end| if faces.order(end, stop).is_lt() { end } else { stop };
            let mut stop = active_spans()
                .map(|span| span.to)
                .fold(next_start.unwrap_or(Bearing::STOP), sooner);
            for face in active_spans().map(|span| span.face) {
                if face != front && faces.depth_order(face, front, stop).is_lt() {
                    stop = faces.crossing(front, face);
                }
            }
            extend(
                spans,
                first_output,
                faces,
                Span { from: ray, to: stop, face: front, is_linked: false },
            );

            // Move on along the chains whose span stops here.
            ray = stop;
            active.retain_mut(|place| {
                let span = &spans[*place as usize];
                let has_stopped = faces.order(span.to, ray).is_le();
                *place += u32::from(has_stopped);
                !has_stopped || span.is_linked
            });
        }
    }
}

/// Adds a span to the output that starts at `first`, or lengthens the last one.
#[inline]
fn extend<O: Owner>(spans: &mut Vec<Span>, first: usize, faces: &Faces<O>, span: Span) {
    if let Some(last) = spans[first..].last_mut()
        && faces.order(last.to, span.from).is_eq()
    {
        if last.face == span.face {
            last.to = span.to;
            return;
        }
        last.is_linked = true;
    }
    spans.push(span);
}
