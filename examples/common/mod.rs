//! What the examples share. None of it is about visibility.

// Each example uses only some of it.
#![allow(dead_code, unused_imports)]

pub mod cave;
mod input;

use bevy::{
    image::ToExtents,
    prelude::*,
    render::render_resource::{TextureDimension, TextureFormat},
};

pub use self::input::{FollowsMouse, Pointer, follow_mouse, help, steering, step};

/// An image with a colour for each pixel, counted from the top left.
pub fn paint(size: UVec2, color: impl Fn(UVec2) -> Color) -> Image {
    let pixels = (0..size.element_product())
        .flat_map(|pixel| color(uvec2(pixel % size.x, pixel / size.x)).to_srgba().to_u8_array());
    Image::new(
        size.to_extents(),
        TextureDimension::D2,
        pixels.collect(),
        TextureFormat::Rgba8UnormSrgb,
        default(),
    )
}

/// The normal map of a surface with a height for each pixel, in pixels. It wraps round at its edges.
pub fn emboss(size: UVec2, height: impl Fn(UVec2) -> f32) -> Image {
    paint(size, |pixel| {
        let at = |x: i32, y: i32| {
            height((pixel.as_ivec2() + ivec2(x, y)).rem_euclid(size.as_ivec2()).as_uvec2())
        };
        let normal = vec3(at(-1, 0) - at(1, 0), at(0, 1) - at(0, -1), 2.0).normalize();
        Srgba::from_vec3(normal / 2.0 + 0.5).into()
    })
}

/// From zero to one, and always the same for the same point.
pub fn noise(point: UVec2) -> f32 {
    fastrand::Rng::with_seed(u64::from(point.x) << 32 | u64::from(point.y)).f32()
}

/// The shade of a pixel of brickwork.
pub fn bricks(pixel: UVec2, size: UVec2) -> f32 {
    let pixel = pixel + UVec2::X * (pixel.y / size.y % 2 * size.x / 2);
    let is_joint = (pixel % size).min_element() == 0;
    (if is_joint { 0.6 } else { 0.82 + 0.14 * noise(pixel / size) }) + 0.04 * noise(pixel)
}

/// A disc of one colour.
pub fn disc(
    assets: &AssetServer,
    radius: f32,
    color: impl Into<Color>,
) -> (Mesh2d, MeshMaterial2d<ColorMaterial>) {
    (
        Mesh2d(assets.add(Circle::new(radius).into())),
        MeshMaterial2d(assets.add(ColorMaterial::from(color.into()))),
    )
}
