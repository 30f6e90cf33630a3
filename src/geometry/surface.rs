//! What the walls of one shape share: whose they are, and whom they block.

use bevy::{math::Vec3, reflect::Reflect};

/// Which side of an [`Outline`](super::Outline) is solid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[type_path = "bevy_visibility_2d::geometry::outline"]
pub enum Fill {
    /// Neither: its walls are thin.
    #[default]
    None,
    /// Whatever is inside an odd number of its paths. They are closed, and may wind either way.
    EvenOdd,
    /// The left of each wall. The paths may be open, where other outlines of the same owner carry
    /// on from them, as the chunks of a grid do.
    Left,
}

impl Fill {
    /// Whether a point is solid, when closed paths wind round it this many times.
    pub(crate) fn is_solid(self, winding: i32) -> bool {
        match self {
            Self::None => false,
            Self::EvenOdd => winding % 2 != 0,
            Self::Left => winding > 0,
        }
    }
}

/// Names the shape that a wall belongs to. The plugin uses `Entity`.
///
/// The order settles which of two identical walls is the one that is seen.
pub trait Owner: Copy + Ord {}

impl<T: Copy + Ord> Owner for T {}

/// The viewers that a wall blocks, by the side of it that they are on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Blocks {
    /// Those on either side.
    #[default]
    Both,
    /// Those on its left. Under [`Fill::Left`] they are inside the shape.
    Left,
    /// Those on its right.
    Right,
}

/// What a shape is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Medium {
    /// It stops sight.
    #[default]
    Opaque,
    /// It lets through this share of red, green and blue, each from zero to one.
    Glass(Vec3),
    /// Sight goes this far through the filled shape, which must be above zero.
    Smoke(f32),
    /// Sight passes the first such wall that it meets, and stops at the second.
    Terrain,
}

/// All that the index needs to know of a shape, apart from its [`Outline`](super::Outline).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface<O> {
    /// Whose walls they are.
    pub owner: O,
    /// A bit mask. The walls block when it shares a bit with the [`Filter`](super::Filter)'s.
    pub layers: u32,
    /// Whether the walls block one way or both.
    pub blocks: Blocks,
    /// The largest number that went into placing the shape, such as a far parent's translation.
    /// The slack follows this or the largest coordinate, whichever is greater.
    pub magnitude: f32,
    /// How high the walls are. They do nothing to a line that passes at or above this.
    pub top: f32,
    /// What they do to a line that passes below it.
    pub medium: Medium,
}

impl<O> Surface<O> {
    /// Opaque, two-sided walls of endless height, on every layer.
    pub fn new(owner: O) -> Self {
        let (blocks, top, medium) = (Blocks::Both, f32::INFINITY, Medium::Opaque);
        Self { owner, layers: u32::MAX, blocks, magnitude: 0.0, top, medium }
    }

    /// Whether there is any eye for which the walls only partly block.
    pub(crate) fn may_be_partial(&self) -> bool {
        self.top < f32::INFINITY || self.medium != Medium::Opaque
    }
}
