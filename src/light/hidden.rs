//! Which lights the game has hidden.
//!
//! Bevy's `InheritedVisibility` will not do: it comes later in the frame, a server has none, and
//! `HideWhenUnseen` overrides it.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::hierarchy::{Hierarchy, Relatives};

#[derive(SystemParam)]
pub(super) struct Hidden<'w, 's> {
    relatives: Relatives<'w, 's>,
    #[cfg(feature = "render")]
    visibilities: Query<'w, 's, &'static Visibility>,
}

impl Hidden<'_, '_> {
    pub fn contains(&self, entity: Entity) -> bool {
        self.relatives.lineage(entity).find_map(|it| self.own_say(it)) == Some(true)
    }

    /// Whether an entity is hidden, unless it leaves that to its parent.
    #[cfg(feature = "render")]
    fn own_say(&self, entity: Entity) -> Option<bool> {
        let visibility = self.visibilities.get(entity).unwrap_or(&Visibility::Visible);
        (*visibility != Visibility::Inherited).then_some(*visibility == Visibility::Hidden)
    }

    #[cfg(not(feature = "render"))]
    fn own_say(&self, _: Entity) -> Option<bool> {
        Some(false)
    }
}
