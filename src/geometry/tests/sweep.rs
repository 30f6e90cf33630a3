use core::f32::consts::TAU;

use bevy::math::{Affine2, DVec2, Rect, Vec2, vec2};

use super::{
    assert_same_bits, oracle,
    scenes::{Scene, index_of, placement, rectangle, sweep},
    seeds,
};
use crate::geometry::{
    Blocks, ConeEnd, Filter, Outline, Region, Surface, SweepBuilder, Sweeper, View, WallIndex,
};

/// A scene and a few views of it, for each seed.
fn for_each_view(
    count: u64,
    mut check: impl FnMut(&Scene, &WallIndex<usize>, &View, &mut fastrand::Rng),
) {
    for mut rng in seeds(count) {
        let scene = Scene::any(&mut rng);
        let index = scene.index();
        for _ in 0..4 {
            check(&scene, &index, &scene.view(&mut rng), &mut rng);
        }
    }
}

#[test]
fn a_region_holds_the_points_that_brute_force_sees() {
    let mut answers = [0; 2];
    for_each_view(250, |scene, index, view, rng| {
        // One that has outlived its walls answers from its cones alone, which are exact.
        let (region, cones) = (sweep(index, view), sweep(&scene.index(), view));
        // Just either side of the sides of cones, and anywhere at all.
        let sides = region.cones().iter().flat_map(|cone| {
            [-1e-3, 1e-3].map(|by| Vec2::from_angle(by).rotate(cone.corners()[0]))
        });
        let anywhere: Vec<_> = (0..20).map(|_| Vec2::from_angle(rng.f32() * TAU)).collect();
        for direction in sides.take(30).chain(anywhere).map(Vec2::normalize) {
            let Some(hits) = oracle::hits(scene, view.eye, direction.as_dvec2()) else { continue };
            let depth = (oracle::nearest(&hits) as f32).min(scene.size * 4.0);
            for distance in [depth * 0.999, depth * 1.001, depth * rng.f32()] {
                let point = view.eye + direction * distance;
                let Some(is_seen) = oracle::sees(scene, view, point) else { continue };
                assert_eq!(cones.contains(point), is_seen, "{point} from {view:?}");
                assert!(
                    region.contains(point) == is_seen || oracle::is_near_tie(scene, view, point),
                    "{point} from {view:?}"
                );
                answers[usize::from(is_seen)] += 1;
            }
        }
    });
    assert!(answers.iter().all(|count| *count > 10_000), "the oracle answered only {answers:?}");
}

#[test]
fn each_cone_ends_on_the_nearest_wall_and_names_its_owner() {
    for_each_view(150, |scene, index, view, _| {
        for cone in sweep(index, view).cones().iter().filter(|cone| cone.angle() > 1e-3) {
            let Some(owner) = cone.owner() else { continue };
            let Some(hits) = oracle::hits(scene, view.eye, cone.first.lerp(cone.last, 0.37)) else {
                continue;
            };
            assert!((oracle::nearest(&hits) - 1.0).abs() < 1e-6, "{cone:?} from {view:?}");
            assert!(hits.iter().any(|hit| hit.1 == owner && (hit.0 - 1.0).abs() < 1e-6));
        }
    });
}

#[test]
fn cones_are_in_order_finite_maximal_and_never_inverted() {
    for_each_view(400, |_, index, view, _| {
        let region = sweep(index, view);
        let mut total = 0.0;
        for (place, cone) in region.cones().iter().enumerate() {
            let [first, last] = cone.corners();
            assert!(first.is_finite() && last.is_finite());
            assert!(!cone.is_triangle() || first.perp_dot(last) >= 0.0, "{cone:?}");
            total += cone.precise_angle();
            if let Some(next) = region.cones().get(place + 1) {
                let gap = cone.last.perp_dot(next.first).atan2(cone.last.dot(next.first));
                total += if gap < -1e-7 { gap + core::f64::consts::TAU } else { gap };
                assert!(
                    cone.is_triangle() || cone.end() != next.end() || gap.abs() > 1e-9,
                    "two arcs in a row"
                );
            }
        }
        assert!(total < core::f64::consts::TAU + 1e-6, "the cones go round {total} from {view:?}");
    });
}

