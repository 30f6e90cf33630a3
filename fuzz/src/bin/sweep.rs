//! The sweep, against brute force, against lines and rays, and against the route through a
//! triangulation.

#![no_main]

use bevy::math::{Rect, Vec2};
use fuzz::{Bytes, check, check_agreement, scenes};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = Bytes(bytes);
    let (view, place) = (bytes.view(), bytes.placement());
    let outlines = std::iter::from_fn(|| (!bytes.0.is_empty()).then(|| bytes.outline())).collect();
    let scene = scenes::Scene { outlines, size: 8.0, is_lattice: true };
    let mut index = scene.index();
    let region = scenes::sweep(&index, &view);
    index.triangulate(Rect::new(-20.0, -20.0, 20.0, 20.0));
    check(&scene, &view, &region);
    assert_eq!(scenes::sweep(&index, &view), region);

    // Corners, the middles of walls, and points behind corners.
    let ties = scene.walls().flat_map(|(_, a, b)| [a, a.midpoint(b), view.eye.lerp(b, 2.0)]);
    let placed = |point: Vec2| place.transform_point2(point);
    check_agreement(
        &scene.placed_one_by_one(place).index(),
        placed(view.eye),
        ties.take(30).map(placed),
    );
});
