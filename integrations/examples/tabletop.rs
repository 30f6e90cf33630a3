//! A virtual tabletop: a Universal VTT map with its walls, doors and lights, under fog of war.
//!
//! `cargo run -p integrations --example tabletop [FILE.dd2vtt]`
//!
//! One unit is one square of the map.

use bevy::{color::palettes::tailwind::*, prelude::*};
use bevy_visibility_2d::prelude::*;
use integrations::{
    showroom::{Pointer, *},
    vtt::Map,
};

const TOKEN_RADIUS: f32 = 0.35;

/// How near to a door a click must be.
const DOOR_REACH: f32 = 0.3;

fn main() -> AppExit {
    let map = Map::read(&level_file("crypt.dd2vtt")).unwrap_or_else(|error| fail(error));
    let mut app = App::new();
    app.add_plugins((DefaultPlugins, VisibilityPlugin, SightLightPlugin, FogOfWarPlugin))
        .add_plugins(SightGizmosPlugin)
        // Walls that were drawn by hand miss each other by a few pixels.
        .insert_resource(ShutGaps(0.04))
        .insert_resource(ClearColor(Color::BLACK))
        .add_systems(
            Startup,
            help(
                "Drag the token  |  Click a door  |  Right click: put the token there  |  G: walls",
            ),
        )
        .add_systems(Update, ((drag_token, swing_doors, draw_doors).chain(), toggle_walls));
    lay_out(app.world_mut(), map);
    app.run()
}

#[derive(Component, Default)]
struct Token {
    is_held: bool,
}

#[derive(Component)]
struct Door(Segment2d);

fn lay_out(world: &mut World, map: Map) {
    let at = |point: Vec2, z| Transform::from_translation(point.extend(z));
    // Most maps are exported in full daylight, in which no lamp would show.
    let ambient = map.ambient.mix(&Color::BLACK, 0.12);
    world.spawn((Camera2d, framing(map.area), CameraLighting::from(ambient), CameraFog::default()));
    let image = map.picture.map(|picture| world.add_asset::<Image>(picture));
    let color = if image.is_some() { Color::WHITE } else { STONE_500.into() };
    let (image, custom_size) = (image.unwrap_or_default(), Some(map.area.size()));
    world.spawn((Sprite { image, color, custom_size, ..default() }, at(map.area.center(), 0.)));
    *world.resource_mut::<GizmoConfigStore>().config_mut::<SightGizmos>().1 =
        SightGizmos { walls: false, sources: false, cones: false };

    world.spawn_batch(map.walls.into_iter().map(OccluderShape::polyline));
    for &([a, b], is_shut) in &map.doors {
        let leaf = Sprite::from_color(AMBER_600, vec2(a.distance(b), 0.16));
        let place = at(a.midpoint(b), 1.).with_rotation(Quat::from_rotation_z((b - a).to_angle()));
        let layers = if is_shut { OccluderLayers::ALL } else { OccluderLayers::NONE };
        let door = (Door(Segment2d { vertices: [a, b] }), OccluderShape::polyline([a, b]), layers);
        world.spawn((door, children![(leaf, place)], Visibility::default()));
    }
    for lamp in map.lamps.iter().filter(|lamp| lamp.range > 0.) {
        let layers = if lamp.casts_shadows { u32::MAX } else { 0 };
        world.spawn((
            SightLight::from(lamp.color).with_intensity(lamp.intensity * 1.5),
            Viewer::default().with_range(lamp.range).with_layers(layers),
            at(lamp.position, 0.),
        ));
    }

    // The middle of a map may be solid rock, but there is floor beside a door.
    let beside =
        |([a, b], _): &([Vec2; 2], bool)| a.midpoint(*b) + (b - a).perp().normalize_or_zero() * 0.7;
    let start = map.doors.first().map_or(map.area.center(), beside);
    let disc = Mesh2d(world.add_asset::<Mesh>(Circle::new(TOKEN_RADIUS)));
    let paint = MeshMaterial2d(world.add_asset::<ColorMaterial>(Color::from(SKY_400)));
    let eyes = (FogViewer::default(), Viewer::default().with_bounds(map.area));
    world.spawn((Token::default(), eyes, disc, paint, at(start, 2.)));
}

fn drag_token(
    pointer: Pointer,
    buttons: Res<ButtonInput<MouseButton>>,
    sight: LineOfSight,
    token: Single<(&mut Token, &mut Transform, &Viewer)>,
) {
    let (mut token, mut transform, viewer) = token.into_inner();
    let is_on_map = |point: &Vec2| viewer.bounds.is_some_and(|map| map.contains(*point));
    let Some(goal) = pointer.position().filter(is_on_map) else { return };
    let here = transform.translation.xy();
    if buttons.just_pressed(MouseButton::Left) {
        token.is_held = here.distance(goal) < TOKEN_RADIUS;
    }
    // It stops short of a wall, so that it is never on one and sees both sides.
    let is_free = || sight.is_clear(here, goal + (goal - here).normalize_or_zero() * 0.1);
    let is_dragged = token.is_held && buttons.pressed(MouseButton::Left);
    if (is_dragged && is_free()) || buttons.just_pressed(MouseButton::Right) {
        transform.translation = goal.extend(transform.translation.z);
    }
}

fn swing_doors(
    pointer: Pointer,
    buttons: Res<ButtonInput<MouseButton>>,
    token: Single<&Token>,
    mut doors: Query<(&Door, &mut OccluderLayers)>,
) {
    let is_click = buttons.just_pressed(MouseButton::Left) && !token.is_held;
    let Some(click) = pointer.position().filter(|_| is_click) else { return };
    let distance = |door: &Door| door.0.closest_point(click).distance(click);
    let near = doors.iter_mut().filter(|(door, _)| distance(door) < DOOR_REACH);
    if let Some((_, mut layers)) = near.min_by(|a, b| distance(a.0).total_cmp(&distance(b.0))) {
        layers.0 = !layers.0;
    }
}

fn draw_doors(
    doors: Query<(&OccluderLayers, &Children), With<Door>>,
    mut leaves: Query<&mut Sprite>,
) {
    for (layers, children) in doors {
        if let Ok(mut leaf) = leaves.get_mut(children[0]) {
            leaf.color.set_alpha(if *layers == OccluderLayers::NONE { 0.2 } else { 1. });
        }
    }
}

fn toggle_walls(keys: Res<ButtonInput<KeyCode>>, mut store: ResMut<GizmoConfigStore>) {
    store.config_mut::<SightGizmos>().1.walls ^= keys.just_pressed(KeyCode::KeyG);
}
