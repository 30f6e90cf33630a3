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

/// A wall is one more lyon shape. It follows the pointer until the button is let go.
fn draw_wall(
    mut commands: Commands,
    buttons: Res<ButtonInput<MouseButton>>,
    pointer: Pointer,
    level: Res<Level>,
    mut drag: Local<Option<(Vec2, Option<Entity>)>>,
) {
    let Some(point) = pointer.position().filter(|_| buttons.pressed(MouseButton::Left)) else {
        if let Some((_, Some(wall))) = drag.take() {
            commands.entity(wall).insert(Occluder);
        }
        return;
    };
    let (start, wall) = drag.get_or_insert((point, None));
    if start.distance(point) > level.stroke().options.line_width {
        let shape = ShapeBuilder::with(&shapes::Line(*start, point)).stroke(level.stroke()).build();
        let wall = *wall.get_or_insert_with(|| commands.spawn_empty().id());
        commands.entity(wall).insert(shape);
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
