//! [`VisibleRegion`], the output of a viewer.

use core::ops::Deref;

use bevy::prelude::*;

use super::Viewer;
use crate::geometry::{Filter, Region, View};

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
    pub(super) basis: Basis,
}

/// What a region was swept from. It lives beside the region so that a copy which is put back, by a
/// rollback say, is known to be out of date.
#[derive(Clone, Debug, Default)]
pub(super) struct Basis {
    pub view: View,
    pub layers: u32,
    pub ignored: Vec<Entity>,
    /// The round in which the region will still be right, but for that round's changes to walls.
    pub good_for_round: Option<u64>,
    /// The region's box, once it has been needed.
    pub bounds: Option<Rect>,
    /// A bit for each fault that has been logged.
    pub warned: u8,
}

impl VisibleRegion {
    /// The view that it was swept from.
    pub(crate) fn view(&self) -> &View {
        &self.basis.view
    }

    /// The walls that it was swept among.
    pub(crate) fn filter(&self) -> Filter<'_, Entity> {
        Filter::default().with_layers(self.basis.layers).with_ignored(&self.basis.ignored)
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
