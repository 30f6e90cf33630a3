//! What the examples need round a level. None of it is about visibility.

use std::path::{Path, PathBuf};

use bevy::{
    asset::{
        RecursiveDependencyLoadState, UnapprovedPathMode,
        io::{
            AssetReader, AssetReaderError, AssetSourceBuilder, AssetSourceId, PathStream, Reader,
            VecReader, file::FileAssetReader,
        },
    },
    camera::ScalingMode,
    prelude::*,
};

#[path = "../../examples/common/input.rs"]
mod input;

pub use self::input::{FollowsMouse, Pointer, follow_mouse, help, steering, step};

/// The file that the program was given, or else one of this package's own levels.
pub fn level_file(own: &str) -> PathBuf {
    let own = || Path::new(env!("CARGO_MANIFEST_DIR")).join("assets").join(own);
    std::env::args_os().nth(1).map_or_else(own, PathBuf::from)
}

/// Ends the program with one message.
pub fn fail(message: impl std::fmt::Display) -> ! {
    eprintln!("error: {message}");
    std::process::exit(1)
}

/// An app with Bevy's plugins that can load a level from anywhere, and the level's asset path.
pub fn app_for(file: &Path) -> (App, PathBuf) {
    let file =
        file.canonicalize().unwrap_or_else(|error| fail(format!("{}: {error}", file.display())));
    // A level names its tilesets by relative paths, which may lead up any number of folders.
    let root = file.ancestors().last().unwrap_or(&file);
    let assets = AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Allow, ..default() };
    // `exit_if_failed` says why a level did not load, so Bevy and the loaders need not.
    let filter = format!("{},bevy_asset=off,bevy_ecs_tiled=off", bevy::log::DEFAULT_FILTER);
    let plugins = DefaultPlugins
        .set(assets)
        .set(ImagePlugin::default_nearest())
        .set(bevy::log::LogPlugin { filter, ..default() });
    let (mut app, folder) = (App::new(), root.to_owned());
    let source =
        AssetSourceBuilder::new(move || Box::new(LevelReader(FileAssetReader::new(&folder))));
    app.register_asset_source(AssetSourceId::Default, source).add_plugins(plugins);
    (app, file.strip_prefix(root).unwrap_or(&file).into())
}

/// Hands LDtk's loader plain UTF-8. It refuses the byte-order mark that some editors leave.
struct LevelReader(FileAssetReader);

impl AssetReader for LevelReader {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        let mut bytes = Vec::new();
        self.0.read(path).await?.read_to_end(&mut bytes).await?;
        if path.extension().is_some_and(|it| it == "ldtk" || it == "ldtkl") {
            bytes = encoding_rs::UTF_8.decode(&bytes).0.into_owned().into();
        }
        Ok(VecReader::new(bytes))
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        self.0.read_meta(path).await
    }

    async fn read_directory<'a>(
        &'a self,
        path: &'a Path,
    ) -> Result<Box<PathStream>, AssetReaderError> {
        self.0.read_directory(path).await
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        self.0.is_directory(path).await
    }
}

/// A system that ends the program if a level, or anything that it needs, cannot be loaded.
pub fn exit_if_failed<A: Asset>(level: Handle<A>) -> impl Fn(Res<AssetServer>) {
    move |server| {
        if let RecursiveDependencyLoadState::Failed(error) =
            server.recursive_dependency_load_state(&level)
        {
            fail(error.to_string().trim_end());
        }
    }
}

/// What a 2D camera needs to show all of an area, with a margin.
pub fn framing(area: Rect) -> (Projection, Transform) {
    let size = area.size() * 1.12;
    let scaling_mode = ScalingMode::AutoMin { min_width: size.x, min_height: size.y };
    (
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() }.into(),
        Transform::from_translation(area.center().extend(0.0)),
    )
}
