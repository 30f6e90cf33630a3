//! The walls and the events of one exact sweep. Spans name them by number.

use core::ops::Index;

use bevy::math::DVec2;
use derive_where::derive_where;

use crate::geometry::{
    Owner, PseudoAngle,
    angle::is_on_branch_cut,
    arithmetic::{ACCURACY, Rounded, Scalar, orient},
    homogeneous::Homogeneous,
    sweep::front::SweptWall,
};

/// A *face* is a wall that has been turned to run counter-clockwise round the eye.
#[derive(Clone, Debug)]
pub(super) struct Face<O> {
    pub wall: SweptWall<O>,
    /// The wall's [`inverse_line`](SweptWall::inverse_line), as it rounds.
    pub inverse_line: DVec2,
    /// How far each of those two numbers may be off.
    pub error: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FaceId(pub u32);

/// A direction from the eye. Its numbers are rounded, so it also keeps its source, from which it
/// can be compared exactly.
#[derive(Clone, Copy, Debug)]
pub(super) struct Event {
    /// It is scaled so that `|x| + |y| = 1`.
    pub direction: DVec2,
    pub angle: PseudoAngle,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct EventId(pub u32);

impl EventId {
    /// +X, where the sweep starts.
    pub const START: Self = Self(0);
    /// +X again, a whole turn later.
    pub const STOP: Self = Self(1);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    BranchCut,
    /// Toward the end of a wall, which is given in world space.
    End(DVec2),
    /// Toward the point where the second face comes out in front of the first.
    Crossing(FaceId, FaceId),
}

/// All the faces and events of one sweep.
#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(super) struct Faces<O> {
    pub eye: DVec2,
    faces: Vec<Face<O>>,
    events: Vec<Event>,
}

impl<O> Index<FaceId> for Faces<O> {
    type Output = Face<O>;

    #[inline]
    fn index(&self, face: FaceId) -> &Face<O> {
        &self.faces[face.0 as usize]
    }
}

impl<O> Index<EventId> for Faces<O> {
    type Output = Event;

    #[inline]
    fn index(&self, event: EventId) -> &Event {
        &self.events[event.0 as usize]
    }
}

impl<O: Owner> Faces<O> {
    pub fn reset(&mut self, eye: DVec2) {
        self.eye = eye;
        self.faces.clear();
        self.events.clear();
        let branch_cut = |angle| Event { direction: DVec2::X, angle, source: Source::BranchCut };
        self.events.extend([PseudoAngle::ZERO, PseudoAngle::FULL].map(branch_cut));
    }

    /// Adds the event of the end of a wall, which is given in world space.
    #[inline]
    pub fn add_end(&mut self, end: DVec2) -> EventId {
        self.add_event(end - self.eye, Source::End(end))
    }

    /// Adds a face and the events of its ends, unless it is edge-on and so hides nothing.
    pub fn add(&mut self, mut wall: SweptWall<O>) -> Option<(FaceId, [EventId; 2])> {
        match orient(wall.ends[0], wall.ends[1], self.eye) {
            0.0 => return None,
            ..0.0 => wall.ends.reverse(),
            _ => {}
        }
        let events = [(0, EventId::START), (1, EventId::STOP)].map(|(end, branch_cut)| {
            let end = wall.ends[end];
            if is_on_branch_cut(end, self.eye) { branch_cut } else { self.add_end(end) }
        });
        Some((self.add_oriented(wall), events))
    }

    /// Adds a wall that is known to run counter-clockwise.
    #[inline]
    pub fn add_oriented(&mut self, wall: SweptWall<O>) -> FaceId {
        let (inverse_line, side) = (wall.inverse_line(self.eye), wall.line::<Rounded>(self.eye).w);
        let error =
            (side.error() / side.value.abs()).min(ACCURACY) * inverse_line.abs().element_sum();
        self.faces.push(Face { wall, inverse_line, error });
        FaceId(self.faces.len() as u32 - 1)
    }

    /// The event at which `rising` comes out in front of `front`. They must cross.
    pub fn add_crossing(&mut self, front: FaceId, rising: FaceId) -> EventId {
        let offset = self[front].wall.crossing(&self[rising].wall, self.eye);
        self.add_event(offset, Source::Crossing(front, rising))
    }

    #[inline(always)]
    fn add_event(&mut self, offset: DVec2, source: Source) -> EventId {
        let direction = offset / offset.abs().element_sum();
        self.events.push(Event { direction, angle: PseudoAngle::of(offset), source });
        EventId(self.events.len() as u32 - 1)
    }

    #[inline]
    pub fn crosses_branch_cut(&self, face: FaceId) -> bool {
        let [first, last] = self[face].wall.ends;
        (first.y < self.eye.y) & (last.y > self.eye.y)
    }

    pub fn line<T: Scalar>(&self, face: FaceId) -> Homogeneous<T> {
        self[face].wall.line(self.eye)
    }
}
