//! The rotors' spin, and the light's glow.

use bevy::{ecs::system::SystemParam, prelude::*};

#[derive(Component)]
pub struct Spin;

pub fn spin(time: Res<Time>, rotors: Query<&mut Transform, With<Spin>>) {
    for mut transform in rotors {
        transform.rotate_z(0.4 * time.delta_secs());
    }
}

#[derive(SystemParam)]
pub struct Glow<'w> {
    images: ResMut<'w, Assets<Image>>,
    materials: ResMut<'w, Assets<ColorMaterial>>,
}

impl Glow<'_> {
    /// A warm disc that fades outward. The cone mesh's UVs centre it on the viewer and fit it to
    /// the range.
    pub fn material(&mut self) -> Handle<ColorMaterial> {
        const SIZE: u32 = 512;
        let image = crate::common::paint(UVec2::splat(SIZE), |pixel| {
            let distance = ((pixel.as_vec2() + 0.5) / SIZE as f32 * 2.0 - 1.0).length();
            let strength = (1.0 - distance).max(0.0).powf(1.3);
            Srgba::rgb(0.1, 0.09, 0.1).mix(&Srgba::rgb(1.0, 0.82, 0.5), strength).into()
        });
        self.materials.add(self.images.add(image))
    }
}
