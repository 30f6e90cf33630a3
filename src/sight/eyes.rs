//! What is kept for each viewer that spots: how it stands, and what it sees.

use bevy::{ecs::query::QueryData, prelude::*};
use smallvec::SmallVec;

use super::{
    SeenTargets, SightTeam, Spotter, TeamSightOnly, Teams,
    marks::{Mark, Marks},
    roster::Roster,
};
use crate::{
    hierarchy::Hierarchy,
    light::{Darkvision, HasLightPlugin, NeedsLight, SightLight, Skies},
    occluder::Walls,
    space::SightSpace,
    viewer::{Viewer, VisibleRegion},
};

#[derive(Resource, Default)]
pub(super) struct Eyes {
    pub roster: Roster<Eye>,
    /// Whether any that kept no pairs has gone, or has begun to keep them.
    pub has_lost_witnesses: bool,
}

#[derive(Default)]
pub(super) struct Eye {
    pub role: Role,
    /// The viewer and its ancestors.
    lineage: SmallVec<[Entity; 2]>,
    /// Whether what it sees must be found again in this run.
    pub has_changed: bool,
    /// The targets that it sees, in order, if it keeps pairs.
    pub seen: Vec<Entity>,
    /// What that list has gained and lost in this run.
    pub news: Vec<(Entity, bool)>,
    /// Whether the viewer's own list was last found to say the same.
    pub is_listed: bool,
}

/// All that bears on what a viewer spots, but for its ancestors.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Role {
    /// Stands for its region.
    stamp: u32,
    pub is_held: bool,
    pub space: SightSpace,
    pub team: Option<SightTeam>,
    pub keeps_pairs: bool,
    target_layers: u32,
    pub needs: Option<Needs>,
}

/// The light that a viewer needs.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Needs {
    pub level: f32,
    pub darkvision: f32,
    pub ambient: Vec3,
}

impl Eye {
    pub fn entity(&self) -> Entity {
        self.lineage[0]
    }

    /// Whether a target is of its layers, and none of its kin.
    #[inline]
    pub fn looks_for(&self, mark: &Mark) -> bool {
        self.role.target_layers & mark.layers() != 0
            && self.role.space == mark.space
            && !self.lineage.contains(&mark.entity)
            && !mark.ancestors.contains(&self.entity())
    }

    /// Takes it off the list of each target that it sees.
    fn forget_pairs(&mut self, marks: &mut Marks) {
        for target in core::mem::take(&mut self.seen) {
            if let Some(mark) = marks.roster.of_mut(target) {
                mark.sightings.set(self.entity(), self.role.team, false);
            }
        }
        self.is_listed = false;
    }
}

#[derive(QueryData)]
pub(super) struct Settings {
    entity: Entity,
    viewer: &'static Viewer,
    region: Ref<'static, VisibleRegion>,
    seen: Ref<'static, SeenTargets>,
    is_team_only: Has<TeamSightOnly>,
    needs_light: Option<&'static NeedsLight>,
    darkvision: Option<&'static Darkvision>,
}

pub(super) fn update_eyes(
    eyes: ResMut<Eyes>,
    mut marks: ResMut<Marks>,
    viewers: Query<Settings, Or<(Without<SightLight>, With<Spotter>)>>,
    (teams, walls, skies): (Teams, Res<Walls>, Res<Skies>),
    light_plugin: Option<Res<HasLightPlugin>>,
) {
    let Eyes { roster, has_lost_witnesses } = eyes.into_inner();
    *has_lost_witnesses = false;
    let has_targets = !marks.roster.is_empty();
    for it in viewers.iter().take_while(|_| has_targets).filter(|it| it.viewer.target_layers != 0) {
        let space = it.region.space();
        let role = Role {
            stamp: it.region.stamp(),
            is_held: it.region.is_held(),
            space,
            team: teams.served_by(it.entity),
            keeps_pairs: !it.is_team_only,
            target_layers: it.viewer.target_layers,
            needs: it.needs_light.filter(|_| light_plugin.is_some()).map(|needs| Needs {
                level: needs.0,
                darkvision: it.darkvision.map_or(-1.0, |radius| radius.0),
                ambient: skies.of(space).ambient,
            }),
        };
        let eye = roster.call(it.entity, Eye::default);
        if (eye.role.team, eye.role.keeps_pairs) != (role.team, role.keeps_pairs) {
            *has_lost_witnesses |= !eye.role.keeps_pairs;
            eye.forget_pairs(&mut marks);
        }
        // A held viewer sees only what its list has, and a rollback may have changed that.
        eye.has_changed = eye.role != role
            || it.region.is_changed()
            // A wall that hides no more of the ground may yet hide what is above it.
            || (marks.has_raised && walls.of(space).changes.were_in(it.region.view().reach()))
            || (role.is_held && (it.seen.is_changed() || it.is_team_only));
        eye.role = role;
        if teams.relatives.lineage(it.entity).ne(eye.lineage.iter().copied()) {
            (eye.lineage, eye.has_changed) = (teams.relatives.lineage(it.entity).collect(), true);
        }
    }
    roster.drop_absent(|mut eye| {
        *has_lost_witnesses |= !eye.role.keeps_pairs;
        eye.forget_pairs(&mut marks);
    });
}
