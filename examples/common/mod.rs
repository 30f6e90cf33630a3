//! What the examples share. None of it is about visibility.

// Each example uses only some of it.
#![allow(dead_code)]

use bevy::{ecs::system::SystemParam, prelude::*};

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
