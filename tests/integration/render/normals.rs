//! Normal maps.

use bevy::{
    image::{ImageSampler, ToExtents},
    prelude::*,
    render::render_resource::{TextureDimension, TextureFormat},
    sprite_render::{TileData, TileOrientation, TilemapChunk, TilemapChunkTileData},
};
use bevy_visibility_2d::prelude::*;

use super::{
    light::{AMBIENT, FLOOR, lit_studio},
    pixels::away_from_edges,
    studio::Studio,
};
use crate::harness::*;

const LIGHT: Vec3 = vec3(30., 55., 70.);

/// The normal of each of four texels, row by row. Each is stored exactly.
const NORMALS: [Vec3; 4] =
    [vec3(60., 0., 110.), vec3(0., 70., 100.), vec3(-50., -40., 105.), vec3(0., 0., 127.)];

/// A grey image and its normal map: a flat square of two by two, and under it one of [`NORMALS`].
fn images(
    studio: &mut Studio,
    format: TextureFormat,
    is_array: bool,
) -> (Handle<Image>, NormalMap) {
    let texels = [[Vec3::Z * 127.; 4], NORMALS].concat();
    let normals =
        texels.iter().flat_map(|it| (it + 128.).extend(255.).as_u8vec4().to_array()).collect();
    let grey = Color::from(LinearRgba::gray(FLOOR)).to_srgba().to_u8_array().repeat(8);
    let [grey, normals] =
        [(grey, TextureFormat::Rgba8UnormSrgb), (normals, format)].map(|(data, format)| {
            let mut image =
                Image::new(uvec2(2, 4).to_extents(), TextureDimension::D2, data, format, default());
            image.sampler = ImageSampler::nearest();
            is_array.then(|| image.reinterpret_stacked_2d_as_array(2).unwrap());
            studio.world_mut().add_asset::<Image>(image)
        });
    (grey, NormalMap(normals))
}

/// The normal at a point, where `place` takes the square from -1 to 1 to the world, with the image upright.
fn normal_at(place: bevy::math::Affine2, point: Vec2) -> Option<Vec3> {
    let local =
        Some(place.inverse().transform_point2(point)).filter(|it| it.abs().max_element() < 1.)?;
    let normal = NORMALS[usize::from(local.x > 0.) + 2 * usize::from(local.y < 0.)].normalize();
    Some(
        (place.x_axis.normalize() * normal.x + place.y_axis.normalize() * normal.y)
            .extend(normal.z),
    )
}

