//! That teams and groups see the unions of the pairs, and that keeping track from run to run loses nothing.

use std::collections::BTreeSet;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_visibility_2d::prelude::*;
use fastrand::Rng;

use crate::harness::*;

const TEAMS: u32 = 3;

/// A unit of a game, which can be put into any app.
#[derive(Clone)]
struct Unit {
    place: Transform,
    /// The number of an earlier unit.
    parent: Option<usize>,
    is_enabled: bool,
    team: Option<SightTeam>,
    space: Option<SightSpace>,
    viewer: Option<Viewer>,
    is_team_only: bool,
    needs_light: bool,
    light: Option<SightLight>,
    target: Option<SightTarget>,
    body: Option<OccluderShape>,
}

impl Unit {
    fn random(rng: &mut Rng, number: usize) -> Self {
        let (shapes, size) = (
            [
                SightTarget::default(),
                SightTarget::circle(1.),
                SightTarget::rectangle(2., 1.),
                SightTarget::outline(),
            ],
            0.5 + rng.f32() * 2.,
        );
        let viewer = Viewer::default()
            .with_range(4. + rng.f32() * 9.)
            .with_field_of_view(1. + rng.f32() * 9.);
        let parent = (number > 0 && rng.u8(..5) == 0).then(|| rng.usize(..number));
        let spread = if parent.is_some() { 2. } else { 22. };
        Self {
            place: at(rng.f32() * spread, rng.f32() * spread)
                .with_rotation(Quat::from_rotation_z(rng.f32() * 7.)),
            parent,
            is_enabled: true,
            team: (rng.u8(..4) > 0).then(|| SightTeam(rng.u32(..TEAMS))),
            space: (rng.u8(..9) == 0).then_some(SightSpace(1)),
            viewer: (rng.u8(..3) > 0).then(|| viewer.with_near_range(rng.f32() * 4. - 2.)),
            is_team_only: rng.bool(),
            needs_light: rng.u8(..4) == 0,
            light: (rng.u8(..5) == 0).then(|| SightLight::default().with_intensity(rng.f32() * 3.)),
            target: shapes.get(rng.usize(..5)).copied(),
            body: [square(size), square(size * 3.), Circle::new(size / 2.).into()]
                .get(rng.usize(..7))
                .cloned(),
        }
    }

    /// Takes one of its settings from another.
    fn mutate(&mut self, other: Self, rng: &mut Rng) {
        match rng.u8(..14) {
            0 => self.parent = other.parent,
            1 => self.team = other.team,
            2 => self.space = other.space,
            3 => self.viewer = other.viewer,
            4 => self.is_team_only ^= true,
            5 => self.needs_light ^= true,
            6 => self.light = other.light,
            7 => self.target = other.target,
            8 => self.body = other.body,
            9 => self.place = other.place,
            _ => self.place.translation += vec3(rng.f32() - 0.5, rng.f32() - 0.5, 0.),
        }
    }

    /// Changes only what differs, so that the rest is seen to be as it was.
    fn put(&self, app: &mut App, entity: Entity, entities: &[Entity]) {
        fn set<C: Component + PartialEq>(entity: &mut EntityWorldMut, wanted: Option<C>) {
            match wanted {
                Some(wanted) if entity.get() != Some(&wanted) => _ = entity.insert(wanted),
                Some(_) => {}
                None => _ = entity.remove::<C>(),
            }
        }
        let entity = &mut app.entity(entity);
        set(entity, Some(self.place));
        entity.insert_if_new(SightGroup::default());
        set(entity, self.parent.map(|parent| ChildOf(entities[parent])));
        set(entity, self.team);
        set(entity, self.space);
        set(entity, self.light.filter(|_| self.viewer.is_some()));
        set(entity, self.viewer.clone());
        set(entity, self.is_team_only.then_some(TeamSightOnly));
        set(entity, self.needs_light.then_some(NeedsLight(0.2)));
        set(entity, self.target);
        set(entity, self.body.clone());
        set(entity, self.body.is_some().then_some(Occluder));
        // Bevy does not catch up on what a parent did while its child was disabled.
        if entity.contains::<Disabled>() {
            entity.insert(self.place);
        }
        match self.is_enabled {
            true => entity.remove::<Disabled>(),
            false => entity.insert_if_new(Disabled),
        };
    }
}

/// Who sees which target, as the events have told it.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
struct Told {
    pairs: BTreeSet<(Entity, Entity)>,
    groups: BTreeSet<(Entity, Entity)>,
    teams: BTreeSet<(SightTeam, Entity)>,
}

fn telling_app() -> App {
    let mut app = app_with((VisibilityPlugin, SightLightPlugin));
    // Each checks that events alternate.
    app.init_resource::<Told>()
        .add_observer(|it: On<Spotted>, mut told: ResMut<Told>| {
            assert!(it.entity != it.viewer || told.pairs.insert((it.viewer, it.target)))
        })
        .add_observer(|it: On<LostSight>, mut told: ResMut<Told>| {
            assert!(it.entity != it.viewer || told.pairs.remove(&(it.viewer, it.target)))
        })
        .add_observer(|it: On<GroupSpotted>, mut told: ResMut<Told>| {
            assert!(told.groups.insert((it.group, it.target)))
        })
        .add_observer(|it: On<GroupLostSight>, mut told: ResMut<Told>| {
            assert!(told.groups.remove(&(it.group, it.target)))
        })
        .add_observer(|it: On<TeamSpotted>, mut told: ResMut<Told>| {
            assert!(told.teams.insert((it.team, it.target)))
        })
        .add_observer(|it: On<TeamLostSight>, mut told: ResMut<Told>| {
            assert!(told.teams.remove(&(it.team, it.target)))
        });
    app
}

