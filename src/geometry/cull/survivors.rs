//! What the cull hands to the sweep, and how far its numbers can be trusted.

use bevy::math::Vec2;

/// A direction's *place* is its turn as a whole number, of which a full turn has this many.
pub(crate) const PLACES: i32 = 1 << 24;

/// A place is off by less than this.
pub(crate) const PLACE_ERROR: i32 = 3;

/// A wall is too nearly edge-on for `f32` when its line is this many times nearer to the eye than
/// its far end is.
pub(super) const STEEPEST: f32 = 512.0;

/// The relative error of an inverse depth that is worked out in `f32` from a wall's line. That
/// takes eleven roundings of half a step, and cancellation grows each by up to [`STEEPEST`].
pub(crate) const LINE_ERROR: f32 = 8.0 * f32::EPSILON * STEEPEST;

/// A wall that may be seen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Survivor<O> {
    /// The numbers of its points, counter-clockwise round the eye.
    pub ends: [u32; 2],
    /// The `(a, b)` of its line, or zero if `f32` cannot give that.
    pub line: Vec2,
    /// `None` for an edge of the bounds.
    pub owner: Option<O>,
    pub slack: f32,
}

impl<O> Default for Survivor<O> {
    fn default() -> Self {
        Self { ends: [0; 2], line: Vec2::ZERO, owner: None, slack: 0.0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Survivors<'a, O> {
    /// In world space.
    pub points: &'a [Vec2],
    /// The place of each point: zero on the seam, and less than [`PLACES`] just short of it.
    pub places: &'a [i32],
    pub walls: &'a [Survivor<O>],
    /// The greatest slack of any wall that may come within that of what is seen, even a hidden one.
    pub slack: f32,
}
