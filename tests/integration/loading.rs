//! Rule 12: nothing is learnt through a wall that is still loading, or from where a viewer has never
//! been.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_visibility_2d::prelude::*;

use crate::harness::*;

#[derive(Resource, Default)]
struct Spottings(Vec<Entity>);

fn watched_app() -> App {
    let mut app = full_app();
    app.insert_resource(FogMemory::new(0.25)).init_resource::<Spottings>();
    app.add_observer(|it: On<Spotted>, mut log: ResMut<Spottings>| log.0.push(it.target));
    app
}

fn scout() -> impl Bundle {
    (FogViewer::default(), Viewer::default().with_range(12.))
}

/// Whether a target has ever been spotted, and whether its place has been explored.
fn is_known(app: &App, target: Entity) -> [bool; 2] {
    let place = app.read::<Transform>(target).translation.xy();
    let world = app.world();
    [
        world.resource::<Spottings>().0.contains(&target),
        world.resource::<FogMemory>().is_explored(default(), place),
    ]
}

#[test]
fn a_game_can_hold_all_sight_until_its_level_is_there() {
    let mut app = watched_app();
    let (hold, viewer) = (app.spawn(HoldSight), app.spawn(scout()));
    let [near, behind] = [3., 8.].map(|x| app.spawn((SightTarget::default(), at(x, 0.))));
    (0..3).for_each(|_| app.update());
    assert!(app.region(viewer).is_held() && app.region(viewer).is_empty());
    assert_eq!([near, behind].map(|target| is_known(&app, target)), [[false; 2]; 2]);

    app.spawn(screen());
    app.entity(hold).despawn();
    app.update();
    assert_eq!([near, behind].map(|target| is_known(&app, target)), [[true; 2], [false; 2]]);
}

#[test]
fn a_held_viewer_keeps_what_it_saw_and_learns_nothing_new() {
    let mut app = watched_app();
    let viewer = app.spawn(scout());
    let [stays, leaves] = [1., 2.].map(|x| app.spawn((SightTarget::default(), at(x, 0.))));
    app.update();
    app.spawn(HoldSight);
    app.world_mut().resource_mut::<FogMemory>().reset_all();
    let comes = app.spawn((SightTarget::default(), at(3., 0.)));
    *app.edit(leaves) = at(99., 0.);
    app.update();
    assert_eq!(app.read::<SeenTargets>(viewer)[..], [stays]);
    assert_eq!(is_known(&app, comes), [false; 2]);
}

#[test]
fn what_is_spawned_or_moved_after_transforms_are_propagated_is_where_it_says() {
    let spawns: [fn(&mut World); 4] = [
        |world| _ = world.spawn((scout(), at(100., 0.))),
        |world| _ = world.spawn((at(50., 0.), children![(at(50., 0.), children![scout()])])),
        |world| {
            let ship = world.query_filtered::<Entity, With<Name>>().single(world).unwrap();
            world.entity_mut(ship).insert(at(100., 0.)).with_child(scout());
        },
        |world| _ = world.spawn((SightTarget::default(), at(200., 0.))),
    ];
    use SightSystems::*;
    for (spawn, before) in
        spawns.into_iter().flat_map(|spawn| [Gather, Sweep, Detect].map(|set| (spawn, set)))
    {
        let mut app = watched_app();
        let at_origin = app.spawn(SightTarget::default().with_layers(1));
        app.spawn((Name::new("ship"), Transform::default()));
        let sentry = app.spawn(Viewer::default().with_range(5.).with_target_layers(2));
        let late = spawn.run_if(run_once).after(TransformSystems::Propagate).before(before);
        match before {
            Sweep => app.add_systems(PostUpdate, late.after(Gather)),
            Detect => app.add_systems(PostUpdate, late.after(Sweep)),
            _ => app.add_systems(PostUpdate, late),
        };
        for _ in 0..2 {
            app.update();
            assert_eq!(is_known(&app, at_origin), [false; 2], "before {before:?}");
            assert!(app.read::<SeenTargets>(sentry).is_empty(), "before {before:?}");
        }
    }
}

#[test]
fn a_wall_that_is_spawned_after_transforms_are_propagated_blocks_in_that_frame() {
    let mut app = app();
    let viewer = app.spawn(viewer_at(0., 0.));
    let spawn = |mut commands: Commands| {
        commands.spawn((
            at(2., 0.),
            children![(OccluderShape::polyline([vec2(0., -5.), vec2(0., 5.)]), at(3., 0.))],
        ));
    };
    app.add_systems(
        PostUpdate,
        spawn.after(TransformSystems::Propagate).before(SightSystems::Gather),
    );
    assert_eq!(app.next_area(viewer), SCREENED);
}

#[test]
fn a_viewer_that_was_spawned_disabled_never_looks_from_the_origin() {
    let mut app = watched_app();
    let at_origin = app.spawn(SightTarget::default());
    let viewer = app.spawn((scout(), at(100., 0.), Disabled));
    (0..2).for_each(|_| app.update());
    app.entity(viewer).remove::<Disabled>();
    app.update();
    assert_eq!((app.region(viewer).eye(), is_known(&app, at_origin)), (vec2(100., 0.), [false; 2]));
}

