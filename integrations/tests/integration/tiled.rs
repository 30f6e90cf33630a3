use std::path::Path;

use bevy::{platform::collections::HashSet, prelude::*};
use bevy_ecs_tiled::prelude::{tiled, *};
use bevy_visibility_2d::prelude::*;
use integrations::tiled::{WallLayer, tiled_walls};

use crate::*;

fn load(app: &mut App, file: &str, anchor: TilemapAnchor) -> (Entity, Handle<TiledMapAsset>) {
    let handle = app.world().resource::<AssetServer>().load(file.to_owned());
    let map = app.world_mut().spawn((TiledMap(handle.clone()), anchor)).id();
    wait_for(app, |world| world.get::<HoldSight>(map).is_none());
    (map, handle)
}

/// Makes each tile layer the walls in turn, and checks it against the map's own tiles.
fn check_map(folder: &Path, file: &str) {
    let mut app = loading_app(folder, (TiledPlugin::default(), tiled_walls));
    let layers = tiled::Loader::new().load_tmx_map(folder.join(file)).unwrap();
    let mut total = [0; 2];
    for (layer, anchor) in
        layers.layers().zip([TilemapAnchor::Center, TilemapAnchor::None].into_iter().cycle())
    {
        let Some(tiles) = layer.as_tile_layer() else { continue };
        app.insert_resource(WallLayer(layer.name.clone()));
        let (entity, handle) = load(&mut app, file, anchor);
        let map = app.world().resource::<Assets<TiledMapAsset>>().get(&handle).unwrap();

        let mut walls = HashSet::new();
        map.for_each_tile(&tiles, |_, _, at, _| _ = walls.insert(UVec2::from(at)));
        let (size, cell) =
            (UVec2::from(map.tilemap_size), Vec2::from(grid_size_from_map(&map.map)));
        // The middle of the cell that the loader draws a tile on.
        let middle = |at: UVec2| {
            let art = map.tile_relative_position(&at.into(), &map.largest_tile_size, &anchor);
            art - Vec2::Y * (map.largest_tile_size.y - cell.y) / 2.
        };
        let is_hexagonal = map.map.orientation == tiled::Orientation::Hexagonal;
        let mut borders = Vec::new();
        for floor in (0..size.element_product()).map(|at| uvec2(at % size.x, at / size.x)) {
            for step in
                (0..9).map(|at| ivec2(at % 3, at / 3) - 1).filter(|step| *step != IVec2::ZERO)
            {
                let other = floor.wrapping_add_signed(step);
                let touches = || match is_hexagonal {
                    true => middle(floor).distance(middle(other)) < 1.2 * cell.x,
                    false => step.abs().element_sum() == 1,
                };
                if !walls.contains(&floor) && other.cmplt(size).all() && touches() {
                    borders.push(([floor, other].map(middle), walls.contains(&other)));
                }
            }
        }
        let [open, shut] = check_borders(&mut app, format!("{file} {}", layer.name), borders);
        total = [total[0] + open, total[1] + shut];
        app.world_mut().despawn(entity);
    }
    assert!(total.iter().all(|count| *count > 10), "{file}: {total:?}");
}

#[test]
#[cfg_attr(feature = "draw_tiles", ignore = "needs a Vulkan driver")]
fn only_the_chosen_layer_of_our_own_map_blocks() {
    check_map(&own(), "cellar.tmx");
}

#[test]
#[ignore = "needs the corpus"]
fn only_the_chosen_layer_of_a_real_map_blocks() {
    for file in [
        "orthogonal/multiple_tilesets",
        "orthogonal/multiple_layers_with_colliders",
        "orthogonal/infinite",
        "isometric/infinite_diamond",
        "hexagonal/finite_pointy_top_odd",
    ] {
        check_map(&corpus().join("tiled"), &format!("maps/{file}.tmx"));
    }
}

#[test]
#[cfg_attr(feature = "draw_tiles", ignore = "needs a Vulkan driver")]
fn one_line_makes_the_loaders_colliders_solid() {
    let physics = TiledPhysicsPlugin::<TiledPhysicsAvianBackend>::default();
    let mut app = loading_app(&own(), (TiledPlugin::default(), physics, tiled_walls));
    app.insert_resource(WallLayer(String::new()));
    app.add_observer(|event: On<TiledEvent<ColliderCreated>>, mut commands: Commands| {
        commands.entity(event.origin).insert(SolidOccluder);
    });
    let eyes = (FogViewer::default(), Viewer::default().with_range(99.), WallDepth(8.));
    app.world_mut().spawn((eyes, Transform::from_xyz(24., 48., 0.)));
    load(&mut app, "cellar.tmx", TilemapAnchor::BottomLeft);
    app.update();

    // The map's one object runs from x = 48 to 80.
    let is_seen = |fog: FogOfWar| {
        [47., 55., 57.].map(|x| fog.state_at(SightTeam(0), vec2(x, 48.)) == FogState::Seen)
    };
    assert_eq!(app.world_mut().run_system_once(is_seen).unwrap(), [true, true, false]);
}
