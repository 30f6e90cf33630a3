//! [`OccluderShape`], and its outline for each of Bevy's primitives.

use core::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::prelude::*;

use super::Occluder;
use crate::geometry::{Outline, corners_of, trigonometry::unit_at};

/// The walls in a whole circle. They stay within 0.13% of the radius from it.
const CIRCLE_WALLS: f32 = 64.0;

/// The most sides of a [`RegularPolygon`]. With more, `f32` cannot tell it from this one.
const MAX_SIDES: u32 = 1 << 14;

/// Geometry given for the purpose of blocking sight, in local space.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// let fence = OccluderShape::polyline([vec2(0., 0.), vec2(50., 0.), vec2(50., 30.)]);
/// let rock = OccluderShape::polygon([vec2(0., 0.), vec2(40., 5.), vec2(20., 30.)]);
/// let pillar = OccluderShape::from(Circle::new(12.));
/// ```
///
/// Each of Bevy's bounded 2D primitives converts to one. [`Segment2d`], [`Polyline2d`] and
/// [`Arc2d`] are thin, and the rest are filled. A curve has 64 walls for each whole turn, with
/// their ends on it.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Occluder, Transform)]
#[type_path = "bevy_visibility_2d::occluder::shape"]
pub struct OccluderShape(Outline);

impl OccluderShape {
    /// Thin, two-sided walls from point to point. Repeat the first point to close the path.
    pub fn polyline(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self(Outline::polyline(points))
    }

    /// A filled polygon, by the even-odd rule. It may wind either way.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self(Outline::polygon(points))
    }

    /// Adds another path of the same kind. Inside a polygon it makes a hole.
    pub fn with_path(self, points: impl IntoIterator<Item = Vec2>) -> Self {
        Self(self.0.with_path(points))
    }

    /// Its paths.
    pub fn outline(&self) -> &Outline {
        &self.0
    }
}

/// Points on the unit circle, counter-clockwise over `sweep` radians about the angle `middle`.
pub(crate) fn unit_arc(middle: f32, sweep: f32) -> impl Iterator<Item = Vec2> + Clone {
    let sweep = sweep.clamp(-TAU, TAU);
    let walls = ((sweep.abs() / TAU * CIRCLE_WALLS - 1e-3).ceil() as u16).max(1);
    // A whole turn ends on the very point where it began.
    let laps = if sweep.abs() == TAU { walls } else { walls + 1 };
    (0..=walls).map(move |end| {
        unit_at((middle + sweep * (f32::from(end % laps) / f32::from(walls) - 0.5)).into())
            .as_vec2()
    })
}

fn arc_points(arc: Arc2d) -> impl Iterator<Item = Vec2> {
    unit_arc(FRAC_PI_2, arc.angle()).map(move |point| point * arc.radius)
}

/// The same corners as Bevy gives it, but with a sine that is the same on every machine.
fn regular_corners(polygon: RegularPolygon) -> impl Iterator<Item = Vec2> {
    let sides = polygon.sides.min(MAX_SIDES);
    let angle = move |corner: u32| FRAC_PI_2 + corner as f32 * (TAU / sides as f32);
    (0..sides).map(move |corner| unit_at(angle(corner).into()).as_vec2() * polygon.circumradius())
}

macro_rules! impl_from {
    ($($primitive:ty: |$shape:ident| $result:expr;)*) => {$(
        impl From<$primitive> for OccluderShape {
            fn from($shape: $primitive) -> Self {
                $result
            }
        }
    )*};
}

impl_from! {
    Outline: |outline| Self(outline);
    Segment2d: |segment| Self::polyline(segment.vertices);
    Polyline2d: |polyline| Self::polyline(polyline.vertices);
    Arc2d: |arc| Self::polyline(arc_points(arc));
    Triangle2d: |triangle| Self::polygon(triangle.vertices);
    Polygon: |polygon| Self::polygon(polygon.vertices);
    ConvexPolygon: |polygon| Self::polygon(polygon.vertices().iter().copied());
    RegularPolygon: |polygon| Self::polygon(regular_corners(polygon));
    Rectangle: |rectangle| Self::polygon(corners_of(Rect { min: -rectangle.half_size, max: rectangle.half_size }));
    Rhombus: |rhombus| Self::polygon([Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|corner| corner * rhombus.half_diagonals));
    Ellipse: |ellipse| Self::polygon(unit_arc(PI, TAU).map(|point| point * ellipse.half_size));
    Circle: |circle| Ellipse::new(circle.radius, circle.radius).into();
    Annulus: |annulus| Ring::new(annulus.outer_circle, annulus.inner_circle).into();
    CircularSegment: |segment| Self::polygon(arc_points(segment.arc));
    CircularSector: |sector| Self::polygon(arc_points(sector.arc).chain((sector.angle() < TAU).then_some(Vec2::ZERO)));
    Capsule2d: |capsule| Self::polygon([1.0, -1.0].into_iter().flat_map(|end: f32| {
        unit_arc(FRAC_PI_2 * end, PI).map(move |point| point * capsule.radius + Vec2::Y * capsule.half_length * end)
    }));
}

impl<P: Primitive2d + Into<Self>> From<Ring<P>> for OccluderShape {
    fn from(ring: Ring<P>) -> Self {
        let (outer, inner): (Self, Self) = (ring.outer_shape.into(), ring.inner_shape.into());
        inner.0.paths().fold(outer, |ring, path| ring.with_path(path.iter().copied()))
    }
}
