//! The sweep: from an eye and the walls to the region that the eye sees, its *visibility polygon*.
//!
//! # The method
//!
//! Turn a ray once round the eye, and keep track of the nearest wall that it meets. That can change
//! only where a wall starts or ends, or where two walls cross, so the ray jumps from one such
//! *event* to the next. Each part of a wall that is nearest is a *front*, and the triangle between
//! it and the eye is a *cone* of the region. Where no wall is met, a cone ends in an arc at the view's
//! range, or is *open* and never ends.
//!
//! ```text
//!     a━━━━━━┯┄┄┄┄b     The ray turns counter-clockwise, and its events are d, b, c and a.
//!       ╲    │          There are two fronts: all of wall cd, and then the part of wall ab
//!        ╲  c┝━━━d      that cd does not hide. Each makes one cone with the eye.
//!         ╲  │  ╱
//!          ╲ │ ╱
//!           eye
//! ```
//!
//! With the eye as the origin, a wall lies on the line `l · p = 1`, or `(lx, ly, -1)` in homogeneous
//! coordinates. Along a direction `d` it is `1 / (l · d)` away, so `l · d` is its *inverse depth*,
//! and the front is the wall with the largest. One wall overtakes another at the cross product of
//! their two lines, which the [intersector](super::homogeneous) gives. So walls may cross freely.
//!
//! # The stages
//!
//! [`exact`] is all of that method, and can be read alone. Two routes find the same fronts sooner:
//! triangular expansion, and a cull followed by an `f32` filter. [`Sweeper::find_cones`] tries the
//! first, and drops its result if a wall that it does not know of may be in view. No result depends
//! on the route.
//!
//! ```text
//!              ┌→ expansion, if it can ───────────────────────┐
//!   aperture ──┤                                              ├→ fan → cracks → region
//!              └→ cull → f32_filter → exact, for what is left ┘
//! ```
//!
//! Either of [`expansion`] and [`f32_filter`] may give up: the first hands over to the cull, and the
//! second to the exact sweep. If [`cracks`] finds a leak, it adds a wall, and `exact` and `fan` run again.
//!
//! | Stage | Gives | Arithmetic |
//! |---|---|---|
//! | [`aperture`] | The directions that are open before any wall is met | `f64` |
//! | [`cull`] | The few walls that may be seen | `f32`, erring toward keeping a wall |
//! | [`f32_filter`] | The fronts, wherever the nearest wall is clear | `f32` with a margin |
//! | [`exact`] | The fronts | Exact signs |
//! | [`expansion`] | The fronts, through a triangulation | `f64`; it gives up when in doubt |
//! | [`fan`] | The cones: the fronts cut to the range and the aperture, with arcs between | `f64` |
//! | [`cracks`] | The same, less any sliver that slips between walls that were meant to touch | `f64` |
//!
//! Walls that only [partly block](super::partial) are not swept, but listed beside the cones. Whether one *point* is seen is a question for the
//! [region](super::region), which passes near ties on to [`line`](super::line).
//!
//! # Words
//!
//! | Word | Meaning |
//! |---|---|
//! | Wall, run, shape | One segment; up to seven of them end to end, a leaf of the BVH; all the walls of one outline |
//! | Filter | The caller's choice of which walls block. The `f32` filter is another thing: a floating-point filter. |
//! | Bounds | A box that the view may have. Its four edges are swept as walls with no owner. |
//! | [Pseudo-angle](super::angle) | A cheap stand-in for an angle, from 0 to 4 over a turn. It starts and ends at +X, the *branch cut*. |
//! | `Step`, `Tick`, `Bins` | Pseudo-angles as whole numbers: 2³⁰ steps to the turn, for cones and expansion; 2²⁴ ticks, for the `f32` stages; a range of the cull's 512 bins |
//! | Inverse line | The `l` of a wall's line `l · p = 1` |
//! | Event, interval | A direction at which the front may change; the directions between two neighbouring events |
//! | Span | The part of one wall between two events |
//! | [Slack](super::slack), bridge | How far rounding may have moved a wall; a tiny wall that shuts a gap no wider than that |
//! | [Incident](super::incidence) | Said of a filled shape's edge that the eye is on, to within the slack. It is not swept. A thin wall is never incident. |
//! | Spoke | The segment from the eye to an end of an incident edge. The directions between two spokes are solid or open. A one-way edge that lets sight in has none. |
//!
//! # Papers
//!
//! - The angular sweep: T. Asano, *An efficient algorithm for finding the visibility polygon for a
//!   polygonal region with holes*, 1985.
//! - Merging lower envelopes: J. Hershberger, *Finding the upper envelope of n line segments in
//!   O(n log n) time*, 1989.
//! - Exact signs: J. R. Shewchuk, *Adaptive precision floating-point arithmetic and fast robust
//!   geometric predicates*, 1997.
//! - Floating-point filters: S. Fortune and C. J. Van Wyk, *Efficient exact arithmetic for
//!   computational geometry*, 1993.
//! - Occlusion culling: N. Greene, M. Kass and G. Miller, *Hierarchical Z-buffer visibility*, 1993.
//! - Triangular expansion: F. Bungiu, M. Hemmer, J. Hershberger, K. Huang and A. Kröller,
//!   *Efficient computation of visibility polygons*, 2014.

mod aperture;
mod cracks;
mod cull;
mod exact;
mod expansion;
mod f32_filter;
mod fan;
mod front;
#[cfg(test)]
mod unaccelerated;

use bevy::math::Rect;
use derive_where::derive_where;

