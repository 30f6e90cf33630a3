//! The exact sweep over every wall, with which the tests show that the accelerations change nothing.

use super::{Sweeper, aperture::Half, cracks::MAX_BRIDGING_ROUNDS, front::SweptWall};
use crate::geometry::{Filter, Owner, Region, View, WallIndex};

impl<O: Owner> Sweeper<O> {
    /// `shapes` is how many the index has. It allows `rounds` of bridges, or as many as usual.
    pub(in crate::geometry) fn sweep_slowly(
        &mut self,
        walls: &WallIndex<O>,
        shapes: u32,
        view: &View,
        rounds: Option<usize>,
        region: &mut Region<O>,
    ) {
        let (walls, eye) = (walls.shared(), view.eye.as_dvec2());
        region.restart(view, Filter::default());
        if self.aim(walls, Half::Ahead, None, region) {
            let all = (0..shapes).flat_map(|shape| walls.walls_of(shape));
            let blocking = all.filter(|wall| wall.faces(eye) && !wall.is_incident_to(eye));
            self.fronts.clear();
            let corners = view.corners();
            let edges = corners.iter().flat_map(|corners| corners.array_windows());
            let bounds =
                edges.map(|ends| SweptWall { ends: ends.map(Into::into), owner: None, slack: 0.0 });
            let swept = bounds.chain(blocking.map(SweptWall::from));
            self.exact.load(view.eye, swept).sweep(&mut self.fronts);
            self.fan.spread(view, &mut self.fronts, self.aperture.windows(), region.cones_mut());
            self.shut_cracks(walls, region, rounds.unwrap_or(MAX_BRIDGING_ROUNDS));
        }
    }
}
