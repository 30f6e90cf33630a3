//! Many matches in one world.

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;

use crate::{
    Bench,
    app::{Walk, at, frame_time, headless},
    levels::{Level, lanes},
    table::longer,
};

const MATCHES: u32 = 100;

/// A match is a field of 1,200 walls with 10 moving crates, and 20 players who see and are seen.
pub fn matches(_: &Bench) {
    let (level, places) = (Level::field("", 10), lanes(10, 30));
    let time = |spaces: &[Option<SightSpace>]| {
        let mut app = headless();
        for space in spaces {
            let (mut root, mut rng) =
                (app.world_mut().spawn(Transform::default()), fastrand::Rng::with_seed(1));
            if let Some(space) = space {
                root.insert(*space);
            }
            root.with_children(|children| {
                level
                    .outlines()
                    .for_each(|outline| _ = children.spawn(OccluderShape::from(outline)));
                for (count, place) in places.iter().enumerate() {
                    let mut walker = children.spawn((at(*place), Walk::new(&mut rng, 0.05)));
                    match count {
                        ..20 => walker
                            .insert((Viewer::default().with_range(30.0), SightTarget::circle(0.4))),
                        _ => walker.insert(OccluderShape::from(Rectangle::from_length(0.5))),
                    };
                }
            });
        }
        frame_time(&mut app) / spaces.len() as f64
    };
    let spaces: Vec<_> = (1..=MATCHES).map(|number| Some(SightSpace(number))).collect();
    let (each, alone) = (time(&spaces), time(&[None]));
    longer("100 matches in one `World`, for each", each, "one alone, with no space", alone, "1.3");
}
