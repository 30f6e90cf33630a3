//! Where the cells of a tile map are, whatever their shape.

use bevy::{math::Affine2, prelude::*};
use smallvec::SmallVec;

use crate::geometry::{Grid, box_round, corners_of};

#[derive(Clone, Debug)]
pub(crate) struct Mosaic {
    pub cells: Grid,
    /// From a cell whose column and row are even to its centre.
    pub to_center: Affine2,
    /// What an odd column and an odd row add to that, as on a hexagonal map.
    pub stagger: Mat2,
    /// Those of a cell, about its centre.
    pub corners: SmallVec<[Vec2; 6]>,
}

impl Mosaic {
    pub fn center(&self, cell: UVec2) -> Vec2 {
        self.to_center.transform_point2(cell.as_vec2()) + self.stagger * (cell % 2).as_vec2()
    }

    pub fn transformed(&self, transform: Affine2) -> Self {
        let mut corners: SmallVec<_> =
            self.corners.iter().map(|it| transform.matrix2 * *it).collect();
        if transform.matrix2.determinant() < 0.0 {
            corners.reverse();
        }
        let (to_center, stagger) = (transform * self.to_center, transform.matrix2 * self.stagger);
        Self { cells: self.cells.clone(), to_center, stagger, corners }
    }

    /// The cells that may reach into a box, row by row.
    pub fn cells_near(&self, area: Rect) -> impl Iterator<Item = UVec2> + use<> {
        let corners = corners_of(area).map(|it| self.to_center.inverse().transform_point2(it));
        let (mut min, mut max) = (UVec2::ZERO, self.cells.size());
        if corners.iter().all(|corner| corner.is_finite()) {
            let near = box_round(corners).inflate(2.0);
            (min, max) = (near.min.as_uvec2(), (near.max + 1.0).as_uvec2().min(max));
        }
        (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| uvec2(x, y)))
    }
}
