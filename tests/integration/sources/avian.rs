use std::f32::consts::PI;

use avian2d::prelude::*;
use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_visibility_2d::prelude::*;

use super::area_from;
use crate::harness::*;

#[test]
fn from_inside_a_solid_collider_its_own_area_is_seen() {
    let corners = vec![vec2(-2., -1.), vec2(2., -1.), vec2(2., 1.), vec2(-2., 1.)];
    let bar = || Collider::rectangle(2., 4.);
    let cases = [
        (Collider::circle(3.), 9. * PI),
        (Collider::ellipse(4., 2.), 8. * PI),
        (Collider::rectangle(4., 2.), 8.),
        (Collider::round_rectangle(4., 2., 1.), 20. + PI),
        (Collider::capsule(1., 4.), 8. + PI),
        (Collider::triangle(vec2(-2., -1.), vec2(0., 2.), vec2(2., -1.)), 6.),
        (Collider::regular_polygon(2., 4), 8.),
        (Collider::convex_hull(corners.clone()).unwrap(), 8.),
        (Collider::trimesh(corners, vec![[0, 1, 2], [0, 2, 3]]), 8.),
        (Collider::voxels(vec2(1., 2.), &[ivec2(0, 0), ivec2(-1, 0), ivec2(1, 0)]), 6.),
        (
            Collider::compound(vec![
                (vec2(0., 1.), PI / 2., bar()),
                (vec2(0., -1.), PI / 2., bar()),
            ]),
            16.,
        ),
    ];
    for (collider, area) in cases {
        assert_near(
            area_from(vec2(0.1, 0.3), (collider, Occluder, Transform::default())),
            area,
            0.002,
        );
    }
}

#[test]
fn open_colliders_block_too() {
    let ends = vec![vec2(5., -5.), vec2(5., 5.)];
    assert_eq!(area_from(Vec2::ZERO, (Collider::segment(ends[0], ends[1]), Occluder)), SCREENED);
    assert_eq!(area_from(Vec2::ZERO, (Collider::polyline(ends, None), Occluder)), SCREENED);
    assert_eq!(
        area_from(Vec2::ZERO, (Collider::heightfield(vec![5.; 4], vec2(10., 1.)), Occluder))
            .round(),
        SCREENED
    );
    for eye in [vec2(3., 1.), vec2(3., -2.), vec2(1., -2.)] {
        assert_eq!(area_from(eye, (Collider::half_space(Vec2::Y), Occluder, at(0., -2.))), 240.);
    }
}

#[test]
fn with_physics_running_scale_counts_once_and_a_sensor_blocks() {
    let mut app = app_with((PhysicsPlugins::default(), VisibilityPlugin));
    app.insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(1)).finish();
    let body = app.spawn((RigidBody::Kinematic, Transform::from_scale(vec3(2., 1., 1.))));
    let collider = app.spawn((
        Collider::rectangle(1., 2.),
        Sensor,
        Occluder,
        Transform::from_scale(vec3(1., 3., 1.)),
        ChildOf(body),
    ));
    let viewer = app.spawn(viewer_at(0., 0.));
    (0..4).for_each(|_| assert_eq!(app.next_area(viewer), 12.));
    assert_eq!(app.read::<Collider>(collider).scale(), vec2(2., 3.));

    app.entity(body).insert(LinearVelocity(Vec2::X * 640.));
    (0..4).for_each(|_| app.update());
    assert_eq!(app.next_area(viewer), ROOM);
}

#[test]
fn in_the_schedule_of_the_physics_sight_follows_each_step() {
    let sight = || VisibilityPlugin::in_schedule(FixedPostUpdate);
    let physics = PhysicsPlugins::default;
    for mut app in [app_with((physics(), sight())), app_with((sight(), physics()))] {
        app.insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(1)).finish();
        let moving = (RigidBody::Kinematic, LinearVelocity(Vec2::X * 8.));
        let body = app.spawn((moving, Collider::rectangle(2., 2.), Occluder, at(3., 0.)));
        let viewer = app.spawn(viewer_at(0., 0.));
        app.update();
        for _ in 0..4 {
            app.update();
            let face = vec2(app.read::<Transform>(body).translation.x - 1., 0.);
            assert!(
                app.region(viewer).contains(face - 0.01)
                    && !app.region(viewer).contains(face + 0.01)
            );
        }
        assert!(app.read::<Transform>(body).translation.x > 3.3);
    }
}

