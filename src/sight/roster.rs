//! What is kept from run to run for each entity of a query.
//!
//! An entity is dropped when a run does not call it, so no way of leaving a query is missed.

use bevy::{
    ecs::entity::EntityHashMap,
    prelude::*,
    tasks::{ComputeTaskPool, ParallelSliceMut, TaskPool},
};

#[derive(Deref, DerefMut)]
pub(super) struct Roster<T> {
    #[deref]
    list: Vec<T>,
    /// For each of the list: its entity, and whether this run has called it.
    names: Vec<(Entity, bool)>,
    slots: EntityHashMap<usize>,
    /// A query mostly gives its entities in the same order, so the next is likely to be here.
    next: usize,
}

impl<T> Default for Roster<T> {
    fn default() -> Self {
        Self { list: Vec::new(), names: Vec::new(), slots: default(), next: 0 }
    }
}

impl<T> Roster<T> {
    /// Where in the list an entity is, until the next run.
    pub fn slot_of(&self, entity: Entity) -> Option<usize> {
        self.slots.get(&entity).copied()
    }

    pub fn of(&self, entity: Entity) -> Option<&T> {
        self.slot_of(entity).map(|slot| &self.list[slot])
    }

    pub fn of_mut(&mut self, entity: Entity) -> Option<&mut T> {
        self.slot(entity).map(|slot| &mut self.list[slot])
    }

    /// Notes that an entity is still there, and gives what is kept for it.
    pub fn call(&mut self, entity: Entity, new: impl FnOnce() -> T) -> &mut T {
        let slot = self.slot(entity).unwrap_or_else(|| {
            self.slots.insert(entity, self.list.len());
            self.names.push((entity, true));
            self.list.push(new());
            self.list.len() - 1
        });
        self.names[slot].1 = true;
        &mut self.list[slot]
    }

    /// Ends a run, and hands over what was kept for each entity that it has not called.
    pub fn drop_absent(&mut self, mut each: impl FnMut(T)) {
        for slot in (0..self.list.len()).rev() {
            if !core::mem::take(&mut self.names[slot].1) {
                self.slots.remove(&self.names.swap_remove(slot).0);
                self.slots.extend(self.names.get(slot).map(|(moved, _)| (*moved, slot)));
                each(self.list.swap_remove(slot));
            }
        }
    }

    /// Shares the list out among the threads, in batches.
    pub fn par_batches(&mut self, work: impl Fn(&mut [T]) + Send + Sync)
    where
        T: Send,
    {
        /// With fewer, handing them to another thread would take longer than the work.
        const LEAST_BATCH: usize = 16;
        let pool = ComputeTaskPool::get_or_init(TaskPool::default);
        if pool.thread_num() <= 1 || self.list.len() <= LEAST_BATCH {
            return work(&mut self.list);
        }
        let size = (self.list.len() / (4 * pool.thread_num())).max(LEAST_BATCH);
        self.list.par_chunk_map_mut(pool, size, |_, batch| work(batch));
    }

    fn slot(&mut self, entity: Entity) -> Option<usize> {
        let is_next = self.names.get(self.next).is_some_and(|(next, _)| *next == entity);
        let slot = if is_next { self.next } else { self.slot_of(entity)? };
        self.next = slot + 1;
        Some(slot)
    }
}
