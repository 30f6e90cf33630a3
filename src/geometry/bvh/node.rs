//! One node of the [`Bvh`](super::Bvh): eight boxes, laid out to be tested at once.

use bevy::math::{Rect, Vec2, vec2};

use crate::geometry::simd::{WIDTH, first_lanes};

/// A child of a node, with its box.
pub(super) type Entry = (u32, Rect);

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub min_x: [f32; WIDTH],
    pub min_y: [f32; WIDTH],
    pub max_x: [f32; WIDTH],
    pub max_y: [f32; WIDTH],
    /// Items at height zero, and nodes above it.
    pub children: [u32; WIDTH],
    pub len: u8,
    pub height: u8,
    pub(super) parent: Option<u32>,
}

impl Node {
    pub(super) fn new(height: u8) -> Self {
        // Unused lanes hold an inside-out box, which overlaps nothing and adds nothing to a union.
        let [min_x, min_y] = [[f32::INFINITY; WIDTH]; 2];
        let [max_x, max_y] = [[f32::NEG_INFINITY; WIDTH]; 2];
        Self { min_x, min_y, max_x, max_y, children: [0; WIDTH], len: 0, height, parent: None }
    }

    pub(super) fn entry(&self, lane: usize) -> Entry {
        let (min, max) =
            (vec2(self.min_x[lane], self.min_y[lane]), vec2(self.max_x[lane], self.max_y[lane]));
        (self.children[lane], Rect { min, max })
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry> {
        (0..self.len.into()).map(|lane| self.entry(lane))
    }

    pub(super) fn set(&mut self, lane: usize, (child, bounds): Entry) {
        self.children[lane] = child;
        Vec2 { x: self.min_x[lane], y: self.min_y[lane] } = bounds.min;
        Vec2 { x: self.max_x[lane], y: self.max_y[lane] } = bounds.max;
    }

    pub(super) fn lane_of(&self, child: u32) -> usize {
        let lane = self.children.iter().position(|&other| other == child);
        lane.expect("a child's parent lists it")
    }

    pub(super) fn remove(&mut self, child: u32) {
        self.len -= 1;
        self.set(self.lane_of(child), self.entry(self.len.into()));
        self.set(self.len.into(), (0, Rect::EMPTY));
    }

    pub(super) fn bounds(&self) -> Rect {
        (0..WIDTH).fold(Rect::EMPTY, |all, lane| all.union(self.entry(lane).1))
    }

    /// A bit for each child whose box overlaps or touches `area`.
    #[inline]
    pub(super) fn overlaps(&self, area: Rect) -> u32 {
        let mut found = 0;
        for lane in 0..WIDTH {
            let in_x = (self.min_x[lane] <= area.max.x) & (self.max_x[lane] >= area.min.x);
            let in_y = (self.min_y[lane] <= area.max.y) & (self.max_y[lane] >= area.min.y);
            found |= u32::from(in_x & in_y) << lane;
        }
        found & first_lanes(self.len)
    }
}
