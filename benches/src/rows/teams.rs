//! Crowds in which everyone is a viewer and a target.

use std::hint::black_box;

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_visibility_2d::prelude::*;

use crate::{
    Bench,
    app::{Walk, at, frame_time, headless},
    levels::{Level, lanes},
    table::{best, longer, plain, time},
};

/// 500 against 500 in a field of rocks, where each has some hundreds of the others in range.
pub fn teams(_: &Bench) {
    // In a melee nearly everyone is seen. Along a front, many are in an enemy's range but behind rocks.
    for (name, is_melee) in [("in a melee", true), ("along a front", false)] {
        let (level, mut places) = (Level::field("", 10), lanes(8, 1000));
        if !is_melee {
            places.sort_by(|a, b| a.x.total_cmp(&b.x));
        }
        let time = |has_targets: bool, is_team_only: bool| {
            let (mut app, mut rng) = (headless(), fastrand::Rng::with_seed(1));
            level.spawn(&mut app);
            for (count, place) in (0..).zip(&places) {
                let eyes = (Viewer::default().with_range(25.0), SightTeam(count / 500));
                let mut unit = app.world_mut().spawn((eyes, at(*place), Walk::new(&mut rng, 0.02)));
                if has_targets {
                    unit.insert(SightTarget::circle(0.3));
                }
                if is_team_only {
                    unit.insert(TeamSightOnly);
                }
            }
            frame_time(&mut app)
        };
        let (work, sweeps) =
            (format!("500 against 500 {name}, with `TeamSightOnly`"), time(false, false));
        longer(&work, time(true, true), "no targets", sweeps, "1.3");
        if is_melee {
            longer(
                "The same with every pair and its events",
                time(true, false),
                "no targets",
                sweeps,
                "",
            );
        }
    }
}

/// 1,000 units that are 60 apart and see 250, each with a round body of radius 8.
pub fn battle(_: &Bench) {
    let spawn = |has_targets: bool, stride: Option<f32>| {
        let (mut app, mut rng) = (headless(), fastrand::Rng::with_seed(1));
        for place in (0..1000).map(|count| ivec2(count % 32, count / 32).as_vec2() * 60.0) {
            let place = at(place + vec2(rng.f32(), rng.f32()) * 20.0);
            let body = OccluderShape::from(Circle::new(8.0));
            let mut unit =
                app.world_mut().spawn((Viewer::default().with_range(250.0), body, place));
            if let Some(stride) = stride {
                unit.insert(Walk::new(&mut rng, stride));
            }
            if has_targets {
                unit.insert(SightTarget::circle(8.0));
            }
        }
        app
    };
    for (work, stride) in
        [("1,000 walking units with round bodies", Some(1.0)), ("The same, standing still", None)]
    {
        let [with, without] =
            [true, false].map(|has_targets| frame_time(&mut spawn(has_targets, stride)));
        longer(work, with, "no targets", without, "");
    }

    let mut app = spawn(true, None);
    app.update();
    let mut lists = app.world_mut().query::<(Entity, &SeenTargets)>();
    let pairs = lists
        .iter(app.world())
        .take(100)
        .flat_map(|(viewer, seen)| seen.iter().map(move |it| (viewer, *it)));
    let pairs: Vec<_> = pairs.collect();
    let mut state = SystemState::<Exposure>::new(app.world_mut());
    let exposure = state.get(app.world()).expect("the plugin is there");
    let all = best(|| {
        pairs.iter().for_each(|(viewer, target)| _ = black_box(exposure.of(*viewer, *target)))
    });
    plain("`Exposure::of`, for a unit that is seen there", &time(all / pairs.len() as f64), "");
}
