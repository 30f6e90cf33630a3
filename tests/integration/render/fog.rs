use bevy::{camera::visibility::RenderLayers, prelude::*};
use bevy_visibility_2d::prelude::*;

use super::{pixels::steady, studio::Studio};
use crate::{fog::states_at, harness::*};

const TEAM: SightTeam = SightTeam(3);
const FLOOR: f32 = 0.5;
const HIDDEN: usize = 1;

fn settings() -> (CameraFog, RenderLayers) {
    let fog = CameraFog::from(TEAM).with_colors(LinearRgba::BLUE.with_alpha(0.5), LinearRgba::RED);
    (
        fog.with_seen_only_layers(RenderLayers::layer(HIDDEN)),
        RenderLayers::from_layers(&[0, HIDDEN]),
    )
}

/// A scout who has crossed a wall, and an ally. Each state covers part of the picture.
fn explored_studio() -> Studio {
    let mut studio = Studio::new(FogOfWarPlugin);
    studio.spawn_floor(FLOOR);
    studio.insert_resource(FogMemory::new(2.));
    studio.spawn(OccluderShape::polyline([vec2(0., -200.), vec2(0., 20.)]));
    let hard = FogViewer { range_fade: 0., ..default() };
    let scout = studio.spawn((hard, Viewer::default().with_range(60.), TEAM, at(40., -30.)));
    let keyhole = Viewer::default().with_range(55.).with_field_of_view(2.).with_near_range(30.);
    studio.spawn((FogViewer { edge_fade: 0., ..hard }, keyhole, SightTeam(5), at(-70., -70.)));
    studio.world_mut().resource_mut::<SharedSight>().set(SightTeam(5), TEAM, true);
    studio.spawn((hard, SightTeam(4), Viewer::default().with_range(500.), at(50., 0.)));
    studio.update();
    studio.entity(scout).insert((at(-30., 20.), Viewer::default().with_range(90.)));
    studio
}

fn steady_states(app: &mut App, points: Vec<Vec2>) -> Vec<Option<FogState>> {
    steady(points, 5., |points| states_at(app, TEAM, points), |a, b| a == b)
}

