//! The intersector, against whole-number arithmetic.

#![no_main]

use bevy::math::I64Vec2;
use fuzz::{
    Bytes,
    whole_numbers::{Operand, check},
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = Bytes(bytes);
    let mut point = || I64Vec2::new((bytes.byte() as i8).into(), (bytes.byte() as i8).into());
    let [first, second] = [(); 2].map(|()| Operand::new(point().x as u8, point(), point()));
    let settings = point();
    check(first, second, 2f32.powi(settings.x as i32 * 3 / 4), settings.y * 60_000);
});
