use bevy::math::{Dir2, I64Vec2, Ray2d, Vec2, primitives::Segment2d, vec2};

use super::{
    seeds,
    whole_numbers::{Operand, both_ways, check},
};
use crate::geometry::{InfiniteLine, Intersection, Overlap, intersect};

fn segment(x0: f32, y0: f32, x1: f32, y1: f32) -> Segment2d {
    Segment2d::new(vec2(x0, y0), vec2(x1, y1))
}

#[test]
fn systems_of_two_equations_are_solved() {
    let line = InfiniteLine::from_equation;
    assert_eq!(
        intersect(line(3., 2., 10.), line(4., 3., 6.)),
        Intersection::Point(vec2(18., -22.))
    );
    assert_eq!(intersect(line(3., 5., 8.), line(1., 3., 4.)), Intersection::Point(vec2(1., 1.)));
    assert_eq!(intersect(line(-1., 2., 2.), line(3., -6., 6.)), Intersection::None);
    assert_eq!(
        intersect(line(-1., 2., 2.), line(3., -6., -6.)),
        Intersection::Overlap(Overlap::Line(line(-1., 2., 2.)))
    );
}

#[test]
fn a_line_from_a_slope_may_be_upright() {
    let line = InfiniteLine::from_point_and_slope;
    assert_eq!(
        intersect(line(vec2(0., 1.), 2.), line(vec2(3., 9.), f32::INFINITY)),
        Intersection::Point(vec2(3., 7.))
    );
}

#[test]
fn what_is_not_defined_meets_nothing() {
    let wall = segment(-1., -1., 1., 1.);
    assert_eq!(intersect(InfiniteLine::from_equation(0., 0., 0.), wall), Intersection::None);
    assert_eq!(intersect(wall, segment(f32::NAN, 0., 1., 0.)), Intersection::None);
    assert_eq!(intersect(Ray2d::new(Vec2::INFINITY, Dir2::NEG_X), wall), Intersection::None);
}

#[test]
fn a_crossing_is_precise_at_any_scale_and_distance() {
    for (size, shift) in
        [(0.0005, 0.0), (1e13, 0.0), (1e-30, 0.0), (1e37, 0.0), (3.0, 1e5), (1.0, -4e6)]
    {
        let (low, high) = (shift, shift + size);
        let middle = Intersection::Point(Vec2::splat(shift + size / 2.0));
        assert_eq!(intersect(segment(low, low, high, high), segment(low, high, high, low)), middle);
    }
    assert_eq!(
        intersect(segment(-1e20, -1e20, 1e20, 1e20), segment(1e-9, -1., 1e-9, 1.)),
        Intersection::Point(Vec2::splat(1e-9))
    );
}

#[test]
fn every_pairing_agrees_with_whole_number_arithmetic() {
    for mut rng in seeds(40_000) {
        let mut operand = || {
            Operand::new(
                rng.u8(..3),
                I64Vec2::new(rng.i64(0..4), rng.i64(0..4)),
                I64Vec2::new(rng.i64(-3..=3), rng.i64(-3..=3)),
            )
        };
        check(operand(), operand(), 2f32.powi(rng.i32(-60..60)), rng.i64(0..2) * 1_000_000);
    }
}

#[test]
fn a_segment_of_no_length_is_a_point() {
    let dot = segment(1., 1., 1., 1.);
    assert_eq!(both_ways(dot, segment(3., 3., 0., 0.)), Intersection::Point(Vec2::ONE));
    assert_eq!(both_ways(dot, dot), Intersection::Point(Vec2::ONE));
    assert_eq!(both_ways(dot, segment(2., 2., 3., 3.)), Intersection::None);
    assert_eq!(both_ways(dot, segment(0., 0., 3., 2.)), Intersection::None);
    assert_eq!(both_ways(dot, segment(2., 1., 2., 1.)), Intersection::None);
    assert_eq!(both_ways(dot, Ray2d::new(vec2(0., 1.), Dir2::NEG_X)), Intersection::None);
}
