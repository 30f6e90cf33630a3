//! The wall index of each space, and a note of where it has changed.

use bevy::{platform::collections::HashMap, prelude::*};

use crate::{
    geometry::{Boxes, IndexEdit, MAX_COORDINATE, Outline, Region, ShapeId, Surface, WallIndex},
    space::SightSpace,
};

/// Shuts every gap between two walls that is up to this many world units wide. It is for levels
/// whose walls were drawn by hand, and so do not quite meet. Zero by default.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// App::new().add_plugins(VisibilityPlugin).insert_resource(ShutGaps(3.));
/// ```
///
/// No wall is moved or grown. A gap gets a thin wall of its own where it is narrowest, which belongs
/// to one of the two occluders, and blocks whoever is blocked by both. So it comes and goes with a
/// door, and it holds for regions, lines, rays, light and fog alike.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Resource, Default, Clone)]
#[type_path = "bevy_visibility_2d"]
pub struct ShutGaps(pub f32);

#[derive(Resource, Default)]
pub(crate) struct Walls {
    /// Those of space zero, which most games never leave.
    usual: SpaceWalls,
    others: HashMap<SightSpace, SpaceWalls>,
    /// Stands in for each space that has no walls.
    none: SpaceWalls,
    gap_width: f32,
}

/// The walls of one space.
#[derive(Default)]
pub(crate) struct SpaceWalls {
    pub index: WallIndex<Entity>,
    pub changes: Changes,
}

impl Walls {
    #[inline]
    pub fn of(&self, space: SightSpace) -> &SpaceWalls {
        if space.0 == 0 { &self.usual } else { self.others.get(&space).unwrap_or(&self.none) }
    }

    /// The spaces that have walls, and space zero.
    #[cfg(feature = "render")]
    pub fn iter(&self) -> impl Iterator<Item = (SightSpace, &SpaceWalls)> {
        let others = self.others.iter().map(|(space, walls)| (*space, walls));
        others.chain([(SightSpace(0), &self.usual)])
    }

    /// The spaces that have walls, and space zero.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (SightSpace, &mut SpaceWalls)> {
        let others = self.others.iter_mut().map(|(space, walls)| (*space, walls));
        others.chain([(SightSpace(0), &mut self.usual)])
    }

    /// How many times the viewers have been swept.
    pub fn generation(&self) -> u64 {
        self.none.changes.generation
    }

    /// Starts a new list of changes. A space that has no walls left is freed once all have read the
    /// list that says so.
    pub fn next_generation(&mut self) {
        self.others.retain(|_, walls| !walls.index.is_empty() || walls.changes.len() > 0);
        self.iter_mut().for_each(|(_, walls)| walls.changes.next_generation());
        self.none.changes.next_generation();
    }

    pub(super) fn edit(&mut self, space: SightSpace) -> WallsEdit<'_> {
        let new = || SpaceWalls {
            changes: Changes { generation: self.none.changes.generation, ..default() },
            ..default()
        };
        let walls = if space.0 == 0 {
            &mut self.usual
        } else {
            self.others.entry(space).or_insert_with(new)
        };
        let mut index = walls.index.edit();
        index.shut_gaps(self.gap_width);
        WallsEdit {
            index,
            changes: &mut walls.changes.now.list,
            generation: walls.changes.generation,
        }
    }

    pub(super) fn shut_gaps(&mut self, ShutGaps(width): ShutGaps) {
        let is_usable = (0.0..=MAX_COORDINATE).contains(&width);
        if !is_usable {
            warn_once!(
                "`ShutGaps({width})` shuts no gaps; give it a finite width of zero or more."
            );
        }
        let width = if is_usable { width } else { 0.0 };
        if core::mem::replace(&mut self.gap_width, width) != width {
            for (_, SpaceWalls { index, changes }) in self.iter_mut() {
                index.edit().shut_gaps(width);
                changes
                    .now
                    .list
                    .push(Rect::from_center_half_size(Vec2::ZERO, Vec2::splat(MAX_COORDINATE)));
            }
        }
    }
}

/// A batch of changes to the [`Walls`].
pub(super) struct WallsEdit<'a> {
    index: IndexEdit<'a, Entity>,
    changes: &'a mut Vec<Rect>,
    pub generation: u64,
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
    now: Boxes,
    /// Those of the generation before, which targets are checked against once it has ended.
    last: Boxes,
    generation: u64,
}

/// The generation whose changes a region has yet to be checked against. It is kept beside the
/// region, so a copy that a rollback puts back is known to have missed some.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NextCheck(Option<u64>);

impl Changes {
    pub fn len(&self) -> usize {
        self.now.list.len()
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
        !self.now.list.is_empty() && self.now.any(region.bounds(), |_, area| region.may_touch(area))
    }

    /// Whether any of the generation before was in a box.
    pub fn were_in(&self, area: Rect) -> bool {
        self.last.any(area, |_, _| true)
    }

    /// Whether there were any in the generation before.
    pub fn were_any(&self) -> bool {
        !self.last.list.is_empty()
    }

    fn next_generation(&mut self) {
        core::mem::swap(&mut self.now, &mut self.last);
        self.now.clear();
        self.generation += 1;
    }
}
