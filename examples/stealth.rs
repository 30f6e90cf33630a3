//! Guards who spot you, a door, a window, and loot that shows only when you see it.

mod common;

use bevy::{
    color::palettes::tailwind::*, input::common_conditions::input_just_pressed, prelude::*,
};
use bevy_visibility_2d::prelude::*;

// Layers of occluders. A window stops feet, but not eyes.
const EYES: u32 = 1;
const FEET: u32 = 2;

// Layers of targets.
const THIEF: u32 = 1;
const LOOT: u32 = 2;

const PLAYERS: SightTeam = SightTeam(0);
const CALM: Color = Color::srgba(0.3, 0.7, 1.0, 0.25);
const ALARMED: Color = Color::srgba(1.0, 0.15, 0.1, 0.45);

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, VisibilityPlugin))
        .insert_resource(ClearColor(Color::srgb(0.04, 0.05, 0.08)))
        .add_systems(
            Startup,
            (
                spawn_people,
                spawn_house,
                common::help("WASD: sneak  |  Space: open or shut the door  |  Find the gold"),
            ),
        )
        .add_systems(
            Update,
            (sneak, patrol, take_loot, swing_door.run_if(input_just_pressed(KeyCode::Space))),
        )
        .run()
}

#[derive(Component)]
struct Player;

/// The corners of a guard's round. It heads for the first.
#[derive(Component)]
struct Patrol(Vec<Vec2>);

#[derive(Component)]
struct Door;

fn spawn_people(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((
        (
            Player,
            PLAYERS,
            common::disc(&assets, 11.0, EMERALD_400),
            Transform::from_xyz(-150.0, -60.0, 3.0),
        ),
        SightTarget::circle(11.0).with_layers(THIEF),
        Viewer::default().with_layers(EYES).with_target_layers(LOOT),
        ConeMesh::from(Color::srgba(0.7, 0.8, 1.0, 0.02)).with_z(-3.0),
    ));
    let rounds = [
        vec![vec2(-420.0, -90.0), vec2(-130.0, -90.0), vec2(-130.0, -250.0), vec2(-420.0, -250.0)],
        vec![vec2(-480.0, 230.0), vec2(-60.0, 230.0)],
        vec![vec2(500.0, -230.0), vec2(160.0, -230.0), vec2(160.0, 200.0), vec2(500.0, 200.0)],
    ];
    for round in rounds {
        let eyes = Viewer::default()
            .with_range(280.0)
            .with_field_of_view(1.2)
            .with_layers(EYES)
            .with_target_layers(THIEF);
        commands
            .spawn((
                common::disc(&assets, 12.0, SKY_300),
                Transform::from_translation(round[0].extend(2.0)),
                Patrol(round),
            ))
            .insert((eyes, ConeMesh::from(CALM).with_z(-1.5)))
            .observe(|seen: On<Spotted>, mut commands: Commands| {
                _ = commands.entity(seen.viewer).insert(ConeMesh::from(ALARMED).with_z(-1.5))
            })
            .observe(|lost: On<LostSight>, guards: Query<&SeenTargets>, mut commands: Commands| {
                if guards.get(lost.viewer).is_ok_and(|thieves| thieves.is_empty()) {
                    commands.entity(lost.viewer).try_insert(ConeMesh::from(CALM).with_z(-1.5));
                }
            });
    }
    for place in [
        vec2(330.0, -130.0),
        vec2(540.0, 270.0),
        vec2(-540.0, 120.0),
        vec2(-280.0, -280.0),
        vec2(-90.0, 20.0),
    ] {
        let target = SightTarget::circle(7.0).with_layers(LOOT);
        commands.spawn((
            common::disc(&assets, 7.0, AMBER_300),
            Transform::from_translation(place.extend(1.0)),
            target,
            HideWhenUnseen(PLAYERS),
        ));
    }
}

fn sneak(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    sight: LineOfSight,
    mut player: Single<&mut Transform, With<Player>>,
) {
    let step = common::steering(&keys) * 190.0 * time.delta_secs();
    for step in [step.with_y(0.0), step.with_x(0.0)] {
        let here = player.translation.xy();
        if sight.is_clear_with(
            here,
            here + step + step.normalize_or_zero() * 11.0,
            SightFilter::default().with_layers(FEET),
        ) {
            player.translation += step.extend(0.0);
        }
    }
}

/// A guard walks its round, but stops to stare at a thief.
fn patrol(
    time: Res<Time>,
    guards: Query<(&mut Patrol, &mut Transform, &SeenTargets)>,
    thieves: Query<&GlobalTransform>,
) {
    for (mut patrol, mut transform, seen) in guards {
        let thief = thieves.iter_many(seen.iter()).next().map(|thief| thief.translation().xy());
        let (here, goal) = (transform.translation.xy(), thief.unwrap_or(patrol.0[0]));
        transform.rotation = transform.rotation.rotate_towards(
            Quat::from_rotation_z((goal - here).to_angle()),
            3.0 * time.delta_secs(),
        );
        if thief.is_none() {
            transform.translation = here.move_towards(goal, 70.0 * time.delta_secs()).extend(2.0);
            patrol.0.rotate_left(usize::from(here == goal));
        }
    }
}

fn take_loot(
    mut commands: Commands,
    player: Single<(&Transform, &SeenTargets), With<Player>>,
    loot: Query<(Entity, &Transform)>,
) {
    for (entity, transform) in loot.iter_many(player.1.iter()) {
        if transform.translation.distance(player.0.translation) < 20.0 {
            commands.entity(entity).despawn();
        }
    }
}

/// An open door is an occluder on no layer.
fn swing_door(mut door: Single<(&mut OccluderLayers, &mut Sprite), With<Door>>) {
    let is_open = *door.0 == OccluderLayers::NONE;
    *door.0 = if is_open { OccluderLayers::ALL } else { OccluderLayers::NONE };
    door.1.color.set_alpha(if is_open { 1.0 } else { 0.1 });
}

fn spawn_house(mut commands: Commands) {
    let block = |[x0, y0, x1, y1]: [i16; 4], color: Srgba| {
        let area = IRect::new(x0.into(), y0.into(), x1.into(), y1.into()).as_rect();
        (
            Sprite::from_color(color, area.size()),
            Transform::from_translation(area.center().extend(1.0)),
            Occluder,
        )
    };
    let outer = [
        [-600, -330, 600, -316],
        [-600, 296, 600, 310],
        [-600, -316, -586, 296],
        [586, -316, 600, 296],
    ];
    let inner = [
        [30, -316, 44, -150],
        [30, -30, 44, 110],
        [30, 200, 44, 296],
        [-586, 60, -330, 74],
        [-230, 60, 30, 74],
    ];
    let crates = [
        [-330, -200, -230, -140],
        [-520, -20, -470, 20],
        [-330, 140, -290, 180],
        [260, -80, 400, 90],
        [-60, -230, -20, -190],
    ];
    outer
        .into_iter()
        .chain(inner)
        .chain(crates)
        .for_each(|corners| _ = commands.spawn(block(corners, SLATE_500)));
    commands.spawn((block([34, -150, 40, -30], CYAN_300), OccluderLayers(FEET)));
    commands.spawn((block([32, 110, 42, 200], ORANGE_500), OccluderLayers::ALL, Door));
    commands.spawn(Camera2d);
}
