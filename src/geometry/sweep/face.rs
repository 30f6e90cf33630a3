//! Walls as the eye sees them, and the exact answers to the sweep's two questions: which of two
//! directions comes first, and which of two walls is nearer.
//!
//! With the eye at the origin, a wall's line is the homogeneous `(a, b, -1)`, and along a direction
//! `d` the wall is `1 / (a·dx + b·dy)` away. The nearest wall is the one with the largest inverse
//! depth, and two walls change places at the cross product of their lines.

use core::cmp::Ordering;

use bevy::math::{DVec2, dvec2};

use crate::geometry::{
    Owner,
    exact::{ACCURACY, Exact, Rounded, Scalar, orient, refine},
    homogeneous::Homogeneous,
    turn::{FULL_TURN, turn},
    wall::Wall,
};

/// Turns that are further apart than this are in the order that they seem to be.
const TURN_ERROR: f64 = 4.0 * ACCURACY;

/// A wall that runs counter-clockwise round the eye.
#[derive(Clone, Debug)]
pub(super) struct Face<O> {
    /// Its ends, in world space.
    pub ends: [DVec2; 2],
    /// The `(a, b)` of its line.
    pub inverse_depth: DVec2,
    /// How far each of those may be off.
    error: f64,
    /// `None` for an edge of the bounds.
    pub owner: Option<O>,
    pub slack: f32,
}

/// A direction from the eye, which knows where it came from so that it can be compared exactly.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bearing {
    pub turn: f64,
    source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    /// +X, where the sweep starts and stops.
    Seam,
    /// Toward an end of a face: twice the face's number, plus one for its last end.
    End(u32),
    /// Toward this place in [`Faces::crossings`].
    Crossing(u32),
}

impl Bearing {
    pub const START: Self = Self { turn: 0.0, source: Source::Seam };
    pub const STOP: Self = Self { turn: FULL_TURN, source: Source::Seam };
}

/// The point where the second face comes out in front of the first.
#[derive(Clone, Debug)]
struct Crossing {
    faces: [u32; 2],
    offset: DVec2,
}

/// All the faces of one sweep, by number.
#[derive(Clone, Debug)]
pub(super) struct Faces<O> {
    pub eye: DVec2,
    faces: Vec<Face<O>>,
    crossings: Vec<Crossing>,
}

impl<O> Default for Faces<O> {
    fn default() -> Self {
        Self { eye: DVec2::ZERO, faces: Vec::new(), crossings: Vec::new() }
    }
}

impl<O> core::ops::Index<u32> for Faces<O> {
    type Output = Face<O>;

    #[inline]
    fn index(&self, face: u32) -> &Face<O> {
        &self.faces[face as usize]
    }
}

impl<O: Owner> Faces<O> {
    pub fn reset(&mut self, eye: DVec2) {
        self.eye = eye;
        self.faces.clear();
        self.crossings.clear();
    }

    #[inline]
    pub fn add_wall(&mut self, wall: &Wall<O>) -> Option<u32> {
        self.add([wall.a, wall.b], Some(wall.owner), wall.slack as f32)
    }

    /// Adds a face, unless it is edge-on and so hides nothing.
    #[inline]
    pub fn add(&mut self, [a, b]: [DVec2; 2], owner: Option<O>, slack: f32) -> Option<u32> {
        let line = Homogeneous::<Rounded>::through(a, b, self.eye);
        let [side] = refine!(|T| [Homogeneous::<T>::through(a, b, self.eye).w]);
        if side == 0.0 {
            return None;
        }
        let scale = -side.recip();
        let inverse_depth = dvec2(line.x.value, line.y.value) * scale;
        let error =
            (line.w.error() * scale.abs()).min(ACCURACY) * inverse_depth.abs().element_sum();
        let ends = if side > 0.0 { [a, b] } else { [b, a] };
        self.faces.push(Face { ends, inverse_depth, error, owner, slack });
        Some(self.faces.len() as u32 - 1)
    }

    /// The bearings of a face's ends. The second is the lower if the face crosses the seam.
    #[inline]
    pub fn ends(&self, face: u32) -> [Bearing; 2] {
        let [first, last] = self[face].ends.map(|end| end - self.eye);
        let stops_on_seam = last.y == 0.0 && last.x > 0.0;
        [
            Bearing { turn: turn(first), source: Source::End(2 * face) },
            Bearing {
                turn: if stops_on_seam { FULL_TURN } else { turn(last) },
                source: Source::End(2 * face + 1),
            },
        ]
    }

    #[inline]
    pub fn crosses_seam(&self, face: u32) -> bool {
        let [first, last] = self[face].ends;
        (first.y < self.eye.y) & (last.y > self.eye.y)
    }

    /// The bearing at which `rising` comes out in front of `front`. They must cross.
    pub fn crossing(&mut self, front: u32, rising: u32) -> Bearing {
        let offset = self.crossing_offset(front, rising);
        self.crossings.push(Crossing { faces: [front, rising], offset });
        Bearing { turn: turn(offset), source: Source::Crossing(self.crossings.len() as u32 - 1) }
    }

    /// Where two faces cross, relative to the eye.
    pub fn crossing_offset(&self, front: u32, rising: u32) -> DVec2 {
        let [x, y, w] = refine!(|T| self.line::<T>(front).meet(self.line(rising)));
        dvec2(x, y) / w
    }

