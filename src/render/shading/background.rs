//! What is behind a camera's entities, which says whether it takes the camera's light.

use bevy::{camera::RenderTarget, ecs::system::SystemParam, prelude::*, window::PrimaryWindow};

use super::frame::Background;

#[derive(SystemParam)]
pub(super) struct Backgrounds<'w, 's> {
    cameras: Query<'w, 's, (&'static Camera, &'static RenderTarget)>,
    windows: Query<'w, 's, Entity, With<PrimaryWindow>>,
    usual: Option<Res<'w, ClearColor>>,
}

impl Backgrounds<'_, '_> {
    pub fn of(&self, camera: Entity) -> Background {
        let Ok((own, target)) = self.cameras.get(camera) else { return default() };
        if let Some(color) = self.clear_color(own) {
            return Background::Own(color);
        }
        let place = |target: &RenderTarget| target.normalize(self.windows.iter().next());
        let is_earlier = |(other, its): &(&Camera, &RenderTarget)| {
            other.is_active && other.order < own.order && place(its) == place(target)
        };
        let earlier = || self.cameras.iter().filter(is_earlier).map(|(other, _)| other);
        let viewport = |camera: &Camera| camera.physical_viewport_rect().unwrap_or_default();
        if earlier().any(|other| !viewport(other).intersect(viewport(own)).is_empty()) {
            return Background::Backdrop;
        }
        let cleared = earlier().filter_map(|other| Some((other.order, self.clear_color(other)?)));
        cleared.max_by_key(|it| it.0).map_or(Background::Backdrop, |it| Background::Shared(it.1))
    }

    fn clear_color(&self, camera: &Camera) -> Option<Color> {
        match camera.clear_color {
            ClearColorConfig::Default => self.usual.as_ref().map(|usual| usual.0),
            ClearColorConfig::Custom(color) => Some(color),
            ClearColorConfig::None => None,
        }
    }
}
