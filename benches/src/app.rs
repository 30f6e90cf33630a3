//! Headless apps to time.

use std::sync::atomic::{AtomicUsize, Ordering};

use bevy::{
    app::TaskPoolThreadAssignmentPolicy, ecs::schedule::SingleThreadedExecutor, prelude::*,
};
use bevy_visibility_2d::prelude::*;

use crate::table::best;

/// The threads of the compute pool. A process has one pool, so this must be set before any app is
/// made.
pub static THREADS: AtomicUsize = AtomicUsize::new(1);

/// An app without the plugin.
pub fn bare() -> App {
    let threads = THREADS.load(Ordering::Relaxed);
    let mut pools = TaskPoolPlugin::default();
    pools.task_pool_options.compute = TaskPoolThreadAssignmentPolicy {
        min_threads: threads,
        max_threads: threads,
        ..pools.task_pool_options.compute
    };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins.set(pools), TransformPlugin));
    // Systems then run on the caller's thread, where allocations are counted.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app.edit_schedule(Update, |update| _ = update.set_executor(SingleThreadedExecutor::new()));
    app
}

pub fn headless() -> App {
    let mut app = bare();
    app.add_plugins(VisibilityPlugin).add_systems(Update, (jump, walk));
    app
}

/// An app with the assets that the plugin reads and writes, but no renderer.
#[cfg(feature = "render")]
pub fn with_assets() -> App {
    let mut app = headless();
    app.add_plugins(AssetPlugin::default())
        .init_asset::<Mesh>()
        .init_asset::<ColorMaterial>()
        .init_asset::<Image>();
    app
}

pub fn at(point: Vec2) -> Transform {
    Transform::from_translation(point.extend(0.0))
}

/// The time of a frame, once the app has settled.
pub fn frame_time(app: &mut App) -> f64 {
    (0..3).for_each(|_| app.update());
    best(|| app.update())
}

/// Where entities with a [`Jump`] go.
#[derive(Resource)]
pub struct Places(pub Vec<Vec2>);

/// Moves to an unrelated one of the [`Places`] on each frame.
#[derive(Component)]
pub struct Jump(pub usize);

fn jump(places: If<Res<Places>>, jumpers: Query<(&mut Jump, &mut Transform)>) {
    let places = &places.0.0;
    for (mut jump, mut transform) in jumpers {
        jump.0 = (jump.0 + 337) % places.len();
        transform.translation = places[jump.0].extend(0.0);
    }
}

/// Walks round a small circle.
#[derive(Component)]
pub struct Walk(pub Vec2);

impl Walk {
    pub fn new(rng: &mut fastrand::Rng, stride: f32) -> Self {
        Self(Vec2::from_angle(rng.f32() * std::f32::consts::TAU) * stride)
    }
}

pub fn walk(walkers: Query<(&mut Walk, &mut Transform)>) {
    let turn = Vec2::from_angle(0.2);
    for (mut walk, mut transform) in walkers {
        walk.0 = turn.rotate(walk.0);
        transform.translation += walk.0.extend(0.0);
    }
}
