//! The occluders that are an entity's own body.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    hierarchy::{Hierarchy, Relatives},
    occluder::{Registry, Walls},
    space::SightSpace,
};

#[derive(SystemParam)]
pub(crate) struct Bodies<'w, 's> {
    pub registry: Res<'w, Registry>,
    pub walls: Res<'w, Walls>,
    pub relatives: Relatives<'w, 's>,
}

impl Bodies<'_, '_> {
    /// A box in world space round an occluder.
    pub fn bounds(&self, entity: Entity) -> Rect {
        self.registry.get(entity).map_or(Rect::EMPTY, |record| {
            let index = &self.walls.of(record.space).index;
            record.shapes().fold(Rect::EMPTY, |all, shape| all.union(index.bounds(shape)))
        })
    }

    /// Adds to `body` the entity's own occluder, and each filled shape of an ancestor or a
    /// descendant that holds a point of a space.
    pub fn collect(
        &self,
        entity: Entity,
        space: SightSpace,
        point: Vec2,
        body: &mut impl Extend<Entity>,
    ) {
        let holds_point = |relative: &Entity| {
            let record = self.registry.get(*relative).filter(|record| record.space == space);
            record.is_some_and(|record| record.encloses(&self.walls.of(space).index, point))
        };
        body.extend(self.registry.get(entity).map(|_| entity));
        body.extend(self.relatives.lineage(entity).skip(1).filter(holds_point));
        body.extend(self.relatives.family(entity).skip(1).filter(holds_point));
    }
}
