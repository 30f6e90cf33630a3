//! The sweep: from a view and the walls to the region that is seen.
//!
//! ```text
//!   cull → quick → envelope, for what is too close to call ─┐
//!                                                           ├→ fronts → fan → slivers
//!   expansion, where the walls are triangulated ────────────┘
//! ```

mod corners;
mod cracks;
mod disputes;
mod envelope;
mod expansion;
mod face;
mod fan;
mod front;
mod pair;
mod pieces;
mod predicates;
mod quick;
mod slivers;
mod soak;
mod stops;
mod wedges;

use bevy::math::Rect;
use fearless_simd::dispatch;

use self::{
    cracks::Probe,
    envelope::Envelope,
    expansion::Expansion,
    fan::Fan,
    front::{Front, Stretch},
    quick::Quick,
};
use super::{
    Filter, Owner, Region, View, WallIndex, aperture::Aperture, cull::Cull, index::WallStore,
    region::Doubt, simd::level, wall::Wall,
};

/// One bridge nearly always shuts a whole sliver. This bounds the work where many cracks line up:
/// what still leaks after so many rounds is cut off whole.
pub(super) const MAX_BRIDGING_ROUNDS: usize = 16;

/// Sweeps a [`WallIndex`], and keeps its buffers so that later sweeps allocate nothing.
///
/// ```
/// use bevy::math::prelude::*;
/// use bevy_visibility_2d::geometry::{Filter, Outline, Region, Surface, Sweeper, View, WallIndex};
///
/// let mut walls = WallIndex::default();
/// let room = Outline::polygon([vec2(0., 0.), vec2(4., 0.), vec2(4., 3.), vec2(0., 3.)]);
/// walls.edit().insert(&room, Surface::new("room"));
///
/// let (mut sweeper, mut region) = (Sweeper::default(), Region::default());
/// for eye in [vec2(1., 1.), vec2(3., 2.)] {
///     sweeper.sweep(&walls, &View::from_point(eye), Filter::default(), &mut region);
///     assert_eq!(region.area(), 12.);
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Sweeper<O> {
    aperture: Aperture<O>,
    cull: Cull<O>,
    quick: Quick,
    exact: Envelope<O>,
    expansion: Expansion,
    fronts: Vec<Front<O>>,
    fan: Fan,
    bridges: Vec<Wall<O>>,
    /// The cones that pass a crack, each with the bridge over that and its distance.
    leaks: Vec<(usize, Wall<O>, f64)>,
}

impl<O> Default for Sweeper<O> {
    fn default() -> Self {
        Self {
            aperture: Aperture::default(),
            cull: Cull::default(),
            quick: Quick::default(),
            exact: Envelope::default(),
            expansion: Expansion::default(),
            fronts: Vec::new(),
            fan: Fan::default(),
            bridges: Vec::new(),
            leaks: Vec::new(),
        }
    }
}

/// How a sweep came by its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    /// Through the triangulation.
    ShortCut,
    /// The long way, though the view is of a kind that a triangulation can serve.
    Missed,
    /// The long way, which is the only one for such a view.
    Long,
}

impl<O: Owner> Sweeper<O> {
    /// Overwrites `region` with what is seen from `view`. It is empty if the view has a
    /// [fault](View::fault).
    pub fn sweep(
        &mut self,
        walls: &WallIndex<O>,
        view: &View,
        filter: Filter<O>,
        region: &mut Region<O>,
    ) {
        self.sweep_toward(walls, view, filter, None, region);
    }

    /// The same, but if there is a `focus`, only in the directions of that box in world space.
    pub(crate) fn sweep_toward(
        &mut self,
        walls: &WallIndex<O>,
        view: &View,
        filter: Filter<O>,
        focus: Option<Rect>,
        region: &mut Region<O>,
    ) -> Route {
        region.link_to(walls);
        let walls = walls.shared();
        if !self.aim(walls, view, filter, focus, region) {
            return Route::Long;
        }
        let route = if !view.is_plain() || focus.is_some() || self.aperture.incidence.is_on_wall() {
            Route::Long
        } else if self.take_short_cut(walls, view, filter, region) {
            Route::ShortCut
        } else {
            Route::Missed
        };
        let slack = match &walls.triangulation {
            Some(triangles) if route == Route::ShortCut => triangles.slack,
            _ => {
                let survivors = self.cull.run(walls, view, &self.aperture, filter);
                let slack = survivors.slack;
                self.quick.sweep(view.eye, survivors, &mut self.exact, &mut self.fronts);
                self.spread(view, region);
                slack
            }
        };
        region.doubt =
            Doubt::new(view.eye, slack.max(self.aperture.slack), self.aperture.clearance);
        self.shut_cracks(walls, region, MAX_BRIDGING_ROUNDS);
        route
    }

