//! The cells of a grid that are seen, by each rule.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_visibility_2d::{geometry::View, prelude::*};
use fastrand::Rng;

use crate::{harness::*, sources::grid::cells};

#[test]
fn each_rule_lists_the_floor_that_the_region_says_and_the_centres_see_each_other() {
    // The last has a slit of a thousandth of a radian, with nothing beyond it.
    for seed in (0..crate::seeds(24)).chain([174]) {
        let (mut app, mut rng, tile) =
            (app(), Rng::with_seed(seed), [0.32, 1., 16.][seed as usize % 3]);
        let grid = OccluderGrid::from_fn(uvec2(70, 14), Vec2::splat(tile), |_| rng.u8(..7) == 0);
        let entity = app.spawn(grid.clone());
        app.update();
        let floor: Vec<_> = cells(grid.size()).filter(|cell| !grid.is_solid(*cell)).collect();
        let (eye, range) =
            (*rng.choice(&floor).unwrap(), [f32::INFINITY, 7.3 * tile][seed as usize % 2]);
        let field_of_view = [9., 2.][seed as usize / 2 % 2];
        let ask = move |sight: LineOfSight| {
            let look = |from: UVec2| {
                sight.region_with(
                    &View { range, field_of_view, ..View::from_point(grid.cell_center(from)) },
                    default(),
                )
            };
            let region = look(eye);
            let [any, centres] = [CellRule::AnyPart, CellRule::Center]
                .map(|rule| sight.cells_in_view_with(&region, entity, rule));
            assert!(
                any.is_sorted_by_key(|cell| (cell.y, cell.x))
                    && centres.iter().all(|cell| any.contains(cell))
            );
            assert!(any.iter().all(|cell| cell.cmplt(grid.size()).all()
                && (!grid.is_solid(*cell) || centres.contains(cell))));
            for &cell in &floor {
                let overlaps = |share: f32| {
                    region.overlaps_rectangle(
                        grid.cell_center(cell),
                        Rectangle::from_length(tile * share),
                    )
                };
                assert!(
                    if any.contains(&cell) { overlaps(0.999) } else { !overlaps(0.98) },
                    "seed {seed}: {cell}"
                );
                assert_eq!(
                    centres.contains(&cell),
                    region.contains(grid.cell_center(cell)),
                    "seed {seed}: {cell}"
                );
                if field_of_view > 7. && cell.chebyshev_distance(eye) < 9 {
                    let sees_back = sight
                        .cells_in_view_with(&look(cell), entity, CellRule::Center)
                        .contains(&eye);
                    assert_eq!(sees_back, centres.contains(&cell), "seed {seed}: {cell}");
                }
            }
        };
        app.world_mut().run_system_once(ask).unwrap();
    }
}

#[test]
fn corners_between_two_grids_and_a_shut_door_are_listed_but_not_what_is_behind_a_thin_wall() {
    let (mut app, door) = (app(), uvec2(5, 2));
    // A room of six by six, whose left wall is a grid of its own.
    let grids = [(0, 1), (1, 5)].map(|(x, width)| {
        let is_wall =
            |cell: UVec2| cell != door && (cell.min_element() == 0 || cell.max_element() == 5);
        app.spawn((
            OccluderGrid::from_fn(uvec2(width, 6), Vec2::ONE, |cell| is_wall(cell + uvec2(x, 0))),
            at(x as f32, 0.),
        ))
    });
    let leaf = app.spawn((square(1.), at(5.5, 2.5)));
    let count = move |sight: LineOfSight| {
        grids.map(|grid| sight.cells_in_view(&sight.region(vec2(2.5, 3.5), 99.), grid).len())
    };
    app.update();
    assert_eq!(app.world_mut().run_system_once(count).unwrap(), [6, 30]);
    app.entity(leaf).insert(OccluderShape::polyline([vec2(-0.5, -0.5), vec2(-0.5, 0.5)]));
    app.update();
    assert_eq!(app.world_mut().run_system_once(count).unwrap(), [6, 29]);
}

#[test]
#[cfg(feature = "bevy_ecs_tilemap")]
fn hexagonal_and_isometric_maps_list_their_cells_by_each_rule() {
    use bevy_ecs_tilemap::prelude::{HexCoordSystem::*, *};
    let hexagons = [Row, RowEven, RowOdd, Column, ColumnEven, ColumnOdd].map(TilemapType::Hexagon);
    let diamonds = [IsoCoordSystem::Diamond, IsoCoordSystem::Staggered].map(TilemapType::Isometric);
    for (seed, kind) in (0..).zip(hexagons.into_iter().chain(diamonds)) {
        let (mut app, mut rng, size, cell) =
            (full_app(), Rng::with_seed(seed), UVec2::splat(15), vec2(16., 12.));
        let solid: Vec<_> = cells(size).filter(|it| *it != size / 2 && rng.u8(..6) == 0).collect();
        let layer = crate::sources::ecs_tilemap::spawn_layer(&mut app, size, cell, kind, |it| {
            solid.contains(&it).then_some(0)
        });
        let place = turned(0.3).with_translation(vec3(40., -70., 0.));
        app.entity(layer).insert((Occluder, place));
        let center = move |it: UVec2| {
            let local = TilePos::from(it).center_in_world(
                &size.into(),
                &cell.into(),
                &cell.into(),
                &kind,
                &TilemapAnchor::Center,
            );
            place.transform_point(local.extend(0.)).xy()
        };
        app.spawn((
            FogViewer::default(),
            Viewer::default().with_range(70.),
            at_point(center(size / 2)),
        ));
        app.update();
        let ask = move |sight: LineOfSight, fog: FogOfWar| {
            let region = sight.region(center(size / 2), 70.);
            let [any, centres] = [CellRule::AnyPart, CellRule::Center]
                .map(|rule| sight.cells_in_view_with(&region, layer, rule));
            assert!(any.len() > centres.len() && centres.iter().all(|it| any.contains(it)));
            // A point is in the cell with the nearest centre, in the map's own proportions.
            let nearest = |point: Vec2| {
                let stretch = match kind {
                    TilemapType::Hexagon(Row | RowEven | RowOdd) => vec2(0.866, 1.),
                    TilemapType::Hexagon(_) => vec2(1., 0.866),
                    _ => Vec2::ONE,
                };
                let distance = |it: &UVec2| {
                    (Rot2::radians(-0.3) * (center(*it) - point) * stretch / cell).length()
                };
                cells(size).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap()
            };
            for cone in region.cones().iter().filter(|it| it.owner().is_some()) {
                let [a, b] = cone.corners();
                let behind = region.eye() + a.lerp(b, 0.45) - (b - a).perp().normalize() * 0.05;
                assert!(
                    a.distance(b) < 1. || centres.contains(&nearest(behind)),
                    "{kind:?}: {behind}"
                );
            }
            for (it, state) in cells(size).zip(fog.states_in_grid(SightTeam(0), layer)) {
                let touches = |radius| region.overlaps_circle(center(it), Circle::new(radius));
                if any.contains(&it) {
                    assert!(touches(8.1), "{kind:?}: {it}")
                } else {
                    assert!(!touches(4.), "{kind:?}: {it}")
                }
                let is_floor = !solid.contains(&it);
                assert_eq!(
                    is_floor && centres.contains(&it),
                    region.contains(center(it)),
                    "{kind:?}: {it}"
                );
                assert_eq!(state == FogState::Seen, region.contains(center(it)), "{kind:?}: {it}");
            }
        };
        app.world_mut().run_system_once(ask).unwrap();
    }
}
