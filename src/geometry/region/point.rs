//! Whether a point is seen.
//!
//! The cones answer for any point that is clearly inside or outside them. The rest are near ties,
//! and go to the [predicate](crate::geometry::line) that every other way of asking uses.

use std::sync::{Arc, Weak};

use bevy::math::{DVec2, Dir2, Ray2d, Rect, Vec2};
use derive_where::derive_where;

use super::{
    Region,
    cone::{Cone, ConeEnd},
};
use crate::geometry::{
    MAX_COORDINATE, Owner, PseudoAngle, Step, WallIndex, WallStore, partial::Passage, plane::grown,
    slack::slack_at, view::TIE_ANGLE,
};

/// A line of sight is a near tie only if it comes within this many slacks of a corner, or ends as
/// near to a wall. Two are for a spoke, and the rest cover taking a sine for its angle.
const TIE_SLACKS: f64 = 4.0;

/// Past this doubt about directions, in radians, the cones say little of where a seen point can be.
const WIDE_DOUBT: f64 = 1.0 / 64.0;

/// How near to the cones' edges a point must be for them not to answer.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Doubt {
    distance: f64,
    /// No wall is nearer to the eye than this, but for those that it stands on.
    clearance: f64,
}

impl Doubt {
    /// `slack` is the greatest of any wall in or beside the region.
    pub fn new(eye: Vec2, slack: f32, clearance: f64) -> Self {
        let slack = slack.max(slack_at(eye.abs().max_element()));
        Self { distance: TIE_SLACKS * f64::from(slack), clearance }
    }

    /// The greater of two about the same eye. The default is that of a sweep that saw nothing.
    pub fn or(self, other: Self) -> Self {
        if self.distance >= other.distance { self } else { other }
    }

    pub fn margin(self) -> f32 {
        self.distance as f32
    }

    /// The same as an angle in radians, for a point that is at least `depth` away. An angle is never
    /// less than its pseudo-angle, so this bounds that too.
    #[inline]
    fn angle(self, depth: f64) -> f64 {
        self.distance / self.clearance.min(depth) + TIE_ANGLE
    }
}

/// A region's way back to the walls that it was swept among. Editing them cuts it.
#[derive(Clone)]
#[derive_where(Debug, Default)]
#[derive_where(skip_inner(Debug))]
pub(crate) struct WallsLink<O> {
    walls: Weak<WallStore<O>>,
    /// Keeps walls that have no other owner.
    kept: Option<Arc<WallStore<O>>>,
}

impl<O: Owner> Region<O> {
    /// Whether a point in world space is seen, in O(log n) and one step for each partial wall in view.
    /// The region's edge belongs to it.
    ///
    /// Within the view, this is what [`WallIndex::is_clear`] says of the line from the eye, even
    /// for a point on a wall or behind a grazed corner. A region that has outlived its walls, as
    /// one does that is kept while they are edited, can be off by the slack in those places.
    pub fn contains(&self, point: Vec2) -> bool {
        point.is_finite()
            && self.clearly_contains(self.offset(point), &[]).unwrap_or_else(|| self.settle(point))
            && !(self.has_shadows() && self.passage(point).is_hidden())
    }

    /// What its partial walls do to the line to a point in world space.
    pub(crate) fn passage(&self, point: Vec2) -> Passage<O> {
        let (eye, to) = (self.eye.as_dvec2(), self.offset(point));
        self.partials.passage_among(&self.partials.walls, to, |margin| {
            self.link
                .walls
                .upgrade()
                .map_or([true; 2], |walls| walls.open_sides(eye, to, margin, self.filter()))
        })
    }

    /// Says that the region is right for these walls as they now are.
    pub(crate) fn link_to(&mut self, walls: &WallIndex<O>) {
        if self.link.walls.as_ptr() != Arc::as_ptr(walls.shared()) {
            self.link = WallsLink { walls: Arc::downgrade(walls.shared()), kept: None };
        }
    }

    pub(super) fn link_as(&mut self, other: &Self) {
        if !self.link.walls.ptr_eq(&other.link.walls) {
            self.link = WallsLink { walls: other.link.walls.clone(), kept: None };
        }
    }

    /// Makes the region an owner of its walls, so that it never outlives them.
    pub(crate) fn keep_walls(&mut self) {
        self.link.kept = self.link.walls.upgrade();
    }

