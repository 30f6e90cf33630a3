//! How the cost grows.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_visibility_2d::{
    geometry::{Outline, Surface, WallIndex},
    prelude::*,
};
use fastrand::Rng;

use super::maps::{moving_app, still_app};
use crate::{
    Bench,
    app::{Jump, Places, at, bare, frame_time, headless},
    levels::{Level, lanes},
    table::{best, longer, mean, plain, time},
};

fn index_of(outlines: &[Outline]) -> WallIndex<Entity> {
    let mut index = WallIndex::default();
    let mut edit = index.edit();
    outlines.iter().for_each(|outline| _ = edit.insert(outline, Surface::new(Entity::PLACEHOLDER)));
    drop(edit);
    index
}

/// The same neighbourhood, amid few walls and many.
pub fn size(_: &Bench) {
    let [few, many] = [29, 289].map(|side| {
        let mut level = Level { views: lanes(10, 1000), ..Level::field("", side) };
        // The boundary of a small field fences the neighbourhood in.
        level.paths.push(Level::field("", 10).paths.swap_remove(0));
        level
    });
    let [small, large] = [&few, &many].map(|level| frame_time(&mut still_app(level)) / 1000.0);
    longer("Each viewer, amid 1,000,000 walls", large, "amid 10,000", small, "1.3");

    let outlines: Vec<_> = many.outlines().collect();
    let build = || index_of(&outlines);
    let mut kept = None;
    let bytes = allocation_counter::measure(|| kept = Some(build())).bytes_current;
    plain(
        "Index of 1,000,000 walls: bytes a wall",
        &(bytes / many.walls().count() as i64).to_string(),
        "100",
    );
    plain("Index of 1,000,000 walls: building it", &time(best(|| _ = build())), "");
}

pub fn worst_case(_: &Bench) {
    let around = |place: u32, count: u32| {
        Vec2::from_angle((place % count) as f32 / count as f32 * TAU) * 1000.0
    };
    let scattered = |rng: &mut Rng, length: f32| {
        let start = vec2(rng.f32(), rng.f32()) * 2000.0 - 1000.0;
        [start, start + Vec2::from_angle(rng.f32() * TAU) * length]
    };
    let scenes: [(&str, &dyn Fn(u32, u32, &mut Rng) -> [Vec2; 2]); 4] = [
        ("in a ring", &|place, count, _| [around(place, count), around(place + 1, count)]),
        ("at random, 5 long in a square of 2,000", &|_, _, rng| scattered(rng, 5.0)),
        ("at random, so short that most are seen", &|_, count, rng| {
            scattered(rng, 4000.0 / count as f32)
        }),
        ("that are long, cross, and are all seen", &|place, count, _| {
            let foot = around(place, count);
            [foot - foot.perp(), foot + foot.perp()]
        }),
    ];
    for (name, wall) in scenes {
        let times =
            [1_000, 10_000, 100_000].map(|count| {
                let (mut app, mut rng) = (headless(), Rng::with_seed(1));
                app.world_mut().spawn_batch((0..count).map(|place| {
                    OccluderShape::from(Outline::polyline(wall(place, count, &mut rng)))
                }));
                app.insert_resource(Places(vec![vec2(0.3, 0.1), vec2(-0.2, 0.4)]))
                    .world_mut()
                    .spawn((Viewer::default(), Jump(0)));
                frame_time(&mut app)
            });
        longer(&format!("10,000 walls {name}"), times[1], "1,000", times[0], "15");
        longer(&format!("100,000 walls {name}"), times[2], "10,000", times[1], "15");
    }
}

pub fn idle(_: &Bench) {
    let mut baseline = bare();
    let scan = |moved: Query<Entity, (With<Occluder>, Changed<GlobalTransform>)>| {
        _ = std::hint::black_box(moved.iter().count())
    };
    baseline.add_systems(PostUpdate, scan.after(TransformSystems::Propagate));
    let [ours, theirs] = [headless(), baseline].map(|mut app| {
        let plot = |plot: u32| at(uvec2(plot % 316, plot / 316).as_vec2() * 10.0 - 1575.0);
        app.world_mut().spawn_batch(
            (0..100_000)
                .map(|place| (OccluderShape::from(Rectangle::from_length(4.0)), plot(place))),
        );
        app.world_mut().spawn_batch(
            lanes(300, 1000).into_iter().map(|eye| (Viewer::default().with_range(100.0), at(eye))),
        );
        frame_time(&mut app)
    });
    longer(
        "Idle frame: 100,000 occluders and 1,000 viewers",
        ours,
        "transforms and one scan",
        theirs,
        "2",
    );
}

pub fn allocation(bench: &Bench) {
    for (name, mut app) in [
        ("1,000 jumping viewers", still_app(&bench.levels[0])),
        ("moving walls", moving_app(&bench.levels[0])),
    ] {
        // Each region's buffer grows until it has held the largest view that it comes to.
        (0..1000).for_each(|_| app.update());
        let count = allocation_counter::measure(|| (0..100).for_each(|_| app.update())).count_total;
        plain(
            &format!("Allocations in a steady frame: {name}"),
            &format!("{:.1}", count as f64 / 100.0),
            "none for each viewer or wall",
        );
    }
}

/// What the triangulation for crowds costs.
pub fn triangulation(bench: &Bench) {
    let measure = |level: &Level| {
        let (mut index, walls) =
            (index_of(&level.outlines().collect::<Vec<_>>()), level.walls().count() as f64);
        let area = level.walls().fold(Rect::EMPTY, |all, [end, _]| all.union_point(end));
        let bytes = allocation_counter::measure(|| index.triangulate(area)).bytes_current;
        (best(|| index.triangulate(area)) / walls, bytes as f64 / walls)
    };
    let (times, bytes): (Vec<_>, Vec<_>) = bench.free_levels().map(measure).unzip();
    let figures = format!("{}; {:.0}", time(mean(times)), mean(bytes));
    plain("Triangulating a map: time and bytes for each wall", &figures, "");
}
