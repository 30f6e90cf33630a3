//! The system that sweeps viewers, in parallel.

use bevy::{ecs::batching::BatchingStrategy, prelude::*, utils::Parallel};

use super::{Viewer, VisibleRegion, body::Bodies, region::Basis};
use crate::{
    diagnostics::{SightDiagnostics, Tally},
    geometry::{Filter, Region, Sweeper, ViewFault},
    occluder::Walls,
};

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Scratch {
    sweeper: Sweeper<Entity>,
    region: Region<Entity>,
    ignored: Vec<Entity>,
    sweeps: u32,
}

pub(super) fn sweep_viewers(
    walls: Res<Walls>,
    bodies: Bodies,
    mut viewers: Query<(Entity, &Viewer, &GlobalTransform, &mut VisibleRegion)>,
    mut scratch: Local<Parallel<Scratch>>,
    mut tally: ResMut<Tally>,
) {
    let Walls { index, changes } = &*walls;
    // Viewers differ a lot in cost, so each thread takes several small batches.
    let batches = BatchingStrategy::new().batches_per_thread(8).min_batch_size(4);
    viewers.par_iter_mut().batching_strategy(batches).for_each_init(
        || scratch.borrow_local_mut(),
        |scratch, (entity, viewer, transform, mut visible)| {
            let Scratch { sweeper, region: candidate, ignored, sweeps } = &mut **scratch;
            let view = viewer.view(transform);
            ignored.clone_from(&viewer.ignored);
            bodies.collect(index, entity, view.eye, ignored);
            let filter = Filter::default().with_layers(viewer.layers).with_ignored(ignored);

            let mut sweep = |region: &mut Region<Entity>| {
                sweeper.sweep(index, &view, filter, region);
                *sweeps += 1;
            };

            let VisibleRegion { region, basis } = visible.bypass_change_detection();
            let is_current = basis.good_for_round.replace(changes.round + 1) == Some(changes.round);
            let has_changed = if let Some(fault) = view.fault() {
                basis.warn_once(entity, fault);
                basis.view = view;
                core::mem::take(region) != Region::default()
            } else if !is_current
                || (&basis.view, basis.layers, &basis.ignored) != (&view, viewer.layers, &*ignored)
            {
                (basis.view, basis.layers) = (view, viewer.layers);
                basis.ignored.clone_from(ignored);
                sweep(region);
                true
            } else if !changes.is_empty()
                && changes.may_affect(region, *basis.bounds.get_or_insert_with(|| region.bounds()))
            {
                sweep(candidate);
                let differs = candidate.cones != region.cones;
                region.cones.clone_from(&candidate.cones);
                region.stands_on_wall = candidate.stands_on_wall;
                differs
            } else {
                false
            };
            if has_changed {
                basis.bounds = None;
                visible.set_changed();
            }
        },
    );
    let sweeps: u32 = scratch.iter_mut().map(|scratch| core::mem::take(&mut scratch.sweeps)).sum();
    tally.add(SightDiagnostics::VIEWERS_SWEPT, sweeps.into());
}

pub(super) fn end_round(mut walls: ResMut<Walls>) {
    walls.changes.next_round();
}

impl Basis {
    fn warn_once(&mut self, entity: Entity, fault: ViewFault) {
        let bit = 1 << fault as u8;
        if self.warned & bit == 0 {
            self.warned |= bit;
            warn!("Viewer {entity} sees nothing: {fault}.");
        }
    }
}
