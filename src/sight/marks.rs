//! What is kept for each target: how it stands, and who sees it.

use std::sync::OnceLock;

use bevy::{math::Affine2, prelude::*};
use smallvec::SmallVec;

use super::{
    SightTarget, SightTeam,
    lookup::{Lookup, Place},
    roster::Roster,
    silhouette::Silhouette,
};
use crate::{
    hierarchy::Hierarchy,
    occluder::{Occluder, SightHeight},
    plane::SightPlane,
    space::{SightSpace, Spaces},
    viewer::{Bodies, Body},
};

#[derive(Resource, Default)]
pub(crate) struct Marks {
    pub(super) roster: Roster<Mark>,
    /// The targets that have changed in this run, or have left a place, and where they were.
    pub(super) departures: Vec<(Entity, Option<Place<Kind>>)>,
    /// Whether any has an ancestor for a body, which its box leaves out.
    has_shared_bodies: bool,
    /// Whether any may be seen where the ground is not.
    pub(super) has_raised: bool,
    /// The generation of the walls in the last run.
    generation: u64,
}

/// A target's space, and whether it is raised or has an ancestor for a body. Such a one can be seen though
/// its box is outside that of a region, so those are searched apart.
pub(super) type Kind = (SightSpace, bool);

pub(super) struct Mark {
    pub entity: Entity,
    /// What the silhouette was made from.
    inputs: Option<(SightTarget, f32, Affine2)>,
    pub space: SightSpace,
    pub ancestors: SmallVec<[Entity; 2]>,
    body: Body,
    pub silhouette: Silhouette,
    /// A box round its figure and a body of its own. That counts, since a region may stop at it, short
    /// of the figure.
    pub area: Rect,
    has_shared_body: bool,
    is_raised: bool,
    /// Whether who sees it must be found again in this run.
    pub has_changed: bool,
    /// The light that falls on it, once a viewer has needed to know.
    pub light: OnceLock<Vec3>,
    pub sightings: Sightings,
}

/// Who sees a target.
#[derive(Default)]
pub(super) struct Sightings {
    /// In order.
    pub viewers: Vec<Entity>,
    /// How many of those each team has.
    pub counts: SmallVec<[(SightTeam, u32); 2]>,
    /// One viewer that sees it from each team, of those that keep no pairs.
    pub witnesses: SmallVec<[(SightTeam, Entity); 2]>,
    /// Whether the target's own lists were last found to say the same, for viewers and for teams.
    pub is_listed: [bool; 2],
}

impl Sightings {
    /// Adds a viewer that has begun to see it, or takes away one that has ceased to.
    pub fn set(&mut self, viewer: Entity, team: Option<SightTeam>, is_seen: bool) {
        match (self.viewers.binary_search(&viewer), is_seen) {
            (Err(at), true) => self.viewers.insert(at, viewer),
            (Ok(at), false) => _ = self.viewers.remove(at),
            _ => return,
        }
        let teams = self.counts.len();
        match (team, self.counts.iter_mut().find(|(it, _)| Some(*it) == team)) {
            (_, Some((_, count))) => *count = if is_seen { *count + 1 } else { *count - 1 },
            (Some(team), None) => self.counts.push((team, 1)),
            (None, None) => {}
        }
        self.counts.retain(|(_, count)| *count > 0);
        self.is_listed = [false, self.is_listed[1] && self.counts.len() == teams];
    }

    /// The teams whose own viewers see it. One may come twice.
    pub fn teams(&self) -> impl Iterator<Item = SightTeam> {
        self.counts.iter().map(|it| it.0).chain(self.witnesses.iter().map(|it| it.0))
    }
}

impl Mark {
    fn new(entity: Entity) -> Self {
        let (inputs, space, ancestors, body, silhouette, area, light, sightings) = default();
        Self {
            entity,
            inputs,
            space,
            ancestors,
            body,
            silhouette,
            area,
            has_shared_body: false,
            is_raised: false,
            has_changed: true,
            light,
            sightings,
        }
    }

