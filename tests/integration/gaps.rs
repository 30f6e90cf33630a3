//! Shutting the gaps between walls that were drawn by hand.

use bevy::{ecs::system::RunSystemOnce, math::DVec2, prelude::*};
use bevy_visibility_2d::{geometry::WallSegment, prelude::*};
use fastrand::Rng;

use crate::{corpus, harness::*, logs};

const EVERYWHERE: Rect = Rect { min: Vec2::splat(-1e6), max: Vec2::splat(1e6) };

fn ask<T: 'static>(
    app: &mut App,
    question: impl Fn(LineOfSight) -> T + Send + Sync + 'static,
) -> T {
    app.update();
    app.world_mut().run_system_once(move |sight: LineOfSight| question(sight)).unwrap()
}

fn walls(app: &mut App) -> Vec<WallSegment<Entity>> {
    ask(app, |sight| sight.walls_in(EVERYWHERE))
}

fn nearest(wall: [DVec2; 2], point: DVec2) -> DVec2 {
    let along = wall[1] - wall[0];
    wall[0] + along * ((point - wall[0]).dot(along) / along.length_squared()).clamp(0., 1.)
}

fn cross([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> bool {
    let parts = |a: DVec2, b: DVec2, c: DVec2, d: DVec2| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) <= 0.
    };
    parts(a, b, c, d) && parts(c, d, a, b)
}

/// Sends a short line through each gap between two straight walls, in each way of asking. Returns how
/// many were shut, and how many stayed open.
fn check_gaps(name: &str, lines: &[[Vec2; 2]], width: f32) -> [usize; 2] {
    let mut app = app();
    app.insert_resource(ShutGaps(width));
    app.world_mut()
        .spawn_batch(lines.iter().map(|line| OccluderShape::polyline(*line)).collect::<Vec<_>>());
    let walls: Vec<_> =
        lines.iter().filter(|[a, b]| a != b).map(|line| line.map(|end| end.as_dvec2())).collect();
    let gaps = walls
        .iter()
        .flatten()
        .flat_map(|end| walls.iter().map(|wall| [*end, nearest(*wall, *end)]));
    let width = f64::from(width);
    let gaps: Vec<_> =
        gaps.filter(|[a, b]| (0.01 * width..8. * width).contains(&a.distance(*b))).collect();
    let narrow: Vec<_> = gaps.iter().copied().filter(|[a, b]| a.distance(*b) <= width).collect();

    let mut probes = Vec::new();
    for [a, b] in gaps {
        let probe = [-0.2, 0.2].map(|side| a.midpoint(b) + (b - a).perp() * side);
        if !walls.iter().any(|wall| cross(*wall, probe)) {
            let is_shut = narrow.iter().any(|gap| cross(*gap, probe));
            assert!(is_shut || a.distance(b) > width);
            probes.push((probe.map(|end| end.as_vec2()), is_shut));
        }
    }
    let counts = [true, false].map(|kind| probes.iter().filter(|it| it.1 == kind).count());
    let name = name.to_owned();
    ask(&mut app, move |sight| {
        for &([from, to], is_shut) in &probes {
            let (ray, length) =
                (Ray2d::new(from, Dir2::new(to - from).unwrap()), from.distance(to));
            let answers = [
                sight.is_clear(from, to),
                sight.cast_ray(ray, length).is_none(),
                sight.region(from, 2. * length).contains(to),
            ];
            assert_eq!(answers, [!is_shut; 3], "{name}: from {from} to {to}");
        }
    });
    counts
}

#[test]
#[ignore = "needs the corpus"]
fn in_levels_drawn_by_hand_gaps_up_to_the_width_are_shut_and_wider_ones_are_open() {
    let mut total = [0; 2];
    for (name, file) in corpus::files("cases").filter(|(name, _)| name.starts_with("foundry")) {
        let lines: Vec<_> =
            file.paths.iter().flat_map(|path| path.array_windows()).copied().collect();
        let [shut, open] = check_gaps(&name, &lines, 3.);
        println!("{name}: {shut} shut, {open} open");
        total = [total[0] + shut, total[1] + open];
    }
    assert!(total[0] >= 42 && total[1] > 20, "{total:?}");
}

fn scribble(rng: &mut Rng, scale: f32) -> [Vec2; 2] {
    let start = vec2(rng.f32(), rng.f32()) * 30.;
    [start, start + vec2(rng.f32(), rng.f32()) * 12. - 6.].map(|end| end * scale)
}

#[test]
fn among_random_walls_in_any_units_just_the_narrow_gaps_are_shut() {
    for seed in 0..crate::seeds(30) {
        let (mut rng, scale) = (Rng::with_seed(seed), [0.02, 1., 150.][seed as usize % 3]);
        let lines: Vec<_> = (0..80).map(|_| scribble(&mut rng, scale)).collect();
        let counts = check_gaps(&format!("seed {seed}"), &lines, 0.5 * scale);
        assert!(counts.iter().all(|count| *count > 10), "{counts:?}");
    }
}

