//! Changing the shapes in a [`WallIndex`](super::WallIndex).

use std::sync::Arc;

use bevy::math::{Rect, Vec2};

use super::{
    ShapeId,
    run::{RUN_WALLS, Run},
    store::{History, Shape, WallStore},
    triangulation::Triangulation,
    winding::simple_winding,
};
use crate::geometry::{
    Blocks, Bvh, Fill, Outline, Owner, Surface,
    plane::{MAX_COORDINATE, grown, is_usable},
    slack::slack_at,
};

/// A batch of changes to a [`WallIndex`](super::WallIndex), which ends when it is dropped.
///
/// Walls may cross, touch, overlap or repeat. Those of no length are dropped. So are those with an
/// end that is not finite or is past [`MAX_COORDINATE`](crate::geometry::MAX_COORDINATE), and what
/// is left of their shape is then thin, since it has no inside.
pub struct IndexEdit<'a, O: Owner> {
    pub(super) store: &'a mut Arc<WallStore<O>>,
}

impl<O: Owner> Drop for IndexEdit<'_, O> {
    fn drop(&mut self) {
        // If it is still shared, nothing has been changed.
        if let Some(store) = Arc::get_mut(self.store) {
            store.settle();
            store.bridge_gaps();
        }
    }
}

impl<O: Owner> IndexEdit<'_, O> {
    /// Adds a shape, given in world space.
    pub fn insert(&mut self, outline: &Outline, surface: Surface<O>) -> ShapeId {
        let store = Arc::make_mut(self.store);
        let shape = store.insert(outline, surface);
        store.note_gaps_near(&shape);
        shape
    }

    /// Moves or reshapes a shape.
    pub fn replace(&mut self, shape: &ShapeId, outline: &Outline, surface: Surface<O>) {
        let store = Arc::make_mut(self.store);
        store.note_gaps_near(shape);
        store.replace(shape, outline, surface);
        store.note_gaps_near(shape);
    }

    /// Removes a shape.
    pub fn remove(&mut self, shape: ShapeId) {
        let store = Arc::make_mut(self.store);
        store.note_gaps_near(&shape);
        store.remove(shape);
    }

    /// Shuts every gap between two walls that is up to `width` wide, from now on. Zero, the default,
    /// shuts none. See [`ShutGaps`](crate::ShutGaps).
    pub fn shut_gaps(&mut self, width: f32) {
        let width = width.max(0.0);
        if self.store.gaps.width() != width {
            Arc::make_mut(self.store).gaps.set_width(width);
        }
    }

    /// Promises that a shape, as it now is, [is part of a partition](Shape::is_partition). That
    /// makes sweeps faster, and loses walls if it is untrue.
    pub(crate) fn promise_partition(&mut self, shape: &ShapeId) {
        Arc::make_mut(self.store).shapes[shape.0].is_partition = true;
    }

    /// Boxes that together hold the walls of a shape, their slack, and any bridge that they bear on. A
    /// partial shape also matters to an eye inside it, however far its walls are.
    pub(crate) fn boxes(&self, shape: &ShapeId) -> impl Iterator<Item = Rect> {
        let Shape { slack, mut bounds, surface, fill, .. } = self.store.shapes[shape.0];
        if surface.may_be_partial() && self.store.runs_of(shape.0).any(|run| run.winding.is_none())
        {
            // It may be a chunk of a map, which has a say in what is inside for all that is to its left.
            bounds.min.x = -MAX_COORDINATE;
        }
        let inside = (surface.may_be_partial() && fill != Fill::None).then_some(bounds);
        let reach = self.store.gaps.reach();
        self.store.runs_of(shape.0).map(move |run| grown(run.bounds(slack), reach)).chain(inside)
    }
}

impl<O: Owner> WallStore<O> {
    pub(super) fn settle(&mut self) {
        bvhs(&mut self.bvh, &mut self.triangulation).for_each(Bvh::settle);
        self.partial_bvh.settle();
    }

    pub(super) fn insert(&mut self, outline: &Outline, surface: Surface<O>) -> ShapeId {
        let shape = ShapeId(self.shapes.insert(Shape::new(surface, Fill::None, 0.0)));
        self.slacks.0 += 1;
        self.replace(&shape, outline, surface);
        self.shapes[shape.0].history = History::Inserted;
        shape
    }

