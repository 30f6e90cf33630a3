//! The sweep, against brute force.

#![no_main]

use fuzz::{Bytes, check, scenes};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = Bytes(bytes);
    let view = bytes.view();
    let outlines = std::iter::from_fn(|| (!bytes.0.is_empty()).then(|| bytes.outline())).collect();
    let scene = scenes::Scene { outlines, size: 8.0, is_lattice: true };
    check(&scene, &view, &scenes::sweep(&scene.index(), &view));
});
