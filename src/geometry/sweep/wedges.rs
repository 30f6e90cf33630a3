//! The front wall of each wedge between two stops, wherever `f32` can tell.
//!
//! A wall either crosses a wedge whole or misses it. So one that is clearly the nearest at both
//! sides of a wedge is the nearest all across it. Walls are *drawn* into eight wedges at a time.

use core::hint::cold_path;

use bevy::math::Vec2;
use fearless_simd::{Simd, f32x8, i32x8, prelude::*};

use super::stops::Stops;
use crate::geometry::{
    cull::{LINE_ERROR, Survivor},
    index::WIDTH,
    room::room,
};

/// Drawing gives up past this many strokes for each wall and wedge.
const MAX_STROKES: usize = 16;

/// Inverse depths whose bits are further apart than this are in the order that they seem to be.
const CLEAR_LEAD: i32 = (4.0 * LINE_ERROR / f32::EPSILON) as i32;

/// The front of a wedge that no wall crosses.
pub(super) const EMPTY: i32 = -2;

/// The front of a wedge in which two walls are too close to call. It has every bit set.
pub(super) const DISPUTED: i32 = -1;

/// So many walls lie behind each other that one exact sweep of them all is the shorter way.
pub(super) struct Crowded;

/// Compares two inverse depths. The zero of a wall that has no line is never clear.
#[inline(always)]
pub(super) fn is_clearly_behind(inverse_depth: f32, other: f32) -> bool {
    (inverse_depth > 0.0)
        & (other.to_bits() as i32 - inverse_depth.abs().to_bits() as i32 > CLEAR_LEAD)
}

/// Eight wedges.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Block {
    numbers: [i32; WIDTH],
    /// The `x` and `y` of the directions of their first sides, and of their last.
    sides: [[[f32; WIDTH]; 2]; 2],
    /// The bits of the largest inverse depth so far, at each side.
    nearest: [[i32; WIDTH]; 2],
    fronts: [i32; WIDTH],
}

/// The wedges that a wall has yet to be drawn into.
#[derive(Clone, Copy, Debug, Default)]
struct Stroke {
    line: Vec2,
    from: u32,
    to: u32,
    wall: i32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Wedges {
    /// The number of the front wall of each wedge. At least one [`EMPTY`] follows the last.
    pub fronts: Vec<[i32; WIDTH]>,
    /// The stops of each wall's ends. The second is the lower if the wall crosses the seam.
    pub reaches: Vec<[u32; 2]>,
    blocks: Vec<Block>,
    strokes: Vec<Stroke>,
    /// The strokes of walls that have no line.
    doubts: Vec<Stroke>,
}

impl Wedges {
    #[inline(always)]
    pub fn draw<S: Simd, O>(
        &mut self,
        simd: S,
        eye: Vec2,
        stops: &Stops,
        walls: &[Survivor<O>],
    ) -> Result<(), Crowded> {
        let count = self.list_strokes(stops, walls);
        let blocks = room(&mut self.blocks, stops.wedges / WIDTH + 1);
        clear(simd, blocks, eye, stops);

        // Each round draws each wall into one more block. A loop for each wall would end where no
        // processor could predict.
        let (mut strokes, mut budget) =
            (&mut self.strokes[..count], MAX_STROKES * (count + stops.wedges));
        while !strokes.is_empty() {
            budget = budget.checked_sub(strokes.len()).ok_or(Crowded)?;
            let mut kept = 0;
            for place in 0..strokes.len() {
                let stroke = &strokes[place];
                blocks[stroke.from as usize / WIDTH].draw(simd, stroke);
                let rest = Stroke { from: (stroke.from | (WIDTH as u32 - 1)) + 1, ..*stroke };
                strokes[kept] = rest;
                kept += usize::from(rest.from < rest.to);
            }
            strokes = &mut strokes[..kept];
        }

        let fronts = room(&mut self.fronts, blocks.len());
        fronts.iter_mut().zip(blocks).for_each(|(fronts, block)| *fronts = block.fronts);
        for doubt in &self.doubts {
            fronts.as_flattened_mut()[doubt.from as usize..doubt.to as usize].fill(DISPUTED);
        }
        Ok(())
    }

