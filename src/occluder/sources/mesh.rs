//! A [`Mesh2d`] as a source: the boundary of its triangles, or its lines.

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology, VertexAttributeValues},
    platform::collections::HashMap,
    prelude::*,
};

use super::{Source, add_source, asset_watch::AssetWatch};
use crate::{
    geometry::{Fill, Outline, Solids},
    occluder::{Occluder, Roster, mistake::Mistake},
};

pub(super) fn plugin(app: &mut App) {
    add_source::<Mesh2d, _>(app.add_plugins(AssetWatch::<Mesh>::plugin), Source::Mesh, read);
}

fn read(
    mut roster: ResMut<Roster>,
    changed: Query<Entity, (With<Occluder>, Changed<Mesh2d>)>,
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
    // Many occluders may share a mesh.
    let mut outlines = HashMap::new();
    for (entity, handle) in occluders
        .iter_many(roster.due(Source::Mesh, changed.iter().chain(users.map(|user| user.0))))
    {
        let Some(meshes) = &meshes else {
            roster.refuse(entity, Mistake::NoAssets);
            continue;
        };
        match watch
            .read(meshes, server.as_deref(), handle.id())
            .map(|mesh| outlines.entry(handle.id()).or_insert_with(|| outline(mesh)))
        {
            Err(absence) => roster.wait(entity, None, absence),
            Ok(Ok(outline)) => roster.submit(entity, outline.clone()),
            Ok(Err(mistake)) => roster.refuse(entity, *mistake),
        }
    }
}

fn outline(mesh: &Mesh) -> Result<Outline, Mistake> {
    // Such a mesh has its data until it is first drawn, but what it blocks must not depend on that.
    if !mesh.asset_usage.contains(RenderAssetUsages::MAIN_WORLD) {
        return Err(Mistake::MeshNotOnCpu);
    }
    let positions = mesh
        .try_attribute(Mesh::ATTRIBUTE_POSITION)
        .ok()
        .and_then(VertexAttributeValues::as_float3);
    let positions = positions.ok_or(Mistake::Empty)?;
    let (indices, restart): (Vec<usize>, _) = match mesh.try_indices().ok() {
        Some(indices @ Indices::U16(_)) => (indices.iter().collect(), u16::MAX as usize),
        Some(indices) => (indices.iter().collect(), u32::MAX as usize),
        None => ((0..positions.len()).collect(), usize::MAX),
    };

    let topology = mesh.primitive_topology();
    let (mut solids, mut lines) = (Solids::default(), Vec::new());
    for strip in indices.split(|index| topology.is_strip() && *index == restart) {
        let points = strip.iter().map(|&index| positions.get(index).map(|&[x, y, _]| vec2(x, y)));
        let points = points.collect::<Option<Vec<_>>>().ok_or(Mistake::MeshIndex)?;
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
