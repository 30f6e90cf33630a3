//! The world's wall index, and a note of where it has changed.

use bevy::prelude::*;

use crate::geometry::{Bvh, IndexEdit, Outline, Region, ShapeId, Surface, WallIndex};

#[derive(Resource, Default)]
pub(crate) struct Walls {
    pub index: WallIndex<Entity>,
    pub changes: Changes,
}

impl Walls {
    pub(super) fn edit(&mut self) -> WallsEdit<'_> {
        WallsEdit { index: self.index.edit(), changes: &mut self.changes.boxes }
    }
}

/// A batch of changes to the [`Walls`].
pub(super) struct WallsEdit<'a> {
    index: IndexEdit<'a, Entity>,
    changes: &'a mut Vec<Rect>,
}

impl WallsEdit<'_> {
    /// Inserts, replaces or removes a shape, so that it has this outline.
    pub fn set(
        &mut self,
        shape: &mut Option<ShapeId>,
        outline: &Outline,
        surface: Surface<Entity>,
        is_partition: bool,
    ) {
        if outline.is_empty() {
            return shape.take().into_iter().for_each(|shape| self.remove(shape));
        }
        let shape = match shape {
            Some(shape) => {
                self.changes.extend(self.index.boxes(shape));
                self.index.replace(shape, outline, surface);
                shape
            }
            None => shape.insert(self.index.insert(outline, surface)),
        };
        if is_partition {
            self.index.promise_partition(shape);
        }
        self.changes.extend(self.index.boxes(shape));
    }

    pub fn remove(&mut self, shape: ShapeId) {
        self.changes.extend(self.index.boxes(&shape));
        self.index.remove(shape);
    }
}

/// Where walls have come or gone in this *generation*: since the viewers were last swept.
#[derive(Default)]
pub(crate) struct Changes {
    boxes: Vec<Rect>,
    /// The same boxes, once some viewer has stood still and so needs to ask.
    bvh: std::sync::OnceLock<Bvh>,
    generation: u64,
}

/// The generation whose changes a region has yet to be checked against. It is kept beside the
/// region, so a copy that a rollback puts back is known to have missed some.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NextCheck(Option<u64>);

impl Changes {
    pub fn len(&self) -> usize {
        self.boxes.len()
    }

    /// Whether a region must be made again. The caller then does so, and says whether what it is
    /// made from, apart from the walls, has changed.
    pub fn is_stale(
        &self,
        region: &Region<Entity>,
        next: &mut NextCheck,
        has_new_inputs: bool,
    ) -> bool {
        let has_missed_changes = next.0.replace(self.generation + 1) != Some(self.generation);
        has_new_inputs || has_missed_changes || self.may_affect(region)
    }

    /// Whether any of them could matter to a region.
    pub fn may_affect(&self, region: &Region<Entity>) -> bool {
        let bvh = || self.bvh.get_or_init(|| self.boxes.iter().copied().collect());
        !self.boxes.is_empty() && bvh().any(region.bounds(), |_, area| region.may_touch(area))
    }

    pub fn next_generation(&mut self) {
        self.boxes.clear();
        self.bvh.take();
        self.generation += 1;
    }
}
