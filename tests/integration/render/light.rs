use bevy::{
    camera::{CompositingSpace, Hdr, SubCameraView, visibility::RenderLayers},
    prelude::*,
};
use bevy_visibility_2d::prelude::*;

use super::{pixels::steady, studio::Studio};
use crate::{harness::*, light::colors_at};

pub const FLOOR: f32 = 0.2;
pub const AMBIENT: LinearRgba = LinearRgba::rgb(0.1, 0.15, 0.2);

pub fn lit_studio() -> Studio {
    let mut studio = Studio::new(SightLightPlugin);
    studio.spawn_floor(FLOOR);
    studio
}

/// What the CPU says that each pixel shows, away from the edges of shadows.
pub fn expected(app: &mut App, points: Vec<Vec2>) -> Vec<Option<Vec3>> {
    let is_alike = |a: Vec3, b: Vec3| (a - b).abs().cmple(0.02 + a * 0.1).all();
    let lights = steady(points, 2., |points| colors_at(app, points), is_alike);
    lights.into_iter().map(|light| Some((light? + AMBIENT.to_vec3()) * FLOOR)).collect()
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn coloured_lights_add_up_to_what_the_cpu_says() {
    let mut studio = lit_studio();
    studio.spawn((square(30.), at(0., 40.)));
    studio.spawn((
        SightLight::from(LinearRgba::RED).with_intensity(4.5),
        Viewer::default().with_range(170.),
        WallDepth(9.),
        at(-40., 0.),
    ));
    studio.spawn((
        SightLight::from(LinearRgba::GREEN).with_falloff(1.),
        Viewer::default().with_range(150.),
        at(40., 0.),
    ));
    studio.spawn(SightAmbient(LinearRgba::rgb(0.05, 0., 0.1).into()));
    let keyhole = Viewer::default().with_range(120.).with_field_of_view(1.).with_near_range(60.);
    studio.spawn((SightLight::default().with_edge_fade(0.3), keyhole, at(-50., -70.)));
    let spot = SightLight::from(LinearRgba::BLUE).with_edge_fade(0.4);
    studio.spawn((
        spot,
        Viewer::default().with_field_of_view(1.5),
        at(-300., -200.).with_rotation(Quat::from_rotation_z(0.2)),
    ));
    studio.for_each_setup(CameraLighting::from(AMBIENT), |studio, name, cameras| {
        assert!(studio.assert_pixels(name, cameras, expected) > 10_000);
    });
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_closed_room_beside_a_bright_soft_deep_light_stays_at_ambient() {
    let mut studio = lit_studio();
    studio.spawn((
        OccluderShape::from(Ring::new(Rectangle::from_length(88.), Rectangle::from_length(80.))),
        at(30., 0.),
    ));
    let light = SightLight::default().with_intensity(50.).with_source_radius(25.);
    studio.spawn((light, WallDepth(20.), at(-25., 50.)));
    studio.for_each_setup(CameraLighting::from(AMBIENT), |studio, name, cameras| {
        let inside = |point: Vec2| {
            ((point - vec2(30., 0.)).abs().max_element() < 39.).then_some(AMBIENT.to_vec3() * FLOOR)
        };
        assert!(studio.assert_each_pixel(name, cameras, inside) > 800);
        let in_wall =
            |point: Vec2| Rect::new(-13., 0., -11., 30.).contains(point).then_some(Vec3::ONE);
        assert!(studio.assert_each_pixel(name, cameras, in_wall) > 3);
    });
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn unlit_layers_and_ui_keep_their_colours() {
    let mut studio = lit_studio();
    let (camera, color, unlit) =
        (studio.camera, LinearRgba::rgb(0.9, 0.5, 0.1), RenderLayers::layer(2));
    studio.entity(camera).insert((
        CameraLighting::from(AMBIENT).with_unlit_layers(unlit.clone()),
        unlit.clone().with(0),
    ));
    let mesh = Mesh2d(studio.world_mut().add_asset::<Mesh>(Rectangle::from_length(20.)));
    let opaque = MeshMaterial2d(studio.world_mut().add_asset::<ColorMaterial>(Color::from(color)));
    // Each beside a twin that Bevy would draw in the same batch.
    for (layers, y) in [(unlit, 30.), (RenderLayers::default(), -30.)] {
        studio.spawn((Sprite::from_color(color, Vec2::splat(20.)), layers.clone(), at(-30., y)));
        studio.spawn((mesh.clone(), opaque.clone(), layers, Transform::from_xyz(30., y, 1.)));
    }
    studio.spawn((
        Node { width: px(20), height: px(20), ..default() },
        BackgroundColor(color.into()),
        UiTargetCamera(camera),
    ));
    studio.warm_up();
    let picture = studio.shoot();
    for (pixel, light) in [
        ((98, 98), Vec3::ONE),
        ((158, 98), Vec3::ONE),
        ((9, 9), Vec3::ONE),
        ((98, 158), AMBIENT.to_vec3()),
        ((158, 158), AMBIENT.to_vec3()),
    ] {
        assert!(
            picture.at(pixel.into()).abs_diff_eq(color.to_vec3() * light, 0.01),
            "{} at {pixel:?}",
            picture.at(pixel.into())
        );
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_textured_light_and_one_that_darkens_are_as_the_cpu_says() {
    let mut studio = lit_studio();
    let mut image = crate::sources::sprite::image_of(UVec2::splat(2), |pixel| pixel != UVec2::ONE);
    image.set_color_at(0, 0, Color::srgb(1., 0.2, 0.)).unwrap();
    image.sampler = bevy::image::ImageSampler::nearest();
    let texture = LightTexture(studio.world_mut().add_asset::<Image>(image));
    studio.spawn((
        texture,
        SightLight::default().with_falloff(0.5),
        Viewer::default().with_range(110.),
        turned(0.4),
    ));
    studio.spawn((square(20.), at(40., 30.)));
    studio.spawn(SightAmbient(LinearRgba::gray(0.5).into()));
    studio.spawn((
        SightLight::default().with_intensity(-0.4),
        Viewer::default().with_range(90.),
        at(60., -40.),
    ));
    studio.for_each_setup(CameraLighting::from(AMBIENT), |studio, name, cameras| {
        assert!(studio.assert_pixels(name, cameras, expected) > 10_000);
    });
    let [top_left, top_right] = [-1., 1.].map(|x| Rot2::radians(0.4) * vec2(x, 1.) * 20.);
    let colors = colors_at(&mut studio, vec![top_left, top_right]);
    assert!(colors[0].z == 0.5 && colors[1].z > 1., "{colors:?}");
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn large_pixels_of_light_stay_on_the_worlds_own_and_come_in_bands() {
    for bands in [0, 3] {
        let mut studio = lit_studio();
        studio.spawn((square(20.), at(40., 31.)));
        studio.spawn((
            SightLight::default().with_falloff(1.),
            Viewer::default().with_range(200.),
            at(1., 3.),
        ));
        let camera = studio.camera;
        studio
            .entity(camera)
            .insert((CameraLighting::from(AMBIENT), LightPixels { scale: 0.125, bands }));
        studio.warm_up();
        for place in [at(0., 0.), at(3., -13.), at(-1.25, 6.75)] {
            *studio.edit(camera) = place;
            let expected = |app: &mut App, points: Vec<Vec2>| {
                let middles = points.iter().map(|point| (point / 8.).floor() * 8. + 4.).collect();
                let banded = |light: Vec3| match (light.x.sqrt() * bands as f32, bands) {
                    (_, 0) => Some(light),
                    (steps, _) => ((steps.fract() - 0.5).abs() > 0.01)
                        .then(|| Vec3::splat(steps.round() / bands as f32).powf(2.)),
                };
                let lights = steady(
                    middles,
                    0.1,
                    |points| colors_at(app, points),
                    |a, b| a.abs_diff_eq(b, 0.1),
                );
                lights
                    .into_iter()
                    .map(|light| Some((banded(light?)? + AMBIENT.to_vec3()) * FLOOR))
                    .collect()
            };
            assert!(studio.assert_pixels("pixels", &[camera], expected) > 14_000);
        }
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn light_is_right_in_each_compositing_space_and_under_odd_cameras() {
    let mut studio = Studio::new(SightLightPlugin);
    studio.spawn(Sprite::from_color(LinearRgba::gray(FLOOR), Vec2::splat(1e4)));
    for y in [-330., -60., 80., 350.] {
        studio.spawn((SightLight::default(), Viewer::default().with_range(90.), at(0., y)));
    }
    let camera = studio.camera;
    studio.entity(camera).insert(CameraLighting::from(AMBIENT));
    let check = |studio: &mut Studio, name| {
        studio.warm_up();
        assert!(studio.assert_pixels(name, &[camera], expected) > 10_000);
    };
    studio.entity(camera).insert(CompositingSpace::Srgb);
    check(&mut studio, "sRGB");
    studio.entity(camera).insert((CompositingSpace::Oklab, Hdr));
    check(&mut studio, "Oklab");
    studio.entity(camera).remove::<(CompositingSpace, Hdr)>();
    studio.edit::<Camera>(camera).sub_camera_view = Some(SubCameraView {
        full_size: UVec2::splat(256),
        offset: vec2(0., 300.),
        size: UVec2::splat(256),
    });
    check(&mut studio, "sub view");

    studio.edit::<Camera>(camera).sub_camera_view = None;
    *studio.edit(camera) = Transform::from_rotation(Quat::from_rotation_x(1.25));
    studio.warm_up();
    // The tilt shows the ground out to 400, and the last light is 17 pixels from the top.
    let found = studio.shoot().at(uvec2(128, 17));
    assert!(found.x > 0.9 * FLOOR, "{found}");
}
