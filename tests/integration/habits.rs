//! Bevy's habits: scenes, clones, states, second worlds and diagnostics.

use bevy::{prelude::*, state::app::StatesPlugin};
use bevy_visibility_2d::{SightDiagnostics, prelude::*};

use crate::harness::*;

#[test]
fn rule_9_the_diagnostics_count_only_the_work_that_a_change_calls_for() {
    let mut app = app();
    let wall = app.spawn(screen());
    let hidden = app.spawn((square(0.5), at(9., 0.)));
    app.spawn((viewer_at(0., 0.), SightTarget::default()));
    app.spawn((Viewer::default().with_range(3.), at(-2., 0.)));
    let next_counts = |app: &mut App| {
        app.update();
        [
            SightDiagnostics::OUTLINES_PLACED,
            SightDiagnostics::VIEWERS_SWEPT,
            SightDiagnostics::SIGHTINGS,
        ]
        .map(|path| app.latest(path))
    };
    assert_eq!(next_counts(&mut app), [2., 2., 1.]);
    for path in
        [SightDiagnostics::GATHER_TIME, SightDiagnostics::SWEEP_TIME, SightDiagnostics::DETECT_TIME]
    {
        assert!(app.latest(path) > 0.);
    }
    assert_eq!(next_counts(&mut app), [0., 0., 1.]);
    app.edit::<Transform>(hidden).translation.y = 1.;
    assert_eq!(next_counts(&mut app), [1., 0., 1.]);
    app.edit::<Transform>(wall).translation.y = 1.;
    assert_eq!(next_counts(&mut app), [1., 1., 1.]);
}

#[test]
fn leaving_a_state_despawns_its_walls() {
    #[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
    struct Level(u8);

    let mut app = app_with((StatesPlugin, VisibilityPlugin));
    app.init_state::<Level>().spawn((screen(), DespawnOnExit(Level(0))));
    let viewer = app.spawn(viewer_at(0., 0.));
    assert_eq!(app.next_area(viewer), SCREENED);
    app.insert_resource(NextState::Pending(Level(1)));
    assert_eq!(app.next_area(viewer), ROOM);
}

#[test]
fn a_cloned_viewer_spots_for_itself_what_the_original_sees() {
    let mut app = app();
    let target = app.spawn((SightTarget::default(), at(1., 0.)));
    let original = app.spawn(viewer_at(0., 0.));
    app.update();
    let clone = app.entity(original).clone_and_spawn();
    app.entity(clone).observe(|spotted: On<Spotted>, mut commands: Commands| {
        commands.entity(spotted.target).insert(Name::new("spotted"));
    });
    app.update();
    assert_eq!(app.read::<Name>(target).as_str(), "spotted");
}

#[test]
fn two_worlds_in_one_process_keep_to_themselves() {
    let [mut first, mut second] = [app(), app()];
    first.spawn(screen());
    second.spawn(square(2.));
    let viewers = [&mut first, &mut second].map(|app| app.spawn(viewer_at(0., 0.)));
    for _ in 0..2 {
        assert_eq!([first.next_area(viewers[0]), second.next_area(viewers[1])], [SCREENED, 4.]);
    }
}

#[test]
#[cfg(feature = "render")]
fn a_cloned_viewer_has_exactly_one_cone_mesh_of_its_own() {
    for clones_children in [false, true] {
        let mut app = app_with_assets();
        let viewer = app.spawn((viewer_at(0., 0.), SightTarget::default(), WallDepth(1.)));
        app.update();
        let twin = app
            .entity(viewer)
            .clone_and_spawn_with_opt_out(move |cloner| _ = cloner.linked_cloning(clones_children));
        app.update();
        let children = crate::cone_mesh::children(&mut app);
        let mut parents: Vec<_> =
            children.iter().map(|child| app.read::<ChildOf>(*child).parent()).collect();
        parents.sort_by_key(|parent| *parent == twin);
        assert_eq!(parents, [viewer, twin]);
        assert_ne!(app.read::<Mesh2d>(children[0]), app.read::<Mesh2d>(children[1]));
        assert_eq!(app.read::<SeenTargets>(twin)[..], [viewer]);
    }
}

#[test]
fn a_wall_under_a_games_own_disabling_component_goes_when_it_is_despawned() {
    #[derive(Component)]
    struct Asleep;

    start_threads();
    let mut app = App::new();
    app.world_mut().register_disabling_component::<Asleep>();
    app.add_plugins((MinimalPlugins, TransformPlugin, VisibilityPlugin));
    let (wall, viewer) = (app.spawn(screen()), app.spawn(viewer_at(0., 0.)));
    app.update();
    app.entity(wall).insert(Asleep);
    app.entity(wall).despawn();
    assert_eq!(app.next_area(viewer), ROOM);
}
