//! The crate beside the real loaders, physics and 3D renderer. This is one binary because each one
//! links Bevy.

mod ground;
mod ldtk;
mod rapier;
#[cfg(feature = "draw_tiles")]
mod tile_light;
mod tiled;
mod vtt;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use bevy::{
    asset::UnapprovedPathMode,
    camera::RenderTarget,
    ecs::system::RunSystemOnce,
    log::LogPlugin,
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    winit::WinitPlugin,
};
use bevy_visibility_2d::prelude::*;

/// The folder of this package's own levels.
fn own() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("assets")
}

/// The corpus's folder of other people's levels.
fn corpus() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/levels")
}

fn assets_in(folder: &Path) -> AssetPlugin {
    let file_path = folder.to_string_lossy().into();
    AssetPlugin { file_path, unapproved_path_mode: UnapprovedPathMode::Allow, ..default() }
}

fn drawing_app(folder: &Path) -> App {
    let renderer = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    let bevy = DefaultPlugins.set(renderer).set(assets_in(folder));
    let mut app = App::new();
    app.add_plugins(
        bevy.disable::<WinitPlugin>().disable::<PipelinedRenderingPlugin>().disable::<LogPlugin>(),
    );
    app
}

/// The picture on a target, once Bevy has built its pipelines.
fn shoot(app: &mut App, target: RenderTarget) -> Image {
    (0..8).for_each(|_| app.update());
    let slot = Arc::new(Mutex::new(None));
    let writer = slot.clone();
    let keep =
        move |shot: On<ScreenshotCaptured>| *writer.lock().unwrap() = Some(shot.image.clone());
    app.world_mut().spawn(Screenshot(target)).observe(keep);
    wait_for(app, |_| slot.lock().unwrap().is_some());
    slot.lock().unwrap().take().unwrap()
}

/// An app for the level loaders: a server's, unless they were built to draw.
fn loading_app<M>(folder: &Path, plugins: impl bevy::app::Plugins<M>) -> App {
    let mut app = if cfg!(feature = "draw_tiles") { drawing_app(folder) } else { App::new() };
    if !cfg!(feature = "draw_tiles") {
        app.add_plugins((
            MinimalPlugins,
            TransformPlugin,
            assets_in(folder),
            ImagePlugin::default(),
        ))
        .add_plugins(bevy::image::TextureAtlasPlugin)
        .register_asset_loader(bevy::image::ImageLoader::new(default()));
    }
    app.add_plugins((VisibilityPlugin, FogOfWarPlugin)).add_plugins(plugins);
    app.finish();
    app.cleanup();
    app
}

/// Runs frames until a level is there.
fn wait_for(app: &mut App, mut is_there: impl FnMut(&mut World) -> bool) {
    for _ in 0..10_000 {
        app.update();
        if is_there(app.world_mut()) {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    panic!("the level did not load");
}

fn ask<T: 'static>(
    app: &mut App,
    question: impl Fn(LineOfSight) -> T + Send + Sync + 'static,
) -> T {
    app.world_mut().run_system_once(move |sight: LineOfSight| question(sight)).unwrap()
}

/// The middles of two neighbouring cells, of which the first is floor, and whether the second is a wall.
type Border = ([Vec2; 2], bool);

/// Checks that just the lines from floor to wall are blocked, and says how many there were of each.
fn check_borders(app: &mut App, name: String, borders: Vec<Border>) -> [usize; 2] {
    let counts = [false, true].map(|kind| borders.iter().filter(|it| it.1 == kind).count());
    println!("{name}: {} lines to floor, {} to walls", counts[0], counts[1]);
    ask(app, move |sight| {
        for &([floor, other], is_wall) in &borders {
            // Either side of the border itself, so that it is in the right place.
            assert!(
                sight.is_clear(floor, floor.lerp(other, 0.48)),
                "{name}: {floor} toward {other}"
            );
            for end in [floor.lerp(other, 0.52), other] {
                assert_eq!(sight.is_clear(floor, end), !is_wall, "{name}: {floor} to {end}");
            }
        }
    });
    counts
}

#[test]
fn the_recipes_that_are_tested_are_those_in_the_manual() {
    let manual = include_str!("../../../docs/manual.md").replace('\r', "");
    for recipe in [include_str!("../../src/ldtk.rs"), include_str!("../../src/tiled.rs")] {
        let code = recipe.replace('\r', "").split_once("\n\n").unwrap().1.to_owned();
        assert!(
            manual.contains(&format!("```rust,ignore\n{code}```")),
            "the manual lacks:\n{code}"
        );
    }
}
