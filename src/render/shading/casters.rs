//! The walls that a shader tests for each pixel: all those of a soft light or the sun, and the partial ones
//! of any fan.
//!
//! A fan's [cells](super::cells) are its sectors, and the sun's are a grid.

use bevy::{math::DVec2, prelude::*};

use super::{
    cells::{COLUMNS, CellGrid, Cells, Entry, HIGHEST, Lists, nearness},
    frame::Table,
};
use crate::geometry::{
    Directions, Filter, Medium, PartialWall, Partials, Region, SECTORS, Sun, WallIndex, box_round,
    boxes_meet, corners_of, within_circle,
};

/// A fan's sectors are fewer for less to write, and more for less to test in each pixel.
const WALLS_PER_SECTOR: usize = 2;
const MIN_SECTORS: usize = 64;
const MAX_SECTORS: usize = 512;

/// The rows of the sun's grid, if its shadows have ends.
const SUN_ROWS: usize = 32;

/// The buffers for one light.
#[derive(Default)]
pub(super) struct Casters {
    pub lists: Lists,
    /// The nearness, the ends and the shadow of each full wall.
    full: Vec<(f32, Vec4, Directions)>,
    partials: Partials<Entity>,
}

/// The sun's cells, in the frame whose x is across its rays and whose y is toward it.
pub(super) struct SunGrid {
    pub grid: CellGrid,
    pub record: u32,
}

impl Casters {
    /// Lists the partial walls of a region, and returns the record and the number of sectors.
    pub fn of_hard(&mut self, table: &mut Table, region: &Region<Entity>) -> [u32; 2] {
        if !region.has_shadows() {
            return [0; 2];
        }
        self.partials.copy(region.partials());
        self.write_sectors(table, 0.0, region.view().range.into())
    }

    /// The same for all that shades a source. `reach` is how far it lights in each sector, and `area` a box
    /// in world space round that.
    pub fn of_soft(
        &mut self,
        table: &mut Table,
        (region, index): (&Region<Entity>, &WallIndex<Entity>),
        radius: f64,
        (reach, area): (&[f64; SECTORS], Rect),
    ) -> [u32; 2] {
        let (eye, filter) = (region.eye().as_dvec2(), region.filter());
        let limit = reach.iter().copied().fold(0.0, f64::max);
        let mut add = |ends: [DVec2; 2]| {
            let key = nearness(texel(ends));
            let is_reached =
                |sector: usize| f64::from(key) < reach[sector % SECTORS] * reach[sector % SECTORS];
            let shaded =
                shaded_by(ends, radius, limit).filter(|it| it.sectors(SECTORS).any(is_reached));
            self.full.extend(shaded.map(|shaded| (key, texel(ends), shaded)));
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
        self.full.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        self.partials.gather(index.shared(), (eye, filter), area, |_| true);
        self.write_sectors(table, radius, limit)
    }

    fn write_sectors(&mut self, table: &mut Table, radius: f64, limit: f64) -> [u32; 2] {
        let Self { lists, full, partials } = self;
        let count = ((full.len() + partials.walls.len()) / WALLS_PER_SECTOR)
            .next_power_of_two()
            .clamp(MIN_SECTORS, MAX_SECTORS);
        let cells = |shaded: Directions| Cells::in_one_row(shaded.sectors(count));
        lists.bare.extend(full.drain(..).map(|(_, ends, shaded)| Entry {
            ends,
            description: Vec4::ZERO,
            cells: cells(shaded),
        }));

        let walls = PartialWall::without_seams(&partials.walls);
        let walls =
            walls.iter().filter_map(|wall| Some((wall, shaded_by(wall.ends, radius, limit)?)));
        let around = partials
            .around
            .iter()
            .filter(|it| matches!(it.medium, Medium::Opaque | Medium::Smoke(_)));
        for (wall, shaded) in walls.chain(around.map(|wall| (wall, Directions::ALL))) {
            lists.described.push(Entry {
                ends: texel(wall.ends),
                description: describe(wall),
                cells: cells(shaded),
            });
        }
        // The walls of one height come together, so that a pixel can tell which solids it is in.
        lists.described.sort_by(|a, b| a.description.w.total_cmp(&b.description.w));
        [lists.write(table, [count, 1]), count as u32]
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
            let entry = Entry { ends: texel(ends), description: describe(&wall), cells };
            if wall.medium != Medium::Opaque || wall.top.is_finite() {
                self.lists.described.push(entry);
            } else if !entry.cells.is_empty() {
                // An endless shadow is listed once for its whole column.
                self.lists
                    .bare
                    .push(Entry { cells: Cells::in_one_row(entry.cells.columns.clone()), ..entry });
            }
        }
        let nearness = |it: &Entry| toward.dot(it.ends.xy()).max(toward.dot(it.ends.zw()));
        self.lists.bare.sort_unstable_by(|a, b| nearness(b).total_cmp(&nearness(a)));
        SunGrid { grid, record: self.lists.write(table, [COLUMNS, rows]) }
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

/// The directions that a wall's shadow and its penumbra reach, within `limit` of a source.
fn shaded_by([a, b]: [DVec2; 2], radius: f64, limit: f64) -> Option<Directions> {
    let (a, b) = if a.perp_dot(b) < 0.0 { (b, a) } else { (a, b) };
    let is_within = a.length_squared().max(b.length_squared()) <= limit * limit;
    let [enters, leaves] = if is_within { [0.0, 1.0] } else { within_circle(a, b, limit) };
    if enters >= leaves {
        return None;
    }
    let [a, b] = [enters, leaves].map(|share| a.lerp(b, share));
    // A ray from the source's rim that grazes an end is turned from it by the difference of two angles.
    let turn = |distance: f64| {
        let sine = (radius / distance).min(1.0);
        DVec2::new((1.0 - sine * sine).sqrt(), sine)
    };
    let back = |turn: DVec2| turn.with_y(-turn.y);
    let turns = [a, b].map(|end| (end, turn(end.length()).rotate(back(turn(limit)))));
    // The nearer end's penumbra is the wider, and may reach past the other's on either side.
    let [from_a, from_b] = turns.map(|(end, turn)| end.rotate(back(turn)));
    let [to_a, to_b] = turns.map(|(end, turn)| end.rotate(turn));
    let is_before = |first: DVec2, last: DVec2| first.perp_dot(last) > 0.0;
    let from = if is_before(from_b, a) && is_before(from_b, from_a) { from_b } else { from_a };
    let to = if is_before(b, to_a) && is_before(to_b, to_a) { to_a } else { to_b };
    Some(Directions::along([from, a, b, to]))
}
