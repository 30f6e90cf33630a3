//! Writes each team's sight into the frame.

use core::time::Duration;

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    prelude::*,
};

use super::{
    FogTransition,
    cells::HIGHEST,
    faces::Faces,
    fans::{Fans, Source, Style},
    frame::{Draw, Frame, Job, MapKind, Uses},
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

/// A transition goes in whole steps that are this fine, since its texture would round a smaller one away.
const STEPS: f64 = 2048.0;

#[derive(SystemParam)]
pub(super) struct Fog<'w, 's> {
    /// There is none without the plugin.
    pub memory: Option<Res<'w, FogMemory>>,
    viewers: Query<
        'w,
        's,
        (&'static FogViewer, &'static FogRole, LitRegion, Option<&'static WallDepth>),
    >,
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
    depths: Vec2,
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
        let (mut depths, mut layers) = (None, u32::MAX);
        for (viewer, role, lit, wall_depth) in &self.viewers {
            if lit.seen.space() == team.0 && self.shared.is_shared(role.team, team.1) {
                // A depth goes only into the walls that end a cone, which a low one does not.
                let own = match wall_depth {
                    Some(WallDepth(depth)) => vec2(0.0, *depth),
                    None => Vec2::splat(FACE_SHARE * lit.seen.view().range),
                };
                (depths, layers) = (
                    Some(own.max(depths.unwrap_or(Vec2::ZERO))),
                    layers & lit.seen.filter().layers(),
                );
                let needs = role.needs.map_or(Vec2::ZERO, |it| vec2(it.level, it.darkvision));
                let style = Style {
                    color: Vec3::ONE,
                    fade: Fade { span: viewer.range_fade, power: 1.0, edge: viewer.edge_fade },
                    source: Source::Point(viewer.source_radius),
                    height: 0.0,
                    extras: (needs.min(Vec2::splat(HIGHEST)), Vec2::ZERO).into(),
                };
                needs_light |= fans.add(frame, &lit, areas, style).is_some() && needs.x > 0.0;
            }
        }
        let partial_walls = self.walls.of(team.0).index.shared().has_partial_walls();
        let uses = Uses { shaping: true, bands: true, partial_walls, input: false };
        Sight {
            team,
            draw: Draw { uses, ..Draw::new(Job::Sight, first..frame.indices.len() as u32) },
            depths: depths.unwrap_or(Vec2::INFINITY),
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
            sight.needs_light.then(|| beams.add_map(frame, picture, &sharp, Vec3::ZERO, |_| true));
        let transition = self.transitions.get(picture.entity).ok().copied();
        let image = picture.image.map(MapKind::Image);

        let (base, mut pitch) = (frame.add_map(camera, MapKind::Vision, screen), 0.0f32);
        for (lattice, layer) in self.memory.iter().flat_map(|memory| memory.layers(sight.team)) {
            write_layer(frame, base, lattice, layer, screen.area);
            pitch = pitch.max(lattice.pitch as f32);
        }
        frame.maps[base].add(&sight.draw);
        frame.set_input(base, level);

        let map = frame.add_map(
            camera,
            image.filter(|_| transition.is_none()).unwrap_or(MapKind::Vision),
            &sharp,
        );
        let faces = Faces { depths: sight.depths, gap: GAP_CELLS * pitch, layers: sight.layers };
        faces.draw(
            frame,
            (map, screen),
            &self.walls.of(picture.space).index,
            &mut fans.casters.lists,
        );
        frame.set_input(map, Some(base));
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
        let times = self
            .time
            .as_ref()
            .map_or([Duration::ZERO; 2], |it| [it.elapsed() - it.delta(), it.elapsed()]);
        let [up, down] = [lifting, returning].map(|whole| {
            let [before, now] = times.map(|time| (time.div_duration_f64(whole) * STEPS).floor());
            ((now - before) / STEPS).min(1.0) as f32
        });
        let remembers = self.memory.as_ref().is_some_and(|memory| memory.is_on());
        let record = frame.table.add([
            to_past.x_axis.extend(up),
            to_past.y_axis.extend(down),
            to_past.z_axis.extend(remembers.into()),
        ]);
        let mut add = |kind, job, input| {
            let map = frame.add_map(camera, kind, &sharp);
            frame.set_input(map, Some(input));
            frame.maps[map].add(&Draw { record: Some(record), ..Draw::new(job, 0..3) });
            map
        };
        let kept = add(MapKind::Kept(picture.entity), Job::Transition, map);
        image.map_or(kept, |image| add(image, Job::Copy, kept))
    }
}
