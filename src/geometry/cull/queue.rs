//! The nodes and runs that the cull has yet to visit, nearest first.

use super::depth::{Bins, Depth};

/// Depths that agree but for this many low bits share a band: two bands for each doubling.
const BAND_BITS: u32 = 6;
const BANDS: usize = (Depth::MAX as usize >> BAND_BITS) + 1;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Visit {
    pub id: u32,
    pub is_run: bool,
    pub near: Depth,
    pub bins: Bins,
}

/// A bucket queue: a linked list of visits for each band of depth.
#[derive(Clone, Debug)]
pub(super) struct Queue {
    /// Each with the place of the next in its band. Place zero is the end of every list.
    visits: Vec<(Visit, u32)>,
    heads: [u32; BANDS],
    occupied: [u64; BANDS / 64],
}

impl Default for Queue {
    fn default() -> Self {
        Self { visits: Vec::new(), heads: [0; BANDS], occupied: [0; BANDS / 64] }
    }
}

impl Queue {
    /// Frees the places of a queue that has been drained.
    pub fn restart(&mut self) {
        self.visits.clear();
        self.visits.push(Default::default());
    }

    #[inline(always)]
    pub fn push(&mut self, visit: Visit) {
        let band = (visit.near as usize >> BAND_BITS) % BANDS;
        let next = core::mem::replace(&mut self.heads[band], self.visits.len() as u32);
        self.visits.push((visit, next));
        self.occupied[band / 64] |= 1 << (band % 64);
    }

    /// Takes the nearest band off the queue, to be read with [`Self::next`].
    #[inline(always)]
    pub fn take_band(&mut self) -> Option<u32> {
        let word = self.occupied.iter().position(|bits| *bits != 0)?;
        let band = word * 64 + self.occupied[word].trailing_zeros() as usize;
        self.occupied[word] &= self.occupied[word] - 1;
        Some(core::mem::take(&mut self.heads[band % BANDS]))
    }

    #[inline(always)]
    pub fn next(&self, band: &mut u32) -> Option<Visit> {
        let (visit, next) = *self.visits.get(*band as usize).filter(|_| *band != 0)?;
        *band = next;
        Some(visit)
    }
}
