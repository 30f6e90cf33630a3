//! Where a sweep looks from, and how far and wide.

use core::{f32::consts::TAU, fmt};

use bevy::math::{DVec2, Rect, Vec2};

use super::{
    plane::{MAX_COORDINATE, corners_of, is_usable},
    slack::slack_at,
    trigonometry::{angle_between, unit_at},
};

/// A point counts as on the edge of a field of view within this many slacks of it: one for its own
/// rounding, and one for that of the facing.
const EDGE_SLACKS: f64 = 2.0;

/// More than the angle, in radians, by which [`View::holds`] reaches past a limit far from the eye.
pub(crate) const TIE_ANGLE: f64 = 64.0 * f32::EPSILON as f64;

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
    /// How far it sees outside its field of view, up to its range. Zero by default.
    pub near_range: f32,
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
        Self {
            eye,
            range: f32::INFINITY,
            facing: Vec2::X,
            field_of_view: TAU,
            near_range: 0.0,
            bounds: None,
        }
    }

    /// Why nothing can be seen, if one of the settings is the reason.
    pub fn fault(&self) -> Option<ViewFault> {
        let has_facing = self.facing.is_finite() && self.facing != Vec2::ZERO;
        let checks = [
            (is_usable(self.eye), ViewFault::Position),
            (self.range > 0.0, ViewFault::Range),
            (self.field_of_view > 0.0, ViewFault::FieldOfView),
            (has_facing || self.is_all_round(), ViewFault::Facing),
            (self.bounds.is_none_or(|it| it.min.cmplt(it.max).all()), ViewFault::Bounds),
        ];
        checks.into_iter().find_map(|(holds, fault)| (!holds).then_some(fault))
    }

    /// Whether a point is within its limits, walls aside. Their edges count, and so does a point
    /// that only rounding has put outside.
    pub(crate) fn holds(&self, point: Vec2) -> bool {
        let offset = point.as_dvec2() - self.eye.as_dvec2();
        let (distance, size) = (offset.length(), point.abs().max(self.eye.abs()).max_element());
        let slack = slack_at(size + distance as f32);
        let is_in_bounds = |bounds: Rect| {
            bounds.contains(self.eye)
                && (bounds.min - point).max(point - bounds.max).max_element() <= slack
        };
        let is_ahead = || {
            let off_axis = angle_between(self.facing.as_dvec2(), offset).abs();
            let past_edge = off_axis - f64::from(self.field_of_view) / 2.0;
            past_edge * distance <= EDGE_SLACKS * f64::from(slack)
        };
        let is_near = || {
            self.range_behind().is_some_and(|near| distance <= f64::from(near) + f64::from(slack))
        };
        self.fault().is_none()
            && distance <= f64::from(self.range) + f64::from(slack)
            && self.bounds.is_none_or(is_in_bounds)
            && (self.is_all_round() || is_near() || is_ahead())
    }

    /// How far it sees outside its field of view, if it has one and sees anything there.
    #[inline]
    pub(crate) fn range_behind(&self) -> Option<f32> {
        (self.near_range > 0.0 && !self.is_all_round()).then(|| self.near_range.min(self.range))
    }

    /// How far it sees in a direction in which it sees at all.
    pub(crate) fn range_toward(&self, direction: DVec2) -> f32 {
        let is_behind = |_: &f32| {
            let off_axis = angle_between(self.facing.as_dvec2(), direction).abs();
            off_axis > f64::from(self.field_of_view) / 2.0
        };
        self.range_behind().filter(is_behind).unwrap_or(self.range)
    }

    /// More than the distance to any point that it [holds](Self::holds).
    #[inline]
    pub(crate) fn farthest(&self) -> f32 {
        self.range + (self.eye.abs().max_element() + self.range) * TIE_ANGLE as f32
    }

    /// A box round all the points that it holds.
    #[inline]
    pub(crate) fn reach(&self) -> Rect {
        Rect { min: self.eye - self.farthest(), max: self.eye + self.farthest() }
    }

    /// The directions of the right and the left edge of its field of view.
    pub(crate) fn edges(&self) -> [DVec2; 2] {
        let left = unit_at(f64::from(self.field_of_view) / 2.0);
        [left.with_y(-left.y), left].map(|edge| edge.rotate(self.facing.as_dvec2().normalize()))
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
        let [a, b, c, d] = corners_of(self.finite_bounds()?).map(|corner| corner + 0.0);
        Some([a, b, c, d, a])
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
