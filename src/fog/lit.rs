//! Fog that lifts only where there is light.

use bevy::{math::DVec2, prelude::*};

use super::{FogViewer, lattice::Lattice};
use crate::{
    geometry::bits_of,
    light::{Darkvision, Lights, NeedsLight, ShiningItem},
    space::SightSpace,
    viewer::LitRegionItem,
};

/// Makes a [`FogViewer`] see and explore only what is as bright as its [`NeedsLight`], or within its
/// [`Darkvision`]. It needs the [`SightLightPlugin`](crate::SightLightPlugin).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// # fn setup(mut commands: Commands) {
/// commands.spawn((FogNeedsLight, Viewer::default().with_range(900.), Darkvision(60.)));
/// # }
/// ```
///
/// Without a `NeedsLight` of your own, it needs a level of 0.02. A wall shows only as far in as it is lit.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(FogViewer, NeedsLight = NeedsLight(0.02))]
#[type_path = "bevy_visibility_2d"]
pub struct FogNeedsLight;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Needs {
    pub level: f32,
    pub darkvision: f32,
}

impl From<(&NeedsLight, Option<&Darkvision>)> for Needs {
    fn from((needs, darkvision): (&NeedsLight, Option<&Darkvision>)) -> Self {
        Self { level: needs.0.max(0.0), darkvision: darkvision.map_or(0.0, |it| it.0.max(0.0)) }
    }
}

impl Needs {
    pub(super) fn are_met(
        self,
        eye: Vec2,
        point: Vec2,
        light: impl FnOnce() -> LinearRgba,
    ) -> bool {
        eye.distance(point) <= self.darkvision || light().luminance() >= self.level
    }
}

/// Tells which cells are too dark for one viewer.
pub(super) struct Dark<'a, 'w, 's> {
    needs: Needs,
    lights: &'a Lights<'w, 's>,
    lamps: Vec<ShiningItem<'a, 'a>>,
    space: SightSpace,
    eye: Vec2,
}

impl<'a, 'w, 's> Dark<'a, 'w, 's> {
    pub fn new(needs: Needs, lights: &'a Lights<'w, 's>, lit: &LitRegionItem) -> Self {
        let (space, eye) = (lit.seen.space(), lit.seen.eye());
        Self { needs, lights, lamps: lights.near(space, lit.reach()).collect(), space, eye }
    }

    pub fn lamp_count(&self) -> usize {
        self.lamps.len()
    }

    /// Whether there may be more light than in the last run.
    pub fn is_changed(&self) -> bool {
        let Lights { skies, walls, .. } = self.lights;
        skies.is_changed()
            || (!skies.of(self.space).suns.is_empty() && walls.of(self.space).changes.were_any())
            || self.lamps.iter().any(|it| it.lamp.is_changed() || it.lit.is_changed())
    }

    /// Those of a word's cells whose middles it sees. `first` is the cell of the lowest bit.
    pub fn bright_cells(&self, lattice: Lattice, first: IVec2, cells: u64) -> u64 {
        let middle =
            |bit: u32| (first.as_dvec2() + DVec2::new(f64::from(bit) + 0.5, 0.5)) * lattice.pitch;
        let within = |eye: Vec2, range: f32| {
            let offset = (eye.as_dvec2() - middle(0)) / lattice.pitch;
            let radius = f64::from(range) / lattice.pitch;
            let half = (radius * radius - offset.y * offset.y).sqrt();
            let from = |bit: f64| u64::MAX.checked_shl(bit as u32).unwrap_or(0);
            from(offset.x - half) & !from(offset.x + half + 1.0)
        };
        let sky = self.lights.skies.of(self.space);
        let brightest =
            sky.suns.iter().fold(sky.ambient, |sum, (_, sun)| sum + sun.power().max(Vec3::ZERO));
        let is_day = LinearRgba::from_vec3(brightest).luminance() >= self.needs.level;
        let ranges =
            self.lamps.iter().map(|it| within(it.lit.seen.eye(), it.lit.seen.view().range));
        let near = ranges.fold(within(self.eye, self.needs.darkvision), |all, it| all | it);
        let is_seen = |bit: &u32| {
            let point = middle(*bit).as_vec2();
            self.needs
                .are_met(self.eye, point, || self.lights.color_from(&self.lamps, self.space, point))
        };
        bits_of(if is_day { cells } else { cells & near }).filter(is_seen).map(|bit| 1 << bit).sum()
    }
}
