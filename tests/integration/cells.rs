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
