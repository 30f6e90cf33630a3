//! From the spans that are in front to the cones of a region.
//!
//! The sweep may have stopped at any of several ends that are in line, hidden ones too. Here each
//! corner is worked out again from the two faces that meet at it, so that its bits owe nothing to
//! any other wall. Then the range and the windows are applied, and the gaps become arcs.

use bevy::math::DVec2;

use super::{
    envelope::Span,
    face::{BearingId, FaceId, Faces},
};
use crate::geometry::{
    Cone, ConeEnd, Owner,
    aperture::Wedge,
    region::step,
    turn::{FULL_TURN, turn},
};

/// A cone that spans less of a turn than this is below what `f64` can aim a ray through. It is
/// dropped, and so is not seen.
const FINEST_TURN: f64 = 1e-13;

/// A point relative to the eye, and its turn.
#[derive(Clone, Copy, Debug)]
struct Corner {
    offset: DVec2,
    turn: f64,
}

/// The part of a face that is seen.
#[derive(Clone, Copy, Debug)]
struct Piece {
    face: FaceId,
    first: Corner,
    last: Corner,
}

/// The buffer between spans and cones.
#[derive(Clone, Debug, Default)]
pub(super) struct Fan {
    /// In order. The last may run on past a full turn.
    pieces: Vec<Piece>,
}

impl Fan {
    pub fn spread<O: Owner>(
        &mut self,
        faces: &Faces<O>,
        spans: &[Span],
        range: f64,
        windows: Option<&[Wedge]>,
        cones: &mut Vec<Cone<O>>,
    ) {
        self.find_corners(faces, spans);
        if range.is_finite() {
            self.pieces.retain_mut(|piece| piece.trim_to_range(faces, range));
        }
        cones.clear();
        cones.reserve(self.pieces.len());
        let mut writer = Writer { faces, range, cones };
        let Some(windows) = windows else {
            let seam = Corner { offset: DVec2::X, turn: 0.0 };
            let start = self.pieces.first().map_or(seam, |piece| piece.first);
            return writer.fill(start, self.pieces.iter().copied(), start.lap(1.0));
        };
        for window in windows {
            let from = Corner { offset: window.from.direction, turn: window.from.turn };
            let to = Corner { offset: window.to.direction, turn: from.turn + window.width() };
            let laps = [-1.0, 0.0, 1.0].into_iter();
            let pieces = laps.flat_map(|laps| self.pieces.iter().map(move |piece| piece.lap(laps)));
            writer.fill(from, pieces.filter_map(|piece| piece.between(faces, from, to)), to);
        }
    }

    fn find_corners<O: Owner>(&mut self, faces: &Faces<O>, spans: &[Span]) {
        self.pieces.clear();
        let (Some(head), Some(tail)) = (spans.first(), spans.last()) else { return };
        // A face that crosses the seam is one piece, which comes last.
        let is_cut =
            (head.from, head.face, tail.to) == (BearingId::START, tail.face, BearingId::STOP);
        let spans = &spans[usize::from(is_cut)..];
        let (closing, laps) = if is_cut {
            (Span { to: head.to, stops: head.stops, ..*tail }, 1.0)
        } else {
            (*tail, 0.0)
        };
        let (closing_corner, mut first) = joint(faces, &closing, &spans[0]);
        for pair in spans.windows(2) {
            let (last, next) = joint(faces, &pair[0], &pair[1]);
            self.pieces.push(Piece { face: pair[0].face, first, last });
            first = next;
        }
        self.pieces.push(Piece { face: closing.face, first, last: closing_corner.lap(laps) });
    }
}

/// The last corner of one span, and the first of the next.
#[inline(always)]
fn joint<O: Owner>(faces: &Faces<O>, span: &Span, next: &Span) -> (Corner, Corner) {
    let own = |face: FaceId, end: usize| Corner {
        offset: faces[face].ends[end] - faces.eye,
        turn: faces[faces[face].bearings[end]].turn,
    };
    let behind =
        |face, corner: Corner| Corner { offset: faces.point_toward(face, corner.offset), ..corner };
    let (last, first) = match (span.stops, next.starts) {
        (true, true) => return (own(span.face, 1), own(next.face, 0)),
        (true, false) => (own(span.face, 1), behind(next.face, own(span.face, 1))),
        (false, true) => (behind(span.face, own(next.face, 0)), own(next.face, 0)),
        (false, false) => {
            let offset = faces.crossing(span.face, next.face);
            (Corner { offset, turn: turn(offset) }, Corner { offset, turn: turn(offset) })
        }
    };
    // Two spans that meet on the seam are a whole turn apart.
    if span.to == BearingId::STOP {
        (Corner { turn: FULL_TURN, ..last }, Corner { turn: 0.0, ..first })
    } else {
        (last, first)
    }
}

