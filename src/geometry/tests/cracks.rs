use core::f32::consts::TAU;

use bevy::math::{Affine2, Dir2, Ray2d, Rect, Vec2, vec2};

use super::{
    scenes::{index_of, rectangle, sweep},
    seeds,
};
use crate::geometry::{Filter, Outline, View};

fn steps_up(value: f32, steps: u32) -> f32 {
    (0..steps).fold(value, |value, _| value.next_up())
}

#[test]
fn a_gap_of_a_few_steps_is_shut_and_one_of_seventeen_is_open() {
    for scale in [1e-6, 1.0, 1e9] {
        for (steps, is_open) in [(2, false), (8, false), (18, true), (100, true)] {
            let (low, high) = (100.0 * scale, steps_up(100.0 * scale, steps));
            let x = 90.0 * scale;
            let index = index_of(&[
                Outline::polyline([vec2(x, 70.0 * scale), vec2(x, low)]),
                Outline::polyline([vec2(x, high), vec2(x, 110.0 * scale)]),
            ]);
            let y = steps_up(low, steps / 2);
            let (eye, beyond) = (vec2(80.0 * scale, y), vec2(105.0 * scale, y));
            assert_eq!(
                sweep(&index, &View::from_point(eye)).contains(beyond),
                is_open,
                "{steps} at {scale}"
            );
            assert_eq!(index.is_clear(eye, beyond, Filter::default()), is_open);
            assert_eq!(
                index
                    .cast_ray(Ray2d::new(eye, Dir2::X), f32::INFINITY, Filter::default())
                    .is_none(),
                is_open
            );
        }
    }
}

#[test]
fn a_stem_that_stops_a_hair_short_hides_all_of_the_wall_behind_it() {
    let wall = Outline::polyline([vec2(-100.0, 8.0), vec2(100.0, 8.0)]);
    let stem = Outline::polyline([vec2(0.0, steps_up(8.0, 4)), vec2(0.0, 50.0)]);
    let index = index_of(&[wall, stem]);
    for height in [1e-5, 1e-4, 1e-3, 1e-2, 1.0] {
        let region = sweep(&index, &View::from_point(vec2(-50.0, 8.0 + height)));
        let on_wall = region.cones().iter().filter(|cone| cone.owner() == Some(0));
        let farthest =
            on_wall.flat_map(|cone| cone.corners()).fold(0.0, |most, corner| corner.x.max(most));
        assert!(farthest < 50.001, "from {height} above, the wall is seen to {farthest}");
    }
}

/// A room of 9 by 9 with walls two tiles thick, each tile placed and rounded by itself.
fn tiled_room(place: Affine2) -> Vec<Outline> {
    let cells = (-2..11i8).flat_map(|x| (-2..11i8).map(move |y| (x, y)));
    let solid = cells.filter(|(x, y)| !(0..9).contains(x) || !(0..9).contains(y));
    let tile = rectangle(Rect::from_center_size(Vec2::ZERO, Vec2::splat(0.1)));
    let placed = |(x, y): (i8, i8)| {
        let mut outline = Outline::default();
        outline.set_transformed(
            &tile,
            place * Affine2::from_translation((vec2(x.into(), y.into()) + 0.5) * 0.1),
        );
        outline
    };
    solid.map(placed).collect()
}

#[test]
fn a_room_of_rounded_tiles_leaks_nothing_from_its_grid_lines_and_edges() {
    for mut rng in seeds(150) {
        let angle = if rng.bool() { rng.f32() * TAU } else { f32::from(rng.u8(..8)) * TAU / 8.0 };
        let place = Affine2::from_angle_translation(
            angle,
            vec2(2.0 + rng.f32(), -3.0) * f32::from(rng.u8(1..9)),
        );
        let index = index_of(&tiled_room(place));
        for _ in 0..20 {
            let local = vec2(rng.u8(..=18).into(), rng.u8(..=18).into()) * 0.05;
            let eye = place.transform_point2(local);
            let region = sweep(&index, &View::from_point(eye));
            assert!((region.area() - 0.81).abs() < 1e-4, "{} from {local}", region.area());
            for corner in region.outline(1e3) {
                let depth =
                    (place.inverse().transform_point2(corner) - 0.45).abs().max_element() - 0.45;
                assert!(depth < 1e-4, "{depth} deep from {local}");
            }
            for through in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::ONE] {
                assert!(!index.is_clear(
                    eye,
                    place.transform_point2(local + through * 2.0),
                    Filter::default()
                ));
            }
        }
    }
}

#[test]
fn a_torch_on_a_slanted_wall_sees_outward_whichever_way_it_was_rounded() {
    for mut rng in seeds(300) {
        let place =
            Affine2::from_angle_translation(rng.f32() * TAU, vec2(rng.f32(), rng.f32()) * 50.0);
        let mut block = Outline::default();
        block.set_transformed(&rectangle(Rect::new(0.0, 0.0, 20.0, 20.0)), place);
        let index = index_of(&[block]);
        for (local, share) in [(vec2(5.0 + 10.0 * rng.f32(), 0.0), 0.5), (Vec2::ZERO, 0.75)] {
            let region = sweep(
                &index,
                &View { range: 2.0, ..View::from_point(place.transform_point2(local)) },
            );
            assert!(
                (region.area() / (2.0 * TAU) - share).abs() < 1e-5,
                "{} at {local}",
                region.area()
            );
            assert!(!region.contains(place.transform_point2(local + 0.5)));
        }
    }
}

#[test]
fn cracks_that_are_hidden_behind_a_wall_take_nothing_from_what_is_seen() {
    let near = [vec2(1.023_528_1, 15.730_665), vec2(1.023_528_1, 15.730_664)];
    let far = [vec2(-9.814_526, 13.850_084), vec2(-9.814_526, 13.850_083)];
    // These three all but coincide, so there are more bridges between them than there are rounds.
    let hidden = [
        vec2(-2.917_582_5, 15.046_818),
        vec2(-2.917_582_5, 15.046_817),
        vec2(-2.917_582, 15.046_818),
    ];
    let by_eye = vec2(2.994_083_4, 16.072_588);
    let index = index_of(&[
        Outline::polygon([near[0], far[0], hidden[0], vec2(-5.482_011, 29.825_983)]),
        Outline::polygon([hidden[1], vec2(-10.498_374, 17.791_193), by_eye, far[1], near[1]]),
        Outline::polyline([far[0], hidden[2]]),
    ]);
    let (eye, point) = (by_eye.with_y(16.072_59), vec2(-2.229_241_6, 22.778_324));
    assert!(index.is_clear(eye, point, Filter::default()));
    assert!(sweep(&index, &View::from_point(eye)).contains(point));
}

#[test]
fn a_heap_of_cracks_at_one_corner_takes_nothing_from_a_wide_cone() {
    let (eye, low, high) = (
        vec2(-0.483_917_53, 2.210_389_9),
        vec2(-2.364_738, -2.741_388_6),
        vec2(1.750_012_9, 2.375_174_5),
    );
    let heap = [-0.164_784_63, -0.164_784_61].map(|x| vec2(x, 2.233_930_6));
    let index = index_of(&[
        Outline::polyline([heap[0], high]),
        Outline::polygon([low, high, eye, vec2(0.154_348_3, 2.257_471_3), heap[0]]),
        Outline::polygon([eye, heap[1], vec2(2.069_146, 2.398_715)]),
    ]);
    let point = vec2(-1.264_761_3, -0.253_729_1);
    assert!(index.is_clear(eye, point, Filter::default()));
    assert!(sweep(&index, &View::from_point(eye)).contains(point));
}
