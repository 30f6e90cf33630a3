//! A 3D game on the ground, in metres: meshes that block, guards' cones, and fog in the materials.
//!
//! `cargo run -p integrations --example top_down_3d`

use bevy::{color::palettes::tailwind::*, core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_visibility_2d::prelude::*;
use integrations::{ground_material::*, showroom::*};

const PLAYERS: SightTeam = SightTeam(0);
const GUARDS: SightTeam = SightTeam(1);
const YARD: Rect = Rect { min: vec2(-16., -11.), max: vec2(16., 11.) };

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, VisibilityPlugin, FogOfWarPlugin, fogged_materials))
        .insert_resource(SightPlane::Xz)
        .insert_resource(ClearColor(Color::BLACK))
        .add_systems(Startup, (spawn_yard, spawn_people, help("WASD or arrows: walk")))
        .add_systems(Update, (walk, look_round))
        .run()
}

#[derive(Component)]
struct Player;

#[derive(Component)]
struct Guard;

fn spawn_yard(mut commands: Commands, assets: Res<AssetServer>, mut images: ResMut<Assets<Image>>) {
    let overhead = Transform::from_xyz(0., 25., 16.).looking_at(vec3(0., 0., 1.), Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::None, overhead));
    let sun = DirectionalLight { illuminance: 2500., ..default() };
    commands.spawn((sun, Transform::from_xyz(-3., 9., 5.).looking_at(Vec3::ZERO, Vec3::Y)));

    let vision = VisionTexture::new(PLAYERS, YARD.inflate(1.), uvec2(1088, 768), &mut images);
    let fogged = |color: Srgba| {
        let base = StandardMaterial { perceptual_roughness: 1., ..Color::from(color).into() };
        MeshMaterial3d(assets.add(FoggedMaterial { base, extension: (&vision).into() }))
    };
    let mesh = |mesh: Mesh| Mesh3d(assets.add(mesh));
    commands.spawn((mesh(Plane3d::new(Vec3::Y, YARD.half_size()).into()), fogged(LIME_700)));

    // A tagged mesh blocks by all the ground that it covers.
    let stone = fogged(STONE_400);
    let walls = [
        (0., -11., 32.6, 0.6),
        (0., 11., 32.6, 0.6),
        (-16., 0., 0.6, 22.),
        (16., 0., 0.6, 22.),
        (-7., -6., 0.6, 10.),
        (-12.5, 3., 7., 0.6),
        (9., -3., 7., 0.6),
        (5.5, 6.5, 0.6, 9.),
    ];
    for (x, z, width, depth) in walls {
        let wall = mesh(Cuboid::new(width, 1.6, depth).into());
        commands.spawn((wall, stone.clone(), Occluder, Transform::from_xyz(x, 0.8, z)));
    }
    let pillar = mesh(Cylinder::new(0.5, 2.4).into());
    for (x, z) in [(-3., -4.), (1., -4.), (-3., 5.), (1., 5.), (11., 5.)] {
        commands.spawn((pillar.clone(), stone.clone(), Occluder, Transform::from_xyz(x, 1.2, z)));
    }
    let askew = Transform::from_xyz(3., 0.6, 0.5).with_rotation(Quat::from_rotation_y(0.5));
    commands.spawn((mesh(Cuboid::from_length(1.2).into()), fogged(AMBER_700), Occluder, askew));
    commands.spawn(vision);
}

fn spawn_people(mut commands: Commands, assets: Res<AssetServer>) {
    let body = Mesh3d(assets.add(Capsule3d::new(0.35, 1.).into()));
    let paint = |color: Srgba| MeshMaterial3d(assets.add(StandardMaterial::from_color(color)));
    commands.spawn((
        (Player, PLAYERS, SightTarget::circle(0.35)),
        (FogViewer::default(), Viewer::default().with_range(16.), WallDepth(1.2)),
        (body.clone(), paint(SKY_400), Transform::from_xyz(-1., 0.85, 0.5)),
    ));
    for (x, z) in [(7., 0.), (-1., -8.), (-11., -4.), (12., 8.)] {
        commands.spawn((
            (Guard, GUARDS, SightTarget::circle(0.35), HideWhenUnseen(PLAYERS)),
            (Viewer::default().with_range(7.).with_field_of_view(1.1), cone(YELLOW_300)),
            (body.clone(), paint(RED_500), Transform::from_xyz(x, 0.85, z)),
        ));
    }
}

fn cone(color: Srgba) -> ConeMesh {
    color.with_alpha(0.4).into()
}

fn walk(
    (time, keys): (Res<Time>, Res<ButtonInput<KeyCode>>),
    sight: LineOfSight,
    mut player: Single<&mut Transform, With<Player>>,
) {
    // Up the screen is −Z. One axis at a time, so that the player slides along walls.
    let way = steering(&keys) * vec2(1., -1.);
    for step in Vec2::AXES.map(|axis| way * axis * 6. * time.delta_secs()) {
        let here = player.translation.xz();
        if sight.is_clear(here, here + step + step.normalize_or_zero() * 0.35) {
            player.translation += SightPlane::Xz.lift(step, 0.);
        }
    }
}

/// A guard turns until he sees the player.
fn look_round(
    time: Res<Time>,
    player: Single<Entity, With<Player>>,
    guards: Query<(&mut Transform, &SeenTargets, &mut ConeMesh), With<Guard>>,
) {
    for (mut transform, seen, mut cones) in guards {
        let is_alarmed = seen.contains(&player);
        *cones = cone(if is_alarmed { RED_500 } else { YELLOW_300 });
        transform.rotate_y(if is_alarmed { 0. } else { 0.5 * time.delta_secs() });
    }
}
