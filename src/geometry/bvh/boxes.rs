//! A list of boxes to be searched, which gets a BVH only once that is worth building.

use std::sync::{
    OnceLock,
    atomic::{AtomicU32, Ordering},
};

use bevy::math::Rect;

use super::Bvh;
use crate::geometry::plane::boxes_meet;

/// Going through the whole list this many times takes about as long as building the BVH.
const FEW_SEARCHES: u32 = 32;

#[derive(Debug, Default)]
pub(crate) struct Boxes {
    /// Add to it only between [`clear`](Self::clear) and the first search.
    pub list: Vec<Rect>,
    bvh: OnceLock<Bvh>,
    searches: AtomicU32,
}

impl Boxes {
    pub fn clear(&mut self) {
        self.list.clear();
        (self.bvh, self.searches) = Default::default();
    }

    /// Whether `test` holds for any box that meets `area`, given with its index, in no set order.
    #[inline]
    pub fn any(&self, area: Rect, mut test: impl FnMut(u32, Rect) -> bool) -> bool {
        if self.list.is_empty() {
            return false;
        }
        if self.bvh.get().is_none() && self.searches.fetch_add(1, Ordering::Relaxed) < FEW_SEARCHES
        {
            return (0..).zip(&self.list).any(|(at, it)| boxes_meet(*it, area) && test(at, *it));
        }
        self.bvh.get_or_init(|| self.list.iter().copied().collect()).any(area, test)
    }
}
