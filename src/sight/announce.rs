//! Compares what is seen with the lists that games read, and queues the changes.
//!
//! A list is compared again only if either side has changed since they were last found equal.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{
    SeenBy, SeenByTeams, SeenTargets, SharedSight, SightGroup, SightTarget,
    deliver::{Change, News, Onlooker},
    eyes::Eyes,
    lists::{GroupEyes, differences},
    marks::Marks,
};
use crate::{
    diagnostics::{SightDiagnostics, Tally},
    hierarchy::{Hierarchy, Relatives},
    viewer::Viewer,
};

pub(super) fn announce(
    (mut eyes, mut marks, shared): (ResMut<Eyes>, ResMut<Marks>, Res<SharedSight>),
    viewers: Query<(Entity, &mut SeenTargets), With<Viewer>>,
    groups: Query<(Entity, &mut SightGroup, &mut GroupEyes)>,
    targets: Query<(Entity, &mut SeenBy, Ref<SeenByTeams>), With<SightTarget>>,
    relatives: Relatives,
    (mut news, mut tally): (ResMut<News>, ResMut<Tally>),
) {
    let changes = &mut news.changes;
    changes.clear();
    let mut compare = |onlooker: Onlooker, before: &[Entity], now: &[Entity]| {
        let count = changes.len();
        changes.extend(differences(before, now).map(|(target, is_seen)| Change {
            onlooker,
            is_seen,
            target,
        }));
        changes.len() == count
    };

    for (group, mut list, mut known) in groups {
        let members = || relatives.family(group).filter_map(|it| eyes.roster.of(it));
        let names: SmallVec<_> = members().map(|eye| eye.entity()).collect();
        if list.is_changed()
            || known.0.as_ref() != Some(&names)
            || members().any(|eye| !eye.is_listed)
        {
            let mut now: Vec<_> = members().flat_map(|eye| &eye.seen).copied().collect();
            now.sort_unstable();
            now.dedup();
            list.bypass_change_detection().0.sort_unstable();
            known.0 = compare(Onlooker::Group(group), &list, &now).then_some(names);
        }
    }
    for (viewer, mut list) in viewers {
        let eye = eyes.roster.of_mut(viewer);
        if list.is_changed() || eye.as_ref().map_or(!list.is_empty(), |eye| !eye.is_listed) {
            // Loading a scene gives the entities new numbers.
            list.bypass_change_detection().0.sort_unstable();
            let is_listed =
                compare(Onlooker::Viewer(viewer), &list, eye.as_ref().map_or(&[], |eye| &eye.seen));
            eye.into_iter().for_each(|eye| eye.is_listed = is_listed);
        }
    }
    for (target, mut seen_by, teams) in targets {
        let Some(sightings) = marks.roster.of_mut(target).map(|mark| &mut mark.sightings) else {
            continue;
        };
        let is_listed =
            core::mem::replace(&mut sightings.is_listed[0], true) && !seen_by.is_changed();
        if !is_listed && seen_by.0 != sightings.viewers {
            seen_by.0.clone_from(&sightings.viewers);
        }
        if !sightings.is_listed[1] || teams.is_changed() || shared.is_changed() {
            let mut now: SmallVec<[_; 4]> =
                sightings.teams().flat_map(|team| shared.audience(team)).collect();
            now.sort_unstable();
            now.dedup();
            sightings.is_listed[1] = teams.0 == now[..];
            let change =
                |(team, is_seen)| Change { onlooker: Onlooker::Team(team), is_seen, target };
            changes.extend(differences(&teams, &now).map(change));
        }
    }
    changes.make_contiguous().sort_unstable_by(Change::order);
    let pairs: usize = eyes.roster.iter().map(|eye| eye.seen.len()).sum();
    tally.add(SightDiagnostics::SIGHTINGS, pairs as f64);
}
