//! Visibility by brute force. It shares no code with the sweep.

use bevy::math::{DVec2, Vec2};

use super::scenes::Scene;
use crate::geometry::{Fill, View};

/// The oracle gives no answer this close to a region's edge, relative to the distance from the eye.
const DOUBT: f64 = 1e-9;

/// How many times `direction` it is from `eye` to each wall that the ray meets, with its owner.
/// `None` if the ray all but touches an end, or the eye all but stands on a filled edge.
pub fn hits(scene: &Scene, eye: Vec2, direction: DVec2) -> Option<Vec<(f64, usize)>> {
    let mut hits = Vec::new();
    for (owner, a, b) in scene.walls() {
        let (a, b) = (a.as_dvec2() - eye.as_dvec2(), b.as_dvec2() - eye.as_dvec2());
        if a.perp_dot(b) == 0.0 {
            continue;
        }
        // Within slack of a filled edge, the eye counts as on it.
        let foot = a.lerp(b, (a.dot(a - b) / a.distance_squared(b)).clamp(0.0, 1.0));
        if scene.outlines[owner].fill() != Fill::None
            && foot.length() < f64::from(scene.size * 16.0 * f32::EPSILON)
        {
            return None;
        }
        let grazes = |end: DVec2| {
            end.dot(direction) > 0.0
                && end.normalize().perp_dot(direction.normalize()).abs() < DOUBT
        };
        if grazes(a) || grazes(b) {
            return None;
        }
        let distance = a.perp_dot(b) / direction.perp_dot(b - a);
        if direction.perp_dot(a).signum() != direction.perp_dot(b).signum() && distance > 0.0 {
            hits.push((distance, owner));
        }
    }
    Some(hits)
}

pub fn nearest(hits: &[(f64, usize)]) -> f64 {
    hits.iter().fold(f64::INFINITY, |nearest, hit| nearest.min(hit.0))
}

fn distance([a, b]: [Vec2; 2], point: Vec2) -> f32 {
    let (a, b) = (a.as_dvec2() - point.as_dvec2(), b.as_dvec2() - point.as_dvec2());
    let share = if a == b { 0.0 } else { a.dot(a - b) / a.distance_squared(b) };
    a.lerp(b, share.clamp(0.0, 1.0)).length() as f32
}

/// A few times the slack of anything in a scene, or on a line through it.
fn tie_margin(scene: &Scene, line: [Vec2; 2]) -> f32 {
    let points = scene.outlines.iter().flat_map(|outline| outline.points()).chain(&line);
    points.fold(0.0, |most, point| point.abs().max_element().max(most)) * 32.0 * f32::EPSILON
}

/// Whether a line passes within a few slacks of a corner.
pub fn grazes_corner(scene: &Scene, line: [Vec2; 2]) -> bool {
    let margin = tie_margin(scene, line);
    scene.walls().any(|(_, a, b)| distance(line, a).min(distance(line, b)) < margin)
}

/// Whether the line to `point` grazes a corner, or ends within a few slacks of a wall or a limit.
/// Such a near tie is decided as though nothing had been rounded, which [`sees`] does not know.
pub fn is_near_tie(scene: &Scene, view: &View, point: Vec2) -> bool {
    let (offset, margin) = (point - view.eye, tie_margin(scene, [view.eye, point]));
    let to_limits = [
        offset.length() - view.range,
        (view.facing.angle_to(offset).abs() - view.field_of_view / 2.0) * offset.length(),
        view.bounds.map_or(f32::MAX, |it| (point - it.min).min(it.max - point).min_element()),
    ];
    let to_walls = scene.walls().map(|(_, a, b)| distance([a, b], point));
    grazes_corner(scene, [view.eye, point]) || to_walls.chain(to_limits).any(|it| it.abs() < margin)
}

/// Whether `point` is seen, unless it is too close to call.
pub fn sees(scene: &Scene, view: &View, point: Vec2) -> Option<bool> {
    let offset = point.as_dvec2() - view.eye.as_dvec2();
    let off_axis =
        view.facing.as_dvec2().perp_dot(offset).atan2(view.facing.as_dvec2().dot(offset)).abs();
    // Each is positive where the point is seen.
    let mut margins = vec![
        nearest(&hits(scene, view.eye, offset)?) - 1.0,
        f64::from(view.range) / offset.length() - 1.0,
        (f64::from(view.field_of_view) / 2.0 - off_axis) / 16.0,
    ];
    if let Some(bounds) = view.bounds {
        margins.push(
            f64::from((point - bounds.min).min(bounds.max - point).min_element()) / offset.length(),
        );
        margins.push(if bounds.contains(view.eye) { 1.0 } else { -1.0 });
    }
    for outline in scene.outlines.iter().filter(|outline| outline.fill() == Fill::EvenOdd) {
        let walls = || {
            outline.paths().flat_map(|path| {
                path.array_windows()
                    .map(|ends: &[Vec2; 2]| ends.map(|end| end.as_dvec2() - view.eye.as_dvec2()))
            })
        };
        // An eye on the edge does not see a point if the first step toward it is inside.
        let underfoot: Vec<_> =
            walls().filter(|[a, b]| a != b && a.perp_dot(*b) == 0.0 && a.dot(*b) <= 0.0).collect();
        if !underfoot.is_empty() {
            // Edges that overlap cancel, and may leave the eye on no edge at all.
            let ends = underfoot.as_flattened();
            let is_in_line = |a: &DVec2, b: &DVec2| a.perp_dot(*b) == 0.0 && a.dot(*b) > 0.0;
            if ends.iter().any(|end| ends.iter().filter(|other| is_in_line(end, other)).count() > 1)
            {
                return None;
            }
            if walls().any(|[a, b]| {
                [a, b].iter().any(|end| {
                    *end != DVec2::ZERO && end.normalize().perp_dot(offset.normalize()).abs() < 1e-6
                })
            }) {
                return None;
            }
            let step = offset.normalize() * 1e-6;
            let crosses = |[a, b]: &[DVec2; 2]| {
                (a.y > step.y) != (b.y > step.y)
                    && a.x + (step.y - a.y) / (b.y - a.y) * (b.x - a.x) > step.x
            };
            margins.push(if walls().filter(crosses).count() % 2 == 0 { 1.0 } else { -1.0 });
        }
    }
    let margin = margins.into_iter().fold(f64::INFINITY, f64::min);
    (offset != DVec2::ZERO && margin.abs() > DOUBT).then_some(margin > 0.0)
}
