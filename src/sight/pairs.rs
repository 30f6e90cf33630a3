//! Finds the targets that each viewer spots.
//!
//! A viewer that has changed looks at all the targets near its region. One that has not looks only at
//! those that have changed, so the work follows change, and each region is read from memory once.

use bevy::prelude::*;

use super::{
    detect::Judge,
    eyes::{Eye, Eyes},
    lists::differences,
    lookup::Lookup,
    marks::{Kind, Mark, Marks},
    silhouette::SecondLook,
};
use crate::viewer::VisibleRegion;

#[derive(Default)]
pub(super) struct PairSearch {
    /// Each target's place in the roster.
    all: Lookup<u32, Kind>,
    changed: Lookup<Entity, Kind>,
}

impl PairSearch {
    pub fn run(&mut self, judge: &Judge, eyes: &mut Eyes, marks: &mut Marks) {
        let has = |has_changed| {
            eyes.roster.iter().any(|it| it.role.keeps_pairs && it.has_changed == has_changed)
        };
        self.all.clear();
        self.changed.clear();
        if has(true) {
            (0..)
                .zip(marks.roster.iter())
                .for_each(|(slot, mark)| self.all.add(mark.kind(), mark.area, slot));
        }
        if has(false) {
            marks.list_changed(&mut self.changed);
        }
        if self.all.is_empty() && self.changed.is_empty() {
            return;
        }
        eyes.roster.par_batches(|batch| {
            let (mut look, mut found) = (judge.looks.borrow_local_mut(), Vec::new());
            for eye in batch.iter_mut().filter(|eye| eye.role.keeps_pairs) {
                self.update(judge, eye, marks, &mut look, &mut found);
            }
        });
        for eye in eyes.roster.iter_mut().filter(|eye| !eye.news.is_empty()) {
            let (viewer, team) = (eye.entity(), eye.role.team);
            for (target, is_seen) in eye.news.drain(..) {
                marks
                    .roster
                    .of_mut(target)
                    .into_iter()
                    .for_each(|it| it.sightings.set(viewer, team, is_seen));
            }
            eye.is_listed = false;
        }
    }

    /// Brings a viewer's list up to date, and notes what it has gained and lost. `found` is a buffer.
    fn update(
        &self,
        judge: &Judge,
        eye: &mut Eye,
        marks: &Marks,
        look: &mut SecondLook,
        found: &mut Vec<Entity>,
    ) {
        let Ok((region, listed)) = judge.viewers.get(eye.entity()) else { return };
        let mut spots = |eye: &Eye, mark: &Mark| {
            (!eye.role.is_held || listed.contains(&mark.entity))
                && judge.spots(eye, region, mark, look)
        };
        if eye.has_changed {
            found.clear();
            for_each_near(&self.all, region, |slot| {
                let mark = &marks.roster[slot as usize];
                found.extend(spots(eye, mark).then_some(mark.entity));
            });
            found.sort_unstable();
            eye.news.extend(differences(&eye.seen, found));
            eye.seen.clone_from(found);
            return;
        }
        for_each_near(&self.changed, region, |target| {
            let is_seen = marks.roster.of(target).is_some_and(|mark| spots(eye, mark));
            match (eye.seen.binary_search(&target), is_seen) {
                (Err(at), true) => eye.seen.insert(at, target),
                (Ok(at), false) => _ = eye.seen.remove(at),
                _ => return,
            }
            eye.news.push((target, is_seen));
        });
    }
}

/// Visits the targets whose boxes reach into a region's, and into its range.
fn for_each_near<T: Copy>(
    targets: &Lookup<T, Kind>,
    region: &VisibleRegion,
    mut visit: impl FnMut(T),
) {
    let (eye, range) = (region.eye(), f64::from(region.view().farthest()));
    for (reaches_past, bounds) in [(false, region.reach()), (true, region.view().reach())] {
        targets.for_each((region.space(), reaches_past), bounds, |target, area| {
            let nearest = eye.max(area.min).min(area.max).as_dvec2();
            if nearest.distance_squared(eye.as_dvec2()) <= range * range {
                visit(target);
            }
        });
    }
}