fn listed(app: &App, entities: &[Entity]) -> Told {
    let mut lists = Told::default();
    for entity in entities.iter().map(|entity| app.world().entity(*entity)) {
        let id = entity.id();
        lists.pairs.extend(
            entity.get::<SeenTargets>().iter().flat_map(|it| it.iter().map(|target| (id, *target))),
        );
        lists.groups.extend(
            entity.get::<SightGroup>().iter().flat_map(|it| it.iter().map(|target| (id, *target))),
        );
        lists.teams.extend(
            entity.get::<SeenByTeams>().iter().flat_map(|it| it.iter().map(|team| (*team, id))),
        );
    }
    lists
}

/// The pairs of a new app in which every viewer keeps them, and their unions.
fn expected(units: &[Unit], entities: &[Entity], links: &BTreeSet<(u32, u32)>) -> Told {
    let mut fresh = app_with((VisibilityPlugin, SightLightPlugin));
    let twins: Vec<_> = units.iter().map(|_| fresh.spawn(())).collect();
    for (unit, twin) in units.iter().zip(&twins) {
        Unit { is_team_only: false, ..unit.clone() }.put(&mut fresh, *twin, &twins);
    }
    fresh.update();
    let (number, mut told) =
        (|twin| twins.iter().position(|it| *it == twin).unwrap(), Told::default());
    for (viewer, target) in listed(&fresh, &twins).pairs {
        let (viewer, target) = (number(viewer), entities[number(target)]);
        let lineage = || std::iter::successors(Some(viewer), |unit| units[*unit].parent);
        let own = lineage().find_map(|unit| units[unit].team).unwrap_or_default().0;
        let audience = (0..TEAMS).filter(|team| *team == own || links.contains(&(own, *team)));
        told.teams.extend(audience.map(|team| (SightTeam(team), target)));
        if !units[viewer].is_team_only {
            told.pairs.insert((entities[viewer], target));
            told.groups.extend(lineage().map(|group| (entities[group], target)));
        }
    }
    told
}

#[test]
fn lists_and_events_are_the_unions_of_a_fresh_worlds_pairs_whatever_happens() {
    let mut sightings = 0;
    for seed in 0..crate::seeds(12) {
        let (mut app, mut rng, mut links) = (telling_app(), Rng::with_seed(seed), BTreeSet::new());
        let count = [12, 45, 90][seed as usize % 3];
        let mut units: Vec<_> = (0..count).map(|number| Unit::random(&mut rng, number)).collect();
        let mut entities: Vec<_> = units.iter().map(|_| app.spawn(())).collect();
        let mut saved: Option<(Vec<Unit>, Vec<(SeenTargets, SeenByTeams, SightGroup)>, Told)> =
            None;
        for step in 0..50 {
            for _ in 0..[0, 1, 1, 3, count][rng.usize(..5)] {
                let number = rng.usize(..count);
                let is_leaf = units.iter().all(|unit| unit.parent != Some(number));
                match rng.u8(..16) {
                    0 if is_leaf => {
                        app.entity(entities[number]).detach_all_children();
                        app.entity(entities[number]).despawn();
                        (entities[number], saved) = (app.spawn(()), None);
                    }
                    1 if is_leaf => units[number].is_enabled ^= true,
                    2 => {
                        let (link, is_shared) = ((rng.u32(..TEAMS), rng.u32(..TEAMS)), rng.bool());
                        _ = if is_shared { links.insert(link) } else { links.remove(&link) };
                        let mut shared = app.world_mut().resource_mut::<SharedSight>();
                        shared.set(SightTeam(link.0), SightTeam(link.1), is_shared);
                    }
                    _ => {
                        let mut other = Unit::random(&mut rng, number);
                        other.parent = other.parent.filter(|parent| units[*parent].is_enabled);
                        units[number].mutate(other, &mut rng);
                    }
                }
            }
            let rollback = saved.take_if(|_| rng.u8(..4) == 0);
            if let Some((old_units, ..)) = &rollback {
                units = old_units.clone();
            }
            units
                .iter()
                .zip(&entities)
                .for_each(|(unit, entity)| unit.put(&mut app, *entity, &entities));
            if let Some((_, lists, told)) = rollback {
                entities
                    .iter()
                    .zip(lists)
                    .for_each(|(entity, lists)| _ = app.entity(*entity).insert(lists));
                app.insert_resource(told);
            }
            app.update();

            let expected = expected(&units, &entities, &links);
            assert_eq!(listed(&app, &entities), expected, "seed {seed}, step {step}");
            assert_eq!(*app.world().resource::<Told>(), expected, "seed {seed}, step {step}");
            for &(viewer, target) in &expected.pairs {
                assert!(app.read::<SeenBy>(target).contains(&viewer));
            }
            let seen_by = entities.iter().filter_map(|entity| app.world().get::<SeenBy>(*entity));
            assert_eq!(seen_by.map(|list| list.len()).sum::<usize>(), expected.pairs.len());
            sightings += expected.teams.len();

            if saved.is_none() {
                fn copy<C: Component + Clone + Default>(app: &App, entity: Entity) -> C {
                    app.world().get(entity).cloned().unwrap_or_default()
                }
                let lists =
                    entities.iter().map(|it| (copy(&app, *it), copy(&app, *it), copy(&app, *it)));
                saved = Some((units.clone(), lists.collect(), expected));
            }
        }
    }
    assert!(sightings > 5000, "{sightings}");
}
