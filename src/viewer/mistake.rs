//! What can be wrong with a viewer, and the cure for each.

use core::{f32::consts::TAU, ops::RangeInclusive};

use bevy::prelude::*;

use crate::geometry::{View, ViewFault};

/// A field of view in this range is more likely in degrees than a way to say "all round".
const DEGREES: RangeInclusive<f32> = TAU + 1.0..=360.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mistake {
    View(ViewFault),
    ParentLoop,
    Degrees,
}

impl Mistake {
    pub fn find(view: &View, is_looped: bool) -> Option<Self> {
        (view.fault().map(Self::View))
            .or(is_looped.then_some(Self::ParentLoop))
            .or(DEGREES.contains(&view.field_of_view).then_some(Self::Degrees))
    }

    pub fn blinds(self) -> bool {
        self != Self::Degrees
    }

    /// Logs it, unless its bit in `warned` says that that has been done.
    pub fn warn_once(self, viewer: Entity, warned: &mut u8) {
        let bit = match self {
            Self::ParentLoop => 1,
            Self::Degrees => 2,
            Self::View(fault) => 4 << fault as u8,
        };
        if core::mem::replace(warned, *warned | bit) & bit != 0 {
            return;
        }
        match self {
            Self::View(fault) => warn!("Viewer {viewer} sees nothing: {fault}."),
            Self::ParentLoop => warn!(
                "Viewer {viewer} sees nothing: its ancestors run in a loop, so it has no position; check what sets their `ChildOf`."
            ),
            Self::Degrees => warn!(
                "Viewer {viewer} sees all round, as its field of view is more than a whole turn; it is in radians, so use `to_radians`."
            ),
        }
    }
}
