//! The walls that a shader tests for each pixel: all those of a soft light or the sun, and the partial ones
//! of any fan.
//!
//! A fan's [cells](super::cells) are its sectors, and the sun's are a grid.

use bevy::{math::DVec2, prelude::*};

use super::{
    cells::{CellGrid, Cells, Entry, HIGHEST, Lists, nearness},
    frame::Table,
};
use crate::geometry::{
    Filter, Medium, PartialWall, Partials, Region, SECTORS, Sun, WallIndex, bits_of, box_round,
    boxes_meet, corners_of, sectors_along, within_circle,
};

/// The rows of the sun's grid, if its shadows have ends.
const SUN_ROWS: usize = 32;

/// The buffers for one light.
#[derive(Default)]
pub(super) struct Casters {
    pub lists: Lists,
    partials: Partials<Entity>,
}

/// The sun's cells, in the frame whose x is across its rays and whose y is toward it.
pub(super) struct SunGrid {
    pub grid: CellGrid,
    pub record: u32,
    /// Whether it is above any wall.
    pub has_tops: bool,
}

impl Casters {
    /// Lists the partial walls of a region, and returns the record. That is zero if there are none.
    pub fn of_hard(&mut self, table: &mut Table, region: &Region<Entity>) -> u32 {
        if !region.has_shadows() {
            return 0;
        }
        self.partials.copy(region.partials());
        self.add_partials(0.0, region.view().range.into());
        self.lists.write(table, 1)
    }

    /// Lists the walls that shade a source. `reach` is how far it lights in each sector, and `area` a box
    /// in world space round that.
    pub fn of_soft(
        &mut self,
        table: &mut Table,
        (region, index): (&Region<Entity>, &WallIndex<Entity>),
        radius: f64,
        (reach, area): (&[f64; SECTORS], Rect),
    ) -> u32 {
        let (eye, filter) = (region.eye().as_dvec2(), region.filter());
        let limit = reach.iter().copied().fold(0.0, f64::max);
        let mut add = |ends: [DVec2; 2]| {
            let key = f64::from(nearness(texel(ends)));
            let sectors = bits_of(sectors_shaded(ends, radius, limit));
            let is_short = |sector: &u32| key < reach[*sector as usize] * reach[*sector as usize];
            let columns = sectors.filter(is_short).map(|sector| 1 << sector).sum();
            if columns != 0 {
                self.lists.bare.push(Entry {
                    ends: texel(ends),
                    description: Vec4::ZERO,
                    cells: Cells::sectors(columns),
                });
            }
        };
        index.for_each_caster(
            (eye, radius),
            filter,
            |it| boxes_meet(it, area),
            |wall| {
                if wall.top == f32::INFINITY {
                    add(wall.lengthened());
                }
            },
        );
        for side in region.view().corners().iter().flat_map(|corners| corners.array_windows()) {
            add(side.map(|end| end.as_dvec2() - eye));
        }
        // A pixel then stops at the first that is beyond it.
        self.lists.bare.sort_unstable_by(|a, b| nearness(a.ends).total_cmp(&nearness(b.ends)));
        self.partials.gather(index.shared(), (eye, filter), area, |_| true);
        self.add_partials(radius, limit);
        self.lists.write(table, 1)
    }

    fn add_partials(&mut self, radius: f64, limit: f64) {
        let Self { partials, lists: Lists { described: partial, .. } } = self;
        let caster = |wall: &PartialWall<Entity>, columns| Entry {
            ends: texel(wall.ends),
            description: describe(wall),
            cells: Cells::sectors(columns),
        };
        let walls = PartialWall::without_seams(&partials.walls);
        partial.extend(
            walls.iter().map(|wall| caster(wall, sectors_shaded(wall.ends, radius, limit))),
        );
        let around = partials
            .around
            .iter()
            .filter(|it| matches!(it.medium, Medium::Opaque | Medium::Smoke(_)));
        partial.extend(around.map(|wall| caster(wall, u64::MAX)));
    }

