//! The colliders of `bevy_rapier2d` as a source of occluders, added as any game can add one.

use bevy::{math::Affine2, prelude::*};
use bevy_rapier2d::prelude::*;
use bevy_visibility_2d::{
    AddOccluderSource, OccluderSource, OccluderWriter, SourceRank,
    geometry::{Fill, Outline},
    prelude::*,
};

const UNKNOWN_SHAPE: &str = "has a kind of rapier shape that this source cannot read, so it blocks nothing; give it an `OccluderShape`";

/// Lets an [`Occluder`] block by its rapier [`Collider`].
pub fn rapier_occluders(app: &mut App) {
    app.add_occluder_source(OccluderSource::<Collider>::new("Rapier", SourceRank::COLLIDER), read);
}

fn read(mut writer: OccluderWriter<Collider>, colliders: Query<(Entity, &Collider)>) {
    for (entity, collider) in colliders.iter_many(writer.due()) {
        // The plugin applies the entity's scale, with the rest of its transform.
        match outlines(collider.as_unscaled_typed_shape()) {
            Some(parts) => writer.submit(entity, parts),
            None => writer.refuse(entity, UNKNOWN_SHAPE),
        }
    }
}

fn outlines(shape: ColliderView) -> Option<Vec<Outline>> {
    let primitive = |shape: OccluderShape| vec![shape.outline().clone()];
    Some(match shape {
        ColliderView::Ball(ball) => primitive(Circle::new(ball.radius()).into()),
        ColliderView::Cuboid(it) => primitive(Rectangle { half_size: it.half_extents() }.into()),
        ColliderView::Capsule(it) => {
            let upright = primitive(Capsule2d::new(it.radius(), it.height()).into());
            moved(upright, it.center(), it.rotation_wrt_y())
        }
        ColliderView::Triangle(it) => vec![Outline::polygon(it.vertices())],
        ColliderView::ConvexPolygon(it) => vec![Outline::polygon(it.points())],
        ColliderView::TriMesh(it) => {
            it.triangles().map(|(a, b, c)| Outline::polygon([a, b, c])).collect()
        }
        ColliderView::Segment(it) => vec![Outline::polyline([it.a(), it.b()])],
        ColliderView::Polyline(it) => {
            vec![Outline::from_segments(Fill::None, it.segments().map(Into::into))]
        }
        ColliderView::Compound(it) => {
            let parts =
                it.shapes().map(|(shift, turn, part)| Some(moved(outlines(part)?, shift, turn)));
            parts.collect::<Option<Vec<_>>>()?.concat()
        }
        _ => return None,
    })
}

fn moved(mut outlines: Vec<Outline>, shift: Vec2, turn: f32) -> Vec<Outline> {
    for outline in &mut outlines {
        outline.set_transformed(&outline.clone(), Affine2::from_angle_translation(turn, shift));
    }
    outlines
}
