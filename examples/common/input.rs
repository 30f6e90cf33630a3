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

const WAYS: [([KeyCode; 2], IVec2); 4] = [
    ([KeyCode::KeyW, KeyCode::ArrowUp], IVec2::Y),
    ([KeyCode::KeyA, KeyCode::ArrowLeft], IVec2::NEG_X),
    ([KeyCode::KeyS, KeyCode::ArrowDown], IVec2::NEG_Y),
    ([KeyCode::KeyD, KeyCode::ArrowRight], IVec2::X),
];

/// The way that WASD or the arrow keys point.
pub fn steering(keys: &ButtonInput<KeyCode>) -> Vec2 {
    let held = WAYS.into_iter().filter(|(codes, _)| keys.any_pressed(*codes));
    held.map(|(_, way)| way.as_vec2()).sum::<Vec2>().normalize_or_zero()
}

/// The way of one of those keys that has just been pressed.
pub fn step(keys: &ButtonInput<KeyCode>) -> Option<IVec2> {
    WAYS.into_iter().find(|(codes, _)| keys.any_just_pressed(*codes)).map(|(_, way)| way)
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
