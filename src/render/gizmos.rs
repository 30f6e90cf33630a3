//! The debug overlay.

use bevy::{color::palettes::tailwind, prelude::*};

use super::horizon::Cameras;
use crate::{
    geometry::{box_round, boxes_meet},
    occluder::{Registry, Walls},
    plane::SightPlane,
    schedule::SightSystems,
    viewer::VisibleRegion,
};

/// Draws the plugin's walls and cones, and labels each occluder with the source of its geometry.
/// Walls that [shut gaps](crate::ShutGaps) are white. It draws each space that an active camera is in.
/// [`SightGizmos`] turns the parts on and off.
#[derive(Clone, Copy, Debug, Default)]
pub struct SightGizmosPlugin;

impl Plugin for SightGizmosPlugin {
    fn build(&self, app: &mut App) {
        let systems = (draw_walls, draw_cones).chain().in_set(SightSystems::Draw);
        // In a 3D game the walls lie on the ground inside their meshes, which must not hide them.
        let config = GizmoConfig { depth_bias: -1.0, ..default() };
        app.insert_gizmo_config(SightGizmos::default(), config)
            .add_systems(PostUpdate, systems.ambiguous_with_all());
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
    let (plane, mut labels) = (*cameras.plane, Vec::new());
    for (space, walls) in walls.iter() {
        let screen = cameras.areas(space).fold(Rect::EMPTY, |all, area| all.union(area));
        if screen == Rect::EMPTY {
            continue;
        }
        // Draws a wall if it is on screen, and returns its box.
        let mut draw = |wall: Segment2d, color: Color| {
            let extent = Some(box_round(wall.vertices)).filter(|it| boxes_meet(*it, screen))?;
            if gizmos.config_ext.walls {
                let [start, end] = wall.vertices.map(|end| plane.lift(end, 0.0));
                gizmos.line(start, end, color);
            }
            Some(extent)
        };
        for (record, source, name) in registry.iter().filter(|(record, ..)| record.space == space) {
            let color = Color::hsl((f32::from(source) * 137.5 + 150.0) % 360.0, 0.9, 0.6);
            let segments = record.shapes().flat_map(|shape| walls.index.segments(shape));
            let shown = segments.filter_map(|wall| draw(wall, color)).reduce(|a, b| a.union(b));
            labels.extend(shown.map(|shown| (shown, screen.height() / 70.0, name, color)));
        }
        walls.index.bridges().for_each(|bridge| _ = draw(bridge, Color::WHITE));
    }
    if gizmos.config_ext.sources && labels.len() <= MAX_LABELS {
        for (shown, size, name, color) in labels {
            // On the ground, a label reads from the side of +Z.
            let (top, lie) = match plane {
                SightPlane::Xy => (shown.max.y + size, Quat::IDENTITY),
                SightPlane::Xz => (shown.min.y - size, Quat::from_rotation_arc(Vec3::Z, Vec3::Y)),
            };
            let place = Isometry3d::new(plane.lift(shown.center().with_y(top), 0.0), lie);
            gizmos.text(place, name, size, Vec2::ZERO, color);
        }
    }
}

fn draw_cones(mut gizmos: Gizmos<SightGizmos>, regions: Query<&VisibleRegion>, cameras: Cameras) {
    if !gizmos.config.enabled || !gizmos.config_ext.cones {
        return;
    }
    for region in regions.iter().filter(|region| cameras.areas(region.space()).next().is_some()) {
        let (eye, horizon) = (region.eye(), cameras.horizon(region.space(), region.eye()));
        for cone in region.cones() {
            let corners = cone.rim(0.1, horizon).map(|offset| eye + offset).chain([eye]);
            let corners = corners.map(|corner| cameras.plane.lift(corner, 0.0));
            gizmos.lineloop(corners, tailwind::AMBER_300.with_alpha(0.15));
        }
    }
}
