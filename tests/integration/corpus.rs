//! Scenes and real maps with exact answers. Those that other people made are not part of the
//! project: see `docs/testing.md`.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_visibility_2d::{SightDiagnostics, prelude::*};

use crate::{
    harness::{Harness, app},
    walls_file::WallsFile,
};

pub fn folder(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name)
}

/// Each file in a folder of the corpus, with its name.
pub fn files(name: &str) -> impl Iterator<Item = (String, WallsFile)> {
    files_in(&folder(name))
}

fn files_in(folder: &Path) -> impl Iterator<Item = (String, WallsFile)> + use<> {
    let paths = WallsFile::list(folder).unwrap().into_iter();
    paths.map(|path| {
        (path.file_stem().unwrap().to_string_lossy().into(), WallsFile::read(&path).unwrap())
    })
}

/// Spawns a map's boundary as a polyline, and its obstacles as polygons.
pub fn spawn_map(app: &mut App, file: &WallsFile) {
    for (place, path) in file.paths.iter().cloned().enumerate() {
        app.spawn(if place == 0 {
            OccluderShape::polyline(path)
        } else {
            OccluderShape::polygon(path)
        });
    }
}

/// Checks each of a file's areas among the walls that the app has.
pub fn assert_areas(app: &mut App, name: &str, file: &WallsFile) {
    let spawn = |view: &crate::walls_file::ViewRecord| {
        let transform = Transform::from_translation(view.eye.extend(0.0))
            .with_rotation(Quat::from_rotation_z(view.facing));
        app.spawn((
            Viewer::default().with_range(view.range).with_field_of_view(view.angle),
            transform,
        ))
    };
    let viewers: Vec<_> = file.views.iter().map(spawn).collect();
    app.update();
    assert!(!viewers.is_empty(), "{name} has no views");
    let mut worst = 0.0f64;
    for (viewer, view) in viewers.into_iter().zip(&file.views) {
        let (area, exact) = (f64::from(app.region(viewer).area()), view.area.unwrap());
        assert!(
            (area - exact).abs() <= 1e-5 * exact,
            "{name}, line {}: {area} for {exact}",
            view.line
        );
        worst = worst.max((area / exact - 1.0).abs());
    }
    println!("{name}: {} views, worst error {worst:.1e}", file.views.len());
}

#[test]
fn every_hard_case_has_its_exact_area() {
    assert_areas_among_thin_walls(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"));
}

#[test]
#[ignore = "needs the corpus"]
fn every_level_that_was_drawn_by_hand_has_its_exact_areas() {
    assert_areas_among_thin_walls(&folder("cases"));
}

fn assert_areas_among_thin_walls(folder: &Path) {
    for (name, file) in files_in(folder) {
        let mut app = app();
        app.world_mut().spawn_batch(file.paths.iter().cloned().map(OccluderShape::polyline));
        assert_areas(&mut app, &name, &file);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_view_of_a_real_map_has_its_exact_area_with_and_without_a_triangulation() {
    for (name, file) in files("maps") {
        let mut app = app();
        spawn_map(&mut app, &file);
        // Each time, a thousand more viewers.
        // Whether a map of more walls is worth triangulating depends on the number of threads.
        let is_small = file.paths.iter().map(Vec::len).sum::<usize>() < 10_000;
        for expansions in [0.0..1.0, 0.0..1.0, if is_small { 990.0 } else { 0.0 }..1001.0] {
            assert_areas(&mut app, &name, &file);
            assert!(expansions.contains(&app.latest(SightDiagnostics::SHORT_CUTS)), "{name}");
        }
    }
}
