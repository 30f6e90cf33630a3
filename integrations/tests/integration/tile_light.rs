//! Layers of `bevy_ecs_tilemap` under light and fog, with its own renderer.

use bevy::{
    camera::{RenderTarget, visibility::RenderLayers},
    image::{ImageSampler, ToExtents},
    prelude::*,
    render::render_resource::{TextureDimension, TextureFormat},
};
use bevy_ecs_tilemap::prelude::*;
use bevy_visibility_2d::prelude::*;

use crate::{loading_app, own, shoot};

const SIZE: u32 = 256;

const SPECIAL: RenderLayers = RenderLayers::layer(1);

fn studio() -> (App, RenderTarget) {
    let mut app = loading_app(&own(), (TilemapPlugin, SightLightPlugin));
    let image = Image::new_target_texture(SIZE, SIZE, TextureFormat::Rgba8UnormSrgb, None);
    let target =
        app.insert_resource(ClearColor(Color::BLACK)).world_mut().add_asset::<Image>(image);
    (app, target.into())
}

/// Two tiles of one pixel, side by side.
fn tileset(app: &mut App, pixels: [[u8; 4]; 2]) -> Handle<Image> {
    let mut image = Image::new(
        uvec2(2, 1).to_extents(),
        TextureDimension::D2,
        pixels.concat(),
        TextureFormat::Rgba8UnormSrgb,
        default(),
    );
    image.sampler = ImageSampler::nearest();
    app.world_mut().add_asset::<Image>(image)
}

/// A row of white tiles, each 32 units wide, about a point.
fn spawn_row(app: &mut App, middle: Vec2, flips: &[TileFlip]) -> Entity {
    let (texture, size) = (tileset(app, [[255; 4]; 2]), TilemapSize::new(flips.len() as u32, 1));
    let (layer, mut storage) = (app.world_mut().spawn_empty().id(), TileStorage::empty(size));
    for (position, &flip) in (0..).map(|x| TilePos::new(x, 0)).zip(flips) {
        let tile = TileBundle {
            position,
            flip,
            tilemap_id: TilemapId(layer),
            texture_index: TileTextureIndex(1),
            ..default()
        };
        storage.set(&position, app.world_mut().spawn(tile).id());
    }
    app.world_mut().entity_mut(layer).insert(TilemapBundle {
        size,
        storage,
        texture: TilemapTexture::Single(texture),
        tile_size: Vec2::ONE.into(),
        grid_size: Vec2::ONE.into(),
        anchor: TilemapAnchor::Center,
        transform: Transform::from_translation(middle.extend(0.)).with_scale(vec3(32., 32., 1.)),
        ..default()
    });
    layer
}

fn reds<const N: usize>(app: &mut App, target: RenderTarget, points: [(f32, f32); N]) -> [f32; N] {
    let picture = shoot(app, target);
    points.map(|(x, y)| {
        let pixel = (vec2(x, -y) + SIZE as f32 / 2.).as_uvec2();
        picture.get_color_at(pixel.x, pixel.y).unwrap().to_linear().red
    })
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_layer_can_be_unlit_or_seen_only_and_a_plain_one_is_never_taken_for_either() {
    let (mut app, target) = studio();
    let lighting = CameraLighting::from(LinearRgba::gray(0.25)).with_unlit_layers(SPECIAL);
    let fog =
        CameraFog::default().with_colors(Color::NONE, Color::NONE).with_seen_only_layers(SPECIAL);
    let world = app.world_mut();
    world.spawn((Camera2d, target.clone(), lighting, fog, SPECIAL.with(0)));
    world.spawn((
        FogViewer::default(),
        Viewer::default().with_bounds(Rect::new(-99., -99., 1., 99.)),
    ));
    let [special, _] =
        [40., -40.].map(|y| spawn_row(&mut app, vec2(0., y), &[TileFlip::default(); 2]));
    app.world_mut().entity_mut(special).insert(SPECIAL);
    // One of these has the number that the plain layer has in the render world.
    app.world_mut().spawn_batch((0..3000).map(|_| (Sprite::sized(Vec2::ZERO), SPECIAL)));
    let found = reds(&mut app, target, [(-16., 40.), (16., 40.), (-16., -40.), (16., -40.)]);
    assert!(Vec4::from(found).abs_diff_eq(vec4(1., 0., 0.25, 0.25), 0.01), "{found:?}");
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_layer_is_lit_by_its_normal_map_through_its_flips() {
    let (mut app, target) = studio();
    let world = app.world_mut();
    world.spawn((Camera2d, target.clone(), CameraLighting::from(Color::BLACK)));
    world.spawn(Sunlight { direction: Dir2::NEG_X, intensity: 0.5, ..default() });
    let flips =
        [TileFlip::default(), TileFlip { x: true, ..default() }, TileFlip { d: true, ..default() }];
    let layer = spawn_row(&mut app, Vec2::ZERO, &flips);
    // The second leans to the right by 3 in 5.
    let normals = NormalMap(tileset(&mut app, [[128, 128, 255, 255], [203, 128, 228, 255]]));
    app.world_mut().entity_mut(layer).insert(normals);
    let found = reds(&mut app, target, [(-32., 0.), (0., 0.), (32., 0.)]);
    assert!(Vec3::from(found).abs_diff_eq(vec3(1.4, 0.2, 0.8) / 2., 0.01), "{found:?}");
}
