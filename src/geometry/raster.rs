//! Scan-converts a region into the cells of a square lattice, a word of them at a time.
//!
//! Its outline is walked once. Each edge flips a bit where it crosses the middle of a row, and marks the
//! cells that it runs through. A running parity along each row then says which middles are inside.
//!
//! ```text
//!   · · / # # # \ ·      #  inside and unmarked: wholly seen
//!   · / # # # # # \      / \  marked: partly seen
//! ```

use bevy::math::{DAffine2, DVec2, IRect, IVec2, ivec2};

use super::{ConeEnd, Owner, Region};

/// The cells in a word, which run along x from its lowest bit.
pub(crate) const WORD: i32 = u64::BITS as i32;

/// How closely a region is followed, in cells.
#[derive(Clone, Copy)]
pub(crate) struct Precision {
    /// An edge that stays this near to a cell's side does not run through the cell.
    pub margin: f64,
    /// An arc becomes chords that stray inward by up to this much.
    pub sag: f64,
}

#[derive(Debug, Default)]
pub(crate) struct Raster {
    /// The lowest cell, whose x is a multiple of [`WORD`].
    min: IVec2,
    /// In cells.
    size: IVec2,
    margin: f64,
    /// Each column of words in turn, from its lowest row up.
    words: Vec<Cells>,
    /// The same for the cones, while the shadows in them are scanned.
    spare: Vec<Cells>,
}

/// A bit for each cell of a word.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cells {
    /// Its middle is seen. That is only roughly so for one on the edge.
    pub inside: u64,
    /// The region's edge runs through it.
    pub edge: u64,
}

impl Raster {
    /// Overwrites it with the cells of `window`, which leaves out its `max`, and a few more along x.
    /// Under `to_cells`, a cell is a unit square and its coordinates are its lowest corner.
    pub fn scan<O: Owner>(
        &mut self,
        region: &Region<O>,
        to_cells: DAffine2,
        window: IRect,
        precision: Precision,
    ) {
        self.min = window.min.with_x(window.min.x & -WORD);
        self.size = (window.max - self.min).max(IVec2::ZERO);
        self.size.x = (self.size.x + WORD - 1) & -WORD;
        self.margin = precision.margin;
        self.words.clear();
        self.words.resize((self.size.x / WORD * self.size.y) as usize, Cells::default());
        if self.words.is_empty() {
            return;
        }

        let eye = to_cells.transform_point2(region.eye().as_dvec2()) - self.min.as_dvec2();
        let mut corners = (None, eye);
        let mut add = |raster: &mut Self, offset: DVec2| {
            let corner = eye + to_cells.matrix2 * offset;
            match corners.0 {
                Some(_) if corner == corners.1 => {}
                Some(_) => raster.add_edge(corners.1, corner),
                None => corners.0 = Some(corner),
            }
            corners.1 = corner;
        };
        let scale = to_cells.matrix2.x_axis.length().max(to_cells.matrix2.y_axis.length());
        // So far out that the chords of an open cone clear the window.
        let across = (eye.abs() + self.size.as_dvec2()).length();
        let horizon = 2.0 * across * scale / to_cells.matrix2.determinant().abs();
        for (previous, cone) in region.neighbours() {
            if previous.is_none() {
                add(self, DVec2::ZERO);
            }
            match cone.end() {
                // A hairline that only rounding has opened would mark cells that nothing sees.
                _ if !region.shows(cone, horizon.min(region.view().range.into())) => {}
                ConeEnd::Wall(_) | ConeEnd::Bounds => {
                    [cone.first, cone.last].into_iter().for_each(|it| add(self, it))
                }
                ConeEnd::Range => {
                    let chord = (8.0 * precision.sag / (cone.first.length() * scale)).sqrt();
                    cone.precise_rim(chord.min(1.0) as f32, 0.0).for_each(|it| add(self, it));
                }
                ConeEnd::Open => cone.precise_rim(1.0, 1.0).for_each(|it| add(self, it * horizon)),
            }
        }
        if let (Some(first), last) = corners {
            self.add_edge(last, first);
        }
        self.fill();
        if region.shadows().next().is_some() {
            self.add_shadows(region, |offset| eye + to_cells.matrix2 * offset);
        }
    }

    /// Marks each cell that a shadow reaches as on the edge, though it may be wholly hidden.
    fn add_shadows<O: Owner>(&mut self, region: &Region<O>, place: impl Fn(DVec2) -> DVec2) {
        self.spare.clone_from(&self.words);
        self.words.fill(Cells::default());
        for [a, b] in region.shadow_edges() {
            self.add_edge(place(a), place(b));
        }
        self.fill();
        for (word, cones) in self.words.iter_mut().zip(&self.spare) {
            *word = Cells { edge: cones.edge | cones.inside & (word.inside | word.edge), ..*cones };
        }
    }

