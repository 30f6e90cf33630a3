//! The cells of a grid that a region sees.

use bevy::{
    math::{DAffine2, DVec2, dvec2},
    platform::collections::HashSet,
    prelude::*,
};

use crate::geometry::{Fill, Grid, Region, Screens};

/// Sight must reach this share of the way into a cell, or along its side. A shadow's edge that runs
/// through a cell's corner then does not show the cell, however it was rounded.
const MARGIN: f64 = 1.0 / 256.0;

/// The cells of `grid` that `region` sees, row by row. `to_world` maps grid space to world space.
/// In grid space a cell is a unit square, and its coordinates are its lowest corner.
pub(super) fn cells_in_view(
    region: &Region<Entity>,
    owner: Entity,
    grid: &Grid,
    to_world: DAffine2,
) -> Vec<UVec2> {
    let to_cells = to_world.inverse();
    if region.is_empty() || !to_cells.is_finite() {
        return Vec::new();
    }
    let view = CellView { region, grid, to_world, to_cells };
    let mut cells = view.open_cells();
    cells.extend(
        view.wall_cells(owner).into_iter().filter(|cell| view.has(*cell) && grid.is_solid(*cell)),
    );
    cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
    cells.dedup();
    cells.into_iter().map(|cell| cell.as_uvec2()).collect()
}

struct CellView<'a> {
    region: &'a Region<Entity>,
    grid: &'a Grid,
    to_world: DAffine2,
    to_cells: DAffine2,
}

impl CellView<'_> {
    fn has(&self, cell: IVec2) -> bool {
        (cell.cmpge(IVec2::ZERO) & cell.cmplt(self.grid.size().as_ivec2())).all()
    }

    /// Converts a world-space offset from the eye to grid space.
    fn in_grid(&self, offset: DVec2) -> DVec2 {
        self.to_cells.transform_point2(self.region.eye().as_dvec2() + offset)
    }

    /// The cells that the region overlaps. The region is connected, so a flood fill finds them,
    /// starting from the eye, or from the grid's border if the eye is outside the grid.
    fn open_cells(&self) -> Vec<IVec2> {
        let (eye, last) =
            (self.in_grid(DVec2::ZERO).floor().as_ivec2(), self.grid.size().as_ivec2() - 1);
        let mut waiting: Vec<_> = if self.has(eye) {
            around(eye).collect()
        } else {
            let level = (0..=last.x).flat_map(|x| [ivec2(x, 0), ivec2(x, last.y)]);
            level.chain((0..=last.y).flat_map(|y| [ivec2(0, y), ivec2(last.x, y)])).collect()
        };
        let (mut tried, mut seen) = (HashSet::new(), Vec::new());
        while let Some(cell) = waiting.pop() {
            // A thin beam may pass only through the margins of some cells on its way.
            if self.has(cell) && tried.insert(cell) && self.overlaps(cell, 0.0) {
                waiting.extend(around(cell));
                seen.extend(self.overlaps(cell, MARGIN).then_some(cell));
            }
        }
        seen
    }

    fn overlaps(&self, cell: IVec2, margin: f64) -> bool {
        let (low, high) = (margin, 1.0 - margin);
        let corners = [
            dvec2(low, low),
            dvec2(high, low),
            dvec2(high, high),
            dvec2(low, high),
            dvec2(low, low),
        ];
        let corners = corners
            .map(|corner| self.to_world.transform_point2(cell.as_dvec2() + corner).as_vec2());
        self.region.overlaps_paths(&Screens::default(), Fill::EvenOdd, [corners])
    }

    /// The cells behind each of the grid's walls that is seen, and behind each corner where two
    /// meet.
    fn wall_cells(&self, owner: Entity) -> Vec<IVec2> {
        let (eye, mut cells) = (self.in_grid(DVec2::ZERO), Vec::new());
        for (previous, cone) in
            self.region.neighbours().filter(|(_, cone)| cone.owner() == Some(owner))
        {
            let [first, last] = [cone.first, cone.last].map(|corner| self.in_grid(corner));
            let (along, across) =
                if (last - first).abs().max_position() == 0 { (0, 1) } else { (1, 0) };
            let mut behind = IVec2::ZERO;
            behind[across] =
                (first[across].round() as i32).saturating_sub((eye[across] > first[across]).into());
            let (low, high) =
                (first[along].min(last[along]) + MARGIN, first[along].max(last[along]) - MARGIN);
            for index in (low.floor() as i32).max(0)
                ..(high.ceil() as i32).min(self.grid.size()[along] as i32)
            {
                behind[along] = index;
                cells.push(behind);
            }

            let Some(previous) = previous.filter(|previous| previous.owner() == Some(owner)) else {
                continue;
            };
            let [before, joint] =
                [previous.first, previous.last].map(|corner| self.in_grid(corner));
            let turns_inward = (previous.last - previous.first)
                .normalize()
                .perp_dot((cone.last - cone.first).normalize())
                > 0.5 * MARGIN;
            if joint.distance(first) < MARGIN && turns_inward {
                let outward = (first - before).normalize() + (first - last).normalize();
                cells.push((first + outward / 2.0).floor().as_ivec2());
            }
        }
        cells
    }
}

/// A cell and its eight neighbours.
fn around(cell: IVec2) -> impl Iterator<Item = IVec2> {
    (0..9).map(move |index| cell + ivec2(index % 3 - 1, index / 3 - 1))
}
