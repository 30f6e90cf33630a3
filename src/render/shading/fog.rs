//! Writes each team's sight and memory into the frame.

use bevy::prelude::*;

use super::{
    CameraFog, VisionTexture,
    frame::{Frame, MapKind, MapTarget, Screen},
};
use crate::{
    fog::{FogMemory, FogTeam, FogViewer, TeamInSpace},
    sight::SharedSight,
    space::Spaces,
    viewer::{Fade, LitRegion},
};

/// The most lattice points of [`FogMemory`] that are uploaded along one side of a map. A camera
/// that shows more gets every second point, or every fourth and so on, about a pixel apart.
const MAX_POINTS: f32 = 2048.0;

/// The lattice points in one texel of the frame's table: one bit each, in four `u32`s.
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
            if write_memory(&mut frame, &memory, team, area).is_none() {
                frame.add_record([Vec4::ZERO; 2]);
            }
            if let Some((camera, _)) = camera {
                frame.cameras.entry(camera).or_default().vision = Some(map);
            }
        }
    }
}

/// Writes the part of a team's memory that covers `area`: its origin and spacing, its size, and
/// then its rows of bits. Returns `None` if it wrote nothing.
fn write_memory(
    frame: &mut Frame,
    memory: &FogMemory,
    team: TeamInSpace,
    area: Rect,
) -> Option<()> {
    let (explored, cell_size) = (memory.explored(team)?, memory.cell_size()?);
    let (min, max) = (memory.cell_at(area.min)?, memory.cell_at(area.max)?);
    let stride = (((max.as_vec2() - min.as_vec2()).max_element() / MAX_POINTS).ceil() as u32)
        .next_power_of_two() as i32;
    // The soft edge reads two points to each side.
    let (min, max) =
        (min.div_euclid(IVec2::splat(stride)) - 2, max.div_euclid(IVec2::splat(stride)) + 3);
    let (left, right) = (min.x.div_euclid(TEXEL), max.x.div_euclid(TEXEL));

    let pitch = cell_size * stride as f32;
    let origin = ivec2(left * TEXEL, min.y).as_vec2() * pitch;
    frame.add_record([
        vec4(origin.x, origin.y, pitch, 0.0),
        ivec2(right + 1 - left, max.y + 1 - min.y).as_vec2().extend(0.0).extend(0.0),
    ]);
    for y in min.y..=max.y {
        frame.data.extend((left..=right).map(|texel| {
            [0, 1, 2, 3].map(|part| explored.sparse_word(texel * 4 + part, y, stride))
        }));
    }
    Some(())
}
