//! When the plugin's work runs.
//!
//! Each [`Stage`] is a private schedule. So its systems exist once, with one memory of what has
//! changed, whether they are run at start-up, in the game's schedule or by a command.

use bevy::{
    diagnostic::DiagnosticPath,
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel, SingleThreadedExecutor},
    platform::time::Instant,
    prelude::*,
    transform::systems::{mark_dirty_trees, propagate_parent_transforms, sync_simple_transforms},
};

use crate::diagnostics::{SightDiagnostics, Tally};

/// The plugin's system sets, in the order that they run.
///
/// They come after `TransformSystems::Propagate`. A `Transform` that is written later than that
/// still counts, if it is before [`Gather`](Self::Gather).
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SightSystems {
    /// Reads the occluders that changed. Also runs in `PostStartup`.
    Gather,
    /// Writes each [`VisibleRegion`](crate::VisibleRegion) that may have changed.
    Sweep,
    /// Finds who sees which [`SightTarget`](crate::SightTarget), and triggers the events.
    Detect,
    /// Draws. Always in `PostUpdate`.
    Draw,
}

#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    Propagate,
    Gather,
    Sweep,
    Detect,
}

/// Triggered once [`Stage::Detect`] has ended.
#[derive(Event)]
pub(crate) struct Detected;

impl Stage {
    const ALL: [Self; 4] = [Self::Propagate, Self::Gather, Self::Sweep, Self::Detect];

    fn run(self, world: &mut World) {
        let start = Instant::now();
        if world.try_run_schedule(self).is_err() {
            return warn_once!(
                "`UpdateSight` does nothing without `VisibilityPlugin`; add that to the app."
            );
        }
        world.resource_mut::<Tally>().add(self.time_path(), start.elapsed().as_secs_f64() * 1e3);
        if self == Self::Detect {
            world.trigger(Detected);
            world.flush();
        }
    }

    fn time_path(self) -> DiagnosticPath {
        match self {
            Self::Propagate | Self::Gather => SightDiagnostics::GATHER_TIME,
            Self::Sweep => SightDiagnostics::SWEEP_TIME,
            Self::Detect => SightDiagnostics::DETECT_TIME,
        }
    }

    fn system(self) -> impl FnMut(&mut World) {
        move |world| self.run(world)
    }
}

/// A command that brings transforms, walls, regions and targets up to date at once, as a turn-based
/// game needs between moves, or a rollback after it restores state.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// fn end_turn(mut commands: Commands) {
///     commands.queue(UpdateSight);
/// }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct UpdateSight;

impl Command for UpdateSight {
    type Out = ();

    fn apply(self, world: &mut World) {
        Stage::ALL.into_iter().for_each(|stage| stage.run(world));
    }
}

pub(crate) fn build(app: &mut App, schedule: InternedScheduleLabel) {
    for stage in Stage::ALL {
        // A stage's systems run one after another anyway, and share out their own work.
        app.edit_schedule(stage, |stage| _ = stage.set_executor(SingleThreadedExecutor::new()));
    }
    app.add_systems(
        Stage::Propagate,
        (mark_dirty_trees, propagate_parent_transforms, sync_simple_transforms).chain(),
    );

    use SightSystems::*;
    let is_propagated = schedule == PostUpdate.intern();
    let gather = move |world: &mut World| {
        if !is_propagated {
            Stage::Propagate.run(world);
        }
        Stage::Gather.run(world);
    };
    // To Bevy an exclusive system is ambiguous with every other, so the order that matters is given
    // here. Physics engines move their bodies before `Propagate`, in any schedule.
    app.configure_sets(PostStartup, Gather.after(TransformSystems::Propagate))
        .add_systems(PostStartup, Stage::Gather.system().in_set(Gather).ambiguous_with_all())
        .configure_sets(
            PostUpdate,
            (TransformSystems::Propagate, Gather, Sweep, Detect, Draw).chain(),
        )
        .configure_sets(schedule, (TransformSystems::Propagate, Gather, Sweep, Detect).chain())
        .add_systems(
            schedule,
            (
                gather.in_set(Gather),
                Stage::Sweep.system().in_set(Sweep),
                Stage::Detect.system().in_set(Detect),
            )
                .ambiguous_with_all(),
        );
}
