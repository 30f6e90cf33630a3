//! A source that a game adds for a component of its own.

use bevy::prelude::*;
use bevy_visibility_2d::{
    AddOccluderSource, OccluderSource, OccluderWriter, SourceRank, geometry::Outline, prelude::*,
};

use crate::{harness::*, logs};

/// A [`screen`] for each entry, turned by that many quarters. `None` is still loading.
#[derive(Component)]
#[require(Occluder, Transform)]
struct Screens(Option<Vec<u8>>);

/// What a [`Screens`] is built from.
#[derive(Component)]
#[require(Occluder, Transform)]
struct Blueprint;

/// Turns every screen by one more quarter.
#[derive(Component)]
struct Turned;

fn read(mut writer: OccluderWriter<Screens>, screens: Query<(&Screens, Has<Turned>)>) {
    for entity in writer.due() {
        let Ok((Screens(Some(quarters)), is_turned)) = screens.get(entity) else {
            writer.wait(entity, None);
            continue;
        };
        let turn = |quarters: u8, point: Vec2| (0..quarters).fold(point, |point, _| point.perp());
        let part = |quarters: &u8| {
            let ends = [vec2(5., -5.), vec2(5., 5.)];
            Outline::polyline(ends.map(|end| turn(quarters + u8::from(is_turned), end)))
        };
        writer.submit(entity, quarters.iter().map(part));
    }
}

fn source(rank: SourceRank) -> OccluderSource<Screens> {
    OccluderSource::new("Screens", rank).built_from::<Blueprint>().watching::<Turned>()
}

fn app_at(rank: SourceRank) -> (App, Entity) {
    let mut app = app();
    app.add_occluder_source(source(rank), read);
    let viewer = app.spawn(viewer_at(0., 0.));
    (app, viewer)
}

#[test]
fn its_parts_follow_the_component_and_what_it_watches_at_each_update_of_sight() {
    let (mut app, viewer) = app_at(SourceRank::PATH);
    let area_now = |app: &mut App| {
        UpdateSight.apply(app.world_mut());
        app.region(viewer).area()
    };
    let screens = app.spawn(Screens(Some(vec![0, 2])));
    assert_eq!(area_now(&mut app), 2. * SCREENED - ROOM);
    app.edit::<Screens>(screens).0 = Some(vec![0]);
    assert_eq!(area_now(&mut app), SCREENED);
    app.entity(screens).insert(Turned);
    assert_eq!(area_now(&mut app), SCREENED);
    assert!(app.region(viewer).contains(vec2(9., 0.)));
    app.edit::<Transform>(screens).translation.y = 20.;
    assert_eq!(area_now(&mut app), ROOM);
    app.edit::<Transform>(screens).translation.y = 0.;
    app.entity(screens).remove::<Screens>();
    assert_eq!(area_now(&mut app), ROOM);
}

#[test]
fn its_rank_says_whether_it_wins_over_a_shape() {
    for (rank, area) in [(99, SCREENED), (100, 4.), (101, 4.)] {
        let (mut app, viewer) = app_at(SourceRank(rank));
        let walls = app.spawn((Screens(Some(vec![0])), square(2.)));
        assert_eq!(app.next_area(viewer), area, "rank {rank}");
        app.entity(walls).remove::<OccluderShape>();
        assert_eq!(app.next_area(viewer), SCREENED);
    }
}

#[test]
fn it_holds_viewers_while_it_loads_and_can_be_added_before_the_plugin() {
    let mut app =
        app_with(|app: &mut App| _ = app.add_occluder_source(source(SourceRank(0)), read));
    app.add_plugins(VisibilityPlugin);
    let (viewer, screens) = (app.spawn(viewer_at(0., 0.)), app.spawn((Blueprint, square(2.))));
    for _ in 0..3 {
        assert_eq!(app.next_area(viewer), 0.);
        assert!(app.region(viewer).is_held());
    }
    app.entity(screens).insert(Screens(Some(vec![1])));
    assert_eq!(app.next_area(viewer), SCREENED);
}

#[test]
fn it_cannot_touch_the_occluders_of_another_source_nor_run_away_with_memory() {
    fn meddle(mut writer: OccluderWriter<Turned>, occluders: Query<Entity, With<Occluder>>) {
        for entity in occluders {
            writer.withdraw(entity);
            writer.submit_part(entity, usize::MAX, Outline::polyline([Vec2::X, Vec2::Y]));
        }
    }
    let mut app = app();
    logs::listen(&mut app);
    app.add_occluder_source(OccluderSource::<Turned>::new("Meddler", SourceRank::PATH), meddle);
    let (viewer, other) = (app.spawn(viewer_at(0., 0.)), app.spawn(screen()));
    let own = app.spawn((Turned, Occluder));
    for _ in 0..2 {
        assert_eq!(app.next_area(viewer), SCREENED);
    }
    assert!(logs::about(other).is_empty());
    assert!(matches!(&logs::about(own)[..], [only] if only.contains("1,048,575")));
}