    /// Lists the walls that shade a box in world space, relative to its middle.
    pub fn of_sun(
        &mut self,
        table: &mut Table,
        (sun, filter): (&Sun, Filter<Entity>),
        index: &WallIndex<Entity>,
        area: Rect,
    ) -> SunGrid {
        let (middle, toward) = (area.center(), sun.toward.as_vec2());
        let turned = |offset: Vec2| vec2(toward.perp_dot(offset), toward.dot(offset));
        let grid = box_round(corners_of(area).map(|corner| turned(corner - middle)));
        let has_tops = sun.top.is_finite() || index.shared().has_partial_walls();
        let rows = if has_tops { SUN_ROWS } else { 1 };
        let grid = CellGrid { area: grid, rows };
        // The cells that something in a box may shade, whose shadow is up to `length` long.
        let cells = |Rect { min, max }: Rect, length: f32| {
            let length = length.min(max.y - grid.area.min.y);
            let spread = 1.1 * sun.sine as f32 * length;
            grid.cells_in(Rect { min: min - vec2(spread, length), max: max + vec2(spread, 0.0) })
        };
        let may_shade = |area: Rect, length: f32| {
            !cells(box_round(corners_of(area).map(|it| turned(it - middle))), length).is_empty()
        };

        let (eye, filter) =
            (sun.position(middle, index.extent().union(area)), filter.with_heights(f32::MAX, 0.0));
        let mut walls = Vec::new();
        let longest = sun.reach(sun.top) as f32;
        index.for_each_caster(
            (eye, f64::INFINITY),
            filter,
            |it| may_shade(it, longest),
            |wall| {
                walls.push(PartialWall { ends: wall.lengthened(), ..wall });
            },
        );
        // A ray must meet both sides of smoke to know how much it has passed, however far they are.
        self.partials.gather(index.shared(), (eye, filter), index.extent(), |it| {
            may_shade(it, f32::INFINITY)
        });
        self.partials.walls.retain(|wall| wall.medium != Medium::Opaque);
        for mut wall in walls.into_iter().chain(PartialWall::without_seams(&self.partials.walls)) {
            wall.top = wall.top.min(sun.top);
            let ends @ [a, b] = wall.ends.map(|end| end + eye - middle.as_dvec2());
            let length = if let Medium::Smoke(_) = wall.medium {
                f32::INFINITY
            } else {
                sun.reach(wall.top) as f32
            };
            let cells = cells(Rect::from_corners(turned(a.as_vec2()), turned(b.as_vec2())), length);
            self.lists.described.push(Entry {
                ends: texel(ends),
                description: describe(&wall),
                cells,
            });
        }
        SunGrid { grid, record: self.lists.write(table, rows), has_tops }
    }
}

fn texel([a, b]: [DVec2; 2]) -> Vec4 {
    (a.as_vec2(), b.as_vec2()).into()
}

fn describe(wall: &PartialWall<Entity>) -> Vec4 {
    let way = f32::from(wall.way);
    let medium = match wall.medium {
        Medium::Glass(share) if wall.way != 0 => share.map(f32::sqrt),
        Medium::Glass(share) => share,
        Medium::Opaque => vec3(-1.0, way, wall.slack as f32),
        Medium::Smoke(distance) => vec3(-2.0, way / distance.max(HIGHEST.recip()), 0.0),
        Medium::Terrain => vec3(-3.0, 0.0, 0.0),
    };
    medium.extend(wall.top.min(HIGHEST))
}

/// The sectors that a wall's shadow and its penumbra reach, within `limit` of a source.
fn sectors_shaded([a, b]: [DVec2; 2], radius: f64, limit: f64) -> u64 {
    let (a, b) = if a.perp_dot(b) < 0.0 { (b, a) } else { (a, b) };
    let is_within = a.length_squared().max(b.length_squared()) <= limit * limit;
    let [enters, leaves] = if is_within { [0.0, 1.0] } else { within_circle(a, b, limit) };
    if enters >= leaves {
        return 0;
    }
    let [a, b] = [enters, leaves].map(|share| a.lerp(b, share));
    // A ray from the source's rim that grazes an end is turned from it by the difference of two angles.
    let turn = |distance: f64| {
        let sine = (radius / distance).min(1.0);
        DVec2::new((1.0 - sine * sine).sqrt(), sine)
    };
    let back = |turn: DVec2| turn.with_y(-turn.y);
    let [first, last] = [a, b].map(|end| turn(end.length()).rotate(back(turn(limit))));
    sectors_along([a.rotate(back(first)), a, b, b.rotate(last)])
}
