//! One occluder of each source, side by side. The overlay names the source that each one took.
//!
//! `cargo run --example shapes --all-features` adds the two from other crates.

mod common;

use bevy::{
    color::palettes::tailwind::SLATE_600,
    prelude::*,
    sprite_render::{TileData, TilemapChunk, TilemapChunkTileData},
};
use bevy_prototype_lyon::prelude::*;
use bevy_visibility_2d::prelude::*;

const STONE: Color = Color::Srgba(SLATE_600);

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, ShapePlugin, VisibilityPlugin, SightGizmosPlugin))
        .insert_resource(ClearColor(Color::srgb(0.04, 0.05, 0.08)))
        .add_systems(Startup, (setup, common::help("Move the mouse")))
        .add_systems(Update, (common::follow_mouse, sway))
        .run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>, mut gizmos: ResMut<GizmoConfigStore>) {
    gizmos.config_mut::<SightGizmos>().1.cones = false;
    commands.spawn(Camera2d);
    commands.spawn((
        Viewer::default(),
        ConeMesh::from(Color::srgb(0.55, 0.47, 0.3)).with_z(-1.0),
        common::FollowsMouse,
    ));

    // Geometry that is only for blocking sight.
    commands.spawn((OccluderShape::from(Capsule2d::new(28.0, 60.0)), place(0)));
    let is_solid = |cell: UVec2| cell.x == 0 || cell.y == 0 || cell == UVec2::splat(3);
    commands.spawn((OccluderGrid::from_fn(UVec2::splat(5), Vec2::splat(18.0), is_solid), place(1)));

    // Things that the game draws anyway. They need only the tag.
    let leaf = ShapePath::new()
        .move_to(vec2(-60.0, -30.0))
        .quadratic_bezier_to(vec2(-40.0, 70.0), vec2(60.0, 40.0));
    let leaf = leaf.quadratic_bezier_to(vec2(40.0, -60.0), vec2(-60.0, -30.0));
    commands.spawn((ShapeBuilder::with(&leaf).fill(STONE).build(), Occluder, place(2)));

    let ring = Mesh2d(assets.add(Annulus::new(30.0, 55.0).into()));
    commands.spawn((
        ring,
        MeshMaterial2d(assets.add(ColorMaterial::from(STONE))),
        Occluder,
        place(3),
    ));

    let flower = common::paint(UVec2::splat(128), |pixel| {
        let offset = pixel.as_vec2() - 63.5;
        STONE.with_alpha(f32::from(offset.length() < 45.0 + 17.0 * (offset.to_angle() * 5.0).cos()))
    });
    commands.spawn((Sprite::from_image(assets.add(flower)), Occluder, place(4)));

    let mut tiles = common::paint(uvec2(1, 2), |_| STONE);
    tiles.reinterpret_stacked_2d_as_array(2).expect("there is a row for each tile");
    let chunk = TilemapChunk {
        chunk_size: UVec2::splat(5),
        tile_display_size: UVec2::splat(20),
        tileset: assets.add(tiles),
        ..default()
    };
    let cross = (0..25).map(|cell| (cell % 5 == 2 || cell / 5 == 2).then(TileData::default));
    commands.spawn((chunk, TilemapChunkTileData(cross.collect()), Occluder, place(5)));

    #[cfg(feature = "avian2d")]
    commands.spawn((
        avian2d::prelude::Collider::round_rectangle(70.0, 40.0, 16.0),
        Occluder,
        place(6),
    ));

    #[cfg(feature = "bevy_ecs_tilemap")]
    {
        use bevy_ecs_tilemap::prelude::*;
        let (kind, cell) = (TilemapType::Hexagon(HexCoordSystem::RowOdd), vec2(35.0, 40.0));
        let settings = (
            kind,
            TilemapSize::new(3, 3),
            TilemapGridSize::from(cell),
            TilemapTileSize::from(cell),
            TilemapAnchor::Center,
        );
        // Only what sight reads. To be drawn, a layer needs its storage and its texture too.
        let layer = TilemapId(commands.spawn((settings, Occluder, place(7))).id());
        commands.spawn_batch(
            [(1, 0), (2, 0), (0, 1), (2, 1), (1, 2)].map(|(x, y)| (TilePos { x, y }, layer)),
        );
    }
}

fn place(number: u8) -> Transform {
    let direction = Vec2::from_angle((f32::from(number) + 0.5) * std::f32::consts::FRAC_PI_4);
    Transform::from_translation((direction * vec2(440.0, 230.0)).extend(0.0))
}

/// Each follows its transform.
fn sway(time: Res<Time>, occluders: Query<&mut Transform, With<Occluder>>) {
    for mut transform in occluders {
        transform.rotation = Quat::from_rotation_z(0.3 * (time.elapsed_secs() * 0.5).sin());
    }
}