#[test]
fn a_constructor_counts_as_still_loading() {
    let mut app = app();
    crate::logs::listen(&mut app);
    let constructor = ColliderConstructor::Rectangle { x_length: 2., y_length: 2. };
    let wall = app.spawn((constructor, Sprite::from_color(Color::WHITE, Vec2::ONE), Occluder));
    let viewer = app.spawn(viewer_at(0., 0.));
    assert_eq!(app.next_area(viewer), 0.);
    app.entity(wall).insert(Collider::rectangle(2., 2.)).remove::<ColliderConstructor>();
    assert_eq!(app.next_area(viewer), 4.);
    assert_eq!(crate::logs::about(wall), [""; 0]);
}

#[test]
fn under_any_scale_rays_hit_where_avians_own_do() {
    let bar = || Collider::rectangle(6., 1.);
    let colliders = [
        Collider::round_rectangle(4., 4., 1.),
        Collider::circle(2.),
        Collider::capsule(1., 3.),
        Collider::triangle(vec2(-2., -1.), vec2(3., -1.), vec2(2., 2.)),
        Collider::half_space(vec2(0.6, 0.8)),
        Collider::compound(vec![(vec2(1., 2.), 0.6, bar()), (vec2(0., -1.), 0., bar())]),
    ];
    let scales = [Vec3::splat(3.), vec3(3., 1., 1.), vec3(1., 2., 1.)];
    for (collider, scale) in colliders.iter().flat_map(|it| scales.map(|scale| (it, scale))) {
        for is_child in [false, true] {
            let mut app = app_with((PhysicsPlugins::default(), VisibilityPlugin));
            app.insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(1)).finish();
            let body = app.spawn((RigidBody::Static, Occluder, turned(0.3).with_scale(scale)));
            let place = turned(1.).with_translation(vec3(1., 0.5, 0.));
            match is_child {
                true => _ = app.spawn((collider.clone(), place, ChildOf(body))),
                false => _ = app.entity(body).insert(collider.clone()),
            }
            (0..4).for_each(|_| app.update());
            let compare = move |sight: LineOfSight, physics: SpatialQuery| {
                let toward_middle = |turn: u8| {
                    let way = Dir2::from_angle(f32::from(turn) * 0.1);
                    let (ray, filter) = (Ray2d::new(way * -30., way), default());
                    let theirs = physics
                        .cast_ray(ray.origin, way, 60., true, &filter)
                        .filter(|it| it.distance > 0.)?;
                    let ours = sight.cast_ray(ray, 60.).unwrap();
                    assert_eq!(ours.owner, body);
                    Some((ours.distance - theirs.distance).abs())
                };
                (0..63).filter_map(toward_middle).collect::<Vec<_>>()
            };
            let errors = app.world_mut().run_system_once(compare).unwrap();
            let is_right = errors.len() > 5 && errors.iter().all(|error| *error < 0.03);
            assert!(is_right, "{collider:?} at {scale}, child {is_child}: {errors:?}");
        }
    }
}

#[test]
fn a_body_blocks_by_its_children_as_they_come_move_and_go_but_not_by_its_sensors() {
    let mut app = app();
    let body =
        app.spawn((RigidBody::Static, Occluder, Sprite::from_color(Color::WHITE, Vec2::ONE)));
    app.spawn((Collider::rectangle(9., 9.), Sensor, ChildOf(body)));
    let viewer = app.spawn(viewer_at(0., 0.));
    let as_sprite = if cfg!(feature = "render") { 1. } else { ROOM };
    assert_eq!(app.next_area(viewer), as_sprite);

    let arm = app.spawn((at(0., 0.), ChildOf(body)));
    let hand = app.spawn((Collider::rectangle(2., 2.), at(0., 0.), ChildOf(arm)));
    assert_eq!(app.next_area(viewer), 4.);
    app.entity(hand).insert(Collider::rectangle(2., 3.));
    assert_eq!(app.next_area(viewer), 6.);
    app.entity(hand).insert(ColliderDisabled);
    app.edit::<Transform>(arm).scale.x = 2.;
    assert_eq!(app.next_area(viewer), 12.);
    *app.edit(body) = at(50., 0.);
    assert_eq!(app.next_area(viewer), ROOM);
    *app.edit(body) = at(0., 0.);
    app.entity(hand).despawn();
    assert_eq!(app.next_area(viewer), as_sprite);
}
