//! From the fronts to the cones of a region: the windows are applied, and the gaps become arcs.

use core::hint::cold_path;

use bevy::math::DVec2;
use fearless_simd::{Simd, dispatch};

use super::{
    corners::Corner,
    front::{Front, Stretch},
    pieces::{FINEST_TURN, Fronts, Piece},
};
use crate::geometry::{Cone, ConeEnd, Owner, View, aperture::Wedge, region::step, simd::level};

/// The buffer between fronts and cones.
#[derive(Clone, Debug, Default)]
pub(super) struct Fan {
    /// In order. The last may run on past a full turn.
    pieces: Vec<Piece>,
}

impl Fan {
    /// Overwrites `cones`.
    pub fn spread<O: Owner>(
        &mut self,
        view: &View,
        fronts: &mut [Front<O>],
        windows: Option<&[Wedge]>,
        cones: &mut Vec<Cone<O>>,
    ) {
        let fronts = Fronts::new(fronts, view);
        cones.clear();
        cones.reserve(fronts.list.len());
        let writer = Writer { cones, range: fronts.range, reached: Corner::at(DVec2::X), step: 0 };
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

    fn write_windows<O: Owner>(&self, fronts: Fronts<O>, windows: &[Wedge], mut writer: Writer<O>) {
        for window in windows {
            let from = Corner { offset: window.from.direction, turn: window.from.turn };
            let to = Corner { offset: window.to.direction, turn: from.turn + window.width() };
            writer.reached = from;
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

/// The cones start where the first piece does, or else at the seam.
#[inline(always)]
fn write_all_round<S: Simd, O: Owner>(simd: S, fronts: Fronts<O>, mut writer: Writer<O>) {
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

struct Writer<'a, O> {
    cones: &'a mut Vec<Cone<O>>,
    range: f64,
    /// Where the latest cone stops, and the same as a step.
    reached: Corner,
    step: u32,
}

impl<O: Owner> Writer<'_, O> {
    /// Writes a piece, and the gap before it.
    #[inline(always)]
    fn add(&mut self, Piece { first, last, .. }: Piece, wall: &Stretch<O>) {
        self.gap(first);
        self.push(first, last, wall.owner.map_or(ConeEnd::Bounds, ConeEnd::Wall), wall.slack);
        self.reached = last;
    }

    #[inline(always)]
    fn gap(&mut self, last: Corner) {
        if last.turn - self.reached.turn > FINEST_TURN {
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
        if last.turn - first.turn > FINEST_TURN {
            let from = step(first.turn).max(self.step);
            self.step = step(last.turn).max(from);
            self.cones.push(Cone {
                first: first.offset,
                last: last.offset,
                from,
                to: self.step,
                slack,
                end,
            });
        }
    }
}
