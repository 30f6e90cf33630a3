//! Writes each team's sight and memory into the frame.

use bevy::prelude::*;

use super::{
    CameraFog, VisionTexture,
    frame::{Frame, MapKind, MapTarget, Screen},
};
use crate::{
    fog::{BLOCK, FogMemory, FogTeam, FogViewer, Lattice, Layer},
    sight::SharedSight,
    space::Spaces,
    viewer::{Fade, LitRegion},
};

/// The most cells of [`FogMemory`] that are uploaded along one side of a map. A camera that shows more
/// gets every second cell, or every fourth and so on, about a pixel apart.
const MAX_CELLS: u32 = 2048;

/// The cells in one texel of the frame's table: one bit each, in four `u32`s.
const TEXEL: i32 = 128;

pub(super) fn write_fog(
    mut frame: ResMut<Frame>,
    memory: Res<FogMemory>,
    cameras: Query<(Entity, &CameraFog, &Camera, &Projection, &GlobalTransform, Option<&Msaa>)>,
    textures: Query<(Entity, &VisionTexture)>,
    spaces: Spaces,
    viewers: Query<(&FogViewer, &FogTeam, LitRegion)>,
    shared: Res<SharedSight>,
) {
    let of_cameras =
        cameras.iter().filter_map(|(entity, fog, camera, projection, transform, msaa)| {
            Some((
                (spaces.of(entity), fog.team),
                Screen::of(camera, projection, transform, msaa)?,
                Some((entity, fog)),
            ))
        });
    let of_textures = textures.iter().map(|(entity, &VisionTexture { team, area, ref image })| {
        let team = (spaces.of(entity), team);
        let clip_from_world =
            Mat4::orthographic_rh(area.min.x, area.max.x, area.min.y, area.max.y, -1.0, 1.0);
        (team, Screen { area, clip_from_world, target: MapTarget::Image(image.id()) }, None)
    });
    let mut wanted: Vec<_> = of_cameras.chain(of_textures).collect();

    while let Some(&(team, ..)) = wanted.first() {
        let screens: Vec<_> = wanted.extract_if(.., |wanted| wanted.0 == team).collect();
        let areas: Vec<_> = screens.iter().map(|(_, screen, _)| screen.area).collect();
        let first = frame.indices.len() as u32;
        for (viewer, _, lit) in viewers
            .iter()
            .filter(|(_, it, lit)| lit.seen.space() == team.0 && shared.is_shared(it.0, team.1))
        {
            let fade = Fade { span: viewer.range_fade, power: 1.0, edge: viewer.edge_fade };
            frame.add_fan(&lit, &areas, Vec3::ONE, fade, viewer.source_radius);
        }
        let indices = first..frame.indices.len() as u32;

        for (_, screen, camera) in screens {
            let premultiplied =
                |color: Color| (color.to_linear().to_vec3() * color.alpha()).extend(color.alpha());
            let colors = camera
                .map_or([Vec4::ZERO; 2], |(_, fog)| [fog.explored, fog.unknown].map(premultiplied));
            let area = screen.area;
            let map = frame.add_map(MapKind::Vision, screen, indices.clone(), colors);
            for (lattice, layer) in memory.layers(team) {
                write_layer(&mut frame, map, lattice, layer, area);
            }
            if let Some((camera, _)) = camera {
                frame.cameras.entry(camera).or_default().vision = Some(map);
            }
        }
    }
}

/// Writes the part of a layer of memory that is in `area`, to be drawn on a map.
fn write_layer(frame: &mut Frame, map: usize, lattice: Lattice, layer: &Layer, area: Rect) {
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
    let record = frame.add_record([
        origin.extend(pitch as f32).extend(map_record as f32),
        size.as_vec2().extend(0.0).extend(0.0),
    ]);
    frame.maps[map].memories.push(record);
    let start = frame.data.len();
    frame.data.resize(start + size.element_product() as usize, [0; 4]);
    let words = frame.data[start..].as_flattened_mut();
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
