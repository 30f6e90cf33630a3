//! The world's wall index, and a note of where it has changed.

use bevy::prelude::*;

use crate::geometry::{IndexEdit, Outline, Region, ShapeId, Surface, Tree, WallIndex};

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
        self.changes.extend(self.index.boxes(shape));
    }

    pub fn remove(&mut self, shape: ShapeId) {
        self.changes.extend(self.index.boxes(&shape));
        self.index.remove(shape);
    }
}

/// Where walls have come or gone since the viewers were last swept.
#[derive(Default)]
pub(crate) struct Changes {
    boxes: Vec<Rect>,
    /// The same boxes, once some viewer has stood still and so needs to ask.
    tree: std::sync::OnceLock<Tree>,
    /// How many times the viewers have been swept.
    pub round: u64,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.boxes.is_empty()
    }

    pub fn len(&self) -> usize {
        self.boxes.len()
    }

    /// Whether any of them could matter to a region that lies within `bounds`.
    pub fn may_affect(&self, region: &Region<Entity>, bounds: Rect) -> bool {
        let tree = self.tree.get_or_init(|| self.boxes.iter().copied().collect());
        tree.any(bounds, |_, area| region.may_touch(area))
    }

    pub fn next_round(&mut self) {
        self.boxes.clear();
        self.tree.take();
        self.round += 1;
    }
}
