//! The system that sweeps viewers, in parallel.

use bevy::{ecs::batching::BatchingStrategy, prelude::*, utils::Parallel};

use super::{
    Viewer, VisibleRegion,
    body::Bodies,
    region::Basis,
    short_cut::{Demand, ShortCut},
};
use crate::{
    diagnostics::{SightDiagnostics, Tally},
    geometry::{Filter, Region, Sweeper, View, ViewFault},
    occluder::Walls,
};

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Scratch {
    sweeper: Sweeper<Entity>,
    region: Region<Entity>,
    ignored: Vec<Entity>,
    sweeps: u32,
    demand: Demand,
}

pub(super) fn sweep_viewers(
    walls: Res<Walls>,
    bodies: Bodies,
    mut viewers: Query<(Entity, &Viewer, &GlobalTransform, &mut VisibleRegion)>,
    mut scratch: Local<Parallel<Scratch>>,
    mut short_cut: ResMut<ShortCut>,
    mut tally: ResMut<Tally>,
) {
    // Viewers differ a lot in cost, so each thread takes several small batches.
    let batches = BatchingStrategy::new().batches_per_thread(8).min_batch_size(4);
    viewers.par_iter_mut().batching_strategy(batches).for_each_init(
        || scratch.borrow_local_mut(),
        |scratch, (entity, viewer, transform, mut visible)| {
            let view = viewer.view(transform);
            scratch.ignored.clone_from(&viewer.ignored);
            bodies.collect(&walls.index, entity, view.eye, &mut scratch.ignored);
            if scratch.update(
                &walls,
                entity,
                view,
                viewer.layers,
                visible.bypass_change_detection(),
            ) {
                visible.basis.bounds = None;
                visible.set_changed();
            }
        },
    );
    for scratch in scratch.iter_mut() {
        tally.add(SightDiagnostics::VIEWERS_SWEPT, core::mem::take(&mut scratch.sweeps).into());
        short_cut.demand.add(core::mem::take(&mut scratch.demand));
    }
}

pub(super) fn end_round(mut walls: ResMut<Walls>) {
    walls.changes.next_round();
}

impl Scratch {
    /// Sweeps a viewer if there is a reason to, and says whether its region has changed.
    fn update(
        &mut self,
        Walls { index, changes }: &Walls,
        entity: Entity,
        view: View,
        layers: u32,
        VisibleRegion { region, basis }: &mut VisibleRegion,
    ) -> bool {
        let is_current = basis.good_for_round.replace(changes.round + 1) == Some(changes.round);
        if let Some(fault) = view.fault() {
            basis.warn_once(entity, fault);
            basis.view = view;
            return core::mem::take(region) != Region::default();
        }
        let filter = Filter::default().with_layers(layers).with_ignored(&self.ignored);
        let mut sweep = |region: &mut Region<Entity>| {
            let route = self.sweeper.sweep_toward(index, &view, filter, None, region);
            self.demand.note(route, region.cones.len());
            self.sweeps += 1;
        };
        if !is_current
            || (view, layers, &self.ignored) != (basis.view, basis.layers, &basis.ignored)
        {
            (basis.view, basis.layers) = (view, layers);
            basis.ignored.clone_from(&self.ignored);
            sweep(region);
            return true;
        }
        if changes.is_empty()
            || !changes.may_affect(region, *basis.bounds.get_or_insert_with(|| region.bounds()))
        {
            return false;
        }
        // A wall has changed nearby, but perhaps not one that is seen.
        sweep(&mut self.region);
        let differs = self.region.cones != region.cones;
        region.cones.clone_from(&self.region.cones);
        region.stands_on_wall = self.region.stands_on_wall;
        differs
    }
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
