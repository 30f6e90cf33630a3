//! The sweep, against brute force and against the short cut through a triangulation.

#![no_main]

use bevy::math::Rect;
use fuzz::{Bytes, check, scenes};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = Bytes(bytes);
    let view = bytes.view();
    let outlines = std::iter::from_fn(|| (!bytes.0.is_empty()).then(|| bytes.outline())).collect();
    let scene = scenes::Scene { outlines, size: 8.0, is_lattice: true };
    let mut index = scene.index();
    let region = scenes::sweep(&index, &view);
    check(&scene, &view, &region);
    index.triangulate(Rect::new(-20.0, -20.0, 20.0, 20.0));
    assert_eq!(scenes::sweep(&index, &view), region);
});
