//! The stops of a sweep: the directions of the ends of walls, in exact angular order.

use core::hint::select_unpredictable;

use bevy::math::Vec2;

use crate::geometry::{
    cull::{PLACE_ERROR, PLACES},
    exact::{orient, sign},
    index::WIDTH,
    room::room,
    turn::is_on_seam,
    wall::bits,
};

/// Points whose places are no further apart than this may be in either order.
const CLOSE: i32 = 2 * PLACE_ERROR;

/// A point's place, above its number.
type Key = u64;

#[inline(always)]
fn place(key: Key) -> i32 {
    (key >> 32) as i32
}

#[inline(always)]
fn number(key: Key) -> usize {
    key as u32 as usize
}

/// The first stop and the last are the seam. A *wedge* lies after each but the last.
#[derive(Clone, Debug, Default)]
pub(super) struct Stops {
    pub wedges: usize,
    /// One of the points at each stop but the seam, in world space, and a vector's worth to spare.
    pub points: Vec<Vec2>,
    /// The stop of each point. It is the first for a point on the seam.
    pub of_point: Vec<u32>,
    keys: Vec<Key>,
    half_sorted: Vec<Key>,
    /// Counts of keys, by their low digit and by their high one.
    buckets: Vec<[u32; 2]>,
}

impl Stops {
    #[inline(always)]
    pub fn find(&mut self, eye: Vec2, points: &[Vec2], places: &[i32]) {
        let grain = self.sort_roughly(places);
        room(&mut self.of_point, points.len());
        room(&mut self.points, points.len() + 2 + WIDTH);
        let (mut next, mut stop) = self.number_until_tie(points, 0, 0);
        while next < points.len() {
            (next, stop) = self.number_tie(eye, points, next, grain);
            (next, stop) = self.number_until_tie(points, next, stop);
        }
        self.wedges = stop + 1;
    }

    /// A radix sort on the top two digits of the places, which are long enough to leave few ties.
    /// Gives the number of places that it cannot tell apart.
    #[inline(always)]
    fn sort_roughly(&mut self, places: &[i32]) -> i32 {
        let digit = ((places.len() | 8).ilog2() + 1).min(PLACES.ilog2() / 2);
        let (high, low) = (PLACES.ilog2() - digit, PLACES.ilog2() - 2 * digit);
        let mask = (1usize << digit) - 1;
        let buckets = &mut room(&mut self.buckets, mask + 1)[..=mask];
        buckets.fill([0; 2]);
        for &place in places {
            buckets[(place >> low) as usize & mask][0] += 1;
            buckets[(place >> high) as usize & mask][1] += 1;
        }
        // Both digits in one sum.
        buckets.iter_mut().fold(0, |start: u64, bucket| {
            let sizes = core::mem::replace(bucket, [start as u32, (start >> 32) as u32]);
            start + (u64::from(sizes[0]) | u64::from(sizes[1]) << 32)
        });

        let mut file = |key: Key, shift: u32, digit: usize, keys: &mut [Key]| {
            let next = &mut buckets[(place(key) >> shift) as usize & mask][digit];
            keys[core::mem::replace(next, *next + 1) as usize] = key;
        };
        let half_sorted = room(&mut self.half_sorted, places.len());
        for (number, &place) in (0..).zip(places) {
            file((place as Key) << 32 | number, low, 0, half_sorted);
        }
        let keys = room(&mut self.keys, places.len());
        for &key in &*half_sorted {
            file(key, high, 1, keys);
        }
        1 << low
    }

    /// Gives stops to the keys from `next` on, while each is clearly past the last or is the same
    /// point. Gives the key that it got to, and the latest stop.
    #[inline(always)]
    fn number_until_tie(
        &mut self,
        points: &[Vec2],
        mut next: usize,
        mut stop: usize,
    ) -> (usize, usize) {
        let (stops, of_point) = (&mut self.points[..], &mut self.of_point[..points.len()]);
        let (mut last_place, mut last_point) = (0, u64::MAX);
        for &key in &self.keys[next..points.len()] {
            let (point, is_new) = (points[number(key)], place(key) > last_place + CLOSE);
            if select_unpredictable(is_new, bits(point), last_point) != bits(point) {
                break;
            }
            stop += usize::from(is_new);
            (stops[stop], of_point[number(key)]) = (point, stop as u32);
            (next, last_place, last_point) = (next + 1, place(key), bits(point));
        }
        (next, stop)
    }

    /// The same for the keys round `tied` that the rough sort cannot part, in exact order.
    #[cold]
    fn number_tie(
        &mut self,
        eye: Vec2,
        points: &[Vec2],
        tied: usize,
        grain: i32,
    ) -> (usize, usize) {
        let keys = &mut self.keys[..points.len()];
        let is_by_last = |&at: &usize| place(keys[at]) - place(keys[at - 1]) <= 2 * grain + CLOSE;
        let start = tied - (1..=tied).rev().take_while(is_by_last).count();
        let end = tied + 1 + (tied + 1..keys.len()).take_while(is_by_last).count();
        let mut stop = keys[..start].last().map_or(0, |&key| self.of_point[number(key)] as usize);

        let point = |key: &Key| points[number(*key)].as_dvec2();
        let order = |a: &Key, b: &Key| match place(*a) - place(*b) {
            lead if lead.abs() > CLOSE => lead.cmp(&0),
            _ => sign(orient(eye.as_dvec2(), point(b), point(a))),
        };
        keys[start..end].sort_unstable_by(order);
        for in_line in keys[start..end].chunk_by(|a, b| order(a, b).is_eq()) {
            let point = points[number(in_line[0])];
            stop += usize::from(!is_on_seam(point.as_dvec2(), eye.as_dvec2()));
            self.points[stop] = point;
            in_line.iter().for_each(|&key| self.of_point[number(key)] = stop as u32);
        }
        (end, stop)
    }
}