#[test]
fn the_cull_and_the_f32_filter_change_no_bit() {
    for mut rng in seeds(800) {
        let scene = Scene::any(&mut rng);
        // As it is, or at any scale, or far from the origin.
        let (scale, shift) = match rng.u8(..4) {
            0 => (2f32.powi(rng.i32(-140..105)), Vec2::ZERO),
            1 => (1.0, scene.point(&mut rng) * 1000.0),
            _ => (1.0, Vec2::ZERO),
        };
        let mut place = Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, shift);
        if rng.u8(..3) == 0 {
            place = placement(&mut rng);
        }
        let scale = place.x_axis.abs().max_element();
        let (mut index, ways) = (WallIndex::default(), if rng.u8(..4) == 0 { 3 } else { 1 });
        for (owner, outline) in scene.placed_one_by_one(place).outlines.iter().enumerate() {
            let blocks = [Blocks::Both, Blocks::Left, Blocks::Right][rng.usize(..ways)];
            index.edit().insert(outline, Surface { blocks, ..Surface::new(owner) });
        }
        for _ in 0..4 {
            let (mut view, mut slow) = (scene.view(&mut rng), Region::default());
            let placed = |point: Vec2| place.transform_point2(point);
            (view.eye, view.range) = (placed(view.eye), view.range * scale);
            view.bounds =
                view.bounds.map(|Rect { min, max }| Rect::from_corners(placed(min), placed(max)));
            Sweeper::default().sweep_slowly(
                &index,
                scene.outlines.len() as u32,
                &view,
                None,
                &mut slow,
            );
            assert_same_bits(&sweep(&index, &view), &slow, &view);
        }
    }
}

#[test]
fn an_edited_index_and_a_used_sweeper_give_the_bits_of_fresh_ones() {
    let (mut sweeper, mut region) = (Sweeper::default(), Region::default());
    for mut rng in seeds(150) {
        let (mut scene, spares) = (Scene::any(&mut rng), Scene::any(&mut rng));
        let mut index = WallIndex::default();
        let mut shapes: Vec<_> = scene.outlines.iter().map(|_| None).collect();
        let mut order: Vec<_> = (0..shapes.len()).collect();
        rng.shuffle(&mut order);
        for owner in order {
            shapes[owner] = Some(index.edit().insert(&scene.outlines[owner], Surface::new(owner)));
        }
        for _ in 0..6 {
            let mut edit = index.edit();
            for _ in 0..rng.usize(..=shapes.len()) {
                let owner = rng.usize(..shapes.len());
                let old = core::mem::take(&mut scene.outlines[owner]);
                let shift =
                    Affine2::from_translation(scene.point(&mut rng) * f32::from(rng.u8(..3)) / 2.0);
                let outline = &mut scene.outlines[owner];
                outline.set_transformed(
                    rng.choice(&spares.outlines).filter(|_| rng.bool()).unwrap_or(&old),
                    shift,
                );
                match shapes[owner].take() {
                    None => shapes[owner] = Some(edit.insert(outline, Surface::new(owner))),
                    Some(shape) if rng.bool() => {
                        edit.replace(shapes[owner].insert(shape), outline, Surface::new(owner))
                    }
                    Some(shape) => {
                        edit.remove(shape);
                        *outline = Outline::default();
                    }
                }
            }
            drop(edit);
            let view = scene.view(&mut rng);
            sweeper.sweep(&index, &view, Filter::default(), &mut region);
            assert_same_bits(&region, &sweep(&scene.index(), &view), &view);
        }
    }
}

#[test]
fn area_is_the_same_under_quarter_turns_mirrors_and_powers_of_two() {
    for mut rng in seeds(200) {
        let scene = Scene::any(&mut rng);
        let view = View { range: scene.size, ..View::from_point(scene.point(&mut rng)) };
        let area = f64::from(sweep(&scene.index(), &view).area());
        for (x, y) in [(Vec2::Y, Vec2::NEG_X), (Vec2::NEG_X, Vec2::Y), (Vec2::Y, Vec2::X)] {
            let scale = 2f32.powi(rng.i32(-50..50));
            let transform = Affine2::from_cols(x * scale, y * scale, Vec2::ZERO);
            let moved = scene.transformed(transform);
            let view = View {
                range: view.range * scale,
                ..View::from_point(transform.transform_point2(view.eye))
            };
            let other: f64 =
                sweep(&moved.index(), &view).cones().iter().map(|cone| cone.area()).sum();
            assert!(
                (other / f64::from(scale).powi(2) - area).abs() <= area * 1e-6,
                "{area} became {other}"
            );
        }
    }
}

