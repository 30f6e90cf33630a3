//! The child that draws a viewer's cones, without a renderer.

use bevy::{
    camera::visibility::RenderLayers, ecs::entity_disabling::Disabled, mesh::VertexAttributeValues,
    prelude::*,
};
use bevy_visibility_2d::{ConeMeshChild, prelude::*};

use crate::harness::*;

pub fn children(app: &mut App) -> Vec<Entity> {
    app.world_mut().query_filtered::<Entity, With<ConeMeshChild>>().iter(app.world()).collect()
}

/// The only cone mesh, after a frame.
fn next_child(app: &mut App) -> Entity {
    app.update();
    let [child] = children(app)[..] else { panic!("there is not exactly one cone mesh") };
    child
}

fn mesh(app: &App, child: Entity) -> &Mesh {
    app.world().resource::<Assets<Mesh>>().get(app.read::<Mesh2d>(child)).unwrap()
}

/// Its triangles in world space.
fn triangles(app: &App, child: Entity) -> Vec<Triangle2d> {
    let place = |point| app.read::<GlobalTransform>(child).transform_point(point).xy();
    mesh(app, child)
        .triangles()
        .unwrap()
        .map(|triangle| Triangle2d { vertices: triangle.vertices.map(place) })
        .collect()
}

fn area(app: &App, child: Entity) -> f32 {
    triangles(app, child).iter().map(Triangle2d::area).sum()
}

#[test]
fn the_mesh_is_the_region_from_the_first_frame_whatever_the_viewers_rotation_and_scale() {
    let mut app = app_with_assets();
    let wall = app.spawn(screen());
    let viewer = app.spawn((
        viewer_at(1., 2.).0,
        at(1., 2.).with_rotation(Quat::from_rotation_z(1.)).with_scale(vec3(3., 0., 1.)),
    ));
    let child = next_child(&mut app);
    let handle = app.read::<Mesh2d>(child).clone();
    for _ in 0..3 {
        assert_near(area(&app, child), app.region(viewer).area(), 1e-5);
        let middle = |triangle: &Triangle2d| triangle.vertices.iter().sum::<Vec2>() / 3.;
        assert!(
            triangles(&app, child)
                .iter()
                .all(|triangle| app.region(viewer).contains(middle(triangle)))
        );
        app.edit::<Transform>(viewer).translation.x -= 2.;
        app.edit::<Transform>(wall).translation.y += 1.;
        assert_eq!(next_child(&mut app), child);
    }
    assert_eq!((app.read::<Mesh2d>(child), app.read::<ChildOf>(child).parent()), (&handle, viewer));
}

#[test]
fn uvs_fit_the_range_into_the_unit_square() {
    let mut app = app_with_assets();
    app.spawn((Viewer::default().with_range(4.), at(7., 7.)));
    let child = next_child(&mut app);
    let mesh = mesh(&app, child);
    let Some(VertexAttributeValues::Float32x2(uvs)) = mesh.attribute(Mesh::ATTRIBUTE_UV_0) else {
        panic!("no UVs")
    };
    for (uv, [x, y, _]) in
        uvs.iter().zip(mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap())
    {
        assert_eq!(*uv, [0.5 + x / 8., 0.5 - y / 8.]);
    }
    assert_near(area(&app, child), 16. * std::f32::consts::PI, 1e-3);
}

#[test]
fn an_open_region_is_drawn_past_all_that_a_camera_shows() {
    let mut app = app_with_assets();
    app.spawn(Viewer::default());
    let camera = app.spawn(Camera2d);
    for x in [100., 9000.] {
        app.edit::<Transform>(camera).translation.x = x;
        let child = next_child(&mut app);
        let nearest_rim = triangles(&app, child)
            .iter()
            .map(|it| it.vertices[1].midpoint(it.vertices[2]).length())
            .reduce(f32::min);
        assert!(nearest_rim.unwrap() > x + 2.);
    }
}

#[test]
fn colour_z_layers_and_material_follow_the_component() {
    let mut app = app_with_assets();
    let viewer =
        app.spawn((Viewer::default(), Transform::from_xyz(0., 0., 2.), RenderLayers::layer(3)));
    let child = next_child(&mut app);
    assert_eq!(app.read::<RenderLayers>(child), &RenderLayers::layer(3));

    app.entity(viewer).insert(
        ConeMesh::from(Color::BLACK).with_z(-5.).with_render_layers(RenderLayers::layer(1)),
    );
    let child = next_child(&mut app);
    let material = app
        .world()
        .resource::<Assets<ColorMaterial>>()
        .get(app.read::<MeshMaterial2d<ColorMaterial>>(child));
    assert_eq!(material.unwrap().color, Color::BLACK);
    assert_eq!(app.read::<GlobalTransform>(child).translation().z, -3.);
    assert_eq!(app.read::<RenderLayers>(child), &RenderLayers::layer(1));

    #[derive(Asset, TypePath, bevy::render::render_resource::AsBindGroup, Clone)]
    struct Custom {}
    impl bevy::sprite_render::Material2d for Custom {}
    let handle = app.init_asset::<Custom>().world_mut().add_asset::<Custom>(Custom {});
    app.entity(viewer).insert(ConeMesh::default().with_material(handle.clone()));
    let child = next_child(&mut app);
    assert_eq!(app.read::<MeshMaterial2d<Custom>>(child).0, handle);
    assert!(!app.entity(child).contains::<MeshMaterial2d<ColorMaterial>>());
}

#[test]
fn the_child_and_its_assets_go_when_the_viewer_does() {
    let endings: [fn(EntityWorldMut); 4] = [
        |viewer| viewer.despawn(),
        |mut viewer| _ = viewer.remove::<Viewer>(),
        |mut viewer| _ = viewer.insert(Disabled),
        |mut viewer| _ = viewer.insert(NoConeMesh),
    ];
    for end in endings {
        let mut app = app_with_assets();
        let viewer = app.spawn(Viewer::default());
        next_child(&mut app);
        end(app.entity(viewer));
        app.update();
        assert_eq!(children(&mut app), []);
        app.update();
        assert!(
            app.world().resource::<Assets<Mesh>>().is_empty()
                && app.world().resource::<Assets<ColorMaterial>>().is_empty()
        );
    }
}

#[test]
fn rule_9_a_still_viewer_leaves_its_assets_alone() {
    let mut app = app_with_assets();
    app.spawn((Viewer::default(), screen()));
    (0..4).for_each(|_| app.update());
    app.world_mut().resource_mut::<Messages<AssetEvent<Mesh>>>().clear();
    app.world_mut().resource_mut::<Messages<AssetEvent<ColorMaterial>>>().clear();
    app.update();
    assert!(app.world().resource::<Messages<AssetEvent<Mesh>>>().is_empty());
    assert!(app.world().resource::<Messages<AssetEvent<ColorMaterial>>>().is_empty());
}
