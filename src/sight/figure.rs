//! A target's shape in world space.

use std::sync::LazyLock;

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

/// For its share, a thin wall of a figure is taken to be this wide, beside the whole figure.
const THIN: f32 = 1e-3;

#[derive(Clone)]
pub(super) enum Figure {
    Point(Vec2),
    Circle(Vec2, Circle),
    /// The first corner is repeated.
    Parallelogram([Vec2; 5]),
    Outlines(Vec<Outline>),
}

impl Default for Figure {
    fn default() -> Self {
        Self::Point(Vec2::ZERO)
    }
}

impl Figure {
    pub fn set(
        &mut self,
        entity: Entity,
        shape: TargetShape,
        transform: Affine2,
        registry: &Registry,
    ) {
        let (x, y, origin) = (transform.x_axis, transform.y_axis, transform.translation);
        *self = match shape {
            TargetShape::Point => Self::Point(origin),
            TargetShape::Circle(Circle { radius }) => {
                let unevenness =
                    (x.perp() - y).abs().max_element().min((x.perp() + y).abs().max_element());
                if unevenness <= ROUNDNESS * x.abs().max_element() {
                    Self::Circle(origin, Circle::new(radius * x.length()))
                } else {
                    self.outlines(
                        [UNIT_CIRCLE.outline()],
                        transform * Affine2::from_scale(Vec2::splat(radius)),
                    )
                }
            }
            TargetShape::Rectangle(Rectangle { half_size }) => {
                let (x, y) = (x * half_size.x, y * half_size.y);
                Self::Parallelogram(
                    [-x - y, x - y, x + y, y - x, -x - y].map(|corner| origin + corner),
                )
            }
            TargetShape::Outline => match registry.get(entity).and_then(|record| record.geometry())
            {
                Some((parts, transform)) => self.outlines(parts, transform),
                None => Self::Point(origin),
            },
        };
    }

    /// A figure of outlines, in the memory of those that it had.
    fn outlines<'a>(
        &mut self,
        local: impl IntoIterator<Item = &'a Outline>,
        transform: Affine2,
    ) -> Self {
        let mut placed =
            if let Self::Outlines(old) = core::mem::take(self) { old } else { Vec::new() };
        let mut count = 0;
        for outline in local {
            count += 1;
            placed.resize_with(placed.len().max(count), default);
            placed[count - 1].set_transformed(outline, transform);
        }
        placed.truncate(count);
        Self::Outlines(placed)
    }

    /// Whether its own origin is a part of it.
    pub fn holds(&self, origin: Vec2) -> bool {
        let Self::Outlines(outlines) = self else { return true };
        outlines.iter().any(|outline| outline.encloses(origin))
    }

    /// Polygons whose signed areas add up to it.
    pub fn polygons(&self) -> Vec<Vec<Vec2>> {
        match self {
            Self::Point(_) => Vec::new(),
            Self::Circle(center, circle) => vec![rim(*center, circle.radius)],
            Self::Parallelogram([a, b, c, d, _]) if (b - a).perp_dot(d - a) < 0.0 => {
                vec![vec![*d, *c, *b, *a]]
            }
            Self::Parallelogram(corners) => vec![corners.to_vec()],
            Self::Outlines(outlines) => {
                let half_width = self.bounds().size().max_element() * THIN / 2.0;
                let strip = |&[a, b]: &[Vec2; 2]| {
                    let across = (b - a).perp().normalize_or_zero() * half_width;
                    vec![a - across, b - across, b + across, a + across]
                };
                let of_outline = |outline: &Outline| match outline.fill() != Fill::None
                    && outline.is_closed()
                {
                    true => outline.oriented().paths().map(<[Vec2]>::to_vec).collect::<Vec<_>>(),
                    false => {
                        outline.paths().flat_map(|path| path.array_windows()).map(strip).collect()
                    }
                };
                outlines.iter().flat_map(of_outline).collect()
            }
        }
    }

    pub fn bounds(&self) -> Rect {
        match self {
            &Self::Point(point) => Rect { min: point, max: point },
            &Self::Circle(center, Circle { radius }) => Rect {
                min: (center - radius.max(0.0)).map(f32::next_down),
                max: (center + radius.max(0.0)).map(f32::next_up),
            },
            Self::Parallelogram(corners) => box_round(*corners),
            Self::Outlines(outlines) => {
                box_round(outlines.iter().flat_map(Outline::points).copied())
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
        screens: impl Fn() -> Screens,
    ) -> bool {
        match self {
            Self::Point(point) => region.contains(*point),
            Self::Circle(..) | Self::Parallelogram(_) if region.contains(origin) => true,
            _ if !region.may_touch(bounds) => false,
            Self::Circle(center, circle) => {
                region.overlaps_rim(*center, *circle) && {
                    let (screens, radius) = (screens(), circle.radius * CIRCUMSCRIBE);
                    screens.is_empty()
                        || region.overlaps_paths(&screens, Fill::EvenOdd, [rim(*center, radius)])
                }
            }
            Self::Parallelogram(corners) => {
                region.overlaps_paths(&Screens::default(), Fill::EvenOdd, [corners])
                    && region.overlaps_paths(&screens(), Fill::EvenOdd, [corners])
            }
            Self::Outlines(outlines) => outlines.iter().any(|outline| {
                // If the origin is outside the outline, it cannot tell which side of a wall the
                // target is on, so the screens are ignored.
                region.overlaps_outline(outline)
                    && (!outline.encloses(origin)
                        || region.overlaps_paths(&screens(), outline.fill(), outline.paths()))
            }),
        }
    }
}

fn rim(center: Vec2, radius: f32) -> Vec<Vec2> {
    UNIT_CIRCLE.outline().points().iter().map(|point| center + point * radius.max(0.0)).collect()
}
