//! Dropping the points of a traced outline that hardly matter.

use bevy::{math::Vec2, platform::collections::HashMap};

use super::Outline;
use crate::geometry::plane::{key, nearest_on};

/// A loop with no more corners than this is kept whole. It is a box or the like, not a staircase.
const PLAIN_CORNERS: usize = 8;

impl Outline {
    /// Its closed paths with fewer points, by Douglas and Peucker's method. No point that is
    /// dropped is as far as `tolerance` from the result.
    ///
    /// Corners stay where `is_fixed` says so, and where paths touch, lest a gap open there.
    pub(crate) fn simplified(&self, tolerance: f64, is_fixed: impl Fn(Vec2) -> bool) -> Self {
        let mut visits = HashMap::<_, u32>::new();
        self.paths()
            .flat_map(|path| path.iter().skip(1))
            .for_each(|point| *visits.entry(key(*point)).or_default() += 1);

        let mut outline = Self::new(self.fill);
        for ring in self.paths().filter_map(|path| path.get(1..)).filter(|ring| ring.len() > 2) {
            let at = |index: usize| ring[index % ring.len()];
            let is_corner = |&index: &usize| {
                (at(index) - at(index - 1)).perp_dot(at(index + 1) - at(index)) != 0.0
            };
            let mut corners: Vec<_> = (1..=ring.len()).filter(is_corner).map(at).collect();
            let lowest = (0..corners.len())
                .min_by(|&a, &b| corners[a].element_sum().total_cmp(&corners[b].element_sum()));
            corners.rotate_left(lowest.unwrap_or(0));
            corners.extend(corners.first().copied());

            let is_plain = corners.len() <= PLAIN_CORNERS + 1;
            let mut kept: Vec<_> = corners
                .iter()
                .map(|&corner| is_plain || is_fixed(corner) || visits[&key(corner)] > 1)
                .collect();
            keep_far_points(&corners, &mut kept, tolerance);
            outline
                .push_path(corners.iter().zip(kept).filter_map(|(at, kept)| kept.then_some(*at)));
        }
        outline
    }
}

/// Between each two points that are kept, keeps the farthest from their chord, until all are near.
fn keep_far_points(points: &[Vec2], kept: &mut [bool], tolerance: f64) {
    let Some(last) = points.len().checked_sub(1) else { return };
    (kept[0], kept[last]) = (true, true);
    let mut start = 0;
    while let Some(stop) = (start + 1..=last).find(|&index| kept[index]) {
        let stray = |index: usize| {
            let [a, b, point] = [start, stop, index].map(|index| points[index].as_dvec2());
            (nearest_on(a, b, point).distance(point), index)
        };
        match (start + 1..stop).map(stray).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((distance, index)) if distance >= tolerance => kept[index] = true,
            _ => start = stop,
        }
    }
}