    /// A box in world space that holds every point which the region [contains](Self::contains).
    pub(crate) fn reach(&self) -> Rect {
        let angle = self.doubt.angle(f64::INFINITY);
        if angle > WIDE_DOUBT || self.is_empty() {
            return self.view.reach();
        }
        let bounds = self.edge_ends(angle).fold(self.bounds(), |all, end| all.union_point(end));
        let margin = (self.doubt.distance + angle * f64::from(bounds.size().element_sum())) as f32;
        grown(bounds, margin)
    }

    /// How far sight goes along the edges of a field of view, and `angle` outside them. A line there
    /// can graze a corner on its outer side, where there is no cone.
    fn edge_ends(&self, angle: f64) -> impl Iterator<Item = Vec2> {
        let walls = (!self.view.is_all_round()).then(|| self.link.walls.upgrade()).flatten();
        walls.into_iter().flat_map(move |walls| {
            let [right, left] = self.view.edges();
            [right, right - right.perp() * angle, left, left + left.perp() * angle].map(|edge| {
                let ray = Ray2d::new(self.eye(), Dir2::new(edge.as_vec2()).unwrap_or(Dir2::X));
                let range = self.view.range.min(MAX_COORDINATE);
                ray.get_point(
                    walls.cast_ray(ray, range, self.filter()).map_or(range, |hit| hit.distance),
                )
            })
        })
    }

    /// Whether a cone really shows what is `depth` away in it. The cones are exact, so rounding can
    /// leave a hairline of one between two corners that a line of sight cannot pass.
    #[inline]
    pub(crate) fn shows(&self, cone: &Cone<O>, depth: f64) -> bool {
        if cone.width().angle().0 > self.doubt.angle(f64::INFINITY).min(WIDE_DOUBT) {
            return true;
        }
        let end = cone.first.length().min(cone.last.length()) - self.doubt.distance;
        let depth = if cone.end == ConeEnd::Open { depth } else { depth.min(end.max(0.0)) };
        let middle = cone.first.normalize().midpoint(cone.last.normalize());
        let point = (self.eye().as_dvec2() + middle * depth).as_vec2();
        // A shadow over the far end says nothing of the way there.
        match self.has_shadows().then(|| self.link.walls.upgrade()).flatten() {
            Some(walls) => walls.passes_full_walls(self.eye(), point, self.filter()),
            None => self.contains(point),
        }
    }

    /// What the cones say of a point relative to the eye, unless it is too close to call. A cone that
    /// one of the `clear` owners ends is taken to go on.
    #[inline]
    pub(super) fn clearly_contains(&self, point: DVec2, clear: &[O]) -> Option<bool> {
        let depth = point.abs().max_element();
        let doubt = Step::nearest(PseudoAngle(self.doubt.angle(depth).min(PseudoAngle::QUARTER.0)));
        if doubt == Step::QUARTER {
            return None;
        }
        match self.cones_across(doubt.until(Step::of(point)), doubt + doubt).next() {
            Some((cone, [start, stop])) if start < 0 && stop > (doubt + doubt).0.into() => {
                if cone.is_ended_by(clear) {
                    return Some(true);
                }
                cone.clearly_reaches(point, self.doubt.distance + TIE_ANGLE * depth)
            }
            // It is outside the field of view or the bounds.
            None if !self.has_spokes && self.view.bounds.is_none() => Some(false),
            _ => None,
        }
    }

    #[cold]
    fn settle(&self, point: Vec2) -> bool {
        let offset = self.offset(point);
        self.view.holds(point)
            && match self.link.walls.upgrade() {
                Some(walls) => walls.is_clear(self.eye(), point, self.filter()),
                None if offset == DVec2::ZERO => true,
                None => self.cones_toward(offset).any(|cone| cone.reaches(offset)),
            }
    }
}

impl<O: Copy> Cone<O> {
    /// Whether a point between its sides is short of its end, unless it is within `margin` of that.
    #[inline]
    fn clearly_reaches(&self, point: DVec2, margin: f64) -> Option<bool> {
        let (height, scale) = match self.end {
            ConeEnd::Open => return Some(true),
            ConeEnd::Range => (self.first.length() - point.length(), 1.0),
            ConeEnd::Wall(_) | ConeEnd::Bounds => {
                let end = self.last - self.first;
                (end.perp_dot(point - self.first), end.abs().element_sum())
            }
        };
        (height.abs() > margin * scale).then_some(height > 0.0)
    }
}
