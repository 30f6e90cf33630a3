use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::{corpus, harness::*, logs, walls_file::WallsFile};

/// The grids of the corpus, each with its `.walls` twin.
pub fn real_grids() -> impl Iterator<Item = (String, OccluderGrid, WallsFile)> {
    corpus::files("maps").filter(|(name, _)| !name.starts_with("ih_")).map(|(name, file)| {
        let text =
            std::fs::read_to_string(corpus::folder("maps/grids").join(format!("{name}.map")))
                .unwrap();
        let rows: Vec<_> = text.lines().skip(4).map(str::as_bytes).collect();
        let size = uvec2(rows[0].len() as u32, rows.len() as u32);
        let grid = OccluderGrid::from_fn(size, Vec2::ONE, |cell| {
            !b".GS".contains(&rows[cell.y as usize][cell.x as usize])
        });
        (name, grid.with_solid_border(), file)
    })
}

pub fn cells(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)))
}

#[test]
#[ignore = "needs the corpus"]
fn the_real_grids_give_the_areas_of_their_twins() {
    let check = |(name, grid, file): (String, OccluderGrid, WallsFile)| {
        let mut app = app();
        app.spawn(grid);
        corpus::assert_areas(&mut app, &name, &file);
    };
    assert_eq!(real_grids().map(check).count(), 6);
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_grid_of_single_boxes_at_an_inexact_pitch_leaks_nothing() {
    let (_, grid, _) = real_grids().find(|(name, ..)| name == "dao_den312d").unwrap();
    let (mut exact, mut rounded, mut rng) = (app(), app(), Rng::with_seed(3));
    exact.spawn(grid.clone());
    let parent = rounded.spawn(at(3.7, -1.3).with_rotation(Quat::from_rotation_z(0.61)));
    let place = |point: Vec2| (at(point.x * 0.1, point.y * 0.1), ChildOf(parent));
    let (solid, floor): (Vec<_>, Vec<_>) =
        cells(grid.size()).partition(|cell| grid.is_solid(*cell));
    for cell in solid.into_iter().map(|cell| cell.as_vec2()).chain(border(grid.size())) {
        rounded.spawn((square(0.1), place(cell + 0.5)));
    }
    // The middles of cells, of their sides, and their corners.
    let eyes = (0..3000).map(|_| {
        rng.choice(&floor).unwrap().as_vec2() + vec2(rng.u8(..3).into(), rng.u8(..3).into()) / 2.
    });
    let viewers: Vec<_> = eyes
        .map(|eye| {
            (
                exact.spawn((Viewer::default(), at(eye.x, eye.y))),
                rounded.spawn((Viewer::default(), place(eye))),
            )
        })
        .collect();
    exact.update();
    rounded.update();
    let to_cells = rounded.read::<GlobalTransform>(parent).affine().inverse();
    for (twin, viewer) in viewers {
        assert_near(rounded.region(viewer).area() * 100., exact.region(twin).area(), 1e-3);
        for corner in rounded.region(viewer).outline(1e3) {
            let corner = to_cells.transform_point3(corner.extend(0.)).xy() * 10.;
            let is_floor = |nudge: Vec2| {
                grid.cell_at(corner + nudge * 2e-3).is_some_and(|cell| !grid.is_solid(cell))
            };
            let on_floor = [vec2(1., 1.), vec2(1., -1.), vec2(-1., 1.), vec2(-1., -1.)]
                .into_iter()
                .any(is_floor);
            assert!(on_floor, "{corner} is seen from {}", exact.region(twin).eye());
        }
    }
}

/// The cells just outside a grid.
fn border(size: UVec2) -> impl Iterator<Item = Vec2> {
    cells(size + 2)
        .filter(move |cell| cell.min_element() == 0 || cell.cmpgt(size).any())
        .map(|cell| cell.as_vec2() - 1.)
}

#[test]
fn a_grid_that_is_dug_and_filled_sees_what_its_cells_do_as_boxes() {
    for seed in 0..crate::seeds(12) {
        let mut rng = Rng::with_seed(seed);
        let size = uvec2([1, 31, 32, 33, 70][rng.usize(..5)], [5, 32, 64, 40][rng.usize(..4)]);
        let cell_size = vec2(if seed % 3 == 0 { -2. } else { 2. }, 0.5);
        let grid = OccluderGrid::from_fn(size, cell_size, |_| rng.u8(..12) == 0);
        let mut edited = app();
        let entity = edited.spawn(if seed % 2 == 0 { grid.with_solid_border() } else { grid });
        for _ in 0..4 {
            edited.update();
            for _ in 0..20 {
                // Mostly at the edges of chunks.
                let mut near_seam = |side: u32| {
                    if rng.bool() { rng.u32(..side) } else { rng.u32(30..34).min(side - 1) }
                };
                let cell = uvec2(near_seam(size.x), near_seam(size.y));
                edited.edit::<OccluderGrid>(entity).set(cell, rng.bool());
            }
        }
        let (grid, mut boxes) = (edited.read::<OccluderGrid>(entity).clone(), app());
        let solid = cells(size).filter(|cell| grid.is_solid(*cell)).map(|cell| cell.as_vec2());
        for centre in
            solid.chain(border(size).filter(|_| seed % 2 == 0)).map(|cell| (cell + 0.5) * cell_size)
        {
            boxes.spawn((
                OccluderShape::from(Rectangle::from_size(cell_size)),
                at(centre.x, centre.y),
            ));
        }
        let corners = cells(size)
            .filter(|cell| !grid.is_solid(*cell) && rng.u8(..4) == 0)
            .collect::<Vec<_>>();
        let eyes = corners
            .into_iter()
            .map(|cell| (cell.as_vec2() + f32::from(rng.u8(..2)) / 2.) * cell_size);
        let viewers: Vec<_> = eyes
            .map(|eye| {
                [&mut edited, &mut boxes]
                    .map(|app| app.spawn((Viewer::default().with_range(50.), at(eye.x, eye.y))))
            })
            .collect();
        edited.update();
        boxes.update();
        viewers
            .into_iter()
            .for_each(|[a, b]| assert_near(edited.region(a).area(), boxes.region(b).area(), 1e-6));
    }
}

#[test]
fn runs_of_cells_merge_and_a_grid_is_never_a_viewers_body() {
    let mut app = app();
    let grid = app.spawn(OccluderGrid::from_fn(uvec2(20, 9), Vec2::ONE, |_| true));
    let viewer = app.spawn((Viewer::default(), at(3., 3.), ChildOf(grid)));
    assert_eq!(app.next_area(viewer), 180.);
    assert_eq!(app.region(viewer).cones().len(), 4);
}

#[test]
fn an_earlier_copy_of_a_grid_can_be_put_back() {
    let mut app = app();
    let saved = OccluderGrid::new(uvec2(4, 1), Vec2::ONE).with_solid_border();
    let (grid, viewer) = (app.spawn(saved.clone()), app.spawn((Viewer::default(), at(0.5, 0.5))));
    app.edit::<OccluderGrid>(grid).set(uvec2(2, 0), true);
    assert_eq!(app.next_area(viewer), 2.);
    app.entity(grid).insert(saved);
    assert_eq!(app.next_area(viewer), 4.);
}

#[test]
fn a_grid_past_the_limit_is_refused_at_once() {
    let mut app = app();
    logs::listen(&mut app);
    let grid = app.spawn(OccluderGrid::from_fn(UVec2::MAX, Vec2::ONE, |_| unreachable!()));
    app.update();
    assert!(matches!(&logs::about(grid)[..], [only] if only.contains("16,384")));
}
