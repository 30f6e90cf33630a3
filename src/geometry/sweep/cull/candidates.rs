//! What the cull hands on, and how far its numbers can be trusted.

use bevy::math::Vec2;
use derive_where::derive_where;

use crate::geometry::{Tick, sweep::front::SweptWall};

/// A wall is too nearly edge-on for `f32` when its line is this many times nearer to the eye than
/// its far end is.
pub(super) const STEEPEST: f32 = 512.0;

/// The relative error of an inverse depth that is worked out in `f32` from a wall's line. That
/// takes eleven roundings of half an ulp, which eight ulps cover, and cancellation grows each by up
/// to [`STEEPEST`].
pub(crate) const LINE_ERROR: f32 = 8.0 * f32::EPSILON * STEEPEST;

/// A wall that may be seen. It is never exactly edge-on.
#[derive(Clone, Copy, Debug)]
#[derive_where(Default)]
pub(crate) struct Candidate<O> {
    /// The indices of its points, counter-clockwise round the eye.
    pub ends: [u32; 2],
    /// Its [`inverse_line`](SweptWall::inverse_line), or zero if `f32` cannot give that.
    pub inverse_line: Vec2,
    /// `None` for an edge of the bounds.
    pub owner: Option<O>,
    pub slack: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidates<'a, O> {
    /// The ends of the walls, in world space. The same point may be listed more than once.
    pub points: &'a [Vec2],
    /// The direction of each point.
    pub ticks: &'a [Tick],
    pub walls: &'a [Candidate<O>],
    /// The greatest slack of any wall in or beside what is seen, even a wall that is hidden.
    pub slack: f32,
}

impl<O: Copy> Candidates<'_, O> {
    #[inline(always)]
    pub(in crate::geometry::sweep) fn swept_wall(&self, index: usize) -> SweptWall<O> {
        let Candidate { ends, owner, slack, .. } = self.walls[index];
        let end = |end: usize| self.points[ends[end] as usize].as_dvec2();
        SweptWall { ends: [end(0), end(1)], owner, slack }
    }
}
