//! Finds which teams see each target, among the viewers that keep no pairs.
//!
//! One viewer of a team is enough: its *witness*. That is asked first in the next run, and mostly still
//! sees the target, so a fight costs about one test for each target and team, and not for each pair.

use bevy::prelude::*;

use super::{
    SightTeam,
    detect::Judge,
    eyes::{Eye, Eyes},
    lookup::Lookup,
    marks::{Mark, Marks, Sightings},
    silhouette::SecondLook,
};
use crate::{space::SightSpace, viewer::VisibleRegion};

#[derive(Default)]
pub(super) struct WitnessSearch {
    /// Each viewer's place in the roster, by its space and team.
    all: Lookup<u32, (SightSpace, SightTeam)>,
    changed: Lookup<u32, (SightSpace, SightTeam)>,
}

impl WitnessSearch {
    pub fn run(&mut self, judge: &Judge, eyes: &Eyes, marks: &mut Marks) {
        let mut candidates = eyes.roster.iter().filter(|eye| !eye.role.keeps_pairs);
        let is_due = eyes.has_lost_witnesses
            || candidates.any(|eye| eye.has_changed || !marks.departures.is_empty());
        if !is_due {
            return;
        }
        self.all.clear();
        self.changed.clear();
        let mut regions = Vec::with_capacity(eyes.roster.len());
        for (slot, eye) in (0..).zip(eyes.roster.iter()) {
            let region =
                (!eye.role.keeps_pairs).then(|| judge.viewers.get(eye.entity()).ok()).flatten();
            regions.push(region.map(|(region, _)| region));
            if let Some(((region, _), team)) = region.zip(eye.role.team) {
                // The box of its range takes no work to find, unlike that of its region.
                let is_limited = region.view().range.is_finite() || marks.reaches_past();
                let area = if is_limited { region.view().reach() } else { region.reach() };
                self.all.add((eye.role.space, team), area, slot);
                if eye.has_changed {
                    self.changed.add((eye.role.space, team), area, slot);
                }
            }
        }
        let court = Court { search: self, judge, eyes, regions };
        marks.roster.par_batches(|batch| {
            let mut look = judge.looks.borrow_local_mut();
            batch.iter_mut().for_each(|mark| court.update(mark, &mut look));
        });
    }
}

struct Court<'a, 'j, 'w, 's> {
    search: &'a WitnessSearch,
    judge: &'a Judge<'j, 'w, 's>,
    eyes: &'a Eyes,
    /// In the order of the roster.
    regions: Vec<Option<&'a VisibleRegion>>,
}

impl Court<'_, '_, '_, '_> {
    fn update(&self, mark: &mut Mark, look: &mut SecondLook) {
        let old = core::mem::take(&mut mark.sightings.witnesses);
        let in_space = (mark.space, SightTeam(0))..=(mark.space, SightTeam(u32::MAX));
        for (&(_, team), _) in self.search.all.0.range(in_space) {
            let last = old.iter().find(|(it, _)| *it == team).map(|(_, witness)| *witness);
            let witness = self.find(team, mark, last, look);
            mark.sightings.witnesses.extend(witness.map(|witness| (team, witness)));
        }
        let Sightings { witnesses, is_listed, .. } = &mut mark.sightings;
        is_listed[1] &= witnesses.iter().map(|it| it.0).eq(old.iter().map(|it| it.0));
    }

    /// A viewer of a team that sees a target, given the one that `last` did.
    fn find(
        &self,
        team: SightTeam,
        mark: &Mark,
        last: Option<Entity>,
        look: &mut SecondLook,
    ) -> Option<Entity> {
        let mut spots = |eye: &Eye, slot: usize| {
            // A viewer that is held can only stay the witness, and only of what its team is listed as seeing.
            let is_listed =
                || self.judge.teams.get(mark.entity).is_ok_and(|teams| teams.contains(&team));
            (!eye.role.is_held || (last == Some(eye.entity()) && is_listed()))
                && self.regions[slot]
                    .is_some_and(|region| self.judge.spots(eye, region, mark, look))
        };
        if let Some(slot) = last.and_then(|last| self.eyes.roster.slot_of(last)) {
            let eye = &self.eyes.roster[slot];
            let is_as_before = !eye.has_changed && !mark.has_changed;
            if eye.role.team == Some(team)
                && !eye.role.keeps_pairs
                && (is_as_before || spots(eye, slot))
            {
                return last;
            }
        }
        // If nobody saw it and it is as it was, only those who have changed can see it now.
        let candidates = if last.is_none() && !mark.has_changed {
            &self.search.changed
        } else {
            &self.search.all
        };
        let mut found = None;
        candidates.any((mark.space, team), mark.area, |slot, _| {
            let eye = &self.eyes.roster[slot as usize];
            found = spots(eye, slot as usize).then(|| eye.entity());
            found.is_some()
        });
        found
    }
}
