//! Soft shadows, and the other things that a light can be, with no renderer.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::{harness::*, light::colors_at};

/// The share of 400 points spread over a disc that each point has a clear line to.
pub fn sampled_shares(app: &mut App, (eye, radius): (Vec2, f32), points: Vec<Vec2>) -> Vec<f32> {
    let sample = |it: u16| {
        eye + Vec2::from_angle(f32::from(it) * 2.399_963)
            * radius
            * ((f32::from(it) + 0.5) / 400.).sqrt()
    };
    let samples: Vec<_> = (0..400).map(sample).collect();
    let everywhere = Rect::from_center_size(eye, Vec2::splat(1e6));
    let ask = move |sight: LineOfSight| sight.walls_in(everywhere);
    let walls = app.world_mut().run_system_once(ask).unwrap();
    let parts = |[a, b]: [Vec2; 2], ends: [Vec2; 2]| {
        let [a, b, c, d] = [a, b, ends[0], ends[1]].map(|it| it.as_dvec2());
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) <= 0.
    };
    let share = |point: Vec2| {
        let aside = |end: Vec2| (point - eye).normalize().perp_dot(end - eye);
        let is_near = |ends: &[Vec2; 2]| {
            let [a, b] = ends.map(aside);
            a.min(b) <= radius && a.max(b) >= -radius
        };
        let near: Vec<_> = walls.iter().map(|wall| wall.segment.vertices).filter(is_near).collect();
        let is_clear = |from: &&Vec2| {
            !near.iter().any(|wall| parts(*wall, [**from, point]) && parts([**from, point], *wall))
        };
        samples.iter().filter(is_clear).count() as f32 / 400.
    };
    points.into_iter().map(share).collect()
}

fn soft(radius: f32) -> (SightLight, Viewer) {
    (
        SightLight::default().with_falloff(0.).with_source_radius(radius),
        Viewer::default().with_range(1e3),
    )
}

#[test]
fn the_level_is_the_share_of_the_source_that_a_point_sees() {
    let mut partly = 0;
    for seed in 0..crate::seeds(12) {
        let (mut app, mut rng, tile) =
            (full_app(), Rng::with_seed(seed), [0.32, 1., 16.][seed as usize % 3]);
        for _ in 0..14 {
            let shapes = [
                square(tile),
                Circle::new(0.3 * tile).into(),
                OccluderShape::polyline([Vec2::X * -tile, Vec2::X * tile]),
            ];
            let place = Vec2::from_angle(rng.f32() * 7.) * (3.1 + 6. * rng.f32()) * tile;
            app.spawn((
                shapes[rng.usize(..3)].clone(),
                turned(rng.f32() * 7.).with_translation(place.extend(0.)),
            ));
        }
        let radius = (0.1 + 1.9 * rng.f32()) * tile;
        app.spawn(soft(radius));
        app.update();
        let points: Vec<_> =
            (0..250).map(|_| (vec2(rng.f32(), rng.f32()) * 24. - 12.) * tile).collect();
        let expected = sampled_shares(&mut app, (Vec2::ZERO, radius), points.clone());
        for ((point, color), expected) in
            points.iter().zip(colors_at(&mut app, points.clone())).zip(expected)
        {
            assert!(
                (color.x - expected).abs() < 0.04,
                "seed {seed}: {color} for {expected} at {point}"
            );
            partly += usize::from((0.05..0.95).contains(&expected));
        }
    }
    assert!(partly > 500, "{partly}");
}

#[test]
fn a_source_shrinks_so_as_not_to_reach_through_a_wall() {
    let mut app = full_app();
    app.spawn(screen());
    let light = app.spawn(soft(4.));
    for x in [0., 3., 4.9, 4.99999] {
        *app.edit(light) = at(x, 0.);
        app.update();
        assert_eq!(
            colors_at(&mut app, vec![vec2(5.1, 0.), vec2(9., 1.), vec2(-3., 0.)]),
            [Vec3::ZERO, Vec3::ZERO, Vec3::ONE],
            "{x}"
        );
    }
}

#[test]
fn a_guard_who_needs_light_follows_a_wall_that_only_the_rim_of_the_source_sees() {
    let mut app = full_app();
    app.spawn((soft(2.), at(0., 0.)));
    app.spawn(screen());
    let guard = app.spawn((Viewer::default(), NeedsLight(0.1), at(20., 0.)));
    let thief = app.spawn((SightTarget::default(), at(10., 9.5)));
    app.update();
    assert!(app.sees(guard, thief));
    app.spawn(OccluderShape::polyline([vec2(9., 8.), vec2(9., 8.99)]));
    app.update();
    assert!(!app.sees(guard, thief));
}

#[test]
fn a_light_of_negative_intensity_takes_from_the_others_down_to_black() {
    let mut app = full_app();
    app.spawn(SightAmbient(LinearRgba::rgb(1., 0.5, 0.25).into()));
    app.spawn((
        SightLight::default().with_falloff(0.).with_intensity(-0.5),
        Viewer::default().with_range(5.),
    ));
    app.update();
    assert_eq!(
        colors_at(&mut app, vec![Vec2::X, Vec2::X * 6.]),
        [vec3(0.5, 0., 0.), vec3(1., 0.5, 0.25)]
    );
}

#[test]
#[cfg(feature = "render")]
fn a_light_that_the_game_hides_is_out_but_not_one_that_is_only_unseen() {
    let mut app = full_app();
    let carrier =
        app.spawn((Visibility::Inherited, Transform::default(), HideWhenUnseen(SightTeam(4))));
    let light = app.spawn((soft(0.), ChildOf(carrier)));
    for (outer, inner, level) in [
        (Visibility::Inherited, Visibility::Inherited, 1.),
        (Visibility::Hidden, Visibility::Inherited, 0.),
        (Visibility::Hidden, Visibility::Visible, 1.),
        (Visibility::Visible, Visibility::Hidden, 0.),
    ] {
        *app.edit(carrier) = outer;
        *app.edit(light) = inner;
        app.update();
        assert_eq!(colors_at(&mut app, vec![Vec2::X])[0].x, level, "{outer:?}, {inner:?}");
    }
}

#[test]
fn an_upright_blocks_by_its_footprint() {
    let mut app = full_app();
    app.spawn((soft(0.), at(-20., -30.)));
    let tree = app.spawn((Upright { foot: vec2(0., -30.), radius: 4. }, Transform::default()));
    let behind = |app: &mut App| {
        app.update();
        colors_at(app, vec![vec2(10., -30.), vec2(10., 15.)])
            .iter()
            .map(|it| it.x)
            .collect::<Vec<_>>()
    };
    assert_eq!(behind(&mut app), [0., 1.]);
    app.edit::<Upright>(tree).radius = 0.;
    assert_eq!(behind(&mut app), [1., 1.]);
}

#[test]
fn depth_fades_over_its_share_of_the_way_into_a_wall() {
    let mut app = full_app();
    app.spawn((soft(0.), WallDepth(4.), WallFade(0.5)));
    app.spawn((OccluderShape::from(Rectangle::new(10., 60.)), at(10., 0.)));
    app.update();
    for y in [0., 3., -11.] {
        let found = colors_at(&mut app, [4., 6.9, 8., 9.1].map(|x| vec2(x, y)).to_vec());
        assert!(
            Vec4::from_array(std::array::from_fn(|it| found[it].x))
                .abs_diff_eq(vec4(1., 1., 0.5, 0.), 1e-3),
            "{found:?}"
        );
    }
}
