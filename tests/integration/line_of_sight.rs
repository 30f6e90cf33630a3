//! Single questions, and the cells in view.

use bevy::{ecs::system::SystemState, math::DVec2, prelude::*};
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::{corpus, harness::*};

pub fn ask<T>(app: &mut App, question: impl FnOnce(&LineOfSight, &World) -> T) -> T {
    let mut state = SystemState::<LineOfSight>::new(app.world_mut());
    question(&state.get(app.world()).unwrap(), app.world())
}

#[test]
fn walls_from_start_up_block_in_the_first_update() {
    let mut app = app();
    app.add_systems(Startup, |mut commands: Commands| _ = commands.spawn(screen()));
    app.add_systems(Update, |sight: LineOfSight, mut commands: Commands| {
        commands.spawn(Name::new(sight.is_clear(Vec2::ZERO, vec2(9., 0.)).to_string()));
    });
    app.update();
    assert_eq!(app.world_mut().query::<&Name>().single(app.world()).unwrap().as_str(), "false");
}

#[test]
fn a_ray_gives_the_entity_point_normal_and_distance_and_takes_a_filter() {
    let mut app = app();
    let (near, far) =
        (app.spawn((screen(), OccluderLayers(1))), app.spawn((square(2.), at(9., 1.))));
    app.update();
    ask(&mut app, |sight, _| {
        let ray = Ray2d::new(Vec2::ONE, Dir2::X);
        let hit = sight.cast_ray(ray, f32::INFINITY).unwrap();
        assert_eq!(
            (hit.owner, hit.point, hit.normal, hit.distance),
            (near, vec2(5f32.next_down(), 1.), Dir2::NEG_X, 4.)
        );
        assert_eq!(sight.cast_ray(ray, 3.9), None);
        for filter in
            [SightFilter::default().with_layers(2), SightFilter::default().with_ignored(&[near])]
        {
            assert_eq!(sight.cast_ray_with(ray, 100., filter).unwrap().owner, far);
            assert!(sight.is_clear_with(Vec2::ONE, vec2(7., 1.), filter));
        }
        assert_eq!(
            sight
                .cast_ray(Ray2d::new(vec2(8., 1.), Dir2::X), 9.)
                .map(|hit| (hit.owner, hit.distance)),
            Some((far, 0.))
        );
        assert_eq!(sight.region(vec2(9., 1.), f32::INFINITY).area(), 4.);
    });
}

#[test]
fn between_entities_neither_body_is_in_the_way() {
    let mut app = app();
    let guard = app.spawn(square(2.));
    let eyes = app.spawn((Transform::default(), ChildOf(guard)));
    let thief = app.spawn((square(2.), at(9., 0.)));
    app.update();
    assert!(ask(&mut app, |sight, _| sight.is_clear_between(eyes, thief)
        && !sight.is_clear(Vec2::ZERO, vec2(9., 0.))));
    let wall = app.spawn(screen());
    app.update();
    assert!(!ask(&mut app, |sight, _| sight.is_clear_between(thief, eyes)));
    assert!(ask(&mut app, |sight, _| sight.is_clear_between_with(
        thief,
        eyes,
        SightFilter::default().with_ignored(&[wall])
    )));
}

/// Draws the cells that are seen from `@`, with a space for each that is not.
fn roguelike_view(map: &[&str], transform: Transform) -> Vec<String> {
    let glyph = |cell: UVec2| map[cell.y as usize].as_bytes()[cell.x as usize];
    let size = uvec2(map[0].len() as u32, map.len() as u32);
    let cells = OccluderGrid::from_fn(size, Vec2::splat(0.3), |cell| glyph(cell) == b'#');
    let eye = cells
        .cell_center(crate::sources::grid::cells(size).find(|cell| glyph(*cell) == b'@').unwrap());
    let mut app = app();
    let grid = app.spawn((cells, transform));
    let viewer = app.spawn((Viewer::default(), at(eye.x, eye.y), ChildOf(grid)));
    app.update();
    let seen = ask(&mut app, |sight, world| {
        sight.cells_in_view(world.get::<VisibleRegion>(viewer).unwrap(), grid)
    });
    let row = |y| {
        (0..size.x)
            .map(|x| if seen.contains(&uvec2(x, y)) { glyph(uvec2(x, y)) as char } else { ' ' })
            .collect()
    };
    (0..size.y).map(row).collect()
}

