//! The render world's side of light and fog.
//!
//! Before any camera is drawn, [`maps`] draws every map. For a camera with light or fog, [`phase`]
//! takes its transparent items out of Bevy's main pass, and [`compose`] draws them with the maps in
//! between.

mod compose;
mod maps;
mod phase;
mod pipelines;

use bevy::{
    asset::embedded_asset,
    core_pipeline::schedule::{Core2d, Core2dSystems, camera_driver},
    prelude::*,
    render::{
        GpuResourceAppExt, MainWorld, Render, RenderApp, RenderStartup, RenderSystems,
        render_resource::SpecializedRenderPipelines,
        renderer::{RenderGraph, RenderGraphSystems},
    },
    shader::load_shader_library,
};

use super::frame::Frame;

pub(super) fn plugin(app: &mut App) {
    if app.get_sub_app(RenderApp).is_none() {
        return;
    }
    embedded_asset!(app, "shading.wgsl");
    load_shader_library!(app, "fog.wgsl");
    phase::build(app.sub_app_mut(RenderApp));
    app.sub_app_mut(RenderApp)
        .init_resource::<Frame>()
        .init_gpu_resource::<maps::GpuFrame>()
        .init_gpu_resource::<SpecializedRenderPipelines<pipelines::Pipelines>>()
        .add_systems(RenderStartup, pipelines::init)
        .add_systems(ExtractSchedule, take_frame.ambiguous_with_all())
        .add_systems(
            Render,
            (maps::prepare, compose::prepare)
                .chain()
                .in_set(RenderSystems::PrepareBindGroups)
                .ambiguous_with_all(),
        )
        .add_systems(
            RenderGraph,
            maps::draw.in_set(RenderGraphSystems::Render).before(camera_driver),
        )
        .add_systems(
            Core2d,
            (
                phase::lend.before(Core2dSystems::MainPass),
                (compose::draw, phase::lend)
                    .chain()
                    .after(Core2dSystems::MainPass)
                    .before(Core2dSystems::EarlyPostProcess),
            ),
        );
}

/// Swaps the frames of the main and render worlds, so nothing is copied and buffers are reused.
fn take_frame(mut main: ResMut<MainWorld>, mut frame: ResMut<Frame>) {
    core::mem::swap(&mut *main.resource_mut::<Frame>(), &mut *frame);
}
