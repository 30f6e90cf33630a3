//! All that light and fog draw in one frame, as it goes to the GPU.

use core::ops::Range;

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use crate::{
    geometry::{Cone, Region},
    render::horizon::{area_shown, horizon},
    triangles::{Arcs, RegionTriangles},
    viewer::{Fade, LitRegionItem},
};

/// Neighbouring cones whose depths differ by less than this share cast no penumbra, since the
/// difference may be only rounding error.
const MIN_DEPTH_GAP: f32 = 1e-4;

#[derive(Resource, Default)]
pub(super) struct Frame {
    /// Each holds the bits of x and y relative to the eye, and the index of its fan in `data`.
    pub vertices: Vec<[u32; 3]>,
    pub indices: Vec<u32>,
    /// The texels of a table of numbers. `shading.wgsl` has the layout of each kind of record.
    pub data: Vec<[u32; 4]>,
    pub maps: Vec<Map>,
    /// By the camera's entity in the main world.
    pub cameras: EntityHashMap<CameraPlan>,
    /// The number of fans added in this frame.
    pub fans: u32,
    triangles: RegionTriangles,
}

/// A picture of light or of sight, to be drawn.
pub(super) struct Map {
    pub kind: MapKind,
    pub target: MapTarget,
    /// The index of its record in [`Frame::data`].
    pub record: u32,
    /// Its triangles.
    pub indices: Range<u32>,
    /// The record of each layer of memory that it shows.
    pub memories: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(super) enum MapKind {
    Light { ambient: LinearRgba },
    Vision,
}

pub(super) enum MapTarget {
    /// A texture of the plugin's own, which fits a camera's viewport.
    Viewport {
        size: UVec2,
        is_antialiased: bool,
    },
    Image(AssetId<Image>),
}

/// What is laid over one camera's picture.
#[derive(Default)]
pub(super) struct CameraPlan {
    /// The indices in [`Frame::maps`] of the camera's light map and vision map.
    pub light: Option<usize>,
    pub vision: Option<usize>,
    /// The visible entities that are not drawn in the usual way.
    pub treatments: EntityHashMap<Treatment>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Treatment {
    pub is_unlit: bool,
    pub is_seen_only: bool,
}

/// The part of the world that a map covers, and its target: a camera's viewport, or an image.
pub(super) struct Screen {
    pub area: Rect,
    pub clip_from_world: Mat4,
    pub target: MapTarget,
}

impl Screen {
    pub fn of(
        camera: &Camera,
        projection: &Projection,
        transform: &GlobalTransform,
        msaa: Option<&Msaa>,
    ) -> Option<Self> {
        let size = camera
            .physical_viewport_size()
            .filter(|size| camera.is_active && size.min_element() > 0)?;
        Some(Self {
            area: area_shown(projection, transform),
            clip_from_world: camera.clip_from_view() * Mat4::from(transform.affine().inverse()),
            target: MapTarget::Viewport {
                size,
                is_antialiased: msaa.is_some_and(|msaa| *msaa != Msaa::Off),
            },
        })
    }
}

impl Frame {
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
        self.data.clear();
        self.maps.clear();
        self.cameras.clear();
        self.fans = 0;
    }

    /// Adds a record to the table, and returns its index.
    pub fn add_record(&mut self, texels: impl IntoIterator<Item = Vec4>) -> u32 {
        let index = self.data.len() as u32;
        self.data.extend(texels.into_iter().map(|texel| texel.to_array().map(f32::to_bits)));
        index
    }

    /// Adds a map, whose record is its matrix and then `rest`. Returns its index in `maps`.
    pub fn add_map(
        &mut self,
        kind: MapKind,
        screen: Screen,
        indices: Range<u32>,
        rest: impl IntoIterator<Item = Vec4>,
    ) -> usize {
        let record =
            self.add_record((0..4).map(|column| screen.clip_from_world.col(column)).chain(rest));
        self.maps.push(Map { kind, target: screen.target, record, indices, memories: Vec::new() });
        self.maps.len() - 1
    }

    /// Adds the triangles of a light or a fog viewer, unless none of `areas` shows any of them.
    pub fn add_fan(
        &mut self,
        lit: &LitRegionItem,
        areas: &[Rect],
        color: Vec3,
        fade: Fade,
        source_radius: f32,
    ) {
        let (region, view) = (lit.region(), lit.seen.view());
        if region.is_empty() || !areas.iter().any(|area| region.may_touch(*area)) {
            return;
        }
        let Fade { span, power, edge } = fade.sane();
        // A 360° view gets a half opening so large that the shader never fades its sides.
        let half_opening = if view.is_all_round() { f32::MAX } else { view.field_of_view / 2.0 };
        let (eye, facing) = (region.eye(), view.facing.normalize_or(Vec2::X));
        let record = self.add_record([
            vec4(eye.x, eye.y, view.range.recip(), span),
            vec4(facing.x, facing.y, half_opening, edge),
            color.extend(power),
            Vec4::Y * view.range_behind().unwrap_or(0.0),
        ]);
        if source_radius > 0.0 {
            let first = self.add_record(penumbras(&lit.seen, source_radius));
            self.data[first as usize - 1][0] = self.data.len() as u32 - first;
        }

        self.fans += 1;
        let Self { triangles, vertices, indices, .. } = self;
        triangles.build_with(region, horizon(eye, areas.iter().copied()), Arcs::Enclosed);
        indices.extend(triangles.indices().iter().map(|index| index + vertices.len() as u32));
        vertices.extend(
            triangles.points().iter().map(|point| [point.x.to_bits(), point.y.to_bits(), record]),
        );
    }
}

/// For each corner that casts a shadow: where it is, and the sine of the penumbra's angle, which is
/// negative if the lit side is clockwise of the shadow's edge.
fn penumbras(region: &Region<Entity>, source_radius: f32) -> impl Iterator<Item = Vec4> {
    /// The largest sine of a penumbra's angle, about 45°. It limits the penumbra of a corner that
    /// is very close to a large source.
    const WIDEST: f32 = 0.7;
    region.neighbours().filter_map(|(before, after)| Some((before?, after))).filter_map(
        move |(before, after)| {
            let depth = |cone: &Cone<Entity>, corner: Vec2| {
                if cone.reach_squared().is_finite() { corner.length() } else { f32::INFINITY }
            };
            let (last, first) = (before.last.as_vec2(), after.first.as_vec2());
            let (near, far) = (depth(before, last), depth(after, first));
            let (corner, side) = if near < far { (last, 1.0) } else { (first, -1.0) };
            (near.min(far) < near.max(far) * (1.0 - MIN_DEPTH_GAP)).then(|| {
                corner.extend(side * (source_radius / corner.length()).min(WIDEST)).extend(0.0)
            })
        },
    )
}