    /// The directions of a wedge's two sides.
    #[inline]
    pub fn sides(&self, wedge: u32) -> [Vec2; 2] {
        let (block, lane) = (&self.blocks[wedge as usize / WIDTH], wedge as usize % WIDTH);
        block.sides.each_ref().map(|[x, y]| Vec2::new(x[lane], y[lane]))
    }

    /// Makes a stroke of each wall, or two if it crosses the seam, and counts them.
    #[inline(always)]
    fn list_strokes<O>(&mut self, stops: &Stops, walls: &[Survivor<O>]) -> usize {
        let (strokes, seconds) = room(&mut self.strokes, 2 * walls.len()).split_at_mut(walls.len());
        let reaches = room(&mut self.reaches, walls.len());
        let (of_point, seam, mut count) = (&stops.of_point[..], stops.wedges as u32, 0);
        self.doubts.clear();
        for (wall, &Survivor { ends, line, .. }) in walls.iter().enumerate() {
            let (stroke, reach) = (&mut strokes[wall], &mut reaches[wall]);
            let (from, to) = (of_point[ends[0] as usize], of_point[ends[1] as usize]);
            (*reach, *stroke) = ([from, to], Stroke { line, from, to, wall: wall as i32 });
            let has_no_line = (line.x.to_bits() | line.y.to_bits()) << 1 == 0;
            if to < from || has_no_line {
                cold_path();
                let known = count;
                if to < from {
                    seconds[count] = Stroke { from: 0, ..*stroke };
                    (stroke.to, reach[1], count) =
                        (seam, if to == 0 { seam } else { to }, count + 1);
                }
                if has_no_line {
                    self.doubts.extend(seconds[known..count].iter().chain([&*stroke]));
                }
            }
        }
        walls.len() + count
    }
}

/// Leaves the wedges with their sides and no walls.
#[inline(always)]
fn clear<S: Simd>(simd: S, blocks: &mut [Block], eye: Vec2, stops: &Stops) {
    let mut numbers = i32x8::from_fn(simd, |lane| lane as i32);
    let points =
        stops.points[..=blocks.len() * WIDTH].array_windows::<{ WIDTH + 1 }>().step_by(WIDTH);
    for (block, points) in blocks.iter_mut().zip(points) {
        for (first, side) in block.sides.iter_mut().enumerate() {
            let four =
                |first: usize| f32x8::from_fn(simd, |lane| points[first + lane / 2][lane % 2]);
            let (x, y) = four(first).deinterleave(four(first + WIDTH / 2));
            let (x, y) = (x - eye.x, y - eye.y);
            let size = x.abs() + y.abs();
            *side = [(x / size).to_array(), (y / size).to_array()];
        }
        // This is behind every wall, and clearly in front of the zero of a wall that misses.
        block.nearest = [[2 * CLEAR_LEAD; _]; _];
        (block.numbers, block.fronts) = (numbers.to_array(), [EMPTY; _]);
        numbers += WIDTH as i32;
    }
    for (wedge, side) in [(0, 0), (stops.wedges - 1, 1)] {
        let [x, y] = &mut blocks[wedge / WIDTH].sides[side];
        (x[wedge % WIDTH], y[wedge % WIDTH]) = (1.0, 0.0);
    }
}

impl Block {
    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S, &Stroke { line, from, to, wall }: &Stroke) {
        let numbers = i32x8::load_array_ref(simd, &self.numbers);
        let crossed = (numbers.simd_lt(to as i32) & !numbers.simd_lt(from as i32)).to_vector();
        let mut leads = [numbers; 2];
        for (lead, ([x, y], nearest)) in
            leads.iter_mut().zip(self.sides.iter().zip(&mut self.nearest))
        {
            let (x, y) = (f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y));
            let inverse_depth = x.mul_add(line.x, y * line.y).bitcast::<i32x8<S>>() & crossed;
            let so_far = i32x8::load_array_ref(simd, nearest);
            (*lead, *nearest) = (inverse_depth - so_far, inverse_depth.max(so_far).to_array());
        }
        let wins = leads[0].min(leads[1]).simd_gt(CLEAR_LEAD);
        let may_show = leads[0].max(leads[1]).simd_gt(-CLEAR_LEAD);
        let fronts = i32x8::load_array_ref(simd, &self.fronts) | may_show.to_vector();
        self.fronts = wins.select(i32x8::splat(simd, wall), fronts).to_array();
    }
}
