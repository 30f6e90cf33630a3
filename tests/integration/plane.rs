//! Sight on the ground of a 3D game.

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;

use crate::{
    answers::{Scene, scene_app},
    harness::*,
};

#[test]
fn a_scene_gives_the_same_answers_on_the_ground_at_any_heights() {
    for seed in 0..crate::seeds(20) {
        let [upright, ground] = [SightPlane::Xy, SightPlane::Xz].map(|plane| {
            let mut app = scene_app(plane);
            let mut scene = Scene::spawn(&mut app, seed, plane);
            [(); 3].map(|()| {
                scene.shuffle(&mut app, 3);
                app.update();
                scene.answers(&mut app)
            })
        });
        assert_eq!(upright, ground, "seed {seed}");
        let last = &ground[2];
        assert!(
            last.seen.iter().any(|seen| !seen.is_empty()) && last.rays.iter().any(Option::is_some)
        );
        assert!(last.points.iter().any(|(_, fog, light)| *fog == FogState::Seen && *light > 0));
    }
}

#[test]
fn a_viewer_faces_forward_and_its_range_runs_along_the_ground() {
    let mut app = app();
    app.insert_resource(SightPlane::Xz);
    let eyes = Viewer::default().with_range(20.).with_field_of_view(1.);
    let guard =
        app.spawn((eyes, Transform::from_xyz(0., 1.7, 0.).looking_at(vec3(3., 0., 4.), Vec3::Y)));
    let [ahead, far, behind] = [vec3(6., 40., 8.), vec3(300., 0., 400.), vec3(-6., 0., -8.)]
        .map(|place| app.spawn((SightTarget::default(), Transform::from_translation(place))));
    app.update();
    assert_eq!([ahead, far, behind].map(|target| app.sees(guard, target)), [true, false, false]);
}

#[test]
fn walls_follow_a_change_of_plane() {
    let mut app = app();
    app.spawn((screen(), Transform::from_xyz(0., 0., 100.)));
    let viewer = app.spawn(viewer_at(0., 0.));
    assert_eq!(app.next_area(viewer), SCREENED);
    app.insert_resource(SightPlane::Xz);
    assert_eq!(app.next_area(viewer), ROOM);
}
