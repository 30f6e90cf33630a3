//! Our components in Bevy's scene files.

use bevy::{
    camera::visibility::RenderLayers,
    ecs::entity::EntityHashMap,
    prelude::*,
    world_serialization::{DynamicWorldBuilder, serde::WorldDeserializer},
};
use bevy_visibility_2d::{
    geometry::{Fill, Outline},
    prelude::*,
};
use serde::de::DeserializeSeed;

use crate::harness::*;

/// Every reflected component, as 0.1 saved it. Every later version must open this.
const VERSION_1: &str = include_str!("../fixtures/scene_v1.ron");

fn scene_app() -> App {
    let mut app = full_app();
    app.register_type::<Transform>().register_type::<GlobalTransform>().register_type::<Name>();
    app.register_type::<ChildOf>().register_type::<Children>();
    app
}

/// A new app with a scene in it, and what became of the scene's entities.
fn load(text: &str) -> (App, EntityHashMap<Entity>) {
    let mut app = scene_app();
    app.world_mut().spawn_batch((0..50).map(|_| ()));
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let (mut assets, mut map) = (app.world().resource::<AssetServer>().clone(), default());
    let reader = WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut assets };
    let scene = reader.deserialize(&mut ron::Deserializer::from_str(text).unwrap()).unwrap();
    scene.write_to_world(app.world_mut(), &mut map).unwrap();
    (app, map)
}

#[test]
fn a_scene_of_version_1_opens_whole() {
    let (mut app, map) = load(VERSION_1);
    let named = |name: &str| {
        let has_name =
            |entity: &&Entity| app.world().get::<Name>(**entity).is_some_and(|it| **it == *name);
        *map.values().find(has_name).unwrap()
    };
    macro_rules! assert_has {
        ($name:literal: $($component:expr),*) => {$(
            assert_eq!(app.world().get(named($name)), Some(&$component), $name);
        )*};
    }
    let (glass, thief, guard) = (named("glass"), named("thief"), named("guard"));
    let bush = OccluderShape::polygon([vec2(0., 0.), vec2(4., 0.), vec2(0., 4.)]).with_path([
        vec2(1., 1.),
        vec2(2., 1.),
        vec2(1., 2.),
    ]);
    let edge = Outline::new(Fill::Left).with_path([Vec2::ZERO, Vec2::X]);
    let grid = OccluderGrid::from_fn(uvec2(3, 2), vec2(1., 0.5), |cell| cell == UVec2::ONE);
    let eyes = viewer_at(0., 0.).0.with_layers(4).with_target_layers(3).with_ignored([glass]);
    let beam = Viewer::default().with_range(9.).with_field_of_view(2.).with_ignored([glass]);
    let light = SightLight::from(Color::srgb(1., 0.75, 0.5)).with_intensity(2.).with_falloff(0.5);
    let lighting = CameraLighting::from(Color::srgb(0.5, 0.25, 0.125));
    let fog = CameraFog::from(SightTeam(2)).with_colors(Color::BLACK.with_alpha(0.5), Color::WHITE);
    let area = Rect::new(0., 0., 8., 4.);

    assert_has!("screen": screen(), Occluder, OccluderLayers(5));
    assert_has!("bush": bush, OneWay::SeeOut, SightTarget::outline());
    assert_has!("tiles": OccluderShape::from(edge), SolidTiles::new([3, 4]));
    assert_has!("glass": grid.with_solid_border(), OneWay::SeeIn);
    assert_has!("thief": SightTarget::circle(1.).with_layers(2), HideWhenUnseen(SightTeam(4)));
    assert_has!("chest": SightTarget::rectangle(2., 1.));
    assert_has!("coin": SightTarget::default());
    assert_has!("guard": eyes, SightTeam(4), NeedsLight(0.25));
    assert_has!("lamp": light.with_edge_fade(0.125).with_source_radius(0.25), WallDepth(1.5));
    assert_has!("lamp": beam.with_target_layers(0));
    assert_has!("scout": FogViewer { range_fade: 0.25, edge_fade: 0.5, source_radius: 0.75 });
    assert_has!("camera": lighting.with_unlit_layers(RenderLayers::layer(1)));
    assert_has!("camera": fog.with_seen_only_layers(RenderLayers::layer(3)));
    assert_has!("minimap": VisionTexture { team: SightTeam(2), area, image: default() });
    let ConeMesh { color, z, render_layers, .. } = app.read::<ConeMesh>(guard).clone();
    assert_eq!((color, z, render_layers), (Color::BLACK, -2., Some(RenderLayers::layer(2))));
    assert!(app.world().entity(named("lamp")).contains::<NoConeMesh>());

    for _ in 0..2 {
        assert_eq!(app.read::<SeenTargets>(guard)[..], [thief]);
        assert_eq!(app.read::<SeenBy>(thief)[..], [guard]);
        assert_eq!(app.next_area(guard), SCREENED);
    }
    assert_eq!(crate::cone_mesh::children(&mut app)[..], app.read::<Children>(guard)[..]);
}

#[test]
fn a_saved_scene_loads_with_one_cone_mesh_and_its_entity_lists_remapped() {
    let mut app = scene_app();
    app.spawn(screen());
    let glass = app.spawn((
        OccluderGrid::from_fn(uvec2(3, 2), Vec2::ONE, |cell| cell.x == 1),
        OneWay::SeeIn,
        at(-8., 0.),
    ));
    let target = app.spawn((SightTarget::circle(1.), at(1., 1.)));
    let viewer = app.spawn((
        viewer_at(0., 0.).0.with_ignored([glass]),
        ConeMesh::from(Color::BLACK),
        SightTeam(4),
    ));
    app.spawn((
        SightLight::default().with_falloff(0.5),
        FogViewer::default(),
        WallDepth(1.),
        at(99., 0.),
    ));
    assert_eq!(app.next_area(viewer), SCREENED);

    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let entities: Vec<_> =
        app.world_mut().query_filtered::<Entity, With<Transform>>().iter(app.world()).collect();
    let text = {
        let registry = registry.read();
        let builder = DynamicWorldBuilder::from_world(app.world(), &registry)
            .deny_component::<Mesh2d>()
            .deny_component::<MeshMaterial2d<ColorMaterial>>();
        builder.extract_entities(entities.into_iter()).build().serialize(&registry).unwrap()
    };

    let (mut other, map) = load(&text);
    let [viewer, glass, target] = [viewer, glass, target].map(|entity| map[&entity]);
    assert_eq!(other.read::<Viewer>(viewer).ignored, [glass]);
    assert_eq!(other.read::<SeenTargets>(viewer)[..], [target]);
    assert!(other.read::<OccluderGrid>(glass).is_solid(UVec2::ONE));
    assert_eq!(other.next_area(viewer), SCREENED);
    assert_eq!(crate::cone_mesh::children(&mut other)[..], other.read::<Children>(viewer)[..]);
}