#[test]
#[cfg(feature = "avian2d")]
fn a_collider_that_is_still_to_be_made_holds_sight() {
    use avian2d::prelude::{Collider, ColliderConstructor};
    let mut app = watched_app();
    let wall = app.spawn((
        Occluder,
        ColliderConstructor::Rectangle { x_length: 1., y_length: 40. },
        at(5., 0.),
    ));
    let (viewer, behind) = (app.spawn(scout()), app.spawn((SightTarget::default(), at(8., 0.))));
    app.update();
    app.entity(wall).remove::<ColliderConstructor>().insert(Collider::rectangle(1., 40.));
    app.update();
    assert!(!app.region(viewer).is_empty());
    assert_eq!(is_known(&app, behind), [false; 2]);
}

#[cfg(feature = "render")]
mod assets {
    use fastrand::Rng;

    use super::*;
    use crate::{logs, sources::sprite::image_of};

    /// Spawns a wall of 2 by 40 whose asset is still to come, and gives the way to make it arrive.
    fn spawn_wall(app: &mut App, kind: u8, place: Transform) -> Box<dyn FnOnce(&mut App)> {
        fn later<A: Asset>(app: &App, asset: A) -> (Handle<A>, Box<dyn FnOnce(&mut App)>) {
            let handle = app.world().resource::<Assets<A>>().reserve_handle();
            let id = handle.id();
            (
                handle,
                Box::new(move |app| {
                    app.world_mut().resource_mut::<Assets<A>>().insert(id, asset).unwrap()
                }),
            )
        }
        let (size, image) = (uvec2(2, 40), image_of(uvec2(2, 40), |_| true));
        let (sprite, arrive) = match kind {
            0 => {
                let (mesh, arrive) = later(app, Mesh::from(Rectangle::from_size(size.as_vec2())));
                app.spawn((Occluder, Mesh2d(mesh), place));
                return arrive;
            }
            1 => {
                let (layout, arrive) =
                    later(app, TextureAtlasLayout::from_grid(size, 1, 1, None, None));
                (Sprite::from_atlas_image(app.world_mut().add_asset(image), layout.into()), arrive)
            }
            _ => {
                let (image, arrive) = later(app, image);
                (
                    Sprite {
                        image,
                        custom_size: (kind == 2).then_some(size.as_vec2()),
                        ..default()
                    },
                    arrive,
                )
            }
        };
        app.spawn((Occluder, sprite, place));
        arrive
    }

    #[test]
    fn whenever_walls_arrive_nothing_behind_them_is_ever_learnt() {
        for seed in 0..crate::seeds(60) {
            let (mut app, mut rng) = (watched_app(), Rng::with_seed(seed));
            let angles = [0., 1., 2., 3.].map(|side| side * std::f32::consts::FRAC_PI_2);
            let mut walls: Vec<_> = (angles.iter())
                .map(|angle| {
                    (rng.u8(..6), spawn_wall(&mut app, rng.u8(..4), turned(*angle) * at(6., 0.)))
                })
                .collect();
            let hidden = angles
                .map(|angle| app.spawn((SightTarget::circle(0.5), turned(angle) * at(8.5, 1.))));
            let (viewer, inside) =
                (app.spawn(scout()), app.spawn((SightTarget::default(), at(1., 1.))));
            for frame in 0..6 {
                walls
                    .extract_if(.., |wall| wall.0 == frame)
                    .for_each(|(_, arrive)| arrive(&mut app));
                *app.edit(viewer) = at(rng.f32() * 4. - 2., rng.f32() * 4. - 2.);
                app.update();
                assert_eq!(
                    hidden.map(|target| is_known(&app, target)),
                    [[false; 2]; 4],
                    "seed {seed}"
                );
            }
            assert_eq!(is_known(&app, inside), [true; 2], "seed {seed}");
        }
    }

    #[test]
    fn a_loading_wall_holds_only_the_viewers_that_it_could_matter_to() {
        let mut app = watched_app();
        let _sized = spawn_wall(&mut app, 2, at(6., 0.));
        let [outside, within] = [0., 6.].map(|x| app.spawn(viewer_at(x, 0.)));
        assert_eq!(app.next_area(outside), 300.);
        assert!(app.region(within).is_held());

        let image = app.world().resource::<Assets<Image>>().reserve_handle();
        let bush =
            app.spawn((Occluder, Sprite::from_image(image), OccluderLayers(2), Viewer::default()));
        let others = [Viewer::default().with_layers(1), Viewer::default().with_ignored([bush])];
        let [tall, ignoring] = others.map(|viewer| app.spawn(viewer));
        app.update();
        let are_held = [outside, tall, ignoring, bush].map(|viewer| app.region(viewer).is_held());
        assert_eq!(are_held, [true, false, false, false]);
        app.entity(bush).despawn();
        assert_eq!(app.next_area(outside), 300.);
    }

    #[test]
    fn an_asset_that_fails_or_is_removed_holds_nothing() {
        let mut app = watched_app();
        logs::listen(&mut app);
        let missing = app.world().resource::<AssetServer>().load("no such wall.png");
        let mesh = app.world_mut().add_asset::<Mesh>(Rectangle::default());
        let walls = [
            app.spawn((Occluder, Sprite::from_image(missing))),
            app.spawn((Occluder, Mesh2d(mesh.clone()))),
        ];
        let viewer = app.spawn(viewer_at(0., 0.));
        let has_failed = |_| {
            std::thread::sleep(std::time::Duration::from_millis(5));
            app.next_area(viewer) == 1.
        };
        assert!((0..1000).any(has_failed));
        app.world_mut().resource_mut::<Assets<Mesh>>().remove(&mesh);
        (0..4).for_each(|_| app.update());
        assert_eq!(app.next_area(viewer), ROOM);
        assert!(matches!(&logs::about(walls[0])[..], [only] if only.contains("failed to load")));
    }
}
