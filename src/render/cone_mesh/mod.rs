//! The child entity that draws a viewer's cones in 2D. In a 3D game, [`ground`] draws them instead.

mod components;
mod ground;

use bevy::{
    asset::{RenderAssetUsages, UntypedAssetId},
    camera::{
        primitives::Aabb,
        visibility::{NoAutoAabb, RenderLayers, VisibilitySystems, VisibleEntities},
    },
    ecs::{
        entity_disabling::Disabled,
        query::{Allow, QueryData},
    },
    mesh::{Indices, PrimitiveTopology},
    picking::Pickable,
    prelude::*,
    sprite_render::AlphaMode2d,
};

pub use self::components::{ConeMesh, ConeMeshChild, NoConeMesh};
use super::horizon::Cameras;
use crate::{
    diagnostics::{SightDiagnostics, Tally},
    fog::FogViewer,
    light::SightLight,
    plane::SightPlane,
    schedule::SightSystems,
    space::Spaces,
    triangles::RegionTriangles,
    viewer::{Viewer, VisibleRegion},
};

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct ConeMeshSystems;

pub(super) fn plugin(app: &mut App) {
    let can_draw =
        resource_exists::<Assets<Mesh>>.and_then(resource_exists::<Assets<ColorMaterial>>);
    let systems = (
        despawn_children,
        spawn_children.run_if(resource_equals(SightPlane::Xy)),
        recolor_children,
        reshape_children,
    )
        .chain()
        .in_set(ConeMeshSystems);
    app.register_type::<ConeMesh>()
        .register_type::<ConeMeshChild>()
        .register_type::<NoConeMesh>()
        // They write only assets and entities of their own.
        .add_systems(
            PostUpdate,
            (
                systems.in_set(SightSystems::Draw).run_if(can_draw),
                keep_to_spaces
                    .after(VisibilitySystems::CheckVisibility)
                    .run_if(|spaces: Spaces| spaces.are_used()),
            )
                .ambiguous_with_all(),
        )
        .add_plugins(ground::plugin);
}

/// What a child was made for. A child that was cloned or loaded lacks this, and so is replaced.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct Drawing {
    viewer: Entity,
    material: Option<UntypedAssetId>,
    layers: RenderLayers,
    /// What the mesh was last built with. `None` until it has been.
    horizon: Option<f32>,
    z: f32,
}

/// A viewer's link to its child.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct DrawnBy(Entity);

#[derive(QueryData)]
struct Style {
    cones: Option<&'static ConeMesh>,
    layers: Option<&'static RenderLayers>,
}

impl StyleItem<'_, '_> {
    fn cones(&self) -> &ConeMesh {
        static DEFAULT: ConeMesh = ConeMesh::DEFAULT;
        self.cones.unwrap_or(&DEFAULT)
    }

    fn layers(&self) -> RenderLayers {
        self.cones().render_layers.as_ref().or(self.layers).cloned().unwrap_or_default()
    }
}

/// A light or a fog viewer is drawn in its own way, so it has cones only if it asks for them.
type Drawn = (
    With<Viewer>,
    Without<NoConeMesh>,
    Or<(With<ConeMesh>, (Without<SightLight>, Without<FogViewer>))>,
);

/// Despawns each child that no longer suits a viewer.
fn despawn_children(
    mut commands: Commands,
    children: Query<(Entity, Option<&Drawing>, Option<&ChildOf>), With<ConeMeshChild>>,
    viewers: Query<Style, Drawn>,
    plane: Res<SightPlane>,
) {
    for (child, drawing, child_of) in &children {
        let suits = drawing.zip(child_of).is_some_and(|(drawing, child_of)| {
            let style =
                viewers.get(drawing.viewer).ok().filter(|_| child_of.parent() == drawing.viewer);
            style.is_some_and(|style| {
                style.cones().material_id() == drawing.material && style.layers() == drawing.layers
            })
        });
        if !suits || *plane != SightPlane::Xy {
            commands.entity(child).despawn();
        }
    }
}

