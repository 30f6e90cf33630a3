//! Writes the lights into the frame.

use bevy::{camera::visibility::RenderLayers, ecs::system::SystemParam, prelude::*};

use super::{
    ShinesOn,
    fans::{Fans, Source, Style},
    frame::{Draw, Frame, Job, MapKind, Uses},
    plan::Picture,
    screen::Screen,
};
use crate::{
    light::{Lights, ShiningItem},
    space::SightSpace,
};

/// A light that has no height is this share of its range above the normal maps.
const HEIGHT_SHARE: f32 = 0.25;

/// The same in world units, if it has no range either.
const USUAL_HEIGHT: f32 = 64.0;

#[derive(SystemParam)]
pub(super) struct Lamps<'w, 's> {
    pub lights: Lights<'w, 's>,
    layers: Query<'w, 's, (Option<&'static RenderLayers>, Option<&'static ShinesOn>)>,
    choosers: Query<'w, 's, (), With<ShinesOn>>,
}

/// Whom a light is for.
#[derive(Clone, Copy)]
pub(super) struct Audience<'a> {
    cameras: Option<&'a RenderLayers>,
    pub entities: Option<&'a RenderLayers>,
    /// The sun is built for each picture, which goes by the area of its light.
    area: Option<Rect>,
}

impl Audience<'_> {
    pub fn has_camera(self, layers: &RenderLayers) -> bool {
        self.cameras.is_none_or(|own| own.intersects(layers))
    }

    pub fn has_entity(self, layers: &RenderLayers) -> bool {
        self.entities.is_none_or(|own| own.intersects(layers))
    }
}

/// The lights of one space, ready to be drawn on any of its maps.
#[derive(Default)]
pub(super) struct Beams<'a> {
    pub ambient: Vec3,
    pub draws: Vec<(Draw, Audience<'a>)>,
}

impl Lamps<'_, '_> {
    pub fn audience(&self, light: Entity) -> Audience<'_> {
        let (cameras, entities) = self.layers.get(light).unwrap_or_default();
        Audience { cameras, entities: entities.map(|it| &it.0), area: None }
    }

    pub fn has_chosen_layers(&self) -> bool {
        !self.choosers.is_empty()
    }

    /// Adds the lights of a space that any of `areas` shows.
    pub fn add_beams(
        &self,
        frame: &mut Frame,
        fans: &mut Fans,
        space: SightSpace,
        areas: &[Rect],
    ) -> Beams<'_> {
        let (sky, index) = (self.lights.skies.of(space), &self.lights.walls.of(space).index);
        let all = areas.iter().fold(Rect::EMPTY, |all, area| all.union(*area));
        let mut draws = Vec::new();
        for (_, &area) in areas.iter().enumerate().filter(|(at, area)| !areas[..*at].contains(area))
        {
            for (entity, sun) in &sky.suns {
                let audience = Audience { area: Some(area), ..self.audience(*entity) };
                draws.push((Draw::new(Job::Sun, fans.add_sun(frame, sun, index, area)), audience));
            }
        }
        // Lights that are drawn alike and in a row make one draw call.
        let mut lamps: Vec<_> = self.lights.near(space, all).collect();
        let uses = |it: &ShiningItem| Uses {
            shaping: !it.lit.seen.view().is_all_round() || it.lamp.light.falloff != 2.0,
            bands: it.lit.is_deep()
                && (it.lamp.is_soft() || it.lit.wall_fade() > 0.0 || it.lit.seen.has_shadows()),
            partial_walls: index.shared().has_partial_walls(),
            input: false,
        };
        lamps.sort_by_key(|it| {
            (it.lamp.is_soft(), uses(it), it.lamp.slide.as_ref().map(|slide| slide.id))
        });
        for it in lamps {
            let (light, slide) = (&it.lamp.light, it.lamp.slide.as_ref());
            let (job, source) = match it.lamp.is_soft() {
                true => (Job::SoftLight, Source::Disc(light.source_radius, index)),
                false => (Job::HardLight, Source::Point(0.0)),
            };
            let axes = slide.map_or(Vec4::ZERO, |slide| slide.to_image.to_cols_array().into());
            let style = Style {
                color: it.lamp.power,
                fade: light.fade(),
                source,
                height: height_of(&it),
                extras: axes,
            };
            if let Some(indices) = fans.add(frame, &it.lit, areas, style) {
                let draw = Draw {
                    uses: uses(&it),
                    images: slide.map(|slide| [slide.id; 2]),
                    ..Draw::new(job, indices)
                };
                draws.push((draw, self.audience(it.entity)));
            }
        }
        Beams { ambient: sky.ambient, draws }
    }
}

/// How high a light is above the normal maps.
pub(super) fn height_of(light: &ShiningItem) -> f32 {
    let heights =
        [light.lit.seen.filter().heights()[0], HEIGHT_SHARE * light.lit.seen.view().range];
    heights.into_iter().find(|height| height.is_normal()).unwrap_or(USUAL_HEIGHT)
}

impl Beams<'_> {
    /// Adds a map of the lights that `is_wanted` picks, with some more ambient light, and returns its index.
    pub fn add_map(
        &self,
        frame: &mut Frame,
        picture: &Picture,
        screen: &Screen,
        ambient: Vec3,
        is_wanted: impl Fn(Audience) -> bool,
    ) -> usize {
        let index = frame.add_map(picture.camera.map(|_| picture.entity), MapKind::Light, screen);
        let map = &mut frame.maps[index];
        map.clear = LinearRgba::from_vec3(self.ambient + ambient);
        self.draws
            .iter()
            .filter(|(_, audience)| {
                audience.area.is_none_or(|it| it == picture.light_screen.area)
                    && is_wanted(*audience)
            })
            .for_each(|(draw, _)| map.add(draw));
        index
    }
}
