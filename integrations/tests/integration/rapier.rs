use bevy::prelude::*;
use bevy_rapier2d::prelude::*;
use bevy_visibility_2d::prelude::*;
use integrations::rapier::rapier_occluders;

use crate::ask;

#[test]
fn rays_hit_each_kind_of_collider_where_rapiers_own_do() {
    let corners = vec![vec2(-2., -1.), vec2(3., -1.), vec2(2., 2.), vec2(-1., 2.)];
    for collider in [
        Collider::ball(2.),
        Collider::cuboid(2., 1.),
        Collider::capsule(vec2(-1., -1.), vec2(2., 1.), 1.),
        Collider::triangle(corners[0], corners[1], corners[2]),
        Collider::convex_hull(&corners).unwrap(),
        Collider::trimesh(corners.clone(), vec![[0, 1, 2], [0, 2, 3]]).unwrap(),
        Collider::segment(corners[0], corners[2]),
        Collider::polyline(corners.clone(), None),
        Collider::compound(vec![(vec2(1., 0.), 0.5, Collider::cuboid(3., 1.))]),
    ] {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, VisibilityPlugin, rapier_occluders));
        let place = Transform::from_xyz(0.2, 0.1, 0.).with_rotation(Quat::from_rotation_z(0.7));
        app.world_mut().spawn((collider.clone(), Occluder, place));
        app.update();
        ask(&mut app, move |sight| {
            let mut hits = 0;
            for way in (0..63).map(|turn| Dir2::from_angle(turn as f32 * 0.1)) {
                let theirs = collider.cast_ray(vec2(0.2, 0.1), 0.7, way * -9., *way, 18., true);
                let ours = sight.cast_ray(Ray2d::new(way * -9., way), 18.).map(|hit| hit.distance);
                assert!(
                    (ours.unwrap_or(0.) - theirs.unwrap_or(0.)).abs() < 0.005,
                    "{ours:?} for {theirs:?}"
                );
                hits += usize::from(ours.is_some());
            }
            assert!(hits > 30);
        });
    }
}
