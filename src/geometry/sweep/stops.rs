//! The stops of a sweep: its bearings, in exact angular order.

use bevy::math::DVec2;

use super::{
    face::{BearingId, Faces},
    predicates::TURN_ERROR,
};
use crate::geometry::{
    Owner,
    region::{STEPS, step},
};

/// A bucket with more keys than this is sorted properly, and not by insertion.
const FEW_KEYS: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    pub direction: DVec2,
    /// One of the bearings that point this way: the seam's own, on the seam.
    pub bearing: BearingId,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Stops {
    pub stops: Vec<Stop>,
    /// The stop of each bearing that was given.
    places: Vec<u32>,
    /// A bearing's [`step`], above its number.
    keys: Vec<u64>,
    sorted: Vec<u64>,
    buckets: Vec<u32>,
}

impl Stops {
    /// Gives the stop of a bearing.
    #[inline]
    pub fn places(&self) -> impl Fn(BearingId) -> usize + Copy {
        let places = &self.places[..];
        move |bearing| places[bearing.0 as usize] as usize
    }

    /// Each bearing must be given only once.
    pub fn sort<O: Owner>(&mut self, faces: &Faces<O>, bearings: impl Iterator<Item = BearingId>) {
        self.keys.clear();
        self.keys.extend(
            bearings
                .map(|bearing| u64::from(step(faces[bearing].turn)) << 32 | u64::from(bearing.0)),
        );
        self.sort_keys();
        self.merge_ties(faces);
    }

    /// A bucket sort. The walls of a chain come in order, so little is left to do within a bucket.
    fn sort_keys(&mut self) {
        let count = (2 * self.keys.len()).next_power_of_two();
        let shift = 32 + STEPS.ilog2().saturating_sub(count.ilog2());
        self.buckets.clear();
        self.buckets.resize(count + 1, 0);
        self.sorted.resize(self.keys.len(), 0);
        let (buckets, sorted) = (&mut self.buckets[..], &mut self.sorted[..]);

        let mut most = 0;
        for key in &self.keys {
            let size = &mut buckets[(key >> shift) as usize];
            (most, *size) = (most.max(*size), *size + 1);
        }
        buckets.iter_mut().fold(0, |start, size| start + core::mem::replace(size, start));
        for &key in &self.keys {
            let next = &mut buckets[(key >> shift) as usize];
            sorted[*next as usize] = key;
            *next += 1;
        }
        if most as usize > FEW_KEYS {
            sorted.chunk_by_mut(|a, b| a >> shift == b >> shift).for_each(<[u64]>::sort_unstable);
        }
        for mut place in 1..sorted.len() {
            while place > 0 && sorted[place - 1] > sorted[place] {
                sorted.swap(place - 1, place);
                place -= 1;
            }
        }
    }

    /// Settles the order of bearings that the keys cannot tell apart, and makes equal ones one
    /// stop.
    fn merge_ties<O: Owner>(&mut self, faces: &Faces<O>) {
        let bearing = |key: u64| BearingId(key as u32);
        let close = u64::from(step(TURN_ERROR) + 2) << 32;
        self.places.resize(faces.bearings.len(), 0);
        self.stops
            .resize(self.sorted.len(), Stop { direction: DVec2::X, bearing: BearingId::START });
        let (places, stops, mut count) = (&mut self.places[..], &mut self.stops[..], 0);
        let mut add = |key: u64, is_new: bool| {
            if is_new {
                stops[count] =
                    Stop { direction: faces[bearing(key)].direction, bearing: bearing(key) };
                count += 1;
            }
            places[bearing(key).0 as usize] = count as u32 - 1;
        };
        let order = |a: &u64, b: &u64| faces.order(bearing(*a), bearing(*b));
        for keys in self.sorted.chunk_by_mut(|a, b| b - a < close) {
            match *keys {
                [only] => add(only, true),
                // Most often, the end that one run shares with the next.
                [a, b] if order(&a, &b).is_eq() => {
                    [(a, true), (b, false)].into_iter().for_each(|(key, is_new)| add(key, is_new))
                }
                _ => {
                    keys.sort_unstable_by(|a, b| order(a, b).then(a.cmp(b)));
                    add(keys[0], true);
                    keys.array_windows().for_each(|[a, b]| add(*b, order(a, b).is_ne()));
                }
            }
        }
        self.stops.truncate(count);
    }
}
