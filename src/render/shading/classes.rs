//! Sorts the entities of a camera's picture into *classes*, by the light that they take, and gives each class
//! a map of that. `compose.wgsl` has the layout of a class's record.

use bevy::{camera::visibility::RenderLayers, ecs::system::SystemParam, prelude::*};
use smallvec::SmallVec;

use super::{
    frame::{CameraPlan, Class, Draw, Foreseen, Frame, Job, MapKind, Treatment, Uses},
    lights::{Audience, Beams, Lamps},
    plan::{Picture, SettingsItem},
    quads::Quads,
    screen::Screen,
    uprights::Uprights,
};

#[derive(SystemParam)]
pub(super) struct Classifier<'w, 's> {
    layered: Query<'w, 's, (Entity, &'static RenderLayers, &'static ViewVisibility)>,
    pub quads: Quads<'w, 's>,
    uprights: Uprights<'w, 's>,
}

/// The light that a class takes.
#[derive(Clone, PartialEq)]
enum Takes {
    Nothing,
    /// That at each entity's foot.
    Upright,
    /// That on the ground. It says which of the lights' choices of layers the class is on.
    Ground(SmallVec<[bool; 8]>),
}

impl Classifier<'_, '_> {
    pub fn plan(
        &self,
        frame: &mut Frame,
        (picture, settings): (&Picture, &SettingsItem),
        (lamps, beams): (&Lamps, &Beams),
        vision: Option<usize>,
    ) -> CameraPlan {
        let (none, layers) = (RenderLayers::none(), settings.layers.unwrap_or_default());
        let seen_only = settings.fog.map_or(&none, |fog| &fog.seen_only_layers);
        let mut choices = Vec::new();
        for chosen in beams.draws.iter().filter_map(|(_, audience)| audience.entities) {
            choices.extend((!choices.contains(&chosen)).then_some(chosen));
        }
        let takes = |layers: &RenderLayers| match settings.lighting {
            Some(lighting) if !lighting.unlit_layers.intersects(layers) => {
                Takes::Ground(choices.iter().map(|it| it.intersects(layers)).collect())
            }
            _ => Takes::Nothing,
        };
        let mut kinds = vec![takes(&default())];
        let mut class_of = |kind: Takes| {
            kinds.iter().position(|it| *it == kind).unwrap_or_else(|| {
                kinds.push(kind);
                kinds.len() - 1
            })
        };

        let mut plan = CameraPlan {
            vision,
            usual: Treatment { class: 0, is_seen_only: seen_only.intersects(&default()) },
            background: picture.background,
            foreseen: Foreseen {
                classes: settings.lighting.is_some_and(|it| {
                    it.unlit_layers != none || lamps.has_chosen_layers() || self.uprights.exist()
                }),
                seen_only: *seen_only != none,
                uprights: settings.lighting.is_some() && self.uprights.exist(),
                normals: settings.lighting.is_some() && self.quads.has_normal_maps(),
            },
            ..default()
        };
        for (entity, own, _) in
            self.layered.iter().filter(|(_, own, it)| it.get() && own.intersects(layers))
        {
            let treatment =
                Treatment { class: class_of(takes(own)), is_seen_only: own.intersects(seen_only) };
            plan.treatments.extend((treatment != plan.usual).then_some((entity, treatment)));
        }
        let ambient = settings.lighting.map_or(Vec3::ZERO, |it| it.ambient.to_linear().to_vec3());
        let (camera, mut uprights, mut normals) = (Some(picture.entity), None, None);
        if let Some(lighting) = settings.lighting {
            let is_lit = |own: &RenderLayers| {
                own.intersects(layers) && !own.intersects(&lighting.unlit_layers)
            };
            let standing = self.uprights.shown(is_lit, &self.quads);
            for member in &standing {
                let treatment =
                    Treatment { class: class_of(Takes::Upright), ..plan.treatment(member.entity) };
                plan.treatments.insert(member.entity, treatment);
            }
            if !standing.is_empty() {
                let map = *uprights.insert(frame.add_map(camera, MapKind::Light, &picture.screen));
                let light = (lamps, ambient + beams.ambient, layers);
                self.uprights.draw(frame, (map, picture), &standing, light, &self.quads);
            }
            let is_ground = |entity| !self.uprights.is_standing(entity);
            let mut mapped =
                self.quads.mapped(is_lit).filter(|entity| is_ground(*entity)).peekable();
            if mapped.peek().is_some() && !beams.draws.is_empty() {
                let sharp = Screen { is_antialiased: false, ..picture.screen };
                let map = *normals.insert(frame.add_map(camera, MapKind::Normals, &sharp));
                let draw =
                    |entity| Some((entity, self.quads.draw(frame, (map, &sharp), entity, None)?));
                plan.normals.extend(mapped.filter_map(draw));
                plan.normal_depths.extend(plan.normals.keys().map(|it| self.quads.z_of(*it)));
                plan.normal_depths.sort_by(f32::total_cmp);
            }
        }

        for (class, kind) in kinds.iter().enumerate() {
            let light = match kind {
                Takes::Nothing => None,
                Takes::Upright => uprights,
                Takes::Ground(is_on) => {
                    let is_chosen = |own: &RenderLayers| {
                        choices.iter().zip(is_on).any(|(it, is_on)| *it == own && *is_on)
                    };
                    let is_wanted =
                        |it: Audience| it.has_camera(layers) && it.entities.is_none_or(is_chosen);
                    let map =
                        beams.add_map(frame, picture, &picture.light_screen, ambient, is_wanted);
                    frame.set_input(map, normals);
                    Some(map)
                }
            };
            let screen =
                if *kind == Takes::Upright { &picture.screen } else { &picture.light_screen };
            let colors = settings.fog.map_or([Color::NONE; 2], |fog| [fog.explored, fog.unknown]);
            let [explored, unknown] = colors
                .map(|color| (color.to_linear().to_vec3() * color.alpha()).extend(color.alpha()));
            let viewport = settings.camera.physical_viewport_rect().unwrap_or_default().as_rect();
            let bands = settings.pixels.map_or(0, |pixels| pixels.bands);
            let record = frame.table.add([
                (viewport.min, viewport.max).into(),
                screen.shift.extend(screen.scale).extend(bands as f32),
                (ambient + beams.ambient).extend(screen.scale.recip().ceil()),
                explored,
                unknown,
            ]);
            frame
                .table
                .add_whole([light.is_some(), vision.is_some(), class == 0, false].map(u32::from));
            let uses = Uses { bands: bands > 0, input: vision.is_some(), ..default() };
            plan.classes.push(Class {
                light,
                draw: Draw { uses, record: Some(record), ..Draw::new(Job::Compose, 0..3) },
            });
        }
        plan
    }
}