    /// Keeps only the wholly seen cells that `keep` returns, given those of a word and its first cell.
    pub fn retain(&mut self, mut keep: impl FnMut(IVec2, u64) -> u64) {
        for (at, word) in (0..).zip(&mut self.words).filter(|(_, it)| it.inside & !it.edge != 0) {
            let first = self.min + ivec2(at / self.size.y * WORD, at % self.size.y);
            word.inside = keep(first, word.inside & !word.edge);
        }
    }

    /// The cells that it holds, leaving out `max`.
    pub fn window(&self) -> IRect {
        IRect { min: self.min, max: self.min + self.size }
    }

    /// Each column of words from its lowest row up, with its first cell.
    pub fn columns(&self) -> impl Iterator<Item = (IVec2, &[Cells])> {
        let columns = self.words.chunks(self.size.y.max(1) as usize);
        (0..).map(|column| self.min + ivec2(column * WORD, 0)).zip(columns)
    }

    /// Marks a cell as wholly seen, unless it is outside the window.
    pub fn add_cell(&mut self, cell: IVec2) {
        let at = cell.wrapping_sub(self.min);
        if at.as_uvec2().cmplt(self.size.as_uvec2()).all() {
            let (word, bit) = (self.word(at.x, at.y), 1 << (at.x % WORD));
            (word.inside, word.edge) = (word.inside | bit, word.edge & !bit);
        }
    }

    #[inline(always)]
    fn word(&mut self, x: i32, y: i32) -> &mut Cells {
        &mut self.words[((x as u32 / WORD as u32) * self.size.y as u32 + y as u32) as usize]
    }

    /// Its ends are in cells from the lowest.
    #[inline]
    fn add_edge(&mut self, a: DVec2, b: DVec2) {
        let ((low, high), size) = (if a.y <= b.y { (a, b) } else { (b, a) }, self.size);
        // The cells along an axis that a stretch runs through, by more than the margin.
        let spare = 0.5 - self.margin;
        let cells =
            |from: f64, to: f64, most: i32| nearest(from - spare, most)..nearest(to + spare, most);
        let slope = (high.x - low.x) / (high.y - low.y);
        for y in nearest(low.y, size.y)..nearest(high.y, size.y) {
            let x = nearest(low.x + (f64::from(y) + 0.5 - low.y) * slope, size.x);
            if x < size.x {
                self.word(x, y).inside ^= 1 << (x % WORD);
            }
        }
        // A wall of a grid runs between cells, and marks none.
        let in_order = |a: f64, b: f64| if a < b { (a, b) } else { (b, a) };
        let (left, right) = in_order(a.x, b.x);
        if cells(left, right, size.x).is_empty() {
            return;
        }
        for y in cells(low.y, high.y, size.y) {
            let (bottom, top) = (f64::from(y) + self.margin, f64::from(y + 1) - self.margin);
            let from = if bottom > low.y { low.x + (bottom - low.y) * slope } else { low.x };
            let to = if top < high.y { low.x + (top - low.y) * slope } else { high.x };
            let (left, right) = in_order(from, to);
            let mut xs = cells(left, right, size.x);
            while !xs.is_empty() {
                let count = (xs.end - xs.start).min(WORD - xs.start % WORD);
                self.word(xs.start, y).edge |= u64::MAX >> (WORD - count) << (xs.start % WORD);
                xs.start += count;
            }
        }
    }

    /// Turns the flips into the running parity of each row.
    fn fill(&mut self) {
        for Cells { inside, .. } in &mut self.words {
            [1, 2, 4, 8, 16, 32].into_iter().for_each(|shift| *inside ^= *inside << shift);
        }
        let rows = self.size.y as usize;
        for at in rows..self.words.len() {
            self.words[at].inside ^=
                (self.words[at - rows].inside.cast_signed() >> (WORD - 1)).cast_unsigned();
        }
    }
}

/// The nearest whole number in `0..=most`.
#[inline(always)]
fn nearest(value: f64, most: i32) -> i32 {
    // These comparisons are one instruction each, and turn NaN into zero.
    let value = if value > 0.0 { value } else { 0.0 };
    let value = if value < most.into() { value } else { most.into() };
    // Adding a number whose ulp is one leaves the whole part in the low bits, which is faster than a cast.
    (value + f64::EPSILON.recip()).to_bits() as i32
}

/// The places of the bits that are set in a word, from the lowest.
#[inline]
pub(crate) fn bits_of(word: u64) -> impl Iterator<Item = u32> {
    let words = core::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
    words.take_while(|word| *word != 0).map(u64::trailing_zeros)
}
