#![doc = include_str!("../docs/manual.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]

pub mod geometry;
mod occluder;
mod plane;
mod plugin;
#[cfg(feature = "render")]
mod render;
mod schedule;
mod viewer;

#[cfg(feature = "render")]
pub use self::render::*;
pub use self::{
    occluder::{Occluder, OccluderGrid, OccluderLayers, OccluderShape, OneWay, SolidTiles},
    plugin::{ScheduledVisibilityPlugin, VisibilityPlugin},
    schedule::{SightSystems, UpdateSight},
    viewer::{Viewer, VisibleRegion},
};

/// The usual imports. It shares no name with Bevy's prelude or lyon's.
pub mod prelude {
    #[cfg(feature = "render")]
    pub use crate::{ConeMesh, NoConeMesh, SightGizmos, SightGizmosPlugin};
    pub use crate::{
        Occluder, OccluderGrid, OccluderLayers, OccluderShape, OneWay, SightSystems, SolidTiles,
        UpdateSight, Viewer, VisibilityPlugin, VisibleRegion,
    };
}
