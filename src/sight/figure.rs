//! A target's shape in world space.

use std::sync::LazyLock;

use bevy::{math::Affine2, prelude::*};

use super::TargetShape;
use crate::{
    OccluderShape,
    geometry::{Fill, Outline, Region},
    occluder::Roster,
};

/// How unevenly a transform may scale and still take a circle to a circle.
const ROUNDNESS: f32 = 16.0 * f32::EPSILON;

static UNIT_CIRCLE: LazyLock<OccluderShape> = LazyLock::new(|| Circle::new(1.0).into());

pub(super) enum Figure<'a> {
    Point(Vec2),
    Circle(Vec2, Circle),
    /// The first corner is repeated.
    Parallelogram([Vec2; 5]),
    Outlines(&'a [Outline]),
}

impl<'a> Figure<'a> {
    /// `buffer` holds the outlines, for the shapes that need them.
    pub fn new(
        entity: Entity,
        shape: TargetShape,
        transform: Affine2,
        roster: &Roster,
        buffer: &'a mut Vec<Outline>,
    ) -> Self {
        let (x, y, origin) = (transform.x_axis, transform.y_axis, transform.translation);
        match shape {
            TargetShape::Point => Self::Point(origin),
            TargetShape::Circle(Circle { radius }) => {
                let unevenness =
                    (x.perp() - y).abs().max_element().min((x.perp() + y).abs().max_element());
                if unevenness <= ROUNDNESS * x.abs().max_element() {
                    return Self::Circle(origin, Circle::new(radius * x.length()));
                }
                Self::placed(
                    [UNIT_CIRCLE.outline()],
                    transform * Affine2::from_scale(Vec2::splat(radius)),
                    buffer,
                )
            }
            TargetShape::Rectangle(Rectangle { half_size }) => {
                let (x, y) = (x * half_size.x, y * half_size.y);
                Self::Parallelogram(
                    [-x - y, x - y, x + y, y - x, -x - y].map(|corner| origin + corner),
                )
            }
            TargetShape::Outline => match roster.get(entity).and_then(|record| record.geometry()) {
                Some((outlines, transform)) => Self::placed(outlines, transform, buffer),
                None => Self::Point(origin),
            },
        }
    }

    fn placed<'b>(
        outlines: impl IntoIterator<Item = &'b Outline>,
        transform: Affine2,
        buffer: &'a mut Vec<Outline>,
    ) -> Self {
        let mut count = 0;
        for outline in outlines {
            if buffer.len() == count {
                buffer.push(Outline::default());
            }
            buffer[count].set_transformed(outline, transform);
            count += 1;
        }
        Self::Outlines(&buffer[..count])
    }

    pub fn bounds(&self) -> Rect {
        let add = |all: Rect, point: &Vec2| all.union_point(*point);
        match self {
            &Self::Point(point) => Rect { min: point, max: point },
            &Self::Circle(center, Circle { radius }) => Rect {
                min: (center - radius.max(0.0)).map(f32::next_down),
                max: (center + radius.max(0.0)).map(f32::next_up),
            },
            Self::Parallelogram(corners) => corners.iter().fold(Rect::EMPTY, add),
            Self::Outlines(outlines) => {
                outlines.iter().flat_map(Outline::points).fold(Rect::EMPTY, add)
            }
        }
    }

    /// `bounds` are the figure's own: most figures near a region are hidden, box and all.
    pub fn is_in(&self, region: &Region<Entity>, bounds: Rect) -> bool {
        match self {
            Self::Point(point) => region.contains(*point),
            _ if !region.may_touch(bounds) => false,
            Self::Circle(center, circle) => region.overlaps_circle(*center, *circle),
            Self::Parallelogram(corners) => region.overlaps_paths(Fill::EvenOdd, [corners]),
            Self::Outlines(outlines) => {
                outlines.iter().any(|outline| region.overlaps_outline(outline))
            }
        }
    }
}
