//! Whole maps, through the ECS.

use std::{process::Command, sync::atomic::Ordering};

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;

use crate::{
    Bench,
    app::{Jump, Places, THREADS, Walk, at, frame_time, headless},
    cgal::Times,
    levels::Level,
    table::{best, faster, longer, mean},
};

const VIEWERS: usize = 1000;

/// Tells a second process to time the still maps on two threads.
const SECOND_PROCESS: &str = "BENCHES_TWO_THREADS";

impl Bench {
    /// The levels that are not grids, or all of them if all are.
    pub fn free_levels(&self) -> impl Iterator<Item = &Level> {
        let has_free = !self.levels.iter().all(Level::is_grid);
        self.levels.iter().filter(move |level| !has_free || !level.is_grid())
    }

    fn cgal(&self, level: &Level) -> Option<Times> {
        self.cgal.as_ref()?.time(level)
    }
}

/// A level whose viewers jump to unrelated view points on each frame.
pub fn still_app(level: &Level) -> App {
    jumping_app(level, VIEWERS)
}

fn jumping_app(level: &Level, viewers: usize) -> App {
    let mut app = headless();
    level.spawn(&mut app);
    app.insert_resource(Places(level.views.clone()));
    app.world_mut().spawn_batch(
        (0..viewers).map(|viewer| (Viewer::default(), Jump(viewer * VIEWERS / viewers))),
    );
    app
}

pub fn viewer_time(level: &Level) -> f64 {
    frame_time(&mut still_app(level)) / VIEWERS as f64
}

/// A level among whose viewers 200 boxes move, while 100 viewers walk.
pub fn moving_app(level: &Level) -> App {
    let (mut app, mut rng) = (headless(), fastrand::Rng::with_seed(1));
    level.spawn(&mut app);
    let mut places = level.views.iter().cycle().map(|view| (at(*view), Walk::new(&mut rng, 0.05)));
    app.world_mut().spawn_batch(
        places
            .by_ref()
            .take(200)
            .map(|place| (OccluderShape::from(Rectangle::from_length(1.0)), place)),
    );
    app.world_mut().spawn_batch(places.take(100).map(|place| (Viewer::default(), place)));
    app
}

/// The mean of our times and of CGAL's, each level's taken one after the other.
fn means(
    bench: &Bench,
    ours: impl Fn(&Level) -> f64,
    theirs: impl Fn(Times) -> f64,
) -> (f64, Option<f64>) {
    let (ours, theirs): (Vec<_>, Vec<_>) =
        bench.free_levels().map(|level| (ours(level), bench.cgal(level).map(&theirs))).unzip();
    (mean(ours), theirs.into_iter().collect::<Option<Vec<_>>>().map(mean))
}

pub fn still(bench: &Bench) {
    let (ours, theirs) = means(bench, viewer_time, |times| times.query);
    faster(
        &format!("Still map, each viewer, mean of {} maps", bench.free_levels().count()),
        ours,
        "CGAL",
        theirs,
        "6.2",
    );
    for level in bench.levels.iter().filter(|level| level.is_grid()) {
        let theirs = bench.cgal(level).map(|times| times.query);
        faster(
            &format!("Still grid map `{}`", level.name),
            viewer_time(level),
            "CGAL",
            theirs,
            "3.8 to 4.8",
        );
    }
}

/// The still maps again, with too few viewers for a triangulation to be worth making.
pub fn few(bench: &Bench) {
    const FEW: usize = 20;
    let viewer_time = |level: &Level| {
        let (mut app, frames) = (jumping_app(level, FEW), level.views.len().div_ceil(FEW));
        best(|| (0..frames).for_each(|_| app.update())) / (frames * FEW) as f64
    };
    let (ours, theirs) = means(bench, viewer_time, |times| times.query);
    faster("Still map with only 20 viewers, and so no triangulation", ours, "CGAL", theirs, "");
}

/// One cave of square tiles, as a grid and as an occluder for each tile.
pub fn tiles(_: &Bench) {
    const SIDE: u32 = 96;
    let is_solid = |cell: UVec2| {
        let Vec2 { x, y } = cell.as_vec2() * 0.3;
        (x + 2.0 * (0.4 * y).sin()).sin() * (y + 2.0 * (0.3 * x).cos()).sin() > 0.25
    };
    let grid = OccluderGrid::from_fn(UVec2::splat(SIDE), Vec2::ONE, is_solid);
    let cells = (0..SIDE * SIDE).map(|cell| uvec2(cell % SIDE, cell / SIDE));
    let (solid, free): (Vec<_>, Vec<_>) = cells.partition(|&cell| is_solid(cell));
    let [separate, merged] = [true, false].map(|is_separate| {
        let (mut app, mut rng) = (headless(), fastrand::Rng::with_seed(1));
        if is_separate {
            let tile = |&cell| {
                (OccluderShape::from(Rectangle::from_length(1.0)), at(grid.cell_center(cell)))
            };
            app.world_mut().spawn_batch(solid.iter().map(tile));
        } else {
            app.world_mut().spawn(grid.clone());
        }
        for _ in 0..100 {
            let eye = grid.cell_center(free[rng.usize(..free.len())]);
            app.world_mut().spawn((
                Viewer::default().with_range(30.0),
                at(eye),
                Walk::new(&mut rng, 0.01),
            ));
        }
        frame_time(&mut app) / 100.0
    });
    longer(
        "A cave with an occluder for each tile, each viewer",
        separate,
        "an `OccluderGrid`",
        merged,
        "",
    );
}

pub fn moving(bench: &Bench) {
    let (ours, theirs) = means(
        bench,
        |level| frame_time(&mut moving_app(level)),
        |times| times.preparation + 100.0 * times.query,
    );
    faster("Moving walls: 200 boxes and 100 viewers, each frame", ours, "CGAL", theirs, "15");
}

pub fn threads(bench: &Bench) {
    let arguments = std::env::args().skip(1);
    let output = std::env::current_exe()
        .and_then(|this| Command::new(this).args(arguments).env(SECOND_PROCESS, "1").output());
    let two = String::from_utf8_lossy(&output.expect("this program can be run again").stdout)
        .trim()
        .parse();
    let one = mean(bench.free_levels().map(viewer_time));
    faster(
        "Still map on two threads",
        two.expect("the second process prints a time"),
        "one thread",
        Some(one),
        "1.7",
    );
}

/// Does the work of [`threads`] if this is the process that it started.
pub fn run_as_second_process(bench: &Bench) -> bool {
    let is_second = std::env::var_os(SECOND_PROCESS).is_some();
    if is_second {
        THREADS.store(2, Ordering::Relaxed);
        println!("{}", mean(bench.free_levels().map(viewer_time)));
    }
    is_second
}
