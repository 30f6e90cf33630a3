//! Fast paths and limits that the general scenes seldom reach, each from both sides.

use bevy::math::{Affine2, Rect, UVec2, Vec2, vec2};

use super::{
    assert_same_bits,
    scenes::{Scene, index_of, placement, rectangle, sweep},
    seeds,
};
use crate::geometry::{
    Fill, Filter, Grid, Outline, Region, Surface, SweepBuilder, Sweeper, View, WallIndex,
};

fn sweep_slowly(
    index: &WallIndex<usize>,
    shapes: usize,
    view: &View,
    rounds: Option<usize>,
) -> Region<usize> {
    let mut region = Region::default();
    Sweeper::default().sweep_slowly(index, shapes as u32, view, rounds, &mut region);
    region
}

#[test]
fn a_loop_of_any_length_blocks_an_eye_on_it_as_its_separate_walls_do() {
    for mut rng in seeds(300) {
        let rings = Scene::rings(&mut rng);
        let thin: Vec<_> =
            rings.outlines.iter().map(|ring| Outline::polyline(ring.points().to_vec())).collect();
        let walls: Vec<_> = rings.walls().map(|(_, a, b)| Outline::polyline([a, b])).collect();
        let (whole, apart) = (index_of(&thin), index_of(&walls));
        for _ in 0..8 {
            let view = View { range: 99.0, ..View::from_point(rings.point_on_wall(&mut rng)) };
            let [whole, apart] = [&whole, &apart].map(|index| sweep(index, &view).area());
            assert!((whole - apart).abs() <= 1e-6 * apart, "{whole} for {apart} from {view:?}");
        }
    }
}

#[test]
fn dropping_the_far_sides_of_a_grids_walls_changes_no_bit() {
    for mut rng in seeds(150) {
        let (size, density) = (UVec2::new(rng.u32(1..70), rng.u32(1..40)), 0.5 * rng.f32());
        let mut grid = Grid::from_fn(size, |_| rng.f32() < density).unwrap();
        grid.is_walled = rng.bool();
        let (place, chunks) = (placement(&mut rng), grid.chunks_changed_since(None));
        let (mut index, mut outline) = (WallIndex::default(), Outline::default());
        for chunk in &chunks {
            outline.set_transformed(
                &Outline::from_segments(Fill::Left, grid.walls_of_chunk(*chunk)),
                place,
            );
            let shape = index.edit().insert(&outline, Surface::new(0));
            index.edit().promise_partition(&shape);
        }
        for _ in 0..10 {
            let half_cells = UVec2::new(rng.u32(..size.x * 2 + 5), rng.u32(..size.y * 2 + 5));
            let view = View::from_point(place.transform_point2(half_cells.as_vec2() / 2.0 - 1.0));
            let slow = sweep_slowly(&index, chunks.len(), &view, None);
            assert_same_bits(&sweep(&index, &view), &slow, &view);
        }
    }
}

#[test]
fn a_loop_that_is_too_winding_to_be_checked_is_swept_from_both_sides() {
    for teeth in [20u16, 2000] {
        let tooth = |y: f32| [vec2(0.0, y), vec2(90.0, y), vec2(90.0, y + 0.5), vec2(0.0, y + 0.5)];
        let comb = (0..teeth).flat_map(|place| tooth(place.into()));
        let spine = [vec2(-1.0, f32::from(teeth) - 0.5), vec2(-1.0, 0.0)];
        let index = index_of(&[Outline::polygon(comb.chain(spine))]);
        assert_eq!(index.shared().runs[0].winding.is_some(), teeth == 20);
        for eye in [vec2(50.0, 3.75), vec2(50.0, 3.25), vec2(99.0, 9.0)] {
            let view = View::from_point(eye);
            assert_same_bits(&sweep(&index, &view), &sweep_slowly(&index, 1, &view, None), &view);
        }
    }
}

#[test]
fn when_the_rounds_of_bridges_run_out_what_still_leaks_is_cut_off() {
    let (low, high) = (100.0, 100.0f32.next_up().next_up());
    let mut walls = vec![
        Outline::polyline([vec2(90.0, 70.0), vec2(90.0, low)]),
        Outline::polyline([vec2(90.0, high), vec2(90.0, 110.0)]),
    ];
    let view = View::from_point(vec2(80.0, low.next_up()));
    // The sliver is open at first, and then ends on a wall.
    for _ in 0..2 {
        for rounds in [0, 1] {
            let region = sweep_slowly(&index_of(&walls), walls.len(), &view, Some(rounds));
            assert!(
                region.contains(vec2(89.0, view.eye.y)) && !region.contains(vec2(91.0, view.eye.y))
            );
        }
        walls.push(rectangle(Rect::new(0.0, 0.0, 120.0, 121.0)));
    }
}

#[test]
fn a_sweep_toward_a_box_sees_in_it_what_a_whole_sweep_does() {
    let mut answers = [0; 2];
    for mut rng in seeds(200) {
        let scene = Scene::any(&mut rng);
        let (index, view) = (scene.index(), scene.view(&mut rng));
        let (whole, mut part) = (sweep(&index, &view), Region::default());
        for _ in 0..10 {
            let corner = view.eye.lerp(scene.point_on_wall(&mut rng), 1.5 * rng.f32());
            let other = corner + scene.point(&mut rng) * f32::from(rng.u8(..3)) / 8.0;
            let focus = Rect::from_corners(corner, other);
            Sweeper::default().sweep_toward(
                &index,
                &view,
                Filter::default(),
                Some(focus),
                &mut part,
            );
            for point in [corner, other, focus.center()] {
                assert_eq!(part.contains(point), whole.contains(point), "{point} from {view:?}");
                answers[usize::from(whole.contains(point))] += 1;
            }
        }
    }
    assert!(answers.iter().all(|count| *count > 500), "{answers:?}");
}

#[test]
fn a_region_from_the_builder_keeps_its_walls_and_one_from_an_index_loses_them_to_an_edit() {
    // Within slack of the edge, and so on it, though past the end of the cone.
    let (block, on_edge) = (rectangle(Rect::new(5.0, -1.0, 6.0, 1.0)), vec2(5f32.next_up(), 0.0));
    let built = SweepBuilder::new(Vec2::ZERO).with_occluder(block.clone()).sweep();
    let next = SweepBuilder::new(Vec2::ZERO).with_range(1.0).sweep();
    assert!(built.contains(on_edge) && !next.contains(on_edge));

    let (mut index, mut far) = (index_of(core::slice::from_ref(&block)), Outline::default());
    let region = sweep(&index, &View::default());
    drop(index.edit());
    assert!(region.contains(on_edge));
    far.set_transformed(&block, Affine2::from_translation(Vec2::splat(99.0)));
    index.edit().insert(&far, Surface::new(1));
    assert!(!region.contains(on_edge) && region.contains(vec2(5.0, 0.0)));
}
