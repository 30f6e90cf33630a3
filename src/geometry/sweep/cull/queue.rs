//! The nodes and runs that the cull has yet to visit, nearest first.

use fearless_simd::{Simd, i32x8, mask32x8, prelude::*};

use super::occlusion_buffer::{LogDepth, PolarBox};
use crate::geometry::{bvh::Node, simd::WIDTH};

/// Depths that agree but for this many low bits share a band: one band for each doubling.
const BAND_BITS: u32 = 3;
const BANDS: usize = 1 << (LogDepth::BITS - BAND_BITS);

/// Set in the number of a run, to tell it from a node's.
pub(super) const IS_RUN: u32 = 1 << 31;

/// The end of a list.
const NONE: u32 = u32::MAX;

/// A bucket queue: a linked list of visits for each band of depth.
#[derive(Clone, Debug)]
pub(super) struct Queue {
    /// Three rows for each node that has been pushed: its children's polar boxes, their numbers, and
    /// the next visit in each one's band. A visit is known by the index of its polar box when all
    /// of this is flattened, so its other two words are one and two rows further on.
    visits: Vec<[[u32; WIDTH]; 3]>,
    /// The first visit of each band. Children that are not chosen go to a list past [`BANDS`] that is
    /// never read, which saves a branch.
    heads: [u32; 2 * BANDS],
    /// A bit for each band that is not empty.
    occupied: u32,
}

impl Default for Queue {
    fn default() -> Self {
        Self { visits: Vec::new(), heads: [NONE; _], occupied: 0 }
    }
}

impl Queue {
    /// Frees the visits of a queue that has been drained.
    pub fn restart(&mut self) {
        self.visits.clear();
    }

    /// At most this many visits have been added.
    pub fn pushed(&self) -> usize {
        self.visits.len() * WIDTH
    }

    /// Adds the children of a node that are `chosen`.
    #[inline(always)]
    pub fn push<S: Simd>(
        &mut self,
        simd: S,
        node: &Node,
        polar_boxes: i32x8<S>,
        chosen: mask32x8<S>,
    ) {
        let bands = ((polar_boxes - i32::from(LogDepth::MIN)) & 0xFF) >> BAND_BITS;
        let bits = (i32x8::splat(simd, 1) << bands) & chosen.to_vector();
        self.occupied |= bits.to_array().into_iter().fold(0, |all, bit| all | bit as u32);
        let bands = chosen.select(bands, i32x8::splat(simd, BANDS as i32)).to_array();

        let first = 3 * self.pushed() as u32;
        let kind = if node.height == 0 { IS_RUN } else { 0 };
        let polar_boxes = polar_boxes.to_array().map(i32::cast_unsigned);
        let ids = node.children.map(|id| id | kind);
        let [.., nexts] = self.visits.push_mut([polar_boxes, ids, [NONE; _]]);
        for (lane, (band, next)) in (0..).zip(bands.into_iter().zip(nexts)) {
            *next = core::mem::replace(&mut self.heads[band as usize % (2 * BANDS)], first + lane);
        }
    }

    /// Takes the nearest band off the queue: each visit's number and polar box.
    #[inline(always)]
    pub fn take_band(&mut self) -> Option<impl Iterator<Item = (u32, PolarBox)>> {
        let head = self.heads[..BANDS].get_mut(self.occupied.trailing_zeros() as usize)?;
        self.occupied &= self.occupied - 1;
        let mut next = core::mem::replace(head, NONE);
        let words = self.visits.as_flattened().as_flattened();
        Some(core::iter::from_fn(move || {
            let visit = words.get(next as usize..)?.first_chunk::<{ 2 * WIDTH + 1 }>()?;
            next = visit[2 * WIDTH];
            Some((visit[WIDTH], visit[0].cast_signed()))
        }))
    }
}
