use std::f32::consts::PI;

use bevy::{
    asset::RenderAssetUsages,
    image::ToExtents,
    prelude::*,
    render::render_resource::{TextureDimension, TextureFormat},
    sprite::Anchor,
};
use bevy_visibility_2d::prelude::*;

use super::grid::cells;
use crate::{harness::*, logs};

pub fn image_of(size: UVec2, is_opaque: impl Fn(UVec2) -> bool) -> Image {
    let data = cells(size)
        .flat_map(|pixel| [255, 255, 255, if is_opaque(pixel) { 255 } else { 0 }])
        .collect();
    Image::new(
        size.to_extents(),
        TextureDimension::D2,
        data,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    )
}

/// An image of 8 by 4 whose top left 3 by 1 is opaque, and the 2 by 2 at its bottom right.
fn two_blocks() -> Image {
    image_of(uvec2(8, 4), |pixel| (pixel.x < 3 && pixel.y < 1) || (pixel.x >= 6 && pixel.y >= 2))
}

#[test]
fn the_outline_is_where_bevy_says_the_opaque_pixels_are() {
    let mut app = app_with_assets();
    let image = app.world_mut().add_asset::<Image>(two_blocks());
    let layout = app.world_mut().add_asset::<TextureAtlasLayout>(TextureAtlasLayout::from_grid(
        uvec2(4, 4),
        2,
        1,
        None,
        None,
    ));
    let (wall, viewer) = (app.spawn(Occluder), app.spawn(Viewer::default()));
    let mut rng = fastrand::Rng::with_seed(1);
    let mut counts = [0; 2];
    for _ in 0..150 {
        let sprite = Sprite {
            flip_x: rng.bool(),
            flip_y: rng.bool(),
            custom_size: rng.bool().then_some(vec2(12., 9.)),
            rect: rng.bool().then_some(Rect::new(1., 0., 3.5, 4.)),
            texture_atlas: rng
                .bool()
                .then(|| TextureAtlas { layout: layout.clone(), index: rng.usize(..2) }),
            ..Sprite::from_image(image.clone())
        };
        let anchor = [Anchor::CENTER, Anchor::TOP_LEFT, Anchor(vec2(0.25, -0.1))][rng.usize(..3)];
        app.entity(wall).insert((sprite.clone(), anchor));
        for _ in 0..10 {
            let point = vec2(rng.f32(), rng.f32()) * 8. - 4.;
            app.edit::<Transform>(viewer).translation = point.extend(0.);
            let is_shut_in = app.next_area(viewer).is_finite();
            let pixel = sprite.compute_pixel_space_point(
                point,
                anchor,
                app.world().resource(),
                app.world().resource(),
            );
            let is_opaque = pixel.is_ok_and(|pixel| {
                two_blocks().get_color_at(pixel.x as u32, pixel.y as u32).unwrap().alpha() == 1.
            });
            assert_eq!(is_shut_in, is_opaque, "{point} on {sprite:?} {anchor:?}");
            counts[usize::from(is_opaque)] += 1;
        }
    }
    assert!(counts[1] > 50, "{counts:?}");
}

#[test]
fn a_round_image_is_simplified_to_within_a_pixel() {
    let mut app = app_with_assets();
    let image = app.world_mut().add_asset::<Image>(image_of(UVec2::splat(210), |pixel| {
        (pixel.as_vec2() - 104.5).length() < 100.
    }));
    app.spawn((Sprite::from_image(image), Occluder));
    let viewer = app.spawn(Viewer::default());
    assert_near(app.next_area(viewer), 10_000. * PI, 0.01);
    let cones = app.region(viewer).cones();
    assert!(cones.len() < 100, "{} walls", cones.len());
    assert!(cones.iter().all(|cone| (cone.corners()[0].midpoint(cone.corners()[1]).length() - 100.).abs() < 1.5));
}

#[test]
fn a_diagonal_line_of_pixels_lets_nothing_through() {
    let mut app = app_with_assets();
    let image = app.world_mut().add_asset::<Image>(image_of(UVec2::splat(40), |pixel| {
        pixel.x / 3 == pixel.y || pixel.x == pixel.y
    }));
    app.spawn((Sprite::from_image(image), Occluder));
    let viewer =
        app.spawn((Viewer::default().with_bounds(Rect::new(-20., -20., 20., 20.)), at(15., 0.)));
    app.update();
    assert!(app.region(viewer).area() > 400.);
    assert!(app.region(viewer).outline(0.).iter().all(
        |corner| corner.x + corner.y >= -1e-4 && corner.y <= 20. - (corner.x + 20.) / 3. + 1e-4
    ));
}

#[test]
fn an_image_is_awaited_in_silence_and_traced_again_when_it_is_reloaded() {
    let mut app = app_with_assets();
    logs::listen(&mut app);
    let handle = app.world().resource::<Assets<Image>>().reserve_handle();
    let (wall, viewer) =
        (app.spawn((Sprite::from_image(handle.clone()), Occluder)), app.spawn(viewer_at(0., 0.)));
    assert_eq!(app.next_area(viewer), 0.);
    let load = |app: &mut App, rows| {
        app.world_mut()
            .resource_mut::<Assets<Image>>()
            .insert(&handle, image_of(uvec2(4, 4), |pixel| pixel.y < rows))
            .unwrap()
    };
    load(&mut app, 4);
    assert_eq!(app.next_area(viewer), 16.);
    load(&mut app, 3);
    app.update();
    assert_eq!(app.next_area(viewer), 12.);
    assert_eq!(logs::about(wall), [""; 0]);
}

#[test]
fn pixels_that_cannot_be_read_block_as_a_rectangle_and_warn_once() {
    for image in [
        Image { asset_usage: RenderAssetUsages::RENDER_WORLD, ..two_blocks() },
        Image { data: None, ..two_blocks() },
    ] {
        let mut app = app_with_assets();
        logs::listen(&mut app);
        let image = app.world_mut().add_asset::<Image>(image);
        let (wall, viewer) =
            (app.spawn((Sprite::from_image(image), Occluder)), app.spawn(viewer_at(0., 0.)));
        app.update();
        app.edit::<Sprite>(wall).flip_x = true;
        assert_eq!(app.next_area(viewer), 32.);
        assert!(matches!(&logs::about(wall)[..], [only] if only.contains("MAIN_WORLD")));
    }
}

#[test]
fn a_sprite_of_one_colour_needs_no_assets() {
    assert_eq!(
        super::area_from(Vec2::ZERO, (Sprite::from_color(Color::WHITE, vec2(3., 2.)), Occluder)),
        6.
    );
}

#[test]
fn an_edit_to_an_atlas_shows_in_its_own_frame() {
    let mut app = app_with_assets();
    let image = app.world_mut().add_asset::<Image>(image_of(UVec2::splat(8), |_| true));
    let layout = app.world_mut().add_asset::<TextureAtlasLayout>(TextureAtlasLayout::from_grid(
        UVec2::splat(4),
        2,
        2,
        None,
        None,
    ));
    app.spawn((Sprite::from_atlas_image(image, layout.clone().into()), Occluder));
    let viewer = app.spawn(viewer_at(0., 0.));
    assert_eq!(app.next_area(viewer), 16.);
    app.world_mut()
        .resource_mut::<Assets<TextureAtlasLayout>>()
        .get_mut(&layout)
        .unwrap()
        .textures[0]
        .max
        .x = 6;
    assert_eq!(app.next_area(viewer), 24.);
}