    fn replace(&mut self, shape: &ShapeId, outline: &Outline, surface: Surface<O>) {
        // A line must know at which walls of a partial shape it enters.
        let oriented = (surface.may_be_partial() && outline.fill() == Fill::EvenOdd)
            .then(|| outline.oriented());
        let outline = oriented.as_ref().unwrap_or(outline);
        let usable = outline.points().iter().filter(|point| is_usable(**point));
        let is_whole = usable.clone().count() == outline.points().len();
        let magnitude =
            usable.fold(surface.magnitude, |most, point| point.abs().max_element().max(most));
        let fill = if is_whole { outline.fill() } else { Fill::None };
        let new = Shape::new(surface, fill, slack_at(magnitude));
        self.slacks.1 += u64::from(new.slack.to_bits());
        let old = core::mem::replace(&mut self.shapes[shape.0], new);
        self.slacks.1 -= u64::from(old.slack.to_bits());
        let mut spare = self.reverse_runs(old.first_run);

        let mut path = core::mem::take(&mut self.path);
        for points in outline.paths().flat_map(|points| points.split(|point| !is_usable(*point))) {
            path.clear();
            // Adding zero turns -0 into 0, so that equal points have equal bits.
            path.extend(points.iter().map(|point| *point + 0.0));
            path.dedup();
            if path.len() > 1 {
                self.add_path(shape.0, &path, &mut spare);
            }
        }
        self.path = path;
        self.release_runs(spare);
    }

    pub(super) fn remove(&mut self, shape: ShapeId) {
        self.replace(&shape, &Outline::default(), self.shapes[shape.0].surface);
        self.slacks.0 -= 1;
        self.slacks.1 -= u64::from(self.shapes[shape.0].slack.to_bits());
        self.shapes.release(shape.0);
    }

    /// Cuts a path into runs of even length. They take over the `spare` runs, and with them their
    /// leaves in the BVH, which is what makes moving a shape cheap.
    fn add_path(&mut self, id: u32, path: &[Vec2], spare: &mut Option<u32>) {
        let Self { bvh, partial_bvh, triangulation, runs, shapes, .. } = self;
        let shape = &mut shapes[id];
        let winding =
            if shape.surface.blocks == Blocks::Both { simple_winding(path) } else { None };
        let walls = path.len() - 1;
        shape.single_path = shape.first_run.is_none().then_some(walls as u32);
        let length = walls.div_ceil(walls.div_ceil(RUN_WALLS));
        for start in (0..walls).step_by(length) {
            let run =
                Run::new(&path[start..=walls.min(start + length)], winding, id, shape.first_run);
            let bounds = run.bounds(shape.slack);
            let slot = match *spare {
                Some(slot) => {
                    *spare = core::mem::replace(&mut runs[slot], run).next;
                    slot
                }
                None => runs.insert(run),
            };
            bvhs(bvh, triangulation).for_each(|bvh| bvh.set(slot, bounds));
            if shape.surface.may_be_partial() {
                partial_bvh.set(slot, bounds);
            } else {
                partial_bvh.remove(slot);
            }
            shape.bounds = shape.bounds.union(bounds);
            shape.first_run = Some(slot);
        }
    }

    /// A shape lists its runs newest first. Reversing the list lets each run be reused for the same
    /// walls as before, so that its box moves little.
    fn reverse_runs(&mut self, mut next: Option<u32>) -> Option<u32> {
        let mut reversed = None;
        while let Some(run) = next {
            next = core::mem::replace(&mut self.runs[run].next, reversed.replace(run));
        }
        reversed
    }

    fn release_runs(&mut self, mut next: Option<u32>) {
        while let Some(run) = next {
            next = self.runs[run].next;
            bvhs(&mut self.bvh, &mut self.triangulation).for_each(|bvh| bvh.remove(run));
            self.partial_bvh.remove(run);
            self.runs.release(run);
        }
    }
}

/// The BVHs that follow edits: whatever is edited is loose from then on.
fn bvhs<'a>(
    all: &'a mut Bvh,
    triangulation: &'a mut Option<Triangulation>,
) -> impl Iterator<Item = &'a mut Bvh> {
    [all].into_iter().chain(triangulation.as_mut().map(|triangles| &mut triangles.loose))
}
