//! Takes a map of sight up to the walls, and a little way into the solid ones. `faces.wgsl` has the layout.
//!
//! The memory keeps only cells that were wholly seen, so its edge stops just short of each wall. And with no
//! `WallDepth` nothing inside a wall is seen, though its art is there. This mends both in the picture alone.

use bevy::prelude::*;

use super::{
    cells::{CellGrid, Entry, Lists},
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
    pub depth: f32,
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
        let (depth, gap) =
            (self.depth.min(size * MAX_DEPTH), self.gap.min(size * MAX_GAP).max(2.0 * pixel));
        let grid =
            CellGrid { area: Rect::from_center_size(Vec2::ZERO, screen.area.size()), rows: ROWS };

        let (margin, mut sides) = (depth.max(2.0 * gap), Vec::new());
        if self.depth.max(self.gap) > pixel / 2.0 {
            let filter = Filter::default().with_layers(self.layers);
            index.for_each_side(screen.area.inflate(margin), filter, |ends, owner, is_solid| {
                sides.push((owner, ends, is_solid))
            });
        }
        sides.truncate(if sides.len() > MAX_WALLS { 0 } else { MAX_WALLS });
        sides.sort_by_key(|(owner, ..)| *owner);
        for (group, sides) in sides.chunk_by(|a, b| a.0 == b.0).enumerate() {
            lists.described.extend(sides.iter().map(|&(_, [a, b], is_solid)| Entry {
                ends: (a - middle, b - middle).into(),
                description: vec4(group as f32, is_solid.into(), 0.0, 0.0),
                cells: grid.cells_in(Rect::from_corners(a - middle, b - middle).inflate(margin)),
            }));
        }
        let cells = lists.write(&mut frame.table, ROWS);
        let record = frame.table.add([
            (middle, grid.area.size()).into(),
            grid.texel(),
            vec4(depth, gap, 0.0, 0.0),
        ]);
        frame.table.add_whole([cells, ROWS as u32, frame.maps[map].record, 0]);
        frame.maps[map].add(&Draw { record: Some(record), ..Draw::new(Job::Faces, 0..6) });
    }
}
