//! The system that writes the frame: each space's fans once, and then the maps of each picture.

use bevy::{
    camera::visibility::RenderLayers, ecs::query::QueryData, platform::time::Instant, prelude::*,
};

use super::{
    CameraFog, CameraLighting, LightPixels, VisionTexture,
    background::Backgrounds,
    classes::Classifier,
    fans::Fans,
    fog::Fog,
    frame::{Background, Frame},
    lights::{Beams, Lamps},
    screen::Screen,
};
use crate::{
    diagnostics::{SightDiagnostics, Tally},
    light::HasLightPlugin,
    sight::SightTeam,
    space::{SightSpace, Spaces},
};

#[derive(QueryData)]
pub(super) struct Settings {
    pub camera: &'static Camera,
    pub layers: Option<&'static RenderLayers>,
    pub lighting: Option<&'static CameraLighting>,
    pub pixels: Option<&'static LightPixels>,
    pub fog: Option<&'static CameraFog>,
}

/// What a camera or a [`VisionTexture`] shows.
pub(super) struct Picture<'a> {
    pub entity: Entity,
    pub space: SightSpace,
    pub screen: Screen,
    /// The same in the pixels of its light.
    pub light_screen: Screen,
    pub team: Option<SightTeam>,
    pub camera: Option<&'a SettingsItem<'a, 'a>>,
    pub background: Background,
    pub image: Option<AssetId<Image>>,
}

type Shaded = (With<Camera2d>, Or<(With<CameraLighting>, With<CameraFog>)>);

pub(super) fn write_frame(
    mut frame: ResMut<Frame>,
    cameras: Query<(Entity, Settings, &Projection, &GlobalTransform, Option<&Msaa>), Shaded>,
    textures: Query<(Entity, &VisionTexture)>,
    (lamps, mut fog, classifier): (Lamps, Fog, Classifier),
    (spaces, backgrounds, light_plugin): (Spaces, Backgrounds, Option<Res<HasLightPlugin>>),
    (mut fans, mut tally): (Local<Fans>, ResMut<Tally>),
) {
    let (start, frame, has_fog_plugin) = (Instant::now(), &mut *frame, fog.memory.is_some());
    frame.clear();
    fog.start_frame();

    let mut cameras: Vec<_> = cameras.iter().collect();
    for (_, settings, ..) in &mut cameras {
        settings.lighting = settings.lighting.filter(|_| light_plugin.is_some());
        settings.fog = settings.fog.filter(|_| has_fog_plugin);
    }
    let of_cameras =
        cameras.iter().filter_map(|(entity, settings, projection, transform, msaa)| {
            let screen = Screen::of_camera(settings.camera, projection, transform, *msaa)?;
            let scale = settings.pixels.map_or(1.0, |it| {
                it.scale / settings.camera.target_scaling_factor().unwrap_or(1.0)
            });
            let (entity, space, team) =
                (*entity, spaces.of(*entity), settings.fog.map(|fog| fog.team));
            Some(Picture {
                entity,
                space,
                screen,
                light_screen: screen.coarser(scale),
                team,
                camera: Some(settings),
                background: backgrounds.of(entity),
                image: None,
            })
        });
    let of_textures = textures.iter().filter(|_| has_fog_plugin).filter_map(|(entity, texture)| {
        let screen =
            Screen::of_area(texture.area, classifier.quads.image(texture.image.id())?.size());
        let (space, team, image) =
            (spaces.of(entity), Some(texture.team), Some(texture.image.id()));
        Some(Picture {
            entity,
            space,
            screen,
            light_screen: screen,
            team,
            camera: None,
            background: default(),
            image,
        })
    });
    let mut pictures: Vec<_> = of_cameras.chain(of_textures).collect();
    pictures.sort_by_key(|picture| (picture.space, picture.team));

    for in_space in pictures.chunk_by(|a, b| a.space == b.space) {
        let space = in_space[0].space;
        let mut sights = Vec::new();
        for of_team in in_space.chunk_by(|a, b| a.team == b.team) {
            let areas: Vec<_> = of_team.iter().map(|picture| picture.screen.area).collect();
            sights.extend(
                of_team[0].team.map(|team| fog.add_sight(frame, &mut fans, (space, team), &areas)),
            );
        }
        let sight_of =
            |picture: &Picture| sights.iter().find(|sight| Some(sight.team.1) == picture.team);
        let lit = in_space.iter().filter(|picture| {
            picture.camera.is_some_and(|it| it.lighting.is_some())
                || sight_of(picture).is_some_and(|it| it.needs_light)
        });
        let areas: Vec<_> = lit.map(|picture| picture.light_screen.area).collect();
        let beams = if areas.is_empty() {
            Beams::default()
        } else {
            lamps.add_beams(frame, &mut fans, space, &areas)
        };

        for picture in in_space {
            let vision = sight_of(picture)
                .map(|sight| fog.add_maps(frame, picture, (sight, &beams), &mut fans));
            if let Some(settings) = picture.camera {
                let plan = classifier.plan(frame, (picture, settings), (&lamps, &beams), vision);
                frame.cameras.insert(picture.entity, plan);
            }
        }
    }
    tally.add(SightDiagnostics::FANS_BUILT, core::mem::take(&mut fans.count).into());
    tally.add(SightDiagnostics::DRAW_TIME, start.elapsed().as_secs_f64() * 1e3);
}
