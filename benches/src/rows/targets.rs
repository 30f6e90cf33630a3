//! Who sees whom.

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;

use crate::{
    Bench,
    app::{Walk, at, frame_time, headless},
    levels::{Level, lanes},
    table::longer,
};

pub fn targets(_: &Bench) {
    const SIDE: i32 = 80;
    // A disc of this radius holds 20 of the 10,000 targets.
    let range = SIDE as f32 * 10.0 * (20.0 / 10_000.0 / std::f32::consts::PI).sqrt();
    let (level, places) = (Level::field("", SIDE), lanes(SIDE, 11_000));
    let time = |target: Option<SightTarget>| {
        let (mut app, mut rng) = (headless(), fastrand::Rng::with_seed(1));
        level.spawn(&mut app);
        for (count, place) in places.iter().enumerate() {
            let mut entity = app.world_mut().spawn((at(*place), Walk::new(&mut rng, 0.05)));
            match target {
                _ if count < 1000 => _ = entity.insert(Viewer::default().with_range(range)),
                Some(target) => _ = entity.insert(target),
                None => {}
            }
        }
        frame_time(&mut app)
    };
    let without = time(None);
    for (name, target) in [
        ("points", SightTarget::default()),
        ("circles", SightTarget::circle(0.4)),
        ("rectangles", SightTarget::rectangle(0.8, 0.5)),
    ] {
        longer(
            &format!("1,000 viewers among 10,000 moving {name}, each frame"),
            time(Some(target)),
            "no targets",
            without,
            "2",
        );
    }
}
