use bevy::math::{Affine2, Rect, Vec2, vec2};
use fastrand::Rng;

use super::{
    assert_same_bits,
    scenes::{Scene, index_of, rectangle},
    seeds,
};
use crate::geometry::{Blocks, Filter, Outline, Region, Route, Surface, Sweeper, View, WallIndex};

/// Sweeps with and without a triangulation, and says whether that served.
fn compare(triangulated: &WallIndex<usize>, view: &View, filter: Filter<usize>) -> bool {
    let mut plain = triangulated.clone();
    plain.triangulate(Rect::EMPTY);
    let (mut sweeper, [mut region, mut expected]) = (Sweeper::default(), Default::default());
    let route = sweeper.sweep_toward(triangulated, view, filter, None, &mut region);
    sweeper.sweep(&plain, view, filter, &mut expected);
    assert_same_bits(&region, &expected, view);
    route == Route::Expanded
}

fn surface(owner: usize, rng: &mut Rng) -> Surface<usize> {
    match rng.u8(..150) {
        0 => Surface { blocks: Blocks::Left, ..Surface::new(owner) },
        1 => Surface { layers: 2, ..Surface::new(owner) },
        _ => Surface::new(owner),
    }
}

#[test]
fn a_triangulation_changes_no_bit_whatever_happens_to_the_walls() {
    let mut routes = [0; 2];
    for mut rng in seeds(200) {
        let scene = if rng.u8(..4) == 0 { Scene::any(&mut rng) } else { Scene::park(&mut rng) };
        let mut index = WallIndex::default();
        let outlines = scene.outlines.iter().enumerate();
        let mut shapes: Vec<_> = outlines
            .map(|(owner, outline)| index.edit().insert(outline, surface(owner, &mut rng)))
            .collect();
        for round in 0..6 {
            if round % 3 == 0 {
                let half = Vec2::splat(scene.size * (0.3 + 1.5 * rng.f32()));
                index.triangulate(Rect::from_center_half_size(scene.point(&mut rng) / 4.0, half));
            } else if let Some(source) = rng.choice(&scene.outlines) {
                let mut outline = Outline::default();
                outline.set_transformed(
                    source,
                    Affine2::from_translation(scene.point(&mut rng) / 8.0),
                );
                let (mut edit, place) = (index.edit(), rng.usize(..=shapes.len()));
                match shapes.get(place) {
                    Some(shape) if rng.bool() => edit.replace(shape, &outline, Surface::new(place)),
                    Some(_) if rng.bool() => edit.remove(shapes.swap_remove(place)),
                    _ => shapes.push(edit.insert(&outline, Surface::new(place))),
                }
            }
            for _ in 0..6 {
                let nudge = vec2(rng.f32(), rng.f32()) * f32::from(rng.u8(..4).min(1));
                let range = if rng.bool() { f32::INFINITY } else { scene.size * rng.f32() };
                let view = View { range, ..View::from_point(scene.point(&mut rng) * 0.5 + nudge) };
                let ignored = [rng.usize(..100)];
                let filter = Filter::default().with_layers(1).with_ignored(&ignored);
                routes[usize::from(compare(&index, &view, filter))] += 1;
            }
        }
    }
    assert!(routes.iter().all(|count| *count > 1000), "culled and expanded: {routes:?}");
}

#[test]
fn a_crack_between_triangulated_walls_is_shut() {
    let (low, high) = (100.0, 100.0f32.next_up().next_up());
    let mut index = index_of(&[
        rectangle(Rect::new(0.0, 0.0, 120.0, 121.0)),
        Outline::polyline([vec2(90.0, 70.0), vec2(90.0, low)]),
        Outline::polyline([vec2(90.0, high), vec2(90.0, 110.0)]),
    ]);
    index.triangulate(Rect::new(0.0, 0.0, 120.0, 121.0));
    let (view, mut region) = (View::from_point(vec2(80.0, low.next_up())), Region::default());
    let route =
        Sweeper::default().sweep_toward(&index, &view, Filter::default(), None, &mut region);
    assert_eq!(route, Route::Expanded);
    assert!(!region.contains(vec2(105.0, low.next_up())));
}

#[test]
fn any_area_and_any_scale_can_be_triangulated() {
    let mut rng = Rng::with_seed(0);
    for scale in [1e-44, 1e-38, 1e-20, 1.0, 1e20, 1e34] {
        let scene = Scene::park(&mut rng).transformed(Affine2::from_scale(Vec2::splat(scale)));
        let mut index = scene.index();
        for side in [f32::NAN, f32::INFINITY, f32::MAX, 0.0, -1.0, 1e-45, 30.0 * scale] {
            index.triangulate(Rect { min: Vec2::splat(-side), max: Vec2::splat(side) });
            compare(&index, &View::from_point(vec2(0.3, 0.7) * scale), Filter::default());
        }
    }
}

#[test]
fn many_beams_across_many_thin_triangles_are_left_to_the_cull() {
    let side = |y: f32| (0..=500u16).map(move |place| vec2(20.0 + f32::from(place) * 0.2, y));
    let room = [vec2(-50.0, -101.0)].into_iter().chain(side(-100.0)).chain(side(100.3).rev());
    let mut outlines = vec![Outline::polygon(room.chain([vec2(-50.0, 102.0)]))];
    let mut serves = |pickets: u8| {
        let heights = (0..pickets).map(|place| f32::from(place) / 64.0 - 1.003);
        outlines
            .extend(heights.map(|y| Outline::polyline([vec2(-40.0, y), vec2(-40.0, y + 0.008)])));
        let mut index = index_of(&outlines);
        index.triangulate(Rect::new(-51.0, -103.0, 121.0, 103.0));
        compare(&index, &View::from_point(vec2(-49.0, 0.0137)), Filter::default())
    };
    assert_eq!([serves(0), serves(128)], [true, false]);
}
