//! Walls as the eye sees them, and the directions in which the sweep stops.
//!
//! With the eye at the origin, a wall's line is the homogeneous `(a, b, -1)`, and along a direction
//! `d` the wall is `1 / (a·dx + b·dy)` away. The nearest wall is the one with the largest inverse
//! depth, and two walls change places at the cross product of their lines.

use core::ops::Index;

use bevy::math::{DVec2, dvec2};

use crate::geometry::{
    Owner,
    exact::{ACCURACY, Exact, Rounded, Scalar, rarely, refine},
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
    /// How far each of those may be off.
    pub error: f64,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Seam,
    /// Toward the first or the last end of a face.
    End(FaceId, bool),
    /// Toward the point where the second face comes out in front of the first.
    Crossing(FaceId, FaceId),
}

/// All the faces and bearings of one sweep.
#[derive(Clone, Debug)]
pub(super) struct Faces<O> {
    pub eye: DVec2,
    faces: Vec<Face<O>>,
    pub bearings: Vec<Bearing>,
    /// The second end of the latest wall. The next wall often starts there, and shares its bearing.
    joint: (DVec2, BearingId),
}

impl<O> Default for Faces<O> {
    fn default() -> Self {
        Self {
            eye: DVec2::ZERO,
            faces: Vec::new(),
            bearings: Vec::new(),
            joint: (DVec2::NAN, BearingId::START),
        }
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
        (self.eye, self.joint.0) = (eye, DVec2::NAN);
        self.faces.clear();
        self.bearings.clear();
        self.bearings.extend([0.0, FULL_TURN].map(|turn| Bearing {
            direction: DVec2::X,
            turn,
            source: Source::Seam,
        }));
    }

    /// Adds a face, unless it is edge-on and so hides nothing.
    #[inline(always)]
    pub fn add(&mut self, [a, b]: [DVec2; 2], owner: Option<O>, slack: f32) -> Option<FaceId> {
        let line = Homogeneous::<Rounded>::through(a, b, self.eye);
        let mut side = line.w.value;
        if line.w.error() >= ACCURACY * side.abs() {
            side = rarely(|| Homogeneous::<Exact>::through(a, b, self.eye).w.estimate());
            if side == 0.0 {
                return None;
            }
        }
        let scale = -side.recip();
        let inverse_depth = dvec2(line.x.value, line.y.value) * scale;
        let error = line.w.error() * scale.abs() * inverse_depth.abs().element_sum();

        let (face, is_reversed) = (FaceId(self.faces.len() as u32), side < 0.0);
        // Whether walls join cannot be predicted, so the bearing is worked out either way.
        let is_joined = self.joint.0.cmpeq(a).all();
        let fresh = self.add_bearing(a - self.eye, Source::End(face, is_reversed));
        self.bearings.truncate(self.bearings.len() - usize::from(is_joined));
        let toward_a = core::hint::select_unpredictable(is_joined, self.joint.1, fresh);
        self.joint = (b, self.add_bearing(b - self.eye, Source::End(face, !is_reversed)));

        let (first, last) = (usize::from(is_reversed), usize::from(!is_reversed));
        let (ends, bearings) = ([a, b], [toward_a, self.joint.1]);
        let (ends, mut bearings) = ([ends[first], ends[last]], [bearings[first], bearings[last]]);
        if (a.y == self.eye.y) | (b.y == self.eye.y) {
            for (end, seam) in [BearingId::START, BearingId::STOP].into_iter().enumerate() {
                if ends[end].y == self.eye.y && ends[end].x > self.eye.x {
                    bearings[end] = seam;
                }
            }
        }
        self.faces.push(Face { ends, inverse_depth, error, bearings, owner, slack });
        Some(face)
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
