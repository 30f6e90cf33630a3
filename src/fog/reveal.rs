//! Remembering a region.

use bevy::{
    math::{DAffine2, DVec2},
    prelude::*,
};

use super::{
    FogMemory,
    lattice::{Lattice, Ring, automatic_rings, chosen_ring},
    lit::Dark,
    memory::Resolution,
};
use crate::{
    geometry::{Precision, Region},
    sight::SightTeam,
};

/// A wall that is on a side of a cell, but for rounding, does not cost that cell. Cells of a size that a
/// game chose are likely to be its tiles, whose corners are rounded much more coarsely.
const AUTOMATIC: Precision = Precision { margin: 1e-6, sag: 0.125 };
const CHOSEN: Precision = Precision { margin: 1.0 / 1024.0, ..AUTOMATIC };

/// In a place too narrow for its cells, a viewer remembers what is round it on a lattice this many levels
/// finer, and out to so many of those cells.
const CLOSER_LEVELS: i8 = 3;
const CLOSER_REACH: f64 = 64.0;
const MAX_CLOSER_LOOKS: usize = 2;

impl FogMemory {
    /// Explores a region, such as one from [`LineOfSight::region`](crate::LineOfSight::region), in
    /// the space that it was swept in. Returns false if some of it was past the limits, and so was left out.
    pub fn reveal_region(&mut self, team: SightTeam, region: &Region<Entity>) -> bool {
        self.reveal_to(&[team], region, None)
    }

    pub(super) fn reveal_to(
        &mut self,
        teams: &[SightTeam],
        region: &Region<Entity>,
        dark: Option<&Dark>,
    ) -> bool {
        let (space, eye, unit) = (region.filter().space(), region.eye(), self.unit());
        let rings = match self.resolution {
            _ if region.is_empty() => return true,
            Resolution::Off => return true,
            Resolution::Automatic => automatic_rings(region),
            Resolution::Chosen(size) => [chosen_ring(size)].into_iter().collect(),
        };
        let mut is_whole = true;
        for ring in &rings {
            is_whole &= self.reveal_ring(teams, (region, dark), *ring);
        }
        let (mut lattice, reach) = rings[0];
        if self.cell_size().is_some() {
            let Rect { min, max } = region.bounds();
            is_whole &= f64::from((eye - min).max(max - eye).max_element()) <= reach;
        }

        for look in 0..=MAX_CLOSER_LOOKS {
            if teams.iter().all(|team| self.is_explored_in(space, *team, eye))
                || lattice.cell_at(eye).is_none()
            {
                break;
            }
            lattice = Lattice::new(unit, lattice.level.saturating_sub(CLOSER_LEVELS));
            // No lattice is fine enough for the tip of a field of view.
            let is_surrounded = region.neighbours().all(|(previous, _)| previous.is_some());
            if look < MAX_CLOSER_LOOKS && is_surrounded && lattice.cell_at(eye).is_some() {
                self.reveal_ring(teams, (region, dark), (lattice, CLOSER_REACH * lattice.pitch));
            } else {
                teams.iter().for_each(|team| {
                    self.teams.entry((space, *team)).or_default().add_footprint(unit, eye)
                });
            }
        }
        is_whole
    }

    fn reveal_ring(
        &mut self,
        teams: &[SightTeam],
        (region, dark): (&Region<Entity>, Option<&Dark>),
        (lattice, reach): Ring,
    ) -> bool {
        let (Rect { min, max }, eye) = (region.bounds(), region.eye().as_dvec2());
        let cells =
            lattice.cells_in([min.as_dvec2().max(eye - reach), max.as_dvec2().min(eye + reach)]);
        let precision = if self.cell_size().is_some() { CHOSEN } else { AUTOMATIC };
        let to_cells = DAffine2::from_scale(DVec2::splat(lattice.pitch.recip()));
        let mut raster = self.transient.raster.take().unwrap_or_default();
        let mut fits = lattice.cell_at(region.eye()).is_some();
        if fits {
            raster.scan(region, to_cells, cells, precision);
        }
        if let Some(dark) = dark.filter(|_| fits) {
            let layer = |team: &SightTeam| {
                self.teams.get(&(region.filter().space(), *team))?.layer(lattice.level)
            };
            let layers: Vec<_> = teams.iter().map(layer).collect();
            raster.retain(|first, cells| {
                let known =
                    layers.iter().fold(u64::MAX, |all, it| all & it.map_or(0, |it| it.word(first)));
                dark.bright_cells(lattice, first, cells & !known)
            });
        }
        for team in teams {
            fits &= self.has_room(raster.window());
            if fits {
                let explored = self.teams.entry((region.filter().space(), *team)).or_default();
                self.blocks += explored.edit(lattice.level, |layer| layer.add_raster(&raster));
            }
        }
        self.transient.raster = Some(raster);
        fits
    }
}