fn spawn_children(
    mut commands: Commands,
    viewers: Query<(Entity, Style, Option<&DrawnBy>), Drawn>,
    children: Query<(), (With<Drawing>, Allow<Disabled>)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    for (viewer, style, drawn_by) in &viewers {
        if drawn_by.is_some_and(|child| children.contains(child.0)) {
            continue;
        }
        let mut child = commands.spawn((
            ConeMeshChild,
            ChildOf(viewer),
            Drawing {
                viewer,
                material: style.cones().material_id(),
                layers: style.layers(),
                horizon: None,
                z: 0.0,
            },
            Mesh2d(
                meshes
                    .add(Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())),
            ),
            style.layers(),
            (Aabb::default(), NoAutoAabb, Pickable::IGNORE),
        ));
        match &style.cones().material {
            Some(material) => (material.insert)(&mut child, material.handle.clone()),
            None => {
                _ = child.insert(MeshMaterial2d(
                    materials.add(ColorMaterial { alpha_mode: AlphaMode2d::Blend, ..default() }),
                ))
            }
        }
        let child = child.id();
        commands.entity(viewer).insert(DrawnBy(child));
    }
}

fn recolor_children(
    children: Query<(&Drawing, &MeshMaterial2d<ColorMaterial>)>,
    viewers: Query<Style>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    for (drawing, material) in children.iter().filter(|(drawing, _)| drawing.material.is_none()) {
        if let Ok(style) = viewers.get(drawing.viewer)
            && let Some(mut material) = materials.get_mut(material)
            && material.color != style.cones().color
        {
            material.color = style.cones().color;
        }
    }
}

fn reshape_children(
    mut children: Query<
        (&mut Drawing, &mut Mesh2d, &mut Aabb, &mut GlobalTransform),
        With<ConeMeshChild>,
    >,
    viewers: Query<(&Viewer, Ref<VisibleRegion>, &GlobalTransform, Style), Without<Drawing>>,
    cameras: Cameras,
    mut meshes: ResMut<Assets<Mesh>>,
    mut triangles: Local<RegionTriangles>,
    mut tally: ResMut<Tally>,
) {
    let mut built = 0.0;
    for (mut drawing, mut mesh, mut aabb, mut transform) in &mut children {
        let Ok((viewer, region, viewer_transform, style)) = viewers.get(drawing.viewer) else {
            continue;
        };
        // The region is in world units, so the viewer's rotation and scale must not reach the mesh.
        let z = viewer_transform.translation().z + style.cones().z;
        if core::mem::replace(&mut drawing.z, z) != z {
            // Bevy sorts a mesh anew only when it has changed.
            mesh.set_changed();
        }
        transform.set_if_neq(GlobalTransform::from_translation(region.eye().extend(z)));

        let is_open =
            if region.is_changed() { region.is_open() } else { drawing.horizon != Some(0.0) };
        let horizon = if is_open { cameras.horizon(region.space(), region.eye()) } else { 0.0 };
        if (drawing.horizon.replace(horizon) != Some(horizon) || region.is_changed())
            && let Some(mut mesh) = meshes.get_mut(&*mesh)
        {
            triangles.build(&region, horizon);
            *aabb = write_mesh(&mut mesh, &triangles, viewer.range);
            built += 1.0;
        }
    }
    tally.add(SightDiagnostics::FANS_BUILT, built);
}

/// Takes from each camera the cones of other spaces than its own.
fn keep_to_spaces(
    cameras: Query<(Entity, &mut VisibleEntities)>,
    children: Query<(), With<ConeMeshChild>>,
    spaces: Spaces,
) {
    for (camera, mut visible) in cameras {
        let space = spaces.of(camera);
        let meshes = visible.get_mut(core::any::TypeId::of::<Mesh2d>());
        meshes.retain(|mesh| !children.contains(*mesh) || spaces.of(*mesh) == space);
    }
}

/// Fills a mesh with triangles, and returns its box.
fn write_mesh(mesh: &mut Mesh, triangles: &RegionTriangles, range: f32) -> Aabb {
    let (points, indices) = (triangles.points(), triangles.indices());
    let farthest = || points.iter().fold(0.0, |most, point| point.length().max(most));
    let radius = if range.is_finite() { range } else { farthest() };
    let scale = vec2(0.5, -0.5) / radius.max(f32::MIN_POSITIVE);
    mesh.insert_attribute(
        Mesh::ATTRIBUTE_POSITION,
        points.iter().map(|point| point.extend(0.0)).collect::<Vec<_>>(),
    );
    mesh.insert_attribute(
        Mesh::ATTRIBUTE_UV_0,
        points.iter().map(|point| point * scale + 0.5).collect::<Vec<_>>(),
    );
    // Bevy logs an error for a mesh with nothing in it.
    mesh.insert_indices(Indices::U32(if indices.is_empty() {
        vec![0; 3]
    } else {
        indices.to_vec()
    }));
    Aabb::enclosing(points.iter().map(|point| point.extend(0.0))).unwrap_or_default()
}
