//! Writes what a team has explored into the frame. `memory.wgsl` has the layout.

use bevy::prelude::*;

use super::frame::{Draw, Frame, Job};
use crate::fog::{BLOCK, Lattice, Layer};

/// The most cells of memory that are uploaded along one side of a map. A camera that shows more
/// gets every second cell, or every fourth and so on, about a pixel apart.
const MAX_CELLS: u32 = 2048;

/// The cells in one texel of the frame's table: one bit each, in four `u32`s.
const TEXEL: i32 = 128;

/// Writes the part of a layer of memory that is in `area`, to be drawn on a map.
pub(super) fn write_layer(
    frame: &mut Frame,
    map: usize,
    lattice: Lattice,
    layer: &Layer,
    area: Rect,
) {
    let shown = lattice.cells_in([area.min, area.max].map(|corner| corner.as_dvec2()));
    let widest = shown.max.as_i64vec2() - shown.min.as_i64vec2();
    let skip = (widest.max_element() as u32).div_ceil(MAX_CELLS).next_power_of_two().ilog2();
    // The soft edge reads one sample to each side.
    let blocks = layer.blocks_in(shown.inflate(2 << skip));
    let first_sample = |block: IVec2| (block * BLOCK + ((1 << skip) - 1)) >> skip;
    let samples = blocks
        .iter()
        .map(|(block, _)| IRect { min: first_sample(*block), max: first_sample(block + 1) });
    let Some(IRect { min, max }) = samples.filter(|it| !it.is_empty()).reduce(|a, b| a.union(b))
    else {
        return;
    };
    let min = min.with_x(min.x & -TEXEL);
    let size = ivec2((max.x - min.x + TEXEL - 1) / TEXEL, max.y - min.y);

    let pitch = lattice.pitch * f64::from(1 << skip);
    let (origin, map_record) = ((min.as_dvec2() * pitch).as_vec2(), frame.maps[map].record);
    let record = frame.table.add([origin.extend(pitch as f32).extend(0.0)]);
    frame.table.add_whole([size.x as u32, size.y as u32, map_record, 0]);
    frame.maps[map].add(&Draw { record: Some(record), ..Draw::new(Job::Memory, 0..6) });
    let start = frame.table.0.len();
    frame.table.0.resize(start + size.element_product() as usize, [0; 4]);
    let words = frame.table.0[start..].as_flattened_mut();
    for (block, rows) in blocks {
        let (first, stop) = (first_sample(block), first_sample(block + 1));
        for y in first.y..stop.y {
            let row = rows[((y << skip) & (BLOCK - 1)) as usize];
            let bits = match skip {
                0 => row,
                _ => (0..stop.x - first.x)
                    .map(|sample| (row >> (sample << skip) & 1) << sample)
                    .sum(),
            };
            let (x, halves) = (first.x - min.x, [bits as u32, (bits >> 32) as u32]);
            for (half, bits) in (0..).zip(halves).filter(|(_, bits)| *bits != 0) {
                words[((y - min.y) * size.x * 4 + x / 32 + half) as usize] |= bits << (x % 32);
            }
        }
    }
}
