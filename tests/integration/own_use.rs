//! What a game's own drawing and AI can read.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_visibility_2d::{RegionTriangles, geometry::Fill, prelude::*};

use crate::harness::*;

#[test]
fn the_view_and_the_filter_of_a_region_give_that_region_again() {
    let mut app = app();
    let ignored = app.spawn((square(2.), at(0., 3.)));
    app.spawn((square(2.), at(3., 0.), OccluderLayers(2)));
    app.spawn(screen());
    let eyes = Viewer::default().with_range(9.).with_field_of_view(4.).with_layers(1);
    let viewer = app.spawn((eyes.with_ignored([ignored]), square(1.), turned(0.5)));
    app.update();
    let seen = app.region(viewer).clone();
    assert_eq!((seen.view().range, seen.filter().layers()), (9., 1));
    assert_eq!(seen.filter().ignored().collect::<Vec<_>>(), [ignored, viewer]);
    let is_same = move |sight: LineOfSight| sight.region_with(seen.view(), seen.filter()) == *seen;
    assert!(app.world_mut().run_system_once(is_same).unwrap());
}

#[test]
fn each_list_that_a_filter_ignores_adds_to_the_last_as_a_viewers_does() {
    let mut app = app();
    let walls = [1., 2., 3., 4.].map(|x| [app.spawn((screen(), at(x, 0.)))]);
    let ends = [0., 20.].map(|x| app.spawn((square(1.), at(x, 0.))));
    app.update();
    let ask = move |sight: LineOfSight| {
        let mut filter = SightFilter::default();
        walls.each_ref().map(|wall| {
            filter = filter.with_ignored(wall);
            sight.is_clear_between_with(ends[0], ends[1], filter)
        })
    };
    assert_eq!(app.world_mut().run_system_once(ask).unwrap(), [false, false, false, true]);
}

#[test]
fn the_walls_in_a_box_are_those_that_touch_it_and_that_the_filter_chooses() {
    let mut app = app();
    let diagonal = app.spawn(OccluderShape::polyline([vec2(0., 0.), vec2(8., 8.)]));
    let pillar = app.spawn((square(2.), at(8., 0.), OccluderLayers(2)));
    app.update();
    let mut walls = |area: Rect, layers: u32| {
        let list = move |sight: LineOfSight| {
            sight.walls_in_with(area, SightFilter::default().with_layers(layers))
        };
        let walls = app.world_mut().run_system_once(list).unwrap();
        walls.iter().map(|wall| (wall.owner, wall.fill != Fill::None)).collect::<Vec<_>>()
    };
    // The first box meets the diagonal's own box, but not the diagonal.
    assert_eq!(walls(Rect::new(5., 0., 8., 3.), u32::MAX), [(pillar, true); 2]);
    assert_eq!(walls(Rect::new(3., 0., 8., 3.), 1), [(diagonal, false)]);
    assert_eq!(walls(Rect::new(-1e30, -1e30, f32::INFINITY, 1e30), u32::MAX).len(), 5);
    assert_eq!(walls(Rect::EMPTY, u32::MAX), []);
}

#[test]
fn the_triangles_of_a_region_run_counter_clockwise_and_add_up_to_its_area() {
    let mut app = app();
    app.spawn(screen());
    app.spawn((square(2.), at(-4., 2.)));
    let mut triangles = RegionTriangles::default();
    // Chords fall short of an arc by 0.04% of its area.
    for (eyes, tolerance) in [(viewer_at(0., 0.).0, 1e-6), (Viewer::default().with_range(9.), 5e-4)]
    {
        let viewer = app.spawn((eyes, at(1., 1.)));
        let area = app.next_area(viewer);
        triangles.build(app.region(viewer), 100.);
        let areas = triangles.indices().as_chunks::<3>().0.iter().map(|corners| {
            let [a, b, c] = corners.map(|at| triangles.points()[at as usize]);
            (b - a).perp_dot(c - a) / 2.
        });
        assert!(areas.clone().all(|area| area > 0.));
        assert_near(areas.sum(), area, tolerance);
    }
}
