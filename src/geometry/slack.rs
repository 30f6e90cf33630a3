//! How far rounding may have moved a wall. Gaps up to this *slack* are taken to be shut.

use super::plane::MAX_COORDINATE;

/// The slack in ulps of `f32`. Placing two tiles under a rotated parent parts them by up to five.
const SLACK_ULPS: f32 = 8.0;

/// How far a box of the index reaches past its walls, in slacks. It is twice what is needed, so that
/// rounding the sums cannot take any of that away.
pub(crate) const BOX_MARGIN: f32 = 2.0;

/// How wide a crack rounding can leave between shapes placed with numbers up to `magnitude`.
pub(crate) fn slack_at(magnitude: f32) -> f32 {
    SLACK_ULPS * ulp(magnitude.min(MAX_COORDINATE))
}

/// The distance from a number that is not negative to the next `f32`.
#[inline]
pub(crate) fn ulp(magnitude: f32) -> f32 {
    magnitude.next_up() - magnitude
}