#[test]
fn with_no_walls_the_region_is_one_open_cone() {
    let region = SweepBuilder::new(vec2(3.0, 4.0)).sweep();
    assert_eq!(
        region.cones().iter().map(|cone| (cone.end(), cone.angle())).collect::<Vec<_>>(),
        [(ConeEnd::Open, TAU)]
    );
    assert_eq!(region.area(), f32::INFINITY);
    assert!(region.contains(vec2(-1e30, 1e20)));
}

#[test]
fn the_outline_of_a_field_of_view_passes_through_the_eye() {
    let region = SweepBuilder::new(Vec2::ONE)
        .with_bounds(Rect::new(-3.0, -9.0, 5.0, 9.0))
        .with_field_of_view(Vec2::X, TAU / 4.0)
        .sweep();
    let outline: Vec<_> = region.outline(0.0).into_iter().map(Vec2::round).collect();
    assert_eq!(outline, [Vec2::ONE, vec2(5.0, -3.0), vec2(5.0, 5.0)]);
}

#[test]
fn an_eye_the_least_step_from_a_slanted_wall_is_on_one_side_of_it() {
    let index = index_of(&[Outline::polyline([Vec2::splat(-9.0), Vec2::splat(9.0)])]);
    let bounds = Some(Rect::new(-2.0, -2.0, 2.0, 2.0));
    for side in [1.0, -1.0] {
        let region = sweep(
            &index,
            &View { bounds, ..View::from_point(vec2(0.0, f32::from_bits(1) * side)) },
        );
        assert_eq!(region.area(), 8.0);
        assert!(region.contains(vec2(0.0, side)) && !region.contains(vec2(0.0, -side)));
    }
}

#[test]
fn a_one_way_wall_blocks_from_one_side_only() {
    let mut index = WallIndex::default();
    let upward = Outline::polyline([vec2(0.0, -5.0), vec2(0.0, 5.0)]);
    index.edit().insert(&upward, Surface { blocks: Blocks::Left, ..Surface::new(0) });
    for (eye, sees_across) in [(Vec2::NEG_X, false), (Vec2::X, true)] {
        assert_eq!(sweep(&index, &View::from_point(eye)).contains(-eye), sees_across);
        assert_eq!(index.is_clear(eye, -eye, Filter::default()), sees_across);
    }
}

#[test]
fn a_hundred_thousand_tangents_make_a_circle() {
    let tangent = |place: u32| {
        let foot = DVec2::from_angle(f64::from(place) * 2.399_963_229_728_653);
        Outline::polyline(
            [foot - foot.perp() * 3.0, foot + foot.perp() * 3.0].map(|end| end.as_vec2()),
        )
    };
    let area =
        SweepBuilder::new(Vec2::ZERO).with_occluders((0..100_000).map(tangent)).sweep().area();
    assert!((area - TAU / 2.0).abs() < 1e-5, "{area}");
}

#[test]
fn a_room_of_numbers_that_are_not_finite_keeps_its_good_walls() {
    for bad in [f32::NAN, f32::INFINITY, f32::MAX] {
        let broken = Outline::polygon([vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(bad, 0.0)]);
        let index = index_of(&[rectangle(Rect::new(-2.0, -2.0, 2.0, 2.0)), broken]);
        assert_eq!(sweep(&index, &View::default()).area(), 13.0);
    }
}

#[test]
fn a_path_of_any_number_of_walls_ends_one_cone_with_each() {
    for walls in 1..70u8 {
        let point = |place: u8| Vec2::from_angle(0.1 + f32::from(place) / 16.0);
        let region =
            sweep(&index_of(&[Outline::polyline((0..=walls).map(point))]), &View::default());
        assert_eq!(region.cones().len(), usize::from(walls) + 1);
    }
}

#[test]
fn a_wall_out_of_range_has_no_say_in_which_cone_comes_first() {
    let across_cut = Outline::polyline([vec2(30.0, -5.0), vec2(0.0, 5.0)]);
    let behind = Outline::polyline([vec2(-3.0, 1.0), vec2(-3.0, -1.0)]);
    let out_of_range = Outline::polyline([vec2(11.0, -4.0), vec2(11.0, 0.5)]);
    let view = View { range: 10.0, ..View::default() };
    let with = sweep(&index_of(&[across_cut.clone(), behind.clone(), out_of_range]), &view);
    assert_same_bits(&sweep(&index_of(&[across_cut, behind]), &view), &with, &view);
}
