//! The debug overlay.

use bevy::{color::palettes::tailwind, prelude::*};

use super::horizon::Cameras;
use crate::{
    occluder::{Registry, Walls},
    schedule::SightSystems,
    viewer::VisibleRegion,
};

/// Draws the plugin's walls and cones, and labels each occluder with the source of its geometry.
/// [`SightGizmos`] turns the parts on and off.
#[derive(Clone, Copy, Debug, Default)]
pub struct SightGizmosPlugin;

impl Plugin for SightGizmosPlugin {
    fn build(&self, app: &mut App) {
        let systems = (draw_walls, draw_cones).chain().in_set(SightSystems::Draw);
        app.init_gizmo_group::<SightGizmos>().add_systems(PostUpdate, systems.ambiguous_with_all());
    }
}

/// The gizmo group of [`SightGizmosPlugin`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// fn toggle(mut store: ResMut<GizmoConfigStore>) {
///     let (config, _) = store.config_mut::<SightGizmos>();
///     config.enabled = !config.enabled;
/// }
/// ```
#[derive(Clone, Debug, Reflect, GizmoConfigGroup)]
#[reflect(Default, Clone)]
#[type_path = "bevy_visibility_2d::render::gizmos"]
pub struct SightGizmos {
    /// Whether walls are drawn, in a colour for each source.
    pub walls: bool,
    /// Whether the name of each occluder's source is written beside it.
    pub sources: bool,
    /// Whether cones are drawn.
    pub cones: bool,
}

impl Default for SightGizmos {
    fn default() -> Self {
        Self { walls: true, sources: true, cones: true }
    }
}

/// With more occluders than this on screen, their labels would only hide them.
const MAX_LABELS: usize = 200;

fn draw_walls(
    mut gizmos: Gizmos<SightGizmos>,
    registry: Res<Registry>,
    walls: Res<Walls>,
    cameras: Cameras,
) {
    if !gizmos.config.enabled {
        return;
    }
    let screen = cameras.areas().fold(Rect::EMPTY, |all, area| all.union(area));
    let mut labels = Vec::new();
    for (record, source, name) in registry.iter() {
        let color = Color::hsl((f32::from(source) * 137.5 + 150.0) % 360.0, 0.9, 0.6);
        let mut shown = Rect::EMPTY;
        for wall in record.shapes().flat_map(|shape| walls.index.segments(shape)) {
            let extent = Rect::from_corners(wall.point1(), wall.point2());
            if extent.min.cmple(screen.max).all() && extent.max.cmpge(screen.min).all() {
                shown = shown.union(extent);
                if gizmos.config_ext.walls {
                    gizmos.line_2d(wall.point1(), wall.point2(), color);
                }
            }
        }
        if shown != Rect::EMPTY {
            labels.push((vec2(shown.center().x, shown.max.y), name, color));
        }
    }
    if gizmos.config_ext.sources && labels.len() <= MAX_LABELS {
        let size = screen.height() / 70.0;
        for (top, name, color) in labels {
            gizmos.text_2d(top + Vec2::Y * size, name, size, Vec2::ZERO, color);
        }
    }
}

fn draw_cones(mut gizmos: Gizmos<SightGizmos>, regions: Query<&VisibleRegion>, cameras: Cameras) {
    if !gizmos.config.enabled || !gizmos.config_ext.cones {
        return;
    }
    for region in &regions {
        let (eye, horizon) = (region.eye(), cameras.horizon(region.eye()));
        for cone in region.cones() {
            let rim = cone.rim(0.1, horizon).map(|offset| eye + offset);
            gizmos.lineloop_2d(rim.chain([eye]), tailwind::AMBER_300.with_alpha(0.15));
        }
    }
}
