use core::f32::consts::TAU;

use bevy::math::{Dir2, Ray2d, Rect, Vec2, vec2};

use super::{
    oracle,
    scenes::{Scene, index_of, rectangle, sweep},
    seeds,
};
use crate::geometry::{Fill, Filter, Outline, View, slack::slack_at};

#[test]
fn is_clear_agrees_with_brute_force_and_with_itself_reversed() {
    for mut rng in seeds(300) {
        let scene = Scene::any(&mut rng);
        let index = scene.index();
        for _ in 0..50 {
            let (from, to) = (
                scene.point(&mut rng),
                scene.point(&mut rng) * if rng.bool() { 1.0 } else { 0.37 },
            );
            let is_clear = index.is_clear(from, to, Filter::default());
            assert_eq!(is_clear, index.is_clear(to, from, Filter::default()), "{from} {to}");
            let both_ways = oracle::sees(&scene, &View::from_point(from), to).zip(oracle::sees(
                &scene,
                &View::from_point(to),
                from,
            ));
            assert!(
                both_ways.is_none_or(|(there, back)| is_clear == (there && back)),
                "{from} {to}"
            );
        }
    }
}

#[test]
fn on_a_lattice_is_clear_and_contains_agree_even_on_lines_through_corners() {
    for mut rng in seeds(500) {
        let mut scene = Scene::lattice(&mut rng);
        scene.outlines = scene
            .outlines
            .iter()
            .map(|outline| Outline::polyline(outline.points().to_vec()))
            .collect();
        let (index, eye) = (scene.index(), scene.point(&mut rng));
        let region = sweep(&index, &View::from_point(eye));
        for _ in 0..50 {
            // An odd number of 64ths of the way is never on a wall that crosses the line.
            let point = eye
                + (scene.point(&mut rng) - eye) * f32::from(2 * rng.u8(..64) + 1) / 1024.0 * 15.0;
            assert_eq!(
                index.is_clear(eye, point, Filter::default()),
                region.contains(point),
                "{eye} {point}"
            );
        }
    }
}

#[test]
fn a_ray_stops_at_the_nearest_wall() {
    let mut checked = 0;
    for mut rng in seeds(200) {
        let scene = if rng.bool() { Scene::soup(&mut rng) } else { Scene::town(&mut rng) };
        let index = scene.index();
        for _ in 0..30 {
            let ray = Ray2d::new(scene.point(&mut rng), Dir2::from_angle(rng.f32() * TAU));
            let limit = if rng.bool() { f32::INFINITY } else { rng.f32() * scene.size };
            let Some(hits) = oracle::hits(&scene, ray.origin, ray.direction.as_dvec2()) else {
                continue;
            };
            let expected = hits
                .iter()
                .copied()
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .filter(|hit| hit.0 < limit.into());
            let reach = expected.map_or(limit.min(4.0 * scene.size), |hit| hit.0 as f32);
            if oracle::grazes_corner(&scene, [ray.origin, ray.get_point(reach)]) {
                continue;
            }
            checked += 1;
            let hit = index.cast_ray(ray, limit, Filter::default());
            assert_eq!(hit.map(|hit| hit.owner), expected.map(|hit| hit.1), "{ray:?}");
            if let Some((hit, (distance, _))) = hit.zip(expected) {
                assert!(
                    (f64::from(hit.distance) / distance - 1.0).abs() < 1e-6,
                    "{hit:?} {ray:?} {distance}"
                );
                // A hit must keep its slack away from the inside of an edge, and from a second wall.
                let is_as_near =
                    |other: &&(f64, usize)| other.0 < distance + f64::from(scene.size) * 1e-4;
                let keeps_off = scene.outlines[hit.owner].fill() != Fill::None
                    || hits.iter().filter(is_as_near).count() > 1;
                let standoff = if keeps_off { 4.0 * slack_at(2.0 * scene.size) } else { 0.0 };
                assert!(
                    hit.point.distance(ray.get_point(hit.distance)) < scene.size * 1e-6 + standoff,
                    "{hit:?} {ray:?}"
                );
                assert!(hit.normal.dot(*ray.direction) < 0.0);
            }
        }
    }
    assert!(checked > 5000, "{checked}");
}

#[test]
fn a_ray_that_grazes_a_wall_does_not_land_behind_another() {
    let index = index_of(&[
        Outline::polyline([vec2(-8.0, -8.0), vec2(-4.25, -4.25)]),
        Outline::polygon([vec2(-8.0, -8.0), vec2(-5.0, -5.0), vec2(-5.0, -4.75), vec2(-5.0, -8.0)]),
    ]);
    let (from, to) = (vec2(1.0137, 1.0059), vec2(-11.013_700_5, -11.0059));
    let (direction, length) = Dir2::new_and_length(to - from).unwrap();
    let hit = index.cast_ray(Ray2d::new(from, direction), length, Filter::default()).unwrap();
    assert!(index.is_clear(from, hit.point, Filter::default()), "{hit:?}");
}

#[test]
fn a_line_passes_one_corner_but_not_between_two_that_touch() {
    let tile = |x: f32, y: f32| rectangle(Rect::new(x, y, x + 1.0, y + 1.0));
    let (from, to) = (vec2(0.5, 0.5), vec2(1.5, 1.5));
    assert!(index_of(&[tile(1.0, 0.0)]).is_clear(from, to, Filter::default()));
    assert!(!index_of(&[tile(1.0, 0.0), tile(0.0, 1.0)]).is_clear(from, to, Filter::default()));
}

#[test]
fn no_stretch_of_the_seam_between_two_boxes_is_clear() {
    let index = index_of(&[
        rectangle(Rect::new(0.0, 0.0, 4.0, 1.0)),
        rectangle(Rect::new(0.0, -1.0, 4.0, 0.0)),
    ]);
    for (from, to) in [(-1.0, 5.0), (-1.0, 2.0), (0.0, 4.0), (1.0, 3.0), (0.0, 5.0)] {
        assert!(!index.is_clear(Vec2::X * from, Vec2::X * to, Filter::default()), "{from} to {to}");
    }
    assert!(index.is_clear(Vec2::NEG_X, Vec2::ZERO, Filter::default()));
}
