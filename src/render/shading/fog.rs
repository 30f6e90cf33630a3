//! Writes each team's sight into the frame.

use core::time::Duration;

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    prelude::*,
};

use super::{
    FogTransition,
    faces::Faces,
    fans::{Fans, Source, Style},
    frame::{Draw, Frame, Job, MapKind},
    lights::Beams,
    memory::write_layer,
    plan::Picture,
    screen::Screen,
};
use crate::{
    fog::{FogMemory, FogRole, FogViewer, TeamInSpace},
    occluder::Walls,
    sight::SharedSight,
    viewer::{Fade, LitRegion, WallDepth},
};

/// For a viewer with no [`WallDepth`], walls show to this share of its range.
const FACE_SHARE: f32 = 1.0 / 25.0;

/// The drawn edge of the memory may stop this many cells short of a wall.
const GAP_CELLS: f32 = 2.5;

#[derive(SystemParam)]
pub(super) struct Fog<'w, 's> {
    /// There is none without the plugin.
    pub memory: Option<Res<'w, FogMemory>>,
    viewers: Query<'w, 's, (&'static FogViewer, &'static FogRole, LitRegion, Has<WallDepth>)>,
    walls: Res<'w, Walls>,
    shared: Res<'w, SharedSight>,
    transitions: Query<'w, 's, &'static FogTransition>,
    time: Option<Res<'w, Time>>,
    /// What each picture with a transition showed in the last frame, and in this one.
    shown: Local<'s, [EntityHashMap<(TeamInSpace, Screen)>; 2]>,
}

/// The fans of one team.
pub(super) struct Sight {
    pub team: TeamInSpace,
    draw: Draw,
    pub needs_light: bool,
    /// How far the faces of walls show, and the layers of those that do.
    depth: f32,
    layers: u32,
}

impl Fog<'_, '_> {
    pub fn start_frame(&mut self) {
        self.shown.swap(0, 1);
        self.shown[1].clear();
    }

    /// Adds the fans of a team that any of `areas` shows.
    pub fn add_sight(
        &self,
        frame: &mut Frame,
        fans: &mut Fans,
        team: TeamInSpace,
        areas: &[Rect],
    ) -> Sight {
        let (first, mut needs_light) = (frame.indices.len() as u32, false);
        let (mut depth, mut layers) = (None, u32::MAX);
        for (viewer, role, lit, has_depth) in &self.viewers {
            if lit.seen.space() == team.0 && self.shared.is_shared(role.team, team.1) {
                let own = if has_depth { 0.0 } else { FACE_SHARE * lit.seen.view().range };
                (depth, layers) =
                    (Some(own.max(depth.unwrap_or(0.0))), layers & lit.seen.filter().layers());
                let needs = role.needs.map_or(Vec2::ZERO, |it| vec2(it.level, it.darkvision));
                let style = Style {
                    color: Vec3::ONE,
                    fade: Fade { span: viewer.range_fade, power: 1.0, edge: viewer.edge_fade },
                    source: Source::Point(viewer.source_radius),
                    extras: (0.0, (needs.min(Vec2::splat(1e30)), Vec2::ZERO).into()),
                };
                needs_light |= fans.add(frame, &lit, areas, style).is_some() && needs.x > 0.0;
            }
        }
        Sight {
            team,
            draw: Draw::new(Job::Sight, first..frame.indices.len() as u32),
            depth: depth.unwrap_or(f32::INFINITY),
            layers,
            needs_light,
        }
    }

    /// Adds the maps that show a team's sight in a picture, and returns the last.
    pub fn add_maps(
        &mut self,
        frame: &mut Frame,
        picture: &Picture,
        (sight, beams): (&Sight, &Beams),
        fans: &mut Fans,
    ) -> usize {
        let (screen, camera) = (&picture.screen, picture.camera.map(|_| picture.entity));
        let sharp = Screen { is_antialiased: false, ..*screen };
        let level =
            sight.needs_light.then(|| beams.add_map(frame, camera, &sharp, Vec3::ZERO, |_| true));
        let transition = self.transitions.get(picture.entity).ok().copied();
        let image = picture.image.map(MapKind::Image);

        let (base, mut pitch) = (frame.add_map(camera, MapKind::Vision, screen), 0.0f32);
        for (lattice, layer) in self.memory.iter().flat_map(|memory| memory.layers(sight.team)) {
            write_layer(frame, base, lattice, layer, screen.area);
            pitch = pitch.max(lattice.pitch as f32);
        }
        frame.maps[base].add(&sight.draw);
        frame.maps[base].input = level;

        let map = frame.add_map(
            camera,
            image.filter(|_| transition.is_none()).unwrap_or(MapKind::Vision),
            &sharp,
        );
        let faces = Faces { depth: sight.depth, gap: GAP_CELLS * pitch, layers: sight.layers };
        faces.draw(
            frame,
            (map, screen),
            &self.walls.of(picture.space).index,
            &mut fans.casters.lists,
        );
        frame.maps[map].input = Some(base);
        let Some(FogTransition { lifting, returning }) = transition else { return map };

        self.shown[1].insert(picture.entity, (sight.team, *screen));
        let before = self.shown[0]
            .get(&picture.entity)
            .filter(|it| (it.0, it.1.size) == (sight.team, screen.size));
        // With no past, every pixel is put outside it.
        let to_past = before.map_or(
            Mat3::from_cols(Vec3::ZERO, Vec3::ZERO, vec3(-1.0, -1.0, 1.0)),
            |(_, past)| {
                (past.whole_pixel_from_ground() * screen.whole_pixel_from_ground().inverse())
                    .as_mat3()
            },
        );
        let elapsed = self.time.as_ref().map_or(0.0, |time| time.delta_secs());
        let [up, down] =
            [lifting, returning].map(|it: Duration| (elapsed / it.as_secs_f32()).min(1.0));
        let record = frame.table.add([
            to_past.x_axis.extend(up),
            to_past.y_axis.extend(down),
            to_past.z_axis.extend(0.0),
        ]);
        let mut add = |kind, job, input| {
            let map = frame.add_map(camera, kind, &sharp);
            frame.maps[map].input = Some(input);
            frame.maps[map].add(&Draw { record: Some(record), ..Draw::new(job, 0..3) });
            map
        };
        let kept = add(MapKind::Kept(picture.entity), Job::Transition, map);
        image.map_or(kept, |image| add(image, Job::Copy, kept))
    }
}
