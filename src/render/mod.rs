//! All that draws.

mod cone_mesh;
mod gizmos;
mod hide;
mod horizon;
pub(crate) mod shading;
mod triangles;

use bevy::{
    asset::AssetEventSystems,
    camera::{CameraUpdateSystems, visibility::VisibilitySystems},
    prelude::*,
};

pub use self::{
    cone_mesh::{ConeMesh, ConeMeshChild, NoConeMesh},
    gizmos::{SightGizmos, SightGizmosPlugin},
    hide::HideWhenUnseen,
    shading::{CameraFog, CameraLighting, VisionTexture},
};
use crate::SightSystems;

pub(crate) fn plugin(app: &mut App) {
    // A mesh that is written after the asset events have gone out is drawn a frame late.
    let draw = SightSystems::Draw.after(CameraUpdateSystems).before(AssetEventSystems);
    app.configure_sets(PostUpdate, draw.before(VisibilitySystems::VisibilityPropagate))
        .add_plugins((cone_mesh::plugin, hide::plugin));
}
