//! Sized figures, against an oracle that knows no cones.
//!
//! The nearest wall and the figure's near edge can change order only in a few directions: toward an
//! end of a wall, a corner or a tangent of the figure, or where any two of these or the range
//! cross. One ray between each two of those directions settles the question.

use core::f64::consts::TAU;

use bevy::math::{
    DVec2, Isometry2d, Rect, Rot2, Vec2,
    primitives::{Circle, Rectangle},
    vec2,
};

use super::{
    oracle,
    scenes::{Scene, index_of, rectangle, sweep},
    seeds,
};
use crate::geometry::{Fill, Outline, Screens, View};

/// Relative to the eye.
#[derive(Debug)]
enum Figure {
    Disc(DVec2, f64),
    Quad([DVec2; 4]),
}

type Line = [DVec2; 2];

impl Figure {
    fn edges(&self) -> Vec<Line> {
        let Self::Quad(corners) = self else { return Vec::new() };
        (0..4).map(|i| [corners[i], corners[(i + 1) % 4]]).collect()
    }

    /// How far along a unit direction the figure starts.
    fn entry(&self, direction: DVec2) -> f64 {
        let hits = match *self {
            Self::Disc(centre, radius) => on_circle([DVec2::ZERO, direction], centre, radius),
            Self::Quad(_) => {
                let straddles =
                    |[a, b]: &Line| direction.perp_dot(*a) * direction.perp_dot(*b) < 0.0;
                self.edges()
                    .into_iter()
                    .filter(straddles)
                    .map(|edge| crossing(edge, [DVec2::ZERO, direction]))
                    .collect()
            }
        };
        let distances = hits.iter().map(|hit| hit.dot(direction));
        let (near, far) = distances.fold((f64::INFINITY, 0.0), |(near, far), distance| {
            (distance.min(near), distance.max(far))
        });
        if far > 0.0 { near.max(0.0) } else { f64::INFINITY }
    }
}

fn crossing([a, b]: Line, [c, d]: Line) -> DVec2 {
    a + (b - a) * (c - a).perp_dot(d - c) / (b - a).perp_dot(d - c)
}

fn on_circle([a, b]: Line, centre: DVec2, radius: f64) -> Vec<DVec2> {
    let along = (b - a).normalize();
    let foot = a + along * along.dot(centre - a);
    let half = (radius * radius - foot.distance_squared(centre)).sqrt();
    if half.is_nan() { Vec::new() } else { vec![foot - along * half, foot + along * half] }
}

fn is_seen(scene: &Scene, view: &View, figure: &Figure) -> bool {
    let walls =
        scene.walls().map(|(_, a, b)| [a, b].map(|end| end.as_dvec2() - view.eye.as_dvec2()));
    let lines: Vec<Line> = walls.chain(figure.edges()).collect();
    let (range, facing, half) = (
        f64::from(view.range),
        view.facing.as_dvec2().to_angle(),
        f64::from(view.field_of_view) / 2.0,
    );

    let mut points = lines.concat();
    for line in &lines {
        points.extend(figure.edges().into_iter().map(|edge| crossing(*line, edge)));
        points.extend(on_circle(*line, DVec2::ZERO, range));
        if let Figure::Disc(centre, radius) = *figure {
            points.extend(on_circle(*line, centre, radius));
        }
    }
    let mut angles: Vec<_> =
        points.iter().map(|point| point.to_angle()).chain([facing - half, facing + half]).collect();
    if let Figure::Disc(centre, radius) = *figure {
        let distance = centre.length();
        let spreads = [
            (radius / distance).asin(),
            ((distance * distance + range * range - radius * radius) / (2.0 * distance * range))
                .acos(),
        ];
        angles.extend(
            spreads
                .into_iter()
                .flat_map(|spread| [centre.to_angle() - spread, centre.to_angle() + spread]),
        );
    }
    let mut angles: Vec<_> = angles
        .into_iter()
        .filter(|angle| angle.is_finite())
        .map(|angle| angle.rem_euclid(TAU))
        .collect();
    angles.sort_by(f64::total_cmp);
    angles.push(angles[0] + TAU);
    angles.array_windows().map(|[a, b]| DVec2::from_angle(a.midpoint(*b))).any(|direction| {
        let entry = figure.entry(direction);
        let is_ahead = direction.dot(DVec2::from_angle(facing)).clamp(-1.0, 1.0).acos() < half;
        is_ahead
            && entry < range
            && oracle::hits(scene, view.eye, direction)
                .is_some_and(|hits| entry < oracle::nearest(&hits))
    })
}

