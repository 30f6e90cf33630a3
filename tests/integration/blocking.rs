//! What blocks whom: layers and one-way walls.

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;

use crate::harness::*;

#[test]
fn a_wall_blocks_only_the_viewers_that_share_a_layer_with_it() {
    let mut app = app();
    let wall = app.spawn((screen(), OccluderLayers(0b01)));
    let viewers =
        [0b01, 0b10, 0b11].map(|layers| app.spawn(viewer_at(0., 0.).0.with_layers(layers)));
    assert_eq!(viewers.map(|viewer| app.next_area(viewer)), [SCREENED, ROOM, SCREENED]);
    app.edit::<OccluderLayers>(wall).0 = 0b10;
    app.edit::<Viewer>(viewers[2]).layers = 0b01;
    assert_eq!(viewers.map(|viewer| app.next_area(viewer)), [ROOM, SCREENED, ROOM]);
}

#[test]
fn a_thin_one_way_wall_keeps_its_sides_in_a_mirror() {
    for (scale, way, area) in [
        (1., OneWay::SeeOut, ROOM),
        (1., OneWay::SeeIn, SCREENED),
        (-1., OneWay::SeeOut, ROOM),
        (-1., OneWay::SeeIn, SCREENED),
    ] {
        let mut app = app();
        app.spawn((screen(), way, Transform::from_scale(vec3(scale, 1., 1.))));
        let viewer = app.spawn(viewer_at(0., 0.));
        assert_eq!(app.next_area(viewer), area);
    }
}

#[test]
fn a_bush_is_seen_out_of_and_a_barrel_into_however_they_wind_or_cross() {
    let bow_tie = [vec2(-4., -2.), vec2(4., 2.), vec2(4., -2.), vec2(-4., 2.)];
    let square = [vec2(-4., -2.), vec2(4., -2.), vec2(4., 2.), vec2(-4., 2.)];
    for mut points in [bow_tie, square] {
        for side in [1., -1., -1., 1.] {
            points.reverse();
            let (inside, outside, behind) =
                (vec2(3. * side, 0.), vec2(3. * side, 8.), vec2(3. * side, -8.));
            let mut app = app();
            let shape = app.spawn(OccluderShape::polygon(points));
            let [within, without] = [inside, outside].map(|eye| app.spawn(viewer_at(eye.x, eye.y)));
            for (way, sees_in) in [(OneWay::SeeOut, false), (OneWay::SeeIn, true)] {
                app.entity(shape).insert(way);
                app.update();
                assert_eq!(app.region(without).contains(inside), sees_in);
                assert_eq!(app.region(within).contains(outside), !sees_in);
                assert!(!app.region(without).contains(behind));
            }
        }
    }
}
