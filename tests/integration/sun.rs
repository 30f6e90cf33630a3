//! Sunlight, with no renderer.

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::{harness::*, light::colors_at, partial::oracle::Scene};

fn levels<const N: usize>(app: &mut App, xs: [f32; N]) -> [f32; N] {
    app.update();
    let colors = colors_at(app, xs.map(|x| vec2(x, 0.)).to_vec());
    std::array::from_fn(|at| colors[at].x)
}

fn eastward() -> Sunlight {
    Sunlight { direction: Dir2::X, softness: 0., ..default() }
}

#[test]
fn a_low_wall_casts_a_short_shadow_which_is_long_at_sunset() {
    let mut app = full_app();
    let (sun, wall) = (app.spawn(eastward()), app.spawn((square(2.), at(0., 0.))));
    assert_eq!(levels(&mut app, [-2., 0., 2., 1e4]), [1., 0., 0., 0.]);
    app.edit::<Sunlight>(sun).shadow_length = 5.;
    assert_eq!(levels(&mut app, [0., 1.1, 5.9, 6.1]), [1., 0., 0., 1.]);
    app.entity(wall).insert(SightHeight(2.));
    assert_eq!(levels(&mut app, [0., 1.1, 2.9, 3.1]), [1., 0., 0., 1.]);
    *app.edit(sun) = Sunlight { elevation: 0.1f32.atan(), ..eastward() };
    assert_eq!(levels(&mut app, [0., 1.1, 20.9, 21.1]), [1., 0., 0., 1.]);
}

#[test]
fn the_tops_of_separate_tiles_are_lit_unless_something_higher_shades_them() {
    let mut app = full_app();
    app.spawn(eastward());
    for x in 0..4u8 {
        app.spawn((square(0.32), SightHeight(1.), at(f32::from(x) * 0.32, 0.)));
    }
    assert_eq!(levels(&mut app, [0., 0.2, 0.5, 1., 1.2]), [1., 1., 1., 1., 0.]);
    app.spawn((square(0.5), SightHeight(1.9), at(-0.75, 0.)));
    assert_eq!(levels(&mut app, [0., 0.2, 0.5, 1., 1.2]), [0., 0., 1., 1., 0.]);
}

#[test]
fn sunlight_on_open_ground_agrees_with_an_oracle_in_three_dimensions() {
    let mut counts = [0; 3];
    for seed in 0..crate::seeds(40) {
        let (mut app, mut rng) = (full_app(), Rng::with_seed(seed));
        let scene = Scene::random(&mut rng, [0.32, 1., 16.][seed as usize % 3]);
        scene.spawn(&mut app);
        let sun = Sunlight {
            direction: Rot2::radians(rng.f32() * 7.) * Dir2::X,
            elevation: 0.1 + rng.f32(),
            ..eastward()
        };
        app.spawn(sun);
        app.update();
        let toward = (-*sun.direction).extend(sun.elevation.tan()) * 99. * scene.tile;
        let points: Vec<_> = (0..300).map(|_| scene.random_point(&mut rng).xy()).collect();
        for (point, color) in points.iter().zip(colors_at(&mut app, points.clone())) {
            let point = point.extend(0.);
            let is_open = scene.share(point, point + Vec3::X * 1e-3 * scene.tile) != Vec3::ZERO;
            if let Some(share) = scene.steady_share(point + toward, point, 1e-2).filter(|_| is_open)
            {
                assert!(
                    color.abs_diff_eq(share, 1e-4),
                    "seed {seed}: {color} for {share} at {point}"
                );
                counts[usize::from(share != Vec3::ZERO) + usize::from(share == Vec3::ONE)] += 1;
            }
        }
    }
    assert!(counts.iter().all(|count| *count > 500), "{counts:?}");
}

#[test]
fn a_guard_who_needs_light_sees_a_thief_in_the_sun_and_not_in_the_shade() {
    let mut app = full_app();
    let (sun, guard) =
        (app.spawn(eastward()), app.spawn((Viewer::default(), NeedsLight(0.5), at(0., 9.))));
    let thief = app.spawn((SightTarget::circle(0.5), square(1.), at(0., 0.)));
    let wall = app.spawn((square(2.), at(-50., 5.)));
    let next = |app: &mut App| {
        app.update();
        app.sees(guard, thief)
    };
    assert!(next(&mut app));
    *app.edit(wall) = at(-50., 0.);
    assert!(!next(&mut app));
    app.edit::<Sunlight>(sun).direction = Dir2::NEG_X;
    assert!(next(&mut app));
    app.entity(sun).despawn();
    assert!(!next(&mut app));
}
