//! Small questions about points, segments and boxes.

use bevy::math::{DVec2, Rect, Vec2};

use super::arithmetic::{orient, same_side};

/// The largest coordinate of a wall or a view point. Sums of a few still fit an `f32`.
pub const MAX_COORDINATE: f32 = 1e36;

/// Whether a point is finite and within [`MAX_COORDINATE`].
#[inline]
pub(crate) fn is_usable(point: Vec2) -> bool {
    point.abs().cmple(Vec2::splat(MAX_COORDINATE)).all()
}

/// Whether two boxes overlap or touch.
#[inline]
pub(crate) fn boxes_meet(a: Rect, b: Rect) -> bool {
    (a.min.cmple(b.max) & b.min.cmple(a.max)).all()
}

/// A point as one number, to compare, sort or hash it by. -0 counts as 0.
#[inline(always)]
pub(crate) fn key(point: Vec2) -> u64 {
    let [x, y] = (point + 0.0).to_array().map(f32::to_bits);
    u64::from(x) << 32 | u64::from(y)
}

/// A hash of a point, whose top bits are the best.
#[inline(always)]
pub(crate) fn hash(point: Vec2) -> u64 {
    (key(point) ^ key(point) >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// What the wall from `a` to `b` adds to the number of times that an outline winds round `point`:
/// ±1 if it crosses the ray from there that runs just below +X.
pub(crate) fn winding_about(point: DVec2, a: DVec2, b: DVec2) -> i32 {
    let rise = i32::from(b.y >= point.y) - i32::from(a.y >= point.y);
    if rise != 0 && same_side(orient(a, b, point), rise.into()) { rise } else { 0 }
}

/// The point from `a` to `b` that is nearest to `point`. An end is returned bit for bit.
#[inline]
pub(crate) fn nearest_on(a: DVec2, b: DVec2, point: DVec2) -> DVec2 {
    match (b - a).dot(point - a) / a.distance_squared(b) {
        t if t >= 1.0 => b,
        t if t > 0.0 => a + (b - a) * t,
        _ => a,
    }
}

/// The corners that bound a box's silhouette, counter-clockwise, unless the box holds the origin.
#[inline]
pub(crate) fn silhouette([min, max]: [DVec2; 2]) -> Option<[DVec2; 2]> {
    let (is_past, is_short) = (min.cmpgt(DVec2::ZERO), max.cmplt(DVec2::ZERO));
    let facing = DVec2::select(is_past, min, max);
    // Along each axis, the sides at which it starts and stops.
    let sides = |axis: usize, is_rising: bool, is_falling: bool| match (is_rising, is_falling) {
        (true, _) => [min[axis], max[axis]],
        (_, true) => [max[axis], min[axis]],
        _ => [facing[axis]; 2],
    };
    let (x, y) = (sides(0, is_short.y, is_past.y), sides(1, is_past.x, is_short.x));
    let is_outside = (is_past | is_short).any() && (max - min).is_finite();
    is_outside.then(|| [0, 1].map(|end| DVec2::new(x[end], y[end])))
}

/// The least box that holds some points.
#[inline]
pub(crate) fn box_round(points: impl IntoIterator<Item = Vec2>) -> Rect {
    points.into_iter().fold(Rect::EMPTY, |all, point| all.union_point(point))
}

/// A box with a margin all round. Unlike `Rect::inflate`, it takes any numbers.
#[inline]
pub(crate) fn grown(Rect { min, max }: Rect, margin: f32) -> Rect {
    Rect { min: min - margin, max: max + margin }
}

/// The corners of a box, counter-clockwise from its lowest.
pub(crate) fn corners_of(Rect { min, max }: Rect) -> [Vec2; 4] {
    [min, min.with_x(max.x), max, max.with_x(min.x)]
}

/// The shares of the way from `a` to `b` at which it enters and leaves a circle about the origin. They are
/// the same if it stays outside.
pub(crate) fn within_circle(a: DVec2, b: DVec2, radius: f64) -> [f64; 2] {
    let (way, length_squared) = (b - a, a.distance_squared(b).max(f64::MIN_POSITIVE));
    let nearest = -a.dot(way) / length_squared;
    let half_chord =
        ((radius * radius - (a + way * nearest).length_squared()) / length_squared).max(0.0).sqrt();
    [nearest - half_chord, nearest + half_chord].map(|share| share.clamp(0.0, 1.0))
}

/// The shares of the way along a segment between which it is to the left of all of some lines.
#[inline]
pub(crate) fn within_convex(
    ends: [DVec2; 2],
    lines: impl IntoIterator<Item = [DVec2; 2]>,
) -> Option<[f64; 2]> {
    let (mut start, mut stop) = (0.0f64, 1.0f64);
    for [from, to] in lines {
        match ends.map(|end| (to - from).perp_dot(end - from)) {
            [..0.0, ..0.0] => return None,
            [a @ ..0.0, b] => start = start.max(a / (a - b)),
            [a, b @ ..0.0] => stop = stop.min(a / (a - b)),
            _ => {}
        }
    }
    (start < stop).then_some([start, stop])
}

/// What is left of the stretch from zero to `length` once some others are taken out. It sorts those.
pub(crate) fn gaps_between(taken: &mut [[f64; 2]], length: f64) -> impl Iterator<Item = [f64; 2]> {
    taken.sort_unstable_by(|first, second| first[0].total_cmp(&second[0]));
    let mut reached = 0.0;
    taken.iter().copied().chain([[length; 2]]).filter_map(move |[start, stop]| {
        let from = reached;
        reached = stop.max(reached);
        (from < start.min(length)).then_some([from, start.min(length)])
    })
}

/// Whether a segment lies wholly to one side of the directions from `first` to `last`, which are less than half a
/// turn apart.
#[inline]
pub(crate) fn is_beside([first, last]: [DVec2; 2], [a, b]: [DVec2; 2]) -> bool {
    let is_right = (first.perp_dot(a) <= 0.0) & (first.perp_dot(b) <= 0.0);
    is_right | ((last.perp_dot(a) >= 0.0) & (last.perp_dot(b) >= 0.0))
}
