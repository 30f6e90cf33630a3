//! A [`Mesh2d`] or a [`Mesh3d`] as a source: the boundary of its triangles, or its lines, as they
//! lie over the plane of sight.

use core::ops::Deref;

use bevy::{
    asset::RenderAssetUsages,
    ecs::entity::EntityHashMap,
    math::Affine2,
    mesh::{Indices, PrimitiveTopology, VertexAttributeValues},
    platform::collections::HashMap,
    prelude::*,
};

use super::asset_watch::{AssetWatch, NO_ASSETS};
use crate::{
    geometry::{Fill, Outline, Solids},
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

/// The rotation and scale of a transform that tips its local plane out of the plane of sight.
///
/// What such a mesh covers depends on more than its flat outline. So it is turned before it is
/// traced, and then only moved.
fn tilt(plane: SightPlane, transform: &GlobalTransform) -> Option<Mat3A> {
    let matrix = transform.affine().matrix3;
    (plane.project(matrix * plane.lift(Vec2::ZERO, 1.0)) != Vec2::ZERO).then_some(matrix)
}

fn read<C: Component + Deref<Target = Handle<Mesh>>>(
    mut writer: OccluderWriter<C>,
    occluders: Query<(Entity, &C, &GlobalTransform), With<Occluder>>,
    moved: Query<(Entity, &GlobalTransform), (With<C>, With<Occluder>, Changed<GlobalTransform>)>,
    (meshes, server): (Option<Res<Assets<Mesh>>>, Option<Res<AssetServer>>),
    (mut watch, plane): (ResMut<AssetWatch<Mesh, C>>, Res<SightPlane>),
    mut tilts: Local<EntityHashMap<Mat3A>>,
) {
    let edited = watch.take_changed();
    let users = occluders
        .iter()
        .take_while(|_| !edited.is_empty() || plane.is_changed())
        .filter(|(_, mesh, _)| edited.contains(&mesh.id()) || plane.is_changed());
    writer.mark_due(users.map(|(entity, ..)| entity));
    let only_moved =
        |to: &GlobalTransform| Affine2::from_translation(plane.project(to.translation()));
    tilts.retain(|entity, _| writer.reads(*entity));
    for (entity, transform) in moved {
        match tilt(*plane, transform) {
            tilt if tilt.as_ref() != tilts.get(&entity) => writer.mark_due([entity]),
            Some(_) => writer.place_at(entity, only_moved(transform)),
            None => {}
        }
    }

    // Many occluders may share a mesh.
    let mut outlines = HashMap::new();
    for (entity, handle, transform) in occluders.iter_many(writer.due()) {
        let Some(meshes) = &meshes else {
            writer.refuse(entity, NO_ASSETS);
            continue;
        };
        let tilt = tilt(*plane, transform);
        if let Some(tilt) = tilt {
            tilts.insert(entity, tilt);
            writer.place_at(entity, only_moved(transform));
        } else if tilts.remove(&entity).is_some() {
            writer.withdraw(entity);
        }
        let matrix = tilt.unwrap_or(Mat3A::IDENTITY);
        let key = (handle.id(), matrix.to_cols_array().map(f32::to_bits));
        let trace = |mesh| outline(mesh, |vertex| plane.project(matrix * vertex));
        match watch
            .read(meshes, server.as_deref(), handle.id())
            .map(|mesh| outlines.entry(key).or_insert_with(|| trace(mesh)))
        {
            Err(absence) => absence.report(&mut writer, entity, None),
            Ok(Ok(outline)) => writer.submit(entity, [outline.clone()]),
            Ok(Err(mistake)) => writer.refuse(entity, mistake),
        }
    }
}

fn outline(mesh: &Mesh, flatten: impl Fn(Vec3) -> Vec2) -> Result<Outline, &'static str> {
    // Such a mesh has its data until it is first drawn, but what it blocks must not depend on that.
    if !mesh.asset_usage.contains(RenderAssetUsages::MAIN_WORLD) {
        return Err(NOT_ON_CPU);
    }
    let positions = mesh
        .try_attribute(Mesh::ATTRIBUTE_POSITION)
        .ok()
        .and_then(VertexAttributeValues::as_float3);
    let Some(positions) = positions else { return Ok(Outline::default()) };
    let (indices, restart): (Vec<usize>, _) = match mesh.try_indices().ok() {
        Some(indices @ Indices::U16(_)) => (indices.iter().collect(), u16::MAX as usize),
        Some(indices) => (indices.iter().collect(), u32::MAX as usize),
        None => ((0..positions.len()).collect(), usize::MAX),
    };

    let topology = mesh.primitive_topology();
    let (mut triangles, mut lines) = (Vec::<[Vec2; 3]>::new(), Vec::new());
    for strip in indices.split(|index| topology.is_strip() && *index == restart) {
        let points = strip.iter().map(|&index| positions.get(index).map(|&it| flatten(it.into())));
        let points = points.collect::<Option<Vec<_>>>().ok_or(BAD_INDEX)?;
        match topology {
            PrimitiveTopology::TriangleList => triangles.extend(points.as_chunks::<3>().0),
            PrimitiveTopology::TriangleStrip => triangles.extend(points.array_windows::<3>()),
            PrimitiveTopology::LineList => lines.extend(points.as_chunks::<2>().0),
            PrimitiveTopology::LineStrip => lines.extend(points.array_windows::<2>()),
            PrimitiveTopology::PointList => {}
        }
    }
    Ok(if lines.is_empty() {
        silhouette(&triangles)
    } else {
        Outline::from_segments(Fill::None, lines)
    })
}

fn silhouette(triangles: &[[Vec2; 3]]) -> Outline {
    let boundary = |triangles: &[[Vec2; 3]]| {
        let mut solids = Solids::default();
        triangles.iter().for_each(|triangle| solids.add(triangle));
        solids.boundary()
    };
    let side = |&[a, b, c]: &[Vec2; 3]| (b - a).as_dvec2().perp_dot((c - a).as_dvec2());
    let (front, rest): (Vec<_>, Vec<_>) = triangles.iter().partition(|it| side(it) > 0.0);
    // The front and the back of a closed mesh have the same boundary, and one of them is enough.
    let back = boundary(&rest);
    let all = if !back.is_empty() && (front.is_empty() || boundary(&front) == back) {
        back
    } else {
        boundary(triangles)
    };
    if !all.is_empty() {
        return all;
    }
    // It is seen edge on, as the quad of a fence is from above.
    let sides = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    Outline::from_segments(Fill::None, sides.filter(|[a, b]| a.to_array() < b.to_array()))
}
