//! Walls as the eye sees them, and the directions in which the sweep stops.
//!
//! With the eye at the origin, a wall's line is the homogeneous `(a, b, -1)`, and along a direction
//! `d` the wall is `1 / (a·dx + b·dy)` away. The nearest wall is the one with the largest inverse
//! depth, and two walls change places at the cross product of their lines.

use core::ops::Index;

use bevy::math::DVec2;

use super::front::Stretch;
use crate::geometry::{
    Owner,
    exact::{ACCURACY, Rounded, Scalar, orient},
    homogeneous::Homogeneous,
    turn::{FULL_TURN, is_on_seam, scaled, turn},
};

/// A wall that runs counter-clockwise round the eye.
#[derive(Clone, Debug)]
pub(super) struct Face<O> {
    pub wall: Stretch<O>,
    /// The `(a, b)` of its line.
    pub inverse_depth: DVec2,
    /// How far each of those two numbers may be off.
    pub error: f64,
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
    #[inline]
    pub fn add_end(&mut self, end: DVec2) -> BearingId {
        self.add_bearing(end - self.eye, Source::End(end))
    }

    /// Adds a face and the bearings of its ends, unless it is edge-on and so hides nothing.
    pub fn add(&mut self, mut wall: Stretch<O>) -> Option<(FaceId, [BearingId; 2])> {
        match orient(wall.ends[0], wall.ends[1], self.eye) {
            0.0 => return None,
            ..0.0 => wall.ends.reverse(),
            _ => {}
        }
        let bearings = [(0, BearingId::START), (1, BearingId::STOP)].map(|(end, seam)| {
            let end = wall.ends[end];
            if is_on_seam(end, self.eye) { seam } else { self.add_end(end) }
        });
        Some((self.add_turned(wall), bearings))
    }

    /// Adds a wall that is known to run counter-clockwise.
    #[inline]
    pub fn add_turned(&mut self, wall: Stretch<O>) -> FaceId {
        let (inverse_depth, side) =
            (wall.inverse_depth(self.eye), wall.line::<Rounded>(self.eye).w);
        let error =
            (side.error() / side.value.abs()).min(ACCURACY) * inverse_depth.abs().element_sum();
        self.faces.push(Face { wall, inverse_depth, error });
        FaceId(self.faces.len() as u32 - 1)
    }

    /// The bearing at which `rising` comes out in front of `front`. They must cross.
    pub fn add_crossing(&mut self, front: FaceId, rising: FaceId) -> BearingId {
        self.add_bearing(
            self[front].wall.crossing(&self[rising].wall, self.eye),
            Source::Crossing(front, rising),
        )
    }

    #[inline(always)]
    fn add_bearing(&mut self, offset: DVec2, source: Source) -> BearingId {
        let direction = scaled(offset);
        self.bearings.push(Bearing { direction, turn: turn(offset), source });
        BearingId(self.bearings.len() as u32 - 1)
    }

    #[inline]
    pub fn crosses_seam(&self, face: FaceId) -> bool {
        let [first, last] = self[face].wall.ends;
        (first.y < self.eye.y) & (last.y > self.eye.y)
    }

    pub fn line<T: Scalar>(&self, face: FaceId) -> Homogeneous<T> {
        self[face].wall.line(self.eye)
    }
}
