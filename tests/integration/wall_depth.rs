//! How light and fog reach into solids.

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::{harness::*, light::colors_at, sources::grid::cells};

fn spawn_light(app: &mut App, eye: Vec2, range: f32, depth: f32) -> Entity {
    let light = (SightLight::default().with_falloff(0.), Viewer::default().with_range(range));
    let light = app.spawn((light, WallDepth(depth), at_point(eye)));
    app.update();
    light
}

fn are_lit(app: &mut App, points: &[Vec2]) -> Vec<bool> {
    colors_at(app, points.to_vec()).iter().map(|color| color.x > 0.).collect()
}

#[test]
fn at_any_depth_it_only_adds_solid_and_separate_tiles_are_lit_as_a_grid_is() {
    let mut added = 0;
    for seed in 0..crate::seeds(60) {
        let (mut rng, tile) = (Rng::with_seed(seed), [0.32, 1., 16.][seed as usize % 3]);
        let grid = OccluderGrid::from_fn(UVec2::splat(16), Vec2::splat(tile), |cell| {
            cell != UVec2::splat(8) && rng.u8(..3) == 0
        });
        let eye = grid.cell_center(UVec2::splat(8))
            + if rng.bool() { Vec2::ZERO } else { vec2(rng.f32(), rng.f32()) * 0.4 * tile };
        let (range, depth) = (
            [5., f32::INFINITY][rng.usize(..2)] * tile,
            [0.3, 1., 2.5, 40., f32::INFINITY][seed as usize % 5] * tile,
        );
        let points: Vec<_> = (0..3000)
            .map(|_| eye.lerp(vec2(rng.f32(), rng.f32()) * 16. * tile, rng.f32()))
            // A point on the edge of a cell is in two.
            .filter(|point| (*point / tile).fract().min_element() > 0.)
            .collect();
        let [as_grid, as_tiles] = [true, false].map(|is_grid| {
            let mut app = full_app();
            match is_grid {
                true => _ = app.spawn(grid.clone()),
                false => cells(grid.size())
                    .filter(|it| grid.is_solid(*it))
                    .for_each(|it| _ = app.spawn((square(tile), at_point(grid.cell_center(it))))),
            }
            let light = spawn_light(&mut app, eye, range, depth);
            let lit = are_lit(&mut app, &points);
            for (point, is_lit) in points.iter().zip(&lit) {
                let (is_seen, is_solid) = (
                    app.region(light).contains(*point),
                    grid.is_solid(grid.cell_at(*point).unwrap()),
                );
                assert!(
                    *is_lit == is_seen || (*is_lit && is_solid),
                    "seed {seed}, grid {is_grid}: {point}"
                );
                added += usize::from(*is_lit && !is_seen);
            }
            lit
        });
        let differences = as_grid.iter().zip(as_tiles).filter(|(a, b)| *a != b).count();
        assert!(differences <= 3, "seed {seed}: {differences}");
    }
    assert!(added > 20_000, "{added}");
}

#[test]
fn among_any_shapes_it_never_reaches_open_space_or_takes_anything_away() {
    for seed in 0..crate::seeds(100) {
        let (mut app, mut rng) = (full_app(), Rng::with_seed(seed));
        let mut polygons = Vec::new();
        for _ in 0..8 {
            let (middle, corners) = (vec2(rng.f32(), rng.f32()) * 16. - 8., rng.usize(3..8));
            let polygon: Vec<_> =
                (0..corners).map(|_| middle + vec2(rng.f32(), rng.f32()) * 6. - 3.).collect();
            let shape = app.spawn(OccluderShape::polygon(polygon.clone()));
            [OneWay::SeeIn, OneWay::SeeOut]
                .get(rng.usize(..6))
                .map(|way| app.entity(shape).insert(*way).id());
            polygons.push(polygon);
        }
        let light =
            spawn_light(&mut app, Vec2::ZERO, 9., [0.5, 2., f32::INFINITY][seed as usize % 3]);
        let points: Vec<_> = (0..3000).map(|_| vec2(rng.f32(), rng.f32()) * 20. - 10.).collect();
        for (point, is_lit) in points.iter().zip(are_lit(&mut app, &points)) {
            let is_inside = |polygon: &Vec<Vec2>| {
                let sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
                let crossed = sides.filter(|(a, b)| {
                    (a.y > point.y) != (b.y > point.y)
                        && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
                });
                crossed.count() % 2 == 1
            };
            let is_seen = app.region(light).contains(*point);
            assert!(
                is_lit == is_seen || (is_lit && polygons.iter().any(is_inside)),
                "seed {seed}: {point}"
            );
        }
    }
}

#[test]
fn on_a_curve_its_edge_is_smooth() {
    let mut app = full_app();
    app.spawn((OccluderShape::from(Circle::new(10.)), at(30., 0.)));
    spawn_light(&mut app, Vec2::ZERO, 99., 3.);
    for way in (-250..=250).map(|step| Vec2::from_angle(step as f32 / 1000.)) {
        let surface = 30. * way.x - (100. - (30. * way.y).powi(2)).sqrt();
        assert_eq!(
            are_lit(&mut app, &[2.9, 3.1].map(|depth| way * (surface + depth))),
            [true, false],
            "{way}"
        );
    }
}

#[test]
fn the_seam_of_a_round_mesh_does_not_stop_it() {
    let meshes: [Mesh; 4] = [
        Cylinder::new(0.5, 2.4).into(),
        Capsule3d::new(0.5, 1.).into(),
        Sphere::new(0.5).mesh().uv(32, 18),
        ConicalFrustum { radius_top: 0.3, radius_bottom: 0.5, height: 2. }.into(),
    ];
    for (index, mesh) in meshes.into_iter().enumerate() {
        let mut app = full_app();
        let mesh = app.insert_resource(SightPlane::Xz).world_mut().add_asset::<Mesh>(mesh);
        app.spawn((Mesh3d(mesh), Occluder));
        let light = spawn_light(&mut app, Vec2::ZERO, 9., 2.);
        let points: Vec<_> = (0..200).map(|it| Vec2::from_angle(it as f32) * 0.45).collect();
        for eye in (0..8).map(|it| Vec2::from_angle(it as f32) * 3.) {
            app.entity(light).insert(Transform::from_xyz(eye.x, 0., eye.y));
            app.update();
            assert!(!app.region(light).contains(Vec2::ZERO));
            assert_eq!(are_lit(&mut app, &points), [true; 200], "mesh {index} from {eye}");
        }
    }
}
