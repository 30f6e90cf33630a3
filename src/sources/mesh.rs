//! A [`Mesh2d`] or a [`Mesh3d`] as a source: the boundary of its triangles, or its lines, as they
//! lie over the plane of sight.

use core::ops::Deref;

use bevy::{
    asset::RenderAssetUsages,
    ecs::entity::EntityHashMap,
    math::{Affine2, DVec3},
    mesh::{Indices, PrimitiveTopology, VertexAttributeValues},
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::asset_watch::{AssetWatch, NO_ASSETS};
use crate::{
    geometry::{Fill, Outline, Solids, key},
    occluder::{AddOccluderSource, Occluder, OccluderSource, OccluderWriter, SourceRank},
    plane::SightPlane,
};

const NOT_ON_CPU: &str =
    "has a mesh that only the GPU keeps, so it blocks nothing; add `RenderAssetUsages::MAIN_WORLD`";
const BAD_INDEX: &str =
    "has a mesh with an index past its last vertex, so it blocks nothing; check the indices";

pub(super) fn plugin(app: &mut App) {
    add_source::<Mesh2d>(app, "Mesh");
    add_source::<Mesh3d>(app, "Mesh3d");
}

fn add_source<C: Component + Deref<Target = Handle<Mesh>>>(app: &mut App, name: &'static str) {
    app.add_plugins(AssetWatch::<Mesh, C>::plugin)
        .add_occluder_source(OccluderSource::<C>::new(name, SourceRank::MESH), read::<C>);
}

/// Takes a vertex to the plane of sight: where it puts each of the three local axes.
type Flattening = [Vec2; 3];

/// A tilt is rounded to this many parts of one, so that it stays the same while a mesh only turns.
const TILT_STEPS: f32 = (1 << 18) as f32;

/// Vertices are one if they are the same when the width of their mesh is rounded to this many parts.
const WELD_STEPS: f32 = (1 << 20) as f32;

/// Splits a transform that tips its local plane out of the plane of sight.
///
/// What such a mesh covers depends on more than its flat outline. So it is traced under the
/// flattening, and then placed by the rest, which only turns, scales evenly and moves.
fn tilt(plane: SightPlane, transform: &GlobalTransform) -> Option<(Flattening, Affine2)> {
    let flatten = |axis: Vec3| plane.project(transform.affine().transform_vector3(axis));
    let (axes, upward) = (Vec3::AXES.map(flatten), flatten(plane.lift(Vec2::ZERO, 1.0)));
    let longest = axes.iter().fold(0.0, |most, axis| axis.length_squared().max(most));
    let lead = axes.into_iter().find(|axis| axis.length_squared() > 0.3 * longest)?;
    let rest = Affine2::from_cols(lead, lead.perp(), plane.project(transform.translation()));
    let unturned = |axis: Vec2| {
        let exact = vec2(lead.dot(axis), lead.perp_dot(axis)) / lead.length_squared();
        (exact * TILT_STEPS).round() / TILT_STEPS + 0.0
    };
    (unturned(upward) != Vec2::ZERO).then(|| (axes.map(unturned), rest))
}

fn read<C: Component + Deref<Target = Handle<Mesh>>>(
    mut writer: OccluderWriter<C>,
    occluders: Query<(Entity, &C, &GlobalTransform), With<Occluder>>,
    moved: Query<(Entity, &GlobalTransform), (With<C>, With<Occluder>, Changed<GlobalTransform>)>,
    (meshes, server): (Option<Res<Assets<Mesh>>>, Option<Res<AssetServer>>),
    (mut watch, plane): (ResMut<AssetWatch<Mesh, C>>, Res<SightPlane>),
    mut tilts: Local<EntityHashMap<Flattening>>,
) {
    let edited = watch.take_changed();
    let users = occluders
        .iter()
        .take_while(|_| !edited.is_empty() || plane.is_changed())
        .filter(|(_, mesh, _)| edited.contains(&mesh.id()) || plane.is_changed());
    writer.mark_due(users.map(|(entity, ..)| entity));
    tilts.retain(|entity, _| writer.reads(*entity));
    for (entity, transform) in moved {
        match tilt(*plane, transform) {
            tilt if tilt.as_ref().map(|it| &it.0) != tilts.get(&entity) => {
                writer.mark_due([entity])
            }
            Some((_, rest)) => writer.place_at(entity, rest),
            None => {}
        }
    }

    // Many occluders may share a mesh.
    let mut traced = HashMap::new();
    for (entity, handle, transform) in occluders.iter_many(writer.due()) {
        let Some(meshes) = &meshes else {
            writer.refuse(entity, NO_ASSETS);
            continue;
        };
        let tilt = tilt(*plane, transform);
        if let Some((flattening, rest)) = tilt {
            tilts.insert(entity, flattening);
            writer.place_at(entity, rest);
        } else if tilts.remove(&entity).is_some() {
            writer.withdraw(entity);
        }
        let axes = tilt.map_or(Vec3::AXES.map(|axis| plane.project(axis)), |it| it.0);
        let variant = (handle.id(), axes.map(|axis| axis.to_array().map(f32::to_bits)));
        let trace = |mesh| outlines(mesh, |it| axes[0] * it.x + axes[1] * it.y + axes[2] * it.z);
        match watch
            .read(meshes, server.as_deref(), handle.id())
            .map(|mesh| traced.entry(variant).or_insert_with(|| trace(mesh)))
        {
            Err(absence) => absence.report(&mut writer, entity, None),
            Ok(Ok(parts)) => writer.submit(entity, parts.clone()),
            Ok(Err(mistake)) => writer.refuse(entity, mistake),
        }
    }
}

/// What is solid, and what is thin.
fn outlines(mesh: &Mesh, flatten: impl Fn(Vec3) -> Vec2) -> Result<[Outline; 2], &'static str> {
    // Such a mesh has its data until it is first drawn, but what it blocks must not depend on that.
    if !mesh.asset_usage.contains(RenderAssetUsages::MAIN_WORLD) {
        return Err(NOT_ON_CPU);
    }
    let positions = mesh
        .try_attribute(Mesh::ATTRIBUTE_POSITION)
        .ok()
        .and_then(VertexAttributeValues::as_float3);
    let Some(positions) = positions.map(welded) else { return Ok(default()) };
    let (indices, restart): (Vec<usize>, _) = match mesh.try_indices().ok() {
        Some(indices @ Indices::U16(_)) => (indices.iter().collect(), u16::MAX as usize),
        Some(indices) => (indices.iter().collect(), u32::MAX as usize),
        None => ((0..positions.len()).collect(), usize::MAX),
    };

    let topology = mesh.primitive_topology();
    let (mut triangles, mut lines) = (Vec::<[Vec3; 3]>::new(), Vec::<[Vec3; 2]>::new());
    for strip in indices.split(|index| topology.is_strip() && *index == restart) {
        let points = strip.iter().map(|&index| positions.get(index).copied());
        let points = points.collect::<Option<Vec<_>>>().ok_or(BAD_INDEX)?;
        match topology {
            PrimitiveTopology::TriangleList => triangles.extend(points.as_chunks::<3>().0),
            PrimitiveTopology::TriangleStrip => triangles.extend(points.array_windows::<3>()),
            PrimitiveTopology::LineList => lines.extend(points.as_chunks::<2>().0),
            PrimitiveTopology::LineStrip => lines.extend(points.array_windows::<2>()),
            PrimitiveTopology::PointList => {}
        }
    }
    // A triangle with no area of its own only joins strips, but one that is seen edge on is a wall.
    triangles.retain(|&[a, b, c]| (b - a).as_dvec3().cross((c - a).as_dvec3()) != DVec3::ZERO);
    let flat = triangles.into_iter().map(|triangle| triangle.map(&flatten));
    let (edge_on, solid): (Vec<_>, Vec<_>) = flat.partition(|triangle| area(triangle) == 0.0);
    let lines =
        lines.into_iter().map(|line| line.map(&flatten)).chain(bare_sides(&edge_on, &solid));
    Ok([silhouette(&solid), Outline::from_segments(Fill::None, lines)])
}

