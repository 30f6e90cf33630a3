//! Rule 8: the same bits on any machine. CI runs this on one thread and on several, and with and
//! without the system's fused multiply-add.

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::{harness::*, light::colors_at, line_of_sight::ask};

/// A digest of the answers below. It changes only when a result does, which lockstep games notice,
/// so say that in the changelog.
const DIGEST: u64 = 0x6185_9703_9929_6AD7;

#[test]
fn curves_fields_of_view_rays_and_light_have_the_bits_that_they_have_everywhere() {
    let (mut app, mut rng) = (app_with((VisibilityPlugin, SightLightPlugin)), Rng::with_seed(8));
    // Bevy makes a rotation from an angle with the system's sine.
    let place = |rng: &mut Rng| {
        let rotation = Quat::from_xyzw(0., 0., rng.f32() - 0.5, rng.f32() - 0.5).normalize();
        at(rng.f32() * 200., rng.f32() * 200.).with_rotation(rotation)
    };
    for sides in 3..43 {
        let shapes = [
            Circle::new(3.).into(),
            RegularPolygon::new(4., sides).into(),
            Arc2d::new(5., rng.f32()).into(),
        ];
        shapes.into_iter().for_each(|shape: OccluderShape| _ = app.spawn((shape, place(&mut rng))));
    }
    let viewers: Vec<_> = (1..3000u16)
        .map(|step| {
            let viewer =
                Viewer::default().with_range(25.).with_field_of_view(f32::from(step) / 450.);
            let light =
                SightLight::from(LinearRgba::RED).with_falloff(rng.f32() * 3.).with_edge_fade(0.3);
            app.spawn((viewer, light, place(&mut rng)))
        })
        .collect();
    app.update();

    let mut numbers = Vec::new();
    let points: Vec<_> = (0..200).map(|_| place(&mut rng).translation.xy()).collect();
    numbers.extend(colors_at(&mut app, points.clone()).iter().map(|color| color.x));
    for &[from, to] in points.array_windows() {
        let ray = Ray2d::new(from, Dir2::new(to - from).unwrap());
        let hit = ask(&mut app, |sight, _| sight.cast_ray(ray, 99.));
        numbers.extend(hit.into_iter().flat_map(|hit| [hit.point.x, hit.point.y, hit.distance]));
    }
    let mut text = format!("{numbers:?}");
    for region in viewers.iter().map(|viewer| app.region(*viewer)) {
        text += &format!("{:?} {:?}", region.area(), region.outline(0.));
    }
    let digest =
        text.bytes().fold(0u64, |hash, byte| hash.wrapping_mul(0x0100_0000_01B3) ^ u64::from(byte));
    assert_eq!(digest, DIGEST, "{digest:#x}");
}
