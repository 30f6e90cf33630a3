//! What the examples share. None of it is about visibility.

// Each example uses only some of it.
#![allow(dead_code)]

pub mod cave;

use bevy::{
    ecs::system::SystemParam,
    image::ToExtents,
    prelude::*,
    render::render_resource::{TextureDimension, TextureFormat},
};

#[derive(SystemParam)]
pub struct Pointer<'w, 's> {
    window: Single<'w, 's, &'static Window>,
    camera: Single<'w, 's, (&'static Camera, &'static GlobalTransform), With<Camera2d>>,
}

impl Pointer<'_, '_> {
    /// Where the mouse is in the world, if it is over the window.
    pub fn position(&self) -> Option<Vec2> {
        let (camera, transform) = *self.camera;
        camera.viewport_to_world_2d(transform, self.window.cursor_position()?).ok()
    }
}

/// A system that puts a line of help at the top of the window.
pub fn help(text: &'static str) -> impl Fn(Commands) {
    move |mut commands| {
        let corner =
            Node { position_type: PositionType::Absolute, left: px(40), top: px(14), ..default() };
        commands.spawn((
            Text::new(text),
            TextFont::from_font_size(15.0),
            TextShadow { offset: Vec2::ONE, ..default() },
            corner,
        ));
    }
}

/// The way that WASD or the arrow keys point.
pub fn steering(keys: &ButtonInput<KeyCode>) -> Vec2 {
    use KeyCode::*;
    let ways = [
        ([KeyW, ArrowUp], Vec2::Y),
        ([KeyA, ArrowLeft], Vec2::NEG_X),
        ([KeyS, ArrowDown], Vec2::NEG_Y),
        ([KeyD, ArrowRight], Vec2::X),
    ];
    ways.into_iter()
        .filter(|(codes, _)| keys.any_pressed(*codes))
        .map(|(_, way)| way)
        .sum::<Vec2>()
        .normalize_or_zero()
}

/// Keeps an entity under the mouse, with [`follow_mouse`].
#[derive(Component)]
pub struct FollowsMouse;

pub fn follow_mouse(pointer: Pointer, mut follower: Single<&mut Transform, With<FollowsMouse>>) {
    if let Some(point) = pointer.position() {
        follower.translation = point.extend(follower.translation.z);
    }
}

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