#[test]
fn a_circle_or_a_rectangle_is_seen_exactly_when_some_ray_reaches_it() {
    // How many were hidden, seen at their centre, and seen only in part.
    let mut counts = [0; 3];
    for mut rng in seeds(300) {
        let mut scene = if rng.bool() { Scene::soup(&mut rng) } else { Scene::lattice(&mut rng) };
        scene.outlines = scene
            .outlines
            .iter()
            .take(12)
            .map(|outline| Outline::polyline(outline.points().to_vec()))
            .collect();
        let view = View { bounds: None, ..scene.view(&mut rng) };
        let region = sweep(&scene.index(), &view);
        for _ in 0..20 {
            let place = Isometry2d::new(
                scene.point(&mut rng) + vec2(rng.f32(), rng.f32()),
                Rot2::radians(rng.f32() * 6.0),
            );
            let (half, is_disc) =
                (vec2(rng.f32(), rng.f32()) * scene.size * 0.4 + 0.01, rng.bool());
            let offset = |point: Vec2| (place * point).as_dvec2() - view.eye.as_dvec2();
            let figure = |grown: f32| match half + grown * scene.size {
                half if is_disc => Figure::Disc(offset(Vec2::ZERO), half.x.into()),
                half => Figure::Quad(
                    [-half, half * vec2(1.0, -1.0), half, half * vec2(-1.0, 1.0)].map(offset),
                ),
            };
            let expected = is_seen(&scene, &view, &figure(-1e-5));
            // A figure that all but touches the region may go either way.
            if expected == is_seen(&scene, &view, &figure(1e-5)) {
                let found = match is_disc {
                    true => region.overlaps_circle(place.translation, Circle::new(half.x)),
                    false => region.overlaps_rectangle(place, Rectangle { half_size: half }),
                };
                assert_eq!(found, expected, "{:?} from {view:?}", figure(0.0));
                counts[usize::from(expected)
                    + usize::from(expected && !region.contains(place.translation))] += 1;
            }
        }
    }
    assert!(counts.iter().all(|count| *count > 300), "{counts:?}");
}

#[test]
fn a_figure_against_the_back_of_a_thin_wall_is_not_seen() {
    let region =
        sweep(&index_of(&[Outline::polyline([vec2(5.0, -9.0), vec2(5.0, 9.0)])]), &View::default());
    for (x, is_seen) in [(6.0, false), (5.999, true)] {
        assert_eq!(region.overlaps_circle(vec2(x, 1.0), Circle::new(1.0)), is_seen);
        assert_eq!(region.overlaps_rectangle(vec2(x, 1.0), Rectangle::from_length(2.0)), is_seen);
    }
}

#[test]
fn a_figure_that_passes_through_the_eye_or_points_at_it_is_seen_where_its_points_are() {
    let mut answers = [0; 2];
    for mut rng in seeds(400) {
        let scene = Scene::tiles(&mut rng);
        let (index, eye) = (scene.index(), scene.point(&mut rng) + 0.5);
        let view = View {
            facing: Vec2::from_angle(rng.f32() * 7.0),
            field_of_view: 2.0,
            ..View::from_point(eye)
        };
        let (region, way) = (sweep(&index, &view), vec2(rng.i8(-9..9).into(), 7.0) / 64.0);
        let (from, to) = (f32::from(rng.i8(-2..2) * 9), 27.0);
        let path = Outline::polyline([eye + way * from, eye + way * to]);
        // Its nearest points to the eye, on each side that it has.
        let nearest =
            if from > 0.0 { [from; 2] } else { [if from < 0.0 { -0.5 } else { 0.5 }, 0.5] };
        let is_seen = nearest.iter().any(|share| region.contains(eye + way * *share));
        assert_eq!(region.overlaps_outline(&path), is_seen, "{path:?} from {view:?}");
        answers[usize::from(is_seen)] += 1;
    }
    assert!(answers.iter().all(|count| *count > 50), "{answers:?}");
}

#[test]
fn past_its_screens_a_figure_is_seen_where_both_the_eye_and_its_origin_see_its_edge() {
    // Seen where no sample was, seen, and hidden only by its screens.
    let mut counts = [0; 3];
    for mut rng in seeds(300) {
        let mut scene = Scene::soup(&mut rng);
        scene.outlines =
            scene.walls().step_by(9).map(|(_, a, b)| Outline::polyline([a, b])).collect();
        let (index, view) = (scene.index(), View::from_point(scene.point(&mut rng)));
        let (region, origin) =
            (sweep(&index, &view), scene.point_on_wall(&mut rng) + scene.point(&mut rng) / 20.0);
        let area = Rect::from_center_half_size(origin, Vec2::splat(8.0));
        let (figure, screens) = (rectangle(area), Screens::new(&index, origin, area, &region, &[]));
        if area.contains(view.eye) {
            continue;
        }
        let edge = figure
            .points()
            .array_windows()
            .flat_map(|&[a, b]| (0..200u8).map(move |step| a.lerp(b, f32::from(step) / 200.0)));
        let is_shared = |point: &Vec2| {
            [view, View::from_point(origin)]
                .iter()
                .all(|view| oracle::sees(&scene, view, *point) == Some(true))
        };
        let (shared, is_seen) = (
            edge.filter(is_shared).count(),
            region.overlaps_paths(&screens, Fill::EvenOdd, figure.paths()),
        );
        assert!(is_seen || shared == 0, "{origin} from {view:?}");
        // The samples can miss a narrow stretch, but seldom.
        counts[0] += i32::from(is_seen && shared == 0);
        counts[1] += i32::from(shared > 0);
        counts[2] += i32::from(!is_seen && region.overlaps_outline(&figure));
    }
    assert!(counts[0] * 50 < counts[1] && counts[2] > 20, "{counts:?}");
}
