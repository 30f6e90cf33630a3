//! Fog that lifts only where there is light.

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::{fog::states_at, harness::*, light::colors_at};

#[test]
fn what_is_lit_or_near_is_seen_and_explored_and_nothing_else() {
    let mut counts = [0; 2];
    for seed in 0..crate::seeds(12) {
        let (mut app, mut rng, tile) =
            (full_app(), Rng::with_seed(seed), [0.32, 1., 16.][seed as usize % 3]);
        let mut place = || (vec2(rng.f32(), rng.f32()) * 20. - 10.) * tile;
        (0..6).for_each(|_| _ = app.spawn((square(tile), at_point(place()))));
        let viewer = app.spawn((
            FogNeedsLight,
            NeedsLight(0.2),
            Darkvision(2. * tile),
            Viewer::default().with_range(15. * tile),
        ));
        // The lights come after the viewer has looked round in the dark.
        app.update();
        (0..5).for_each(|_| {
            _ = app.spawn((
                SightLight::default(),
                Viewer::default().with_range(6. * tile),
                at_point(place()),
            ))
        });
        app.update();

        let ring = |point: Vec2| {
            (0..9u8)
                .map(move |it| point + (vec2((it % 3).into(), (it / 3).into()) - 1.) * 0.15 * tile)
        };
        let points: Vec<_> = (0..800).flat_map(|_| ring(place())).collect();
        let colors = colors_at(&mut app, points.clone());
        let is_seen = |(point, color): (&Vec2, Vec3)| {
            app.region(viewer).contains(*point) && (point.length() <= 2. * tile || color.x >= 0.2)
        };
        let seen: Vec<_> = points.iter().zip(colors).map(is_seen).collect();
        let states = states_at(&mut app, SightTeam(0), points.clone());
        let memory = app.world().resource::<FogMemory>();
        for (at, ring) in
            (4..).step_by(9).zip(seen.chunks(9)).filter(|(_, ring)| *ring == [ring[0]; 9])
        {
            assert_eq!(states[at] == FogState::Seen, ring[0], "seed {seed}: {}", points[at]);
            assert_eq!(
                memory.is_explored(SightTeam(0), points[at]),
                ring[0],
                "seed {seed}: {}",
                points[at]
            );
            counts[usize::from(ring[0])] += 1;
        }
    }
    assert!(counts.iter().all(|count| *count > 1000), "{counts:?}");
}

#[test]
fn dawn_lifts_it_everywhere_in_view() {
    let mut app = full_app();
    app.spawn((FogNeedsLight, viewer_at(0., 0.)));
    app.spawn(screen());
    let next = |app: &mut App| {
        app.update();
        states_at(app, SightTeam(0), vec![vec2(-8., 3.), vec2(8., 0.)])
    };
    assert_eq!(next(&mut app), [FogState::Unknown; 2]);
    let dawn = app.spawn(SightAmbient(Color::WHITE));
    assert_eq!(next(&mut app), [FogState::Seen, FogState::Unknown]);
    app.entity(dawn).despawn();
    assert_eq!(next(&mut app), [FogState::Explored, FogState::Unknown]);
}
