//! Low walls, glass, smoke and terrain.

mod cases;
pub mod oracle;

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_visibility_2d::{RegionTriangles, prelude::*};
use fastrand::Rng;

use self::oracle::Scene;
use crate::{fog::states_at, harness::*, light::colors_at};

/// A random scene in a square of 20 tiles, and a viewer in it that is a light and lifts fog too.
fn stage(seed: u64) -> (App, Rng, Scene, Entity, Vec3) {
    let (mut app, mut rng, tile) =
        (full_app(), Rng::with_seed(seed), [0.32, 1., 16.][seed as usize % 3]);
    let scene = Scene::random(&mut rng, tile);
    scene.spawn(&mut app);
    let eye = scene.random_eye(&mut rng);
    let viewer = Viewer::default().with_range([40. * tile, f32::INFINITY][rng.usize(..2)]);
    let roles = (SightLight::default().with_falloff(0.), Spotter, FogViewer::default());
    let viewer = app.spawn((viewer, roles, SightHeight(eye.z), at_point(eye.xy())));
    app.update();
    (app, rng, scene, viewer, eye)
}

#[test]
fn every_reader_of_a_point_agrees_with_an_oracle_in_three_dimensions() {
    let mut counts = [0; 3];
    for seed in 0..crate::seeds(60) {
        let (mut app, mut rng, scene, viewer, eye) = stage(seed);
        let points: Vec<_> = (0..400).map(|_| scene.random_point(&mut rng)).collect();
        let spawn =
            |it: &Vec3| app.spawn((SightTarget::default(), SightHeight(it.z), at_point(it.xy())));
        let targets: Vec<_> = points.iter().map(spawn).collect();
        app.update();
        let ground: Vec<_> = points.iter().map(|it| it.xy()).collect();
        let (colors, states) =
            (colors_at(&mut app, ground.clone()), states_at(&mut app, SightTeam(0), ground));
        let copies = (points.clone(), targets.clone());
        let ask = move |sight: LineOfSight, exposure: Exposure, lighting: Lighting| {
            let answer = |(point, target): (&Vec3, &Entity)| {
                let filter = |from, to| SightFilter::default().with_heights(from, to);
                let (way, length) = Dir2::new_and_length(point.xy() - eye.xy()).unwrap();
                let (ray, level) = (Ray2d::new(eye.xy(), way), filter(eye.z, eye.z));
                let hit = sight.cast_ray_with(ray, length, level);
                assert_eq!(
                    hit.is_none(),
                    sight.is_clear_with(eye.xy(), ray.get_point(length), level),
                    "seed {seed}"
                );
                assert!(
                    hit.is_none_or(|hit| sight.is_clear_with(eye.xy(), hit.point, level)),
                    "seed {seed}"
                );
                let lines = [
                    sight.is_clear_with(eye.xy(), point.xy(), filter(eye.z, point.z)),
                    sight.is_clear_with(point.xy(), eye.xy(), filter(point.z, eye.z)),
                    sight.is_clear_between(viewer, *target),
                ];
                (lines, exposure.of(viewer, *target), lighting.color_on(*target).to_vec3())
            };
            copies.0.iter().zip(&copies.1).map(answer).collect::<Vec<_>>()
        };
        let answers = app.world_mut().run_system_once(ask).unwrap();

        for (index, point) in points.iter().enumerate() {
            let name = format!("seed {seed}: {eye} to {point}");
            if let Some(share) = scene.steady_share(eye, *point, 1e-3) {
                let ((lines, exposure, light), is_seen) = (answers[index], share != Vec3::ZERO);
                assert_eq!(
                    (lines, app.sees(viewer, targets[index])),
                    ([is_seen; 3], is_seen),
                    "{name}"
                );
                assert!(
                    (exposure - LinearRgba::from_vec3(share).luminance()).abs() < 1e-4,
                    "{name}"
                );
                assert!(light.abs_diff_eq(share, 1e-4), "{name}: {light} for {share}");
                counts[usize::from(is_seen) + usize::from(share == Vec3::ONE)] += 1;
            }
            if let Some(share) = scene.steady_share(eye, point.with_z(0.), 1e-3) {
                assert!(
                    app.region(viewer).transmission(point.xy()).abs_diff_eq(share, 1e-4),
                    "{name}"
                );
                assert!(colors[index].abs_diff_eq(share, 1e-4), "{name}");
                assert_eq!(states[index] == FogState::Seen, share != Vec3::ZERO, "{name}");
            }
        }
    }
    assert!(counts.iter().all(|count| *count > 1500), "{counts:?}");
}

