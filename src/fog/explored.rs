//! The points of a square lattice that one team has seen.

use bevy::{
    math::{DVec2, dvec2},
    platform::collections::HashMap,
    prelude::*,
};

/// The side of a chunk, in points. One row of a chunk is the bits of one `u32`.
pub(super) const CHUNK: i32 = 32;

/// Keeps a point that is on an edge from being lost to rounding, in cells.
const MARGIN: f64 = 1e-6;

pub(super) type Chunk = [u32; CHUNK as usize];

/// Only chunks with something in them are kept, so the world needs no bounds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Explored {
    pub(super) chunks: HashMap<IVec2, Chunk>,
}

impl Explored {
    /// The 32 points of row `y` in the column of chunks `x`.
    fn word(&self, x: i32, y: i32) -> u32 {
        self.chunks
            .get(&ivec2(x, y.div_euclid(CHUNK)))
            .map_or(0, |chunk| chunk[y.rem_euclid(CHUNK) as usize])
    }

    /// Like [`word`](Self::word), but on the coarser lattice made of every `stride`th point.
    /// `stride` must be a power of two.
    #[cfg(feature = "render")]
    pub fn sparse_word(&self, x: i32, y: i32, stride: i32) -> u32 {
        if stride == 1 {
            return self.word(x, y);
        }
        let bits_from_each = (CHUNK / stride).max(1);
        let part = |first: i32| {
            let column = (x * CHUNK + first).saturating_mul(stride).div_euclid(CHUNK);
            let word =
                Some(self.word(column, y.saturating_mul(stride))).filter(|word| *word != 0)?;
            Some(
                (0..bits_from_each)
                    .map(|bit| (word >> (bit * stride) & 1) << (first + bit))
                    .sum::<u32>(),
            )
        };
        (0..CHUNK).step_by(bits_from_each as usize).filter_map(part).sum()
    }

    pub fn has(&self, point: IVec2) -> bool {
        self.word(point.x.div_euclid(CHUNK), point.y) >> point.x.rem_euclid(CHUNK) & 1 == 1
    }

    /// Adds the points of row `y` from `first` to `last`, both included.
    pub(super) fn add_row(&mut self, y: i32, first: i32, last: i32) {
        if first > last {
            return;
        }
        for x in first.div_euclid(CHUNK)..=last.div_euclid(CHUNK) {
            let (low, high) = ((first - x * CHUNK).max(0), (last - x * CHUNK).min(CHUNK - 1));
            let chunk = self.chunks.entry(ivec2(x, y.div_euclid(CHUNK))).or_default();
            chunk[y.rem_euclid(CHUNK) as usize] |= u32::MAX >> (CHUNK - 1 - high) & u32::MAX << low;
        }
    }

    /// Adds the points that are in a triangle or on its edge, within `limits`, and no further than
    /// `radius` from its first corner.
    pub(super) fn add_triangle(&mut self, mut corners: [DVec2; 3], radius: f64, limits: IRect) {
        let centre = corners[0];
        corners.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
        let [low, middle, high] = corners;
        let slope = |a: DVec2, b: DVec2| (b.x - a.x) / (b.y - a.y).max(MARGIN * MARGIN);
        let (long, lower, upper) = (slope(low, high), slope(low, middle), slope(middle, high));
        // At height `y`: the x of the side from `low` to `high`, and the x of the opposite side.
        let across = |y: f64| {
            let y = if y < low.y {
                low.y
            } else if y > high.y {
                high.y
            } else {
                y
            };
            let bent = if y < middle.y { lower } else { upper };
            dvec2(low.x + (y - low.y) * long, middle.x + (y - middle.y) * bent)
        };
        let (bottom, top) = (low.y.max(centre.y - radius), high.y.min(centre.y + radius));
        let (bottom, top) = whole_numbers(bottom, top, limits.min.y, limits.max.y);
        for y in bottom..=top {
            let (below, above) = (f64::from(y) - MARGIN, f64::from(y) + MARGIN);
            let (mut left, mut right) =
                (across(below).min(across(above)), across(below).max(across(above)));
            if (below..=above).contains(&middle.y) {
                (left, right) =
                    (left.min(DVec2::splat(middle.x)), right.max(DVec2::splat(middle.x)));
            }
            let (mut left, mut right) = (left.min_element(), right.max_element());
            if radius < f64::INFINITY {
                let height = f64::from(y) - centre.y;
                let half_chord = (radius * radius - height * height).max(0.0).sqrt();
                (left, right) = (left.max(centre.x - half_chord), right.min(centre.x + half_chord));
            }
            let (first, last) = whole_numbers(left, right, limits.min.x, limits.max.x);
            self.add_row(y, first, last);
        }
    }
}

/// The first and the last integer in `from..=to` that are also in `min..=max`.
fn whole_numbers(from: f64, to: f64, min: i32, max: i32) -> (i32, i32) {
    // Distances are measured from just outside the limits, so they are positive where it matters
    // and the cast truncates as `floor` would, without the cost of a function call.
    let within = |distance: f64| ((distance + MARGIN) as i32).clamp(0, max - min + 1);
    (max + 1 - within(f64::from(max + 1) - from), min - 1 + within(to - f64::from(min - 1)))
}
