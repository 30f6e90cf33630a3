//! Rule 13: a level gives the same answers in any units, and its tiles leak nothing however they
//! were placed.

use std::f32::consts::TAU;

use bevy::{math::DVec2, prelude::*};
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::{harness::*, line_of_sight::ask, sources::grid::cells};

/// A square of solid and empty cells.
pub struct Map {
    side: u32,
    solid: Vec<UVec2>,
}

/// How a game puts a map into its world.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub pitch: f32,
    is_grid: bool,
    /// The map is the middle of one that is twice this many cells wide, and centred.
    pub half_width: f32,
    /// Where the middle of the map is, in cells.
    middle: f32,
    parent: Transform,
}

impl Layout {
    /// A point in cells, as a game would work it out.
    pub fn local(&self, point: Vec2) -> Vec2 {
        (point - self.middle + self.half_width) * self.pitch - self.half_width * self.pitch
    }
}

impl Map {
    pub fn random(rng: &mut Rng) -> Self {
        let (side, density) = (rng.u32(6..20), 0.03 + 0.25 * rng.f32());
        Self { side, solid: cells(UVec2::splat(side)).filter(|_| rng.f32() < density).collect() }
    }

    /// As one grid or as an occluder for each tile; under a parent that may be turned and far.
    pub fn random_layout(&self, rng: &mut Rng, pitch: f32) -> Layout {
        let (angle, far) =
            (f32::from(rng.u8(..2)) * TAU * rng.f32(), [0., 30., 300.][rng.usize(..3)]);
        let parent = turned(angle).with_translation(vec3(rng.f32(), -rng.f32(), 0.) * far * pitch);
        let (is_grid, half_width) = (rng.bool(), [0., 32., 500.][rng.usize(..3)]);
        Layout { pitch, is_grid, half_width, middle: (self.side / 2) as f32, parent }
    }

    /// Spawns its walls, and returns their parent.
    pub fn spawn(&self, app: &mut App, layout: &Layout) -> Entity {
        let (level, size) = (app.spawn(layout.parent), Vec2::splat(layout.pitch));
        if layout.is_grid {
            let grid = OccluderGrid::from_fn(UVec2::splat(self.side), size, |cell| {
                self.solid.contains(&cell)
            });
            app.spawn((grid, at_point(layout.local(Vec2::ZERO)), ChildOf(level)));
        } else {
            for cell in &self.solid {
                app.spawn((
                    square(layout.pitch),
                    at_point(layout.local(cell.as_vec2() + 0.5)),
                    ChildOf(level),
                ));
            }
        }
        level
    }

    /// The centre of a cell, a corner, or the middle of a side.
    pub fn lattice_point(&self, rng: &mut Rng) -> Vec2 {
        uvec2(rng.u32(..=2 * self.side), rng.u32(..=2 * self.side)).as_vec2() / 2.
    }

    fn is_solid(&self, point: DVec2) -> bool {
        UVec2::try_from(point.floor().as_ivec2()).is_ok_and(|cell| self.solid.contains(&cell))
    }

    fn touches_floor(&self, point: Vec2) -> bool {
        cells(UVec2::splat(2))
            .any(|way| !self.is_solid(point.as_dvec2() + way.as_dvec2() * 0.2 - 0.1))
    }

    /// The oracle: a line is clear if the cells just to its left, or just to its right, are empty.
    fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let (from, way) = (from.as_dvec2(), (to - from).as_dvec2());
        let lines = (0..=self.side).map(|line| (DVec2::splat(line.into()) - from) / way);
        let mut cuts: Vec<_> =
            lines.flat_map(|cuts| cuts.to_array()).filter(|cut| (0. ..1.).contains(cut)).collect();
        cuts.extend([0., 1.]);
        cuts.sort_by(f64::total_cmp);
        cuts.dedup_by(|a, b| *a - *b < 1e-9);
        // Short of its ends, it also passes the corners at which it crosses two lines at once.
        let middles = cuts.array_windows().map(|[a, b]| a.midpoint(*b));
        let shares: Vec<_> = middles.chain(cuts[1..cuts.len() - 1].iter().copied()).collect();
        [1e-6, -1e-6].into_iter().any(|side| {
            shares.iter().all(|share| !self.is_solid(from + way * share + way.perp() * side))
        })
    }
}

