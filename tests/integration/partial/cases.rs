//! The cases that a game would name.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_visibility_2d::prelude::*;

use crate::{harness::*, logs, sources::grid::cells};

fn target(app: &mut App, x: f32, height: f32) -> Entity {
    app.spawn((SightTarget::circle(0.2), SightHeight(height), at(x, 0.)))
}

#[test]
fn a_crate_hides_a_thief_only_while_he_crouches_close_behind_it() {
    let mut app = app();
    let guard = app.spawn((Viewer::default(), SightHeight(1.7)));
    let cover = app.spawn((square(1.), SightHeight(1.1), at(5., 0.)));
    let thief = target(&mut app, 0., 0.);
    // He is a body too, and of the same height.
    app.entity(thief).insert(square(0.4));
    for (x, height, is_seen) in
        [(6., 0.8, false), (6., 1.7, true), (12., 0.8, true), (12., 0.1, false), (6., 0.8, false)]
    {
        app.entity(thief).insert((at(x, 0.), SightHeight(height)));
        app.update();
        assert_eq!(app.sees(guard, thief), is_seen, "{x}, {height}");
    }
    app.edit::<SightHeight>(cover).0 = 0.5;
    app.update();
    assert!(app.sees(guard, thief) && app.region(guard).owners().contains(&cover));
    app.entity(cover).remove::<SightHeight>();
    app.update();
    assert!(!app.sees(guard, thief));
}

#[test]
fn a_tower_sees_over_a_wall_but_not_the_ground_at_its_foot() {
    let mut app = app();
    let tower = app.spawn((viewer_at(0., 0.), SightHeight(8.)));
    app.spawn((screen(), SightHeight(3.)));
    // The shadow runs from 5 to 8, and is as wide as it is far.
    assert_near(app.next_area(tower), ROOM - (64. - 25.), 1e-6);
    assert_eq!(
        [4.9, 5.1, 7.9, 8.1].map(|x| app.region(tower).contains(vec2(x, 0.))),
        [true, false, false, true]
    );
}

#[test]
fn a_flyer_is_seen_over_a_house_until_a_wall_that_hides_no_more_ground_is_built() {
    for is_team_only in [false, true] {
        let mut app = app();
        let guard = app.spawn((viewer_at(0., 0.), SightHeight(1.7), SightTeam(0)));
        is_team_only.then(|| app.entity(guard).insert(TeamSightOnly).id());
        app.spawn((
            OccluderShape::from(Ring::new(Circle::new(3.), Circle::new(2.))),
            SightHeight(4.),
        ));
        let [high, low] = [20., 6.].map(|height| target(&mut app, 9., height));
        let next = |app: &mut App| {
            app.update();
            [high, low].map(|it| app.read::<SeenByTeams>(it).contains(&SightTeam(0)))
        };
        assert_eq!(next(&mut app), [true, false]);
        let wall = app.spawn(screen());
        assert_eq!(next(&mut app), [false, false]);
        app.entity(wall).despawn();
        assert_eq!(next(&mut app), [true, false]);
    }
}

#[test]
fn smoke_that_appears_round_a_still_viewer_cuts_its_sight_short() {
    let cloud = OccluderGrid::from_fn(UVec2::splat(200), Vec2::ONE, |_| true);
    for is_grid in [false, true] {
        let mut app = app();
        let viewer = app.spawn(viewer_at(0., 0.));
        assert_eq!(app.next_area(viewer), ROOM);
        let smoke = if is_grid {
            app.spawn((cloud.clone(), at(-110., -110.)))
        } else {
            app.spawn(square(200.))
        };
        app.entity(smoke).insert(Translucent::Smoke(3.));
        assert_near(app.next_area(viewer), 9. * std::f32::consts::PI, 1e-3);
        app.entity(smoke).despawn();
        assert_eq!(app.next_area(viewer), ROOM);
    }
}

#[test]
fn tiles_that_touch_act_as_one_shape_with_no_seam() {
    let kinds = [
        Some(Translucent::Glass(Color::srgb(0.9, 0.5, 0.2))),
        Some(Translucent::Smoke(2.6)),
        Some(Translucent::Terrain),
        None,
    ];
    for (kind, tile) in kinds.into_iter().flat_map(|kind| [0.32, 1., 16.].map(|tile| (kind, tile)))
    {
        let kind = kind.map(|it| {
            if let Translucent::Smoke(depth) = it { Translucent::Smoke(depth * tile) } else { it }
        });
        // Half-tile steps, so that many lines run through corners and along seams.
        let points: Vec<_> =
            cells(UVec2::splat(17)).map(|it| (it.as_vec2() / 2. - 2.) * tile).collect();
        let [whole, tiled] = [4, 1].map(|side| {
            let mut app = app();
            for cell in cells(UVec2::splat(4 / side)) {
                let size = side as f32 * tile;
                let piece = app.spawn((
                    square(size),
                    SightHeight(0.77),
                    at_point((cell.as_vec2() + 0.5) * size),
                ));
                kind.map(|kind| app.entity(piece).insert(kind).id());
            }
            let eyes = [vec2(-1., -1.), vec2(-1., 2.), vec2(1., -2.), vec2(-1.5, 0.5)];
            let viewers = eyes.map(|eye| {
                app.spawn((
                    Viewer::default(),
                    SightHeight(if kind.is_some() { 0. } else { 2. }),
                    at_point(eye * tile),
                ))
            });
            app.update();
            let shares = |viewer| {
                points.iter().map(|it| app.region(viewer).transmission(*it)).collect::<Vec<_>>()
            };
            viewers.map(shares).concat()
        });
        for (index, (whole, tiled)) in whole.iter().zip(tiled).enumerate() {
            let point = points[index % points.len()];
            assert!(
                whole.abs_diff_eq(tiled, 1e-5),
                "{kind:?} at {tile}, eye {}: {whole} and {tiled} at {point}",
                index / points.len()
            );
        }
    }
}

