//! The events: the directions of the ends of walls, in exact order. Ends that are in line with the
//! eye share one event.
//!
//! A radix sort on their ticks puts nearly all of them in order. Those that it cannot tell apart are
//! sorted again with an exact predicate.

use core::hint::select_unpredictable;

use bevy::math::Vec2;

use crate::geometry::{
    Tick,
    angle::is_on_branch_cut,
    arithmetic::{orient, sign},
    buffer::grow_to,
    plane::key,
    simd::WIDTH,
};

/// Points whose ticks are no further apart than this may be in either order.
const CLOSE: Tick = Tick(2 * Tick::ERROR.0);

/// What is sorted: a point's tick in the high half, and its index in the low.
#[derive(Clone, Copy, Debug, Default)]
struct Entry(u64);

impl Entry {
    #[inline(always)]
    fn tick(self) -> Tick {
        Tick((self.0 >> 32) as i32)
    }

    #[inline(always)]
    fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

/// Events are numbered from zero, and the first and the last are the branch cut. Each interval has
/// the number of the event that it starts at.
#[derive(Clone, Debug, Default)]
pub(super) struct Events {
    /// How many intervals there are, which is also the number of the last event.
    pub intervals: usize,
    /// A point in world space at each event but the branch cut, and a vector's worth to spare.
    pub points: Vec<Vec2>,
    /// The event of each of the candidates' points. It is zero for one on the branch cut.
    pub of_point: Vec<u32>,
    entries: Vec<Entry>,
    half_sorted: Vec<Entry>,
    /// For each value of a digit, a count for the low digit and one for the high.
    buckets: Vec<[u32; 2]>,
}

impl Events {
    #[inline(always)]
    pub fn find(&mut self, eye: Vec2, points: &[Vec2], ticks: &[Tick]) {
        let grain = self.sort_roughly(ticks);
        grow_to(&mut self.of_point, points.len());
        grow_to(&mut self.points, points.len() + 2 + WIDTH);
        let (mut next, mut event) = self.number_until_tie(points, 0, 0);
        while next < points.len() {
            (next, event) = self.number_tie(eye, points, next, grain);
            (next, event) = self.number_until_tie(points, next, event);
        }
        self.intervals = event + 1;

        let is_in_second_half = |point: &Vec2| (point.y, point.x) < (eye.y, eye.x);
        debug_assert!(
            self.points[1..self.intervals].array_windows().all(|[a, b]| {
                (!is_in_second_half(a) && is_in_second_half(b))
                    || orient(eye.as_dvec2(), a.as_dvec2(), b.as_dvec2()) > 0.0
            }),
            "the events are sorted"
        );
    }

    /// A radix sort on the top two digits of the ticks. The digits are as long as it takes to leave
    /// few ties. Gives how far apart two ticks can be and still tie.
    #[inline(always)]
    fn sort_roughly(&mut self, ticks: &[Tick]) -> Tick {
        const BITS: u32 = Tick::FULL.0.ilog2();
        let digit = ((ticks.len() | WIDTH).ilog2() + 1).min(BITS / 2);
        let (high, low, mask) = (BITS - digit, BITS - 2 * digit, (1usize << digit) - 1);
        let buckets = &mut grow_to(&mut self.buckets, mask + 1)[..=mask];
        buckets.fill([0; 2]);
        for &Tick(tick) in ticks {
            buckets[(tick >> low) as usize & mask][0] += 1;
            buckets[(tick >> high) as usize & mask][1] += 1;
        }
        // The counts become the starts of their buckets, for both digits in one sum.
        buckets.iter_mut().fold(0, |start: u64, bucket| {
            let sizes = core::mem::replace(bucket, [start as u32, (start >> 32) as u32]);
            start + (u64::from(sizes[0]) | u64::from(sizes[1]) << 32)
        });

        let mut put = |entry: Entry, shift: u32, digit: usize, sorted: &mut [Entry]| {
            let next = &mut buckets[(entry.tick().0 >> shift) as usize & mask][digit];
            sorted[core::mem::replace(next, *next + 1) as usize] = entry;
        };
        let half_sorted = grow_to(&mut self.half_sorted, ticks.len());
        for (index, &Tick(tick)) in (0..).zip(ticks) {
            put(Entry((tick as u64) << 32 | index), low, 0, half_sorted);
        }
        let entries = grow_to(&mut self.entries, ticks.len());
        for &entry in &*half_sorted {
            put(entry, high, 1, entries);
        }
        Tick(1 << low)
    }

    /// Gives events to the entries from `next` on, for as long as each is clearly past the one
    /// before it, or is the same point. Returns the entry that it got to, and the latest event.
    #[inline(always)]
    fn number_until_tie(
        &mut self,
        points: &[Vec2],
        mut next: usize,
        mut event: usize,
    ) -> (usize, usize) {
        let (events, of_point) = (&mut self.points[..], &mut self.of_point[..points.len()]);
        let (mut last_tick, mut last_point) = (Tick(0), u64::MAX);
        for &entry in &self.entries[next..points.len()] {
            let (point, is_new) = (points[entry.index()], entry.tick() > last_tick + CLOSE);
            // This is `!is_new && key(point) != last_point`, with one branch that is easy to predict.
            if select_unpredictable(is_new, key(point), last_point) != key(point) {
                break;
            }
            event += usize::from(is_new);
            (events[event], of_point[entry.index()]) = (point, event as u32);
            (next, last_tick, last_point) = (next + 1, entry.tick(), key(point));
        }
        (next, event)
    }

    /// The same for the entries on both sides of `tied` that the radix sort may have left out of
    /// order. They are sorted exactly first.
    #[cold]
    fn number_tie(
        &mut self,
        eye: Vec2,
        points: &[Vec2],
        tied: usize,
        grain: Tick,
    ) -> (usize, usize) {
        let entries = &mut self.entries[..points.len()];
        let is_near_previous =
            |&at: &usize| entries[at].tick() - entries[at - 1].tick() <= grain + grain + CLOSE;
        let start = tied - (1..=tied).rev().take_while(is_near_previous).count();
        let end = tied + 1 + (tied + 1..entries.len()).take_while(is_near_previous).count();
        let mut event =
            entries[..start].last().map_or(0, |entry| self.of_point[entry.index()] as usize);

        let point = |entry: &Entry| points[entry.index()].as_dvec2();
        let order = |a: &Entry, b: &Entry| match a.tick() - b.tick() {
            Tick(lead) if lead.abs() > CLOSE.0 => lead.cmp(&0),
            _ => sign(orient(eye.as_dvec2(), point(b), point(a))),
        };
        entries[start..end].sort_unstable_by(order);
        for in_line in entries[start..end].chunk_by(|a, b| order(a, b).is_eq()) {
            event += usize::from(!is_on_branch_cut(point(&in_line[0]), eye.as_dvec2()));
            self.points[event] = points[in_line[0].index()];
            in_line.iter().for_each(|entry| self.of_point[entry.index()] = event as u32);
        }
        (end, event)
    }
}
