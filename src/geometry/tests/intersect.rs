use bevy::math::{Dir2, I64Vec2, Ray2d, Vec2, primitives::Segment2d, vec2};

use super::seeds;
use crate::geometry::{InfiniteLine, Intersection, Linear, Overlap, intersect};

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

/// The points `start + t · along`, with `t` between limits. Whole numbers, so all is exact.
#[derive(Clone, Copy, Debug)]
struct Operand {
    start: I64Vec2,
    along: I64Vec2,
    limits: [f64; 2],
}

/// What two operands share, as its least and greatest `t` on the first.
fn shared(first: Operand, second: Operand) -> Option<[f64; 2]> {
    let (apart, across) = (second.start - first.start, first.along.perp_dot(second.along));
    let within = |t: f64, [low, high]: [f64; 2]| low <= t && t <= high;
    if across != 0 {
        let [t, u] =
            [second.along, first.along].map(|along| apart.perp_dot(along) as f64 / across as f64);
        return (within(t, first.limits) && within(u, second.limits)).then_some([t, t]);
    }
    let on_first = |u: f64| {
        (apart.dot(first.along) as f64 + u * second.along.dot(first.along) as f64)
            / first.along.length_squared() as f64
    };
    let [a, b] = second.limits.map(on_first);
    let (low, high) = (a.min(b).max(first.limits[0]), a.max(b).min(first.limits[1]));
    (apart.perp_dot(first.along) == 0 && low <= high).then_some([low, high])
}

#[test]
fn every_pairing_agrees_with_whole_number_arithmetic() {
    for mut rng in seeds(40_000) {
        let (scale, shift) = (2f32.powi(rng.i32(-60..60)), i64::from(rng.u8(..2)) * 1_000_000);
        let place = |point: bevy::math::DVec2| (point + shift as f64).as_vec2() * scale;
        let mut operand = || {
            let limits = [[0.0, 1.0], [0.0, f64::INFINITY], [f64::NEG_INFINITY, f64::INFINITY]]
                [rng.usize(..3)];
            // Only these directions are exact as the unit vector of a ray.
            let reach = if limits == [0.0, f64::INFINITY] { 1 } else { 3 };
            let along = I64Vec2::new(rng.i64(-reach..=reach), rng.i64(-reach..=reach));
            Operand { start: I64Vec2::new(rng.i64(0..4), rng.i64(0..4)), along, limits }
        };
        let (first, second) = (operand(), operand());
        if first.along == I64Vec2::ZERO || second.along == I64Vec2::ZERO {
            continue;
        }
        macro_rules! with {
            ($operand:ident => $body:expr) => {{
                let (start, along) = (place($operand.start.as_dvec2()), $operand.along.as_vec2());
                match $operand.limits {
                    [0.0, 1.0] => {
                        let $operand = Segment2d::new(
                            start,
                            place(($operand.start + $operand.along).as_dvec2()),
                        );
                        $body
                    }
                    [0.0, _] => {
                        let $operand = Ray2d::new(start, Dir2::new(along).unwrap());
                        $body
                    }
                    _ => {
                        let $operand = InfiniteLine::new(start, along);
                        $body
                    }
                }
            }};
        }
        let at = |t: f64| place(first.start.as_dvec2() + first.along.as_dvec2() * t);
        match (with!(first => with!(second => both_ways(first, second))), shared(first, second)) {
            (Intersection::None, None) => {}
            (Intersection::Point(point), Some([low, high])) if low == high => {
                assert!(
                    point.abs_diff_eq(at(low), scale * 1e-6),
                    "{point} for {first:?} {second:?}"
                );
            }
            (Intersection::Overlap(Overlap::Segment(part)), Some(ends)) => {
                assert_eq!(part.vertices, ends.map(at))
            }
            (Intersection::Overlap(Overlap::Ray(ray)), Some([low, high]))
                if low.is_finite() != high.is_finite() =>
            {
                let (start, way) = if low.is_finite() { (low, 1.0) } else { (high, -1.0) };
                assert_eq!(
                    (ray.origin, ray.direction.dot(first.along.as_vec2()).signum()),
                    (at(start), way)
                );
            }
            (Intersection::Overlap(Overlap::Line(_)), Some([f64::NEG_INFINITY, f64::INFINITY])) => {
            }
            outcome => panic!("{outcome:?} for {first:?} {second:?}"),
        }
    }
}

fn both_ways(first: impl Linear, second: impl Linear) -> Intersection {
    let outcome = intersect(first, second);
    assert_eq!(
        core::mem::discriminant(&outcome),
        core::mem::discriminant(&intersect(second, first))
    );
    outcome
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