/// The vertices, with the two sides of each seam made the same. Where a cylinder or a ball closes they
/// differ by rounding, which would leave a thin wall on its outline.
fn welded(positions: &[[f32; 3]]) -> Vec<Vec3> {
    let points = positions.iter().map(|&it| Vec3::from(it));
    let size = points.clone().fold(Vec3::ZERO, |most, point| most.max(point.abs()));
    if size.z == 0.0 {
        return points.collect();
    }
    let (scale, mut firsts) = (WELD_STEPS / size.xz().max_element(), HashMap::new());
    let place = |point: Vec3| (point * scale).round().as_i64vec3();
    points.map(|point| *firsts.entry(place(point)).or_insert(point)).collect()
}

/// Twice the area, which is negative if it runs clockwise.
fn area(triangle: &[Vec2; 3]) -> f64 {
    let [a, b, c] = triangle.map(|corner| corner.as_dvec2());
    (b - a).perp_dot(c - a)
}

/// The sides of the triangles that are seen edge on, each once, but for those that a solid one has too:
/// the quad of a fence is a thin wall, and the side of a box is not.
fn bare_sides(edge_on: &[[Vec2; 3]], solid: &[[Vec2; 3]]) -> Vec<[Vec2; 2]> {
    let sides = |&[a, b, c]: &[Vec2; 3]| [[a, b], [b, c], [c, a]];
    let either_way = |[a, b]: [Vec2; 2]| (key(a).min(key(b)), key(a).max(key(b)));
    let solid = solid.iter().take_while(|_| !edge_on.is_empty());
    let mut known: HashSet<_> = solid.flat_map(sides).map(either_way).collect();
    let sides = edge_on.iter().flat_map(sides);
    sides.filter(|&[a, b]| a != b && known.insert(either_way([a, b]))).collect()
}

fn silhouette(triangles: &[[Vec2; 3]]) -> Outline {
    let boundary = |triangles: &[[Vec2; 3]]| {
        let mut solids = Solids::default();
        triangles.iter().for_each(|triangle| solids.add(triangle));
        solids.boundary()
    };
    let (front, back): (Vec<_>, Vec<_>) = triangles.iter().partition(|it| area(it) > 0.0);
    // The front and the back of a closed mesh have the same boundary, and one of them is enough.
    let behind = boundary(&back);
    let is_enough = !back.is_empty() && (front.is_empty() || boundary(&front) == behind);
    if is_enough { behind } else { boundary(triangles) }
}
