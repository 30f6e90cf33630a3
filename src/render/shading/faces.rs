//! Takes a map of sight up to the walls, and a little way into the solid ones. `faces.wgsl` has the layout.
//!
//! The memory keeps only cells that were wholly seen, so its edge stops just short of each wall. And with no
//! `WallDepth` nothing inside a wall is seen, though its art is there. This mends both in the picture alone.

use bevy::{ecs::entity::EntityHashSet, platform::collections::HashMap, prelude::*};

use super::{
    cells::{COLUMNS, CellGrid, Entry, Lists},
    frame::{Draw, Frame, Job},
    screen::Screen,
};
use crate::geometry::{Filter, WallIndex};

const ROWS: usize = 48;

/// A face is no deeper than this share of the picture's longer side.
const MAX_DEPTH: f32 = 1.0 / 64.0;

/// The same for the gap between the memory and a wall.
const MAX_GAP: f32 = 1.0 / 96.0;

/// With more walls than this in a picture, each is too small to show a face.
const MAX_WALLS: usize = 1 << 15;

/// In world units.
pub(super) struct Faces {
    /// For the walls that have no top, and for those that have one.
    pub depths: Vec2,
    pub gap: f32,
    /// Those of the walls that block the whole team.
    pub layers: u32,
}

impl Faces {
    /// Adds to a map the draw that copies its input with the faces.
    pub fn draw(
        &self,
        frame: &mut Frame,
        (map, screen): (usize, &Screen),
        index: &WallIndex<Entity>,
        lists: &mut Lists,
    ) {
        let (middle, size) = (screen.area.center(), screen.area.size().max_element());
        let pixel = size / screen.size.max_element() as f32;
        let (depths, gap) = (
            self.depths.min(Vec2::splat(size * MAX_DEPTH)),
            self.gap.min(size * MAX_GAP).max(2.0 * pixel),
        );
        let grid =
            CellGrid { area: Rect::from_center_size(Vec2::ZERO, screen.area.size()), rows: ROWS };

        let (margin, mut sides) = (depths.max_element() + 2.0 * gap, Vec::new());
        if self.depths.max_element().max(self.gap) > pixel / 2.0 {
            let filter = Filter::default().with_layers(self.layers);
            index.for_each_side(
                screen.area.inflate(margin),
                filter,
                |ends, owner, [is_solid, has_top]| {
                    sides.push((
                        owner,
                        ends,
                        if is_solid { depths[usize::from(has_top)] } else { 0.0 },
                    ))
                },
            );
        }
        sides.truncate(if sides.len() > MAX_WALLS { 0 } else { MAX_WALLS });
        group_tiles(&mut sides, pixel / 8.0);
        sides.sort_by_key(|(owner, ..)| *owner);
        for (group, sides) in sides.chunk_by(|a, b| a.0 == b.0).enumerate() {
            lists.described.extend(sides.iter().map(|&(_, [a, b], depth)| Entry {
                ends: (a - middle, b - middle).into(),
                description: vec4(group as f32, depth, 0.0, 0.0),
                cells: grid.cells_in(Rect::from_corners(a - middle, b - middle).inflate(margin)),
            }));
        }
        let cells = lists.write(&mut frame.table, [COLUMNS, ROWS]);
        let record =
            frame.table.add([(middle, grid.area.size()).into(), grid.texel(), Vec4::X * gap]);
        frame.table.add_whole([cells, ROWS as u32, frame.maps[map].record, 0]);
        frame.maps[map].add(&Draw { record: Some(record), ..Draw::new(Job::Faces, 0..6) });
    }
}

/// Gives one owner to all the solids that share a corner with another, as tiles do. A face then runs on from
/// one into the next, and not into a body that only leans on it.
fn group_tiles(sides: &mut [(Entity, [Vec2; 2], f32)], precision: f32) {
    let (mut corners, mut tiles) = (HashMap::new(), EntityHashSet::new());
    for &(owner, [corner, _], _) in sides.iter().filter(|side| side.2 > 0.0) {
        let other =
            *corners.entry((corner / precision + 0.3).floor().as_i64vec2()).or_insert(owner);
        tiles.extend([owner, other].into_iter().filter(|_| owner != other));
    }
    sides
        .iter_mut()
        .filter(|side| tiles.contains(&side.0))
        .for_each(|side| side.0 = Entity::PLACEHOLDER);
}
