use std::path::Path;

use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::*;
use bevy_visibility_2d::prelude::*;
use integrations::ldtk::ldtk_walls;
use serde_json::Value;

use crate::*;

/// Goes through a project's levels with a viewer that stays, and checks each against the file's own
/// IntGrid.
fn check_project(folder: &Path, file: &str) {
    let mut app = loading_app(folder, (LdtkPlugin, ldtk_walls));
    let ldtk_handle = app.world().resource::<AssetServer>().load(file.to_owned()).into();
    app.world_mut().spawn(LdtkWorldBundle { ldtk_handle, ..default() });
    let viewer = app.world_mut().spawn((Viewer::default(), Transform::from_xyz(40., 40., 0.))).id();

    let project: Value =
        serde_json::from_slice(&std::fs::read(folder.join(file)).unwrap()).unwrap();
    for level in project["levels"].as_array().unwrap() {
        let iid = level["iid"].as_str().unwrap();
        app.insert_resource(LevelSelection::iid(iid));
        wait_for(&mut app, |world| {
            let region = world.get::<VisibleRegion>(viewer).unwrap();
            assert!(
                region.is_empty() || !region.owners().is_empty(),
                "it saw before there were walls"
            );
            let mut levels = world.query_filtered::<&LevelIid, With<Children>>();
            levels.iter(world).any(|it| it.as_str() == iid)
        });
        assert!(!app.world().get::<VisibleRegion>(viewer).unwrap().is_held());

        let mut layers = level["layerInstances"].as_array().unwrap().iter();
        let layer = layers.find(|layer| layer["__type"] == "IntGrid").unwrap();
        let [width, height, pitch] =
            ["__cWid", "__cHei", "__gridSize"].map(|key| layer[key].as_i64().unwrap() as i32);
        let is_wall = |cell: IVec2| {
            layer["intGridCsv"][((height - 1 - cell.y) * width + cell.x) as usize] == 1
        };
        let cells: Vec<_> = (0..width * height).map(|at| ivec2(at % width, at / width)).collect();
        let mut borders = Vec::new();
        for floor in cells.iter().filter(|cell| !is_wall(**cell)) {
            for other in cells.iter().filter(|other| other.manhattan_distance(*floor) == 1) {
                let middles = [floor, other].map(|cell| (cell.as_vec2() + 0.5) * pitch as f32);
                borders.push((middles, is_wall(*other)));
            }
        }
        let counts = check_borders(&mut app, format!("{file} {}", level["identifier"]), borders);
        assert!(counts.iter().all(|count| *count > 10));
    }
}

#[test]
#[cfg_attr(feature = "draw_tiles", ignore = "needs a Vulkan driver")]
fn the_walls_of_our_own_project_are_its_int_grids() {
    check_project(&own(), "vault.ldtk");
}

#[test]
#[ignore = "needs the corpus"]
fn the_walls_of_real_projects_are_their_int_grids() {
    for file in ["tile-based-game.ldtk", "Typical_TopDown_example.ldtk"] {
        check_project(&corpus().join("ldtk"), file);
    }
}
