//! The plugin triangulates still walls for a crowd of viewers, and no region shows that it has.

use bevy::prelude::*;
use bevy_visibility_2d::{
    SightDiagnostics,
    geometry::{Outline, SweepBuilder},
    prelude::*,
};

use crate::harness::*;

/// A walled court of pillars, and viewers that drift about in it.
struct Court {
    app: App,
    viewers: Vec<Entity>,
}

impl Court {
    fn new(viewers: u16) -> Self {
        let (mut app, mut rng) = (app(), fastrand::Rng::with_seed(1));
        app.spawn(square(60.));
        for pillar in 0..25u8 {
            app.spawn((
                square(2.),
                at(f32::from(pillar % 5) * 10. - 20., f32::from(pillar / 5) * 10. - 20.),
            ));
        }
        let mut viewer =
            |_| app.spawn((Viewer::default(), at(rng.f32() * 50. - 25., rng.f32() * 4. + 3.)));
        Self { viewers: (0..viewers).map(&mut viewer).collect(), app }
    }

    /// Runs a frame, checks some of the regions, and counts the sweeps that were made by triangular expansion.
    fn next_expansions(&mut self) -> f64 {
        for &viewer in &self.viewers {
            self.app.edit::<Transform>(viewer).translation.x += 0.001;
        }
        self.app.update();

        let world = self.app.world_mut();
        let mut boxes = world.query_filtered::<(&Transform, &Side), With<Occluder>>();
        let outlines: Vec<_> = boxes.iter(world).map(|(place, side)| side.outline(place)).collect();
        for &viewer in self.viewers.iter().step_by(40) {
            let region = self.app.region(viewer);
            let fresh = SweepBuilder::new(region.eye()).with_occluders(outlines.clone()).sweep();
            assert_eq!(region.outline(0.), fresh.outline(0.));
        }
        self.app.latest(SightDiagnostics::SHORT_CUTS)
    }

    fn expansions_after(&mut self, frames: usize) -> f64 {
        (0..frames).fold(0., |_, _| self.next_expansions())
    }
}

/// The size of a square occluder.
#[derive(Component)]
struct Side(f32);

impl Side {
    fn outline(&self, place: &Transform) -> Outline {
        let corners = [vec2(-1., -1.), vec2(1., -1.), vec2(1., 1.), vec2(-1., 1.)];
        Outline::polygon(corners.map(|corner| place.translation.xy() + corner * self.0 / 2.))
    }
}

fn square(side: f32) -> (OccluderShape, Side) {
    (crate::harness::square(side), Side(side))
}

#[test]
fn a_crowd_is_served_by_a_triangulation_from_its_third_frame_and_a_few_viewers_never_are() {
    let mut crowd = Court::new(400);
    assert_eq!(crowd.expansions_after(2), 0.);
    assert!(crowd.next_expansions() > 390.);
    assert_eq!(Court::new(5).expansions_after(100), 0.);
}

#[test]
fn a_wall_that_comes_or_goes_shows_in_the_same_frame_and_is_soon_taken_in() {
    let mut court = Court::new(400);
    assert!(court.expansions_after(3) > 390.);
    let crate_ = court.app.spawn((square(1.), at(5., 5.)));
    assert!(court.next_expansions() < 200.);
    assert!(court.expansions_after(20) > 390.);
    court.app.entity(crate_).despawn();
    assert!(court.next_expansions() < 200.);
    assert!(court.expansions_after(60) > 390.);
}

#[test]
fn walls_that_keep_moving_in_plain_view_are_never_triangulated() {
    let mut court = Court::new(400);
    let cart = court.app.spawn((square(1.), at(5., 5.)));
    for _ in 0..10 {
        court.app.edit::<Transform>(cart).translation.x += 0.01;
        assert_eq!(court.next_expansions(), 0.);
    }
}
