#![doc = include_str!("../docs/manual.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]

pub mod geometry;
mod occluder;
mod plane;
mod plugin;
#[cfg(feature = "render")]
mod render;
mod schedule;
mod sight;
mod viewer;

#[cfg(feature = "render")]
pub use self::render::*;
pub use self::{
    occluder::{Occluder, OccluderGrid, OccluderLayers, OccluderShape, OneWay, SolidTiles},
    plugin::{ScheduledVisibilityPlugin, VisibilityPlugin},
    schedule::{SightSystems, UpdateSight},
    sight::{
        LineOfSight, LostSight, SeenBy, SeenTargets, SightFilter, SightTarget, SightTeam, Spotted,
        TargetShape,
    },
    viewer::{Viewer, VisibleRegion},
};

/// The usual imports. It shares no name with Bevy's prelude or lyon's.
pub mod prelude {
    #[cfg(feature = "render")]
    pub use crate::{ConeMesh, HideWhenUnseen, NoConeMesh, SightGizmos, SightGizmosPlugin};
    pub use crate::{
        LineOfSight, LostSight, Occluder, OccluderGrid, OccluderLayers, OccluderShape, OneWay,
        SeenBy, SeenTargets, SightFilter, SightSystems, SightTarget, SightTeam, SolidTiles,
        Spotted, UpdateSight, Viewer, VisibilityPlugin, VisibleRegion,
    };
}