#[test]
fn after_any_edits_the_walls_are_those_of_a_fresh_world() {
    for seed in 0..crate::seeds(10) {
        let (mut rng, mut edited) = (Rng::with_seed(seed), app());
        let entities = [(); 60].map(|()| edited.spawn(()));
        let viewer = edited.spawn((Viewer::default().with_range(12.), at(15., 15.)));
        let (mut shapes, mut width) = (vec![None; entities.len()], 0.);
        for step in 0..30 {
            for _ in 0..if step == 0 { 99 } else { 2 } {
                let (number, [a, b]) = (rng.usize(..shapes.len()), scribble(&mut rng, 1.));
                let ring = (0..12)
                    .map(|corner| a + Vec2::from_angle(corner as f32 / 2.) * 0.1 * a.distance(b));
                shapes[number] = [
                    None,
                    Some(OccluderShape::polygon(ring)),
                    Some(OccluderShape::polyline([a, b])),
                ][rng.usize(..3)]
                .clone();
                let mut entity = edited.entity(entities[number]);
                match shapes[number].clone() {
                    Some(shape) => entity.insert(shape),
                    None => entity.remove::<(OccluderShape, Occluder)>(),
                };
            }
            if step % 8 == 1 {
                width = [0., 0.5, 1.5][rng.usize(..3)];
                edited.insert_resource(ShutGaps(width));
            }
            let mut fresh = app();
            fresh.insert_resource(ShutGaps(width));
            fresh
                .world_mut()
                .spawn_batch(shapes.iter().rev().flatten().cloned().collect::<Vec<_>>());
            let other = fresh.spawn((Viewer::default().with_range(12.), at(15., 15.)));
            let [now, anew] = [&mut edited, &mut fresh]
                .map(|app| walls(app).iter().map(|wall| wall.segment).collect::<Vec<_>>());
            assert_eq!(now, anew, "seed {seed}, step {step}");
            assert_eq!(edited.region(viewer).outline(0.), fresh.region(other).outline(0.));
        }
    }
}

#[test]
fn a_gap_is_shut_only_to_those_whom_both_its_sides_block() {
    let mut app = app();
    app.insert_resource(ShutGaps(1.));
    let wall =
        app.spawn((OccluderShape::polyline([vec2(5., 0.4), vec2(5., 9.)]), OccluderLayers(1)));
    let door =
        app.spawn((OccluderShape::polyline([vec2(5., -0.4), vec2(5., -9.)]), OccluderLayers(2)));
    let passes = move |sight: LineOfSight| {
        let (all, ignored) = (SightFilter::default(), [[wall], [door]]);
        let filters = [
            all,
            all.with_layers(1),
            all.with_layers(2),
            all.with_ignored(&ignored[0]),
            all.with_ignored(&ignored[1]),
        ];
        filters.map(|filter| sight.is_clear_with(Vec2::ZERO, vec2(9., 0.), filter))
    };
    assert_eq!(ask(&mut app, passes), [false, true, true, true, true]);
    app.entity(door).insert(OccluderLayers::NONE);
    assert_eq!(ask(&mut app, passes), [true; 5]);

    app.entity(door).insert((OccluderLayers::ALL, OneWay::SeeIn));
    let both_ways = |y: f32| {
        move |sight: LineOfSight| {
            [1., -1.].map(|side| sight.is_clear(vec2(5. - side, y), vec2(5. + side, y)))
        }
    };
    assert_eq!(ask(&mut app, both_ways(0.)), ask(&mut app, both_ways(-3.)));
}

#[test]
fn a_fine_curve_gets_no_bridges_but_one_that_nearly_closes_does() {
    let mut app = app();
    app.insert_resource(ShutGaps(3.));
    app.spawn(OccluderShape::from(Circle::new(10.)));
    assert_eq!(walls(&mut app).len(), 64);
    app.spawn((OccluderShape::from(Arc2d::new(10., 3.04)), at(50., 0.)));
    let viewer = app.spawn((Viewer::default(), at(50., 0.)));
    assert!(app.next_area(viewer) < 315.);
}

#[test]
fn a_width_that_makes_no_sense_is_refused_with_the_cause() {
    let mut app = app();
    logs::start();
    app.world_mut().spawn_batch((0..3000).map(|x| (screen(), at(x as f32, 0.))));
    for (width, cause) in [(f32::NAN, "shuts no gaps"), (1e9, "a smaller width")] {
        app.insert_resource(ShutGaps(width));
        assert_eq!(walls(&mut app).len(), 3000);
        assert_eq!(logs::containing(cause).len(), 1);
    }
}

#[test]
fn the_gap_in_a_long_wall_round_a_large_level_is_shut() {
    let mut app = app();
    app.insert_resource(ShutGaps(3.));
    app.world_mut().spawn_batch(
        (0..2000).map(|it| (square(1.), at((it % 50 * 9 + 9) as f32, (it / 50 * 9 + 9) as f32))),
    );
    app.spawn(OccluderShape::polyline(
        [(0., 2.), (0., 500.), (500., 500.), (500., 0.), (0., 0.)].map(Vec2::from),
    ));
    assert!(!ask(&mut app, |sight| sight.is_clear(vec2(-1., 1.), vec2(1., 1.))));
}

#[test]
fn bushes_that_overlap_get_no_walls_inside_each_other() {
    let mut app = app();
    app.insert_resource(ShutGaps(1.));
    for place in [at(0., 0.), at(3.5, 3.5)] {
        app.spawn((square(4.), OneWay::SeeOut, place));
    }
    assert_eq!(walls(&mut app).len(), 8);
}