#[test]
fn panes_that_meet_end_to_end_tint_once_at_the_joint() {
    let mut app = app();
    let glass = Translucent::Glass(LinearRgba::gray(0.5).into());
    for (x, side) in [(2., 1.), (2., -1.), (4., 1.), (4., -1.)] {
        app.spawn((OccluderShape::polyline([vec2(x, 0.), vec2(x, 3. * side)]), glass));
    }
    let viewer = app.spawn(Viewer::default());
    app.update();
    for y in [0., 1e-7, -1e-6, 1e-5, 0.5] {
        assert_eq!(
            [1., 3., 5.].map(|x| app.region(viewer).transmission(vec2(x, y)).x),
            [1., 0.5, 0.25],
            "{y}"
        );
    }
}

#[test]
fn a_ray_is_lost_in_smoke_and_at_the_second_terrain_wall() {
    for (kind, distance) in [(Translucent::Smoke(1.5), 4.5), (Translucent::Terrain, 7.)] {
        let mut app = app();
        let shape = app.spawn((square(4.), kind, at(5., 0.)));
        app.update();
        let ask =
            |sight: LineOfSight| sight.cast_ray(Ray2d::new(Vec2::ZERO, Dir2::X), f32::INFINITY);
        let hit = app.world_mut().run_system_once(ask).unwrap().unwrap();
        assert_eq!(hit.owner, shape);
        assert_near(hit.distance, distance, 1e-3);
    }
}

#[test]
fn a_bad_height_or_medium_is_ignored_with_one_warning() {
    let mut app = app();
    logs::listen(&mut app);
    let viewer = app.spawn(viewer_at(0., 0.));
    for bad in [-1., f32::NAN, f32::INFINITY] {
        let eye = app.spawn((viewer_at(0., 0.), SightHeight(bad)));
        let wall = app.spawn((screen(), SightHeight(bad)));
        let cloud = app.spawn((screen(), Translucent::Smoke(-bad.abs())));
        assert_eq!([viewer, eye, eye].map(|it| app.next_area(it)), [SCREENED; 3]);
        assert_eq!([eye, wall, cloud].map(|it| logs::about(it).len()), [1; 3], "{bad}");
        [eye, wall, cloud].into_iter().for_each(|it| app.entity(it).despawn());
    }
}

#[test]
fn nothing_slips_between_a_partial_wall_and_one_of_another_kind_or_size() {
    for (other_top, x, length) in
        [(None, 5., 5.), (None, 4., 5.), (Some(1.1), 5., 1.), (Some(4.), 5., 64.)]
    {
        let mut app = app();
        let guard = app.spawn((Viewer::default(), SightHeight(1.7)));
        app.spawn((
            OccluderShape::from(Rectangle::new(0.5, 64.)),
            SightHeight(1.1),
            at(5.25, -32.),
        ));
        let other = app
            .spawn((OccluderShape::from(Rectangle::new(0.5, length)), at(x + 0.25, length / 2.)));
        other_top.map(|top| app.entity(other).insert(SightHeight(top)).id());
        app.update();
        for point in (-40..=40i8).map(|it| vec2(6., f32::from(it) / 1000.)) {
            let ask = move |sight: LineOfSight| {
                sight.is_clear_with(Vec2::ZERO, point, SightFilter::default().with_heights(1.7, 0.))
            };
            let is_clear = app.world_mut().run_system_once(ask).unwrap();
            assert!(!is_clear && !app.region(guard).contains(point), "{other_top:?}, {x}: {point}");
        }
    }
}

#[test]
fn the_cells_of_a_low_wall_are_listed_and_a_light_with_depth_lights_its_top() {
    let mut app = full_app();
    let grid =
        app.spawn((OccluderGrid::from_fn(uvec2(9, 1), Vec2::ONE, |it| it.x == 2), SightHeight(1.)));
    let light = app.spawn((SightLight::default().with_falloff(0.), SightHeight(2.), at(0.5, 0.5)));
    for (depth, level) in [(0., 0.), (0.1, 1.)] {
        app.entity(light).insert(WallDepth(depth));
        app.update();
        assert_eq!(
            crate::light::colors_at(&mut app, vec![vec2(2.6, 0.5), vec2(3.5, 0.5)]),
            [Vec3::splat(level), Vec3::ZERO]
        );
    }
    let region = app.region(light).clone();
    let ask = move |sight: LineOfSight| {
        sight.cells_in_view(&region, grid).iter().map(|it| it.x).collect::<Vec<_>>()
    };
    assert_eq!(app.world_mut().run_system_once(ask).unwrap(), [0, 1, 2, 5, 6, 7, 8]);
}

#[test]
fn a_short_soft_shadow_is_the_same_on_both_sides_and_a_wall_of_no_height_casts_none() {
    let mut app = full_app();
    let wall = app.spawn((screen(), SightHeight(2.)));
    let light =
        app.spawn((SightLight::default().with_falloff(0.).with_source_radius(1.), SightHeight(4.)));
    app.update();
    let colors = crate::light::colors_at(&mut app, vec![vec2(10., 10.), vec2(10., -10.)]);
    assert!(colors.iter().all(|it| (it.x - 0.75).abs() < 0.01), "{colors:?}");
    app.entity(wall).insert(SightHeight(0.));
    app.entity(light).remove::<SightHeight>();
    app.update();
    assert_eq!(crate::light::colors_at(&mut app, vec![vec2(10., 0.)]), [Vec3::ONE]);
}