#[test]
fn the_cells_in_view_are_the_floor_its_walls_and_their_corners() {
    #[rustfmt::skip]
    let (map, view) = (
        ["###########",
         "#...#.....#",
         "#...#.....#",
         "#.@.......#",
         "#...#.....#",
         "#...#.....#",
         "###########"],
        ["#####      ",
         "#...#      ",
         "#...#.....#",
         "#.@.......#",
         "#...#.....#",
         "#...#      ",
         "#####      "],
    );
    let turned = at(7., -3.).with_rotation(Quat::from_rotation_z(0.7));
    for transform in [Transform::default(), turned, turned.with_scale(vec3(-2., 1., 1.))] {
        assert_eq!(roguelike_view(&map, transform), view);
    }
}

#[test]
fn a_grid_is_seen_from_outside_it() {
    let mut app = app();
    let grid = app.spawn(OccluderGrid::from_fn(uvec2(3, 1), Vec2::ONE, |cell| cell.x == 1));
    app.update();
    let seen =
        ask(&mut app, |sight, _| sight.cells_in_view(&sight.region(vec2(-5., 0.5), 50.), grid));
    assert_eq!(seen, [uvec2(0, 0), uvec2(1, 0)]);
}

/// Whether no wall crosses the line, unless an end of one all but touches it.
fn brute_force(walls: &[[DVec2; 2]], from: DVec2, to: DVec2) -> Option<bool> {
    const DOUBT: f64 = 1e-3;
    let (along, min, max) = ((to - from).normalize(), from.min(to) - DOUBT, from.max(to) + DOUBT);
    let mut answer = Some(true);
    for &[a, b] in walls.iter().filter(|[a, b]| (a.min(*b).cmple(max) & a.max(*b).cmpge(min)).all())
    {
        let straddles =
            |p: f64, q: f64| if p.abs().min(q.abs()) < DOUBT { None } else { Some(p * q < 0.) };
        let wall = (b - a).normalize();
        match (
            straddles(along.perp_dot(a - from), along.perp_dot(b - from)),
            straddles(wall.perp_dot(from - a), wall.perp_dot(to - a)),
        ) {
            (Some(true), Some(true)) => return Some(false),
            (Some(false), _) | (_, Some(false)) => {}
            _ => answer = None,
        }
    }
    answer
}

#[test]
#[ignore = "needs the corpus"]
fn on_real_maps_lines_regions_targets_and_brute_force_agree_on_a_million_pairs() {
    let mut counts = [0; 2];
    for (name, file) in corpus::files("maps") {
        let (mut app, mut rng) = (app(), Rng::with_seed(4));
        corpus::spawn_map(&mut app, &file);
        let walls: Vec<_> = file
            .paths
            .iter()
            .flat_map(|path| {
                path.array_windows().map(|ends: &[Vec2; 2]| ends.map(|end| end.as_dvec2()))
            })
            .collect();
        let eyes: Vec<_> = file.views[..240]
            .iter()
            .map(|view| (view.eye, app.spawn((Viewer::default(), at(view.eye.x, view.eye.y)))))
            .collect();
        // Near the viewers, so that many pairs are clear. Some fall inside obstacles.
        let points = eyes.iter().map(|(eye, _)| eye + vec2(rng.f32(), rng.f32()) * 12. - 6.);
        let targets: Vec<_> = points
            .map(|point| (point, app.spawn((SightTarget::default(), at(point.x, point.y)))))
            .collect();
        app.update();
        ask(&mut app, |sight, world| {
            for (&(eye, viewer), &(point, target)) in
                eyes.iter().flat_map(|eye| targets.iter().map(move |target| (eye, target)))
            {
                let is_clear = sight.is_clear(eye, point);
                assert_eq!(sight.is_clear(point, eye), is_clear, "{name}: {eye} {point}");
                let Some(expected) = brute_force(&walls, eye.as_dvec2(), point.as_dvec2()) else {
                    continue;
                };
                let contains = world.get::<VisibleRegion>(viewer).unwrap().contains(point);
                let is_listed = world.get::<SeenTargets>(viewer).unwrap().contains(&target);
                assert_eq!([is_clear, contains, is_listed], [expected; 3], "{name}: {eye} {point}");
                counts[usize::from(expected)] += 1;
            }
        });
    }
    println!("{} pairs blocked, {} clear", counts[0], counts[1]);
    assert!(counts[0] + counts[1] >= 1_000_000 && counts[1] > 20_000, "{counts:?}");
}

#[test]
fn the_cells_of_a_grid_that_is_all_but_flat_are_within_it() {
    let mut app = app();
    let place = at(100., 100.).with_rotation(Quat::from_rotation_z(0.7));
    let grid = app.spawn((
        OccluderGrid::from_fn(UVec2::splat(4), vec2(1e-30, 1.), |cell| cell.x == 1),
        place,
    ));
    app.update();
    let seen =
        ask(&mut app, |sight, _| sight.cells_in_view(&sight.region(vec2(95., 100.), 50.), grid));
    assert!(seen.iter().all(|cell| cell.max_element() < 4));
}
