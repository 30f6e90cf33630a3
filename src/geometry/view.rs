//! Where a sweep looks from, and how far and wide.

use core::{f32::consts::TAU, fmt};

use bevy::math::{Rect, Vec2};

use super::{MAX_COORDINATE, wall::is_usable};

/// A view point and its limits, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The view point.
    pub eye: Vec2,
    /// How far it sees; infinite by default.
    pub range: f32,
    /// The middle of its field of view, as a vector of any length; +X by default.
    pub facing: Vec2,
    /// The whole opening, in radians. From [`TAU`], the default, it sees all round.
    pub field_of_view: f32,
    /// Sight stops at the edges of this box, and from outside it nothing is seen.
    pub bounds: Option<Rect>,
}

impl Default for View {
    fn default() -> Self {
        Self::from_point(Vec2::ZERO)
    }
}

impl View {
    /// All round from `eye`, without limit.
    pub fn from_point(eye: Vec2) -> Self {
        Self { eye, range: f32::INFINITY, facing: Vec2::X, field_of_view: TAU, bounds: None }
    }

    /// Why nothing can be seen, if one of the settings is the reason.
    pub fn fault(&self) -> Option<ViewFault> {
        let has_facing = self.facing.is_finite() && self.facing != Vec2::ZERO;
        let checks = [
            (is_usable(self.eye), ViewFault::Position),
            (self.range > 0.0, ViewFault::Range),
            (self.field_of_view > 0.0, ViewFault::FieldOfView),
            (has_facing || self.is_all_round(), ViewFault::Facing),
            (
                self.bounds.is_none_or(|bounds| bounds.min.cmplt(bounds.max).all()),
                ViewFault::Bounds,
            ),
        ];
        checks.into_iter().find_map(|(holds, fault)| (!holds).then_some(fault))
    }

    pub(crate) fn is_all_round(&self) -> bool {
        self.field_of_view >= TAU
    }

    /// Whether it has no limit but its range.
    pub(crate) fn is_plain(&self) -> bool {
        self.is_all_round() && self.bounds.is_none()
    }

    /// The path round the bounds. Adding zero turns -0 into 0, as it does for walls.
    pub(crate) fn corners(&self) -> Option<[Vec2; 5]> {
        let Rect { min, max } = self.finite_bounds()?;
        Some([min, min.with_x(max.x), max, max.with_x(min.x), min].map(|corner| corner + 0.0))
    }

    /// The bounds, with any infinite side brought in to where a wall can be.
    pub(crate) fn finite_bounds(&self) -> Option<Rect> {
        let limit = Vec2::splat(MAX_COORDINATE);
        self.bounds.map(|bounds| Rect { min: bounds.min.max(-limit), max: bounds.max.min(limit) })
    }
}

/// A setting of a [`View`] with which it sees nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewFault {
    /// The view point is not finite, or is past [`MAX_COORDINATE`].
    Position,
    /// The range is not above zero.
    Range,
    /// The field of view is not above zero.
    FieldOfView,
    /// There is a field of view, but no direction for it.
    Facing,
    /// The bounds have no area.
    Bounds,
}

impl fmt::Display for ViewFault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Position => {
                "its position is not finite or is past 1e36; check what sets its transform"
            }
            Self::Range => "its range is not above zero; give it a positive range",
            Self::FieldOfView => {
                "its field of view is not above zero; give it a positive angle, in radians"
            }
            Self::Facing => {
                "it faces no direction; give it a finite rotation and an x scale other than zero"
            }
            Self::Bounds => "its bounds have no area; give them a `min` below their `max`",
        })
    }
}

impl core::error::Error for ViewFault {}
