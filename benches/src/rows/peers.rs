//! Single questions, beside the Rust crates that answer them.

use std::{
    f32::consts::TAU,
    hint::black_box,
    process::{Command, Stdio},
};

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_visibility_2d::{
    geometry::{Intersection, Outline, SweepBuilder, intersect},
    prelude::*,
};
use fastrand::Rng;
use parry2d::{
    math::Vector,
    partitioning::{Bvh, BvhBuildStrategy},
    query::{Ray, RayCast},
    shape::Segment,
};

use crate::{
    Bench,
    app::headless,
    table::{best, faster, mean, plain, time},
};

/// Rooms with four boxes in each, through the builder.
pub fn small(_: &Bench) {
    const EYE: Vec2 = vec2(0.1, 0.2);
    let mut rng = Rng::with_seed(1);
    let square = |centre: Vec2, half: f32| {
        [(-1., -1.), (1., -1.), (1., 1.), (-1., 1.)]
            .map(|corner| centre + Vec2::from(corner) * half)
    };
    let mut room = |_| {
        let boxes = square(Vec2::ZERO, 5.0)
            .map(|plot| square(plot + vec2(rng.f32(), rng.f32()) * 4.0 - 2.0, 0.5 + rng.f32()));
        [square(Vec2::ZERO, 10.0)].into_iter().chain(boxes).collect::<Vec<_>>()
    };
    let rooms: Vec<_> = (0..1000).map(&mut room).collect();
    let ours = best(|| {
        for room in &rooms {
            black_box(
                SweepBuilder::new(EYE)
                    .with_occluders(room.iter().copied().map(Outline::polygon))
                    .sweep(),
            );
        }
    });
    faster(
        "20 walls through the builder, with set-up",
        ours / 1000.0,
        "`geo-visibility`",
        geo_visibility(&rooms, EYE).map(|time| time / 1000.0),
        "10",
    );
}

/// Builds and runs that peer, which is a program of its own.
fn geo_visibility(rooms: &[Vec<[Vec2; 4]>], eye: Vec2) -> Option<f64> {
    let folder = std::env::current_exe().ok()?.with_file_name("geo_visibility_peer");
    let line = |room: &Vec<[Vec2; 4]>| {
        let points = [&eye].into_iter().chain(room.as_flattened());
        points.map(|point| format!("{} {} ", point.x, point.y)).collect::<String>() + "\n"
    };
    let file = folder.with_extension("rooms");
    std::fs::write(&file, rooms.iter().map(line).collect::<String>()).ok()?;
    let output = Command::new(env!("CARGO"))
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/peers/geo_visibility"))
        .args(["run", "--release", "--quiet", "--target-dir"])
        .args([folder, file])
        .stderr(Stdio::inherit())
        .output();
    String::from_utf8(output.ok()?.stdout).ok()?.trim().parse().ok()
}

pub fn rays(bench: &Bench) {
    let vector = |point: Vec2| Vector::new(point.x, point.y);
    let time_level = |level: &crate::levels::Level| {
        let (mut app, mut rng) = (headless(), Rng::with_seed(1));
        let origins = level.views.iter().cycle().take(10_000);
        let rays: Vec<_> =
            origins.map(|origin| Ray2d::new(*origin, Dir2::from_angle(rng.f32() * TAU))).collect();
        level.spawn(&mut app);
        app.update();
        let mut state = SystemState::<LineOfSight>::new(app.world_mut());
        let sight = state.get(app.world()).expect("the plugin is there");
        let ours =
            best(|| rays.iter().for_each(|ray| _ = black_box(sight.cast_ray(*ray, f32::INFINITY))));
        let clear = best(|| {
            rays.iter()
                .for_each(|ray| _ = black_box(sight.is_clear(ray.origin, ray.get_point(20.0))))
        });

        let walls: Vec<_> =
            level.walls().map(|[a, b]| Segment::new(vector(a), vector(b))).collect();
        let tree = Bvh::from_leaves(
            BvhBuildStrategy::Binned,
            &walls.iter().map(Segment::local_aabb).collect::<Vec<_>>(),
        );
        let theirs = best(|| {
            for ray in rays.iter().map(|ray| Ray::new(vector(ray.origin), vector(*ray.direction))) {
                black_box(tree.cast_ray(&ray, f32::MAX, |wall, limit| {
                    walls[wall as usize].cast_local_ray(&ray, limit, true)
                }));
            }
        });
        [ours, theirs, clear].map(|time| time / rays.len() as f64)
    };
    let times: Vec<_> = bench.levels.iter().map(time_level).collect();
    let [ours, theirs, clear] =
        [0, 1, 2].map(|column| mean(times.iter().map(|times| times[column])));
    faster("`LineOfSight::cast_ray`, nearest hit", ours, "`parry2d`", Some(theirs), "2");
    plain("`LineOfSight::is_clear`, 20 units", &time(clear), "");
}

pub fn intersector(_: &Bench) {
    let mut rng = Rng::with_seed(1);
    let mut segment =
        || Segment2d::new(vec2(rng.f32(), rng.f32()) * 100.0, vec2(rng.f32(), rng.f32()) * 100.0);
    let pairs: Vec<_> = (0..100_000).map(|_| [segment(), segment()]).collect();
    let line = |segment: Segment2d| geo::Line::from(segment.vertices.map(|end| (end.x, end.y)));
    let ours =
        best(|| pairs.iter().for_each(|&[a, b]| _ = black_box::<Intersection>(intersect(a, b))));
    let theirs = best(|| {
        pairs.iter().for_each(|&[a, b]| {
            _ = black_box(geo::line_intersection::line_intersection(line(a), line(b)))
        })
    });
    faster("Intersecting two segments", ours / 1e5, "`geo`", Some(theirs / 1e5), "2");
}
