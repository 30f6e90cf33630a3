//! Draws light and fog of war.
//!
//! In the main world, [`lights`] and [`fog`] write all that is to be drawn into one [`frame`]: a
//! buffer of triangles, a table of numbers, and a list of *maps* to draw them into. In the render
//! world, [`gpu`] draws each map and lays it over its camera's picture.

mod components;
mod fog;
mod frame;
mod gpu;
mod layers;
mod lights;

use bevy::{
    camera::visibility::VisibilitySystems,
    ecs::{message::MessageUpdateSystems, system::ScheduleSystem},
    prelude::*,
};

pub use self::components::{CameraFog, CameraLighting, VisionTexture};
use self::frame::Frame;
use crate::{
    diagnostics::{SightDiagnostics, Tally},
    schedule::SightSystems,
};

/// The setup that light and fog share. Whichever of their plugins is built first adds it.
struct ShadingPlugin;

impl Plugin for ShadingPlugin {
    fn build(&self, app: &mut App) {
        let sort_layers =
            layers::sort_layers.after(VisibilitySystems::MarkNewlyHiddenEntitiesInvisible);
        app.init_resource::<Frame>()
            .add_plugins(gpu::plugin)
            .add_systems(First, clear_frame.after(MessageUpdateSystems))
            .add_systems(
                PostUpdate,
                (sort_layers, count_fans).after(SightSystems::Draw).ambiguous_with_all(),
            );
    }
}

fn clear_frame(mut frame: ResMut<Frame>) {
    frame.clear();
}

fn count_fans(frame: Res<Frame>, mut tally: ResMut<Tally>) {
    tally.add(SightDiagnostics::FANS_BUILT, frame.fans.into());
}

/// Adds a system that writes to the [`Frame`].
fn add_writer<M>(app: &mut App, writer: impl IntoScheduleConfigs<ScheduleSystem, M>) {
    if !app.is_plugin_added::<ShadingPlugin>() {
        app.add_plugins(ShadingPlugin);
    }
    app.add_systems(PostUpdate, writer.in_set(SightSystems::Draw).ambiguous_with_all());
}

pub(crate) fn light_plugin(app: &mut App) {
    add_writer(app.register_type::<CameraLighting>(), lights::write_lights);
}

pub(crate) fn fog_plugin(app: &mut App) {
    add_writer(app.register_type::<CameraFog>().register_type::<VisionTexture>(), fog::write_fog);
}
