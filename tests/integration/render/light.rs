use bevy::{camera::visibility::RenderLayers, prelude::*};
use bevy_visibility_2d::prelude::*;

use super::{pixels::steady, studio::Studio};
use crate::{harness::*, light::colors_at};

const FLOOR: f32 = 0.2;
const AMBIENT: LinearRgba = LinearRgba::rgb(0.1, 0.15, 0.2);

fn lit_studio() -> Studio {
    let mut studio = Studio::new(SightLightPlugin);
    studio.spawn_floor(FLOOR);
    studio
}

/// What the CPU says that each pixel shows, away from the edges of shadows.
fn expected(app: &mut App, points: Vec<Vec2>) -> Vec<Option<Vec3>> {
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
fn a_penumbra_is_sharp_at_the_corner_wider_beyond_and_inside_the_light() {
    let mut studio = lit_studio();
    let camera = studio.camera;
    studio.entity(camera).insert(CameraLighting::from(Color::BLACK));
    studio.spawn(OccluderShape::polyline([vec2(-50., 0.), vec2(-50., -200.)]));
    studio.spawn((SightLight::default().with_source_radius(10.), Viewer::default(), at(-100., 0.)));
    studio.warm_up();
    let picture = studio.shoot();
    for (x, width) in [(-40, 2), (0, 10), (100, 30)] {
        let column: Vec<_> =
            (0..256).map(|y| picture.at(uvec2((x + 128) as u32, y)).x / FLOOR).collect();
        assert!(column[128..].iter().all(|level| *level == 0.), "light in the shadow at {x}");
        assert!(
            column[..127 - width].iter().all(|level| (level - 1.).abs() < 0.02),
            "darkness outside the penumbra at {x}"
        );
        assert!(
            column[128 - width..128].is_sorted_by(|a, b| a >= b)
                && (0.1..0.9).contains(&column[128 - width / 2]),
            "no gradient at {x}"
        );
    }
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
