//! Soft shadows, the sun, and the shadows of walls that only partly block.

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use super::{
    light::{AMBIENT, expected, lit_studio},
    studio::Studio,
};
use crate::{harness::*, light::colors_at, partial::oracle::Scene, soft_light::sampled_shares};

/// A white floor under a camera with no ambient light.
fn dark_studio() -> Studio {
    let mut studio = Studio::new(SightLightPlugin);
    let camera = studio.camera;
    studio.entity(camera).insert(CameraLighting::from(Color::BLACK));
    studio.spawn_floor(1.);
    studio
}

/// The greatest and the mean difference in red between some of the pixels and what is expected of them.
fn errors(
    studio: &mut Studio,
    cameras: &[Entity],
    step: u32,
    expected: impl Fn(&mut App, Vec<Vec2>) -> Vec<Vec3>,
) -> [f32; 2] {
    let picture = studio.shoot();
    let pixels = cameras
        .iter()
        .flat_map(|it| studio.pixels(*it))
        .filter(|(pixel, _)| pixel % step == UVec2::ZERO);
    let (pixels, points): (Vec<_>, Vec<_>) = pixels.unzip();
    let error = |(pixel, color): (&UVec2, Vec3)| {
        (picture.at(*pixel) - color.min(Vec3::ONE)).abs().max_element()
    };
    let errors: Vec<_> = pixels.iter().zip(expected(studio, points)).map(error).collect();
    [errors.iter().copied().fold(0., f32::max), errors.iter().sum::<f32>() / errors.len() as f32]
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn each_pixel_shows_the_share_of_the_source_that_it_sees() {
    let poles = (-4..=4i8).map(|it| (Circle::new(3.).into(), at(-20.3, f32::from(it) * 17.)));
    let door = [-1., 1.].map(|side| (Rectangle::new(8., 200.).into(), at(-20.3, side * 112.2)));
    let scenes: [Vec<(OccluderShape, _)>; 3] =
        [vec![(square(30.), at(-10.3, 8.2))], poles.collect(), door.into()];
    for (index, scene) in scenes.into_iter().enumerate() {
        let (mut studio, eye) = (dark_studio(), vec2(-80., 3.));
        studio.world_mut().spawn_batch(scene);
        let light = studio.spawn((Viewer::default().with_range(400.), at_point(eye)));
        for radius in [8., 30.] {
            studio
                .entity(light)
                .insert(SightLight::default().with_falloff(0.).with_source_radius(radius));
            studio.warm_up();
            let (camera, sampled) = (studio.camera, |app: &mut App, points| {
                sampled_shares(app, (eye, radius), points).into_iter().map(Vec3::splat).collect()
            });
            let [most, mean] = errors(&mut studio, &[camera], 3, sampled);
            println!("scene {index}, radius {radius}: most {most}, mean {mean}");
            assert!(most < 0.1 && mean < 0.02, "scene {index}, radius {radius}: {most}, {mean}");
        }
    }
}

/// Checks the pixels that are not right on the edge of a hard shadow against the level of light.
fn assert_near_level(studio: &mut Studio, name: &str, cameras: &[Entity]) {
    let picture = studio.shoot();
    let pixels = cameras
        .iter()
        .flat_map(|it| studio.pixels(*it))
        .filter(|(pixel, _)| pixel % 3 == UVec2::ZERO);
    let (pixels, points): (Vec<_>, Vec<_>) = pixels.unzip();
    let levels = super::pixels::steady(
        points.clone(),
        1.5,
        |it| colors_at(studio, it),
        |a, b| a.abs_diff_eq(b, 0.3),
    );
    assert!(levels.iter().flatten().count() > levels.len() / 2, "{name}");
    for ((pixel, point), level) in pixels.into_iter().zip(points).zip(levels) {
        let found = picture.at(pixel);
        assert!(
            level.is_none_or(|it| found.abs_diff_eq(it.min(Vec3::ONE), 0.07)),
            "{name}: {found} for {level:?} at {point}"
        );
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn soft_lights_among_many_walls_are_as_the_cpu_says() {
    let (mut studio, mut rng) = (dark_studio(), Rng::with_seed(1));
    let cave = OccluderGrid::from_fn(UVec2::splat(24), Vec2::splat(16.), |it| {
        it.chebyshev_distance(uvec2(12, 12)) > 1 && rng.u8(..6) == 0
    });
    studio.spawn((cave, at(-192., -192.)));
    let soft = |color: LinearRgba| SightLight::from(color).with_falloff(0.5).with_source_radius(9.);
    studio.spawn((soft(LinearRgba::RED), WallDepth(10.), WallFade(0.7), at(3., 5.)));
    studio.spawn((
        soft(LinearRgba::GREEN).with_edge_fade(0.2),
        Viewer::default().with_field_of_view(2.).with_range(200.).with_near_range(40.),
        at(9., 14.),
    ));
    studio.spawn((
        soft(LinearRgba::BLUE).with_falloff(0.),
        Viewer::default().with_bounds(Rect::new(-90., -70., 99., 80.)),
        at(20., 1.),
    ));
    studio.for_each_setup((), assert_near_level);
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_soft_shadow_does_not_jump_as_its_light_crosses_the_line_of_a_wall() {
    let mut studio = dark_studio();
    studio.spawn((OccluderShape::from(Rectangle::new(80., 30.)), at(-20., -15.)));
    let light = studio.spawn(SightLight::default().with_source_radius(6.));
    studio.warm_up();
    let [before, after] = [0.05, -0.05].map(|y| {
        *studio.edit(light) = at(-100., y);
        studio.shoot()
    });
    for (pixel, point) in studio.pixels(studio.camera) {
        let [before, after] = [&before, &after].map(|it| it.at(pixel).x);
        assert!((before - after).abs() < 0.03, "from {before} to {after} at {point}");
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_short_shadow_and_two_panes_of_glass_are_as_the_cpu_says() {
    let mut studio = lit_studio();
    studio.spawn((
        SightLight::default().with_falloff(0.),
        Viewer::default(),
        SightHeight(50.),
        at(-20., 0.),
    ));
    studio.spawn((square(24.), SightHeight(20.), at(-60., 30.)));
    let glass = |r, g, b| Translucent::Glass(LinearRgba::rgb(r, g, b).into());
    studio.spawn((OccluderShape::polyline([vec2(10., -40.), vec2(10., 20.)]), glass(1., 0.5, 0.2)));
    for y in [-20., 0., 20., 40.] {
        studio.spawn((square(20.), glass(0.3, 0.9, 0.8), at(50., y)));
    }
    studio.for_each_setup(CameraLighting::from(AMBIENT), |studio, name, cameras| {
        assert!(studio.assert_pixels(name, cameras, expected) > 10_000);
    });
    let colors = colors_at(&mut studio, vec![vec2(-80., 45.), vec2(-120., 75.), vec2(90., 22.)]);
    assert!(
        colors[..2] == [Vec3::ZERO, Vec3::ONE]
            && colors[2].abs_diff_eq(vec3(0.3, 0.45, 0.16), 1e-5),
        "{colors:?}"
    );
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn lamps_and_the_sun_among_every_kind_of_partial_wall_are_as_the_cpu_says() {
    for seed in 0..crate::seeds(4) {
        let (mut studio, mut rng) = (dark_studio(), Rng::with_seed(seed));
        let (scene, camera) = (Scene::random(&mut rng, 12.8), studio.camera);
        scene.spawn(&mut studio);
        *studio.edit(camera) = at(128., 128.);
        let eye = scene.random_eye(&mut rng);
        let light = studio.spawn((
            Viewer::default().with_range(400.),
            SightHeight(eye.z),
            at_point(eye.xy()),
        ));
        for (radius, depth) in [(0., 0.), (6., 0.), (0., 0.01)] {
            studio.entity(light).insert(WallDepth(depth));
            studio
                .entity(light)
                .insert(SightLight::default().with_falloff(0.).with_source_radius(radius));
            studio.warm_up();
            assert_near_level(
                &mut studio,
                &format!("seed {seed}, radius {radius}, depth {depth}"),
                &[camera],
            );
        }
        studio.entity(light).despawn();
        let shadow_length = [f32::INFINITY, 50.][seed as usize % 2];
        studio.spawn(Sunlight {
            direction: Rot2::radians(rng.f32() * 7.) * Dir2::X,
            elevation: 0.2 + rng.f32(),
            shadow_length,
            ..default()
        });
        studio.warm_up();
        assert_near_level(&mut studio, &format!("seed {seed}, sun"), &[camera]);
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn the_sun_is_as_the_cpu_says_with_shadows_from_off_the_screen() {
    for shadow_length in [f32::INFINITY, 60.] {
        let (mut studio, mut rng) = (dark_studio(), Rng::with_seed(1));
        for _ in 0..30 {
            studio.spawn((square(18.), at(rng.f32() * 700. - 350., rng.f32() * 700. - 350.)));
        }
        studio.spawn(Sunlight { shadow_length, softness: 0.05, ..default() });
        studio.for_each_setup((), assert_near_level);
    }
}
