//! The first ten rules of the manual, in a headless app. The other four have a file each.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::{harness::*, logs};

#[test]
fn rule_1_walls_may_cross_touch_overlap_repeat_or_have_no_length() {
    let mut app = app();
    let viewer = app.spawn(viewer_at(0., 0.));
    let lines = [
        [4., -2., 8., 2.],
        [4., 2., 8., -2.],
        [8., -2., 4., 2.],
        [5., 1., 7., -1.],
        [3., 3., 3., 3.],
        [6., 0., 9., 0.],
    ];
    for [x0, y0, x1, y1] in lines {
        app.spawn(OccluderShape::polyline([vec2(x0, y0), vec2(x1, y1)]));
    }
    assert_eq!(app.next_area(viewer), 362.);
}

#[test]
fn rule_2_tiles_under_a_far_rotated_parent_leak_nothing() {
    let mut rng = Rng::with_seed(2);
    for far in [0., 3., 1000.] {
        let mut app = app();
        let rotation = Quat::from_rotation_z(rng.f32() * 6.);
        // The parent is far away, and its children are back near the origin.
        let parent = app.spawn(
            Transform::from_translation(rotation * vec3(-far, 0., 0.)).with_rotation(rotation),
        );
        let cell = |x: f32, y: f32| (at(far + x * 0.1, y * 0.1), ChildOf(parent));
        for along in (0..10u8).map(f32::from) {
            // The sides meet only at the corners of tiles.
            for (x, y) in [(along, -1.), (along, 10.), (-1., along), (10., along)] {
                app.spawn((square(0.1), cell(x, y)));
            }
        }
        let places = (0..400).map(|_| (f32::from(rng.u8(..19)) / 2., f32::from(rng.u8(..19)) / 2.));
        let viewers: Vec<_> =
            places.map(|(x, y)| app.spawn((Viewer::default(), cell(x, y)))).collect();
        app.update();
        for viewer in viewers {
            let reach = app.region(viewer).bounds().size().max_element();
            assert!(
                (0.9..1.42).contains(&reach),
                "sight reaches over {reach} from {}",
                app.region(viewer).eye()
            );
        }
    }
}

#[test]
fn rule_2_a_gap_wider_than_the_slack_stays_open() {
    let mut app = app();
    let half_gap = 10. * (5f32.next_up() - 5.);
    for side in [1., -1.] {
        app.spawn(OccluderShape::polyline([vec2(5., side * half_gap), vec2(5., side * 5.)]));
    }
    let viewer = app.spawn(viewer_at(0., 0.));
    app.update();
    assert!(app.region(viewer).contains(vec2(9., 0.)));
}

#[test]
fn rule_3_a_thin_wall_through_the_viewer_blocks_nothing() {
    let mut app = app();
    app.spawn(screen());
    let viewer = app.spawn(viewer_at(5., 1.));
    assert_eq!(app.next_area(viewer), ROOM);
}

#[test]
fn rule_3_a_viewer_on_a_filled_edge_sees_outward_and_one_inside_sees_the_inside() {
    let mut app = app();
    app.spawn(square(4.));
    for (x, y, area) in [
        (2., 0., 160.),
        (2f32.next_down(), 0., 160.),
        (2f32.next_up(), 1., 160.),
        (2., 2., 256.),
        (1.9, 0., 16.),
    ] {
        let viewer = app.spawn(viewer_at(x, y));
        assert_near(app.next_area(viewer), area, 1e-6);
    }
}

