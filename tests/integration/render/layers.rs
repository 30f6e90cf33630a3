//! Entities that take other light than the rest, or show only where they are seen.

use bevy::{
    camera::{RenderTarget, visibility::RenderLayers},
    prelude::*,
    render::render_resource::AsBindGroup,
    sprite_render::{Material2d, Material2dPlugin, TileData, TilemapChunk, TilemapChunkTileData},
};
use bevy_visibility_2d::prelude::*;

use super::{
    light::{AMBIENT, FLOOR, expected, lit_studio},
    pixels::away_from_edges,
    studio::Studio,
};
use crate::{harness::*, light::colors_at, sources::sprite::image_of};

const SPECIAL: RenderLayers = RenderLayers::layer(1);

fn both() -> RenderLayers {
    SPECIAL.with(0)
}

/// Draws Bevy's magenta for a mesh with no shader.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct Custom {}

impl Material2d for Custom {}

/// Spawns a square of 20 by each way of drawing, at `y`, and returns each one's middle and its colour.
fn spawn_each_kind(
    studio: &mut Studio,
    y: f32,
    z: f32,
    extra: impl Bundle + Clone,
) -> Vec<(Entity, Vec2, Vec3)> {
    let world = studio.world_mut();
    let mesh = Mesh2d(world.add_asset::<Mesh>(Rectangle::from_length(20.)));
    let [opaque, blended] = [1., 0.999]
        .map(|it| MeshMaterial2d(world.add_asset::<ColorMaterial>(Color::WHITE.with_alpha(it))));
    let custom = MeshMaterial2d(world.add_asset::<Custom>(Custom {}));
    let white = world.add_asset::<Image>(image_of(UVec2::splat(20), |_| true));
    let mut tileset = image_of(uvec2(4, 8), |_| true);
    tileset.reinterpret_stacked_2d_as_array(2).unwrap();
    let chunk = TilemapChunk {
        chunk_size: UVec2::ONE,
        tile_display_size: UVec2::splat(20),
        tileset: world.add_asset::<Image>(tileset),
        ..default()
    };
    let kinds = [
        studio.spawn(Sprite::from_image(white.clone())),
        studio.spawn((mesh.clone(), opaque)),
        studio.spawn((mesh.clone(), blended)),
        studio.spawn(SpriteMesh::from_image(white)),
        studio.spawn((chunk, TilemapChunkTileData(vec![Some(TileData::default())]))),
        studio.spawn((mesh, custom)),
    ];
    let place = |(index, entity): (u8, Entity)| {
        let middle = vec2(f32::from(index) * 25. - 60., y);
        studio
            .entity(entity)
            .insert((extra.clone(), Transform::from_translation(middle.extend(z))));
        (entity, middle, if index == 5 { vec3(1., 0., 1.) } else { Vec3::ONE })
    };
    (0..).zip(kinds).map(place).collect()
}

