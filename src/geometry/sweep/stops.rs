//! The stops of a sweep: the ends of its spans, in exact angular order.

use bevy::math::DVec2;

use super::{
    face::{BearingId, Faces},
    predicates::TURN_ERROR,
};
use crate::geometry::{Owner, region::step};

/// With fewer keys than this, a comparison sort beats clearing the counters of a radix sort.
const FEW_KEYS: usize = 40;

/// Marks a bearing that has a key.
const LISTED: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Stops {
    /// One bearing for each stop, though several may point that way.
    pub bearings: Vec<BearingId>,
    pub directions: Vec<DVec2>,
    /// The stop of each bearing that was given.
    places: Vec<u32>,
    /// A bearing's [`step`], above its number.
    keys: Vec<u64>,
    spare_keys: Vec<u64>,
}

impl Stops {
    #[inline]
    pub fn place(&self, bearing: BearingId) -> usize {
        self.places[bearing.0 as usize] as usize
    }

    pub fn sort<O: Owner>(
        &mut self,
        faces: &Faces<O>,
        ends: impl ExactSizeIterator<Item = [BearingId; 2]>,
    ) {
        self.places.resize(faces.bearings.len(), 0);
        self.keys.resize(2 * ends.len(), 0);
        let (keys, places, mut count) = (&mut self.keys[..], &mut self.places[..], 0);
        for pair in ends {
            for bearing in pair {
                keys[count] = u64::from(step(faces[bearing].turn)) << 32 | u64::from(bearing.0);
                count += usize::from(
                    core::mem::replace(&mut places[bearing.0 as usize], LISTED) != LISTED,
                );
            }
        }
        self.keys.truncate(count);
        self.sort_keys();
        self.merge_ties(faces);
    }

    /// A radix sort on the top 16 bits of the steps, which leaves very little out of order.
    fn sort_keys(&mut self) {
        let Self { keys, spare_keys, .. } = self;
        if keys.len() < FEW_KEYS {
            return keys.sort_unstable();
        }
        let coarse = |key: u64| (key >> 46).min(0xFFFF) as u16;
        let mut counts = [[0u32; 256]; 2];
        for &key in keys.iter() {
            let [low, high] = coarse(key).to_le_bytes();
            counts[0][usize::from(low)] += 1;
            counts[1][usize::from(high)] += 1;
        }
        spare_keys.resize(keys.len(), 0);
        for (byte, starts) in counts.iter_mut().enumerate() {
            starts.iter_mut().fold(0, |start, count| start + core::mem::replace(count, start));
            for &key in keys.iter() {
                let start = &mut starts[usize::from(coarse(key).to_le_bytes()[byte])];
                spare_keys[*start as usize] = key;
                *start += 1;
            }
            core::mem::swap(keys, spare_keys);
        }
        let mut sorted = 1;
        while let Some(fault) = keys[sorted - 1..].array_windows().position(|[a, b]| a > b) {
            let (fault, digits) = (sorted - 1 + fault, coarse(keys[sorted + fault]));
            let first = keys[..fault]
                .iter()
                .rposition(|key| coarse(*key) != digits)
                .map_or(0, |before| before + 1);
            sorted = fault + keys[fault..].iter().take_while(|key| coarse(**key) == digits).count();
            keys[first..sorted].sort_unstable();
        }
    }

    /// Settles the order of bearings that the keys cannot tell apart, and makes equal ones one stop.
    fn merge_ties<O: Owner>(&mut self, faces: &Faces<O>) {
        let bearing = |key: &u64| BearingId(*key as u32);
        let is_close = |a: &u64, b: &u64| (b >> 32) - (a >> 32) <= u64::from(step(TURN_ERROR)) + 1;
        self.bearings.clear();
        for close in self.keys.chunk_by_mut(is_close) {
            if let [only] = close {
                self.places[bearing(only).0 as usize] = self.bearings.len() as u32;
                self.bearings.push(bearing(only));
                continue;
            }
            close.sort_unstable_by(|a, b| faces.order(bearing(a), bearing(b)));
            for equal in close.chunk_by(|a, b| faces.order(bearing(a), bearing(b)).is_eq()) {
                equal.iter().for_each(|key| {
                    self.places[bearing(key).0 as usize] = self.bearings.len() as u32
                });
                self.bearings.push(bearing(&equal[0]));
            }
        }
        self.directions.clear();
        self.directions.extend(self.bearings.iter().map(|&bearing| faces[bearing].direction));
    }
}