#[test]
fn rule_4_a_viewer_is_not_blocked_by_its_own_body() {
    let mut app = app();
    let own = app.spawn((viewer_at(0., 0.), screen()));
    assert_eq!(app.next_area(own), ROOM);
    app.entity(own).despawn();

    let guard = app.spawn(square(2.));
    let head = app.spawn((Transform::default(), ChildOf(guard)));
    let eyes = app.spawn((viewer_at(0., 0.), ChildOf(head)));
    app.spawn((square(1.), ChildOf(eyes)));
    assert_eq!(app.next_area(eyes), ROOM);

    // A shield that it holds is no part of its body, until it is listed.
    let shield = app.spawn((screen(), ChildOf(eyes)));
    assert_eq!(app.next_area(eyes), SCREENED);
    app.edit::<Viewer>(eyes).ignored.push(shield);
    assert_eq!(app.next_area(eyes), ROOM);

    app.entity(head).remove::<ChildOf>();
    assert_eq!(app.next_area(eyes), 4.);
}

#[test]
fn rule_5_a_hidden_wall_blocks_until_it_is_untagged_disabled_or_on_no_layer() {
    let mut app = app();
    let viewer = app.spawn(viewer_at(0., 0.));
    let wall = app.spawn((screen(), Visibility::Hidden));
    let toggles: [[fn(&mut EntityWorldMut); 2]; 3] = [
        [|wall| _ = wall.remove::<Occluder>(), |wall| _ = wall.insert(Occluder)],
        [|wall| _ = wall.insert(Disabled), |wall| _ = wall.remove::<Disabled>()],
        [|wall| _ = wall.insert(OccluderLayers::NONE), |wall| _ = wall.remove::<OccluderLayers>()],
    ];
    for [off, on] in toggles {
        assert_eq!(app.next_area(viewer), SCREENED);
        off(&mut app.entity(wall));
        assert_eq!(app.next_area(viewer), ROOM);
        on(&mut app.entity(wall));
    }
    assert_eq!(app.next_area(viewer), SCREENED);
    app.entity(wall).despawn();
    assert_eq!(app.next_area(viewer), ROOM);
}

#[test]
fn rule_6_a_camera_has_no_part_in_the_answer() {
    let [bare, filmed] = [false, true].map(|has_camera| {
        let mut app = full_app();
        app.spawn(screen());
        let viewer = app.spawn(Viewer::default());
        if has_camera {
            app.spawn((Camera2d, at(3., 4.)));
        }
        assert_eq!(app.next_area(viewer), f32::INFINITY);
        app.region(viewer).outline(1e9)
    });
    assert_eq!(bare, filmed);
}

#[test]
fn rule_7_each_change_shows_in_its_own_frame() {
    crate::schedules::assert_each_change_shows(&mut app(), App::update);
}

#[test]
fn rule_8_the_bits_do_not_depend_on_spawn_order_or_history() {
    let mut rng = Rng::with_seed(8);
    let point = |rng: &mut Rng| vec2(rng.i8(-12..12).into(), rng.i8(-12..12).into());
    let mut walls: Vec<_> =
        (0..150).map(|_| (square(f32::from(rng.u8(1..3))), point(&mut rng), rng.u8(..4))).collect();
    let eyes: Vec<_> = (0..100).map(|_| point(&mut rng) * 0.75).collect();
    let mut run = |wanders: bool| {
        let mut app = app();
        rng.shuffle(&mut walls);
        let spawned: Vec<_> = walls.iter().map(|wall| app.spawn(wall.0.clone())).collect();
        let viewers: Vec<_> = eyes.iter().map(|eye| app.spawn(viewer_at(eye.x, eye.y))).collect();
        for (entity, (_, place, eighths)) in spawned.into_iter().zip(&walls) {
            *app.edit(entity) = at(place.x, place.y)
                .with_rotation(Quat::from_rotation_z(f32::from(*eighths) * PI / 4.));
            if wanders {
                app.update();
            }
        }
        app.update();
        let bits = |viewer| {
            format!("{:?} {:?}", app.region(viewer).area(), app.region(viewer).outline(0.))
        };
        viewers.into_iter().map(bits).collect::<Vec<_>>()
    };
    assert_eq!(run(false), run(true));
}

#[test]
fn rule_8_of_two_coincident_walls_the_lesser_entity_is_seen() {
    let mut app = app();
    let walls = [app.spawn(screen()), app.spawn(screen())];
    let viewer = app.spawn(viewer_at(0., 0.));
    app.update();
    let seen: Vec<_> = app.region(viewer).cones().iter().filter_map(|cone| cone.owner()).collect();
    assert_eq!(seen, [walls[0].min(walls[1])]);
}