impl Corner {
    fn lap(self, laps: f64) -> Self {
        Self { turn: self.turn + laps * FULL_TURN, ..self }
    }
}

impl Piece {
    fn lap(self, laps: f64) -> Self {
        Self { first: self.first.lap(laps), last: self.last.lap(laps), ..self }
    }

    /// Cuts off what is beyond the range, and says whether anything is left.
    fn trim_to_range<O: Owner>(&mut self, faces: &Faces<O>, range: f64) -> bool {
        let [first_is_out, last_is_out] =
            [self.first, self.last].map(|end| end.offset.length_squared() > range * range);
        if !first_is_out && !last_is_out {
            return true;
        }
        let normal = faces[self.face].inverse_depth;
        let (foot, along) = (normal / normal.length_squared(), normal.perp().normalize());
        let half_chord = (range * range - foot.length_squared()).sqrt();
        // A line that misses the circle has a NaN chord, and fails this too.
        if !(self.first.offset.dot(along) < half_chord && self.last.offset.dot(along) > -half_chord)
        {
            return false;
        }
        let middle = self.first.turn.midpoint(self.last.turn);
        let on_circle = |offset: DVec2| {
            let corner = Corner { offset, turn: turn(offset) };
            corner.lap(((middle - corner.turn) / FULL_TURN).round())
        };
        if first_is_out {
            self.first = on_circle(foot - along * half_chord);
        }
        if last_is_out {
            self.last = on_circle(foot + along * half_chord);
        }
        // A wall that only grazes the circle must not cut an arc in two.
        self.last.turn - self.first.turn > FINEST_TURN
    }

    /// The part of it between the sides of a window.
    fn between<O: Owner>(self, faces: &Faces<O>, from: Corner, to: Corner) -> Option<Self> {
        let on_face =
            |side: Corner| Corner { offset: faces.point_toward(self.face, side.offset), ..side };
        (self.last.turn > from.turn && self.first.turn < to.turn).then(|| Self {
            face: self.face,
            first: if self.first.turn < from.turn { on_face(from) } else { self.first },
            last: if self.last.turn > to.turn { on_face(to) } else { self.last },
        })
    }
}

struct Writer<'a, O> {
    faces: &'a Faces<O>,
    range: f64,
    cones: &'a mut Vec<Cone<O>>,
}

impl<O: Owner> Writer<'_, O> {
    /// Writes the cones from one corner to another: the pieces, and the gaps round them.
    #[inline]
    fn fill(&mut self, mut reached: Corner, pieces: impl Iterator<Item = Piece>, stop: Corner) {
        for Piece { face, first, last } in pieces {
            self.gap(reached, first);
            let face = &self.faces[face];
            let end = face.owner.map_or(ConeEnd::Bounds, ConeEnd::Wall);
            self.push(first, last, end, face.slack);
            reached = last;
        }
        self.gap(reached, stop);
    }

    #[inline]
    fn gap(&mut self, first: Corner, last: Corner) {
        if last.turn - first.turn > FINEST_TURN {
            let (end, radius) = if self.range.is_finite() {
                (ConeEnd::Range, self.range)
            } else {
                (ConeEnd::Open, 1.0)
            };
            let [first, last] = [first, last]
                .map(|corner| Corner { offset: corner.offset.normalize() * radius, ..corner });
            self.push(first, last, end, 0.0);
        }
    }

    #[inline]
    fn push(&mut self, first: Corner, last: Corner, end: ConeEnd<O>, slack: f32) {
        if last.turn - first.turn > FINEST_TURN {
            let from = step(first.turn).max(self.cones.last().map_or(0, |cone| cone.to));
            let to = step(last.turn).max(from);
            self.cones.push(Cone { first: first.offset, last: last.offset, from, to, slack, end });
        }
    }
}
