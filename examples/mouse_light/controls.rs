//! Drawing walls, setting the range, and showing the gizmos.

use bevy::{
    input::mouse::{AccumulatedMouseScroll, MouseScrollUnit},
    prelude::*,
};
use bevy_prototype_lyon::prelude::*;
use bevy_visibility_2d::prelude::*;

use crate::{common::Pointer, level::Level};

pub fn plugin(app: &mut App) {
    let help = "Move the mouse  |  Drag: draw a wall  |  Wheel: range  |  G: cones and walls";
    app.add_plugins(SightGizmosPlugin)
        .add_systems(Startup, (crate::common::help(help), toggle_gizmos))
        .add_systems(
            Update,
            (
                draw_wall,
                set_range,
                toggle_gizmos
                    .run_if(bevy::input::common_conditions::input_just_pressed(KeyCode::KeyG)),
            ),
        );
}

/// A wall is an ordinary lyon shape from the start, and is tagged when the button is let go.
fn draw_wall(
    mut commands: Commands,
    buttons: Res<ButtonInput<MouseButton>>,
    pointer: Pointer,
    level: Res<Level>,
    mut drag: Local<Option<(Vec2, Entity)>>,
) {
    if let Some(point) = pointer.position() {
        if buttons.just_pressed(MouseButton::Left) {
            *drag = Some((point, commands.spawn_empty().id()));
        }
        if let Some((start, wall)) = *drag {
            commands.entity(wall).insert(
                ShapeBuilder::with(&shapes::Line(start, point)).stroke(level.stroke()).build(),
            );
        }
    }
    if let Some((_, wall)) = drag.take_if(|_| !buttons.pressed(MouseButton::Left)) {
        commands.entity(wall).insert(Occluder);
    }
}

fn set_range(
    scroll: Res<AccumulatedMouseScroll>,
    level: Res<Level>,
    mut light: Single<&mut Viewer>,
) {
    let notches = match scroll.unit {
        MouseScrollUnit::Line => scroll.delta.y,
        MouseScrollUnit::Pixel => scroll.delta.y / MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR,
    };
    light.range =
        (light.range * 1.1f32.powf(notches)).clamp(level.size() * 0.02, level.size() * 4.0);
}

fn toggle_gizmos(mut store: ResMut<GizmoConfigStore>) {
    store.config_mut::<SightGizmos>().0.enabled ^= true;
}