fn color_of(state: FogState) -> Vec3 {
    match state {
        FogState::Seen => Vec3::splat(FLOOR),
        FogState::Explored => Vec3::splat(FLOOR).lerp(Vec3::Z, 0.5),
        FogState::Unknown => Vec3::X,
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn fog_shows_its_three_states_where_the_cpu_says() {
    explored_studio().for_each_setup(settings(), |studio, name, cameras| {
        for state in [FogState::Seen, FogState::Explored, FogState::Unknown] {
            let only = |app: &mut App, points| {
                steady_states(app, points)
                    .into_iter()
                    .map(|found| (found == Some(state)).then(|| color_of(state)))
                    .collect()
            };
            assert!(studio.assert_pixels(name, cameras, only) > 300, "{name}: {state:?}");
        }
    });
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn soft_edges_do_not_bleed_through_a_thin_wall() {
    let mut studio = Studio::new(FogOfWarPlugin);
    studio.spawn_floor(FLOOR);
    studio.spawn(OccluderShape::polyline([vec2(-70., -200.), vec2(75., 200.)]));
    let scout = studio.spawn((
        FogViewer { source_radius: 20., ..default() },
        Viewer::default().with_range(200.),
        TEAM,
        at(-20., 0.),
    ));
    let camera = studio.camera;
    studio.entity(camera).insert(settings());
    studio.warm_up();
    let beyond = |point: Vec2| {
        (vec2(145., 400.).normalize().perp_dot(point - vec2(-70., -200.)) < -1.)
            .then_some(color_of(FogState::Unknown))
    };
    for x in [-20., -5000.] {
        *studio.edit(scout) = at(x, 0.);
        assert!(studio.assert_each_pixel("beyond", &[camera], beyond) > 5000);
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_sprite_half_behind_a_corner_is_half_drawn_and_keeps_its_z_order() {
    let mut studio = explored_studio();
    let (enemy, roof, rock) = (
        Rect::new(10., -20., 50., 45.),
        Rect::new(10., 35., 25., 60.),
        Rect::new(40., 30., 55., 40.),
    );
    let place = |area: Rect, z| Transform::from_translation(area.center().extend(z));
    studio.spawn((
        Sprite::from_color(LinearRgba::GREEN, enemy.size()),
        RenderLayers::layer(HIDDEN),
        place(enemy, 0.),
    ));
    studio.spawn((Sprite::from_color(LinearRgba::WHITE, roof.size()), place(roof, 1.)));
    let mesh = Mesh2d(studio.world_mut().add_asset::<Mesh>(Rectangle::from_size(rock.size())));
    let opaque = MeshMaterial2d(studio.world_mut().add_asset::<ColorMaterial>(Color::WHITE));
    studio.spawn((mesh, opaque, place(rock, 1.)));

    // The shadow's edge is the line y = 20.
    let expected = |point: Vec2| match point.y {
        _ if roof.inflate(-1.).contains(point) || rock.inflate(-1.).contains(point) => {
            Some(Vec3::ONE)
        }
        _ if roof.inflate(1.).contains(point)
            || rock.inflate(1.).contains(point)
            || !enemy.inflate(-1.).contains(point) =>
        {
            None
        }
        21.0.. => Some(Vec3::Y),
        ..19.0 if point.x > 20. => Some(color_of(FogState::Explored)),
        _ => None,
    };
    studio.for_each_setup(settings(), |studio, name, cameras| {
        assert!(studio.assert_each_pixel(name, cameras, expected) > 200);
    });
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn text_is_cut_at_the_shadows_edge_too() {
    let mut studio = explored_studio();
    let camera = studio.camera;
    studio.entity(camera).insert(settings());
    studio.spawn((
        Text2d::new("HH"),
        TextFont::from_font_size(40.),
        TextColor(LinearRgba::GREEN.into()),
        RenderLayers::layer(HIDDEN),
        at(30., 20.),
    ));
    studio.warm_up();
    let picture = studio.shoot();
    let inked: Vec<_> = studio
        .pixels(camera)
        .filter(|(pixel, _)| picture.at(*pixel).y > picture.at(*pixel).x + 0.1)
        .collect();
    assert!(
        inked.len() > 50 && inked.iter().all(|(_, point)| point.y > 20.),
        "{} pixels",
        inked.len()
    );
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_camera_that_shows_thousands_of_cells_still_shows_memory() {
    let mut studio = Studio::new(FogOfWarPlugin);
    studio.spawn_floor(FLOOR);
    let (camera, area, mut memory) =
        (studio.camera, Rect::new(-9000., -3000., 2000., 7000.), FogMemory::new(4.));
    memory.reveal(TEAM, area);
    studio
        .insert_resource(memory)
        .entity(camera)
        .insert((settings(), Transform::from_scale(vec3(100., 100., 1.))));
    studio.warm_up();
    let expected = |point| {
        (area.inflate(100.).contains(point) == area.inflate(-100.).contains(point)).then(|| {
            color_of(if area.contains(point) { FogState::Explored } else { FogState::Unknown })
        })
    };
    assert!(studio.assert_each_pixel("far", &[camera], expected) > 15_000);
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn the_vision_texture_holds_sight_and_memory() {
    let mut studio = explored_studio();
    let area = Rect::new(-128., -128., 128., 128.);
    let texture =
        VisionTexture::new(TEAM, area, UVec2::splat(256), &mut studio.world_mut().resource_mut());
    studio.spawn(Sprite::from_image(texture.image.clone()));
    studio.spawn(texture);
    studio.warm_up();
    let channels = |state| [Vec3::ZERO, Vec3::Z, Vec3::ONE][state as usize];
    let camera = studio.camera;
    assert!(
        studio.assert_pixels("texture", &[camera], |app, points| steady_states(app, points)
            .into_iter()
            .map(|state| state.map(channels))
            .collect())
            > 10_000
    );
}

#[test]
#[cfg(feature = "serde")]
#[ignore = "needs a Vulkan driver"]
fn saved_fog_reloads_to_the_same_picture() {
    explored_studio().for_each_setup(settings(), |studio, name, _| {
        let (before, saved) =
            (studio.shoot(), ron::to_string(studio.world().resource::<FogMemory>()).unwrap());
        studio.world_mut().resource_mut::<FogMemory>().reset_all();
        assert!(studio.shoot().0.data != before.0.data, "{name}");
        studio.insert_resource(ron::from_str::<FogMemory>(&saved).unwrap());
        assert!(studio.shoot().0.data == before.0.data, "{name}");
    });
}
