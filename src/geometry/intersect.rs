//! The intersector: any line, ray or segment with any other.

use bevy::math::{DVec2, Ray2d, Vec2, Vec4Swizzles, dvec2, primitives::Segment2d, vec4};

use super::{
    arithmetic::{Rounded, refine, same_side},
    linear::{InfiniteLine, Linear},
};

/// What two lines, rays or segments have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intersection {
    /// Nothing.
    None,
    /// One point.
    Point(Vec2),
    /// A stretch of the line that carries them both.
    Overlap(Overlap),
}

/// The stretch that coincident operands share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overlap {
    /// It has two ends. It runs the same way as the first operand.
    Segment(Segment2d),
    /// It has one end.
    Ray(Ray2d),
    /// Both operands are this line.
    Line(InfiniteLine),
}

/// Intersects any two of [`InfiniteLine`], [`Ray2d`] and [`Segment2d`].
///
/// Which outcome it is, is decided exactly, at any scale and any distance from the origin. Ends
/// count, so operands that only touch do meet, and the point is then that very end. Any other
/// point is right to within an ulp of `f32`. An operand that is not finite meets nothing.
///
/// ```
/// use bevy::math::prelude::*;
/// use bevy_visibility_2d::geometry::{InfiniteLine, Intersection, intersect};
///
/// let road = InfiniteLine::from_equation(1., 1., 4.);
/// let fence = Segment2d::new(vec2(1., 0.), vec2(1., 5.));
/// assert_eq!(intersect(road, fence), Intersection::Point(vec2(1., 3.)));
/// ```
#[inline]
pub fn intersect(first: impl Linear, second: impl Linear) -> Intersection {
    match first.segment().and_then(|first| cross_clearly(first, second.segment()?)) {
        Some(false) => Intersection::None,
        Some(true) => Intersection::Point(point_at(meet_lines(&first, &second))),
        None => intersect_exactly(first, second),
    }
}

/// Whether two segments cross, if `f32` is sure which side of the other each end is on.
#[inline(always)]
fn cross_clearly([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> Option<bool> {
    /// Covers the roundings of a cross product, and what products that vanish would have added.
    const ERROR: (f32, f32) = (4.0 * f32::EPSILON, f32::MIN_POSITIVE);
    let (x, y) = (vec4(a.x, b.x, c.x, d.x), vec4(a.y, b.y, c.y, d.y));
    let left = (x.wwyy() - x.zzxx()) * (y - y.zzxx());
    let right = (y.wwyy() - y.zzxx()) * (x - x.zzxx());
    let is_sure = (left - right).abs().cmpgt((left.abs() + right.abs()) * ERROR.0 + ERROR.1).all();
    let sides = left.cmpgt(right).bitmask();
    is_sure.then_some((sides ^ sides >> 1) & 0b101 == 0b101)
}

#[inline(always)]
fn meet_lines(first: &impl Linear, second: &impl Linear) -> [f64; 3] {
    refine!(|T| first.line::<T>(DVec2::ZERO).meet(second.line(DVec2::ZERO)))
}

#[inline(always)]
fn point_at([x, y, w]: [f64; 3]) -> Vec2 {
    (dvec2(x, y) / w).as_vec2()
}

#[inline(never)]
fn intersect_exactly(first: impl Linear, second: impl Linear) -> Intersection {
    if !(first.is_defined() & second.is_defined()) {
        return Intersection::None;
    }
    let sides = (end_sides(&first, &second), end_sides(&second, &first));
    let misses = |[start, stop]: Sides| start.zip(stop).is_some_and(|(a, b)| same_side(a, b));
    if misses(sides.0) | misses(sides.1) { Intersection::None } else { meet(first, second, sides) }
}

/// The side of the other operand that each end is on. An end at infinity is on the side that its
/// operand heads for, which only the meet can tell.
type Sides = [Option<f64>; 2];

/// Intersects operands of which neither lies wholly to one side of the other.
#[inline(always)]
fn meet(first: impl Linear, second: impl Linear, sides: (Sides, Sides)) -> Intersection {
    let [x, y, w] = meet_lines(&first, &second);
    if w == 0.0 {
        return if x == 0.0 && y == 0.0 { overlap(&first, &second) } else { Intersection::None };
    }
    let heads_away = |sides: Sides, heading| match sides {
        [Some(start), None] => same_side(start, heading),
        _ => false,
    };
    if heads_away(sides.0, -w) || heads_away(sides.1, w) {
        return Intersection::None;
    }

    let touching = |ends: [Option<Vec2>; 2], sides: Sides| {
        (0..2).find(|&end| sides[end] == Some(0.0)).and_then(|end| ends[end])
    };
    let point = touching(first.ends(), sides.0)
        .or_else(|| touching(second.ends(), sides.1))
        .unwrap_or_else(|| point_at([x, y, w]));
    if point.is_finite() { Intersection::Point(point) } else { Intersection::None }
}

/// The side of `other` that each finite end of `operand` is on.
#[inline(always)]
fn end_sides(operand: &impl Linear, other: &impl Linear) -> Sides {
    let [start, stop] = operand.ends();
    let mut sides = [None; 2];
    for (side, end) in sides.iter_mut().zip([start, stop]) {
        if let Some(end) = end {
            *side = Some(other.side(end.as_dvec2()));
        }
    }
    sides
}

fn direction(operand: &impl Linear) -> DVec2 {
    let line = operand.line::<Rounded>(DVec2::ZERO);
    dvec2(line.y.value, -line.x.value)
}

/// Intersects operands that one line carries, as intervals of that line.
#[cold]
fn overlap(first: &impl Linear, second: &impl Linear) -> Intersection {
    let (forward, other) = (direction(first), direction(second));
    let mut others = second.ends();
    if forward == DVec2::ZERO && other == DVec2::ZERO && first.ends() != others {
        return Intersection::None;
    }
    let forward = if forward == DVec2::ZERO { other } else { forward };
    if forward.dot(other) < 0.0 {
        others.reverse();
    }
    // One coordinate orders the points of a line, with no rounding.
    let axis = forward.abs().max_position();
    let along = |point: &Vec2| f64::from(point[axis]) * forward[axis].signum();
    let order = |a: &Vec2, b: &Vec2| along(a).total_cmp(&along(b));
    let start = first.ends()[0].into_iter().chain(others[0]).max_by(order);
    let stop = first.ends()[1].into_iter().chain(others[1]).min_by(order);

    Intersection::Overlap(match (start, stop) {
        (Some(start), Some(stop)) if start == stop => return Intersection::Point(start),
        (Some(start), Some(stop)) if along(&start) > along(&stop) => return Intersection::None,
        (Some(start), Some(stop)) => Overlap::Segment(Segment2d::new(start, stop)),
        _ if first.ends()[0] == start.or(stop) => first.whole(),
        _ => second.whole(),
    })
}