#[test]
fn tiles_of_16_1_and_a_third_give_the_answers_of_exact_arithmetic() {
    let mut answers = [0; 2];
    for seed in 0..crate::seeds(40) {
        let mut rng = Rng::with_seed(seed);
        let map = Map::random(&mut rng);
        let mut places: Vec<_> = (0..40).map(|_| map.lattice_point(&mut rng)).collect();
        places.retain(|place| map.touches_floor(*place));
        for pitch in [16., 1., 0.32] {
            let (mut app, layout) = (app(), map.random_layout(&mut rng, pitch));
            let level = map.spawn(&mut app, &layout);
            let spawn = |place: &Vec2| {
                let transform = (at_point(layout.local(*place)), ChildOf(level));
                (app.spawn((Viewer::default(), SightTarget::default(), transform)), *place)
            };
            let actors: Vec<_> = places.iter().map(spawn).collect();
            app.update();
            for &(viewer, from) in &actors {
                for &(target, to) in actors.iter().filter(|(_, to)| *to != from) {
                    let is_clear = map.is_clear(from, to);
                    assert_eq!(
                        app.sees(viewer, target),
                        is_clear,
                        "seed {seed}: {from} to {to} in {layout:?}"
                    );
                    answers[usize::from(is_clear)] += 1;
                }
            }
        }
    }
    assert!(answers.iter().all(|count| *count > 20_000), "{answers:?}");
}

#[test]
fn tiles_in_the_middle_of_a_wide_map_are_tight_however_their_places_were_worked_out() {
    let formulas: [fn(f32, f32, f32) -> f32; 5] = [
        |x, tile, width| x * tile - width * tile / 2. + tile / 2.,
        |x, tile, width| (x + 0.5) * tile - width / 2. * tile,
        |x, tile, width| ((x + 0.5) / width - 0.5) * (width * tile),
        |x, tile, width| (-width * tile / 2.).lerp(width * tile / 2., (x + 0.5) / width),
        |x, tile, width| (0..x as u32).fold(tile / 2. - width * tile / 2., |sum, _| sum + tile),
    ];
    for seed in 0..crate::seeds(150) {
        let (mut app, mut rng) = (app(), Rng::with_seed(seed));
        let (formula, tile) =
            (formulas[rng.usize(..5)], [0.32, 0.1, 19.2, 100.1, rng.f32()][rng.usize(..5)]);
        let (width, kind) = ([64., 333., 1000.][rng.usize(..3)], rng.u8(..3));
        let first = (width / 2f32).floor() + vec2(rng.i8(-6..2).into(), rng.i8(-6..2).into());
        let centre = |cell: Vec2| (first + cell).map(|x| formula(x, tile, width));
        // A diamond of tiles that meet only at their corners, round five cells of floor.
        for cell in cells(UVec2::splat(5)).filter(|cell| cell.manhattan_distance(uvec2(2, 2)) == 2)
        {
            let (centre, outline) =
                (centre(cell.as_vec2()), square(tile).outline().points().to_vec());
            match kind {
                0 => app.spawn((square(tile), at_point(centre))),
                1 => app.spawn((OccluderShape::polyline(outline), at_point(centre))),
                _ => {
                    app.spawn(OccluderShape::polygon(outline.iter().map(|corner| centre + corner)))
                }
            };
        }
        let eyes =
            [vec2(2., 2.), vec2(1., 2.), vec2(2., 1.), vec2(3., 2.), vec2(2., 3.)].map(centre);
        let viewers = eyes.map(|eye| app.spawn((Viewer::default(), at_point(eye))));
        app.update();
        for viewer in viewers {
            assert!(app.region(viewer).bounds().size().max_element() < 3.01 * tile, "seed {seed}");
        }
        let outside =
            cells(UVec2::splat(5)).filter(|cell| cell.manhattan_distance(uvec2(2, 2)) > 2);
        for point in outside.map(|cell| centre(cell.as_vec2())) {
            assert!(
                ask(&mut app, |sight, _| eyes.iter().all(|eye| !sight.is_clear(*eye, point))),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_gap_of_a_five_hundredth_of_a_tile_stays_open() {
    for tile in [16., 1., 0.32] {
        let mut app = app();
        for side in [0.501, -0.501] {
            app.spawn((square(tile), at(3. * tile, side * tile)));
        }
        let (viewer, target) =
            (app.spawn(Viewer::default()), app.spawn((SightTarget::default(), at(9. * tile, 0.))));
        app.update();
        assert!(app.sees(viewer, target));
    }
}

#[test]
fn a_hairline_between_two_grazed_corners_shows_no_target_with_a_size() {
    let map = Map {
        side: 12,
        solid: vec![uvec2(1, 2), uvec2(0, 2), uvec2(4, 3), uvec2(4, 2), uvec2(2, 4), uvec2(5, 3)],
    };
    for seed in 0..crate::seeds(100) {
        let (mut app, mut rng) = (app(), Rng::with_seed(seed));
        let layout = map.random_layout(&mut rng, 0.32);
        let level = map.spawn(&mut app, &layout);
        let place = |at: f32| (at_point(layout.local(Vec2::splat(at))), ChildOf(level));
        let viewer = app.spawn((Viewer::default(), place(0.5)));
        app.spawn((SightTarget::circle(0.1), place(9.5)));
        app.spawn((SightTarget::rectangle(0.1, 0.1), place(9.5)));
        app.update();
        assert!(app.read::<SeenTargets>(viewer).is_empty(), "seed {seed}");
    }
}
