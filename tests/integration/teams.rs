//! What teams and groups see, and what that costs.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_visibility_2d::{SightDiagnostics, prelude::*};

use crate::{fog::states_at, harness::*};

#[test]
fn only_pairs_in_which_something_has_changed_are_looked_at() {
    for is_team_only in [false, true] {
        let mut app = full_app();
        app.spawn((SightLight::default().with_falloff(0.), Viewer::default().with_layers(0)));
        let units = (0..100).map(|it| at((it % 10) as f32 * 3.1, (it / 10) as f32 * 3.3));
        let units: Vec<_> = units
            .map(|place| {
                app.spawn((
                    Viewer::default(),
                    NeedsLight(0.1),
                    SightTarget::circle(0.5),
                    square(0.7),
                    place,
                ))
            })
            .collect();
        for unit in units.iter().filter(|_| is_team_only) {
            app.entity(*unit).insert(TeamSightOnly);
        }
        let coin = app.spawn((SightTarget::default(), at(1.5, 1.5)));
        let next_pairs = |app: &mut App| {
            app.update();
            app.latest(SightDiagnostics::PAIRS_TESTED)
        };
        assert_eq!(next_pairs(&mut app) > 5000., !is_team_only);
        assert_eq!(next_pairs(&mut app), 0.);
        app.edit::<Transform>(coin).translation.x += 0.01;
        assert!((1.0..=if is_team_only { 5. } else { 100. }).contains(&next_pairs(&mut app)));
    }
}

#[test]
fn a_target_that_leaves_a_wagon_that_is_its_body_is_lost_by_a_viewer_that_stands_still() {
    let mut app = app();
    let viewer = app.spawn((Viewer::default().with_field_of_view(0.2), at(-20., 0.)));
    let wagon = app.spawn(square(10.));
    let rider = app.spawn((SightTarget::default(), at(3., 0.), ChildOf(wagon)));
    for (x, is_seen) in [(3., true), (4., true), (7., false), (4.5, true)] {
        *app.edit(rider) = at(x, 0.);
        app.update();
        assert_eq!(app.sees(viewer, rider), is_seen, "{x}");
    }
}

#[test]
fn fog_follows_sight_that_is_shared_and_the_team_of_an_ancestor() {
    use FogState::*;
    let mut app = full_app();
    let [red, blue, green] = [1, 2, 3].map(SightTeam);
    app.spawn((
        red,
        at(0., 0.),
        children![(FogViewer::default(), Viewer::default().with_range(50.))],
    ));
    let next_states = |app: &mut App| {
        app.update();
        [SightTeam(0), red, blue, green].map(|team| states_at(app, team, vec![Vec2::ONE])[0])
    };
    assert_eq!(next_states(&mut app), [Unknown, Seen, Unknown, Unknown]);
    app.world_mut().resource_mut::<SharedSight>().set(red, blue, true);
    app.world_mut().resource_mut::<SharedSight>().set_mutual(blue, green, true);
    assert_eq!(next_states(&mut app), [Unknown, Seen, Seen, Unknown]);
    app.world_mut().resource_mut::<SharedSight>().set_mutual(blue, red, false);
    assert_eq!(next_states(&mut app), [Unknown, Seen, Explored, Unknown]);
}

#[test]
fn a_held_viewer_spots_and_measures_nothing_new_for_its_team_even_after_a_rollback() {
    let mut app = app();
    let scout = app.spawn((Viewer::default(), TeamSightOnly));
    let old = app.spawn((SightTarget::default(), at(1., 0.)));
    app.update();
    app.spawn(HoldSight);
    let new = app.spawn((SightTarget::default(), at(2., 0.)));
    let next_seen = |app: &mut App| {
        app.update();
        [old, new].map(|target| !app.read::<SeenByTeams>(target).is_empty())
    };
    assert_eq!(next_seen(&mut app), [true, false]);
    assert_eq!(crate::exposure::next_exposure(&mut app, scout, new), 0.);
    app.entity(old).insert(SeenByTeams::default());
    assert_eq!(next_seen(&mut app), [false, false]);
}

#[test]
fn a_group_catches_up_on_what_its_eyes_saw_while_it_was_disabled() {
    let mut app = app();
    let guard =
        app.spawn((SightGroup::default(), at(0., 0.), children![Viewer::default().with_range(5.)]));
    let thief = app.spawn((SightTarget::default(), at(9., 0.)));
    app.update();
    app.entity(guard).insert(Disabled);
    *app.edit(thief) = at(1., 0.);
    (0..3).for_each(|_| app.update());
    app.entity(guard).remove::<Disabled>();
    app.update();
    assert_eq!(app.read::<SightGroup>(guard)[..], [thief]);
}
