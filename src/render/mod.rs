//! Rendering: cone meshes, light and fog, hiding unseen entities, and the debug overlay.

mod cone_mesh;
mod gizmos;
mod hide;
mod horizon;
pub(crate) mod shading;

use bevy::{
    asset::AssetEventSystems,
    camera::{CameraUpdateSystems, visibility::VisibilitySystems},
    platform::time::Instant,
    prelude::*,
};

pub use self::{
    cone_mesh::{ConeMesh, ConeMeshChild, NoConeMesh},
    gizmos::{SightGizmos, SightGizmosPlugin},
    shading::{
        CameraFog, CameraLighting, FogTransition, LightPixels, NormalMap, ShinesOn, VisionTexture,
    },
};
use crate::{
    diagnostics::{SightDiagnostics, Tally},
    schedule::SightSystems,
};

#[derive(Resource)]
struct DrawStart(Instant);

pub(crate) fn plugin(app: &mut App) {
    // A mesh that is written after the asset events have gone out is drawn a frame late.
    let draw = SightSystems::Draw.after(CameraUpdateSystems).before(AssetEventSystems);
    app.configure_sets(PostUpdate, draw.before(VisibilitySystems::VisibilityPropagate))
        .add_plugins((cone_mesh::plugin, hide::plugin));

    let start = |mut start: ResMut<DrawStart>| start.0 = Instant::now();
    let stop = |start: Res<DrawStart>, mut tally: ResMut<Tally>| {
        tally.add(SightDiagnostics::DRAW_TIME, start.0.elapsed().as_secs_f64() * 1e3)
    };
    let timing = (
        start.after(SightSystems::Detect).after(CameraUpdateSystems).before(SightSystems::Draw),
        stop.after(SightSystems::Draw)
            .before(AssetEventSystems)
            .before(VisibilitySystems::VisibilityPropagate),
    );
    app.insert_resource(DrawStart(Instant::now()))
        .add_systems(PostUpdate, timing.ambiguous_with_all());
}
