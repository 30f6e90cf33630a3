//! How much of a target is seen, and how much light is on it.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::harness::*;

pub fn next_exposure(app: &mut App, viewer: Entity, target: Entity) -> f32 {
    app.update();
    app.world_mut().run_system_once(move |exposure: Exposure| exposure.of(viewer, target)).unwrap()
}

#[test]
fn exposure_is_within_a_hundredth_of_dense_sampling_and_above_zero_just_when_spotted() {
    const SAMPLES: u32 = 20_000;
    let mut partial = 0;
    for seed in 0..crate::seeds(300) {
        let (mut app, mut rng, unit) =
            (app(), Rng::with_seed(seed), [0.32, 1., 150.][seed as usize % 3]);
        let mut point = |size: f32| (vec2(rng.f32(), rng.f32()) - 0.5) * size * unit;
        for count in 0..seed % 7 {
            let (middle, arms) = (point(14.), [point(5.), point(5.)]);
            match count % 3 {
                0 => {
                    app.spawn(OccluderShape::polyline([middle + arms[0], middle, middle + arms[1]]))
                }
                1 => app.spawn((OccluderShape::from(Circle::new(0.4 * unit)), at_point(middle))),
                _ => app.spawn((square(0.8 * unit), at_point(middle))),
            };
        }
        let (eye, origin) = (point(16.), point(4.));
        let mut eyes = Viewer::default().with_facing(Dir2::new(origin + point(6.) - eye).unwrap());
        eyes.range = if rng.bool() {
            f32::INFINITY
        } else {
            eye.distance(origin) + (rng.f32() * 4. - 1.) * unit
        };
        eyes.range = eyes.range.abs();
        eyes.field_of_view = 0.2 + rng.f32() * rng.f32() * 12.;
        eyes.near_range = if rng.bool() { 0. } else { rng.f32() * 8. * unit };
        eyes.bounds =
            (rng.u8(..5) == 0).then(|| Rect::from_corners(eye, origin).inflate(0.5 * unit));
        let viewer = app.spawn((eyes.clone(), at_point(eye)));

        // A frame with a hole off its middle.
        let frame =
            square(2.).with_path([vec2(0.2, 0.2), vec2(0.8, 0.2), vec2(0.8, 0.8), vec2(0.2, 0.8)]);
        let (shape, holds): (_, fn(Vec2) -> bool) = match rng.u8(..3) {
            0 => (SightTarget::circle(1.), |it| it.length() < 1.),
            1 => (SightTarget::rectangle(2., 1.), |it| it.y.abs() < 0.5),
            _ => (SightTarget::outline(), |it| (it - 0.5).abs().max_element() > 0.3),
        };
        let scale = [vec3(1., 1., 1.), vec3(-1.5, 0.7, 1.)][rng.usize(..2)] * unit;
        let place = turned(rng.f32() * 7.).with_translation(origin.extend(0.)).with_scale(scale);
        let target = app.spawn((shape, place));
        if shape == SightTarget::outline() || rng.bool() {
            app.entity(target).insert(frame);
        }
        let exposure = next_exposure(&mut app, viewer, target);
        assert_eq!(exposure > 0., app.sees(viewer, target), "seed {seed}");

        let sample = move |sight: LineOfSight| {
            let body = [target];
            let is_clear = |from, to| {
                sight.is_clear_with(from, to, SightFilter::default().with_ignored(&body))
            };
            // Which way is out of a solid that the origin is buried in, no line can tell.
            let around = sight.region_with(
                &bevy_visibility_2d::geometry::View::from_point(origin),
                SightFilter::default().with_ignored(&body),
            );
            if !around.is_open() {
                return None;
            }
            // Points of a Fibonacci lattice, which lines up with no edge.
            let lattice = (0..SAMPLES).map(|it| {
                vec2(
                    it as f32 / SAMPLES as f32,
                    (f64::from(it) * 0.618_033_988_749_895).fract() as f32,
                )
            });
            let points = lattice.map(|it| it * 2. - 1.).filter(|it| holds(*it));
            let points: Vec<_> = points
                .map(|it| place.transform_point(it.extend(0.)).xy())
                .filter(|it| is_clear(origin, *it))
                .collect();
            let is_in_view = |point: Vec2| {
                let is_ahead =
                    eyes.facing.unwrap().angle_to(point - eye).abs() <= eyes.field_of_view / 2.;
                eye.distance(point)
                    <= if is_ahead { eyes.range } else { eyes.near_range.min(eyes.range) }
                    && eyes.bounds.is_none_or(|bounds| bounds.contains(point))
            };
            Some(
                points.iter().filter(|it| is_in_view(**it) && is_clear(eye, **it)).count() as f32
                    / points.len() as f32,
            )
        };
        if let Some(sampled) = app.world_mut().run_system_once(sample).unwrap() {
            assert!((exposure - sampled).abs() < 0.01, "seed {seed}: {exposure} for {sampled}");
            assert!(sampled == 0. || exposure > 0., "seed {seed}");
            partial += usize::from((0.02..0.98).contains(&sampled));
        }
    }
    assert!(partial > 80, "{partial}");
}

