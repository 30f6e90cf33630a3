//! Scenes at the edges of what `f32` and `f64` can tell, each of which needs its own care.

use core::f32::consts::PI;

use bevy::math::{Dir2, Ray2d, Rect, Vec2, vec2};

use super::{
    assert_same_bits,
    scenes::{index_of, sweep},
    seeds,
};
use crate::geometry::{Blocks, Filter, Outline, Region, Surface, Sweeper, View, WallIndex};

fn segment(ax: f32, ay: f32, bx: f32, by: f32) -> Outline {
    Outline::polyline([vec2(ax, ay), vec2(bx, by)])
}

#[test]
fn a_wall_that_only_touches_the_range_hides_nothing() {
    for mut rng in seeds(3000) {
        let (eye, range) = (vec2(rng.f32(), 0.0), f32::from(rng.u8(1..9)));
        let x = f32::from_bits(eye.x.to_bits().saturating_add_signed(rng.i32(-8..=8)));
        let wall = segment(x, range, rng.i8(-9..9).into(), range + f32::from(rng.u8(1..9)));
        let area = sweep(&index_of(&[wall]), &View { range, ..View::from_point(eye) }).area();
        assert!((area / (PI * range * range) - 1.0).abs() < 1e-6, "{area} within {range}");
    }
}

#[test]
fn a_wall_that_touches_the_range_on_the_branch_cut_leaves_the_cones_in_order() {
    let mut index = index_of(&[segment(6.1035156e-31, 0.0, -6.103516e-20, -6103516000.0)]);
    let one_way = Outline::polygon([vec2(0.0, -6.1035156e-31), vec2(6.103515e-11, -12207032000.0)]);
    index.edit().insert(&one_way, Surface { blocks: Blocks::Right, ..Surface::new(1) });
    let eye = vec2(-6103515600.0, -0.12207031);
    let region = sweep(&index, &View { range: -eye.x, ..View::from_point(eye) });
    assert!((region.area() / (PI * eye.x * eye.x) - 1.0).abs() < 1e-6);
    assert!(region.contains(eye * 1.5));
}

#[test]
fn a_window_that_starts_on_both_sides_of_the_branch_cut_opens_once() {
    let index = index_of(&[
        Outline::polygon([vec2(1.0, -1.0), vec2(1.0, -4.5e-44), vec2(-1.1e-44, 2.1e-44)]),
        Outline::polygon([vec2(4.2e-44, -5.2e-44), vec2(3.4e-44, 1.0), vec2(-1.0, 1.0)]),
        Outline::polygon([vec2(1.0, -1.0), vec2(1.0, 1.3e-44), vec2(-5.5e-44, -3e-45)]),
    ]);
    let (view, mut slow) = (View { range: 3.0, ..View::default() }, Region::default());
    Sweeper::default().sweep_slowly(&index, 3, &view, None, &mut slow);
    assert_same_bits(&sweep(&index, &view), &slow, &view);
    assert!((slow.area() / (9.0 * PI) - 0.75).abs() < 1e-6, "{}", slow.area());
}

#[test]
fn bridges_do_not_depend_on_the_order_of_walls_that_are_far_or_differ_in_slack() {
    let far = [
        segment(84679220.0, 104133704.0, 338716830.0, 416534850.0),
        segment(84679200.0, 104133720.0, 338716830.0, 416534850.0),
        segment(84679190.0, 104133730.0, 338716800.0, 416534850.0),
    ];
    let mixed = [
        segment(0.0, -2.0, 0.0, -1.0),
        segment(0.0, -3.0, -67108864.0, 1.0),
        segment(33554432.0, 1.0, -67108864.0, 2.0),
    ];
    let half = View { facing: Vec2::NEG_X, field_of_view: PI, ..View::default() };
    for (walls, view) in [(far, View::default()), (mixed, half)] {
        let mut reversed = WallIndex::default();
        for (owner, wall) in walls.iter().enumerate().rev() {
            reversed.edit().insert(wall, Surface::new(owner));
        }
        assert_same_bits(&sweep(&index_of(&walls), &view), &sweep(&reversed, &view), &view);
    }
}

#[test]
fn a_ray_finds_the_distance_to_a_short_wall_far_away() {
    let (a, b) = (vec2(84679216.0, 104133704.0), vec2(84679192.0, 104133728.0));
    let middle = a.as_dvec2().midpoint(b.as_dvec2());
    let ray = Ray2d::new(Vec2::ZERO, Dir2::new(middle.as_vec2()).unwrap());
    let hit =
        index_of(&[Outline::polyline([a, b])]).cast_ray(ray, f32::INFINITY, Filter::default());
    assert!((f64::from(hit.unwrap().distance) / middle.length() - 1.0).abs() < 1e-6);
}

#[test]
fn a_vast_triangulation_does_not_cut_a_range_short() {
    let mut index = index_of(&[segment(9.0, 11.0, 30.0, 11.0)]);
    let view = View { range: 5.0, ..View::from_point(vec2(-20.0, -17.0)) };
    let expected = sweep(&index, &view);
    for half in [1e9, 1e18, f32::INFINITY] {
        index.triangulate(Rect::new(-half, -half, half, half));
        assert_same_bits(&sweep(&index, &view), &expected, &view);
    }
}

#[test]
fn walls_of_wildly_mixed_sizes_can_be_triangulated() {
    let sizes = [0.0, 0.1, 1e-5, 1e8, 2e19, 1e34];
    for mut rng in seeds(300) {
        let mut number = || 100.0 + sizes[rng.usize(..sizes.len())] * (rng.f32() - 0.5);
        let walls: Vec<_> =
            (0..8).map(|_| segment(number(), number(), number(), number())).collect();
        let (mut index, view) =
            (index_of(&walls), View { range: 1.0, ..View::from_point(vec2(99.3, 99.6)) });
        let expected = sweep(&index, &view);
        index.triangulate(Rect::new(f32::MIN, f32::MIN, f32::MAX, f32::MAX));
        assert_same_bits(&sweep(&index, &view), &expected, &view);
    }
}
