//! The events for each change to who sees whom.

use bevy::prelude::*;

use super::SightTeam;

/// A viewer has begun to see a target. It is triggered on the viewer, and bubbles to its ancestors.
///
/// Events come viewer by viewer in the order of their `Entity`: first what each has lost, then what
/// it has spotted. Those of groups follow in the same way, and then those of teams.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[entity_event(propagate, auto_propagate)]
pub struct Spotted {
    /// The entity that the event has reached: the viewer, and then each of its ancestors.
    pub entity: Entity,
    /// Who sees.
    pub viewer: Entity,
    /// What is seen.
    pub target: Entity,
}

/// A viewer has ceased to see a target. It is triggered on the viewer, and bubbles to its
/// ancestors.
///
/// That includes either of them being despawned or disabled, or losing its component. For a viewer
/// the event comes at once, and for a target on the next run.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[entity_event(propagate, auto_propagate)]
pub struct LostSight {
    /// The entity that the event has reached: the viewer, and then each of its ancestors.
    pub entity: Entity,
    /// Who saw. It may have been despawned.
    pub viewer: Entity,
    /// What was seen. It may have been despawned.
    pub target: Entity,
}

/// The first eye of a [`SightGroup`](crate::SightGroup) has begun to see a target. It is triggered on the
/// group.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
pub struct GroupSpotted {
    /// Who sees.
    #[event_target]
    pub group: Entity,
    /// What is seen.
    pub target: Entity,
}

/// The last eye of a [`SightGroup`](crate::SightGroup) has ceased to see a target, or the group has been
/// removed or disabled. It is triggered on the group.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
pub struct GroupLostSight {
    /// Who saw. It may have been despawned.
    #[event_target]
    pub group: Entity,
    /// What was seen. It may have been despawned.
    pub target: Entity,
}

/// A team has begun to see a target, by its own viewers or by sight that is
/// [shared](crate::SharedSight) with it. It is triggered on the target.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
pub struct TeamSpotted {
    /// Who sees.
    pub team: SightTeam,
    /// What is seen.
    #[event_target]
    pub target: Entity,
}

/// A team has ceased to see a target. It is triggered on the target.
///
/// If the target is despawned or disabled, or loses its component, the event comes at once.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
pub struct TeamLostSight {
    /// Who saw.
    pub team: SightTeam,
    /// What was seen. It may have been despawned.
    #[event_target]
    pub target: Entity,
}
