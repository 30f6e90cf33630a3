//! Rules 2 and 3 where they are hardest: on edges and in seams, with limited views and one-way
//! walls.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;

use crate::{harness::*, line_of_sight::ask};

#[test]
fn a_line_along_a_floor_stops_at_what_stands_on_it() {
    let floors: [fn(&mut App); 2] = [
        |app| {
            _ = [
                app.spawn((OccluderShape::from(Rectangle::new(20., 2.)), at(0., -1.))),
                app.spawn((square(2.), at(0., 1.))),
            ]
        },
        |app| {
            _ = app.spawn((
                OccluderGrid::from_fn(uvec2(11, 2), Vec2::splat(2.), |cell| {
                    cell.y == 0 || cell.x == 5
                }),
                at(-11., -2.),
            ))
        },
    ];
    for spawn in floors {
        let mut app = app();
        spawn(&mut app);
        app.update();
        ask(&mut app, |sight, _| {
            for (from, to, is_clear) in [
                (-5., 5., false),
                (-15., 5., false),
                (-5., -2., true),
                (-15., -2., true),
                (5., 15., true),
            ] {
                assert_eq!(
                    [(from, to), (to, from)].map(|(a, b)| sight.is_clear(Vec2::X * a, Vec2::X * b)),
                    [is_clear; 2],
                    "{from} {to}"
                );
            }
            assert_eq!(
                sight.cast_ray(Ray2d::new(vec2(-5., 0.), Dir2::X), 100.).unwrap().point,
                Vec2::NEG_X
            );
        });
    }
}

#[test]
fn a_wall_is_not_the_body_of_a_torch_that_hangs_on_it() {
    let mut app = app();
    let wall = app.spawn(square(2.));
    let torch = app.spawn((Viewer::default().with_range(10.), at(1., 0.2), ChildOf(wall)));
    for step in 0..100u8 {
        *app.edit(wall) = turned(f32::from(step) * 0.1).with_translation(vec3(0.3, 0.7, 0.));
        assert_near(app.next_area(torch), 50. * PI, 1e-5);
    }
}

#[test]
fn no_viewer_on_the_grid_lines_of_a_closed_corridor_sees_out_of_it() {
    // How far each kind of tile lets sight in.
    for (way, depth) in [(None, 0.), (Some(OneWay::SeeOut), 0.), (Some(OneWay::SeeIn), 0.1)] {
        let mut app = app();
        let parent = app.spawn(Transform::default());
        for cell in
            crate::sources::grid::cells(uvec2(5, 3)).filter(|cell| cell.y != 1 || cell.x % 4 == 0)
        {
            let centre = (cell.as_vec2() + 0.5) * 0.1;
            let tile = app.spawn((square(0.1), at(centre.x, centre.y), ChildOf(parent)));
            way.map(|way| app.entity(tile).insert(way).id());
        }
        // A viewer on the edge of a barrel may be on a seam between two, and so look along it from
        // inside.
        let inset = u32::from(depth > 0.);
        let eyes = crate::sources::grid::cells(uvec2(7, 3) - 2 * inset)
            .map(|eye| (eye + inset + 2).as_vec2() * 0.05);
        let views =
            eyes.flat_map(|eye| (0..8u8).map(move |view| (eye, view))).map(|(eye, view)| {
                let place = turned(f32::from(view) * FRAC_PI_2).with_translation(eye.extend(0.));
                app.spawn((
                    Viewer::default().with_field_of_view([PI, 7.][usize::from(view / 7)]),
                    place,
                    ChildOf(parent),
                ))
            });
        let viewers: Vec<_> = views.collect();
        for step in 0..315u16 {
            *app.edit(parent) = turned(f32::from(step) * 0.02);
            app.update();
            let to_local = app.read::<GlobalTransform>(parent).affine().inverse();
            assert!(viewers.chunks(8).all(|views| app.region(views[7]).area() > 0.029));
            let room = Rect::new(0.1, 0.1, 0.4, 0.2).inflate(depth + 1e-4);
            for (&viewer, corner) in viewers.iter().flat_map(|viewer| {
                app.region(*viewer).outline(9.).into_iter().map(move |corner| (viewer, corner))
            }) {
                let corner = to_local.transform_point3(corner.extend(0.)).xy();
                assert!(
                    room.contains(corner),
                    "{way:?}, step {step}: {corner} from {:?}",
                    app.read::<Transform>(viewer)
                );
            }
        }
    }
}

#[test]
fn one_way_tiles_that_meet_at_a_corner_let_nothing_through() {
    for way in [OneWay::SeeOut, OneWay::SeeIn] {
        let mut app = app();
        let parent = app.spawn(Transform::default());
        for (x, y) in [(1.5, 0.5), (2.5, 1.5)] {
            app.spawn((square(0.1), way, at(x * 0.1, y * 0.1), ChildOf(parent)));
        }
        let viewer = app.spawn((Viewer::default(), at(0., 0.1), ChildOf(parent)));
        let target = app.spawn((SightTarget::rectangle(0.02, 0.02), at(0.5, 0.1), ChildOf(parent)));
        for step in 0..628u16 {
            *app.edit(parent) = turned(f32::from(step) * 0.01);
            app.update();
            assert!(
                app.read::<SeenTargets>(viewer).is_empty()
                    && !ask(&mut app, |sight, _| sight.is_clear_between(viewer, target)),
                "{way:?} {step}"
            );
        }
    }
}

#[test]
fn slack_shrinks_when_a_far_ancestor_comes_near_though_the_wall_stays_put() {
    let mut app = app();
    let far = app.spawn(at(1e6, 0.));
    let back = app.spawn((at(-1e6, 0.), ChildOf(far)));
    for side in [1., -1.] {
        app.spawn((
            OccluderShape::polyline([vec2(5., 0.1 * side), vec2(5., 5. * side)]),
            ChildOf(back),
        ));
    }
    let viewer = app.spawn(viewer_at(0., 0.));
    assert_eq!(app.next_area(viewer), SCREENED);
    for ancestor in [far, back] {
        *app.edit(ancestor) = at(0., 0.);
    }
    assert_eq!(app.next_area(viewer), SCREENED + 1.5);
}

#[test]
#[cfg(feature = "avian2d")]
fn a_viewer_where_overlapping_pieces_end_together_sees_into_neither() {
    use avian2d::prelude::Collider;
    let mut app = app();
    app.spawn((
        Collider::compound(vec![
            (vec2(0., -1.), 0., Collider::rectangle(8., 2.)),
            (vec2(-1., -2.), 0., Collider::rectangle(2., 4.)),
        ]),
        Occluder,
    ));
    let viewer = app.spawn(viewer_at(0., 0.));
    assert_eq!(app.next_area(viewer), ROOM / 2.);
}
