//! The occluders that are an entity's own body.

use bevy::{ecs::system::SystemParam, prelude::*};
use smallvec::SmallVec;

use crate::{
    hierarchy::{Hierarchy, Relatives},
    occluder::{Heights, Registry, Walls},
    space::SightSpace,
};

/// What a [`Body`] is worked out from.
#[derive(SystemParam)]
pub(crate) struct Bodies<'w, 's> {
    pub registry: Res<'w, Registry>,
    pub walls: Res<'w, Walls>,
    pub relatives: Relatives<'w, 's>,
    pub heights: Res<'w, Heights>,
}

impl Bodies<'_, '_> {
    /// An entity's height as an eye or a target.
    pub fn height(&self, entity: Entity) -> f32 {
        self.heights.0.get(&entity).copied().unwrap_or(0.0)
    }

    /// A box in world space round an occluder.
    pub fn bounds(&self, entity: Entity) -> Rect {
        self.registry.get(entity).map_or(Rect::EMPTY, |record| {
            let index = &self.walls.of(record.space).index;
            record.shapes().fold(Rect::EMPTY, |all, shape| all.union(index.bounds(shape)))
        })
    }
}

/// An entity's own occluder, and each filled shape of an ancestor or a descendant that it is inside of.
///
/// It is kept between runs, so that the many children of a large level need not each be tested against
/// all of it again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    /// Where the entity was.
    point: Vec2,
    /// Each of its kin that could be part of it.
    kin: SmallVec<[Relative; 1]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Relative {
    entity: Entity,
    version: Option<u64>,
    is_part: bool,
}

impl Body {
    pub fn parts(&self) -> impl Iterator<Item = Entity> {
        self.kin.iter().filter(|it| it.is_part).map(|it| it.entity)
    }

    /// Brings it up to date for an entity at a point, and says whether any part has come, gone or moved.
    pub fn update(
        &mut self,
        entity: Entity,
        space: SightSpace,
        point: Vec2,
        bodies: &Bodies,
    ) -> bool {
        let Bodies { registry, walls, relatives, .. } = bodies;
        let old_point = core::mem::replace(&mut self.point, point);
        let (mut count, mut has_changed) = (0, false);
        let mut consider = |relative: Entity| {
            let Some(record) = registry.get(relative) else { return };
            if relative != entity && (record.space != space || record.is_terrain()) {
                return;
            }
            let (index, old) = (&walls.of(space).index, self.kin.get(count).copied());
            // It is on the same side of a shape that has not changed, unless it has passed a wall of that.
            let has_kept_side = |old: &Relative| {
                let has_passed =
                    || index.may_have_walls_of(relative, Rect::from_corners(old_point, point));
                (old.entity, old.version) == (relative, record.version)
                    && (old_point == point || ((old_point + point).is_finite() && !has_passed()))
            };
            let is_inside = || {
                old.filter(has_kept_side)
                    .map_or_else(|| record.encloses(index, point), |it| it.is_part)
            };
            let new = Relative {
                entity: relative,
                version: record.version,
                is_part: relative == entity || is_inside(),
            };
            has_changed |= old != Some(new) && (new.is_part || old.is_some_and(|old| old.is_part));
            match self.kin.get_mut(count) {
                Some(slot) => *slot = new,
                None => self.kin.push(new),
            }
            count += 1;
        };
        relatives.lineage(entity).for_each(&mut consider);
        if !relatives.children_of(entity).is_empty() {
            relatives.family(entity).skip(1).for_each(consider);
        }
        has_changed |= self.kin[count..].iter().any(|gone| gone.is_part);
        self.kin.truncate(count);
        has_changed
    }
}
