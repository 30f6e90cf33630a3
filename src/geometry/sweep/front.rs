//! What passes from stage to stage: walls as a sweep holds them, and the fronts that it finds.

use bevy::math::DVec2;

use crate::geometry::{
    Wall,
    arithmetic::{Scalar, orient, refine, same_side},
    homogeneous::Homogeneous,
};

/// The square of the distance to a point on a wall can round to this many times that to its far end.
const FAR_END_ROUNDING: f64 = 1.001;

/// What a sweep needs to know of a wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct SweptWall<O> {
    /// In world space.
    pub ends: [DVec2; 2],
    /// `None` for an edge of the bounds, and for whatever stopped an expansion beyond the range.
    pub owner: Option<O>,
    pub slack: f32,
}

impl<O> From<Wall<O>> for SweptWall<O> {
    fn from(Wall { a, b, owner, slack, .. }: Wall<O>) -> Self {
        Self { ends: [a, b], owner: Some(owner), slack: slack as f32 }
    }
}

impl<O> SweptWall<O> {
    /// Its line, about the eye.
    #[inline]
    pub fn line<T: Scalar>(&self, eye: DVec2) -> Homogeneous<T> {
        Homogeneous::through(self.ends[0], self.ends[1], eye)
    }

    /// The `l` of its line `l · p = 1`. Its inverse depth in a direction is the dot product with this.
    #[inline]
    pub fn inverse_line(&self, eye: DVec2) -> DVec2 {
        let [w] = refine!(|T| [self.line::<T>(eye).w]);
        (self.ends[1] - self.ends[0]).perp() / -w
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
        let point = direction * self.inverse_line(eye).dot(direction).abs().recip();
        if point.length_squared() <= FAR_END_ROUNDING * first.max(last) {
            point
        } else {
            direction.normalize() * first.max(last).sqrt()
        }
    }
}

/// A part of a wall that is seen. The wall runs counter-clockwise round the eye.
///
/// Fronts are listed counter-clockwise from the branch cut, with nothing for a direction that has
/// no wall. A front holds no coordinates of its own: where it does not reach an end of its wall, it
/// stops where its neighbour in the list takes over.
#[derive(Clone, Copy, Debug)]
pub(super) struct Front<O> {
    pub wall: SweptWall<O>,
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

/// Whether each front hands over to the next as the fan expects: one of the two reaches its own end
/// there, or else their walls cross.
pub(super) fn are_contiguous<O>(fronts: &[Front<O>]) -> bool {
    let is_cut_by =
        |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| !same_side(orient(a, b, c), orient(a, b, d));
    fronts.array_windows().all(|[a, b]| a.stops || b.starts || is_cut_by(a.wall.ends, b.wall.ends))
}
