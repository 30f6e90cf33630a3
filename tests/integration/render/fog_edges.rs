//! Where the fog meets light, walls and time.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use super::{
    pixels::{away_from_edges, steady},
    studio::Studio,
};
use crate::{fog::states_at, harness::*, partial::oracle::Scene};

const SHARP: FogViewer = FogViewer { range_fade: 0., edge_fade: 0., source_radius: 0. };

/// A white floor. What is explored is half as bright, and what is unknown is black.
fn studio() -> (Studio, CameraFog) {
    let mut studio = Studio::new((SightLightPlugin, FogOfWarPlugin));
    studio.spawn_floor(1.);
    (studio, CameraFog::default().with_colors(Color::BLACK.with_alpha(0.5), Color::BLACK))
}

fn colors_of_states(app: &mut App, points: Vec<Vec2>) -> Vec<Option<Vec3>> {
    let states = steady(points, 6., |points| states_at(app, SightTeam(0), points), |a, b| a == b);
    states.into_iter().map(|state| Some(Vec3::splat(state? as u8 as f32 / 2.))).collect()
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn no_light_shows_from_behind_a_thin_wall_even_on_explored_ground() {
    for (radius, scale) in [(0., 1.), (9., 1.), (0., 0.25)] {
        let (mut studio, fog) = studio();
        studio
            .world_mut()
            .resource_mut::<FogMemory>()
            .reveal(SightTeam(0), Rect::new(-500., -500., 500., 500.));
        studio.spawn(OccluderShape::polyline([vec2(-200., -640.), vec2(200., 640.)]));
        studio.spawn((SightLight::default().with_source_radius(radius), at(60., 0.)));
        studio.spawn((FogViewer::default(), Viewer::default().with_range(400.), at(-60., 0.)));
        let settings = (fog, CameraLighting::from(Color::BLACK), LightPixels { scale, bands: 0 });
        studio.for_each_setup(settings, |studio, name, cameras| {
            let picture = studio.shoot();
            let lit = cameras
                .iter()
                .flat_map(|it| studio.pixels(*it))
                .filter(|it| picture.at(it.0) != Vec3::ZERO);
            assert_eq!(lit.count(), 0, "{name}, radius {radius}, scale {scale}");
        });
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn by_default_the_faces_of_walls_show_and_memory_meets_them_but_nothing_behind_them_does() {
    for unit in [1., 0.01] {
        let (mut studio, fog) = studio();
        let (camera, rock) = (studio.camera, Rect::new(40., -300., 80., 300.));
        studio.entity(camera).insert((fog, Transform::from_scale(vec3(unit, unit, 1.))));
        // A wall of separate tiles, one that is thinner than a face, and one with no thickness.
        (-8..8i8).for_each(|it| {
            _ = studio.spawn((square(40. * unit), at(60. * unit, f32::from(it) * 40. * unit)))
        });
        studio.spawn((
            OccluderShape::from(Rectangle::new(1. * unit, 900. * unit)),
            at(-60.5 * unit, 0.),
        ));
        studio.spawn(OccluderShape::polyline([vec2(-99., 90.) * unit, vec2(99., 90.) * unit]));
        let scout = studio.spawn((SHARP, Viewer::default().with_range(200. * unit)));
        studio.warm_up();
        for level in [1., 0.5] {
            let expected = |point: Vec2| match point / unit {
                it if it.y > 95.
                    || it.x < -61.5
                    || it.x > rock.min.x + 5.
                    || (it.y > 90.6 && it.x.abs() < 39.) =>
                {
                    Some(Vec3::ZERO)
                }
                it if it.y < 89.4
                    && it.x > -59.4
                    && it.x < rock.min.x + 2.6
                    && (it.x - rock.min.x).abs() > 0.4 =>
                {
                    Some(Vec3::splat(level))
                }
                _ => None,
            };
            assert!(studio.assert_each_pixel("faces", &[camera], expected) > 15_000);
            *studio.edit(scout) = at(9e3 * unit, 0.);
        }
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn fog_lifts_and_returns_over_its_set_times_and_keeps_its_place_as_the_camera_pans() {
    let (mut studio, fog) = studio();
    let (camera, step) = (studio.camera, Duration::from_millis(100));
    let pause =
        |app: &mut App| _ = app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    studio
        .insert_resource(FogMemory::OFF)
        .entity(camera)
        .insert((fog, FogTransition { lifting: 4 * step, returning: 8 * step }));
    studio.warm_up();
    let area = Rect::new(-40., -30., 50., 60.);
    let scout = studio.spawn((SHARP, Viewer::default().with_bounds(area)));
    for (index, level) in [0.25, 0.5, 0.75, 1., 1., 0.875, 0.75, 0.625].into_iter().enumerate() {
        (index == 5).then(|| studio.entity(scout).despawn());
        studio.insert_resource(TimeUpdateStrategy::ManualDuration(step)).update();
        pause(&mut studio);
        for _ in 0..10 {
            studio.edit::<Transform>(camera).translation += vec3(0.3, -0.2, 0.);
            studio.update();
        }
        let expected = |point| {
            Some(Vec3::splat(
                level * f32::from(away_from_edges(point, 2., |it| area.contains(it))?),
            ))
        };
        assert!(studio.assert_each_pixel("transition", &[camera], expected) > 15_000);
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_viewer_that_needs_light_lifts_the_fog_where_the_cpu_says() {
    let (mut studio, fog) = studio();
    studio.spawn(OccluderShape::polyline([vec2(30., -20.), vec2(30., 40.)]));
    studio.spawn((SHARP, FogNeedsLight, Darkvision(25.), Viewer::default().with_range(300.)));
    let lamp = studio.spawn((
        SightLight::default().with_falloff(0.),
        Viewer::default().with_range(50.),
        at(-60., -50.),
    ));
    studio.update();
    *studio.edit(lamp) = at(50., 50.);
    studio.for_each_setup(fog, |studio, name, cameras| {
        assert!(studio.assert_pixels(name, cameras, colors_of_states) > 10_000);
    });
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn fog_among_partial_walls_is_as_the_cpu_says() {
    for seed in 0..crate::seeds(3) {
        let ((mut studio, fog), mut rng) = (studio(), Rng::with_seed(seed));
        let (scene, camera) = (Scene::random(&mut rng, 12.8), studio.camera);
        scene.spawn(&mut studio);
        let eye = scene.random_eye(&mut rng);
        studio.insert_resource(FogMemory::OFF).entity(camera).insert((fog, at(128., 128.)));
        studio.spawn((
            SHARP,
            Viewer::default().with_range(400.),
            WallDepth(0.),
            SightHeight(eye.z),
            at_point(eye.xy()),
        ));
        studio.warm_up();
        let expected = |app: &mut App, points| {
            let states =
                steady(points, 1., |points| states_at(app, SightTeam(0), points), |a, b| a == b);
            states
                .into_iter()
                .map(|state| Some(Vec3::splat((state? == FogState::Seen).into())))
                .collect()
        };
        assert!(studio.assert_pixels(&format!("seed {seed}"), &[camera], expected) > 12_000);
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn no_face_shows_of_a_body_that_leans_on_the_back_of_a_door_and_no_light_in_the_door() {
    for thickness in [0., 1., 3.] {
        let (mut studio, fog) = studio();
        let camera = studio.camera;
        studio.entity(camera).insert((fog, CameraLighting::from(LinearRgba::BLUE)));
        studio
            .spawn((OccluderShape::from(Rectangle::new(thickness, 900.)), at(thickness / 2., 0.)));
        studio.spawn((OccluderShape::from(Circle::new(9.)), at(thickness + 9.01, 0.)));
        studio.spawn((SightLight::from(LinearRgba::RED), WallDepth(9.), at(30., 40.)));
        studio.spawn((FogViewer::default(), Viewer::default().with_range(900.), at(-40., 0.)));
        studio.warm_up();
        let picture = studio.shoot();
        for (pixel, point) in studio.pixels(camera) {
            let color = picture.at(pixel);
            assert!(
                color.x == 0. && (color.z == 0. || point.x < thickness),
                "{thickness}: {color} at {point}"
            );
        }
    }
}
