//! Intersections by whole-number arithmetic. It shares no code with the intersector.

use bevy::math::{DVec2, Dir2, I64Vec2, Ray2d, primitives::Segment2d};

use crate::geometry::{InfiniteLine, Intersection, Linear, Overlap, intersect};

/// The points `start + t · along`, with `t` between limits. Whole numbers, so all is exact.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    start: I64Vec2,
    along: I64Vec2,
    limits: [f64; 2],
}

impl Operand {
    /// A segment, a ray or a line, by `kind`.
    pub fn new(kind: u8, start: I64Vec2, along: I64Vec2) -> Self {
        match kind % 3 {
            0 => Self { start, along, limits: [0.0, 1.0] },
            // Only these directions are exact as the unit vector of a ray.
            1 => Self { start, along: along.signum(), limits: [0.0, f64::INFINITY] },
            _ => Self { start, along, limits: [f64::NEG_INFINITY, f64::INFINITY] },
        }
    }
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

/// Intersects two operands, moved by `shift` and then scaled by a power of two, and checks the
/// outcome.
pub fn check(first: Operand, second: Operand, scale: f32, shift: i64) {
    let place = |point: DVec2| (point + shift as f64).as_vec2() * scale;
    if first.along == I64Vec2::ZERO || second.along == I64Vec2::ZERO {
        return;
    }
    macro_rules! with {
        ($operand:ident => $body:expr) => {{
            let (start, along) = (place($operand.start.as_dvec2()), $operand.along.as_vec2());
            match $operand.limits {
                [0.0, 1.0] => {
                    let $operand =
                        Segment2d::new(start, place(($operand.start + $operand.along).as_dvec2()));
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
    let whole_at = |t: f64| place((first.start.as_dvec2() + first.along.as_dvec2() * t).round());
    match (with!(first => with!(second => both_ways(first, second))), shared(first, second)) {
        (Intersection::None, None) => {}
        (Intersection::Point(point), Some([low, high])) if low == high => {
            assert!(
                point.abs_diff_eq(at(low), at(low).abs().max_element().max(scale) * f32::EPSILON),
                "{point} for {first:?} {second:?}"
            );
        }
        (Intersection::Overlap(Overlap::Segment(part)), Some(ends)) => {
            assert_eq!(part.vertices, ends.map(whole_at))
        }
        (Intersection::Overlap(Overlap::Ray(ray)), Some([low, high]))
            if low.is_finite() != high.is_finite() =>
        {
            let (start, way) = if low.is_finite() { (low, 1.0) } else { (high, -1.0) };
            assert_eq!(
                (ray.origin, ray.direction.dot(first.along.as_vec2()).signum()),
                (whole_at(start), way)
            );
        }
        (Intersection::Overlap(Overlap::Line(_)), Some([f64::NEG_INFINITY, f64::INFINITY])) => {}
        outcome => panic!("{outcome:?} for {first:?} {second:?}"),
    }
}

pub fn both_ways(first: impl Linear, second: impl Linear) -> Intersection {
    let outcome = intersect(first, second);
    assert_eq!(
        core::mem::discriminant(&outcome),
        core::mem::discriminant(&intersect(second, first))
    );
    outcome
}
