//! [`VisibleRegion`], the output of a viewer.

use core::ops::Deref;

use bevy::prelude::*;

use super::{Body, Viewer};
use crate::{geometry::Region, occluder::NextCheck, space::SightSpace};

/// What a [`Viewer`] sees. It dereferences to a [`Region`], which has
/// [`contains`](Region::contains), [`area`](Region::area), the [`outline`](Region::outline) and
/// the [`cones`](Region::cones), each with the `Entity` that ends it.
///
/// It is marked as changed only when the viewer has changed, or sees something else.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// fn report(regions: Query<&VisibleRegion, Changed<VisibleRegion>>) {
///     for region in &regions {
///         info!("sees {} square units; the origin too: {}", region.area(), region.contains(Vec2::ZERO));
///     }
/// }
/// ```
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d::viewer::region"]
pub struct VisibleRegion {
    #[reflect(ignore)]
    pub(super) region: Region<Entity>,
    #[reflect(ignore)]
    pub(super) state: SweepState,
}

/// What the plugin remembers of a viewer between runs.
#[derive(Clone, Debug, Default)]
pub(super) struct SweepState {
    pub next_check: NextCheck,
    pub is_held: bool,
    pub body: Body,
    /// How many times it has been swept.
    pub sweeps: u32,
    /// A bit for each mistake that has been logged.
    pub warned: u8,
}

impl VisibleRegion {
    /// Whether the viewer is waiting for walls that are still loading, or for a
    /// [`HoldSight`](crate::HoldSight). The region is then the last that it had.
    pub fn is_held(&self) -> bool {
        self.state.is_held
    }

    /// Differs after each sweep, even one that finds the same cones.
    pub(crate) fn stamp(&self) -> u32 {
        self.state.sweeps
    }

    /// The space that it was swept in.
    pub fn space(&self) -> SightSpace {
        self.region.filter().space()
    }
}

impl Deref for VisibleRegion {
    type Target = Region<Entity>;

    fn deref(&self) -> &Region<Entity> {
        &self.region
    }
}

/// An entity that is no longer a viewer sees nothing.
pub(super) fn clear_on_removal(
    removal: On<Remove, Viewer>,
    mut regions: Query<&mut VisibleRegion>,
) {
    if let Ok(mut region) = regions.get_mut(removal.entity) {
        *region = VisibleRegion::default();
    }
}
