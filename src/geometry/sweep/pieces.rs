//! The fronts between their corners, cut to the range.

use core::hint::cold_path;

use bevy::math::DVec2;
use fearless_simd::{Simd, dispatch};

use super::{
    corners::{Corner, corners},
    front::{Front, Stretch},
};
use crate::geometry::{Owner, View, simd::level, turn::FULL_TURN};

/// What spans less of a turn than this is below what `f64` can aim a ray through. It is
/// dropped, and so is not seen.
pub(super) const FINEST_TURN: f64 = 1e-13;

/// A front between its corners.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    /// Its place in the list.
    pub front: usize,
    pub first: Corner,
    pub last: Corner,
}

/// The fronts of one view, in the order in which they start within its range.
#[derive(Clone, Copy)]
pub(super) struct Fronts<'a, O> {
    pub list: &'a [Front<O>],
    pub eye: DVec2,
    pub range: f64,
    /// Whether a front that crosses the seam comes first, and not last.
    wraps_early: bool,
}

impl<'a, O: Owner> Fronts<'a, O> {
    pub fn new(list: &'a mut [Front<O>], view: &View) -> Self {
        // A wall that crosses the seam is one front.
        let is_cut = if let [head, .., tail] = list { tail.absorb(head) } else { false };
        let list = &mut list[usize::from(is_cut)..];
        let (eye, range) = (view.eye.as_dvec2(), f64::from(view.range));

        // If it comes into range only past the seam, it is as though it started there.
        let fronts = Fronts { list, eye, range, wraps_early: false };
        let wraps_early = range < f64::INFINITY
            && list
                .last()
                .is_some_and(|last| last.wall.ends[0].y < eye.y && last.wall.ends[1].y > eye.y)
            && dispatch!(level(), simd => fronts.piece(simd, list.len() - 1))
                .is_some_and(|piece| piece.first.turn >= FULL_TURN);
        if wraps_early {
            list.rotate_right(1);
        }
        Self { list, eye, range, wraps_early }
    }

    /// Visits what is within the range, in order. The last piece may run on past a full turn.
    #[inline(always)]
    pub fn for_each_piece<S: Simd>(self, simd: S, mut visit: impl FnMut(Piece, &Stretch<O>)) {
        for (place, front) in self.list.iter().enumerate() {
            if let Some(piece) = self.piece(simd, place) {
                visit(piece, &front.wall);
            }
        }
    }

    #[inline(always)]
    fn piece<S: Simd>(self, simd: S, place: usize) -> Option<Piece> {
        let Self { list, eye, range, .. } = self;
        let previous = list.get(place.wrapping_sub(1)).or(list.last())?;
        let (front, next) = (&list[place], list.get(place + 1).or(list.first())?);
        let [mut first, mut last] = corners(simd, eye, [previous, front, next]);
        if last.turn < first.turn - 1.0 {
            cold_path();
            if self.wraps_early { first = first.lap(-1.0) } else { last = last.lap(1.0) }
        }
        let (piece, is_out) = (Piece { front: place, first, last }, |end: Corner| {
            end.offset.length_squared() > range * range
        });
        if range < f64::INFINITY && (is_out(first) | is_out(last)) {
            return piece.within([is_out(first), is_out(last)], &front.wall, eye, range);
        }
        Some(piece)
    }
}

impl Piece {
    pub fn lap(self, laps: f64) -> Self {
        Self { first: self.first.lap(laps), last: self.last.lap(laps), ..self }
    }

    /// The part of it that is within the range.
    #[inline(always)]
    fn within<O: Owner>(
        mut self,
        [first_is_out, last_is_out]: [bool; 2],
        wall: &Stretch<O>,
        eye: DVec2,
        range: f64,
    ) -> Option<Self> {
        let normal = wall.inverse_depth(eye);
        let (foot, along) = (normal / normal.length_squared(), normal.perp().normalize());
        let half_chord = (range * range - foot.length_squared()).sqrt();
        // An end that is out of range must be on its own side of the chord, or all of the piece is
        // out. A line that misses the circle has a NaN chord.
        let (from, to) = (self.first.offset.dot(along), self.last.offset.dot(along));
        if half_chord.is_nan() || (first_is_out && from >= 0.0) || (last_is_out && to <= 0.0) {
            return None;
        }
        let middle = self.first.turn.midpoint(self.last.turn);
        let on_circle = |offset: DVec2| {
            let corner = Corner::at(offset);
            let turn = corner.lap(((middle - corner.turn) / FULL_TURN).round()).turn;
            // Rounding may put it just before a piece that starts on the seam.
            Corner { offset, turn: turn.max(0.0) }
        };
        if first_is_out {
            self.first = on_circle(foot - along * half_chord);
        }
        if last_is_out {
            self.last = on_circle(foot + along * half_chord);
        }
        // A wall that only grazes the circle must not cut an arc in two.
        (self.last.turn - self.first.turn > FINEST_TURN).then_some(self)
    }

    /// The part of it between the sides of a window.
    pub fn between<O: Owner>(
        self,
        wall: &Stretch<O>,
        eye: DVec2,
        from: Corner,
        to: Corner,
    ) -> Option<Self> {
        let on_face = |side: Corner| Corner { offset: wall.point_toward(side.offset, eye), ..side };
        (self.last.turn > from.turn && self.first.turn < to.turn).then(|| Self {
            front: self.front,
            first: if self.first.turn < from.turn { on_face(from) } else { self.first },
            last: if self.last.turn > to.turn { on_face(to) } else { self.last },
        })
    }
}
