//! Exact answers to the sweep's two questions: which of two bearings comes first, and which of two
//! faces is nearer.

use core::cmp::Ordering;

use bevy::math::DVec2;

use super::{
    face::{BearingId, FaceId, Faces, Source},
    front::Stretch,
};
use crate::geometry::{
    Owner,
    exact::{ACCURACY, Exact, Scalar, orient, refine, sign},
};

/// Turns that are further apart than this are in the order that they seem to be.
const TURN_ERROR: f64 = 4.0 * ACCURACY;

impl<O: Owner> Faces<O> {
    /// Which bearing the sweep reaches first.
    #[inline]
    pub fn order(&self, a: BearingId, b: BearingId) -> Ordering {
        let lead = self[a].turn - self[b].turn;
        if a == b || lead.abs() > TURN_ERROR {
            return sign(lead);
        }
        sign(match (self.end_at(a), self.end_at(b)) {
            (Some(a), Some(b)) if a == b => 0.0,
            (Some(a), Some(b)) => orient(self.eye, b, a),
            _ if self[a].source == self[b].source => 0.0,
            _ => refine!(|T| {
                let ([ax, ay], [bx, by]) = (self.direction::<T>(a), self.direction::<T>(b));
                [bx * ay - by * ax]
            })[0],
        })
    }

    /// `Less` if `first` is nearer than `second` at a bearing that both reach.
    #[inline]
    pub fn depth_order(&self, first: FaceId, second: FaceId, at: BearingId) -> Ordering {
        let (a, b) = (&self[first], &self[second]);
        let difference = b.inverse_depth - a.inverse_depth;
        let lead = difference.dot(self[at].direction);
        let is_sure =
            lead.abs() > a.error + b.error + 2.0 * ACCURACY * difference.abs().element_sum();
        sign(if is_sure { lead } else { self.exact_lead(first, second, at) })
    }

    #[inline(never)]
    fn exact_lead(&self, first: FaceId, second: FaceId, at: BearingId) -> f64 {
        let (a, b) = (&self[first].wall, &self[second].wall);
        let is_their_crossing = [Source::Crossing(first, second), Source::Crossing(second, first)]
            .contains(&self[at].source);
        match self.end_at(at) {
            Some(end) if a.ends.contains(&end) && b.ends.contains(&end) => 0.0,
            Some(end) if a.ends.contains(&end) => -b.side(end),
            Some(end) if b.ends.contains(&end) => a.side(end),
            _ if is_their_crossing || b.ends.iter().all(|&end| a.side(end) == 0.0) => 0.0,
            _ => {
                let [x, y, _] = self.line::<Exact>(first).meet(self.line(second));
                let [dx, dy] = self.direction::<Exact>(at);
                (x * dy - y * dx).estimate()
            }
        }
    }

    /// Whether `first` is the one that is seen just after a bearing that both go on past.
    #[inline]
    pub fn is_in_front(&self, first: FaceId, second: FaceId, after: BearingId) -> bool {
        let order = self.depth_order(first, second, after).then_with(|| {
            // They meet here, so the nearer is the one that goes on to the eye's side of the other.
            let (a, b) = (&self[first].wall, &self[second].wall);
            sign(a.side(b.ends[1])).then_with(|| a.tie(b)).then(first.cmp(&second))
        });
        order.is_lt()
    }

    /// The end that a bearing points at, in world space.
    #[inline]
    fn end_at(&self, bearing: BearingId) -> Option<DVec2> {
        match self[bearing].source {
            Source::End(end) => Some(end),
            _ => None,
        }
    }

    fn direction<T: Scalar>(&self, bearing: BearingId) -> [T; 2] {
        match self[bearing].source {
            Source::End(end) => [T::between(self.eye.x, end.x), T::between(self.eye.y, end.y)],
            Source::Crossing(front, rising) => {
                // The rising face bends toward the eye, so the meet's `w` is positive.
                let [x, y, _] = self.line::<T>(front).meet(self.line(rising));
                [x, y]
            }
            Source::Seam => [T::of(1.0), T::of(0.0)],
        }
    }
}

impl<O: Owner> Stretch<O> {
    /// Positive exactly when `point` is on the eye's side.
    fn side(&self, point: DVec2) -> f64 {
        orient(self.ends[0], self.ends[1], point)
    }

    /// Of coincident faces a wall is seen before the bounds; then it goes by place, then by owner.
    fn tie(&self, other: &Self) -> Ordering {
        let key = |face: &Self| {
            (face.owner.is_none(), face.ends.map(|end| end.to_array()), face.owner, face.slack)
        };
        key(self).partial_cmp(&key(other)).unwrap_or(Ordering::Equal)
    }
}
