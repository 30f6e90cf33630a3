//! Joining loose segments into paths.

use bevy::{math::Vec2, platform::collections::HashMap};

use super::Outline;
use crate::geometry::{plane::key, surface::Fill};

impl Outline {
    /// Joins directed segments end to start into as few paths as it can. Under [`Fill::EvenOdd`]
    /// as many of them must leave each point as arrive at it.
    pub fn from_segments(fill: Fill, segments: impl IntoIterator<Item = [Vec2; 2]>) -> Self {
        let segments: Vec<_> = segments.into_iter().collect();

        // For each point, a linked list of the segments that leave it, and how many more leave
        // than arrive.
        let mut points = HashMap::<_, (Option<usize>, isize)>::with_capacity(segments.len());
        let mut siblings = vec![None; segments.len()];
        for (id, &[from, to]) in segments.iter().enumerate().rev() {
            let (first, surplus) = points.entry(key(from)).or_default();
            siblings[id] = first.replace(id);
            *surplus += 1;
            points.entry(key(to)).or_default().1 -= 1;
        }

        // Open paths go first, so that none is begun in its middle.
        let (open, closed): (Vec<_>, Vec<_>) =
            segments.iter().map(|[from, _]| *from).partition(|from| points[&key(*from)].1 > 0);
        let mut outline = Self::new(fill);
        for start in open.into_iter().chain(closed) {
            if points[&key(start)].0.is_some() {
                outline.push_path(core::iter::successors(Some(start), |&point| {
                    let (first, _) = points.get_mut(&key(point))?;
                    let id = (*first)?;
                    *first = siblings[id];
                    Some(segments[id][1])
                }));
            }
        }
        outline
    }
}
