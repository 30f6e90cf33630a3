//! Warnings for components that can have no effect as they are set up.
//!
//! Each is checked once, in the first run after the component is added.

use bevy::{ecs::query::QueryFilter, prelude::*};

use crate::{
    fog::{FogNeedsLight, FogViewer, HasFogPlugin},
    light::{Darkvision, HasLightPlugin, NeedsLight, SightAmbient, SightLight, Sunlight},
    occluder::{Occluder, OccluderOffset},
    schedule::Stage,
    sight::{Spotter, TeamSightOnly},
    viewer::{Viewer, WallDepth, WallFade},
};

const ADD_LIGHT_PLUGIN: &str = "add `SightLightPlugin` to the app";
const ADD_FOG_PLUGIN: &str = "add `FogOfWarPlugin` to the app";
const ADD_VIEWER: &str = "put it on an entity that has a `Viewer`";

pub(crate) fn plugin(app: &mut App) {
    let without_plugins = (
        (
            warn_of::<SightLight, ()>(ADD_LIGHT_PLUGIN),
            warn_of::<NeedsLight, ()>(ADD_LIGHT_PLUGIN),
            warn_of::<SightAmbient, ()>(ADD_LIGHT_PLUGIN),
            warn_of::<Sunlight, ()>(ADD_LIGHT_PLUGIN),
        )
            .run_if(not(resource_exists::<HasLightPlugin>)),
        warn_of::<FogViewer, ()>(ADD_FOG_PLUGIN).run_if(not(resource_exists::<HasFogPlugin>)),
    );
    let misplaced = (
        warn_of::<NeedsLight, Without<Viewer>>(ADD_VIEWER),
        warn_of::<Spotter, Without<Viewer>>(ADD_VIEWER),
        warn_of::<TeamSightOnly, Without<Viewer>>(ADD_VIEWER),
        warn_of::<Darkvision, Without<NeedsLight>>("put it on a viewer that has `NeedsLight`"),
        warn_of::<NeedsLight, (With<SightLight>, Without<Spotter>, Without<FogNeedsLight>)>(
            "a light spots nothing, so add `Spotter`",
        ),
        warn_of::<WallDepth, (Without<SightLight>, Without<FogViewer>)>(
            "put it on a `SightLight` or a `FogViewer`",
        ),
        warn_of::<WallFade, Without<WallDepth>>("put it beside a `WallDepth`"),
        warn_of::<OccluderOffset, Without<Occluder>>("put it on an entity that has an `Occluder`"),
        #[cfg(feature = "bevy_ecs_tilemap")]
        warn_of::<crate::sources::SolidTile, Without<bevy_ecs_tilemap::tiles::TilePos>>(
            "put it on a tile of `bevy_ecs_tilemap`, or use `Occluder`",
        ),
    );
    app.add_systems(Stage::Detect, (without_plugins, misplaced).ambiguous_with_all());
    #[cfg(feature = "render")]
    app.add_plugins(drawing);
}

#[cfg(feature = "render")]
fn drawing(app: &mut App) {
    use crate::render::{
        CameraFog, CameraLighting, ConeMesh, FogTransition, LightPixels, NormalMap, ShinesOn,
        VisionTexture,
    };

    const ADD_CAMERA: &str = "put it on an entity that has a `Camera2d`";
    let warnings = (
        warn_of::<CameraLighting, ()>(ADD_LIGHT_PLUGIN)
            .run_if(not(resource_exists::<HasLightPlugin>)),
        (warn_of::<CameraFog, ()>(ADD_FOG_PLUGIN), warn_of::<VisionTexture, ()>(ADD_FOG_PLUGIN))
            .run_if(not(resource_exists::<HasFogPlugin>)),
        warn_of::<CameraLighting, Without<Camera2d>>(ADD_CAMERA),
        warn_of::<CameraFog, Without<Camera2d>>(
            "put it on an entity that has a `Camera2d`, or in 3D read a `VisionTexture` in your materials",
        ),
        warn_of::<LightPixels, Without<CameraLighting>>(
            "put it on a camera that has `CameraLighting`",
        ),
        warn_of::<FogTransition, (Without<CameraFog>, Without<VisionTexture>)>(
            "put it beside a `CameraFog` or a `VisionTexture`",
        ),
        warn_of::<ShinesOn, (Without<SightLight>, Without<Sunlight>)>(
            "put it on a `SightLight` or a `Sunlight`",
        ),
        warn_of::<NormalMap, crate::render::shading::Unmapped>("put it on a sprite or a tile map"),
        warn_of::<ConeMesh, Without<Viewer>>(ADD_VIEWER),
    );
    app.add_systems(Stage::Detect, warnings.ambiguous_with_all());
}

/// A system that warns of each entity that `F` picks and that has just been given `C`.
fn warn_of<C: Component, F: QueryFilter>(
    cure: &'static str,
) -> impl FnMut(Query<Entity, (Added<C>, F)>) {
    move |entities| {
        for entity in entities {
            warn!("The `{}` on {entity} has no effect; {cure}.", ShortName::of::<C>());
        }
    }
}
