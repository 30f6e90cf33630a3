//! The nodes and runs that the cull has yet to visit, nearest first.

use super::{
    depth::{Bins, Depth},
    project::Footprints,
};
use crate::geometry::index::{Node, WIDTH, lanes};

/// Depths that agree but for this many low bits share a band: two bands for each doubling.
const BAND_BITS: u32 = 6;
const BANDS: usize = (Depth::MAX as usize >> BAND_BITS) + 1;

/// The end of a list.
const NONE: u32 = u32::MAX;

pub(super) struct Visit {
    pub id: u32,
    pub is_run: bool,
    pub near: Depth,
    pub bins: Bins,
}

/// The children of one node.
#[derive(Clone, Debug)]
struct Family {
    footprints: Footprints,
    ids: [u32; WIDTH],
    /// The next in each one's band.
    next: [u32; WIDTH],
    are_runs: bool,
}

/// A bucket queue: a linked list of visits for each band of depth. A visit is known by its
/// family's number times [`WIDTH`], plus its lane.
#[derive(Clone, Debug)]
pub(super) struct Queue {
    families: Vec<Family>,
    heads: [u32; BANDS],
    occupied: [u64; BANDS / 64],
}

impl Default for Queue {
    fn default() -> Self {
        Self { families: Vec::new(), heads: [NONE; BANDS], occupied: [0; BANDS / 64] }
    }
}

impl Queue {
    /// Frees the families of a queue that has been drained.
    pub fn restart(&mut self) {
        self.families.clear();
    }

    /// Adds the children of a node whose bits are set in `chosen`.
    #[inline(always)]
    pub fn push(&mut self, node: &Node, footprints: Footprints, chosen: u32) {
        let first = (self.families.len() * WIDTH) as u32;
        let family = self.families.push_mut(Family {
            footprints,
            ids: node.children,
            next: [NONE; WIDTH],
            are_runs: node.height == 0,
        });
        for lane in lanes(chosen) {
            let band = (family.footprints.get(lane).1 as usize >> BAND_BITS) % BANDS;
            family.next[lane] = core::mem::replace(&mut self.heads[band], first + lane as u32);
            self.occupied[band / 64] |= 1 << (band % 64);
        }
    }

    /// Takes the nearest band off the queue, to be read with [`Self::next`].
    #[inline(always)]
    pub fn take_band(&mut self) -> Option<u32> {
        let word = self.occupied.iter().position(|bits| *bits != 0)?;
        let band = word * 64 + self.occupied[word].trailing_zeros() as usize;
        self.occupied[word] &= self.occupied[word] - 1;
        Some(core::mem::replace(&mut self.heads[band % BANDS], NONE))
    }

    #[inline(always)]
    pub fn next(&self, band: &mut u32) -> Option<Visit> {
        let (family, lane) = (self.families.get(*band as usize / WIDTH)?, *band as usize % WIDTH);
        *band = family.next[lane];
        let (bins, near) = family.footprints.get(lane);
        Some(Visit { id: family.ids[lane], is_run: family.are_runs, near, bins })
    }
}