fn color(normal: Vec3, point: Vec2) -> Vec3 {
    let way = (LIGHT - point.extend(0.)).normalize();
    (AMBIENT.to_vec3() + (1. + (normal.dot(way) - way.z) / way.z.max(0.5)).max(0.)) * FLOOR
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn sprites_and_tiles_are_lit_by_their_normals_however_they_are_laid() {
    use bevy::math::Affine2;
    let mut studio = lit_studio();
    studio.spawn((
        SightLight::default().with_falloff(0.),
        Viewer::default(),
        SightHeight(LIGHT.z),
        at_point(LIGHT.xy()),
    ));
    let layout = studio.world_mut().add_asset::<TextureAtlasLayout>(TextureAtlasLayout::from_grid(
        UVec2::splat(2),
        1,
        2,
        None,
        None,
    ));
    let mut places = Vec::new();
    for (index, format) in
        (0..4u8).zip([TextureFormat::Rgba8Unorm, TextureFormat::Rgba8UnormSrgb].repeat(2))
    {
        let (image, normals) = images(&mut studio, format, false);
        let (flip_x, flip_y, middle, turn) =
            (index % 2 == 1, index > 1, vec2(f32::from(index) * 50. - 75., 45.), f32::from(index));
        let (texture_atlas, custom_size) =
            (Some(TextureAtlas { layout: layout.clone(), index: 1 }), Some(Vec2::splat(32.)));
        let sprite = match index {
            3 => studio.spawn(SpriteMesh {
                image,
                texture_atlas,
                custom_size,
                flip_x,
                flip_y,
                ..default()
            }),
            _ => studio.spawn(Sprite {
                image,
                texture_atlas,
                custom_size,
                flip_x,
                flip_y,
                ..default()
            }),
        };
        studio.entity(sprite).insert((normals, turned(turn).with_translation(middle.extend(0.))));
        let flip = Vec2::select(BVec2::new(flip_x, flip_y), Vec2::NEG_ONE, Vec2::ONE);
        places.push(Affine2::from_scale_angle_translation(flip * 16., turn, middle));
    }

    let (image, normals) = images(&mut studio, TextureFormat::Rgba8Unorm, false);
    let image_mode = SpriteImageMode::Tiled { tile_x: true, tile_y: true, stretch_value: 12. };
    let tiled = Sprite {
        image,
        rect: Some(Rect::new(0., 2., 2., 4.)),
        custom_size: Some(vec2(72., 24.)),
        image_mode,
        flip_x: true,
        ..default()
    };
    studio.spawn((tiled, normals, at(0., -70.)));
    places.extend(
        [-24., 0., 24.]
            .map(|x| Affine2::from_scale_angle_translation(vec2(-12., 12.), 0., vec2(x, -70.))),
    );

    let (tileset, normals) = images(&mut studio, TextureFormat::Rgba8UnormSrgb, true);
    let turns = [
        TileOrientation::Default,
        TileOrientation::Rotate90,
        TileOrientation::MirrorH,
        TileOrientation::MirrorHRotate270,
    ];
    let tiles =
        turns.map(|orientation| Some(TileData { orientation, ..TileData::from_tileset_index(1) }));
    let chunk = TilemapChunk {
        chunk_size: uvec2(4, 1),
        tile_display_size: UVec2::splat(30),
        tileset,
        ..default()
    };
    studio.spawn((chunk, TilemapChunkTileData(tiles.into()), normals, at(0., -20.)));
    places.extend((0..4u8).zip(turns).map(|(index, turn)| {
        let [x, y] = [IVec2::X, IVec2::Y].map(|axis| turn.apply_to_ivec2(&axis).as_vec2() * 15.);
        Affine2::from_cols(x, y, vec2(f32::from(index) * 30. - 45., -20.))
    }));

    // A plain sprite in front of them is flat.
    let cover = Rect::new(-8., -40., 4., 70.);
    studio.spawn((
        Sprite::from_color(LinearRgba::gray(FLOOR), cover.size()),
        Transform::from_translation(cover.center().extend(1.)),
    ));
    let normal = |point: Vec2| {
        places
            .iter()
            .find_map(|it| normal_at(*it, point))
            .filter(|_| !cover.contains(point))
            .unwrap_or(Vec3::Z)
    };
    studio.for_each_setup(CameraLighting::from(AMBIENT), |studio, name, cameras| {
        assert!(
            studio.assert_each_pixel(name, cameras, |point| Some(color(
                away_from_edges(point, 1.5, normal)?,
                point
            ))) > 10_000
        );
    });
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn an_upright_is_lit_by_its_normals_from_where_the_light_is_at_its_foot() {
    let mut studio = lit_studio();
    studio.spawn((
        SightLight::default().with_falloff(0.),
        Viewer::default(),
        SightHeight(LIGHT.z),
        at_point(LIGHT.xy()),
    ));
    let ((image, normals), foot) =
        (images(&mut studio, TextureFormat::Rgba8Unorm, false), vec2(0., -30.));
    let sprite = Sprite {
        image,
        rect: Some(Rect::new(0., 2., 2., 4.)),
        custom_size: Some(Vec2::splat(80.)),
        ..default()
    };
    studio.spawn((sprite, normals, Upright { foot, radius: 5. }));
    let normal = |point| normal_at(bevy::math::Affine2::from_scale(Vec2::splat(40.)), point);
    studio.for_each_setup(CameraLighting::from(AMBIENT), |studio, name, cameras| {
        assert!(
            studio.assert_each_pixel(name, cameras, |point| Some(color(
                away_from_edges(point, 1.5, normal)??,
                foot
            ))) > 700
        );
    });
}
