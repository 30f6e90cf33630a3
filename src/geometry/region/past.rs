//! What a region would take in of a target, were it not for the target's own body.
//!
//! A line of sight that meets the body stays in the box round body and target from there on. So if no
//! other wall is in that box, each cone that the body ends simply goes on, and there is no need to
//! sweep again. None of this holds among partial walls, whose shadows a region knows only in its own cones.

use bevy::math::{Rect, Vec2};

use super::{
    Region,
    cone::{Cone, ConeEnd},
};
use crate::geometry::Owner;

impl<O: Owner> Region<O> {
    /// Whether it might see more of a box in world space, were it not for the walls of `body`.
    pub(crate) fn may_be_stopped_by(&self, body: &[O], area: Rect) -> bool {
        !body.is_empty()
            && (self.has_spokes
                || self.partials.all().any(|wall| body.contains(&wall.owner))
                || self.facing(area).any(|cone| cone.is_ended_by(body)))
    }

    /// Whether a point is plainly in view, but for a `body` that has no other wall in its box.
    #[inline]
    pub(crate) fn clearly_contains_past(&self, body: &[O], point: Vec2) -> bool {
        point.is_finite()
            && self.clearly_contains(self.offset(point), body) == Some(true)
            && self.view.holds(point)
    }

    /// Overwrites `past` with a region that is right within `area`, but for a `body` that has no
    /// other wall in its box. Returns false if only a sweep can tell.
    pub(crate) fn open_past(&self, body: &[O], area: Rect, past: &mut Self) -> bool {
        if self.has_spokes || self.view.bounds.is_some_and(|bounds| bounds.union(area) != bounds) {
            return false;
        }
        past.restart(&self.view, self.filter().with_ignored(body));
        past.link_as(self);
        past.doubt = self.doubt;
        let cones = past.cones_mut();
        cones.extend(self.facing(area));
        cones.sort_by_key(|cone| (cone.from, cone.to));
        cones.dedup();
        for cone in cones.iter_mut().filter(|cone| cone.is_ended_by(body)) {
            let range = f64::from(self.view.range_toward(cone.middle()));
            let (end, radius) =
                if range.is_finite() { (ConeEnd::Range, range) } else { (ConeEnd::Open, 1.0) };
            *cone = Cone {
                first: cone.first.normalize() * radius,
                last: cone.last.normalize() * radius,
                end,
                slack: 0.0,
                ..*cone
            };
        }
        // A round body ends dozens of cones, which have now become one.
        cones.dedup_by(|next, cone| {
            let is_same_arc = !cone.is_triangle()
                && (cone.end, cone.to, cone.last) == (next.end, next.from, next.first);
            if is_same_arc {
                (cone.last, cone.to) = (next.last, next.to);
            }
            is_same_arc
        });
        true
    }

    /// The cones toward a box in world space.
    pub(super) fn facing(&self, area: Rect) -> impl Iterator<Item = &Cone<O>> {
        self.cones_facing([area.min, area.max].map(|corner| self.offset(corner)))
    }
}

impl<O: Owner> Cone<O> {
    #[inline]
    pub(super) fn is_ended_by(&self, owners: &[O]) -> bool {
        !owners.is_empty() && self.owner().is_some_and(|owner| owners.contains(&owner))
    }
}