    /// Which bearing the sweep reaches first.
    #[inline]
    pub fn order(&self, a: Bearing, b: Bearing) -> Ordering {
        let lead = a.turn - b.turn;
        if lead.abs() > TURN_ERROR {
            if lead < 0.0 { Ordering::Less } else { Ordering::Greater }
        } else if a.source == b.source {
            Ordering::Equal
        } else {
            self.order_exactly(a, b)
        }
    }

    #[inline(never)]
    fn order_exactly(&self, a: Bearing, b: Bearing) -> Ordering {
        sign(match (self.end_at(a), self.end_at(b)) {
            (Some(a), Some(b)) if a == b => 0.0,
            (Some(a), Some(b)) => orient(self.eye, b, a),
            _ => refine!(|T| {
                let ([ax, ay], [bx, by]) = (self.direction::<T>(a), self.direction::<T>(b));
                [bx * ay - by * ax]
            })[0],
        })
    }

    /// `Less` if `first` is nearer than `second` at a bearing that both reach.
    #[inline]
    pub fn depth_order(&self, first: u32, second: u32, at: Bearing) -> Ordering {
        let (a, b, direction) = (&self[first], &self[second], self.offset(at));
        let difference = b.inverse_depth - a.inverse_depth;
        let error = a.error + b.error + 2.0 * ACCURACY * difference.abs().element_sum();
        let lead = difference.dot(direction);
        if lead.abs() > error * direction.abs().element_sum() {
            if lead < 0.0 { Ordering::Less } else { Ordering::Greater }
        } else {
            self.depth_order_exactly(first, second, at)
        }
    }

    #[inline(never)]
    fn depth_order_exactly(&self, first: u32, second: u32, at: Bearing) -> Ordering {
        let (a, b) = (&self[first], &self[second]);
        let is_their_crossing = matches!(at.source, Source::Crossing(crossing)
            if [[first, second], [second, first]].contains(&self.crossings[crossing as usize].faces));
        sign(match self.end_at(at) {
            Some(end) if a.ends.contains(&end) && b.ends.contains(&end) => 0.0,
            Some(end) if a.ends.contains(&end) => -b.side(end),
            Some(end) if b.ends.contains(&end) => a.side(end),
            _ if is_their_crossing || b.ends.iter().all(|&end| a.side(end) == 0.0) => 0.0,
            _ => {
                let [x, y, _] = self.line::<Exact>(first).meet(self.line(second));
                let [dx, dy] = self.direction::<Exact>(at);
                (x * dy - y * dx).estimate()
            }
        })
    }

    /// Whether `first` is the one that is seen just after a bearing that both go on past.
    #[inline]
    pub fn is_in_front(&self, first: u32, second: u32, after: Bearing) -> bool {
        let order = self.depth_order(first, second, after).then_with(|| {
            // They meet here, so the nearer is the one that goes on to the eye's side of the other.
            let (a, b) = (&self[first], &self[second]);
            sign(a.side(b.ends[1])).then_with(|| a.tie(b)).then(first.cmp(&second))
        });
        order.is_lt()
    }

    /// A point at a bearing, relative to the eye.
    #[inline]
    pub fn offset(&self, bearing: Bearing) -> DVec2 {
        match bearing.source {
            Source::Seam => DVec2::X,
            Source::End(end) => self[end / 2].ends[end as usize % 2] - self.eye,
            Source::Crossing(crossing) => self.crossings[crossing as usize].offset,
        }
    }

    /// Where a face is in a direction that it spans, relative to the eye.
    #[inline]
    pub fn point_toward(&self, face: u32, direction: DVec2) -> DVec2 {
        let Face { ends: [first, last], inverse_depth, .. } = self[face];
        // Rounding must not send a face that is nearly edge-on out beyond its own ends.
        let farthest = (first - self.eye).length_squared().max((last - self.eye).length_squared());
        let point = direction / inverse_depth.dot(direction).abs();
        if point.length_squared() <= farthest {
            point
        } else {
            direction.normalize() * farthest.sqrt()
        }
    }

    #[inline]
    fn end_at(&self, bearing: Bearing) -> Option<DVec2> {
        match bearing.source {
            Source::End(end) => Some(self[end / 2].ends[end as usize % 2]),
            _ => None,
        }
    }

    fn line<T: Scalar>(&self, face: u32) -> Homogeneous<T> {
        Homogeneous::through(self[face].ends[0], self[face].ends[1], self.eye)
    }

    fn direction<T: Scalar>(&self, bearing: Bearing) -> [T; 2] {
        match (bearing.source, self.end_at(bearing)) {
            (_, Some(end)) => [T::between(self.eye.x, end.x), T::between(self.eye.y, end.y)],
            (Source::Crossing(crossing), _) => {
                // The rising face bends toward the eye, so the meet's `w` is positive.
                let [front, rising] = self.crossings[crossing as usize].faces;
                let [x, y, _] = self.line::<T>(front).meet(self.line(rising));
                [x, y]
            }
            _ => [T::of(1.0), T::of(0.0)],
        }
    }
}

impl<O: Owner> Face<O> {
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

fn sign(value: f64) -> Ordering {
    value.partial_cmp(&0.0).unwrap_or(Ordering::Equal)
}
