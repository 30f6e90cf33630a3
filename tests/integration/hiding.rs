//! `HideWhenUnseen`.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_visibility_2d::prelude::*;

use crate::harness::*;

fn showing_app() -> App {
    let mut app = app_with_assets();
    app.init_asset::<bevy::mesh::skinning::SkinnedMeshInverseBindposes>()
        .add_plugins(bevy::camera::visibility::VisibilityPlugin);
    app.spawn(screen());
    app
}

fn next_shown<const N: usize>(app: &mut App, entities: [Entity; N]) -> [bool; N] {
    app.update();
    entities.map(|entity| app.read::<InheritedVisibility>(entity).get())
}

#[test]
fn a_family_shows_in_just_the_frames_that_its_team_sees_it() {
    let mut app = showing_app();
    let viewer = app.spawn((viewer_at(0., 0.), SightTeam(1)));
    app.spawn((viewer_at(8., 0.), SightTeam(2)));
    app.spawn(viewer_at(8., 0.));
    let loot = app.spawn((HideWhenUnseen(SightTeam(1)), at(7., 0.)));
    let states = [Visibility::Inherited, Visibility::Visible, Visibility::Hidden];
    let [plain, forced, hidden] = states.map(|state| app.spawn((state, ChildOf(loot))));
    let family = [loot, plain, forced, hidden];
    for _ in 0..2 {
        *app.edit(viewer) = at(0., 0.);
        assert_eq!(next_shown(&mut app, family), [false; 4]);
        assert_eq!(family.map(|entity| *app.read::<Visibility>(entity))[1..], states);
        *app.edit(viewer) = at(6., 0.);
        assert_eq!(next_shown(&mut app, family), [true, true, true, false]);
    }
}

#[test]
fn an_entity_shows_again_once_it_is_let_go() {
    let mut app = showing_app();
    let loot = app.spawn(HideWhenUnseen::default());
    let child = app.spawn((Visibility::Visible, ChildOf(loot)));
    assert_eq!(next_shown(&mut app, [loot, child]), [false, false]);
    app.entity(child).remove::<ChildOf>();
    assert_eq!(next_shown(&mut app, [loot, child]), [false, true]);
    app.entity(loot).insert(Disabled).remove::<HideWhenUnseen>();
    (0..3).for_each(|_| app.update());
    app.entity(loot).remove::<Disabled>();
    assert_eq!(next_shown(&mut app, [loot, child]), [true, true]);
}

#[test]
fn a_hidden_guards_cones_do_not_flash_when_it_spawns() {
    let mut app = showing_app();
    app.spawn((Viewer::default(), HideWhenUnseen::default()));
    app.update();
    let cones = crate::cone_mesh::children(&mut app)[0];
    assert!(!app.read::<InheritedVisibility>(cones).get());
}

#[test]
fn the_defaults_work_together() {
    let mut app = showing_app();
    app.spawn(Viewer::default());
    let loot = [3., 7.].map(|x| app.spawn((HideWhenUnseen::default(), at(x, 0.))));
    // Guards that are hidden from the player do not show him each other, or what they see.
    let guards = [8., 9.]
        .map(|x| app.spawn((HideWhenUnseen::default(), at(x, 0.), children![Viewer::default()])));
    assert_eq!(
        next_shown(&mut app, [loot[0], loot[1], guards[0], guards[1]]),
        [true, false, false, false]
    );
}

#[test]
fn a_team_sees_its_own_and_its_members_eyes_see_for_it() {
    let (mut app, team) = (showing_app(), SightTeam(3));
    let lone = app.spawn((HideWhenUnseen(team), team, at(50., 0.)));
    let eyes = || Viewer::default().with_range(2.);
    let with_own_eyes = app.spawn((HideWhenUnseen(team), at(60., 0.), children![(eyes(), team)]));
    let enemy = app.spawn((HideWhenUnseen(team), SightTeam(4), eyes(), at(70., 0.)));
    app.spawn((team, at(80., 0.), children![eyes()]));
    let loot = app.spawn((HideWhenUnseen(team), at(81., 0.)));
    assert_eq!(next_shown(&mut app, [lone, with_own_eyes, enemy, loot]), [true, true, false, true]);
}

#[test]
fn an_ally_shows_itself_and_what_it_sees_for_as_long_as_it_shares_its_sight() {
    let (mut app, [ours, theirs]) = (showing_app(), [1, 2].map(SightTeam));
    let eyes = (Viewer::default().with_range(2.), TeamSightOnly);
    let ally = app.spawn((HideWhenUnseen(ours), theirs, eyes, at(50., 0.)));
    let loot = app.spawn((HideWhenUnseen(ours), at(51., 0.)));
    for (from, to, is_shared, shows) in
        [(ours, theirs, true, false), (theirs, ours, true, true), (theirs, ours, false, false)]
    {
        app.world_mut().resource_mut::<SharedSight>().set(from, to, is_shared);
        assert_eq!(next_shown(&mut app, [ally, loot]), [shows; 2]);
    }
}

#[test]
fn a_fog_viewer_with_no_team_is_one_of_team_zeros_own() {
    let mut app = showing_app();
    let scout = app.spawn((FogViewer::default(), HideWhenUnseen::default()));
    let loot = app.spawn((HideWhenUnseen::default(), at(1., 0.)));
    assert_eq!(next_shown(&mut app, [scout, loot]), [true; 2]);
}
