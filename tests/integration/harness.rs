//! A headless app, and short ways to work it.

use bevy::{
    diagnostic::{DiagnosticPath, DiagnosticsStore},
    ecs::component::Mutable,
    prelude::*,
    tasks::{ComputeTaskPool, TaskPoolBuilder},
};
use bevy_visibility_2d::prelude::*;

/// The area of the bounds of [`viewer_at`].
pub const ROOM: f32 = 400.0;

/// What is left of it behind [`screen`], seen from the origin.
pub const SCREENED: f32 = 325.0;

pub fn app() -> App {
    app_with(VisibilityPlugin)
}

/// Gives the process as many threads to sweep on as `THREADS` says, or four.
pub fn start_threads() {
    let threads =
        std::env::var("THREADS").map_or(4, |text| text.parse().expect("THREADS is a number"));
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
}

pub fn app_with<M>(plugins: impl bevy::app::Plugins<M>) -> App {
    start_threads();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin)).add_plugins(plugins);
    app
}

/// An app that has assets to draw with, but no renderer.
#[cfg(feature = "render")]
pub fn app_with_assets() -> App {
    let mut app = app_with((AssetPlugin::default(), VisibilityPlugin));
    app.init_asset::<Mesh>()
        .init_asset::<ColorMaterial>()
        .init_asset::<Image>()
        .init_asset::<TextureAtlasLayout>();
    app
}

/// An app with every plugin that needs no renderer.
pub fn full_app() -> App {
    #[cfg(feature = "render")]
    let mut app = app_with_assets();
    #[cfg(not(feature = "render"))]
    let mut app = app();
    app.add_plugins((SightLightPlugin, FogOfWarPlugin));
    app
}

pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

pub fn at_point(point: Vec2) -> Transform {
    at(point.x, point.y)
}

pub fn turned(angle: f32) -> Transform {
    Transform::from_rotation(Quat::from_rotation_z(angle))
}

/// A viewer bounded by a square of 20 about the origin.
pub fn viewer_at(x: f32, y: f32) -> (Viewer, Transform) {
    (Viewer::default().with_bounds(Rect::new(-10.0, -10.0, 10.0, 10.0)), at(x, y))
}

/// A thin wall that hides the quarter of the room beyond x = 5.
pub fn screen() -> OccluderShape {
    OccluderShape::polyline([vec2(5.0, -5.0), vec2(5.0, 5.0)])
}

pub fn square(size: f32) -> OccluderShape {
    Rectangle::from_length(size).into()
}

#[track_caller]
pub fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!(
        (value - expected).abs() <= tolerance * expected.abs(),
        "{value} is not within {tolerance} of {expected}"
    );
}

pub trait Harness {
    fn spawn(&mut self, bundle: impl Bundle) -> Entity;
    fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_>;
    fn read<C: Component>(&self, entity: Entity) -> &C;
    fn edit<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C>;

    /// The region as it stands.
    fn region(&self, viewer: Entity) -> &VisibleRegion {
        self.read(viewer)
    }

    fn sees(&self, viewer: Entity, target: Entity) -> bool {
        self.read::<SeenTargets>(viewer).contains(&target)
    }

    /// A diagnostic's value for the last frame.
    fn latest(&self, path: DiagnosticPath) -> f64;

    /// Runs a frame, and gives the area that the viewer then sees.
    fn next_area(&mut self, viewer: Entity) -> f32;
}

impl Harness for App {
    fn latest(&self, path: DiagnosticPath) -> f64 {
        self.world().resource::<DiagnosticsStore>().get(&path).unwrap().value().unwrap()
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    #[track_caller]
    fn read<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    #[track_caller]
    fn edit<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    fn next_area(&mut self, viewer: Entity) -> f32 {
        self.update();
        self.region(viewer).area()
    }
}
