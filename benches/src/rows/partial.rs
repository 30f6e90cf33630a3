//! What walls that only partly block cost.

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::{
    Bench,
    app::{Walk, at, frame_time, headless},
    levels::{Level, lanes},
    table::longer,
};

pub fn partial(_: &Bench) {
    const SIDE: i32 = 40;
    let (level, places) = (Level::field("", SIDE), lanes(SIDE, 1200));
    let time = |is_partial: bool, target: SightTarget, has_fog: bool| {
        let (mut app, mut rng) = (headless(), Rng::with_seed(1));
        let world = app.add_plugins(FogOfWarPlugin).world_mut();
        for (count, path) in level.paths.iter().enumerate().skip(1) {
            let mut rock = world.spawn(OccluderShape::polygon(path.clone()));
            match count % 20 {
                _ if !is_partial => &mut rock,
                0 => rock.insert(SightHeight(1.0)),
                5 => rock.insert(Translucent::Glass(Color::srgb(1.0, 0.5, 0.5))),
                10 => rock.insert(Translucent::Smoke(2.0)),
                15 => rock.insert(Translucent::Terrain),
                _ => &mut rock,
            };
        }
        for (count, place) in places.iter().enumerate() {
            let mut entity = world.spawn((at(*place), Walk::new(&mut rng, 0.05), SightHeight(1.7)));
            let eyes = Viewer::default().with_range(30.0);
            match count {
                ..200 if has_fog => entity.insert((eyes, FogViewer::default())),
                ..200 => entity.insert(eyes),
                _ => entity.insert(target),
            };
        }
        frame_time(&mut app)
    };
    for (work, target, has_fog) in [
        (
            "200 viewers among 1,000 points, with a fifth of the rocks low, glass, smoke or terrain",
            SightTarget::default(),
            false,
        ),
        ("The same among circles", SightTarget::circle(0.4), false),
        ("The same among points, with fog", SightTarget::default(), true),
    ] {
        longer(work, time(true, target, has_fog), "none", time(false, target, has_fog), "2");
    }
}
