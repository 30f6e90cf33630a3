//! Carries a region some way into the filled shapes that end it, so that wall art can be lit.
//!
//! Each cone is swept again without the wall that ends it. Three sides of a box behind that
//! wall stand in for it. The shape's far side still stops the sweep, if it is in the box.
//!
//! ```text
//!   ┌───────────────┐  depth
//!   ╵   ╲───────╱   ╵  the wall
//!        ╲     ╱
//!           o
//! ```

use bevy::math::DVec2;

use super::{Sweeper, aperture::Sector, front::SweptWall};
use crate::geometry::{
    Cone, Fill, Filter, MAX_COORDINATE, Owner, PseudoAngle, Region, Run, Step, View, Wall,
    WallIndex, WallStore,
    arithmetic::orient,
    plane::{box_round, nearest_on},
};

/// A cone's corners are on its wall to within this share of the wall's slack.
const ON_WALL: f64 = 1.0 / 64.0;

impl<O: Owner> Sweeper<O> {
    /// Overwrites `lit` with `region` and what lies up to `depth` behind each of its walls that has
    /// solid behind it.
    pub(crate) fn penetrate(
        &mut self,
        walls: &WallIndex<O>,
        region: &Region<O>,
        depth: f32,
        lit: &mut Region<O>,
    ) {
        let (walls, view, filter) = (walls.shared(), region.view(), region.filter());
        lit.restart(view, filter);
        lit.doubt = region.doubt;
        // The latest shape that was asked about, and whether the eye is inside it.
        let mut inside = None;
        let mut pieces = Vec::new();
        for cone in region.cones() {
            if depth > 0.0
                && self.sweep_behind(walls, view, cone, filter, depth.into(), &mut inside)
            {
                let window = Sector::new(cone.first, cone.last);
                let view = &View { range: view.range_toward(cone.middle()), ..*view };
                self.fan.spread(view, &mut self.fronts, Some(&[window]), &mut pieces);
            }
            let Some(start) = pieces.first().map(|piece: &Cone<O>| piece.from) else {
                lit.cones_mut().push(*cone);
                continue;
            };
            // Keep the pieces within the steps of the cone that they came from.
            let within = |step: Step| (step - start + cone.from).min(cone.to);
            lit.cones_mut().extend(pieces.drain(..).map(|piece| Cone {
                from: within(piece.from),
                to: within(piece.to),
                ..piece
            }));
        }
    }

    /// Finds the fronts in the box behind a cone's wall, and says whether there is solid there.
    fn sweep_behind(
        &mut self,
        walls: &WallStore<O>,
        view: &View,
        cone: &Cone<O>,
        filter: Filter<O>,
        depth: f64,
        inside: &mut Option<(u32, bool)>,
    ) -> bool {
        let eye = view.eye.as_dvec2();
        let [first, last] = [cone.first, cone.last].map(|corner| eye + corner);
        let Some((owner, along)) = cone.owner().zip((last - first).try_normalize()) else {
            return false;
        };
        // A sliver's corners may be the wrong way round once they are rounded.
        if Sector::new(cone.first, cone.last).width() > PseudoAngle::HALF {
            return false;
        }
        let depth = depth.min(MAX_COORDINATE.into());
        let (start, end, back) =
            (first - along * depth, last + along * depth, -along.perp() * depth);
        let corners = [start, start + back, end + back, end];
        // Whether a wall lies wholly to one side of the cone.
        let is_beside = |a: DVec2, b: DVec2| {
            let (a, b) = (a - eye, b - eye);
            let is_right = (cone.first.perp_dot(a) < 0.0) & (cone.first.perp_dot(b) < 0.0);
            is_right | ((cone.last.perp_dot(a) > 0.0) & (cone.last.perp_dot(b) > 0.0))
        };
        self.exact.load(view.eye, SweptWall::bounds_of(view));
        for &ends in corners.array_windows().filter(|[a, b]| !is_beside(*a, *b)) {
            self.exact.add(SweptWall { ends, owner: Some(owner), slack: cone.slack });
        }

        // Whether it is the wall that ends the cone.
        let is_front = |wall: &Wall<O>| {
            let is_on = |corner: DVec2| {
                nearest_on(wall.a, wall.b, corner).distance(corner) <= wall.slack * ON_WALL
            };
            wall.owner == owner && is_on(first) && is_on(last)
        };
        let is_behind = |end: DVec2| orient(first, last, end) <= 0.0;
        // Only the shape's own walls and thin ones can stop it, and not another solid that overlaps.
        let can_stop = |wall: &Wall<O>| {
            !wall.is_incident_to(eye)
                && (wall.owner == owner || (wall.fill == Fill::None && wall.faces(eye)))
        };
        let mut has_solid_behind = |wall: &Wall<O>, run: &Run| match wall.fill {
            Fill::None => false,
            Fill::Left => orient(wall.a, wall.b, eye) < 0.0,
            // The first wall that sight meets of a shape leads into it, unless the eye is inside.
            Fill::EvenOdd => {
                let known = inside.filter(|(shape, _)| *shape == run.shape);
                let ask = || (run.shape, walls.encloses(run.shape, view.eye));
                !inside.insert(known.unwrap_or_else(ask)).1
            }
        };
        let mut has_front = false;
        walls.runs_in(box_round(corners.map(|corner| corner.as_vec2())), |run| {
            if !walls.admits(run, filter) {
                return;
            }
            for wall in walls.walls_in(run).filter(|it| !is_beside(it.a, it.b) && can_stop(it)) {
                if !has_front && is_front(&wall) && has_solid_behind(&wall, run) {
                    has_front = true;
                } else if is_behind(wall.a) || is_behind(wall.b) || is_front(&wall) {
                    self.exact.add(wall.into());
                }
            }
        });
        if has_front {
            self.fronts.clear();
            self.exact.sweep(&mut self.fronts);
        }
        has_front
    }
}