fn square_at(squares: &[(Entity, Vec2, Vec3)], point: Vec2) -> Option<Vec3> {
    squares.iter().find(|it| (point - it.1).abs().max_element() < 10.).map(|it| it.2)
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn what_is_unlit_keeps_its_place_in_the_order_of_z_whatever_draws_it() {
    let mut studio = Studio::new((SightLightPlugin, Material2dPlugin::<Custom>::default()));
    let sky = vec3(0.2, 0.4, 0.9);
    studio.spawn((
        Sprite::from_color(LinearRgba::from_vec3(sky), Vec2::splat(1e4)),
        SPECIAL,
        Transform::from_xyz(0., 0., -9.),
    ));
    let (glowing, lit) =
        (spawn_each_kind(&mut studio, 0., 5., SPECIAL), spawn_each_kind(&mut studio, 10., 2., ()));
    // A half clear flame over all of it.
    let flame = Rect::new(-90., 14., 90., 30.);
    studio.spawn((
        Sprite::from_color(LinearRgba::RED.with_alpha(0.5), flame.size()),
        SPECIAL,
        Transform::from_translation(flame.center().extend(9.)),
    ));
    let color = |point: Vec2, is_glow_in_front: bool| {
        let [glow, dim] =
            [square_at(&glowing, point), square_at(&lit, point).map(|it| it * AMBIENT.to_vec3())];
        let below = if is_glow_in_front { glow.or(dim) } else { dim.or(glow) }.unwrap_or(sky);
        if flame.contains(point) { below.lerp(Vec3::X, 0.5) } else { below }
    };
    let settings = (CameraLighting::from(AMBIENT).with_unlit_layers(SPECIAL), both());
    studio.for_each_setup(settings, |studio, name, cameras| {
        for z in [5., 0.] {
            for (index, (entity, ..)) in glowing.iter().enumerate() {
                studio.edit::<Transform>(*entity).translation.z = z;
                // Bevy itself sorts a blended mesh again only when that has changed.
                (index == 2).then(|| studio.edit::<Mesh2d>(*entity).set_changed());
            }
            assert!(
                studio.assert_each_pixel(name, cameras, |point| away_from_edges(
                    point,
                    1.5,
                    |it| color(it, z > 2.)
                )) > 10_000
            );
        }
    });
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn whatever_draws_a_seen_only_entity_it_is_cut_off_at_any_z_and_whole_once_it_leaves_the_layer() {
    let mut studio = Studio::new((FogOfWarPlugin, Material2dPlugin::<Custom>::default()));
    let (near, far) = (
        spawn_each_kind(&mut studio, 0., 1000., SPECIAL),
        spawn_each_kind(&mut studio, 0., 0., SPECIAL),
    );
    let hard = FogViewer { range_fade: 0., ..default() };
    studio.spawn((hard, Viewer::default().with_bounds(Rect::new(-99., 0., 99., 99.)), at(0., 50.)));
    let fog =
        CameraFog::default().with_colors(Color::NONE, Color::NONE).with_seen_only_layers(SPECIAL);
    let color = |point: Vec2, is_cut: bool| {
        square_at(&near, point).filter(|_| !is_cut || point.y > 0.).unwrap_or_default()
    };
    studio.for_each_setup((fog, both()), |studio, name, cameras| {
        for (layers, is_cut) in [(RenderLayers::default(), false), (SPECIAL, true)] {
            far.iter().for_each(|it| _ = studio.entity(it.0).insert(layers.clone()));
            studio.warm_up();
            assert!(
                studio.assert_each_pixel(name, cameras, |point| away_from_edges(
                    point,
                    1.5,
                    |it| color(it, is_cut)
                )) > 10_000
            );
        }
    });
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_light_shines_only_on_its_chosen_layers_and_for_its_own_cameras() {
    let mut studio = lit_studio();
    let even = |color: LinearRgba| (SightLight::from(color).with_falloff(0.), Viewer::default());
    studio.spawn(even(LinearRgba::RED));
    studio.spawn((even(LinearRgba::GREEN), ShinesOn(SPECIAL)));
    studio.spawn((even(LinearRgba::BLUE), RenderLayers::layer(7)));
    studio.spawn((even(LinearRgba::BLUE), Visibility::Hidden));
    studio.spawn((Sprite::from_color(LinearRgba::gray(FLOOR), Vec2::splat(80.)), SPECIAL));
    studio.spawn((
        Sprite::from_color(LinearRgba::gray(FLOOR), Vec2::splat(30.)),
        Transform::from_xyz(0., 0., 1.),
    ));
    let color = |point: Vec2| {
        (AMBIENT.to_vec3() + vec3(1., (15.0..40.).contains(&point.abs().max_element()).into(), 0.))
            * FLOOR
    };
    studio.for_each_setup((CameraLighting::from(AMBIENT), both()), |studio, name, cameras| {
        assert!(
            studio.assert_each_pixel(name, cameras, |point| away_from_edges(point, 1.5, color))
                > 10_000
        );
    });
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn an_upright_takes_the_light_at_its_foot_all_over_and_sorts_by_z() {
    let mut studio = lit_studio();
    let (tree, fence) = (Rect::new(-10., -30., 30., 50.), Rect::new(-40., 0., 0., 12.));
    let grey = |area: Rect, z| {
        (
            Sprite::from_color(LinearRgba::gray(FLOOR), area.size()),
            Transform::from_translation(area.center().extend(z)),
        )
    };
    let upright = studio.spawn((grey(tree, 1.), Upright { foot: vec2(0., -35.), radius: 5. }));
    studio.spawn((
        Sprite::from_color(LinearRgba::gray(FLOOR), Vec2::splat(20.)),
        at(25., 0.),
        ChildOf(upright),
    ));
    studio.spawn(grey(fence, 2.));
    studio.spawn((
        SightLight::default().with_falloff(1.),
        Viewer::default().with_range(200.),
        at(10., -75.),
    ));
    let (hat, foot) = (Rect::new(25., 0., 45., 20.), (AMBIENT.to_vec3() + 0.75) * FLOOR);
    studio.for_each_setup(CameraLighting::from(AMBIENT), |studio, name, cameras| {
        let expected = |app: &mut App, points: Vec<Vec2>| {
            let is_upright =
                |it: Vec2| (tree.contains(it) || hat.contains(it)) && !fence.contains(it);
            let pick = |(point, ground): (&Vec2, _)| {
                if away_from_edges(*point, 1.5, is_upright)? { Some(foot) } else { ground }
            };
            points.iter().zip(expected(app, points.clone())).map(pick).collect()
        };
        assert!(studio.assert_pixels(name, cameras, expected) > 10_000);
    });
    assert_eq!(colors_at(&mut studio, vec![vec2(10., 20.)]), [Vec3::ZERO]);
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_camera_lights_only_its_own_picture_and_no_gizmo() {
    for msaa in [Msaa::Off, Msaa::Sample4] {
        let mut studio = Studio::new(SightLightPlugin);
        let (camera, target) = (studio.camera, RenderTarget::Image(studio.target.clone()));
        studio.add_systems(Update, |mut gizmos: Gizmos| {
            gizmos.line_2d(vec2(-99., 0.), vec2(99., 0.), LinearRgba::GREEN)
        });
        studio.spawn((Camera2d, target, Camera { order: -1, ..default() }, SPECIAL, msaa));
        studio.spawn((Sprite::from_color(LinearRgba::RED, Vec2::splat(500.)), SPECIAL));
        studio.spawn(Sprite::from_color(Color::WHITE, Vec2::splat(60.)));
        studio.entity(camera).insert((CameraLighting::from(AMBIENT), msaa));
        for (clear_color, behind) in
            [(ClearColorConfig::None, Vec3::X), (Color::WHITE.into(), AMBIENT.to_vec3())]
        {
            studio.edit::<Camera>(camera).clear_color = clear_color;
            studio.warm_up();
            let picture = studio.shoot();
            for (pixel, color) in
                [((20, 20), behind), ((128, 110), AMBIENT.to_vec3()), ((128, 128), Vec3::Y)]
            {
                assert!(
                    picture.at(pixel.into()).abs_diff_eq(color, 0.01),
                    "{pixel:?}: {}",
                    picture.at(pixel.into())
                );
            }
        }
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn the_cones_of_a_still_viewer_follow_their_z() {
    let mut studio = Studio::new(());
    studio.spawn(Sprite::from_color(LinearRgba::RED, Vec2::splat(500.)));
    let viewer = studio.spawn((Viewer::default(), ConeMesh::from(LinearRgba::GREEN)));
    for (z, color) in [(1., Vec3::Y), (-1., Vec3::X), (1., Vec3::Y)] {
        studio.edit::<ConeMesh>(viewer).z = z;
        studio.warm_up();
        assert_eq!(studio.shoot().at(uvec2(99, 77)), color, "{z}");
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn the_background_is_lit_in_each_viewport_with_or_without_unlit_entities() {
    for is_unlit in [false, true] {
        let mut studio = Studio::new(SightLightPlugin);
        studio.insert_resource(ClearColor(Color::WHITE));
        studio.spawn((
            Sprite::from_color(Color::WHITE, Vec2::splat(20.)),
            if is_unlit { SPECIAL } else { default() },
        ));
        let color = |it: Vec2| {
            if is_unlit && it.abs().max_element() < 10. { Vec3::ONE } else { AMBIENT.to_vec3() }
        };
        studio.for_each_setup(
            (CameraLighting::from(AMBIENT).with_unlit_layers(SPECIAL), both()),
            |studio, name, cameras| {
                assert!(
                    studio.assert_each_pixel(name, cameras, |point| away_from_edges(
                        point, 1.5, color
                    )) > 10_000
                );
            },
        );
    }
}
