use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;

use super::area_from;
use crate::harness::*;

/// What 64 chords lose of a circle's area, and a little more for a segment of one.
const CHORDS: f32 = 0.003;

#[test]
fn from_inside_a_convex_primitive_its_own_area_is_seen() {
    fn check(shape: impl Measured2d + Into<OccluderShape>, eye: Vec2, tolerance: f32) {
        let area = shape.area();
        assert_near(area_from(eye, shape.into()), area, tolerance);
    }
    check(Rectangle::new(3., 5.), Vec2::ONE, 1e-6);
    check(Rhombus::new(3., 5.), Vec2::Y, 1e-6);
    check(RegularPolygon::new(4., 7), Vec2::ONE, 1e-6);
    check(Triangle2d::new(vec2(-3., 0.), vec2(0., 4.), vec2(3., -1.)), Vec2::Y, 1e-6);
    check(Circle::new(4.), Vec2::ONE, CHORDS);
    check(Ellipse::new(6., 2.), Vec2::X * 5., CHORDS);
    check(Capsule2d::new(2., 6.), Vec2::Y * 4.5, CHORDS);
    check(CircularSector::new(5., 1.), Vec2::Y * 3., CHORDS);
    check(CircularSector::new(5., PI), Vec2::NEG_Y, CHORDS);
    check(CircularSegment::new(5., 1.4), Vec2::Y * 3., CHORDS);
    let corners = [vec2(-1., -1.), vec2(2., -1.), vec2(2., 1.), vec2(-1., 1.)];
    assert_eq!(area_from(Vec2::ZERO, OccluderShape::from(Polygon::new(corners))), 6.);
    assert_eq!(
        area_from(Vec2::ZERO, OccluderShape::from(ConvexPolygon::new(corners).unwrap())),
        6.
    );
}

#[test]
fn a_ring_has_a_hole() {
    assert_near(area_from(Vec2::ZERO, OccluderShape::from(Annulus::new(2., 4.))), 4. * PI, CHORDS);
    let frame = Ring::new(Rectangle::from_length(8.), Rectangle::from_length(4.));
    // On the rim of the hole, outward is into it.
    assert_eq!(area_from(vec2(2., 0.), OccluderShape::from(frame)), 16.);
}

#[test]
fn open_primitives_are_thin() {
    let ends = [vec2(5., -5.), vec2(5., 5.)];
    for shape in
        [OccluderShape::from(Segment2d::new(ends[0], ends[1])), Polyline2d::new(ends).into()]
    {
        assert_eq!(area_from(Vec2::ZERO, shape.clone()), SCREENED);
        assert_eq!(area_from(vec2(5., 0.), shape), ROOM);
    }
    assert_near(
        area_from(Vec2::ZERO, OccluderShape::from(Arc2d::new(4., PI / 2.))),
        ROOM / 2. + 8. * PI,
        CHORDS,
    );
}
