//! A target's shape in world space.

use std::{ops::Range, sync::LazyLock};

use bevy::{math::Affine2, prelude::*};

use super::TargetShape;
use crate::{
    geometry::{Fill, Outline, Region, Screens, box_round},
    occluder::{OccluderShape, Registry},
};

/// The relative difference in scale between the axes up to which a circle still counts as a circle.
const ROUNDNESS: f32 = 16.0 * f32::EPSILON;

/// Scales a circle's inscribed polygon so that it encloses the circle.
const CIRCUMSCRIBE: f32 = 1.0013;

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
    /// A range of indices into [`Outlines`].
    Outlines(Range<usize>),
}

impl Figure {
    pub fn new(
        entity: Entity,
        shape: TargetShape,
        transform: Affine2,
        registry: &Registry,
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
            TargetShape::Outline => match registry.get(entity).and_then(|record| record.geometry())
            {
                Some((parts, transform)) => outlines.add(parts, transform),
                None => Self::Point(origin),
            },
        }
    }

    pub fn bounds(&self, outlines: &Outlines) -> Rect {
        match self {
            &Self::Point(point) => Rect { min: point, max: point },
            &Self::Circle(center, Circle { radius }) => Rect {
                min: (center - radius.max(0.0)).map(f32::next_down),
                max: (center + radius.max(0.0)).map(f32::next_up),
            },
            Self::Parallelogram(corners) => box_round(*corners),
            Self::Outlines(indices) => {
                box_round(outlines.list[indices.clone()].iter().flat_map(Outline::points).copied())
            }
        }
    }

    /// Whether `region` overlaps a part of the figure that the walls in `screens` do not hide from
    /// the target's `origin`. `bounds` is the figure's box, which cheaply rejects most figures.
    pub fn is_in(
        &self,
        region: &Region<Entity>,
        origin: Vec2,
        bounds: Rect,
        outlines: &Outlines,
        screens: impl Fn() -> Screens,
    ) -> bool {
        match self {
            Self::Point(point) => region.contains(*point),
            Self::Circle(..) | Self::Parallelogram(_) if region.contains(origin) => true,
            _ if !region.may_touch(bounds) => false,
            Self::Circle(center, circle) => {
                region.overlaps_rim(*center, *circle) && {
                    let (screens, radius) = (screens(), circle.radius * CIRCUMSCRIBE);
                    let rim =
                        UNIT_CIRCLE.outline().points().iter().map(|point| center + point * radius);
                    screens.is_empty()
                        || region.overlaps_paths(&screens, Fill::EvenOdd, [rim.collect::<Vec<_>>()])
                }
            }
            Self::Parallelogram(corners) => {
                region.overlaps_paths(&Screens::default(), Fill::EvenOdd, [corners])
                    && region.overlaps_paths(&screens(), Fill::EvenOdd, [corners])
            }
            Self::Outlines(indices) => outlines.list[indices.clone()].iter().any(|outline| {
                // If the origin is outside the outline, it cannot tell which side of a wall the
                // target is on, so the screens are ignored.
                region.overlaps_outline(outline)
                    && (!outline.encloses(origin)
                        || region.overlaps_paths(&screens(), outline.fill(), outline.paths()))
            }),
        }
    }
}
