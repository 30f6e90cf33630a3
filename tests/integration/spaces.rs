//! Floors and matches that share one world.

use bevy::{
    ecs::{entity_disabling::Disabled, system::RunSystemOnce},
    prelude::*,
};
use bevy_visibility_2d::prelude::*;

use crate::{
    answers::{Scene, scene_app},
    harness::*,
};

const UPSTAIRS: SightSpace = SightSpace(1);

#[test]
fn a_scene_gives_the_same_answers_alone_as_among_other_spaces() {
    let plane = SightPlane::Xy;
    for seed in (0..crate::seeds(8)).map(|seed| seed * 3) {
        let mut shared = scene_app(plane);
        let mut pairs = [0, 1, 2].map(|number| {
            let mut app = scene_app(plane);
            let alone = Scene::spawn(&mut app, seed + number, plane);
            let among = Scene::spawn(&mut shared, seed + number, plane);
            if number > 0 {
                shared.entity(among.root).insert(SightSpace(number as u32 * 77));
            }
            (app, alone, among)
        });
        for step in 0..5 {
            // The last one moves house halfway, which leaves what it has explored behind.
            if step == 3 {
                shared.entity(pairs[2].2.root).insert(SightSpace(5));
                pairs[2].0.world_mut().resource_mut::<FogMemory>().reset_all();
            }
            pairs.iter_mut().for_each(|(_, _, among)| among.shuffle(&mut shared, 5));
            shared.update();
            for (app, alone, among) in &mut pairs {
                alone.shuffle(app, 5);
                app.update();
                assert_eq!(
                    alone.answers(app),
                    among.answers(&mut shared),
                    "seed {seed}, step {step}"
                );
            }
        }
    }
}

#[test]
fn a_wall_and_a_viewer_follow_each_way_of_changing_space() {
    let mut app = app();
    let (floor, room) = (app.spawn((UPSTAIRS, at(0., 0.))), app.spawn(at(0., 0.)));
    let wall = app.spawn((screen(), ChildOf(room)));
    let viewer = app.spawn((viewer_at(0., 0.), UPSTAIRS));
    assert_eq!(app.next_area(viewer), ROOM);
    app.entity(room).insert(ChildOf(floor));
    assert_eq!(app.next_area(viewer), SCREENED);
    app.entity(floor).insert(Disabled);
    app.edit::<Transform>(wall).set_changed();
    assert_eq!(app.next_area(viewer), SCREENED);
    app.entity(floor).remove::<Disabled>();
    app.entity(wall).insert(SightSpace(2));
    assert_eq!(app.next_area(viewer), ROOM);
    app.entity(wall).remove::<SightSpace>();
    assert_eq!(app.next_area(viewer), SCREENED);
    app.entity(room).remove::<ChildOf>();
    assert_eq!(app.next_area(viewer), ROOM);
    app.entity(floor).despawn();
    app.entity(viewer).remove::<SightSpace>();
    assert_eq!(app.next_area(viewer), SCREENED);
}

#[test]
fn nobody_is_seen_from_another_space() {
    let mut app = app();
    let (guard, thief) =
        (app.spawn(Viewer::default()), app.spawn((SightTarget::default(), at(1., 0.))));
    for (space, is_seen) in [(SightSpace(0), true), (UPSTAIRS, false), (SightSpace(0), true)] {
        app.entity(thief).insert(space);
        app.update();
        let ask = move |sight: LineOfSight| sight.is_clear_between(guard, thief);
        let is_clear = app.world_mut().run_system_once(ask).unwrap();
        assert_eq!([app.sees(guard, thief), is_clear], [is_seen; 2]);
    }
}

#[test]
fn a_match_that_is_loading_holds_only_itself_and_takes_no_sight_in_from_outside() {
    let mut app = app();
    let viewer = app.spawn(viewer_at(0., 0.));
    let lobby = app.spawn((UPSTAIRS, children![HoldSight]));
    assert_eq!(app.next_area(viewer), ROOM);
    app.entity(viewer).insert(UPSTAIRS);
    assert_eq!(app.next_area(viewer), 0.);
    app.entity(lobby).despawn();
    assert_eq!(app.next_area(viewer), ROOM);
    app.spawn(HoldSight);
    app.update();
    assert!(app.region(viewer).is_held());
}

#[test]
fn a_space_is_forgotten_with_its_last_entity_but_not_before_its_first() {
    let mut app = scene_app(SightPlane::Xy);
    let is_explored = |app: &mut App| {
        app.update();
        let memory = app.world().resource::<FogMemory>();
        memory.is_explored_in(UPSTAIRS, SightTeam(0), Vec2::ONE)
    };
    let floor = app.spawn((UPSTAIRS, at(0., 0.)));
    let scout = app.spawn((FogViewer::default(), viewer_at(0., 0.), ChildOf(floor)));
    assert!(is_explored(&mut app));
    app.entity(scout).despawn();
    assert!(is_explored(&mut app));

    // A game is loaded: the level goes and the memory comes, some frames ahead of the new level.
    let saved = app.world().resource::<FogMemory>().clone();
    app.entity(floor).despawn();
    app.insert_resource(saved);
    assert!(is_explored(&mut app) && is_explored(&mut app));
    let floor = app.spawn(UPSTAIRS);
    assert!(is_explored(&mut app));
    app.entity(floor).insert(UPSTAIRS);
    assert!(is_explored(&mut app));

    // The next match takes the same number at once.
    app.entity(floor).despawn();
    app.spawn(UPSTAIRS);
    assert!(!is_explored(&mut app));
    assert_eq!(*app.world().resource::<FogMemory>(), FogMemory::new(0.5));
}
