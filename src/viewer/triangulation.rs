//! When the walls are worth [triangulating](crate::geometry::WallIndex::triangulate).
//!
//! That makes many sweeps faster, but holds up one frame. So it is done only when a frame's sweeps
//! already take about a third as long as it would, and undone when it serves less than half of them. No result
//! depends on any of this.

use bevy::{platform::collections::HashMap, prelude::*, tasks::ComputeTaskPool};

use super::VisibleRegion;
use crate::{
    diagnostics::{SightDiagnostics, Tally},
    geometry::Route,
    occluder::{SpaceWalls, Walls},
    space::SightSpace,
};

/// A run with fewer cones than this takes too little time to be worth any.
const BUSY_CONES: usize = 4096;

/// Triangulating a wall takes as long as sweeping a dozen cones. So with this many cones for each
/// wall, it takes about three times as long as the run's sweeps.
const CONES_PER_WALL: usize = 4;

/// Sweeps share their time among threads, and triangulating does not. Past this many walls, which
/// take about a frame, that is counted too.
const BRIEF_WALLS: usize = 10_000;

/// The busy runs between two looks at whether it is worth it.
const RUNS_BETWEEN_LOOKS: u32 = 64;

/// A triangulation that has served this many more sweeps than it has missed has paid for itself.
const PAID: i64 = 20_000;

/// Keeping up with this many changed boxes costs as much as one missed sweep.
const CHANGES_PER_MISS: usize = 32;

/// The sweeps of one run that a triangulation did serve, or might have.
#[derive(Clone, Copy, Default)]
pub(super) struct Demand {
    served: i64,
    missed: i64,
    missed_cones: usize,
}

impl Demand {
    pub fn note(&mut self, route: Route, cones: usize) {
        match route {
            Route::Expanded => self.served += 1,
            Route::CouldExpand => {
                (self.missed, self.missed_cones) = (self.missed + 1, self.missed_cones + cones)
            }
            Route::CannotExpand => {}
        }
    }

    fn add(&mut self, other: Self) {
        self.served += other.served;
        self.missed += other.missed;
        self.missed_cones += other.missed_cones;
    }
}

/// Each space is triangulated or not by itself.
#[derive(Resource, Default)]
pub(super) struct Policies(HashMap<SightSpace, Policy>);

impl Policies {
    pub fn add_demand(&mut self, space: SightSpace, demand: Demand) {
        self.0.entry(space).or_default().demand.add(demand);
    }
}

#[derive(Default)]
struct Policy {
    demand: Demand,
    /// While there is a triangulation: the sweeps that it has served, less those that it has
    /// missed.
    credit: Option<i64>,
    /// The busy runs since the last look at whether one is worth it.
    busy_runs: u32,
    /// The busy runs to let pass before the next look, after the first.
    wait: u32,
    /// How many in a row have not paid for themselves. Each makes the next wait four times as long.
    failures: u32,
}

pub(super) fn manage_triangulation(
    mut walls: ResMut<Walls>,
    viewers: Query<&VisibleRegion, Changed<VisibleRegion>>,
    mut policies: ResMut<Policies>,
    mut tally: ResMut<Tally>,
) {
    let mut served = 0;
    for (space, walls) in walls.iter_mut() {
        if let Some(policy) = policies.0.get_mut(&space) {
            served += policy.demand.served;
            policy.apply(walls, viewers.iter().filter(|region| region.space() == space));
        }
    }
    policies.0.retain(|space, _| !walls.of(*space).index.is_empty());
    tally.add(SightDiagnostics::SHORT_CUTS, served as f64);
}

impl Policy {
    fn apply<'a>(
        &mut self,
        walls: &mut SpaceWalls,
        regions: impl Iterator<Item = &'a VisibleRegion>,
    ) {
        let Demand { served, missed, missed_cones } = core::mem::take(&mut self.demand);
        if let Some(credit) = self.credit {
            let credit = credit + served - missed - (walls.changes.len() / CHANGES_PER_MISS) as i64;
            self.credit = (credit >= 0).then_some(credit.min(PAID));
            if credit >= PAID {
                self.failures = 0;
            } else if credit < 0 {
                walls.index.triangulate(Rect::EMPTY);
                self.wait = 4u32.saturating_pow(self.failures + 1);
                self.failures += 1;
            }
        } else if missed_cones >= BUSY_CONES {
            // One busy run is not enough: it may be the only one, as when a level is lit.
            self.busy_runs += 1;
            if self.busy_runs - 1 > self.wait {
                (self.busy_runs, self.wait) = (0, RUNS_BETWEEN_LOOKS);
                if let Some(area) = worthwhile_area(walls, regions, missed_cones) {
                    walls.index.triangulate(area);
                    self.credit = Some(0);
                }
            }
        }
    }
}

/// An area whose triangulation would have served most of the cones that were missed.
fn worthwhile_area<'a>(
    walls: &SpaceWalls,
    regions: impl Iterator<Item = &'a VisibleRegion>,
    missed_cones: usize,
) -> Option<Rect> {
    let (mut area, mut cones) = (Rect::EMPTY, 0);
    for visible in regions.filter(|visible| visible.view().is_plain() && !visible.is_open()) {
        if !walls.changes.may_affect(visible) {
            (area, cones) = (area.union(visible.bounds()), cones + visible.cones().len());
        }
    }
    // With room for the viewers to roam.
    let area = area.inflate(area.size().max_element() / 8.0);
    let (alone, threads) = (
        cones / CONES_PER_WALL,
        ComputeTaskPool::try_get().map_or(1, |pool| pool.thread_num().max(1)),
    );
    let affordable = alone.min(BRIEF_WALLS).max(alone / threads);
    let is_worth_it = 2 * cones > missed_cones && !walls.index.has_more_walls(area, affordable);
    is_worth_it.then_some(area)
}
