//! An app that renders to an image, one frame at a time.

use std::sync::{Arc, Mutex};

use bevy::{
    camera::{ImageRenderTarget, RenderTarget},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    log::LogPlugin,
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    winit::WinitPlugin,
};
use bevy_visibility_2d::prelude::*;

use crate::{harness::Harness, logs};

#[derive(Deref, DerefMut)]
pub struct Studio {
    #[deref]
    pub app: App,
    pub camera: Entity,
    pub target: ImageRenderTarget,
}

impl Studio {
    /// A black picture of 256 by 256 pixels about the origin.
    pub fn new<M>(plugins: impl bevy::app::Plugins<M>) -> Self {
        logs::start();
        let renderer = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
        let bevy = DefaultPlugins
            .set(renderer)
            .disable::<WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>()
            .disable::<LogPlugin>();
        let mut app = App::new();
        app.add_plugins((bevy, VisibilityPlugin))
            .add_plugins(plugins)
            .insert_resource(ClearColor(Color::BLACK));
        app.finish();
        app.cleanup();
        let image = Image::new_target_texture(256, 256, TextureFormat::Rgba8UnormSrgb, None);
        let target = ImageRenderTarget::from(app.world_mut().add_asset::<Image>(image));
        let camera = app.spawn((
            Camera2d,
            RenderTarget::Image(target.clone()),
            Tonemapping::None,
            DebandDither::Disabled,
        ));
        Self { app, camera, target }
    }

    /// Runs the frames that Bevy takes to load shaders and build pipelines.
    pub fn warm_up(&mut self) {
        (0..5).for_each(|_| self.update());
    }

    pub fn shoot(&mut self) -> Picture {
        self.shoot_then(|_| {})
    }

    /// The picture of the very next frame. `then` runs before any later one.
    pub fn shoot_then(&mut self, then: impl FnOnce(&mut App)) -> Picture {
        let slot = Arc::new(Mutex::new(None));
        let writer = slot.clone();
        let keep =
            move |shot: On<ScreenshotCaptured>| *writer.lock().unwrap() = Some(shot.image.clone());
        self.app
            .world_mut()
            .spawn(Screenshot(RenderTarget::Image(self.target.clone())))
            .observe(keep);
        self.update();
        then(&mut self.app);
        for _ in 0..200 {
            if let Some(image) = slot.lock().unwrap().take() {
                assert_eq!(logs::containing("ERROR"), [""; 0]);
                return Picture(image);
            }
            self.update();
        }
        panic!("no screenshot came: {:?}", logs::containing("ERROR"));
    }

    /// The pixels of a camera's viewport, each with the point of the world that is at its centre.
    pub fn pixels(&self, camera: Entity) -> impl Iterator<Item = (UVec2, Vec2)> {
        let (camera, transform) =
            (self.read::<Camera>(camera), self.read::<GlobalTransform>(camera));
        let URect { min, max } = camera.physical_viewport_rect().unwrap();
        (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| uvec2(x, y))).map(
            move |pixel| {
                let logical = (pixel.as_vec2() + 0.5) / self.target.scale_factor;
                (pixel, camera.viewport_to_world_2d(transform, logical).unwrap())
            },
        )
    }

    /// A grey floor under everything.
    pub fn spawn_floor(&mut self, grey: f32) {
        self.spawn((
            Sprite::from_color(LinearRgba::gray(grey), Vec2::splat(1e5)),
            Transform::from_xyz(0., 0., -10.),
        ));
    }
}

pub struct Picture(pub Image);

impl Picture {
    /// A pixel's linear red, green and blue.
    pub fn at(&self, pixel: UVec2) -> Vec3 {
        self.0.get_color_at(pixel.x, pixel.y).unwrap().to_linear().to_vec3()
    }
}
