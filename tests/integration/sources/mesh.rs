use std::f32::consts::PI;

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};
use bevy_visibility_2d::prelude::*;

use crate::{harness::*, logs};

pub fn mesh_of(topology: PrimitiveTopology, points: &[Vec2]) -> Mesh {
    let positions: Vec<_> = points.iter().map(|point| point.extend(0.)).collect();
    Mesh::new(topology, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
}

fn region_from(eye: Vec2, mesh: impl Into<Mesh>) -> VisibleRegion {
    let mut app = app_with_assets();
    let mesh = app.world_mut().add_asset::<Mesh>(mesh);
    app.spawn((Mesh2d(mesh), Occluder));
    let viewer = app.spawn(viewer_at(eye.x, eye.y));
    app.update();
    app.region(viewer).clone()
}

#[test]
fn only_the_boundary_blocks_however_the_triangles_are_given() {
    let indexed = Mesh::from(Rectangle::new(4., 2.));
    let strip = [vec2(-2., -1.), vec2(-2., 1.), vec2(2., -1.), vec2(2., 1.)];
    // One triangle, and two that meet its long side in the middle.
    let split = [
        strip[0],
        strip[1],
        strip[2],
        strip[1],
        Vec2::ZERO,
        strip[3],
        Vec2::ZERO,
        strip[2],
        strip[3],
    ];
    let meshes = [
        indexed.clone().with_duplicated_vertices(),
        indexed,
        mesh_of(PrimitiveTopology::TriangleStrip, &strip),
        mesh_of(PrimitiveTopology::TriangleList, &split),
    ];
    for mesh in meshes {
        assert_eq!(region_from(vec2(1., 0.2), mesh.clone()).area(), 8.);
        assert_eq!(region_from(vec2(2., 0.2), mesh).area(), 160.);
    }
}

#[test]
fn a_ring_has_its_hole_and_no_seam() {
    let ring = Annulus::new(2., 6.).mesh().resolution(128).build();
    assert_near(region_from(Vec2::ZERO, ring.clone()).area(), 4. * PI, 1e-3);
    assert!(region_from(vec2(0.5, 4.), ring).contains(vec2(-0.5, 4.)));
}

#[test]
fn lines_are_thin_walls_and_a_strip_can_restart() {
    let points = [vec2(5., -5.), vec2(5., 5.), vec2(-5., 5.), vec2(-5., -5.)];
    assert_eq!(region_from(Vec2::ZERO, mesh_of(PrimitiveTopology::LineList, &points)).area(), 250.);
    let strip = mesh_of(PrimitiveTopology::LineStrip, &points);
    assert_eq!(region_from(Vec2::ZERO, strip.clone()).area(), 175.);
    assert_eq!(
        region_from(
            Vec2::ZERO,
            strip.with_inserted_indices(Indices::U16(vec![0, 1, u16::MAX, 2, 3]))
        )
        .area(),
        250.
    );
}

#[test]
fn a_mesh_is_awaited_in_silence_and_followed_when_it_is_reloaded_or_removed() {
    let mut app = app_with_assets();
    logs::listen(&mut app);
    let handle = app.world().resource::<Assets<Mesh>>().reserve_handle();
    let (wall, viewer) =
        (app.spawn((Mesh2d(handle.clone()), Occluder)), app.spawn(viewer_at(0., 0.)));
    assert_eq!(app.next_area(viewer), 0.);
    let load = |app: &mut App, size| {
        app.world_mut()
            .resource_mut::<Assets<Mesh>>()
            .insert(&handle, Rectangle::from_length(size).into())
            .unwrap()
    };
    load(&mut app, 2.);
    assert_eq!(app.next_area(viewer), 4.);
    load(&mut app, 3.);
    app.update();
    assert_eq!(app.next_area(viewer), 9.);
    app.world_mut().resource_mut::<Assets<Mesh>>().remove(&handle);
    app.update();
    assert_eq!(app.next_area(viewer), ROOM);
    assert_eq!(logs::about(wall), [""; 0]);
}

#[test]
fn a_mesh_that_cannot_be_read_blocks_nothing_and_warns_once() {
    let mut app = app_with_assets();
    logs::listen(&mut app);
    let viewer = app.spawn(viewer_at(0., 0.));
    let mut on_gpu = Mesh::from(Circle::new(2.));
    on_gpu.asset_usage = RenderAssetUsages::RENDER_WORLD;
    let broken = Mesh::from(Circle::new(2.)).with_inserted_indices(Indices::U32(vec![0, 1, 999]));
    for (mesh, cause) in [
        (on_gpu, "MAIN_WORLD"),
        (broken, "index"),
        (mesh_of(PrimitiveTopology::PointList, &[Vec2::ONE]), "no walls"),
    ] {
        let mesh = Mesh2d(app.world_mut().add_asset::<Mesh>(mesh));
        let wall = app.spawn((mesh.clone(), Occluder));
        app.update();
        app.entity(wall).insert(mesh);
        assert_eq!(app.next_area(viewer), ROOM);
        assert!(matches!(&logs::about(wall)[..], [only] if only.contains(cause)), "{cause}");
    }
}

#[test]
fn a_mesh_with_depth_blocks_as_it_is_drawn_however_it_is_tilted() {
    for plane in [SightPlane::Xy, SightPlane::Xz] {
        let mut app = app_with_assets();
        app.insert_resource(plane);
        let mesh =
            app.world_mut().add_asset::<Mesh>(Cuboid::from_size(plane.lift(vec2(2., 3.), 5.)));
        let block = match plane {
            SightPlane::Xy => app.spawn((Mesh2d(mesh), Occluder)),
            SightPlane::Xz => app.spawn((Mesh3d(mesh), Occluder)),
        };
        let viewer = app.spawn(Viewer::default());
        for (angle, x) in [(0., 0.), (0.4, 0.), (0.4, 7.), (PI / 2., 7.), (2., -3.), (0., -3.)] {
            let rotation = Quat::from_axis_angle(plane.lift(Vec2::Y, 0.), angle);
            *app.edit(block) = at(x, 0.).with_rotation(rotation);
            *app.edit(viewer) = at(x + 0.1, 0.);
            assert_near(
                app.next_area(viewer),
                3. * (2. * angle.cos().abs() + 5. * angle.sin()),
                1e-5,
            );
            assert!(angle != 0. || app.region(viewer).cones().len() == 4);
        }
    }
}

#[test]
fn on_the_ground_an_upright_quad_is_a_thin_wall_and_a_ball_is_a_disc() {
    let mut app = app_with_assets();
    app.insert_resource(SightPlane::Xz);
    let fence = app
        .world_mut()
        .add_asset::<Mesh>(Mesh::from(Rectangle::new(10., 2.)).translated_by(Vec3::Z * 5.));
    let (wall, viewer) = (app.spawn((Mesh3d(fence), Occluder)), app.spawn(viewer_at(0., 0.)));
    assert_eq!(app.next_area(viewer), SCREENED);
    let mut with_post = app.world().resource::<Assets<Mesh>>().iter().next().unwrap().1.clone();
    with_post.merge(&Mesh::from(Cuboid::default()).translated_by(Vec3::Z * 8.)).unwrap();
    let with_post = app.world_mut().add_asset::<Mesh>(with_post);
    app.entity(wall).insert(Mesh3d(with_post));
    assert_eq!(app.next_area(viewer), SCREENED);
    let ball = app.world_mut().add_asset::<Mesh>(Sphere::new(2.));
    app.entity(wall).insert(Mesh3d(ball));
    assert_near(app.next_area(viewer), 4. * PI, 0.01);
}
