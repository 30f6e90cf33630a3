//! The cells of a grid that a region sees.

use bevy::{
    math::{DAffine2, DVec2},
    prelude::*,
};

use smallvec::SmallVec;

use crate::geometry::{Cone, Fill, Grid, Precision, Raster, Region, bits_of, corners_of};

/// Sight must reach this share of the way into a cell, or along its side. A shadow's edge that runs
/// through a cell's corner then does not show the cell, however it was rounded.
pub(super) const MARGIN: f64 = 1.0 / 256.0;

/// When a floor cell counts as seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CellRule {
    /// When any part of it is.
    #[default]
    AnyPart,
    /// When its centre is, as most roguelikes have it. Two who stand at the centres of their cells then see
    /// each other's or neither does, and a cell is seen just when a point target on it is.
    Center,
}

impl CellRule {
    /// Whether a region sees a floor cell, whose corners are relative to its centre.
    pub(super) fn sees(self, region: &Region<Entity>, center: Vec2, corners: &[Vec2]) -> bool {
        let path = || {
            corners
                .iter()
                .chain(corners.first())
                .map(|it| center + it * (1.0 - 2.0 * MARGIN as f32))
                .collect::<SmallVec<[_; 7]>>()
        };
        region.contains(center)
            || (self == Self::AnyPart && region.overlaps_paths(&default(), Fill::EvenOdd, [path()]))
    }
}

/// Whether a region sees the front of any side of a solid cell, whose corners are relative to its centre.
pub(super) fn sees_side(region: &Region<Entity>, center: Vec2, corners: &[Vec2]) -> bool {
    let (margin, sides) = (MARGIN as f32, corners.iter().zip(corners.iter().cycle().skip(1)));
    // Each side is drawn in at its ends, and moved out in front of its wall.
    let front = |(a, b): (&Vec2, &Vec2)| {
        [a.lerp(*b, 4.0 * margin), b.lerp(*a, 4.0 * margin)].map(|it| center + it * (1.0 + margin))
    };
    region.overlaps_paths(&default(), Fill::None, sides.map(front))
}

/// A region over a grid.
pub(super) struct CellView<'a> {
    pub region: &'a Region<Entity>,
    pub grid: &'a Grid,
    /// In grid space a cell is a unit square, and its coordinates are its lowest corner.
    pub to_world: DAffine2,
    /// The grid's own entity.
    pub owner: Entity,
    /// Whether another occluder is solid at a point in world space, as a door is in its cell.
    pub fills: &'a dyn Fn(Entity, Vec2) -> bool,
}

