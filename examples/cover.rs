//! Walls that only partly block. Crouch behind the crates, which hide you from the guard on the ground for
//! longer than from the one on the tower. Each cone shows the ground that its guard sees.

mod common;

use bevy::{camera::visibility::RenderLayers, prelude::*};
use bevy_visibility_2d::prelude::*;

/// A metre, in pixels.
const METRE: f32 = 40.0;
const STANDING: SightHeight = SightHeight(1.7 * METRE);
const CROUCHING: SightHeight = SightHeight(0.6 * METRE);

/// The render layer of what the lamps do not dim.
const BRIGHT: RenderLayers = RenderLayers::layer(1);

fn main() -> AppExit {
    let help = common::help(
        "Move the mouse.  Hold the left button to crouch.  Right button: smoke grenade.",
    );
    App::new()
        .add_plugins((DefaultPlugins, VisibilityPlugin, SightLightPlugin))
        .add_systems(Startup, (spawn_yard, spawn_people, help))
        .add_systems(Update, (common::follow_mouse, crouch, throw, billow, scan, show_exposure))
        .run()
}

#[derive(Component)]
struct Thief;

/// Turns to and fro about this angle.
#[derive(Component)]
struct Guard(f32);

/// A cloud of smoke, and its age in seconds.
#[derive(Component)]
struct Cloud(f32);

fn spawn_yard(mut commands: Commands, assets: Res<AssetServer>) {
    let lighting = CameraLighting::from(Color::srgb(0.42, 0.44, 0.52)).with_unlit_layers(BRIGHT);
    commands.spawn((Camera2d, lighting, BRIGHT.with(0)));
    let floor = common::paint(uvec2(1280, 720), |it| {
        Color::hsl(40.0, 0.05, 0.6 * common::bricks(it, uvec2(80, 40)))
    });
    commands.spawn((Sprite::from_image(assets.add(floor)), Transform::from_xyz(0.0, 0.0, -1.0)));

    let block = |[x, y, width, height]: [i16; 4], color: Color| {
        let (size, place) =
            (vec2(width.into(), height.into()), Transform::from_xyz(x.into(), y.into(), 1.0));
        (Sprite::from_color(color, size), place, Occluder, BRIGHT)
    };
    for (x, y) in
        [(-200, -130), (-160, -130), (-60, 20), (90, -200), (90, -160), (-330, 60), (180, -20)]
    {
        commands.spawn((block([x, y, 40, 40], Color::hsl(30.0, 0.45, 0.38)), SightHeight(METRE)));
    }
    let stone = Color::hsl(220.0, 0.08, 0.3);
    commands.spawn((block([330, -90, 16, 200], stone), SightHeight(2.2 * METRE)));
    commands.spawn((block([520, -250, 64, 64], stone), SightHeight(3.0 * METRE)));

    // A chapel, whose lamp shines out through a stained window.
    for wall in
        [[-190, 260, 16, 200], [190, 260, 16, 200], [-140, 168, 100, 16], [140, 168, 100, 16]]
    {
        commands.spawn(block(wall, stone));
    }
    for (x, hue) in [(-60, 350.0), (0, 48.0), (60, 205.0)] {
        let color = Color::hsl(hue, 0.9, 0.62);
        commands.spawn((block([x, 168, 60, 6], color), Translucent::Glass(color)));
    }
    let lamp = SightLight::default().with_intensity(3.0).with_source_radius(8.0);
    commands.spawn((
        lamp,
        Viewer::default().with_range(620.0),
        SightHeight(2.5 * METRE),
        Transform::from_xyz(0.0, 290.0, 0.0),
    ));
}

fn spawn_people(mut commands: Commands, assets: Res<AssetServer>) {
    for (place, eye, heading, hue) in [
        (vec2(-560.0, -120.0), STANDING, 0.1, 10.0),
        (vec2(520.0, -250.0), SightHeight(7.0 * METRE), 2.75, 150.0),
    ] {
        let color = Color::hsl(hue, 0.9, 0.55);
        commands.spawn((
            (
                Guard(heading),
                common::disc(&assets, 11.0, color),
                BRIGHT,
                Transform::from_translation(place.extend(2.0)),
            ),
            (Viewer::default().with_range(760.0).with_field_of_view(0.9), eye),
            ConeMesh::from(color.with_alpha(0.1)).with_z(-1.5),
        ));
    }
    let thief = (Thief, common::FollowsMouse, common::disc(&assets, 11.0, Color::WHITE), BRIGHT);
    commands.spawn((
        thief,
        SightTarget::circle(11.0),
        STANDING,
        Transform::from_xyz(0.0, -100.0, 2.0),
    ));
    commands.spawn((Text2d::default(), TextFont::from_font_size(15.0), BRIGHT));
}

fn crouch(
    buttons: Res<ButtonInput<MouseButton>>,
    thief: Single<(&mut SightHeight, &mut Transform), With<Thief>>,
) {
    let (mut height, mut transform) = thief.into_inner();
    let (wanted, size) =
        if buttons.pressed(MouseButton::Left) { (CROUCHING, 0.75) } else { (STANDING, 1.0) };
    (*height, transform.scale) = (wanted, Vec3::splat(size));
}

fn throw(
    mut commands: Commands,
    (buttons, assets): (Res<ButtonInput<MouseButton>>, Res<AssetServer>),
    pointer: common::Pointer,
) {
    if let Some(point) = pointer.position().filter(|_| buttons.just_pressed(MouseButton::Right)) {
        let look = (common::disc(&assets, 1.0, Color::WHITE.with_alpha(0.25)), BRIGHT);
        commands.spawn((
            Cloud(0.0),
            Translucent::Smoke(1.5 * METRE),
            look,
            Transform::from_translation(point.extend(3.0)),
        ));
    }
}

fn billow(
    mut commands: Commands,
    time: Res<Time>,
    clouds: Query<(Entity, &mut Cloud, &mut Transform)>,
) {
    for (entity, mut cloud, mut transform) in clouds {
        cloud.0 += time.delta_secs();
        match (2.0 * cloud.0).min((12.0 - cloud.0) / 3.0).min(1.0) {
            ..=0.0 => commands.entity(entity).despawn(),
            size => transform.scale = Vec3::splat(size * 2.5 * METRE),
        }
    }
}

fn scan(time: Res<Time>, guards: Query<(&Guard, &mut Transform)>) {
    for (Guard(heading), mut transform) in guards {
        transform.rotation =
            Quat::from_rotation_z(heading + 0.25 * (0.4 * time.elapsed_secs() + heading).sin());
    }
}

fn show_exposure(
    (exposure, guards): (Exposure, Query<Entity, With<Guard>>),
    thief: Single<(Entity, &GlobalTransform), With<Thief>>,
    label: Single<(&mut Text2d, &mut Transform)>,
) {
    let ((thief, place), (mut text, mut transform)) = (*thief, label.into_inner());
    let most = guards.iter().map(|guard| exposure.of(guard, thief)).fold(0.0, f32::max);
    text.0 = if most > 0.0 { format!("{:.0}% seen", 100.0 * most) } else { "hidden".into() };
    transform.translation = place.translation() + vec3(0.0, 24.0, 5.0);
}
