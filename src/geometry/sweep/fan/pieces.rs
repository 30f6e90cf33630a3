//! A *piece* is a front with its two corners worked out, and cut to the range.

use core::hint::cold_path;

use bevy::math::DVec2;
use fearless_simd::{Simd, dispatch};

use super::corners::{Corner, corners};
use crate::geometry::{
    Owner, PseudoAngle, View,
    simd::level,
    sweep::front::{Front, SweptWall},
};

/// Rounding in `f64` leaves no telling the sides of a cone narrower than this apart. It is dropped.
pub(super) const FINEST_ANGLE: PseudoAngle = PseudoAngle(1e-13);

#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    /// The index of its front in the [`Ring`].
    pub front: usize,
    pub first: Corner,
    pub last: Corner,
}

/// The fronts of one view as a ring, in which the last is followed by the first.
///
/// The cones start with the first piece that starts past the branch cut, so that their order does
/// not depend on walls that are out of range.
#[derive(Clone, Copy)]
pub(super) struct Ring<'a, O> {
    pub list: &'a [Front<O>],
    pub eye: DVec2,
    pub range: f64,
    /// Whether a front that crosses the branch cut comes first, and not last.
    wraps_early: bool,
}

impl<'a, O: Owner> Ring<'a, O> {
    pub fn new(list: &'a mut [Front<O>], view: &View) -> Self {
        // A wall that crosses the branch cut was found as two fronts. Join them, at the end.
        let is_cut = if let [head, .., tail] = list { tail.absorb(head) } else { false };
        let list = &mut list[usize::from(is_cut)..];
        let (eye, range) = (view.eye.as_dvec2(), f64::from(view.range));

        // If that front comes into range only past the branch cut, its piece belongs at the start.
        let fronts = Ring { list, eye, range, wraps_early: false };
        let wraps_early = range < f64::INFINITY
            && list
                .last()
                .is_some_and(|last| last.wall.ends[0].y < eye.y && last.wall.ends[1].y > eye.y)
            && dispatch!(level(), simd => fronts.piece(simd, list.len() - 1))
                .is_some_and(|piece| piece.first.angle >= PseudoAngle::FULL);
        if wraps_early {
            list.rotate_right(1);
        }
        Self { list, eye, range, wraps_early }
    }

    /// Visits what is within the range, in order. The last piece may run on past a full turn.
    #[inline(always)]
    pub fn for_each_piece<S: Simd>(self, simd: S, mut visit: impl FnMut(Piece, &SweptWall<O>)) {
        for (index, front) in self.list.iter().enumerate() {
            if let Some(piece) = self.piece(simd, index) {
                visit(piece, &front.wall);
            }
        }
    }

    #[inline(always)]
    fn piece<S: Simd>(self, simd: S, index: usize) -> Option<Piece> {
        let Self { list, eye, range, .. } = self;
        let previous = list.get(index.wrapping_sub(1)).or(list.last())?;
        let (front, next) = (&list[index], list.get(index + 1).or(list.first())?);
        let [mut first, mut last] = corners(simd, eye, [previous, front, next]);
        // Angles that run well backward mean that it crosses the branch cut.
        if last.angle < first.angle - PseudoAngle::QUARTER {
            cold_path();
            if self.wraps_early { first = first.lap(-1.0) } else { last = last.lap(1.0) }
        }
        let (piece, is_out) = (Piece { front: index, first, last }, |end: Corner| {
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
        wall: &SweptWall<O>,
        eye: DVec2,
        range: f64,
    ) -> Option<Self> {
        // The wall's line cuts a chord from the circle, whose middle is the line's nearest point.
        let normal = wall.inverse_line(eye);
        let (foot, along) = (normal / normal.length_squared(), normal.perp().normalize());
        let half_chord = (range * range - foot.length_squared()).sqrt();
        // An end that is out of range must be on its own side of the chord, or all of the piece is
        // out. A line that misses the circle has a NaN chord.
        let (from, to) = (self.first.offset.dot(along), self.last.offset.dot(along));
        if half_chord.is_nan() || (first_is_out && from >= 0.0) || (last_is_out && to <= 0.0) {
            return None;
        }
        let middle = self.first.angle.0.midpoint(self.last.angle.0);
        let on_circle = |offset: DVec2| {
            let corner = Corner::at(offset);
            // It is in the same lap as the middle of the piece.
            let angle = corner.lap(((middle - corner.angle.0) / PseudoAngle::FULL.0).round()).angle;
            // Rounding may put it just before a piece that starts on the branch cut.
            Corner { offset, angle: PseudoAngle(angle.0.max(0.0)) }
        };
        if first_is_out {
            self.first = on_circle(foot - along * half_chord);
        }
        if last_is_out {
            self.last = on_circle(foot + along * half_chord);
        }
        // A wall that only grazes the circle must not cut an arc in two.
        (self.last.angle - self.first.angle > FINEST_ANGLE).then_some(self)
    }

    /// The part of it between the sides of a window.
    pub fn between<O: Owner>(
        self,
        wall: &SweptWall<O>,
        eye: DVec2,
        from: Corner,
        to: Corner,
    ) -> Option<Self> {
        let on_wall = |side: Corner| Corner { offset: wall.point_toward(side.offset, eye), ..side };
        (self.last.angle > from.angle && self.first.angle < to.angle).then(|| Self {
            front: self.front,
            first: if self.first.angle < from.angle { on_wall(from) } else { self.first },
            last: if self.last.angle > to.angle { on_wall(to) } else { self.last },
        })
    }
}
