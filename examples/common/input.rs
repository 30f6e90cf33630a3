//! The mouse, the keys, and a line of help about them.

use bevy::{ecs::system::SystemParam, prelude::*};

/// The mouse, as a 2D camera sees it.
#[derive(SystemParam)]
pub struct Pointer<'w, 's> {
    window: Single<'w, 's, &'static Window>,
    camera: Single<'w, 's, (&'static Camera, &'static GlobalTransform), With<Camera2d>>,
}

impl Pointer<'_, '_> {
    /// Where the mouse is in the world, if it is over the window.
    pub fn position(&self) -> Option<Vec2> {
        let (camera, transform) = *self.camera;
        camera.viewport_to_world_2d(transform, self.window.cursor_position()?).ok()
    }
}

/// A system that puts a line of help at the top of the window.
pub fn help(text: &'static str) -> impl Fn(Commands) {
    move |mut commands| {
        let corner =
            Node { position_type: PositionType::Absolute, left: px(40), top: px(14), ..default() };
        commands.spawn((
            Text::new(text),
            TextFont::from_font_size(15.0),
            TextShadow { offset: Vec2::ONE, ..default() },
            corner,
        ));
    }
}

/// The way that WASD or the arrow keys point.
pub fn steering(keys: &ButtonInput<KeyCode>) -> Vec2 {
    use KeyCode::*;
    let ways = [
        ([KeyW, ArrowUp], Vec2::Y),
        ([KeyA, ArrowLeft], Vec2::NEG_X),
        ([KeyS, ArrowDown], Vec2::NEG_Y),
        ([KeyD, ArrowRight], Vec2::X),
    ];
    ways.into_iter()
        .filter(|(codes, _)| keys.any_pressed(*codes))
        .map(|(_, way)| way)
        .sum::<Vec2>()
        .normalize_or_zero()
}

/// Keeps an entity under the mouse, with [`follow_mouse`].
#[derive(Component)]
pub struct FollowsMouse;

/// Moves the entity that [`FollowsMouse`].
pub fn follow_mouse(pointer: Pointer, mut follower: Single<&mut Transform, With<FollowsMouse>>) {
    if let Some(point) = pointer.position() {
        follower.translation = point.extend(follower.translation.z);
    }
}
