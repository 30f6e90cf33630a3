//! Finds the cracks that a region has slipped through.
//!
//! Two walls that do not touch, but come within slack of each other, were meant to. The sweep is
//! exact, so it sees through the crack between them. Testing every pair of walls would be slow, so
//! [`slivers`] looks at the cones for signs of a crack, and [`bridges`] sends a ray down each suspect
//! to find the tiny wall that shuts it. The caller then sweeps again with those walls added.

mod bridges;
mod slivers;

use derive_where::derive_where;
use fearless_simd::dispatch;

use self::{bridges::Probe, slivers::find_slivers};
use super::aperture::Aperture;
use crate::geometry::{Owner, Region, Wall, WallStore, simd::level};

/// One bridge nearly always shuts a whole sliver. This bounds the work where many cracks line up.
pub(super) const MAX_BRIDGING_ROUNDS: usize = 16;

/// A cone that passes through a crack.
#[derive(Clone, Debug)]
pub(super) struct Leak<O> {
    /// The index of the cone, if it is a deep sliver. Any other ends on the wall that it should.
    cone: Option<usize>,
    pub bridge: Wall<O>,
    /// From the eye to the bridge.
    distance: f64,
}

impl<O: Owner> Leak<O> {
    /// Ends the whole of a deep sliver where the bridge is.
    pub fn cut_off(&self, region: &mut Region<O>) {
        let Wall { owner, slack, .. } = self.bridge;
        if let Some(cone) = self.cone {
            region.cones_mut()[cone].cut_off(self.distance, owner, slack as f32);
        }
    }
}

/// The leaks of one sweep.
#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(super) struct Cracks<O> {
    bridges: Vec<Wall<O>>,
    leaks: Vec<Leak<O>>,
}

impl<O: Owner> Cracks<O> {
    pub fn forget_bridges(&mut self) {
        self.bridges.clear();
    }

    /// The leaks of a region, but for those whose bridges an earlier call has given.
    pub fn find_leaks(
        &mut self,
        walls: &WallStore<O>,
        region: &Region<O>,
        aperture: &Aperture<O>,
    ) -> &[Leak<O>] {
        let (eye, spokes) = (region.eye().as_dvec2(), aperture.incidence.spokes());
        let probe = Probe { walls, filter: region.filter(), eye, spokes, known: &self.bridges };
        self.leaks.clear();
        let test = |cone, direction, reach| {
            let found = probe.first_bridge(direction, reach);
            self.leaks.extend(found.map(|(bridge, distance)| Leak { cone, bridge, distance }));
        };
        dispatch!(level(), simd => find_slivers(simd, region, aperture, test));
        self.bridges.extend(self.leaks.iter().map(|leak| leak.bridge));
        &self.leaks
    }
}
