//! The walls that can be dropped for having their backs to the eye.

use core::hint::select_unpredictable;

use bevy::math::{Rect, Vec2, Vec4};

use crate::geometry::{
    Blocks, Fill, Owner,
    index::{Run, Shape, WallStore, Winding},
};

/// Finding the eye's side of a boundary costs about as much as a few runs. Past this many
/// boundaries, the rest are taken from both sides.
const MAX_BOUNDARIES: usize = 8;

/// For a loop of up to this many walls, that costs more than it saves.
const SHORT_LOOP: u32 = 14;

/// A bit for each wall that has the eye on `side`, given one for each that runs clockwise round it.
#[inline(always)]
pub(super) fn on_side(side: Blocks, backward: u32) -> u32 {
    select_unpredictable(side == Blocks::Right, 0, !backward)
        | select_unpredictable(side == Blocks::Left, 0, backward)
}

/// Walls that part the plane in two, and never cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Boundary<O> {
    /// A shape that is one simple loop.
    Shape(u32),
    /// All the shapes of an owner whose surface [is a
    /// partition](crate::geometry::Surface::is_partition).
    Owner(O),
}

/// The side that one eye is on, of each boundary that it has met.
#[derive(Clone, Debug)]
pub(super) struct Facing<O> {
    eye: Vec2,
    /// Then some walls are not swept, and the rest no longer part anything.
    stands_on_wall: bool,
    known: Vec<(Boundary<O>, Blocks)>,
}

impl<O> Default for Facing<O> {
    fn default() -> Self {
        Self { eye: Vec2::ZERO, stands_on_wall: false, known: Vec::new() }
    }
}

impl<O: Owner> Facing<O> {
    pub fn reset(&mut self, eye: Vec2, stands_on_wall: bool) {
        (self.eye, self.stands_on_wall) = (eye, stands_on_wall);
        self.known.clear();
    }

    /// The side that the eye must be on, for a wall of this run to be seen.
    #[inline(always)]
    pub fn of(&mut self, index: &WallStore<O>, run: &Run, shape: &Shape<O>) -> Blocks {
        if shape.surface.blocks != Blocks::Both {
            return shape.surface.blocks;
        }
        let Rect { min, max } = shape.bounds;
        let is_outside = Vec4::from((self.eye, max)).cmplt(Vec4::from((min, self.eye))).any();
        let boundary = match run.winding.filter(|_| is_outside) {
            Some(Winding::CounterClockwise) => return Blocks::Right,
            Some(Winding::Clockwise) => return Blocks::Left,
            _ if shape.surface.is_partition && shape.fill == Fill::Left => {
                Boundary::Owner(shape.surface.owner)
            }
            _ if run.winding.is_some() && shape.single_path > Some(SHORT_LOOP) => {
                Boundary::Shape(run.shape)
            }
            _ => return Blocks::Both,
        };
        match self.known.iter().find(|known| known.0 == boundary) {
            Some(&(_, blocks)) => blocks,
            None if self.stands_on_wall || self.known.len() == MAX_BOUNDARIES => Blocks::Both,
            None => self.find(index, run, boundary),
        }
    }

    #[inline(never)]
    fn find(&mut self, index: &WallStore<O>, near: &Run, boundary: Boundary<O>) -> Blocks {
        let belongs = |run: &Run| {
            [Boundary::Shape(run.shape), Boundary::Owner(index.shapes[run.shape].surface.owner)]
                .contains(&boundary)
        };
        let blocks = match index.is_left_of(self.eye.as_dvec2(), near, belongs) {
            Some(true) => Blocks::Left,
            Some(false) => Blocks::Right,
            None => Blocks::Both,
        };
        self.known.push((boundary, blocks));
        blocks
    }
}
