//! Finding things by their boxes, with a separate search for each space.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::{
    geometry::{Boxes, MAX_COORDINATE},
    space::SightSpace,
};

/// A key such as a space, and a box.
pub(crate) type Place<K = SightSpace> = (K, Rect);

pub(crate) struct Lookup<T, K = SightSpace>(pub BTreeMap<K, Crowd<T>>);

/// The things of one key.
pub(crate) struct Crowd<T> {
    items: Vec<T>,
    boxes: Boxes,
}

impl<T, K> Default for Lookup<T, K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Copy, K: Copy + Ord> Lookup<T, K> {
    /// Empties it, but keeps the memory of each key that was in use.
    pub fn clear(&mut self) {
        self.0.retain(|_, crowd| {
            crowd.boxes.clear();
            crowd.items.drain(..).len() > 0
        });
    }

    pub fn is_empty(&self) -> bool {
        self.0.values().all(|crowd| crowd.items.is_empty())
    }

    pub fn add(&mut self, key: K, Rect { min, max }: Rect, item: T) {
        // A box that is not finite would spoil those above it in a BVH.
        let finite = |corner: Vec2| {
            corner
                .map(|it| if it.is_nan() { 0.0 } else { it.clamp(-MAX_COORDINATE, MAX_COORDINATE) })
        };
        let crowd =
            self.0.entry(key).or_insert_with(|| Crowd { items: Vec::new(), boxes: default() });
        crowd.items.push(item);
        crowd.boxes.list.push(Rect { min: finite(min), max: finite(max) });
    }

    /// Whether `test` holds for any thing of a key whose box meets `area`.
    #[inline]
    pub fn any(&self, key: K, area: Rect, mut test: impl FnMut(T, Rect) -> bool) -> bool {
        self.0.get(&key).is_some_and(|Crowd { items, boxes }| {
            boxes.any(area, |at, area| test(items[at as usize], area))
        })
    }

    #[inline]
    pub fn for_each(&self, key: K, area: Rect, mut visit: impl FnMut(T, Rect)) {
        self.any(key, area, |item, area| {
            visit(item, area);
            false
        });
    }

    /// Adds a thing that has changed, where it was and where it is.
    pub fn add_move(&mut self, old: Option<Place<K>>, new: Option<Place<K>>, item: T) {
        match (old, new) {
            (Some(old), Some(new)) if old.0 == new.0 => self.add(new.0, old.1.union(new.1), item),
            _ => old.into_iter().chain(new).for_each(|(key, area)| self.add(key, area, item)),
        }
    }
}