#[test]
fn a_point_shows_whole_a_thin_outline_by_its_length_and_a_guard_has_his_best_eyes_share() {
    let mut app = app();
    app.spawn(OccluderShape::polyline([vec2(5., 0.), vec2(5., 9.)]));
    let guard = app.spawn((
        Transform::default(),
        children![Viewer::default(), (Viewer::default(), at(0., 5.))],
    ));
    let rope =
        app.spawn((SightTarget::outline(), OccluderShape::polyline([vec2(9., -1.), vec2(9., 3.)])));
    assert_near(next_exposure(&mut app, guard, rope), 0.25, 1e-3);
    for (y, share) in [(-1., 1.), (1., 0.)] {
        let (coin, stone) = (
            app.spawn((SightTarget::default(), at(8., y))),
            app.spawn((square(0.5), at(7., y * 3.))),
        );
        assert_eq!([coin, stone].map(|it| next_exposure(&mut app, guard, it)), [share; 2]);
    }
    app.entity(rope).insert(SightSpace(1));
    assert_eq!(next_exposure(&mut app, guard, rope), 0.);
    assert_eq!(next_exposure(&mut app, guard, Entity::PLACEHOLDER), 0.);
}

#[test]
fn a_viewer_needs_just_the_light_that_is_on_a_target() {
    for seed in 0..crate::seeds(60) {
        let (mut app, mut rng) = (full_app(), Rng::with_seed(seed));
        let mut place = || at(rng.f32() * 12. - 6., rng.f32() * 12. - 6.);
        for _ in 0..4 {
            app.spawn((
                SightLight::from(Color::srgb(1., 0.6, 0.3)),
                Viewer::default().with_range(9.),
                place(),
            ));
            app.spawn((square(1.), OccluderLayers(1), place()));
        }
        app.spawn(SightAmbient(LinearRgba::gray(seed as f32 / 600.).into()));
        let thief = app.spawn((SightTarget::circle(0.5), square(0.6), place()));
        app.update();
        let level =
            app.world_mut().run_system_once(move |it: Lighting| it.level_on(thief)).unwrap();
        let guards = [level, level.next_up()].map(|least| {
            app.spawn((Viewer::default().with_layers(2), NeedsLight(least), at(20., 0.)))
        });
        app.update();
        assert_eq!(guards.map(|guard| app.sees(guard, thief)), [true, false], "seed {seed}");
    }
}

#[test]
fn a_body_does_not_shade_its_owner_and_ambient_light_and_darkvision_count() {
    let mut app = full_app();
    let lamp =
        app.spawn((SightLight::default().with_falloff(1.), Viewer::default().with_range(10.)));
    let thief = app.spawn((SightTarget::default(), square(1.), at(5., 0.)));
    let guard = app.spawn((Viewer::default(), NeedsLight(0.3), Darkvision(4.), at(5., 5.)));
    let next = |app: &mut App| {
        app.update();
        let ask = move |it: Lighting| {
            [it.level_on(thief), it.level_at(vec2(5., 0.))].map(|level| (level * 100.).round())
        };
        (app.world_mut().run_system_once(ask).unwrap(), app.sees(guard, thief))
    };
    assert_eq!(next(&mut app), ([50., 0.], true));
    app.entity(lamp).despawn();
    assert_eq!(next(&mut app), ([0., 0.], false));
    let moon = app.spawn(SightAmbient(LinearRgba::gray(0.4).into()));
    assert_eq!(next(&mut app), ([40., 40.], true));
    app.entity(moon).insert(SightSpace(1));
    assert_eq!(next(&mut app), ([0., 0.], false));
    app.edit::<Darkvision>(guard).0 = 5.;
    assert_eq!(next(&mut app), ([0., 0.], true));
}
