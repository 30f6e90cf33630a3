//! The walls of sprites, against the pixels that Bevy draws for them.

use bevy::{ecs::system::RunSystemOnce, prelude::*, sprite::Anchor};
use bevy_visibility_2d::prelude::*;

use super::studio::Studio;
use crate::{harness::*, sources::sprite::image_of};

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_sprite_or_a_sprite_mesh_blocks_where_it_is_drawn_in_every_mode() {
    use SpriteScalingMode::*;
    let (mut studio, mut rng) = (Studio::new(()), fastrand::Rng::with_seed(1));
    let [whole, cut] = [0, 16].map(|margin| Image {
        sampler: bevy::image::ImageSampler::nearest(),
        ..image_of(uvec2(96, 48), |pixel| pixel.x >= margin && pixel.y >= margin)
    });
    let [whole, cut] = [whole, cut].map(|image| studio.world_mut().add_asset::<Image>(image));
    let layout = TextureAtlasLayout::from_grid(uvec2(48, 48), 2, 1, None, None);
    let layout = studio.world_mut().add_asset::<TextureAtlasLayout>(layout);
    let sliced =
        SpriteImageMode::Sliced(TextureSlicer { border: BorderRect::all(4.), ..default() });
    let tiled = SpriteImageMode::Tiled { tile_x: true, tile_y: true, stretch_value: 1. };
    let scaled =
        [FillStart, FillCenter, FillEnd, FitStart, FitCenter, FitEnd].map(SpriteImageMode::Scale);
    let modes = [[SpriteImageMode::Auto, sliced, tiled].as_slice(), &scaled].concat();

    for case in 0..144 {
        let (image_mode, is_mesh) = (modes[case % modes.len()].clone(), case % 2 == 1);
        let sprite = Sprite {
            image: if image_mode.uses_slices() { &whole } else { &cut }.clone(),
            flip_x: rng.bool(),
            flip_y: rng.bool(),
            custom_size: rng.bool().then(|| [vec2(100., 40.), vec2(40., 100.)][rng.usize(..2)]),
            rect: rng.bool().then_some(Rect::new(4., 2., 44., 32.)),
            texture_atlas: rng
                .bool()
                .then(|| TextureAtlas { layout: layout.clone(), index: rng.usize(..2) }),
            image_mode,
            ..default()
        };
        let anchor = [Anchor::CENTER, Anchor::TOP_LEFT, Anchor(vec2(0.25, -0.1))][rng.usize(..3)];
        let Sprite { image, flip_x, flip_y, custom_size, rect, texture_atlas, image_mode, .. } =
            sprite.clone();
        let mesh = SpriteMesh {
            image,
            flip_x,
            flip_y,
            custom_size,
            rect,
            texture_atlas,
            image_mode,
            ..default()
        };
        let entity = match is_mesh {
            true => studio.spawn((mesh, anchor, Occluder)),
            false => studio.spawn((sprite.clone(), anchor, Occluder)),
        };
        studio.warm_up();
        let picture = studio.shoot();
        let pixels = studio.pixels(studio.camera).filter(|(pixel, _)| picture.at(*pixel).x > 0.5);
        let drawn = pixels.fold(Rect::EMPTY, |all, (_, point)| {
            all.union(Rect::from_center_size(point, Vec2::ONE))
        });
        let measure = |sight: LineOfSight| {
            let walls = sight.walls_in(Rect::new(-999., -999., 999., 999.));
            walls
                .iter()
                .flat_map(|wall| wall.segment.vertices)
                .fold(Rect::EMPTY, |all, end| all.union_point(end))
        };
        let blocked = studio.world_mut().run_system_once(measure).unwrap();
        let error = (drawn.min - blocked.min).abs().max((drawn.max - blocked.max).abs());
        assert!(
            drawn == blocked || error.max_element() <= 1.,
            "{drawn:?} is drawn and {blocked:?} blocks; mesh {is_mesh}, {anchor:?}, {sprite:?}"
        );
        studio.entity(entity).despawn();
    }
}
