//! An index after any edits and triangulations, against a fresh one and against brute force.

#![no_main]

use bevy::math::{Affine2, Rect};
use bevy_visibility_2d::geometry::{Outline, ShapeId, Surface, WallIndex};
use fuzz::{Bytes, check, check_agreement, scenes};

const SHAPES: usize = 128;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = Bytes(bytes);
    let view = bytes.view();
    let mut scene =
        scenes::Scene { outlines: vec![Outline::default(); SHAPES], size: 8.0, is_lattice: true };
    let (mut index, mut shapes) = (WallIndex::default(), [const { None::<ShapeId> }; SHAPES]);
    while !bytes.0.is_empty() {
        let batch = bytes.byte();
        if batch >= 192 {
            index.triangulate(Rect::from_corners(bytes.point() * 2.0, bytes.point() * 2.0));
            continue;
        }
        let mut edit = index.edit();
        for _ in 0..=batch % 8 {
            let (choice, source) = (bytes.byte(), bytes.outline());
            let owner = usize::from(choice) % SHAPES;
            let outline = &mut scene.outlines[owner];
            outline.set_transformed(
                &source,
                Affine2::from_scale_angle_translation([0.25; 2].into(), 0.0, bytes.point() * 0.75),
            );
            match shapes[owner].take() {
                None => shapes[owner] = Some(edit.insert(outline, Surface::new(owner))),
                Some(shape) if usize::from(choice) < SHAPES => {
                    edit.replace(shapes[owner].insert(shape), outline, Surface::new(owner))
                }
                Some(shape) => {
                    edit.remove(shape);
                    *outline = Outline::default();
                }
            }
        }
    }
    let region = scenes::sweep(&index, &view);
    assert_eq!(region, scenes::sweep(&scene.index(), &view));
    let ties = scene.walls().flat_map(|(_, a, b)| [a.midpoint(b), view.eye.lerp(b, 2.0)]);
    check_agreement(&index, view.eye, ties.take(16));
    drop(index);
    check(&scene, &view, &region);
});