#[test]
fn rule_9_a_region_is_quiet_unless_what_it_sees_changes() {
    let mut app = app();
    let viewer = app.spawn(viewer_at(0., 0.));
    let [wall, hidden, far] = [
        app.spawn(screen()),
        app.spawn((square(1.), at(7., 0.))),
        app.spawn((square(1.), at(70., 0.))),
    ];
    app.update();
    let mut changes_region = |change: &dyn Fn(&mut App)| {
        let stamp = |app: &App| {
            app.world().entity(viewer).get_ref::<VisibleRegion>().unwrap().last_changed()
        };
        let before = stamp(&app);
        change(&mut app);
        app.update();
        stamp(&app) != before
    };
    assert!(!changes_region(&|_| {}));
    assert!(!changes_region(&|app| app.edit::<Transform>(far).translation.y += 1.));
    assert!(!changes_region(&|app| app.edit::<Transform>(hidden).translation.x -= 1.));
    assert!(!changes_region(&|app| app.edit::<Transform>(wall).translation.z += 1.));
    assert!(!changes_region(&|app| app.edit::<OccluderShape>(wall).set_changed()));
    assert!(!changes_region(&|app| app.edit::<Transform>(viewer).rotate_z(FRAC_PI_2)));
    assert!(changes_region(&|app| app.edit::<Transform>(hidden).translation.x -= 2.));
    assert!(changes_region(&|app| app.edit::<Viewer>(viewer).range = 3.));
}

#[test]
fn rule_9_a_viewer_that_was_disabled_catches_up() {
    let mut app = app();
    let viewer = app.spawn(viewer_at(0., 0.));
    app.update();
    app.entity(viewer).insert(Disabled);
    app.spawn(screen());
    app.update();
    app.entity(viewer).remove::<Disabled>();
    assert_eq!(app.next_area(viewer), SCREENED);
}

#[test]
fn rule_10_each_mistake_warns_once_and_harms_nothing_else() {
    let mut app = app();
    logs::listen(&mut app);
    let viewer = app.spawn(viewer_at(0., 0.));
    let occluders = [
        (
            app.spawn(OccluderShape::polyline([vec2(5., -5.), vec2(5., 5.), Vec2::NAN])),
            "not finite",
        ),
        (app.spawn((square(1.), at(f32::INFINITY, 0.))), "not finite"),
        (app.spawn(OccluderShape::polygon([])), "two points"),
        (app.spawn((Occluder, Transform::default())), "OccluderShape"),
    ];
    let viewers = [
        (app.spawn(viewer_at(f32::NAN, 0.)), "position"),
        (app.spawn(Viewer::default().with_range(0.)), "range"),
        (app.spawn(Viewer::default().with_range(f32::NAN)), "range"),
        (app.spawn(Viewer::default().with_field_of_view(-1.)), "field of view"),
        (app.spawn(Viewer::default().with_bounds(Rect::EMPTY)), "bounds"),
        (
            app.spawn((
                Viewer::default().with_field_of_view(1.),
                Transform::from_scale(Vec3::ZERO),
            )),
            "scale",
        ),
    ];
    for _ in 0..3 {
        assert_eq!(app.next_area(viewer), SCREENED);
        occluders
            .iter()
            .chain(&viewers)
            .for_each(|(entity, _)| app.edit::<Transform>(*entity).translation.z += 1.);
    }
    assert!(viewers.iter().all(|(viewer, _)| app.region(*viewer).is_empty()));
    for (entity, cause) in occluders.into_iter().chain(viewers) {
        let warnings = logs::about(entity);
        assert!(
            matches!(&warnings[..], [only] if only.contains(cause)),
            "{warnings:?} for {cause}"
        );
    }
    assert!(logs::about(viewer).is_empty());
}
