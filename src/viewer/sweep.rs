//! The system that sweeps viewers, in parallel.

use bevy::{ecs::batching::BatchingStrategy, prelude::*, utils::Parallel};

use super::{
    Viewer, VisibleRegion,
    body::Bodies,
    hold::Holds,
    mistake::Mistake,
    triangulation::{Demand, TriangulationPolicy},
};
use crate::{
    diagnostics::{SightDiagnostics, Tally},
    geometry::{Cone, Filter, Region, Sweeper, View},
    hierarchy::Hierarchy,
    occluder::{NextCheck, Walls},
};

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Scratch {
    sweeper: CountingSweeper,
    ignored: Vec<Entity>,
}

#[derive(Default)]
struct CountingSweeper {
    sweeper: Sweeper<Entity>,
    old_cones: Vec<Cone<Entity>>,
    sweeps: u32,
    demand: Demand,
}

pub(super) fn sweep_viewers(
    walls: Res<Walls>,
    bodies: Bodies,
    holds: Holds,
    mut viewers: Query<(Entity, &Viewer, &GlobalTransform, &mut VisibleRegion)>,
    mut scratch: Local<Parallel<Scratch>>,
    mut policy: ResMut<TriangulationPolicy>,
    mut tally: ResMut<Tally>,
) {
    // Viewers differ a lot in cost, so each thread takes several small batches.
    let batches = BatchingStrategy::new().batches_per_thread(8).min_batch_size(4);
    viewers.par_iter_mut().batching_strategy(batches).for_each_init(
        || scratch.borrow_local_mut(),
        |scratch, (entity, viewer, transform, mut visible)| {
            let VisibleRegion { region, state } = visible.bypass_change_detection();
            let (view, Scratch { sweeper, ignored }) = (viewer.view(transform), &mut **scratch);
            ignored.clone_from(&viewer.ignored);
            bodies.collect(&walls.index, entity, view.eye, ignored);
            let filter = Filter::default().with_layers(viewer.layers).with_ignored(ignored);

            let mistake = Mistake::find(&view, bodies.relatives.is_looped(entity));
            mistake.inspect(|mistake| mistake.warn_once(entity, &mut state.warned));
            let is_blind = mistake.is_some_and(Mistake::blinds);
            let is_held = !is_blind && holds.apply_to(&walls.index, view.eye, filter);
            let was_held = core::mem::replace(&mut state.is_held, is_held);
            let is_changed = if is_blind {
                core::mem::take(region) != Region::default()
            } else {
                !is_held && sweeper.update(&walls, view, filter, region, &mut state.next_check)
            };
            if is_changed || is_held != was_held {
                visible.set_changed();
            }
        },
    );
    for Scratch { sweeper, .. } in scratch.iter_mut() {
        tally.add(SightDiagnostics::VIEWERS_SWEPT, core::mem::take(&mut sweeper.sweeps).into());
        policy.demand.add(core::mem::take(&mut sweeper.demand));
    }
}

/// Editing the walls cuts every region's link to them, though most regions are still right.
pub(super) fn end_generation(mut walls: ResMut<Walls>, regions: Query<&mut VisibleRegion>) {
    for mut visible in regions {
        visible.bypass_change_detection().region.link_to(&walls.index);
    }
    walls.changes.next_generation();
}

impl CountingSweeper {
    /// Sweeps a viewer if there is a reason to, and says whether its region has changed.
    fn update(
        &mut self,
        Walls { index, changes }: &Walls,
        view: View,
        filter: Filter<Entity>,
        region: &mut Region<Entity>,
        next_check: &mut NextCheck,
    ) -> bool {
        let is_same_view = (&view, filter) == (region.view(), region.filter());
        if !changes.is_stale(region, next_check, !is_same_view) {
            return false;
        }
        if is_same_view {
            // A wall has changed nearby, but perhaps not one that is seen.
            region.cones().clone_into(&mut self.old_cones);
        }
        let route = self.sweeper.sweep_toward(index, &view, filter, None, region);
        self.demand.note(route, region.cones().len());
        self.sweeps += 1;
        !is_same_view || self.old_cones != region.cones()
    }
}
