//! The render world's side of light and fog.
//!
//! [`resources`] uploads the frame, and [`maps`] draws each map. Most cameras then let Bevy draw their
//! picture, and [`compose`] lays the light and the fog over it.
//!
//! If some entities take other light than the rest, each class needs a picture of its own. So [`batches`]
//! lists what Bevy was going to draw, and [`replay`] draws that once for each class, in Bevy's order and with
//! each entity's own shader. Those of the other classes are drawn black, and so still hide what is behind
//! them. The classes, each under its own light, add up to the whole picture.

mod batches;
mod compose;
mod maps;
mod pipelines;
mod replay;
mod resources;

use bevy::{
    asset::embedded_asset,
    core_pipeline::schedule::{Core2d, Core2dSystems, camera_driver},
    prelude::*,
    render::{
        GpuResourceAppExt, MainWorld, Render, RenderApp, RenderStartup, RenderSystems,
        render_resource::SpecializedRenderPipelines,
        renderer::{RenderGraph, RenderGraphSystems},
        view::ExtractedView,
    },
    shader::load_shader_library,
};

use super::frame::Frame;

pub(super) fn plugin(app: &mut App) {
    if app.get_sub_app(RenderApp).is_none() {
        return;
    }
    load_shader_library!(app, "shaders/table.wgsl");
    load_shader_library!(app, "shaders/casters.wgsl");
    load_shader_library!(app, "shaders/fog.wgsl");
    embedded_asset!(app, "shaders/fans.wgsl");
    embedded_asset!(app, "shaders/memory.wgsl");
    embedded_asset!(app, "shaders/faces.wgsl");
    embedded_asset!(app, "shaders/quads.wgsl");
    embedded_asset!(app, "shaders/compose.wgsl");

    let preparing = (
        batches::separate.after(RenderSystems::PhaseSort).before(RenderSystems::Prepare),
        batches::list_opaque
            .after(RenderSystems::PrepareResources)
            .after(RenderSystems::PrepareResourcesBatchPhases)
            .before(RenderSystems::PrepareResourcesFlush),
        (batches::list_transparent, maps::prepare, replay::prepare, compose::prepare)
            .chain()
            .after(RenderSystems::PrepareBindGroups)
            .before(RenderSystems::Render),
    );
    let drawing = (
        compose::hold_back.before(Core2dSystems::MainPass),
        (compose::give_back, maps::draw_for_camera, compose::draw)
            .chain()
            .after(Core2dSystems::MainPass)
            .before(Core2dSystems::EarlyPostProcess),
    );
    app.sub_app_mut(RenderApp)
        .init_resource::<Frame>()
        .init_resource::<batches::Batches>()
        .init_resource::<compose::HeldBack>()
        .init_gpu_resource::<resources::GpuFrame>()
        .init_gpu_resource::<replay::Variants>()
        .init_gpu_resource::<SpecializedRenderPipelines<pipelines::Pipelines>>()
        .add_systems(RenderStartup, pipelines::init)
        .add_systems(ExtractSchedule, take_frame.ambiguous_with_all())
        .add_systems(Render, preparing.ambiguous_with_all())
        .add_systems(
            RenderGraph,
            maps::draw_for_images.in_set(RenderGraphSystems::Render).before(camera_driver),
        )
        .add_systems(Core2d, drawing);
}

/// Swaps the frames of the main and render worlds, so nothing is copied and buffers are reused.
fn take_frame(mut main: ResMut<MainWorld>, mut frame: ResMut<Frame>) {
    core::mem::swap(&mut *main.resource_mut::<Frame>(), &mut *frame);
}

/// A view's entity in the main world.
fn camera_of(view: &ExtractedView) -> Entity {
    view.retained_view_entity.main_entity.id()
}
