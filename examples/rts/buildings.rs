//! The enemy's buildings, and the ghosts that they leave under the fog.

use bevy::{color::palettes::tailwind::*, prelude::*};
use bevy_visibility_2d::prelude::*;

use crate::{ENEMY, PLAYER, armies::Health};

const SIZE: Vec2 = vec2(44.0, 32.0);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_observer(leave_ghost).add_observer(lay_ghost);
}

#[derive(Component)]
struct Building;

/// Stands where a building was last seen, which may since have fallen.
#[derive(Component)]
struct Ghost;

fn outline() -> SightTarget {
    SightTarget::rectangle(SIZE.x, SIZE.y)
}

fn spawn(mut commands: Commands) {
    for (x, y) in
        [(-230.0, -215.0), (-90.0, 50.0), (170.0, -220.0), (480.0, 220.0), (540.0, -200.0)]
    {
        commands.spawn((
            (Building, ENEMY, Health(120.0)),
            (Sprite::from_color(RED_800, SIZE), Transform::from_xyz(x, y, 2.0)),
            (outline(), HideWhenUnseen(PLAYER)),
        ));
    }
}

/// A building that falls in plain view is gone by now, and so leaves none.
fn leave_ghost(
    lost: On<TeamLostSight>,
    buildings: Query<&Transform, With<Building>>,
    mut commands: Commands,
) {
    if let (PLAYER, Ok(place)) = (lost.team, buildings.get(lost.target)) {
        // Transforms have been propagated by now, so it needs its global one to show in this frame.
        let place = (*place, GlobalTransform::from(*place));
        commands.spawn((Ghost, Sprite::from_color(RED_300, SIZE), outline(), place));
    }
}

/// Seeing the place again shows the truth, whatever that is.
fn lay_ghost(seen: On<TeamSpotted>, ghosts: Query<(), With<Ghost>>, mut commands: Commands) {
    if seen.team == PLAYER && ghosts.contains(seen.target) {
        commands.entity(seen.target).despawn();
    }
}
