//! The sweep: from a view and the walls to the region that is seen.

mod envelope;
mod face;
mod fan;
mod predicates;
mod slivers;
mod soak;
mod stops;
mod wedges;

use bevy::math::{Rect, vec2};
use fearless_simd::{Level, Simd, dispatch};

use self::{envelope::Envelope, face::Faces, fan::Fan};
use super::{
    Filter, Owner, Region, View, WallIndex, aperture::Aperture, cull::Cull, index::chains,
    sight::Sight, wall::Wall,
};

/// One bridge nearly always shuts a whole sliver. This bounds the work where many cracks line up.
const MAX_BRIDGING_ROUNDS: usize = 16;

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
    faces: Faces<O>,
    envelope: Envelope,
    fan: Fan,
    bridges: Vec<Wall<O>>,
}

impl<O> Default for Sweeper<O> {
    fn default() -> Self {
        Self {
            aperture: Aperture::default(),
            cull: Cull::default(),
            faces: Faces::default(),
            envelope: Envelope::default(),
            fan: Fan::default(),
            bridges: Vec::new(),
        }
    }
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
    ) {
        if !self.aim(walls, view, filter, focus, region) {
            return;
        }
        dispatch!(Level::new(), simd => self.add_walls(simd, walls, view, filter));
        self.finish(walls, view, filter, region);
    }

    /// Adds the walls that the cull finds, neighbours together and counter-clockwise.
    #[inline(always)]
    fn add_walls<S: Simd>(
        &mut self,
        simd: S,
        walls: &WallIndex<O>,
        view: &View,
        filter: Filter<O>,
    ) {
        for found in self.cull.run(simd, walls, view, &self.aperture, filter) {
            let run = &walls.runs[found.run];
            let shape = &walls.shapes[run.shape];
            for (start, stop) in chains(found.walls & !found.backward, found.walls & found.backward)
            {
                let step = if start < stop { 1 } else { usize::MAX };
                let lanes = (0..start.abs_diff(stop) + 1)
                    .map(|count| start.wrapping_add(count.wrapping_mul(step)));
                let points = lanes.map(|lane| run.point(lane).as_dvec2());
                self.envelope.add_path(
                    &mut self.faces,
                    points,
                    Some(shape.surface.owner),
                    shape.slack,
                );
            }
        }
    }

    /// Starts a sweep with no walls, and says whether anything can be seen.
    fn aim(
        &mut self,
        walls: &WallIndex<O>,
        view: &View,
        filter: Filter<O>,
        focus: Option<Rect>,
        region: &mut Region<O>,
    ) -> bool {
        region.cones.clear();
        region.stands_on_wall = false;
        region.eye = if view.eye.is_finite() { view.eye } else { Default::default() };
        if view.fault().is_some() {
            return false;
        }
        self.aperture.aim(walls, view, focus, filter, |_| true);
        region.stands_on_wall = !self.aperture.spokes().is_empty();
        self.restart(view);
        self.bridges.clear();
        self.aperture.windows().is_none_or(|windows| !windows.is_empty())
    }

    /// Leaves no faces but the edges of the bounds.
    fn restart(&mut self, view: &View) {
        self.faces.reset(view.eye.as_dvec2());
        self.envelope.clear();
        if let Some(Rect { min, max }) = view.finite_bounds() {
            let corners = [min, vec2(max.x, min.y), max, vec2(min.x, max.y), min]
                .map(|corner| corner.as_dvec2());
            self.envelope.add_path(&mut self.faces, corners, None, 0.0);
        }
    }

    /// Sweeps the walls that were added, and again with bridges for as long as sight finds cracks.
    fn finish(
        &mut self,
        walls: &WallIndex<O>,
        view: &View,
        filter: Filter<O>,
        region: &mut Region<O>,
    ) {
        for _ in 0..MAX_BRIDGING_ROUNDS {
            self.envelope.sweep(&mut self.faces);
            let (spans, windows) = (self.envelope.spans(), self.aperture.windows());
            self.fan.spread(&self.faces, spans, view.range.into(), windows, &mut region.cones);
            if !self.bridge_cracks(walls, filter, region) {
                return;
            }
        }
    }

    /// Adds a bridge over each crack that the region has slipped through, and says if there were
    /// any.
    fn bridge_cracks(
        &mut self,
        index: &WallIndex<O>,
        filter: Filter<O>,
        region: &Region<O>,
    ) -> bool {
        let eye = self.faces.eye;
        let sight = Sight { index, filter, eye, target: None, footing: Some(&[&self.aperture]) };
        let underfoot =
            self.aperture.spokes().iter().fold(0.0, |most, spoke| spoke.wall.slack.max(most));
        let known = self.bridges.len();
        slivers::find(region, underfoot, |direction, reach| {
            let step = direction.length().max(eye.abs().max_element());
            let stop = sight.first_stop(eye, eye + direction.normalize() * step, reach / step);
            let bridge = stop.ok().flatten().filter(|stop| stop.is_bridge).map(|stop| stop.wall);
            self.bridges.extend(bridge.filter(|bridge| !self.bridges[..known].contains(bridge)));
        });
        for bridge in &self.bridges[known..] {
            self.envelope.add_wall(&mut self.faces, bridge);
        }
        self.bridges.len() > known
    }
}

#[cfg(test)]
impl<O: Owner> Sweeper<O> {
    /// The same sweep over every wall of `shapes`, to show that the cull changes nothing.
    pub(super) fn sweep_unculled(
        &mut self,
        walls: &WallIndex<O>,
        shapes: u32,
        view: &View,
        region: &mut Region<O>,
    ) {
        if self.aim(walls, view, Filter::default(), None, region) {
            let eye = self.faces.eye;
            for wall in (0..shapes).flat_map(|shape| walls.walls_of(shape)) {
                if wall.faces(eye) && !wall.carries(eye) {
                    self.envelope.add_wall(&mut self.faces, &wall);
                }
            }
            self.finish(walls, view, Filter::default(), region);
        }
    }
}