    /// Starts a sweep with an empty region, and says whether anything can be seen.
    fn aim(
        &mut self,
        walls: &WallStore<O>,
        view: &View,
        filter: Filter<O>,
        focus: Option<Rect>,
        region: &mut Region<O>,
    ) -> bool {
        region.restart(view, filter);
        if view.fault().is_some() {
            return false;
        }
        self.aperture.aim(walls, view, focus, filter);
        region.stands_on_wall = !self.aperture.incidence.spokes().is_empty();
        self.aperture.windows().is_none_or(|windows| !windows.is_empty())
    }

    /// Finds the region through the triangulation, and says whether that has served. If not, the
    /// region holds rubbish.
    fn take_short_cut(
        &mut self,
        walls: &WallStore<O>,
        view: &View,
        filter: Filter<O>,
        region: &mut Region<O>,
    ) -> bool {
        let Some(triangles) = &walls.triangulation else { return false };
        let Self { expansion, fronts, .. } = self;
        if dispatch!(level(), _simd => expansion.run(triangles, walls, view, filter, fronts))
            .is_none()
        {
            return false;
        }
        self.spread(view, region);
        !triangles.may_lack_walls(
            || region.bounds(),
            |run, area| walls.admits(&walls.runs[run], filter) && region.may_touch(area),
        )
    }

    /// Starts an exact sweep with no walls but the edges of the bounds.
    fn restart_exactly(&mut self, view: &View) {
        self.exact.reset(view.eye.as_dvec2());
        for ends in view.corners().iter().flat_map(|corners| corners.array_windows()) {
            let ends = ends.map(|end| end.as_dvec2());
            self.exact.add(Stretch { ends, owner: None, slack: 0.0 });
        }
    }

    fn sweep_exactly(&mut self) {
        self.fronts.clear();
        self.exact.sweep(&mut self.fronts);
    }

    /// Writes the fronts as cones.
    fn spread(&mut self, view: &View, region: &mut Region<O>) {
        self.fan.spread(view, &mut self.fronts, self.aperture.windows(), &mut region.cones);
    }

    /// Sweeps again with bridges, for as long as sight finds cracks and `rounds` allows.
    fn shut_cracks(&mut self, walls: &WallStore<O>, region: &mut Region<O>, rounds: usize) {
        let view = *region.view();
        self.bridges.clear();
        for _ in 0..rounds {
            self.find_leaks(walls, region);
            if self.leaks.is_empty() {
                return;
            }
            self.exact.reset(view.eye.as_dvec2());
            self.fronts.iter().for_each(|front| self.exact.add(front.wall));
            for &(_, bridge, _) in &self.leaks {
                self.bridges.push(bridge);
                self.exact.add(bridge.into());
            }
            self.sweep_exactly();
            self.spread(&view, region);
        }
        self.find_leaks(walls, region);
        for &(cone, bridge, distance) in &self.leaks {
            region.cones[cone].cut_off(distance, bridge.owner, bridge.slack as f32);
        }
    }

    /// Lists the cracks that the region has slipped through, and that have no bridge yet.
    fn find_leaks(&mut self, walls: &WallStore<O>, region: &Region<O>) {
        let (eye, spokes) = (region.eye().as_dvec2(), self.aperture.incidence.spokes());
        let probe = Probe { walls, filter: region.filter(), eye, spokes, known: &self.bridges };
        self.leaks.clear();
        let test = |cone: usize, direction| {
            let reach = region.cones[cone].reach_squared().sqrt();
            let found = probe.first_bridge(direction, reach);
            self.leaks.extend(found.map(|(bridge, distance)| (cone, bridge, distance)));
        };
        dispatch!(level(), simd => slivers::find(simd, region, &self.aperture, test));
    }
}

#[cfg(test)]
impl<O: Owner> Sweeper<O> {
    /// The exact sweep alone, over every wall of `shapes`, to show that all the rest changes
    /// nothing.
    pub(super) fn sweep_slowly(
        &mut self,
        walls: &WallIndex<O>,
        shapes: u32,
        view: &View,
        rounds: usize,
        region: &mut Region<O>,
    ) {
        let walls = walls.shared();
        if self.aim(walls, view, Filter::default(), None, region) {
            let eye = view.eye.as_dvec2();
            self.restart_exactly(view);
            for wall in (0..shapes).flat_map(|shape| walls.walls_of(shape)) {
                if wall.faces(eye) && !wall.carries(eye) {
                    self.exact.add(wall.into());
                }
            }
            self.sweep_exactly();
            self.spread(view, region);
            self.shut_cracks(walls, region, rounds);
        }
    }
}
