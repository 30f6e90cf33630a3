//! The occluders that are an entity's own body.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    geometry::WallIndex,
    hierarchy::{Hierarchy, Relatives},
    occluder::Registry,
};

#[derive(SystemParam)]
pub(crate) struct Bodies<'w, 's> {
    pub registry: Res<'w, Registry>,
    pub relatives: Relatives<'w, 's>,
}

impl Bodies<'_, '_> {
    /// A box in world space round an occluder.
    pub fn bounds(&self, index: &WallIndex<Entity>, entity: Entity) -> Rect {
        let shapes = self.registry.get(entity).into_iter().flat_map(|record| record.shapes());
        shapes.fold(Rect::EMPTY, |all, shape| all.union(index.bounds(shape)))
    }

    /// Adds to `body` the entity's own occluder, and each filled shape of an ancestor or a
    /// descendant that holds `point`.
    pub fn collect(
        &self,
        index: &WallIndex<Entity>,
        entity: Entity,
        point: Vec2,
        body: &mut impl Extend<Entity>,
    ) {
        let holds_point = |relative: &Entity| {
            self.registry.get(*relative).is_some_and(|record| record.encloses(index, point))
        };
        body.extend(self.registry.get(entity).map(|_| entity));
        body.extend(self.relatives.lineage(entity).skip(1).filter(holds_point));
        body.extend(self.relatives.family(entity).skip(1).filter(holds_point));
    }
}
