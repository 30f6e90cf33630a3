//! The quick pass of a sweep: the front span of each wedge between two stops, wherever that is
//! clear.

use core::ops::Range;

use super::{envelope::Span, face::Faces, stops::Stops};
use crate::geometry::{Owner, exact::ACCURACY};

/// The work grows with how many spans lie behind each other. Past this many, the pass gives up.
const MAX_DEPTH: usize = 24;

/// What is known of the wedge after a stop.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wedge {
    /// The inverse depths of the front span at the wedge's two sides.
    inverse_depths: [f64; 2],
    /// How far they may be off.
    error: f64,
    /// The number of the front span.
    pub front: u32,
    /// Set once two spans have been too close to call.
    pub is_disputed: bool,
}

impl Wedge {
    pub const NO_SPAN: u32 = u32::MAX;
    const EMPTY: Self = Self {
        inverse_depths: [f64::MIN; 2],
        error: 0.0,
        front: Self::NO_SPAN,
        is_disputed: false,
    };
}

#[derive(Clone, Debug, Default)]
pub(super) struct Wedges {
    /// The wedge after each stop.
    pub list: Vec<Wedge>,
    /// Each disputed wedge with each span that crosses it, in order.
    pub claims: Vec<(u32, u32)>,
}

/// More than [`MAX_DEPTH`] spans lie behind each other.
pub(super) struct Crowded;

impl Wedges {
    /// Finds the front among `some` of the spans where it is clear, and the claims on each other
    /// wedge.
    #[inline(never)]
    pub fn rasterize<O: Owner>(
        &mut self,
        faces: &Faces<O>,
        stops: &Stops,
        spans: &[Span],
        some: Range<usize>,
    ) -> Result<(), Crowded> {
        let (stops, place) = (&stops.stops[..], stops.places());
        let numbered = || (some.start as u32..some.end as u32).zip(&spans[some.clone()]);
        self.list.clear();
        self.list.resize(stops.len(), Wedge::EMPTY);
        let wedges = &mut self.list[..stops.len()];

        let (mut budget, mut disputed) = (MAX_DEPTH * stops.len(), stops.len()..0);
        for (number, span) in numbered() {
            let (from, to, line) =
                (place(span.from), place(span.to), faces[span.face].inverse_depth);
            budget = budget.checked_sub(to - from).ok_or(Crowded)?;
            let error = 4.0 * ACCURACY * line.abs().element_sum();
            let mut first = line.dot(stops[from].direction);
            for stop in from..to {
                let (last, wedge) = (line.dot(stops[stop + 1].direction), &mut wedges[stop]);
                let (a, b, margin) = (
                    first - wedge.inverse_depths[0],
                    last - wedge.inverse_depths[1],
                    error + wedge.error,
                );
                let (least, most) = (if a < b { a } else { b }, if a > b { a } else { b });
                if least > margin {
                    (wedge.inverse_depths, wedge.error, wedge.front) =
                        ([first, last], error, number);
                } else if most >= -margin {
                    wedge.is_disputed = true;
                    disputed = disputed.start.min(stop)..disputed.end.max(stop + 1);
                }
                first = last;
            }
        }

        self.claims.clear();
        for (number, span) in numbered().take_while(|_| !disputed.is_empty()) {
            let crossed = place(span.from).max(disputed.start)..place(span.to).min(disputed.end);
            crossed
                .filter(|&stop| wedges[stop].is_disputed)
                .for_each(|stop| self.claims.push((stop as u32, number)));
        }
        self.claims.sort_unstable();
        let is_crowded =
            self.claims.windows(MAX_DEPTH + 1).any(|claims| claims[0].0 == claims[MAX_DEPTH].0);
        if is_crowded { Err(Crowded) } else { Ok(()) }
    }
}
