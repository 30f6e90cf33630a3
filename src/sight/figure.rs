//! A target's shape in world space.

use std::{ops::Range, sync::LazyLock};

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

/// The outlines of all figures that have any. Clearing it keeps the memory of each.
#[derive(Default)]
pub(super) struct Outlines {
    list: Vec<Outline>,
    used: usize,
}

impl Outlines {
    pub fn clear(&mut self) {
        self.used = 0;
    }

    fn add<'a>(
        &mut self,
        outlines: impl IntoIterator<Item = &'a Outline>,
        transform: Affine2,
    ) -> Figure {
        let start = self.used;
        for outline in outlines {
            if self.list.len() == self.used {
                self.list.push(Outline::default());
            }
            self.list[self.used].set_transformed(outline, transform);
            self.used += 1;
        }
        Figure::Outlines(start..self.used)
    }
}

pub(super) enum Figure {
    Point(Vec2),
    Circle(Vec2, Circle),
    /// The first corner is repeated.
    Parallelogram([Vec2; 5]),
    /// Their places among the [`Outlines`].
    Outlines(Range<usize>),
}

impl Figure {
    pub fn new(
        entity: Entity,
        shape: TargetShape,
        transform: Affine2,
        roster: &Roster,
        outlines: &mut Outlines,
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
                outlines.add(
                    [UNIT_CIRCLE.outline()],
                    transform * Affine2::from_scale(Vec2::splat(radius)),
                )
            }
            TargetShape::Rectangle(Rectangle { half_size }) => {
                let (x, y) = (x * half_size.x, y * half_size.y);
                Self::Parallelogram(
                    [-x - y, x - y, x + y, y - x, -x - y].map(|corner| origin + corner),
                )
            }
            TargetShape::Outline => match roster.get(entity).and_then(|record| record.geometry()) {
                Some((parts, transform)) => outlines.add(parts, transform),
                None => Self::Point(origin),
            },
        }
    }

    pub fn bounds(&self, outlines: &Outlines) -> Rect {
        let add = |all: Rect, point: &Vec2| all.union_point(*point);
        match self {
            &Self::Point(point) => Rect { min: point, max: point },
            &Self::Circle(center, Circle { radius }) => Rect {
                min: (center - radius.max(0.0)).map(f32::next_down),
                max: (center + radius.max(0.0)).map(f32::next_up),
            },
            Self::Parallelogram(corners) => corners.iter().fold(Rect::EMPTY, add),
            Self::Outlines(places) => outlines.list[places.clone()]
                .iter()
                .flat_map(Outline::points)
                .fold(Rect::EMPTY, add),
        }
    }

    /// `bounds` are the figure's own: most figures near a region are hidden, box and all.
    pub fn is_in(&self, region: &Region<Entity>, bounds: Rect, outlines: &Outlines) -> bool {
        match self {
            Self::Point(point) => region.contains(*point),
            _ if !region.may_touch(bounds) => false,
            Self::Circle(center, circle) => region.overlaps_circle(*center, *circle),
            Self::Parallelogram(corners) => region.overlaps_paths(Fill::EvenOdd, [corners]),
            Self::Outlines(places) => {
                outlines.list[places.clone()].iter().any(|outline| region.overlaps_outline(outline))
            }
        }
    }
}