#[test]
fn triangles_memory_and_cells_leave_out_the_shadows() {
    for seed in 0..crate::seeds(80) {
        let (mut app, mut rng, scene, viewer, eye) = stage(seed);
        let (region, mut triangles) = ((**app.region(viewer)).clone(), RegionTriangles::default());
        triangles.build(&region, 99. * scene.tile);
        let memory = app.world().resource::<FogMemory>();
        for point in (0..500).map(|_| scene.random_point(&mut rng).with_z(0.)) {
            let is_explored = memory.is_explored(SightTeam(0), point.xy());
            let holds = |corners: &&[u32; 3]| {
                let [a, b, c] = corners
                    .map(|at| (triangles.points()[at as usize] + eye.xy() - point.xy()).as_dvec2());
                [(a, b), (b, c), (c, a)].iter().all(|(a, b)| a.perp_dot(*b) > 0.)
            };
            if let Some(share) = scene.steady_share(eye, point, 0.15) {
                let count = triangles.indices().as_chunks::<3>().0.iter().filter(holds).count();
                assert_eq!(count, usize::from(region.contains(point.xy())), "seed {seed}: {point}");
                assert!(!is_explored || share != Vec3::ZERO, "seed {seed}: {point}");
            }
        }

        let grid = OccluderGrid::new(UVec2::splat(20), Vec2::splat(scene.tile));
        let entity = app.spawn(grid.clone());
        app.update();
        let ask = move |sight: LineOfSight| {
            let region = sight.region_with(region.view(), region.filter());
            [CellRule::AnyPart, CellRule::Center]
                .map(|rule| sight.cells_in_view_with(&region, entity, rule))
        };
        let [any, centres] = app.world_mut().run_system_once(ask).unwrap();
        for cell in crate::sources::grid::cells(grid.size()) {
            let (middle, region) = (grid.cell_center(cell), app.region(viewer));
            let overlaps = |share| {
                region.overlaps_rectangle(middle, Rectangle::from_length(share * scene.tile))
            };
            assert_eq!(centres.contains(&cell), region.contains(middle), "seed {seed}: {cell}");
            assert!(
                if any.contains(&cell) { overlaps(0.999) } else { !overlaps(0.98) },
                "seed {seed}: {cell}"
            );
        }
    }
}

#[test]
fn exposure_is_the_share_of_a_target_that_the_oracle_sees() {
    let mut partly = 0;
    for seed in 0..crate::seeds(40) {
        let (mut app, mut rng, scene, viewer, eye) = stage(seed);
        for _ in 0..25 {
            let (place, size) = (scene.random_point(&mut rng), scene.tile);
            let target = app.spawn((
                SightTarget::rectangle(size, size),
                SightHeight(place.z),
                at_point(place.xy()),
            ));
            app.update();
            let area = Rect::from_center_size(place.xy(), Vec2::splat(size));
            let ask = move |sight: LineOfSight, exposure: Exposure| {
                (sight.walls_in(area).is_empty(), exposure.of(viewer, target))
            };
            let (is_in_the_open, found) = app.world_mut().run_system_once(ask).unwrap();
            assert_eq!(found > 0., app.sees(viewer, target), "seed {seed}: {place}");
            app.entity(target).despawn();
            if is_in_the_open {
                // A lattice that lines up with no shadow's edge.
                let sample = |it: u16| {
                    area.min
                        + vec2((f32::from(it) + 0.5) / 987., (f32::from(it) * 0.618_034).fract())
                            * size
                };
                let shares = (0..987).map(|it| scene.share(eye, sample(it).extend(place.z)));
                let expected = LinearRgba::from_vec3(shares.sum::<Vec3>() / 987.).luminance();
                assert!(
                    (found - expected).abs() < 0.03,
                    "seed {seed}: {found} for {expected} at {place}"
                );
                partly += usize::from((0.05..0.95).contains(&expected));
            }
        }
    }
    assert!(partly > 100, "{partly}");
}
