//! Walls as the eye sees them, and the directions in which the sweep stops.
//!
//! With the eye at the origin, a wall's line is the homogeneous `(a, b, -1)`, and along a direction
//! `d` the wall is `1 / (a·dx + b·dy)` away. The nearest wall is the one with the largest inverse
//! depth, and two walls change places at the cross product of their lines.

use core::ops::Index;

use bevy::math::{DVec2, dvec2};

use crate::geometry::{
    Owner,
    exact::{ACCURACY, Rounded, Scalar, orient, rarely, refine},
    homogeneous::Homogeneous,
    turn::{FULL_TURN, scaled, turn_of_scaled},
};

/// A wall that runs counter-clockwise round the eye.
#[derive(Clone, Debug)]
pub(super) struct Face<O> {
    /// Its ends, in world space.
    pub ends: [DVec2; 2],
    /// The `(a, b)` of its line.
    pub inverse_depth: DVec2,
    /// Toward its ends.
    pub bearings: [BearingId; 2],
    /// `None` for an edge of the bounds.
    pub owner: Option<O>,
    pub slack: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FaceId(pub u32);

/// A direction from the eye, which knows where it came from so that it can be compared exactly.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bearing {
    /// It is [`scaled`].
    pub direction: DVec2,
    pub turn: f64,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BearingId(pub u32);

impl BearingId {
    /// +X, where the sweep starts.
    pub const START: Self = Self(0);
    /// +X again, a whole turn later.
    pub const STOP: Self = Self(1);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    Seam,
    /// Toward the end of a wall, which is given in world space.
    End(DVec2),
    /// Toward the point where the second face comes out in front of the first.
    Crossing(FaceId, FaceId),
}

/// The end of a wall, in world space, and the bearing toward it.
#[derive(Clone, Copy, Debug)]
pub(super) struct End {
    point: DVec2,
    bearing: BearingId,
}

/// All the faces and bearings of one sweep.
#[derive(Clone, Debug)]
pub(super) struct Faces<O> {
    pub eye: DVec2,
    faces: Vec<Face<O>>,
    pub bearings: Vec<Bearing>,
}

impl<O> Default for Faces<O> {
    fn default() -> Self {
        Self { eye: DVec2::ZERO, faces: Vec::new(), bearings: Vec::new() }
    }
}

impl<O> Index<FaceId> for Faces<O> {
    type Output = Face<O>;

    #[inline]
    fn index(&self, face: FaceId) -> &Face<O> {
        &self.faces[face.0 as usize]
    }
}

impl<O> Index<BearingId> for Faces<O> {
    type Output = Bearing;

    #[inline]
    fn index(&self, bearing: BearingId) -> &Bearing {
        &self.bearings[bearing.0 as usize]
    }
}

impl<O: Owner> Faces<O> {
    pub fn reset(&mut self, eye: DVec2) {
        self.eye = eye;
        self.faces.clear();
        self.bearings.clear();
        self.bearings.extend([0.0, FULL_TURN].map(|turn| Bearing {
            direction: DVec2::X,
            turn,
            source: Source::Seam,
        }));
    }

    /// Adds the bearing of the end of a wall, which is given in world space.
    #[inline(always)]
    pub fn add_end(&mut self, end: DVec2) -> End {
        End { point: end, bearing: self.add_bearing(end - self.eye, Source::End(end)) }
    }

    /// Adds a face, unless it is edge-on and so hides nothing. This is fastest when the ends come
    /// counter-clockwise.
    #[inline(always)]
    pub fn add(&mut self, [a, b]: [End; 2], owner: Option<O>, slack: f32) -> Option<FaceId> {
        let line = Homogeneous::<Rounded>::through(a.point, b.point, self.eye);
        let is_plain = (line.w.error() < ACCURACY * line.w.value)
            & (a.point.y != self.eye.y)
            & (b.point.y != self.eye.y);
        if !is_plain {
            return self.add_with_care([a, b], owner, slack);
        }
        Some(self.push([a, b], dvec2(line.x.value, line.y.value) / -line.w.value, owner, slack))
    }

    /// Adds a face that runs clockwise, is nearly edge-on, or may end on the seam.
    #[inline(never)]
    fn add_with_care(
        &mut self,
        mut ends: [End; 2],
        owner: Option<O>,
        slack: f32,
    ) -> Option<FaceId> {
        if orient(ends[0].point, ends[1].point, self.eye) < 0.0 {
            ends.reverse();
        }
        let [a, b] = ends.map(|end| end.point);
        let [side] = refine!(|T| [Homogeneous::<T>::through(a, b, self.eye).w]);
        for (end, seam) in ends.iter_mut().zip([BearingId::START, BearingId::STOP]) {
            if end.point.y == self.eye.y && end.point.x > self.eye.x {
                end.bearing = seam;
            }
        }
        (side != 0.0).then(|| self.push(ends, (b - a).perp() / -side, owner, slack))
    }

    #[inline(always)]
    fn push(
        &mut self,
        [a, b]: [End; 2],
        inverse_depth: DVec2,
        owner: Option<O>,
        slack: f32,
    ) -> FaceId {
        self.faces.push(Face {
            ends: [a.point, b.point],
            inverse_depth,
            bearings: [a.bearing, b.bearing],
            owner,
            slack,
        });
        FaceId(self.faces.len() as u32 - 1)
    }

    /// The bearing at which `rising` comes out in front of `front`. They must cross.
    pub fn add_crossing(&mut self, front: FaceId, rising: FaceId) -> BearingId {
        self.add_bearing(self.crossing(front, rising), Source::Crossing(front, rising))
    }

    #[inline(always)]
    fn add_bearing(&mut self, offset: DVec2, source: Source) -> BearingId {
        let direction = scaled(offset);
        self.bearings.push(Bearing { direction, turn: turn_of_scaled(direction), source });
        BearingId(self.bearings.len() as u32 - 1)
    }

    #[inline]
    pub fn crosses_seam(&self, face: FaceId) -> bool {
        let [first, last] = self[face].ends;
        (first.y < self.eye.y) & (last.y > self.eye.y)
    }

    /// Where two faces cross, relative to the eye.
    pub fn crossing(&self, front: FaceId, rising: FaceId) -> DVec2 {
        let [x, y, w] = refine!(|T| self.line::<T>(front).meet(self.line(rising)));
        dvec2(x, y) / w
    }

    /// Where a face is in a direction that it spans, relative to the eye.
    #[inline]
    pub fn point_toward(&self, face: FaceId, direction: DVec2) -> DVec2 {
        let Face { ends: [first, last], inverse_depth, .. } = self[face];
        // Rounding must not send a face that is nearly edge-on out beyond its own ends.
        let farthest = (first - self.eye).length_squared().max((last - self.eye).length_squared());
        let point = direction * inverse_depth.dot(direction).abs().recip();
        if point.length_squared() <= 1.001 * farthest {
            point
        } else {
            rarely(|| direction.normalize() * farthest.sqrt())
        }
    }

    pub fn line<T: Scalar>(&self, face: FaceId) -> Homogeneous<T> {
        Homogeneous::through(self[face].ends[0], self[face].ends[1], self.eye)
    }
}
