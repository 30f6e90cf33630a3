//! Cones and fog under a `Camera3d`, read back and checked pixel by pixel.

use bevy::{
    camera::RenderTarget,
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    prelude::*,
    render::render_resource::TextureFormat,
};
use bevy_visibility_2d::prelude::*;
use integrations::ground_material::*;

use crate::*;

/// A camera that looks down at a slant on a wall.
fn yard() -> (App, Entity) {
    let mut app = drawing_app(&own());
    app.add_plugins((VisibilityPlugin, FogOfWarPlugin, fogged_materials))
        .insert_resource(SightPlane::Xz)
        .insert_resource(FogMemory::new(0.05))
        .insert_resource(ClearColor(Color::BLACK));
    app.finish();
    app.cleanup();
    let world = app.world_mut();
    world.spawn(OccluderShape::polyline([vec2(2., -3.), vec2(1., 1.)]));
    let image = Image::new_target_texture(256, 256, TextureFormat::Rgba8UnormSrgb, None);
    let target = RenderTarget::from(world.add_asset::<Image>(image));
    let place = Transform::from_xyz(3., 14., 8.).looking_at(Vec3::ZERO, Vec3::Y);
    let camera = world
        .spawn((Camera3d::default(), target, place, Tonemapping::None, DebandDither::Disabled))
        .id();
    (app, camera)
}

/// Checks each pixel of the ground against `expected`, but for those near a change in that. Returns
/// how many were of each of the values in `shades`.
fn check_pixels<const N: usize>(
    app: &mut App,
    camera: Entity,
    shades: [f32; N],
    expected: impl Fn(&World, Vec2) -> usize,
) -> [usize; N] {
    let picture = shoot(app, app.world().get::<RenderTarget>(camera).unwrap().clone());

    let (lens, transform) = app.world().entity(camera).components::<(&Camera, &GlobalTransform)>();
    let mut counts = [0; N];
    for pixel in (0..256 * 256).step_by(3).map(|at| uvec2(at % 256, at / 256)) {
        let ray = lens.viewport_to_world(transform, pixel.as_vec2() + 0.5).unwrap();
        let point =
            ray.plane_intersection_point(Vec3::ZERO, InfinitePlane3d::new(Vec3::Y)).unwrap().xz();
        let shade = expected(app.world(), point);
        if (0..16).all(|way| {
            expected(app.world(), point + Vec2::from_angle(way as f32 * 0.4) * 0.3) == shade
        }) {
            let red = picture.get_color_at(pixel.x, pixel.y).unwrap().to_linear().red;
            assert!((red - shades[shade]).abs() < 0.02, "{red} at {point}, for {}", shades[shade]);
            counts[shade] += 1;
        }
    }
    counts
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn cones_lie_on_the_ground_under_what_stands_there_for_cameras_of_their_own_space() {
    let (mut app, camera) = yard();
    let eyes = (
        Viewer::default().with_field_of_view(3.),
        ConeMesh::from(LinearRgba::WHITE.with_alpha(0.5)),
    );
    let place = Transform::from_xyz(-2., 1.7, 0.).looking_to(vec3(1., 0., -1.), Vec3::Y);
    let viewer = app.world_mut().spawn((eyes, place)).id();
    let is_seen =
        |world: &World, point| world.get::<VisibleRegion>(viewer).unwrap().contains(point).into();
    assert!(check_pixels(&mut app, camera, [0., 0.5], is_seen).iter().all(|count| *count > 2000));

    app.world_mut().entity_mut(viewer).insert(SightSpace(1));
    check_pixels(&mut app, camera, [0.], |_, _| 0);
    app.world_mut().entity_mut(viewer).insert((SightSpace(0), Visibility::Hidden));
    check_pixels(&mut app, camera, [0.], |_, _| 0);

    app.world_mut().entity_mut(viewer).insert(Visibility::Inherited);
    let roof = Mesh3d(app.world_mut().add_asset::<Mesh>(Plane3d::new(Vec3::Y, Vec2::splat(99.))));
    let paint = StandardMaterial { unlit: true, ..Color::from(LinearRgba::gray(0.2)).into() };
    let paint = MeshMaterial3d(app.world_mut().add_asset::<StandardMaterial>(paint));
    app.world_mut().spawn((roof, paint, Transform::from_xyz(0., 0.1, 0.)));
    check_pixels(&mut app, camera, [0.2], |_, _| 0);
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_material_shows_what_is_seen_explored_and_unknown() {
    let (mut app, camera) = yard();
    let world = app.world_mut();
    let area = Rect::new(-8., -9., 7., 6.);
    let vision = VisionTexture::new(default(), area, uvec2(512, 512), &mut world.resource_mut());
    let material = FoggedMaterial {
        base: StandardMaterial { unlit: true, ..default() },
        extension: (&vision).into(),
    };
    let ground = Mesh3d(world.add_asset::<Mesh>(Plane3d::new(Vec3::Y, Vec2::splat(99.))));
    let material = MeshMaterial3d(world.add_asset::<FoggedMaterial>(material));
    world.spawn((ground, material, vision));
    let eyes = (FogViewer { range_fade: 0., ..default() }, Viewer::default().with_range(4.));
    let scout = world.spawn((eyes, Transform::from_xyz(-2., 1., 1.5))).id();
    app.update();
    app.world_mut().entity_mut(scout).insert(Transform::from_xyz(0., 1., -2.));

    let state =
        |world: &World, point| match world.get::<VisibleRegion>(scout).unwrap().contains(point) {
            true => 2,
            false => world.resource::<FogMemory>().is_explored(SightTeam(0), point).into(),
        };
    let counts = check_pixels(&mut app, camera, [0., 0.2, 1.], state);
    assert!(counts.iter().all(|count| *count > 1000), "{counts:?}");
}
