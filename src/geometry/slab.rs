//! A list whose items keep their numbers.

use core::ops::{Index, IndexMut};

use derive_where::derive_where;

/// Items by number. A released item stays readable until its number is given out again.
#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(crate) struct Slab<T> {
    items: Vec<T>,
    released: Vec<u32>,
}

impl<T> Slab<T> {
    pub fn insert(&mut self, item: T) -> u32 {
        let Some(id) = self.released.pop() else {
            self.items.push(item);
            return self.items.len() as u32 - 1;
        };
        self[id] = item;
        id
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> Option<&T> {
        self.items.get(id as usize)
    }

    pub fn release(&mut self, id: u32) {
        self.released.push(id);
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.released.clear();
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: u32) -> &T {
        &self.items[id as usize]
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    #[inline(always)]
    fn index_mut(&mut self, id: u32) -> &mut T {
        &mut self.items[id as usize]
    }
}
