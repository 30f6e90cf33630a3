//! Tumbling rapier bodies that block a light. `src/rapier.rs` makes their colliders a source.
//!
//! `cargo run -p integrations --example rapier [FILE.walls]`

#[path = "../../dev/walls_file.rs"]
mod walls_file;

use bevy::prelude::*;
use bevy_rapier2d::prelude::*;
use bevy_visibility_2d::prelude::*;
use integrations::{
    rapier::rapier_occluders,
    showroom::{Pointer, *},
};

use self::walls_file::WallsFile;

fn main() -> AppExit {
    let file = level_file("hopper.walls");
    let level = WallsFile::read(&file).unwrap_or_else(|error| fail(error));
    let area = level.paths.iter().flatten().fold(Rect::EMPTY, |all, point| all.union_point(*point));
    if area.is_empty() {
        fail(format!("{}: its walls enclose no area; give it a `loop`", file.display()));
    }
    let metre = area.height() / 12.0;

    let mut app = App::new();
    app.add_plugins((DefaultPlugins, RapierPhysicsPlugin::<NoUserData>::pixels_per_meter(metre)))
        .add_plugins((VisibilityPlugin, SightGizmosPlugin, rapier_occluders))
        .add_systems(Startup, help("Move the mouse to look  |  Click: drop a body"))
        .add_systems(Update, (follow_mouse, drop_bodies(area, metre)));
    let world = app.world_mut();
    world.spawn((Camera2d, framing(area)));
    world.spawn((
        Viewer::default(),
        FollowsMouse,
        Transform::from_translation(area.center().extend(0.)),
    ));
    for path in level.paths.into_iter().filter(|path| path.len() > 1) {
        world.spawn((Collider::polyline(path, None), Occluder));
    }
    app.run()
}

/// A system that drops a dozen bodies from the top, one by one, and another at each click.
fn drop_bodies(
    area: Rect,
    metre: f32,
) -> impl Fn(Commands, Res<Time>, Res<ButtonInput<MouseButton>>, Pointer, Local<u16>) {
    move |mut commands, time, buttons, pointer, mut count| {
        let from_top = (*count < 12 && time.elapsed_secs() > f32::from(*count) * 0.4).then(|| {
            vec2(area.center().x + (f32::from(*count % 5) - 2.) * 2.3 * metre, area.max.y - metre)
        });
        let clicked = pointer.position().filter(|_| buttons.just_pressed(MouseButton::Left));
        let Some(place) = clicked.or(from_top) else { return };
        let size = 0.5 * metre;
        let bar = |turn| (Vec2::ZERO, turn, Collider::cuboid(size * 1.4, size * 0.3));
        let collider = match *count % 5 {
            0 => Collider::ball(size),
            1 => Collider::cuboid(size, size * 0.7),
            2 => Collider::capsule_x(size, size * 0.5),
            3 => Collider::triangle(Vec2::NEG_ONE * size, vec2(size, -size), Vec2::Y * size),
            _ => Collider::compound(vec![bar(0.), bar(1.57)]),
        };
        commands.spawn((
            RigidBody::Dynamic,
            collider,
            Occluder,
            Transform::from_translation(place.extend(0.)),
        ));
        *count = count.saturating_add(1);
    }
}