    pub fn layers(&self) -> u32 {
        self.inputs.map_or(0, |(target, ..)| target.layers)
    }

    pub fn kind(&self) -> Kind {
        (self.space, self.has_shared_body || self.is_raised)
    }

    pub fn place(&self) -> Option<Place<Kind>> {
        self.inputs.map(|_| (self.kind(), self.area))
    }
}

impl Marks {
    /// The silhouette of a target as of the last run, and its space.
    pub fn silhouette(&self, target: Entity) -> Option<(&Silhouette, SightSpace)> {
        self.roster.of(target).map(|mark| (&mark.silhouette, mark.space))
    }

    /// Whether any can be seen though its box is outside that of a region.
    pub(super) fn reaches_past(&self) -> bool {
        self.has_shared_bodies || self.has_raised
    }

    /// Fills a lookup with the targets that have changed or gone, both where they were and where they are.
    pub(super) fn list_changed(&self, lookup: &mut Lookup<Entity, Kind>) {
        for &(entity, old) in &self.departures {
            lookup.add_move(old, self.roster.of(entity).and_then(Mark::place), entity);
        }
    }
}

/// Whether an entity is an occluder, and whether it has a parent and children.
type Kin = (Has<Occluder>, Has<ChildOf>, Has<Children>);

pub(super) fn update_marks(
    marks: ResMut<Marks>,
    targets: Query<(Entity, &SightTarget, &GlobalTransform, Option<&SightHeight>, Kin)>,
    (plane, spaces, bodies): (Res<SightPlane>, Spaces, Bodies),
) {
    let Marks { roster, departures, has_shared_bodies, has_raised, generation } =
        marks.into_inner();
    let generations_passed =
        bodies.walls.generation() - core::mem::replace(generation, bodies.walls.generation());
    departures.clear();
    (*has_shared_bodies, *has_raised) = (false, false);
    let has_spaces = spaces.are_used();
    for (entity, target, transform, height, kin @ (_, has_parent, _)) in targets {
        let mark = roster.call(entity, || Mark::new(entity));
        let (old, place) = (mark.place(), plane.flatten(transform));
        let space = if has_spaces { spaces.of(entity) } else { default() };
        let height = SightHeight::of(height).unwrap_or(0.0);
        let is_raised = height > 0.0 && bodies.walls.of(space).index.shared().has_partial_walls();
        let now = (Some((*target, height, place)), space, is_raised);
        mark.has_changed = (mark.inputs, mark.space, mark.is_raised) != now;
        (mark.inputs, mark.space, mark.is_raised) = now;
        *has_raised |= is_raised;

        let ancestors = || bodies.relatives.lineage(entity).skip(1);
        if (has_parent || !mark.ancestors.is_empty())
            && ancestors().ne(mark.ancestors.iter().copied())
        {
            (mark.ancestors, mark.has_changed) = (ancestors().collect(), true);
        }
        if kin != (false, false, false) || mark.body.parts().next().is_some() {
            mark.has_changed |= mark.body.update(entity, space, place.translation, &bodies);
        }
        let have_walls_changed = || match generations_passed {
            0 => false,
            1 => bodies.walls.of(space).changes.were_in(mark.silhouette.surroundings),
            _ => true,
        };
        mark.has_changed =
            mark.has_changed || (!mark.silhouette.is_bare_point() && have_walls_changed());

        if mark.has_changed {
            mark.silhouette.set(entity, (target.shape, height), place, &mark.body, &bodies);
            mark.light.take();
            // An ancestor may be a whole level, and then each of its children would be near every viewer.
            mark.has_shared_body = mark.body.parts().any(|part| mark.ancestors.contains(&part));
            mark.area = if mark.has_shared_body {
                mark.silhouette.area
            } else {
                mark.silhouette.surroundings
            };
            if mark.has_shared_body {
                mark.silhouette.assume_company();
            }
            departures.push((entity, old));
        }
        *has_shared_bodies |= mark.has_shared_body;
    }
    roster.drop_absent(|mark| departures.push((mark.entity, mark.place())));
}
