use bevy::prelude::*;
use bevy_visibility_2d::{geometry::SweepBuilder, prelude::*};

use super::{pixels::away_from_edges, studio::Studio};
use crate::harness::*;

#[test]
#[ignore = "needs a Vulkan driver"]
fn the_right_pixels_are_lit_in_the_very_frame_that_a_viewer_and_a_wall_move() {
    let mut studio = Studio::new(());
    // Bevy builds the pipeline once, for whatever is drawn first.
    let first = studio.spawn(Viewer::default());
    studio.warm_up();
    studio.entity(first).despawn();

    let glow = ConeMesh::from(LinearRgba::WHITE.with_alpha(0.5));
    let viewer = studio.spawn((Viewer::default(), glow));
    let wall = studio.spawn(square(30.));
    for (eye, place) in [
        (vec2(-60., 10.), vec2(0., 0.)),
        (vec2(70., -50.), vec2(20., 30.)),
        (vec2(900., 0.), vec2(100., -20.)),
    ] {
        studio.edit::<Transform>(viewer).translation = eye.extend(0.);
        studio.edit::<Transform>(wall).translation = place.extend(0.);
        // A picture of any later frame would show the viewer shut in the wall.
        let picture =
            studio.shoot_then(|app| app.edit::<Transform>(viewer).translation = place.extend(0.));

        let corners =
            square(30.).outline().points().iter().map(|corner| corner + place).collect::<Vec<_>>();
        let region = SweepBuilder::new(eye)
            .with_occluder(OccluderShape::polygon(corners).outline().clone())
            .sweep();
        let mut counts = [0; 2];
        for (pixel, point) in studio.pixels(studio.camera) {
            let Some(is_lit) = away_from_edges(point, 1.5, |point| region.contains(point)) else {
                continue;
            };
            // A pixel that two cones both covered would be brighter.
            assert!(
                (picture.at(pixel).x - if is_lit { 0.5 } else { 0. }).abs() < 0.01,
                "{point} from {eye}: {}",
                picture.at(pixel)
            );
            counts[usize::from(is_lit)] += 1;
        }
        assert!(counts.iter().all(|count| *count > 2000), "{counts:?}");
    }
}