impl CellView<'_> {
    /// The cells that are seen, row by row. `raster` is a buffer.
    pub fn cells(&self, rule: CellRule, raster: &mut Raster) -> Vec<UVec2> {
        let (to_cells, size) = (self.to_world.inverse(), self.grid.size().as_ivec2());
        if self.region.is_empty() || !to_cells.is_finite() {
            return Vec::new();
        }
        let mut window = IRect { min: IVec2::ZERO, max: size };
        let corners =
            corners_of(self.region.reach()).map(|it| to_cells.transform_point2(it.as_dvec2()));
        if corners.iter().all(|corner| corner.is_finite()) {
            // With a cell more on each side, for the walls.
            window.min = (corners.into_iter().fold(DVec2::MAX, DVec2::min) - 1.5)
                .as_ivec2()
                .clamp(IVec2::ZERO, size);
            window.max = (corners.into_iter().fold(DVec2::MIN, DVec2::max) + 2.5)
                .as_ivec2()
                .clamp(window.min, size);
        }
        raster.scan(self.region, to_cells, window, Precision { margin: MARGIN, sag: MARGIN });
        self.add_walls(to_cells, raster);

        let columns: Vec<_> = raster.columns().collect();
        let words = columns.iter().flat_map(|(_, words)| *words);
        let mut cells =
            Vec::with_capacity(words.map(|it| (it.inside | it.edge).count_ones() as usize).sum());
        for row in 0..window.height() {
            for (first, words) in &columns {
                let (word, first) = (words[row as usize], (first + IVec2::Y * row).as_uvec2());
                let mut seen = word.inside | word.edge;
                if rule == CellRule::Center || self.region.has_shadows() {
                    let is_hidden =
                        |bit: &u32| !self.sees((first + UVec2::X * bit).as_ivec2(), rule);
                    bits_of(word.edge).filter(is_hidden).for_each(|bit| seen ^= 1 << bit);
                }
                seen &= !u64::MAX.checked_shl(size.x as u32 - first.x).unwrap_or(0);
                // A whole run of cells at a time.
                while seen != 0 {
                    let start = seen.trailing_zeros();
                    let stop = start + (seen >> start).trailing_ones();
                    cells.extend((start..stop).map(|bit| first + UVec2::X * bit));
                    seen &= u64::MAX.checked_shl(stop).unwrap_or(0);
                }
            }
        }
        cells
    }

    fn sees(&self, cell: IVec2, rule: CellRule) -> bool {
        let corners = corners_of(Rect::new(-0.5, -0.5, 0.5, 0.5))
            .map(|it| self.to_world.transform_vector2(it.as_dvec2()).as_vec2());
        // A low wall ends no cone, and so is found here.
        rule.sees(self.region, self.center(cell), &corners)
            || (self.region.has_shadows()
                && self.grid.is_solid(cell)
                && sees_side(self.region, self.center(cell), &corners))
    }

    fn center(&self, cell: IVec2) -> Vec2 {
        self.to_world.transform_point2(cell.as_dvec2() + 0.5).as_vec2()
    }

    /// Adds the solid cells behind each wall that is seen, and behind each corner where two meet.
    fn add_walls(&self, to_cells: DAffine2, raster: &mut Raster) {
        let eye = to_cells.transform_point2(self.region.eye().as_dvec2());
        let (window, face) = (raster.window(), |cone| Face::new(cone, eye, to_cells, self.owner));
        let is_unshadowed = |cell: IVec2| {
            let nearest = || {
                self.to_world.matrix2 * (eye.clamp(cell.as_dvec2(), cell.as_dvec2() + 1.0) - eye)
            };
            !self.region.has_shadows() || !self.region.partials().passage(nearest()).is_hidden()
        };
        let mut last = self.region.cones().last().and_then(face);
        for (previous, cone) in self.region.neighbours() {
            let before = core::mem::replace(&mut last, face(cone)).filter(|_| previous.is_some());
            let Some(Face { owner, ends, along, behind }) = last else { continue };
            let (low, high) = (
                ends[0][along].min(ends[1][along]) + MARGIN,
                ends[0][along].max(ends[1][along]) - MARGIN,
            );
            let mut cell = IVec2::splat(behind);
            for index in
                (low as i32).max(window.min[along])..((high + 1.0) as i32).min(window.max[along])
            {
                cell[along] = index;
                let is_filled = self.grid.is_solid(cell)
                    || (owner != self.owner && (self.fills)(owner, self.center(cell)));
                if is_filled && is_unshadowed(cell) {
                    raster.add_cell(cell);
                }
            }
            if let Some(before) =
                before.filter(|it| it.along != along && it.ends[1].distance(ends[0]) < MARGIN)
            {
                let turn = (before.ends[1] - before.ends[0]).perp_dot(ends[1] - ends[0]);
                cell[along] = before.behind;
                if turn * to_cells.matrix2.determinant() > 0.0
                    && self.grid.is_solid(cell)
                    && is_unshadowed(cell)
                {
                    raster.add_cell(cell);
                }
            }
        }
    }
}

/// The end of a cone that runs between two rows or two columns of cells.
#[derive(Clone, Copy)]
struct Face {
    owner: Entity,
    /// In grid space.
    ends: [DVec2; 2],
    /// The axis that it runs along.
    along: usize,
    /// The row or the column behind it.
    behind: i32,
}

impl Face {
    fn new(cone: &Cone<Entity>, eye: DVec2, to_cells: DAffine2, grid: Entity) -> Option<Self> {
        let (owner, ends) =
            (cone.owner()?, [cone.first, cone.last].map(|it| eye + to_cells.matrix2 * it));
        let along = (ends[1] - ends[0]).abs().max_position();
        // Half a cell is added before the cast, which rounds toward zero, and one more for what is left of zero.
        let line = ((ends[0][1 - along] + 1.5) as i32).max(0) - 1;
        // Far from the origin, rounding can move a grid's own walls by more than the margin.
        let is_on_line = owner == grid
            || ends.iter().all(|end| (end[1 - along] - f64::from(line)).abs() < MARGIN);
        is_on_line.then(|| Self {
            owner,
            ends,
            along,
            behind: line - i32::from(eye[1 - along] > ends[0][1 - along]),
        })
    }
}
