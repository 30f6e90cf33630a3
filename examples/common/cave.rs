//! A generated cave.

use bevy::prelude::*;

/// Whether each cell is rock, row by row from the bottom. The middle is always open.
pub struct Cave {
    pub size: UVec2,
    rock: Vec<bool>,
}

impl Cave {
    pub fn new(size: UVec2) -> Self {
        let mut cave = Self { size, rock: Vec::new() };
        cave.rock = cave.cells().map(|cell| super::noise(cell) < 0.44).collect();
        // Each cell becomes like most of its neighbours.
        for _ in 0..4 {
            let rock_around = |cell: UVec2| {
                (0..9)
                    .filter(|near| {
                        cave.is_rock((cell + uvec2(near % 3, near / 3)).wrapping_sub(UVec2::ONE))
                    })
                    .count()
            };
            let is_middle = |cell: UVec2| cell.as_vec2().distance(size.as_vec2() / 2.0) < 4.0;
            cave.rock =
                cave.cells().map(|cell| rock_around(cell) >= 5 && !is_middle(cell)).collect();
        }
        cave
    }

    pub fn cells(&self) -> impl Iterator<Item = UVec2> {
        (0..self.size.element_product()).map(|cell| uvec2(cell % self.size.x, cell / self.size.x))
    }

    pub fn is_rock(&self, cell: UVec2) -> bool {
        cell.min_element() == 0
            || cell.cmpge(self.size - 1).any()
            || self.rock[(cell.y * self.size.x + cell.x) as usize]
    }
}
