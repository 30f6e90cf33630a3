//! Spotted and lost.

use std::collections::BTreeSet;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::harness::*;

/// Each event as it left its viewer: whether it is a `Spotted`, the viewer and the target.
#[derive(Resource, Default)]
struct Log(Vec<(bool, Entity, Entity)>);

fn logging_app() -> App {
    let mut app = app();
    app.init_resource::<Log>()
        .add_observer(|it: On<Spotted>, mut log: ResMut<Log>| {
            log.0.extend((it.entity == it.viewer).then_some((true, it.viewer, it.target)))
        })
        .add_observer(|it: On<LostSight>, mut log: ResMut<Log>| {
            log.0.extend((it.entity == it.viewer).then_some((false, it.viewer, it.target)))
        });
    app
}

fn next_events(app: &mut App) -> Vec<(bool, Entity, Entity)> {
    app.update();
    std::mem::take(&mut app.world_mut().resource_mut::<Log>().0)
}

#[test]
fn replaying_the_events_gives_the_lists_whatever_happens() {
    for seed in 0..crate::seeds(20) {
        let (mut app, mut rng) = (logging_app(), Rng::with_seed(seed));
        // Observers that despawn and disable in the midst of the events.
        let mut whim = rng.fork();
        app.add_observer(move |spotted: On<Spotted>, mut commands: Commands| match whim.u8(..90) {
            0 => commands.entity(spotted.viewer).try_despawn(),
            1 => commands.entity(spotted.target).try_despawn(),
            2 => _ = commands.entity(spotted.viewer).try_insert(Disabled),
            _ => {}
        });
        let (mut entities, mut replayed, mut total) = (Vec::new(), BTreeSet::new(), 0);
        for _ in 0..60 {
            for _ in 0..8 {
                entities.retain(|entity| app.world().get_entity(*entity).is_ok());
                let place = at(rng.f32() * 20., rng.f32() * 20.);
                let Some(&entity) = rng.choice(&entities).filter(|_| rng.u8(..4) > 0) else {
                    entities.push(app.spawn((
                        Viewer::default().with_range(9.),
                        SightTarget::circle(0.5),
                        square(1.5),
                        place,
                    )));
                    continue;
                };
                let mut entity = app.entity(entity);
                match rng.u8(..12) {
                    0 => entity.despawn(),
                    1 => _ = entity.remove::<Viewer>(),
                    2 => _ = entity.remove::<SightTarget>(),
                    3 => _ = entity.insert(Disabled),
                    4 | 5 => {
                        _ = entity
                            .remove::<Disabled>()
                            .insert((Viewer::default(), SightTarget::default()))
                    }
                    6 => _ = entity.remove_with_requires::<Viewer>(),
                    _ => _ = entity.insert(place),
                }
            }
            // A target that an observer despawned is lost on the run after.
            for (is_spotted, viewer, target) in (0..4).flat_map(|_| next_events(&mut app)) {
                assert!(
                    if is_spotted {
                        replayed.insert((viewer, target))
                    } else {
                        replayed.remove(&(viewer, target))
                    },
                    "seed {seed}"
                );
                total += 1;
            }
            let world = app.world();
            let (mut sees, mut seen_by) = (BTreeSet::new(), BTreeSet::new());
            for &entity in &entities {
                sees.extend(
                    world
                        .get::<SeenTargets>(entity)
                        .into_iter()
                        .flat_map(|list| list.iter().map(|target| (entity, *target))),
                );
                seen_by.extend(
                    world
                        .get::<SeenBy>(entity)
                        .into_iter()
                        .flat_map(|list| list.iter().map(|viewer| (*viewer, entity))),
                );
            }
            assert!(replayed == sees && replayed == seen_by, "seed {seed}");
        }
        assert!(total > 500);
    }
}

