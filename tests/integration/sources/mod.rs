//! Each source of geometry.

#[cfg(feature = "avian2d")]
mod avian;
mod custom;
#[cfg(feature = "bevy_ecs_tilemap")]
pub mod ecs_tilemap;
pub mod grid;
#[cfg(feature = "lyon")]
mod lyon;
#[cfg(feature = "render")]
pub mod mesh;
mod primitives;
#[cfg(feature = "render")]
mod same_figure;
#[cfg(feature = "render")]
pub mod sprite;

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;

use crate::harness::*;

/// The area that a viewer at `eye` sees among one occluder.
fn area_from(eye: Vec2, occluder: impl Bundle) -> f32 {
    let mut app = app();
    app.spawn(occluder);
    let viewer = app.spawn(viewer_at(eye.x, eye.y));
    app.next_area(viewer)
}

#[test]
fn a_shape_follows_a_mirrored_and_sheared_hierarchy() {
    let mut app = app();
    let parent = app.spawn(at(1., 2.).with_scale(vec3(-3., 1., 1.)));
    let triangle = [vec2(-1., -1.), vec2(2., -1.), vec2(0., 2.)];
    let child = app.spawn((
        OccluderShape::polygon(triangle),
        Transform::from_rotation(Quat::from_rotation_z(0.6)),
        ChildOf(parent),
    ));
    let viewer = app.spawn(viewer_at(1., 2.));
    assert_near(app.next_area(viewer), 4.5 * 3., 1e-6);
    for corner in triangle {
        let placed = app.read::<GlobalTransform>(child).transform_point(corner.extend(0.)).xy();
        assert!(app.region(viewer).outline(0.).iter().any(|point| point.distance(placed) < 1e-5));
    }
}

#[test]
fn a_field_of_view_turns_and_mirrors_with_its_entity_but_range_does_not_scale() {
    let mut app = app();
    let transform = Transform::from_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2))
        .with_scale(vec3(-5., 2., 1.));
    let viewer = app.spawn((Viewer::default().with_range(2.).with_field_of_view(1.), transform));
    assert_near(app.next_area(viewer), 2., 1e-6);
    assert!(app.region(viewer).contains(vec2(0., -1.9)));
}

#[test]
fn an_offset_moves_the_walls_in_local_space_and_leaves_with_its_component() {
    let mut app = app();
    let place = turned(std::f32::consts::PI).with_scale(Vec3::splat(2.));
    let tree = app.spawn((square(1.), OccluderOffset(vec2(-2., 0.)), place));
    let viewer = app.spawn(viewer_at(4., 0.));
    assert_near(app.next_area(viewer), 4., 1e-5);
    app.edit::<OccluderOffset>(tree).0.x = 90.;
    assert_eq!(app.next_area(viewer), ROOM);
    app.entity(tree).remove::<OccluderOffset>();
    *app.edit(viewer) = at(0., 0.);
    assert_near(app.next_area(viewer), 4., 1e-5);
}

#[test]
fn a_closed_polyline_that_is_made_solid_takes_light_and_an_open_one_says_why_not() {
    let mut app = full_app();
    crate::logs::listen(&mut app);
    let ring = OccluderShape::polyline(square(4.).outline().points().to_vec());
    let (wall, open) =
        (app.spawn((ring, at(5., 0.))), app.spawn((screen(), SolidOccluder, at(99., 0.))));
    app.spawn((FogViewer::default(), viewer_at(0., 0.), WallDepth(1.)));
    let inside = |app: &mut App| {
        app.update();
        crate::fog::states_at(app, default(), vec![vec2(3.5, 0.)]) == [FogState::Seen]
    };
    assert!(!inside(&mut app));
    app.entity(wall).insert(SolidOccluder);
    assert!(inside(&mut app));
    app.entity(wall).remove::<SolidOccluder>();
    assert!(!inside(&mut app));
    assert!(matches!(&crate::logs::about(open)[..], [only] if only.contains("close the path")));
}
