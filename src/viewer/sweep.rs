//! The system that sweeps viewers, in parallel.

use bevy::{
    ecs::batching::BatchingStrategy, platform::collections::HashMap, prelude::*, utils::Parallel,
};

use super::{
    Viewer, VisibleRegion,
    body::Bodies,
    hold::Holds,
    mistake::Mistake,
    region::SweepState,
    triangulation::{Demand, Policies},
};
use crate::{
    diagnostics::{SightDiagnostics, Tally},
    geometry::{Cone, Filter, Partials, Region, Sweeper, View},
    hierarchy::Hierarchy,
    occluder::{SightHeight, SpaceWalls, Walls},
    plane::SightPlane,
    space::{SightSpace, Spaces},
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
    old_partials: Partials<Entity>,
    sweeps: u32,
    demands: HashMap<SightSpace, Demand>,
}

pub(super) fn sweep_viewers(
    bodies: Bodies,
    (plane, spaces): (Res<SightPlane>, Spaces),
    holds: Holds,
    mut viewers: Query<(
        Entity,
        &Viewer,
        &GlobalTransform,
        Option<&SightHeight>,
        &mut VisibleRegion,
    )>,
    mut scratch: Local<Parallel<Scratch>>,
    mut policies: ResMut<Policies>,
    mut tally: ResMut<Tally>,
) {
    // Viewers differ a lot in cost, so each thread takes several small batches.
    let batches = BatchingStrategy::new().batches_per_thread(8).min_batch_size(4);
    viewers.par_iter_mut().batching_strategy(batches).for_each_init(
        || scratch.borrow_local_mut(),
        |scratch, (entity, viewer, transform, height, mut visible)| {
            let VisibleRegion { region, state } = visible.bypass_change_detection();
            let (view, Scratch { sweeper, ignored }) =
                (viewer.view(*plane, transform), &mut **scratch);
            let space = spaces.of(entity);
            let walls = bodies.walls.of(space);
            ignored.clone_from(&viewer.ignored);
            state.body.update(entity, space, view.eye, &bodies);
            ignored.extend(state.body.parts());
            let mut filter = Filter::from(space).with_layers(viewer.layers).with_ignored(ignored);
            if let Some(height) = height {
                filter = filter.with_heights(height.0, 0.0);
            }

            let mistake = Mistake::find(&view, bodies.relatives.is_looped(entity));
            mistake.inspect(|mistake| mistake.warn_once(entity, &mut state.warned));
            let is_blind = mistake.is_some_and(Mistake::blinds);
            let is_held = !is_blind && holds.apply_to(&walls.index, view.eye, filter);
            let was_held = core::mem::replace(&mut state.is_held, is_held);
            // What a held viewer saw in another space says nothing of this one.
            let is_changed = if is_blind || (is_held && region.filter().space() != space) {
                core::mem::take(region) != Region::default()
            } else {
                !is_held && sweeper.update(walls, view, filter, region, state)
            };
            if is_changed || is_held != was_held {
                visible.set_changed();
            }
        },
    );
    for Scratch { sweeper, .. } in scratch.iter_mut() {
        tally.add(SightDiagnostics::VIEWERS_SWEPT, core::mem::take(&mut sweeper.sweeps).into());
        sweeper.demands.drain().for_each(|(space, demand)| policies.add_demand(space, demand));
    }
}

/// Editing the walls cuts every region's link to them, though most regions are still right.
pub(super) fn end_generation(mut walls: ResMut<Walls>, regions: Query<&mut VisibleRegion>) {
    walls.next_generation();
    for mut visible in regions {
        let index = &walls.of(visible.space()).index;
        visible.bypass_change_detection().region.link_to(index);
    }
}

impl CountingSweeper {
    /// Sweeps a viewer if there is a reason to, and says whether its region has changed.
    fn update(
        &mut self,
        SpaceWalls { index, changes }: &SpaceWalls,
        view: View,
        filter: Filter<Entity>,
        region: &mut Region<Entity>,
        state: &mut SweepState,
    ) -> bool {
        let is_same_view = (&view, filter) == (region.view(), region.filter());
        if !changes.is_stale(region, &mut state.next_check, !is_same_view) {
            return false;
        }
        if is_same_view {
            // A wall has changed nearby, but perhaps not one that is seen.
            region.cones().clone_into(&mut self.old_cones);
            self.old_partials.copy(region.partials());
        }
        let route = self.sweeper.sweep_toward(index, &view, filter, None, region);
        self.demands.entry(filter.space()).or_default().note(route, region.cones().len());
        self.sweeps += 1;
        state.sweeps = state.sweeps.wrapping_add(1);
        !is_same_view || self.old_cones != region.cones() || self.old_partials != *region.partials()
    }
}