#[test]
fn events_come_viewer_by_viewer_with_losses_first() {
    let mut app = logging_app();
    let mut viewers = [(); 2].map(|_| app.spawn(Viewer::default().with_range(5.)));
    viewers.sort();
    let [old, new] = [0., 9.].map(|x| app.spawn((SightTarget::default(), at(x, 0.))));
    app.update();
    next_events(&mut app);
    assert_eq!(next_events(&mut app), []);
    *app.edit(old) = at(9., 0.);
    *app.edit(new) = at(1., 0.);
    assert_eq!(
        next_events(&mut app),
        viewers.map(|viewer| [(false, viewer, old), (true, viewer, new)]).concat()
    );
}

#[test]
fn events_bubble_to_ancestors_even_from_a_viewer_that_is_despawned() {
    let mut app = app();
    let guard = app.init_resource::<Log>().spawn(Transform::default());
    app.entity(guard)
        .observe(|it: On<Spotted>, mut log: ResMut<Log>| log.0.push((true, it.viewer, it.target)))
        .observe(|it: On<LostSight>, mut log: ResMut<Log>| {
            log.0.push((false, it.viewer, it.target))
        });
    let target = app.spawn(SightTarget::default());
    for despawns_head in [false, true] {
        let head = app.spawn((Transform::default(), ChildOf(guard)));
        let eyes = app.spawn((Viewer::default(), ChildOf(head)));
        assert_eq!(next_events(&mut app), [(true, eyes, target)]);
        app.entity(if despawns_head { head } else { eyes }).despawn();
        assert_eq!(next_events(&mut app), [(false, eyes, target)]);
    }

    // The viewer's own observer hears of it too, and can keep it from the rest.
    let eyes = app.spawn((Viewer::default(), ChildOf(guard)));
    app.entity(eyes).observe(|mut lost: On<LostSight>| lost.propagate(false));
    next_events(&mut app);
    app.entity(eyes).despawn();
    assert_eq!(next_events(&mut app), []);
}

#[test]
fn a_rollback_gets_the_same_events_again() {
    let mut app = logging_app();
    let (viewer, target) = (
        app.spawn(Viewer::default().with_range(5.)),
        app.spawn((SightTarget::default(), at(9., 0.))),
    );
    app.update();
    let saved = (app.read::<SeenTargets>(viewer).clone(), app.read::<SeenBy>(target).clone());
    for _ in 0..2 {
        app.entity(viewer).insert(saved.0.clone());
        app.entity(target).insert((saved.1.clone(), at(1., 0.)));
        assert_eq!(next_events(&mut app), [(true, viewer, target)]);
    }
}

#[test]
fn an_observer_can_ask_for_an_update() {
    let mut app = logging_app();
    let viewer = app.spawn(Viewer::default().with_range(5.));
    let targets = [(); 2].map(|_| app.spawn(SightTarget::default()));
    app.entity(viewer).observe(|spotted: On<Spotted>, mut commands: Commands| {
        commands.entity(spotted.viewer).insert(at(99., 0.));
        commands.queue(UpdateSight);
    });
    let first = targets[0].min(targets[1]);
    assert_eq!(next_events(&mut app), [(true, viewer, first), (false, viewer, first)]);
    assert!(app.read::<SeenTargets>(viewer).is_empty());
}

#[test]
fn events_alternate_when_nested_viewers_go_and_an_observer_asks_for_an_update() {
    let goings: [(fn(EntityWorldMut), &[bool]); 2] = [
        (|tank| tank.despawn(), &[true, false]),
        (|mut tank| _ = tank.remove::<Viewer>(), &[true]),
    ];
    for (go, expected) in goings {
        let mut app = logging_app();
        app.add_observer(|_: On<LostSight>, mut commands: Commands| commands.queue(UpdateSight));
        let target = app.spawn((SightTarget::default(), at(10., 0.)));
        let tank = app.spawn(Viewer::default());
        let turret = app.spawn((Viewer::default(), ChildOf(tank)));
        let sights = app.spawn((Viewer::default(), ChildOf(turret)));
        app.update();
        go(app.entity(tank));
        let events = next_events(&mut app);
        for (viewer, expected) in
            [(tank, &[true, false][..]), (turret, expected), (sights, expected)]
        {
            let own = events.iter().filter(|event| (event.1, event.2) == (viewer, target));
            assert_eq!(own.map(|event| event.0).collect::<Vec<_>>(), expected);
        }
    }
}
