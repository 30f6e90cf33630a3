//! From the fronts to the cones of a region.
//!
//! [`corners`] finds where each front starts and stops, and [`pieces`] cuts it to the range. Here the
//! pieces are cut to the windows of the aperture, and each gap between them becomes an arc at the
//! range, or an open cone. A front holds no computed point, so this is where rounding starts.

mod corners;
mod pieces;

use core::hint::cold_path;

use bevy::math::DVec2;
use fearless_simd::{Simd, dispatch};

use self::{
    corners::Corner,
    pieces::{FINEST_ANGLE, Piece, Ring},
};
use super::{
    aperture::Sector,
    front::{Front, SweptWall, are_contiguous},
};
use crate::geometry::{Cone, ConeEnd, Owner, Step, View, simd::level};

/// The buffer between fronts and cones.
#[derive(Clone, Debug, Default)]
pub(super) struct Fan {
    /// In order. The last may run on past a full turn.
    pieces: Vec<Piece>,
}

impl Fan {
    /// Overwrites `cones`. The `fronts` must be in order from the branch cut. They are joined and
    /// rotated on the way, so afterward only their walls are of use.
    pub fn spread<O: Owner>(
        &mut self,
        view: &View,
        fronts: &mut [Front<O>],
        windows: Option<&[Sector]>,
        cones: &mut Vec<Cone<O>>,
    ) {
        debug_assert!(are_contiguous(fronts), "each front hands over to the next");
        let fronts = Ring::new(fronts, view);
        cones.clear();
        cones.reserve(fronts.list.len());
        let writer =
            Writer { cones, range: fronts.range, reached: Corner::at(DVec2::X), step: Step(0) };
        match windows {
            None => dispatch!(level(), simd => write_all_round(simd, fronts, writer)),
            Some(windows) => {
                self.pieces.clear();
                let keep = |piece, _: &_| self.pieces.push(piece);
                dispatch!(level(), simd => fronts.for_each_piece(simd, keep));
                self.write_windows(fronts, windows, writer);
            }
        }
    }

    fn write_windows<O: Owner>(&self, fronts: Ring<O>, windows: &[Sector], mut writer: Writer<O>) {
        for window in windows {
            let from = Corner { offset: window.from.direction, angle: window.from.angle };
            let to = Corner { offset: window.to.direction, angle: from.angle + window.width() };
            writer.reached = from;
            // A window or a piece may run across the branch cut, so try each piece in three laps.
            for laps in [-1.0, 0.0, 1.0] {
                for piece in &self.pieces {
                    let wall = &fronts.list[piece.front].wall;
                    if let Some(piece) = piece.lap(laps).between(wall, fronts.eye, from, to) {
                        writer.add(piece, wall);
                    }
                }
            }
            writer.gap(to);
        }
    }
}

/// The cones start where the first piece does, or else at the branch cut.
#[inline(always)]
fn write_all_round<S: Simd, O: Owner>(simd: S, fronts: Ring<O>, mut writer: Writer<O>) {
    let (mut start, mut has_started) = (writer.reached, false);
    fronts.for_each_piece(
        simd,
        #[inline(always)]
        |piece, wall| {
            if !has_started {
                cold_path();
                (start, writer.reached, has_started) = (piece.first, piece.first, true);
            }
            writer.add(piece, wall);
        },
    );
    writer.gap(start.lap(1.0));
}

/// Appends cones, counter-clockwise.
struct Writer<'a, O> {
    cones: &'a mut Vec<Cone<O>>,
    range: f64,
    /// Where the latest cone stops, and that direction as a [`Step`].
    reached: Corner,
    step: Step,
}

impl<O: Owner> Writer<'_, O> {
    /// Writes a piece, and the gap before it.
    #[inline(always)]
    fn add(&mut self, Piece { first, last, .. }: Piece, wall: &SweptWall<O>) {
        self.gap(first);
        self.push(first, last, wall.owner.map_or(ConeEnd::Bounds, ConeEnd::Wall), wall.slack);
        self.reached = last;
    }

    /// Writes an arc or an open cone up to `last`, if the cones have not reached that.
    #[inline(always)]
    fn gap(&mut self, last: Corner) {
        if last.angle - self.reached.angle > FINEST_ANGLE {
            cold_path();
            let (end, radius) = if self.range.is_finite() {
                (ConeEnd::Range, self.range)
            } else {
                (ConeEnd::Open, 1.0)
            };
            let on_arc =
                |corner: Corner| Corner { offset: corner.offset.normalize() * radius, ..corner };
            self.push(on_arc(self.reached), on_arc(last), end, 0.0);
        }
    }

    #[inline(always)]
    fn push(&mut self, first: Corner, last: Corner, end: ConeEnd<O>, slack: f32) {
        if last.angle - first.angle > FINEST_ANGLE {
            // Rounding must not let the steps run backward.
            let from = Step::nearest(first.angle).max(self.step);
            let to = Step::nearest(last.angle).max(from);
            self.step = to;
            self.cones.push(Cone { first: first.offset, last: last.offset, from, to, slack, end });
        }
    }
}
