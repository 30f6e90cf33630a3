//! Carries a region some way into the filled shapes that end it, so that wall art can be lit.
//!
//! Each cone is swept again without the wall that ends it. In that wall's place stand three sides
//! of a box behind it. The shape's far side still stops the sweep, if it is in the box.
//!
//! ```text
//!   ┌───────────────┐  depth
//!   ╵   ╲───────╱   ╵  the wall
//!        ╲     ╱
//!           o
//! ```

use bevy::math::{DVec2, Rect};

use super::{Sweeper, front::Stretch};
use crate::geometry::{
    Cone, Fill, Filter, MAX_COORDINATE, Owner, Region, View, WallIndex,
    aperture::Wedge,
    exact::orient,
    index::{Run, WallStore},
    wall::{Wall, nearest_on},
};

/// A cone's corners are on its wall to within this share of the wall's slack.
const ON_WALL: f64 = 1.0 / 64.0;

impl<O: Owner> Sweeper<O> {
    /// Overwrites `soaked` with `region` and what lies
    /// up to `depth` behind each of its walls that has solid behind it.
    pub(crate) fn soak(
        &mut self,
        walls: &WallIndex<O>,
        region: &Region<O>,
        depth: f32,
        soaked: &mut Region<O>,
    ) {
        let (walls, view, filter) = (walls.shared(), region.view(), region.filter());
        soaked.restart(view, filter);
        soaked.doubt = region.doubt;
        // Whether the eye is inside the shape of the latest cone.
        let mut inside = None;
        let mut pieces = Vec::new();
        for cone in &region.cones {
            if depth > 0.0
                && self.sweep_behind(walls, view, cone, filter, depth.into(), &mut inside)
            {
                let window = Wedge::new(cone.first, cone.last);
                self.fan.spread(view, &mut self.fronts, Some(&[window]), &mut pieces);
            }
            let Some(start) = pieces.first().map(|piece: &Cone<O>| piece.from) else {
                soaked.cones.push(*cone);
                continue;
            };
            let within = |step: u32| (step - start + cone.from).min(cone.to);
            soaked.cones.extend(pieces.drain(..).map(|piece| Cone {
                from: within(piece.from),
                to: within(piece.to),
                ..piece
            }));
        }
    }

    /// Sweeps the box behind a cone's wall, unless there is no solid there.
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
        if Wedge::new(cone.first, cone.last).width() > 2.0 {
            return false;
        }
        let depth = depth.min(MAX_COORDINATE.into());
        let (start, end, back) =
            (first - along * depth, last + along * depth, -along.perp() * depth);
        let sides = [start, start + back, end + back, end];
        let is_beside = |a: DVec2, b: DVec2| {
            let (a, b) = (a - eye, b - eye);
            let is_right = (cone.first.perp_dot(a) < 0.0) & (cone.first.perp_dot(b) < 0.0);
            is_right | ((cone.last.perp_dot(a) > 0.0) & (cone.last.perp_dot(b) > 0.0))
        };
        self.restart_exactly(view);
        for &ends in sides.array_windows().filter(|[a, b]| !is_beside(*a, *b)) {
            self.exact.add(Stretch { ends, owner: Some(owner), slack: cone.slack });
        }

        let is_front = |wall: &Wall<O>| {
            let is_on = |corner: DVec2| {
                nearest_on(wall.a, wall.b, corner).distance(corner) <= wall.slack * ON_WALL
            };
            wall.owner == owner && is_on(first) && is_on(last)
        };
        let is_behind = |end: DVec2| orient(first, last, end) <= 0.0;
        // A wall that sight came through stops nothing, nor does a solid that overlaps this one.
        let can_stop = |wall: &Wall<O>| {
            !wall.carries(eye)
                && (wall.owner == owner || (wall.fill == Fill::None && wall.faces(eye)))
        };
        let mut has_solid_behind = |wall: &Wall<O>, run: &Run| match wall.fill {
            Fill::None => false,
            Fill::Left => orient(wall.a, wall.b, eye) < 0.0,
            // The first wall of a shape leads into it, unless the eye is inside. On its edge, it is
            // not.
            Fill::EvenOdd => {
                let known = inside.filter(|(shape, _)| *shape == run.shape);
                let ask = || (run.shape, walls.encloses(run.shape, view.eye));
                !inside.insert(known.unwrap_or_else(ask)).1
            }
        };
        let mut has_front = false;
        let area = sides.iter().fold(Rect::EMPTY, |all, side| all.union_point(side.as_vec2()));
        walls.runs_in(area, |run| {
            if !walls.admits(run, filter) {
                return;
            }
            for wall in
                walls.walls_in(run).filter(|wall| !is_beside(wall.a, wall.b) && can_stop(wall))
            {
                if !has_front && is_front(&wall) && has_solid_behind(&wall, run) {
                    has_front = true;
                } else if is_behind(wall.a) || is_behind(wall.b) || is_front(&wall) {
                    self.exact.add(wall.into());
                }
            }
        });
        if has_front {
            self.sweep_exactly();
        }
        has_front
    }
}
