//! The time and the counts of each stage, in Bevy's diagnostics.

use bevy::{
    diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic},
    prelude::*,
};

/// The paths of the plugin's diagnostics, for Bevy's `DiagnosticsStore` and `LogDiagnosticsPlugin`.
///
/// Each is the total for one frame, however many times its stage ran in it. Times are in
/// milliseconds.
#[derive(Clone, Copy, Debug)]
pub struct SightDiagnostics;

impl SightDiagnostics {
    /// The time of [`SightSystems::Gather`](crate::SightSystems::Gather).
    pub const GATHER_TIME: DiagnosticPath = DiagnosticPath::const_new("sight/gather/time");
    /// The outlines that were put into the index, or moved in it.
    pub const OUTLINES_PLACED: DiagnosticPath = DiagnosticPath::const_new("sight/gather/outlines");
    /// The time of [`SightSystems::Sweep`](crate::SightSystems::Sweep).
    pub const SWEEP_TIME: DiagnosticPath = DiagnosticPath::const_new("sight/sweep/time");
    /// The viewers that were swept.
    pub const VIEWERS_SWEPT: DiagnosticPath = DiagnosticPath::const_new("sight/sweep/viewers");
    /// The swept viewers whose region was found by triangular expansion, through a
    /// [triangulation](crate::geometry::WallIndex::triangulate) of the walls.
    pub const SHORT_CUTS: DiagnosticPath = DiagnosticPath::const_new("sight/sweep/short_cuts");
    /// The time of [`SightSystems::Detect`](crate::SightSystems::Detect).
    pub const DETECT_TIME: DiagnosticPath = DiagnosticPath::const_new("sight/detect/time");
    /// The pairs of a viewer and a target that were looked at.
    pub const PAIRS_TESTED: DiagnosticPath = DiagnosticPath::const_new("sight/detect/pairs");
    /// The pairs of a viewer and a target that it sees.
    pub const SIGHTINGS: DiagnosticPath = DiagnosticPath::const_new("sight/detect/sightings");
    /// The time from the start of [`SightSystems::Draw`](crate::SightSystems::Draw) to its end.
    pub const DRAW_TIME: DiagnosticPath = DiagnosticPath::const_new("sight/draw/time");
    /// The cone meshes that were built, and the lights and fog viewers that were drawn.
    pub const FANS_BUILT: DiagnosticPath = DiagnosticPath::const_new("sight/draw/fans");
}

const COUNT: usize = 10;

static PATHS: [DiagnosticPath; COUNT] = [
    SightDiagnostics::GATHER_TIME,
    SightDiagnostics::OUTLINES_PLACED,
    SightDiagnostics::SWEEP_TIME,
    SightDiagnostics::VIEWERS_SWEPT,
    SightDiagnostics::SHORT_CUTS,
    SightDiagnostics::DETECT_TIME,
    SightDiagnostics::PAIRS_TESTED,
    SightDiagnostics::SIGHTINGS,
    SightDiagnostics::DRAW_TIME,
    SightDiagnostics::FANS_BUILT,
];

/// This frame's totals so far.
#[derive(Resource, Default)]
pub(crate) struct Tally([f64; COUNT]);

impl Tally {
    pub fn add(&mut self, path: DiagnosticPath, amount: f64) {
        PATHS
            .iter()
            .zip(&mut self.0)
            .filter(|(known, _)| **known == path)
            .for_each(|(_, total)| *total += amount);
    }
}

pub(crate) fn plugin(app: &mut App) {
    for path in PATHS.clone() {
        let suffix = if path.as_str().ends_with("time") { " ms" } else { "" };
        app.register_diagnostic(Diagnostic::new(path).with_suffix(suffix));
    }
    app.init_resource::<Tally>().add_systems(Last, report.ambiguous_with_all());
}

fn report(mut tally: ResMut<Tally>, mut diagnostics: Diagnostics) {
    for (path, total) in PATHS.iter().zip(core::mem::take(&mut tally.0)) {
        diagnostics.add_measurement(path, || total);
    }
}
