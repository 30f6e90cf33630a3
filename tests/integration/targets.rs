//! Which targets a viewer sees.

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;

use crate::harness::*;

/// Whether a viewer at the origin sees a target, after `setup` has added to the scene.
fn is_seen(target: impl Bundle, setup: impl FnOnce(&mut App, Entity)) -> bool {
    let mut app = app();
    let (viewer, target) = (app.spawn(Viewer::default().with_range(20.)), app.spawn(target));
    setup(&mut app, target);
    app.update();
    let is_seen = app.read::<SeenTargets>(viewer).contains(&target);
    assert_eq!(app.read::<SeenBy>(target).contains(&viewer), is_seen);
    is_seen
}

fn wall(low: f32, high: f32) -> OccluderShape {
    OccluderShape::polyline([vec2(5., low), vec2(5., high)])
}

#[test]
fn a_shoulder_behind_a_corner_is_seen() {
    let behind_corner = |app: &mut App, _| _ = app.spawn(wall(0., 9.));
    let outlined = (SightTarget::outline(), square(2.));
    for (y, shows) in [(0.99, true), (1.01, false)] {
        assert_eq!(is_seen((SightTarget::circle(1.), at(10., y)), behind_corner), shows);
        assert_eq!(is_seen((SightTarget::rectangle(2., 2.), at(10., y)), behind_corner), shows);
        assert_eq!(is_seen((outlined.clone(), at(10., y)), behind_corner), shows);
        assert_eq!(
            is_seen(
                (SightTarget::circle(0.25), at(10., y).with_scale(vec3(1., 4., 1.))),
                behind_corner
            ),
            shows
        );
        assert!(!is_seen((SightTarget::default(), at(10., y)), behind_corner));
    }
}

#[test]
fn a_body_is_seen_through_a_slit_that_shows_neither_its_centre_nor_a_corner() {
    let slit = |app: &mut App, _| _ = [app.spawn(wall(-9., 0.2)), app.spawn(wall(0.201, 9.))];
    assert!(is_seen((SightTarget::circle(1.), at(10., 0.)), slit));
    assert!(is_seen((SightTarget::rectangle(2., 2.), at(10., 0.)), slit));
    assert!(!is_seen((SightTarget::rectangle(2., 0.6), at(10., 0.)), slit));
}

#[test]
fn a_target_is_not_hidden_by_its_own_body_but_is_by_all_else() {
    for target in [SightTarget::default(), SightTarget::circle(0.5), SightTarget::rectangle(1., 1.)]
    {
        assert!(is_seen((target, square(4.), at(10., 0.)), |_, _| {}));
        assert!(is_seen((target, at(10., 0.)), |app, target| _ =
            app.spawn((square(4.), ChildOf(target)))));
        // The body shows, but the target within it does not.
        assert!(
            !is_seen((target, square(4.), at(10., 0.)), |app, _| _ = app.spawn(wall(-0.5, 0.5)))
        );
        assert!(!is_seen((target, square(4.), at(21., 0.)), |_, _| {}));
        assert!(!is_seen((target, at(10., 0.)), |app, _| _ = app.spawn((square(4.), at(10., 0.)))));
        // The viewer stands on the body's edge.
        assert!(is_seen((target, square(4.), at(2., 0.)), |_, _| {}));
    }
}

#[test]
fn a_body_that_fills_a_viewers_whole_cone_does_not_hide_its_target() {
    let mut app = app();
    let viewer = app.spawn(Viewer::default().with_field_of_view(0.1));
    let target = app.spawn((SightTarget::default(), square(8.), at(10., 0.)));
    app.update();
    assert_eq!(app.read::<SeenTargets>(viewer)[..], [target]);
    assert_eq!(app.region(viewer).owners(), [target]);
}

#[test]
fn an_outline_is_seen_though_it_blocks_nothing() {
    assert!(is_seen(
        (SightTarget::outline(), square(4.), OccluderLayers::NONE, at(21., 0.)),
        |_, _| {}
    ));
    assert!(is_seen((SightTarget::outline(), square(400.), OccluderLayers::NONE), |_, _| {}));
}

#[test]
fn layers_say_who_looks_for_what_and_no_one_sees_itself() {
    let mut app = app();
    let [first, second] = [0b01, 0b10].map(|layers| {
        app.spawn((Viewer::default().with_target_layers(layers), SightTarget::default()))
    });
    let loot = app.spawn(SightTarget::default().with_layers(0b10));
    app.update();
    assert_eq!(app.read::<SeenTargets>(first)[..], [second]);
    assert_eq!(app.read::<SeenBy>(loot)[..], [second]);
}

#[test]
fn what_pokes_through_a_wall_does_not_give_a_target_away() {
    let walls: [fn(&mut App, Entity); 4] = [
        |app, _| _ = app.spawn(wall(-30., 30.)),
        // With a crack that only rounding made.
        |app, _| _ = [app.spawn(wall(-30., 0.)), app.spawn(wall(1e-6, 30.))],
        |app, _| _ = app.spawn((OccluderShape::from(Rectangle::new(0.2, 60.)), at(5., 0.))),
        |app, _| {
            _ = app.spawn((
                OccluderGrid::from_fn(uvec2(1, 99), vec2(0.2, 1.), |_| true),
                at(4.9, -40.),
            ))
        },
    ];
    let shapes = [SightTarget::circle(2.), SightTarget::rectangle(4., 3.), SightTarget::outline()];
    for (spawn_wall, shape) in walls.into_iter().flat_map(|wall| shapes.map(|shape| (wall, shape)))
    {
        for (x, shows) in [(6., false), (4., true)] {
            for layers in [OccluderLayers::NONE, OccluderLayers::ALL] {
                assert_eq!(
                    is_seen((shape, square(4.), layers, at(x, 0.5)), spawn_wall),
                    shows,
                    "{shape:?}"
                );
            }
        }
    }
}

#[test]
fn a_target_that_overlaps_a_wall_still_shows_round_its_end_through_glass_and_out_of_a_solid() {
    for shape in [SightTarget::circle(2.), SightTarget::rectangle(4., 4.)] {
        let target = (shape, at(6., 1.));
        assert!(is_seen(target, |app, _| _ = app.spawn(wall(0., 30.))));
        assert!(is_seen(target, |app, _| {
            app.spawn((wall(-30., 30.), OccluderLayers::NONE));
            app.spawn(OccluderShape::polyline([vec2(2., 0.), vec2(2., 0.5)]));
        }));
        assert!(is_seen(target, |app, _| _ = app.spawn((square(4.), at(7., 1.)))));
    }
}
