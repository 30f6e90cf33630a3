//! Back-face culling. Some walls part the plane in two, as a simple loop does. A ray first crosses
//! such a boundary from the side that the eye is on, so its walls that face the other way are hidden.
//! That holds only while none of its walls is left out.

use core::hint::select_unpredictable;

use bevy::math::{Rect, Vec2, Vec4};
use derive_where::derive_where;

use crate::geometry::{Blocks, Fill, Owner, Run, Shape, WallStore, index::Winding};

/// Finding the eye's side of a boundary costs about as much as a few runs. Past this many
/// boundaries, the rest are taken from both sides.
const MAX_BOUNDARIES: usize = 8;

/// For a loop of up to this many walls, that costs more than it saves.
const SHORT_LOOP: u32 = 14;

/// A bit for each wall that has the eye on `side`, given one for each that runs clockwise round it.
#[inline(always)]
pub(super) fn on_side(side: Blocks, clockwise: u32) -> u32 {
    select_unpredictable(side == Blocks::Right, 0, !clockwise)
        | select_unpredictable(side == Blocks::Left, 0, clockwise)
}

/// Walls that part the plane in two, and never cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Boundary<O> {
    /// A shape that is one simple loop.
    Shape(u32),
    /// All the shapes of an owner, which [are a partition](Shape::is_partition).
    Owner(O),
}

/// The side that one eye is on, of each boundary that it has met.
#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(super) struct Facing<O> {
    eye: Vec2,
    /// Whether the eye is on the edge of a solid that blocks it. That edge is left out, so the rest
    /// of its boundary no longer closes.
    has_spokes: bool,
    known: Vec<(Boundary<O>, Blocks)>,
}

impl<O: Owner> Facing<O> {
    pub fn reset(&mut self, eye: Vec2, has_spokes: bool) {
        (self.eye, self.has_spokes) = (eye, has_spokes);
        self.known.clear();
    }

    /// The side that the eye must be on, for a wall of this run to be seen.
    #[inline(always)]
    pub fn of(&mut self, store: &WallStore<O>, run: &Run, shape: &Shape<O>) -> Blocks {
        if shape.surface.blocks != Blocks::Both {
            return shape.surface.blocks;
        }
        let (Rect { min, max }, owner) = (shape.bounds, shape.surface.owner);
        let is_outside = Vec4::from((self.eye, max)).cmplt(Vec4::from((min, self.eye))).any();
        // Outside its box, the eye is outside any loop of the shape.
        let boundary = match run.winding.filter(|_| is_outside) {
            Some(Winding::CounterClockwise) => return Blocks::Right,
            Some(Winding::Clockwise) => return Blocks::Left,
            _ if shape.is_partition && shape.fill == Fill::Left => Boundary::Owner(owner),
            _ if run.winding.is_some() && shape.single_path > Some(SHORT_LOOP) => {
                Boundary::Shape(run.shape)
            }
            _ => return Blocks::Both,
        };
        match self.known.iter().find(|known| known.0 == boundary) {
            Some(&(_, blocks)) => blocks,
            None if self.has_spokes || self.known.len() == MAX_BOUNDARIES => Blocks::Both,
            None => self.find(store, run, boundary),
        }
    }

    #[inline(never)]
    fn find(&mut self, store: &WallStore<O>, near: &Run, boundary: Boundary<O>) -> Blocks {
        let belongs = |run: &Run| match boundary {
            Boundary::Shape(shape) => run.shape == shape,
            // The owner's bridges are no part of it.
            Boundary::Owner(owner) => {
                let shape = &store.shapes[run.shape];
                shape.is_partition && shape.surface.owner == owner
            }
        };
        let blocks = match store.is_left_of(self.eye.as_dvec2(), near, belongs) {
            Some(true) => Blocks::Left,
            Some(false) => Blocks::Right,
            // From a point on the boundary, both sides are seen.
            None => Blocks::Both,
        };
        self.known.push((boundary, blocks));
        blocks
    }
}
