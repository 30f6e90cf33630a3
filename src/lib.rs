#![doc = include_str!("../docs/manual.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod diagnostics;
mod fog;
pub mod geometry;
mod hierarchy;
mod late_transforms;
mod light;
mod occluder;
mod plane;
mod plugin;
#[cfg(feature = "render")]
mod render;
mod schedule;
mod setup_warnings;
mod sight;
mod sources;
mod space;
mod triangles;
mod viewer;

#[cfg(feature = "bevy_ecs_tilemap")]
pub use self::sources::SolidTile;
pub use self::{
    diagnostics::SightDiagnostics,
    fog::{FogMemory, FogNeedsLight, FogOfWar, FogState, FogViewer},
    light::{Darkvision, Lighting, NeedsLight, SightAmbient, SightLight, Sunlight},
    occluder::{
        AddOccluderSource, Occluder, OccluderGrid, OccluderLayers, OccluderOffset, OccluderShape,
        OccluderSource, OccluderWriter, OneWay, ShutGaps, SightHeight, SolidOccluder, SolidTiles,
        SourceRank, Translucent,
    },
    plane::SightPlane,
    plugin::{FogOfWarPlugin, ScheduledVisibilityPlugin, SightLightPlugin, VisibilityPlugin},
    schedule::{SightSystems, UpdateSight},
    sight::{
        CellRule, Exposure, GroupLostSight, GroupSpotted, LineOfSight, LostSight, SeenBy,
        SeenByTeams, SeenTargets, SharedSight, SightFilter, SightGroup, SightTarget, SightTeam,
        Spotted, Spotter, TargetShape, TeamLostSight, TeamSightOnly, TeamSpotted,
    },
    sources::Upright,
    space::SightSpace,
    triangles::RegionTriangles,
    viewer::{HoldSight, Viewer, VisibleRegion, WallDepth, WallFade},
};
#[cfg(feature = "render")]
pub use self::{light::LightTexture, render::*, sight::HideWhenUnseen};

/// The usual imports. It shares no name with Bevy's prelude or lyon's.
pub mod prelude {
    #[cfg(feature = "bevy_ecs_tilemap")]
    pub use crate::SolidTile;
    #[cfg(feature = "render")]
    pub use crate::{
        CameraFog, CameraLighting, ConeMesh, FogTransition, HideWhenUnseen, LightPixels,
        LightTexture, NoConeMesh, NormalMap, ShinesOn, SightGizmos, SightGizmosPlugin,
        VisionTexture,
    };
    pub use crate::{
        CellRule, Darkvision, Exposure, FogMemory, FogNeedsLight, FogOfWar, FogOfWarPlugin,
        FogState, FogViewer, GroupLostSight, GroupSpotted, HoldSight, Lighting, LineOfSight,
        LostSight, NeedsLight, Occluder, OccluderGrid, OccluderLayers, OccluderOffset,
        OccluderShape, OneWay, SeenBy, SeenByTeams, SeenTargets, SharedSight, ShutGaps,
        SightAmbient, SightFilter, SightGroup, SightHeight, SightLight, SightLightPlugin,
        SightPlane, SightSpace, SightSystems, SightTarget, SightTeam, SolidOccluder, SolidTiles,
        Spotted, Spotter, Sunlight, TeamLostSight, TeamSightOnly, TeamSpotted, Translucent,
        UpdateSight, Upright, Viewer, VisibilityPlugin, VisibleRegion, WallDepth, WallFade,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeSnippets;
