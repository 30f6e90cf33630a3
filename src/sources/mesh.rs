//! A [`Mesh2d`] as a source: the boundary of its triangles, or its lines.

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology, VertexAttributeValues},
    platform::collections::HashMap,
    prelude::*,
};

use super::asset_watch::{AssetWatch, NO_ASSETS};
use crate::{
    geometry::{Fill, Outline, Solids},
    occluder::{AddOccluderSource, Occluder, OccluderSource, OccluderWriter, SourceRank},
};

const NOT_ON_CPU: &str =
    "has a mesh that only the GPU keeps, so it blocks nothing; add `RenderAssetUsages::MAIN_WORLD`";
const BAD_INDEX: &str =
    "has a mesh with an index past its last vertex, so it blocks nothing; check the indices";

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(AssetWatch::<Mesh>::plugin)
        .add_occluder_source(OccluderSource::<Mesh2d>::new("Mesh", SourceRank::MESH), read);
}

fn read(
    mut writer: OccluderWriter<Mesh2d>,
    occluders: Query<(Entity, &Mesh2d), With<Occluder>>,
    meshes: Option<Res<Assets<Mesh>>>,
    server: Option<Res<AssetServer>>,
    mut watch: ResMut<AssetWatch<Mesh>>,
) {
    let edited = watch.take_changed();
    let users = occluders
        .iter()
        .take_while(|_| !edited.is_empty())
        .filter(|(_, mesh)| edited.contains(&mesh.id()));
    writer.mark_due(users.map(|(entity, _)| entity));
    // Many occluders may share a mesh.
    let mut outlines = HashMap::new();
    for (entity, handle) in occluders.iter_many(writer.due()) {
        let Some(meshes) = &meshes else {
            writer.refuse(entity, NO_ASSETS);
            continue;
        };
        match watch
            .read(meshes, server.as_deref(), handle.id())
            .map(|mesh| outlines.entry(handle.id()).or_insert_with(|| outline(mesh)))
        {
            Err(absence) => absence.report(&mut writer, entity, None),
            Ok(Ok(outline)) => writer.submit(entity, [outline.clone()]),
            Ok(Err(mistake)) => writer.refuse(entity, mistake),
        }
    }
}

fn outline(mesh: &Mesh) -> Result<Outline, &'static str> {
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
    let (mut solids, mut lines) = (Solids::default(), Vec::new());
    for strip in indices.split(|index| topology.is_strip() && *index == restart) {
        let points = strip.iter().map(|&index| positions.get(index).map(|&[x, y, _]| vec2(x, y)));
        let points = points.collect::<Option<Vec<_>>>().ok_or(BAD_INDEX)?;
        match topology {
            PrimitiveTopology::TriangleList => {
                points.chunks_exact(3).for_each(|triangle| solids.add(triangle))
            }
            PrimitiveTopology::TriangleStrip => {
                points.windows(3).for_each(|triangle| solids.add(triangle))
            }
            PrimitiveTopology::LineList => lines.extend(points.as_chunks::<2>().0),
            PrimitiveTopology::LineStrip => lines.extend(points.array_windows::<2>()),
            PrimitiveTopology::PointList => {}
        }
    }
    Ok(if lines.is_empty() { solids.boundary() } else { Outline::from_segments(Fill::None, lines) })
}
