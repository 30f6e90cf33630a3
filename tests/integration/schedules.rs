//! Sight in other schedules, and on demand.

use std::time::Duration;

use bevy::{
    ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel},
    prelude::*,
    time::TimeUpdateStrategy,
};
use bevy_visibility_2d::prelude::*;

use crate::harness::*;

/// Spawns, moves, reshapes and removes things, and checks the region after one `step` each time.
pub fn assert_each_change_shows(app: &mut App, mut step: impl FnMut(&mut App)) {
    let parent = app.spawn(at(5., 0.));
    let wall = app.spawn((screen(), at(-5., 0.), ChildOf(parent)));
    let viewer = app.spawn(viewer_at(0., 0.));
    let mut assert_area = |app: &mut App, area| {
        step(app);
        assert_near(app.region(viewer).area(), area, 1e-6);
    };
    assert_area(app, SCREENED);
    app.edit::<Transform>(parent).translation.x = 20.;
    assert_area(app, ROOM);
    *app.edit(wall) = OccluderShape::polyline([vec2(-10., -50.), vec2(-10., 50.)]);
    assert_area(app, 300.);
    app.edit::<Transform>(viewer).translation.x = 7.;
    assert_area(app, 100.);
    app.entity(wall).remove::<ChildOf>();
    assert_area(app, ROOM);
    let cell = app.spawn((square(2.), at(7., 0.)));
    assert_area(app, 4.);
    app.entity(cell).despawn();
    assert_area(app, ROOM);
}

const STEP: Duration = Duration::from_millis(10);

fn fixed_app() -> App {
    let mut app = app_with(VisibilityPlugin::in_schedule(FixedPostUpdate));
    app.insert_resource(Time::<Fixed>::from_duration(STEP));
    frame(&mut app, 0);
    app
}

fn frame(app: &mut App, steps: u32) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(STEP * steps)).update();
}

#[test]
fn rule_7_holds_in_a_fixed_schedule() {
    assert_each_change_shows(&mut fixed_app(), |app| frame(app, 1));
}

#[test]
fn rule_7_holds_after_frames_with_no_step() {
    assert_each_change_shows(&mut fixed_app(), |app| {
        [0, 0, 0, 0, 1].into_iter().for_each(|steps| frame(app, steps))
    });
}

#[test]
fn rule_7_holds_in_each_of_three_steps_of_one_frame() {
    #[derive(Resource, Default)]
    struct Areas(Vec<f32>);

    let mut app = fixed_app();
    app.spawn(viewer_at(0., 0.));
    app.spawn(OccluderShape::polyline([vec2(0., -50.), vec2(0., 50.)]));
    let push = |mut wall: Single<&mut Transform, With<Occluder>>| wall.translation.x += 2.;
    let record =
        |region: Single<&VisibleRegion>, mut areas: ResMut<Areas>| areas.0.push(region.area());
    app.init_resource::<Areas>().add_systems(
        FixedPostUpdate,
        (push.before(SightSystems::Gather), record.after(SightSystems::Sweep)),
    );
    frame(&mut app, 3);
    frame(&mut app, 0);
    assert_eq!(app.world().resource::<Areas>().0, [240., 280., 320.]);
}

#[test]
fn the_command_brings_sight_up_to_date_with_no_frame() {
    assert_each_change_shows(&mut app(), |app| UpdateSight.apply(app.world_mut()));
}

#[test]
fn a_region_that_is_put_back_by_a_rollback_is_swept_again() {
    let mut app = app();
    let viewer = app.spawn(viewer_at(0., 0.));
    app.update();
    let saved = app.region(viewer).clone();
    app.spawn(screen());
    app.update();
    *app.edit(viewer) = saved;
    assert_eq!(app.next_area(viewer), SCREENED);
}

#[test]
fn a_game_that_forbids_ambiguous_orders_can_use_the_plugins() {
    for schedule in [PostUpdate.intern(), FixedPostUpdate.intern()] {
        let mut app = app_with(VisibilityPlugin::in_schedule(schedule));
        app.insert_resource(Time::<Fixed>::from_duration(STEP));
        app.add_plugins((SightLightPlugin, FogOfWarPlugin));
        let strict = ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() };
        app.configure_schedules(strict);
        assert_each_change_shows(&mut app, |app| {
            [1, 1].into_iter().for_each(|steps| frame(app, steps * 2))
        });
    }
}
