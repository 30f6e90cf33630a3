//! An `avian2d` [`Collider`] as a source, or a rigid body with the colliders below it.
//!
//! Avian scales each kind of shape by a rule of its own, and then only turns and moves it. So that
//! walls are where its rays find them, its own code scales the shapes here too. Only a mirror
//! differs: avian ignores it, and walls follow it as the art does.

mod body;
mod shapes;

use avian2d::{
    physics_transform::PhysicsTransformConfig,
    prelude::{Collider, ColliderConstructor},
};
use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    math::Affine2,
    prelude::*,
};
use smallvec::SmallVec;

use self::{
    body::{HasChildColliders, Members},
    shapes::Pieces,
};
use crate::{
    hierarchy::Hierarchy,
    occluder::{AddOccluderSource, Occluder, OccluderSource, OccluderWriter, SourceRank},
    plane::SightPlane,
};

/// The sides that avian gives to each end of a capsule under an uneven scale.
const SUBDIVISIONS: u32 = 10;

pub(super) fn plugin(app: &mut App) {
    // A constructor is a collider that is still loading: the entity's sprite must not stand in.
    let source = OccluderSource::<Collider>::new("Collider", SourceRank::COLLIDER)
        .built_from::<ColliderConstructor>()
        .built_from::<HasChildColliders>();
    app.add_plugins(body::plugin).add_occluder_source(source, read);
}

/// Each collider of an occluder, and its transform within the occluder's own rigid frame.
type Layout = SmallVec<[(Entity, Transform); 1]>;

fn read(
    mut writer: OccluderWriter<Collider>,
    moved: Query<Entity, (With<Collider>, Changed<GlobalTransform>)>,
    moved_bodies: Query<Entity, (With<HasChildColliders>, Changed<GlobalTransform>)>,
    regrouped: Query<Entity, Changed<HasChildColliders>>,
    reshaped: Query<Entity, (Changed<Collider>, With<ChildOf>, Without<Occluder>)>,
    colliders: Query<&Collider>,
    poses: Poses,
    mut layouts: Local<EntityHashMap<Layout>>,
) {
    writer.mark_due(reshaped.iter().filter_map(|it| poses.members.body_of(it)));
    if poses.plane.is_changed() {
        writer.mark_due(layouts.keys().copied());
    }
    let occluder_of = |collider| poses.members.body_of(collider).unwrap_or(collider);
    let mut moved: Vec<_> =
        moved.iter().map(occluder_of).chain(moved_bodies).chain(regrouped).collect();
    moved.retain(|entity| writer.reads(*entity));
    moved.sort_unstable();
    moved.dedup();
    for entity in moved {
        let (frame, layout) = poses.of(entity);
        writer.place_at(entity, frame);
        if layouts.get(&entity) != Some(&layout) {
            writer.mark_due([entity]);
        }
    }

    let due = writer.due();
    // Those that have gone are dropped when the map is about to grow, which is seldom.
    if layouts.len() + due.len() > layouts.capacity() {
        layouts.retain(|entity, _| writer.reads(*entity));
    }
    for entity in due {
        let (frame, layout) = poses.of(entity);
        let mut pieces = Pieces::default();
        let is_built = layout.iter().all(|(member, transform)| {
            let Ok(mut collider) = colliders.get(*member).cloned() else { return false };
            if poses.follows_scale(*member) {
                collider.set_scale(poses.plane.project(transform.scale), SUBDIVISIONS);
            }
            pieces.add(&**collider.shape_scaled(), rigid(*poses.plane, transform));
            true
        });
        if is_built {
            writer.submit(entity, pieces.into_parts());
        } else {
            writer.wait(entity, None);
        }
        writer.place_at(entity, frame);
        layouts.insert(entity, layout);
    }
}

/// What a transform does apart from changing sizes: it mirrors, turns and moves.
fn rigid(plane: SightPlane, transform: &Transform) -> Affine2 {
    let axis = plane.project(transform.rotation * Vec3::X).normalize_or(Vec2::X);
    let mirror = plane.project(transform.scale).signum();
    Affine2::from_cols(
        axis * mirror.x,
        axis.perp() * mirror.y,
        plane.project(transform.translation),
    )
}

#[derive(SystemParam)]
struct Poses<'w, 's> {
    members: Members<'w, 's>,
    locals: Query<'w, 's, &'static Transform>,
    globals: Query<'w, 's, &'static GlobalTransform>,
    plane: Res<'w, SightPlane>,
    config: Option<Res<'w, PhysicsTransformConfig>>,
}

impl Poses<'_, '_> {
    /// An occluder's rigid frame in world space, and its colliders.
    fn of(&self, occluder: Entity) -> (Affine2, Layout) {
        let translation = self.globals.get(occluder).map_or(Vec3::ZERO, |it| it.translation());
        let own = Transform { translation, ..self.chained(occluder, None) };
        let within =
            |member| Transform::from_scale(own.scale.abs()) * self.chained(member, Some(occluder));
        (
            rigid(*self.plane, &own),
            self.members.of(occluder).map(|member| (member, within(member))).collect(),
        )
    }

    /// The transforms of an entity and its ancestors below `top`, joined as avian joins them: scales
    /// multiply, and nothing shears.
    fn chained(&self, entity: Entity, top: Option<Entity>) -> Transform {
        let lineage = self.members.relatives.lineage(entity).take_while(|it| Some(*it) != top);
        let locals: SmallVec<[_; 8]> = self.locals.iter_many(lineage).copied().collect();
        let join = |parent: Transform, child: Transform| match self
            .plane
            .project(parent.scale)
            .element_product()
            < 0.0
        {
            // In a mirror, things turn the other way.
            true => parent * child.with_rotation(child.rotation.inverse()),
            false => parent * child,
        };
        locals.into_iter().rev().reduce(join).unwrap_or_default()
    }

    /// A game can tell avian to leave the scale of a collider that has no parent as it has set it.
    fn follows_scale(&self, collider: Entity) -> bool {
        self.config.as_ref().is_none_or(|config| config.transform_to_collider_scale)
            || self.members.relatives.parent_of(collider).is_some()
    }
}
