//! Fog of war in a cave: seen, explored and unknown, with creatures that show only where you look.

mod common;

use bevy::{
    camera::visibility::RenderLayers, color::palettes::tailwind::*,
    input::common_conditions::input_just_pressed, prelude::*,
};
use bevy_visibility_2d::prelude::*;

const SIZE: UVec2 = uvec2(64, 36);
const CELL: f32 = 20.0;
const PLAYERS: SightTeam = SightTeam(0);

/// The render layer of things that are not remembered.
const CREATURES: usize = 1;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, VisibilityPlugin, FogOfWarPlugin))
        .add_systems(
            Startup,
            (setup, spawn_cave, common::help("Move the mouse to lead the scout  |  R: forget")),
        )
        .add_systems(Update, (lead_scout, walk, forget.run_if(input_just_pressed(KeyCode::KeyR))))
        .run()
}

#[derive(Component)]
struct Scout;

/// A velocity.
#[derive(Component, Default)]
struct Walk(Vec2);

fn setup(mut commands: Commands, assets: Res<AssetServer>, mut images: ResMut<Assets<Image>>) {
    let fog = CameraFog::from(PLAYERS)
        .with_colors(Color::srgba(0.03, 0.05, 0.14, 0.84), Color::srgb(0.02, 0.02, 0.04))
        .with_seen_only_layers(RenderLayers::layer(CREATURES));
    commands.spawn((Camera2d, fog, RenderLayers::from_layers(&[0, CREATURES])));

    let eyes = (
        FogViewer { range_fade: 0.4, source_radius: 8.0, ..default() },
        PLAYERS,
        Viewer::default().with_range(260.0),
        WallDepth(CELL),
    );
    commands.spawn((
        Scout,
        eyes,
        Walk::default(),
        common::disc(&assets, 7.0, SKY_300),
        Transform::from_xyz(0.0, 0.0, 2.0),
    ));

    // The same sight as a texture, for a minimap.
    let texture = VisionTexture::new(
        PLAYERS,
        Rect::from_center_size(Vec2::ZERO, SIZE.as_vec2() * CELL),
        SIZE * 3,
        &mut images,
    );
    let corner =
        Node { position_type: PositionType::Absolute, right: px(16), bottom: px(16), ..default() };
    commands.spawn((
        ImageNode::new(texture.image.clone()).with_color(Color::srgb(0.8, 0.75, 0.5)),
        texture,
        corner,
        Outline::new(px(1), px(0), SLATE_600.into()),
    ));
}

fn spawn_cave(mut commands: Commands, assets: Res<AssetServer>) {
    let (cave, origin) = (common::cave::Cave::new(SIZE), SIZE.as_vec2() * CELL / -2.0);
    let grid = OccluderGrid::from_fn(SIZE, Vec2::splat(CELL), |cell| cave.is_rock(cell));
    for cell in cave.cells().filter(|cell| !cave.is_rock(*cell) && common::noise(cell + 99) < 0.03)
    {
        let place = Transform::from_translation((origin + grid.cell_center(cell)).extend(1.0));
        let walk = Walk(Vec2::from_angle(common::noise(cell) * 99.0) * 30.0);
        commands.spawn((
            Sprite::from_color(RED_500, Vec2::splat(13.0)),
            RenderLayers::layer(CREATURES),
            walk,
            place,
        ));
    }
    commands.spawn((grid, Transform::from_translation(origin.extend(0.0))));

    let pixels = SIZE * CELL as u32;
    let art = common::paint(pixels, |pixel| {
        match cave.is_rock(pixel.with_y(pixels.y - 1 - pixel.y) / CELL as u32) {
            true => Color::hsl(220.0, 0.14, 0.5 * common::bricks(pixel, uvec2(20, 10))),
            false => Color::hsl(
                38.0,
                0.42,
                0.55 + 0.05 * common::noise(pixel / 20) + 0.04 * common::noise(pixel / 2),
            ),
        }
    });
    commands.spawn(Sprite::from_image(assets.add(art)));
}

fn lead_scout(pointer: common::Pointer, mut scout: Single<(&mut Walk, &Transform), With<Scout>>) {
    scout.0.0 = pointer.position().map_or(Vec2::ZERO, |goal| {
        ((goal - scout.1.translation.xy()) * 4.0).clamp_length_max(240.0)
    });
}

/// Each slides along a wall that it meets, and turns back for its next step.
fn walk(time: Res<Time>, sight: LineOfSight, walkers: Query<(&mut Walk, &mut Transform)>) {
    for (mut walk, mut transform) in walkers {
        for axis in Vec2::AXES {
            let (here, step) = (transform.translation.xy(), walk.0 * axis * time.delta_secs());
            if sight.is_clear(here, here + step + step.normalize_or_zero() * 7.0) {
                transform.translation += step.extend(0.0);
            } else {
                walk.0 = walk.0.reflect(axis);
            }
        }
    }
}

fn forget(mut memory: ResMut<FogMemory>) {
    memory.reset(PLAYERS);
}
