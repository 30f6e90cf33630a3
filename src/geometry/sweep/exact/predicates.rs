//! Exact answers to the sweep's two questions: which of two events comes first, and which of two
//! faces is nearer. Each is tried in `f64` first, and worked out exactly if that is too close to call.

use core::cmp::Ordering;

use bevy::math::DVec2;

use super::faces::{EventId, FaceId, Faces, Source};
use crate::geometry::{
    Owner,
    arithmetic::{ACCURACY, Exact, Scalar, orient, refine, sign},
    sweep::front::SweptWall,
};

/// Pseudo-angles that are further apart than this are in the order that they seem to be.
const ANGLE_ERROR: f64 = 4.0 * ACCURACY;

impl<O: Owner> Faces<O> {
    /// Which event the sweep reaches first.
    #[inline]
    pub fn order(&self, a: EventId, b: EventId) -> Ordering {
        let lead = (self[a].angle - self[b].angle).0;
        if a == b || lead.abs() > ANGLE_ERROR {
            return sign(lead);
        }
        // The two are all but parallel, so their cross product orders them.
        sign(match (self.end_at(a), self.end_at(b)) {
            (Some(a), Some(b)) if a == b => 0.0,
            (Some(a), Some(b)) => orient(self.eye, b, a),
            _ => refine!(|T| {
                let ([ax, ay], [bx, by]) = (self.direction::<T>(a), self.direction::<T>(b));
                [bx * ay - by * ax]
            })[0],
        })
    }

    /// `Less` if `first` is nearer than `second` at an event that both reach.
    #[inline]
    pub fn depth_order(&self, first: FaceId, second: FaceId, at: EventId) -> Ordering {
        let (a, b) = (&self[first], &self[second]);
        let difference = b.inverse_line - a.inverse_line;
        let lead = difference.dot(self[at].direction);
        let is_sure =
            lead.abs() > a.error + b.error + 2.0 * ACCURACY * difference.abs().element_sum();
        sign(if is_sure { lead } else { self.exact_depth_difference(first, second, at) })
    }

    /// A number that is negative exactly when `first` is nearer. Most ties are at a shared end or
    /// between walls in line, which need no long arithmetic.
    #[inline(never)]
    fn exact_depth_difference(&self, first: FaceId, second: FaceId, at: EventId) -> f64 {
        let (a, b) = (&self[first].wall, &self[second].wall);
        match self.end_at(at) {
            Some(end) if a.ends.contains(&end) && b.ends.contains(&end) => 0.0,
            Some(end) if a.ends.contains(&end) => -b.side(end),
            Some(end) if b.ends.contains(&end) => a.side(end),
            _ if b.ends.iter().all(|&end| a.side(end) == 0.0) => 0.0,
            _ => {
                let [x, y, _] = self.line::<Exact>(first).meet(self.line(second));
                let [dx, dy] = self.direction::<Exact>(at);
                (x * dy - y * dx).estimate()
            }
        }
    }

    /// Whether `first` is the one that is seen just after an event that both go on past.
    #[inline]
    pub fn is_in_front(&self, first: FaceId, second: FaceId, after: EventId) -> bool {
        let order = self.depth_order(first, second, after).then_with(|| {
            // They meet here, so the nearer is the one that goes on to the eye's side of the other.
            let (a, b) = (&self[first].wall, &self[second].wall);
            sign(a.side(b.ends[1])).then_with(|| a.tie(b)).then(first.cmp(&second))
        });
        order.is_lt()
    }

    /// The end that an event points at, in world space.
    #[inline]
    fn end_at(&self, event: EventId) -> Option<DVec2> {
        match self[event].source {
            Source::End(end) => Some(end),
            _ => None,
        }
    }

    /// The direction of an event, of any length, from the very numbers that it came from.
    fn direction<T: Scalar>(&self, event: EventId) -> [T; 2] {
        match self[event].source {
            Source::End(end) => [T::between(self.eye.x, end.x), T::between(self.eye.y, end.y)],
            Source::Crossing(front, rising) => {
                // `rising` overtakes `front` here, so the cross product of their lines has a positive
                // `w`, and its `x` and `y` point at the crossing.
                let [x, y, _] = self.line::<T>(front).meet(self.line(rising));
                [x, y]
            }
            Source::BranchCut => [T::of(1.0), T::of(0.0)],
        }
    }
}

impl<O: Owner> SweptWall<O> {
    /// Positive exactly when `point` is on the eye's side.
    fn side(&self, point: DVec2) -> f64 {
        orient(self.ends[0], self.ends[1], point)
    }

    /// `Less` if this is the one that is seen, of two that overlap along one line. A wall wins over the
    /// bounds, and then the lesser ends, owner and slack. Expansion never meets such a tie, since a
    /// triangulation leaves out a wall that overlaps another.
    fn tie(&self, other: &Self) -> Ordering {
        let key = |face: &Self| {
            (face.owner.is_none(), face.ends.map(|end| end.to_array()), face.owner, face.slack)
        };
        key(self).partial_cmp(&key(other)).unwrap_or(Ordering::Equal)
    }
}