use self::{
    aperture::{Aperture, Half},
    cracks::{Cracks, MAX_BRIDGING_ROUNDS},
    cull::Cull,
    exact::ExactSweep,
    expansion::Expansion,
    f32_filter::F32Filter,
    fan::Fan,
    front::Front,
};
use super::{Filter, Owner, Region, View, WallIndex, WallStore, region::Doubt};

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
#[derive_where(Default)]
pub struct Sweeper<O> {
    aperture: Aperture<O>,
    cull: Cull<O>,
    f32_filter: F32Filter,
    exact: ExactSweep<O>,
    expansion: Expansion,
    fronts: Vec<Front<O>>,
    fan: Fan,
    cracks: Cracks<O>,
    /// What a view with a near range sees outside its field of view.
    behind: Region<O>,
}

/// How a sweep came by its fronts. The plugin counts these to decide when to triangulate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    /// By triangular expansion.
    Expanded,
    /// By the cull, though this kind of view allows expansion: there was no triangulation, or it was
    /// out of date, or expansion gave up.
    CouldExpand,
    /// No triangulation could have served: the view is of a kind that needs the cull, or is empty.
    CannotExpand,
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
        let route = self.sweep_half(walls, view, Half::Ahead, filter, focus, region);
        if let Some(range) = view.range_behind().filter(|_| view.fault().is_none()) {
            let mut behind = core::mem::take(&mut self.behind);
            self.sweep_half(
                walls,
                &View { range, ..*view },
                Half::Behind,
                filter,
                focus,
                &mut behind,
            );
            region.absorb(&behind);
            self.behind = behind;
        }
        region.find_shadows(walls.shared());
        route
    }

    fn sweep_half(
        &mut self,
        walls: &WallIndex<O>,
        view: &View,
        half: Half,
        filter: Filter<O>,
        focus: Option<Rect>,
        region: &mut Region<O>,
    ) -> Route {
        region.restart(view, filter);
        region.link_to(walls);
        let walls = walls.shared();
        if !self.aim(walls, half, focus, region) {
            return Route::CannotExpand;
        }
        let (route, slack) = self.find_cones(walls, view, filter, region);
        // What `Region::contains` needs in order to know a near tie when it meets one.
        region.doubt =
            Doubt::new(view.eye, slack.max(self.aperture.slack), self.aperture.clearance);
        self.shut_cracks(walls, region, MAX_BRIDGING_ROUNDS);
        debug_assert!(
            region.cones().array_windows().all(|[a, b]| a.from <= a.to && a.to <= b.from),
            "cones are in order"
        );
        route
    }

    /// Finds the aperture of the region's view, and says whether any direction is open.
    fn aim(
        &mut self,
        walls: &WallStore<O>,
        half: Half,
        focus: Option<Rect>,
        region: &mut Region<O>,
    ) -> bool {
        if region.view().fault().is_some() {
            return false;
        }
        self.aperture.aim(walls, region.view(), half, focus, region.filter());
        region.has_spokes = self.aperture.has_spokes();
        self.aperture.windows().is_none_or(|windows| !windows.is_empty())
    }

    /// Writes the region's cones by the fastest route that can serve its view. It gives that route,
    /// and the greatest slack of any wall in or beside the region.
    fn find_cones(
        &mut self,
        walls: &WallStore<O>,
        view: &View,
        filter: Filter<O>,
        region: &mut Region<O>,
    ) -> (Route, f32) {
        let Self { aperture, cull, f32_filter, exact, expansion, fronts, fan, .. } = self;
        // Expansion needs a plain view, which is all round and has no bounds, and no incident wall.
        let may_expand =
            view.is_plain() && aperture.windows().is_none() && !aperture.incidence.is_on_wall();
        if may_expand
            && let Some(triangles) = &walls.triangulation
            && expansion.find_fronts(triangles, walls, view, filter, fronts).is_some()
        {
            fan.spread(view, fronts, None, region.cones_mut());
            // The triangulation lacks walls that have moved, so the cones must be clear of those.
            let is_in_the_way =
                |run, area| walls.admits(&walls.runs[run], filter) && region.may_touch(area);
            if !triangles.may_lack_walls(|| region.bounds(), is_in_the_way) {
                return (Route::Expanded, triangles.slack);
            }
        }

        let candidates = cull.find_candidates(walls, view, aperture, filter);
        if f32_filter.find_fronts(view.eye, candidates, exact, fronts).is_err() {
            let all = (0..candidates.walls.len()).map(|wall| candidates.swept_wall(wall));
            exact.load(view.eye, all).sweep(fronts);
        }
        fan.spread(view, fronts, aperture.windows(), region.cones_mut());
        (if may_expand { Route::CouldExpand } else { Route::CannotExpand }, candidates.slack)
    }

    /// Sweeps again with bridges, for as long as sight finds cracks and `rounds` allows.
    fn shut_cracks(&mut self, walls: &WallStore<O>, region: &mut Region<O>, mut rounds: usize) {
        let Self { aperture, exact, fronts, fan, cracks, .. } = self;
        let view = *region.view();
        cracks.forget_bridges();
        while let leaks @ [_, ..] = cracks.find_leaks(walls, region, aperture) {
            if rounds == 0 {
                // Better to hide too much than to leak.
                return leaks.iter().for_each(|leak| leak.cut_off(region));
            }
            rounds -= 1;
            // A bridge only hides more, so no wall but the present fronts can come into view.
            let bridges = leaks.iter().map(|leak| leak.bridge.into());
            exact
                .load(view.eye, fronts.drain(..).map(|front| front.wall).chain(bridges))
                .sweep(fronts);
            fan.spread(&view, fronts, aperture.windows(), region.cones_mut());
        }
    }
}
