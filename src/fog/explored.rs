//! All that one team has explored in one space.

use bevy::{platform::collections::HashSet, prelude::*};

use super::{lattice::Lattice, layer::Layer};
use crate::geometry::key;

/// Past this many footprints, a team leaves no more.
pub(super) const MAX_FOOTPRINTS: usize = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Explored {
    /// By their level, from the finest. A point is explored if it is on any.
    pub layers: Vec<(i8, Layer)>,
    /// The bits of each point where a viewer has stood without seeing a whole cell round it, as at the
    /// tip of a field of view or on a thin wall.
    pub(super) footprints: HashSet<u64>,
}

impl Explored {
    pub(super) fn has(&self, unit: f32, point: Vec2) -> bool {
        has_cell(&self.layers, unit, point) || self.footprints.contains(&key(point))
    }

    pub(super) fn layer(&self, level: i8) -> Option<&Layer> {
        self.layers.iter().find(|(it, _)| *it == level).map(|(_, layer)| layer)
    }

    pub(super) fn blocks(&self) -> usize {
        self.layers.iter().map(|(_, layer)| layer.len()).sum()
    }

    /// Changes the layer of a level, and returns how many blocks that has added.
    pub(super) fn edit(&mut self, level: i8, edit: impl FnOnce(&mut Layer)) -> usize {
        let at =
            self.layers.binary_search_by_key(&level, |(level, _)| *level).unwrap_or_else(|at| {
                self.layers.insert(at, (level, Layer::default()));
                at
            });
        let before = self.layers[at].1.len();
        edit(&mut self.layers[at].1);
        let after = self.layers[at].1.len();
        if after == 0 {
            self.layers.remove(at);
        }
        after.saturating_sub(before)
    }

    pub(super) fn add_footprint(&mut self, unit: f32, point: Vec2) {
        // Before the set grows, it drops those that cells have covered since.
        let count = self.footprints.len();
        if count == self.footprints.capacity() {
            self.footprints.retain(|it| !has_cell(&self.layers, unit, point_of(*it)));
            self.footprints.reserve(self.footprints.len());
        }
        if count < MAX_FOOTPRINTS {
            self.footprints.insert(key(point));
        }
    }
}

pub(super) fn point_of(footprint: u64) -> Vec2 {
    [(footprint >> 32) as u32, footprint as u32].map(f32::from_bits).into()
}

fn has_cell(layers: &[(i8, Layer)], unit: f32, point: Vec2) -> bool {
    layers.iter().rev().any(|(level, layer)| {
        Lattice::new(unit, *level).cell_at(point).is_some_and(|it| layer.has(it))
    })
}
