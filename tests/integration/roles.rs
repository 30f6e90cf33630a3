//! Spotting, shining and lifting fog, and who is kin to whom.

use bevy::prelude::*;
use bevy_visibility_2d::prelude::*;

use crate::harness::*;

#[test]
fn a_light_spots_only_while_it_is_told_to() {
    let mut app = full_app();
    let (lamp, thief) =
        (app.spawn(SightLight::default()), app.spawn((SightTarget::default(), at(5., 0.))));
    let changes: [(fn(&mut EntityWorldMut), bool); 5] = [
        (|_| {}, false),
        (|lamp| _ = lamp.insert(Spotter), true),
        (|lamp| _ = lamp.remove::<Spotter>(), false),
        (|lamp| _ = lamp.remove::<SightLight>(), true),
        (|lamp| _ = lamp.insert(FogViewer::default()), true),
    ];
    for (change, spots) in changes {
        change(&mut app.entity(lamp));
        app.update();
        assert_eq!([app.sees(lamp, thief), !app.read::<SeenBy>(thief).is_empty()], [spots; 2]);
    }
}

#[test]
fn a_guard_spots_neither_himself_nor_what_he_carries_nor_by_his_lantern() {
    let mut app = full_app();
    let guard = app.spawn((SightTarget::circle(6.), Viewer::default().with_range(10.)));
    let head = app.spawn((SightTarget::default(), ChildOf(guard)));
    let eyes =
        app.spawn((Viewer::default().with_field_of_view(1.2), NeedsLight(0.1), ChildOf(head)));
    let lantern = app.spawn((SightLight::default(), ChildOf(guard)));
    app.spawn((SightTarget::default(), at(1., 0.), ChildOf(eyes)));
    let [ahead, _behind] = [100., -100.].map(|x| app.spawn((SightTarget::circle(6.), at(x, 0.))));
    app.update();
    let spotted = [guard, eyes, lantern].map(|viewer| app.read::<SeenTargets>(viewer).to_vec());
    assert_eq!(spotted, [vec![], vec![ahead], vec![]]);
}

#[test]
fn a_lantern_gives_away_whoever_carries_it() {
    let mut app = full_app();
    let guard = app.spawn((Viewer::default(), NeedsLight(0.5)));
    let thief = app.spawn((SightTarget::default(), at(50., 0.), children![SightLight::default()]));
    app.update();
    assert!(app.sees(guard, thief));
}

#[test]
#[cfg(feature = "render")]
fn a_light_has_a_cone_mesh_only_if_it_asks_for_one_or_stops_being_a_light() {
    let mut app = full_app();
    let lamps = [(); 2].map(|()| app.spawn(SightLight::default()));
    app.spawn(FogViewer::default());
    app.update();
    assert!(app.world().resource::<Assets<Mesh>>().is_empty());
    app.entity(lamps[0]).insert(ConeMesh::default());
    app.entity(lamps[1]).remove::<SightLight>();
    app.update();
    assert_eq!(crate::cone_mesh::children(&mut app).len(), 2);
}
