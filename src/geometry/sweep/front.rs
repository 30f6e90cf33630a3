//! What a sweep finds: the wall that is in front, in each direction.

use bevy::math::DVec2;

use crate::geometry::{
    exact::{Scalar, refine},
    homogeneous::Homogeneous,
    wall::Wall,
};

/// What a sweep needs to know of a wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch<O> {
    /// In world space.
    pub ends: [DVec2; 2],
    /// `None` for an edge of the bounds.
    pub owner: Option<O>,
    pub slack: f32,
}

impl<O> From<Wall<O>> for Stretch<O> {
    fn from(Wall { a, b, owner, slack, .. }: Wall<O>) -> Self {
        Self { ends: [a, b], owner: Some(owner), slack: slack as f32 }
    }
}

impl<O> Stretch<O> {
    /// Its line, about the eye.
    #[inline]
    pub fn line<T: Scalar>(&self, eye: DVec2) -> Homogeneous<T> {
        Homogeneous::through(self.ends[0], self.ends[1], eye)
    }

    /// The `(a, b)` of its line.
    #[inline]
    pub fn inverse_depth(&self, eye: DVec2) -> DVec2 {
        let [side] = refine!(|T| [self.line::<T>(eye).w]);
        (self.ends[1] - self.ends[0]).perp() / -side
    }

    /// Where it crosses another, relative to the eye.
    pub fn crossing(&self, other: &Self, eye: DVec2) -> DVec2 {
        let [x, y, w] = refine!(|T| self.line::<T>(eye).meet(other.line(eye)));
        DVec2::new(x, y) / w
    }

    /// Where it is in a direction that it spans, relative to the eye.
    pub fn point_toward(&self, direction: DVec2, eye: DVec2) -> DVec2 {
        // Rounding must not send a wall that is nearly edge-on out beyond its own ends.
        let [first, last] = self.ends.map(|end| end.distance_squared(eye));
        let point = direction * self.inverse_depth(eye).dot(direction).abs().recip();
        if point.length_squared() <= 1.001 * first.max(last) {
            point
        } else {
            direction.normalize() * first.max(last).sqrt()
        }
    }
}

/// A part of a wall that is seen. The wall runs counter-clockwise round the eye.
#[derive(Clone, Copy, Debug)]
pub(super) struct Front<O> {
    pub wall: Stretch<O>,
    /// Whether the part starts where the wall does.
    pub starts: bool,
    /// Whether the part stops where the wall does.
    pub stops: bool,
}

impl<O> Front<O> {
    /// Goes on through `next` if that is more of the same wall, and says whether it is.
    #[inline]
    pub fn absorb(&mut self, next: &Self) -> bool {
        let goes_on = !(self.stops | next.starts) && self.wall.ends == next.wall.ends;
        self.stops |= goes_on & next.stops;
        goes_on
    }
}
