//! A viewer's own facing, and its all-round range beside its cone.

use std::f32::consts::{PI, TAU};

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::harness::*;

#[test]
fn the_region_is_the_cone_together_with_the_disc_for_every_reader() {
    for seed in 0..crate::seeds(150) {
        let (mut app, mut rng) = (full_app(), Rng::with_seed(seed));
        app.insert_resource(FogMemory::new(0.1));
        let mut point = move || (vec2(rng.f32(), rng.f32()) - 0.5) * 16.;
        // With whole numbers, walls often meet the eye and the edges of its cone.
        let is_whole = seed % 2 == 0;
        let mut corner = || if is_whole { point().round() } else { point() };
        for _ in 0..8 {
            app.spawn((square(2.), at_point(corner())));
        }
        let (eye, facing) = (corner(), Dir2::new(corner()).unwrap_or(Dir2::Y));
        let opening = [1e-9, 0.7, PI / 2., PI, 5., TAU - 1e-6][seed as usize / 2 % 6];
        let (range, near) =
            ([7., f32::INFINITY][seed as usize % 5 / 4], [3., 2.5, 9.][seed as usize % 3]);
        let cone =
            Viewer::default().with_range(range).with_field_of_view(opening).with_facing(facing);
        let [both, cone, disc] = [
            cone.clone().with_near_range(near),
            cone,
            Viewer::default().with_range(near.min(range)),
        ]
        .map(|viewer| app.spawn((viewer, at_point(eye))));
        app.entity(both).insert((SightLight::default().with_falloff(0.), FogViewer::default()));
        app.update();

        let points: Vec<_> = (0..400).map(|_| eye + corner()).collect();
        let ask = move |regions: Query<&VisibleRegion>, lighting: Lighting, fog: FogOfWar| {
            let [both, cone, disc] = regions.get_many([both, cone, disc]).unwrap();
            for &point in &points {
                let is_seen = cone.contains(point) || disc.contains(point);
                let answers = [
                    both.contains(point),
                    lighting.level_at(point) > 0.9,
                    fog.state_at(default(), point) == FogState::Seen,
                ];
                assert_eq!(answers, [is_seen; 3], "seed {seed}: {point}");
                let circle = Circle::new(0.37);
                let overlaps =
                    cone.overlaps_circle(point, circle) || disc.overlaps_circle(point, circle);
                assert_eq!(both.overlaps_circle(point, circle), overlaps, "seed {seed}: {point}");
            }
            let outline = both.outline(1e3);
            let area = outline
                .iter()
                .zip(outline.iter().cycle().skip(1))
                .map(|(a, b)| (a - eye).perp_dot(b - eye) / 2.);
            if range.is_finite() {
                assert_near(area.sum(), both.area(), 0.003);
            }
        };
        app.world_mut().run_system_once(ask).unwrap();
    }
}

#[test]
fn a_facing_is_in_local_space_and_light_fades_within_each_range() {
    let mut app = full_app();
    let eyes = Viewer::default()
        .with_range(8.)
        .with_field_of_view(1.)
        .with_near_range(2.)
        .with_facing(Dir2::Y);
    let guard =
        app.spawn((eyes, SightLight::default().with_falloff(1.), WallDepth(9.), turned(PI / 2.)));
    assert_near(app.next_area(guard), 32. + 2. * (TAU - 1.), 1e-5);
    app.spawn((square(6.), at(4.5, 0.)));
    app.update();
    let reds =
        crate::light::colors_at(&mut app, [-6., -1., 1., 1.75, 2.5].map(|x| vec2(x, 0.)).to_vec());
    assert_eq!(reds.iter().map(|it| it.x).collect::<Vec<_>>(), [0.25, 0.875, 0.5, 0.125, 0.]);
}
