//! The leaves of the index: short runs of connected walls.

use bevy::math::{Rect, Vec2, vec2};

use super::winding::Winding;
use crate::geometry::{
    plane::{box_round, grown},
    simd::WIDTH,
    slack::BOX_MARGIN,
};

/// The most walls in a run: its points fill one vector.
pub(super) const RUN_WALLS: usize = WIDTH - 1;

/// Up to seven walls, end to end.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    /// The points. The last one is repeated to fill the lanes.
    pub x: [f32; WIDTH],
    pub y: [f32; WIDTH],
    pub walls: u8,
    /// Set when the run is part of a simple loop, whose far side is hidden from outside.
    pub winding: Option<Winding>,
    pub shape: u32,
    /// The next run of the same shape.
    pub(super) next: Option<u32>,
}

impl Run {
    pub fn new(points: &[Vec2], winding: Option<Winding>, shape: u32, next: Option<u32>) -> Self {
        let point = |lane: usize| points[lane.min(points.len() - 1)];
        Self {
            x: core::array::from_fn(|lane| point(lane).x),
            y: core::array::from_fn(|lane| point(lane).y),
            walls: points.len() as u8 - 1,
            winding,
            shape,
            next,
        }
    }

    #[inline(always)]
    pub fn point(&self, lane: usize) -> Vec2 {
        vec2(self.x[lane % WIDTH], self.y[lane % WIDTH])
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Vec2> {
        (0..=self.walls.into()).map(|lane| self.point(lane))
    }

    /// Its box, with room for `slack` all round.
    pub(super) fn bounds(&self, slack: f32) -> Rect {
        grown(box_round((0..WIDTH).map(|lane| self.point(lane))), BOX_MARGIN * slack)
    }
}