/// The call that a source is to make in its next run.
#[derive(Component)]
#[require(Occluder, Transform)]
struct Call(Box<dyn Fn(&mut OccluderWriter<Call>, Entity) + Send + Sync>);

/// The area that a viewer at the origin sees once a map's source has made a call.
fn area_after(
    (app, map, viewer): &mut (App, Entity, Entity),
    call: impl Fn(&mut OccluderWriter<Call>, Entity) + Send + Sync + 'static,
) -> f32 {
    app.entity(*map).insert(Call(Box::new(call)));
    app.next_area(*viewer)
}

fn scripted_map() -> (App, Entity, Entity) {
    let mut app = app();
    logs::listen(&mut app);
    let read = |mut writer: OccluderWriter<Call>, calls: Query<(Entity, &Call)>| {
        calls.iter_many(writer.due()).for_each(|(entity, call)| call.0(&mut writer, entity));
    };
    app.add_occluder_source(OccluderSource::<Call>::new("Call", SourceRank::GRID).terrain(), read);
    let (map, viewer) = (app.spawn(()), app.spawn(viewer_at(0., 0.)));
    (app, map, viewer)
}

/// A grid that hides just what [`screen`] does.
fn submit_block(writer: &mut OccluderWriter<Call>, map: Entity) {
    writer.submit_grid(
        map,
        &OccluderGrid::from_fn(UVec2::ONE, vec2(1., 10.), |_| true),
        vec2(5., -5.),
    );
}

#[test]
fn a_grid_comes_back_whole_after_anything_has_replaced_it_and_takes_no_other_part() {
    let mut game = scripted_map();
    let far = || Outline::polygon([vec2(50., 0.), vec2(60., 0.), vec2(60., 9.)]);
    for kind in 0..4 {
        assert_eq!(area_after(&mut game, submit_block), SCREENED);
        let replace = move |writer: &mut OccluderWriter<Call>, map| match kind {
            0 => writer.submit(map, [far()]),
            1 => writer.wait(map, Some(far())),
            2 => writer.retry(map, None),
            _ => writer.withdraw(map),
        };
        assert_eq!(area_after(&mut game, replace), ROOM);
    }
    assert_eq!(area_after(&mut game, submit_block), SCREENED);
    assert_eq!(
        area_after(&mut game, move |writer, map| writer.submit_part(map, 0, far())),
        SCREENED
    );
    assert!(matches!(&logs::about(game.1)[..], [only] if only.contains("is a grid")));
}

#[test]
fn a_map_holds_the_viewers_in_its_extent_which_goes_with_the_first_part() {
    let mut game = scripted_map();
    let wall = || screen().outline().clone();
    for extent in [square(4.).outline().clone(), wall()] {
        assert_eq!(
            area_after(&mut game, move |writer, map| writer.wait(map, Some(extent.clone()))),
            0.
        );
    }
    area_after(&mut game, |writer, map| writer.wait(map, Some(square(4.).outline().clone())));
    assert_eq!(
        area_after(&mut game, move |writer, map| writer.submit_part(map, 3, wall())),
        SCREENED
    );

    // A part keeps its number though the one before it is empty.
    area_after(&mut game, move |writer, map| writer.submit(map, [default(), wall()]));
    assert_eq!(
        area_after(&mut game, |writer, map| writer.submit_part(map, 0, default())),
        SCREENED
    );
    assert_eq!(area_after(&mut game, |writer, map| writer.submit_part(map, 1, default())), ROOM);
}

#[test]
fn what_another_entity_places_stays_so_through_a_wait_and_a_grid() {
    let mut game = scripted_map();
    let anchor = game.0.spawn(at(0., 30.));
    let load = move |writer: &mut OccluderWriter<Call>, map| {
        writer.place_by(map, anchor);
        writer.wait(map, None);
        submit_block(writer, map);
    };
    assert_eq!(area_after(&mut game, load), ROOM);
}

#[test]
fn a_second_source_for_one_component_is_left_out() {
    let (mut app, viewer) = app_at(SourceRank::PATH);
    app.add_occluder_source(source(SourceRank(0)), || -> () { panic!("it was added") });
    app.spawn(Screens(Some(vec![0])));
    assert_eq!(app.next_area(viewer), SCREENED);
}
