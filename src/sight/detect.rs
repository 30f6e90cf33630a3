//! Whether a viewer spots a target, and the system that asks that of all that has changed.

use bevy::{prelude::*, utils::Parallel};
use smallvec::SmallVec;

use super::{
    SeenByTeams, SeenTargets,
    eyes::{Eye, Eyes, Needs},
    lamps::{Lamps, light_on},
    marks::{Mark, Marks},
    pairs::PairSearch,
    silhouette::SecondLook,
    witnesses::WitnessSearch,
};
use crate::{
    diagnostics::{SightDiagnostics, Tally},
    light::{Shining, Skies},
    occluder::Walls,
    viewer::VisibleRegion,
};

/// What it takes to tell whether a viewer spots a target.
pub(super) struct Judge<'a, 'w, 's> {
    walls: &'a Walls,
    lamps: &'a Lamps,
    skies: &'a Skies,
    lights: Query<'w, 's, Shining>,
    pub viewers: Query<'w, 's, (&'static VisibleRegion, &'static SeenTargets)>,
    pub teams: Query<'w, 's, &'static SeenByTeams>,
    /// Each thread's buffers.
    pub looks: &'a Parallel<SecondLook>,
}

impl Judge<'_, '_, '_> {
    /// A viewer that is held can keep a target, but spots none. That is for the caller to see to.
    #[inline]
    pub fn spots(
        &self,
        eye: &Eye,
        region: &VisibleRegion,
        mark: &Mark,
        look: &mut SecondLook,
    ) -> bool {
        look.pairs += 1;
        eye.looks_for(mark)
            && mark.silhouette.is_in(region, &self.walls.of(mark.space).index, look)
            && eye
                .role
                .needs
                .is_none_or(|needs| self.is_bright_enough(needs, region.eye(), mark, look))
    }

    fn is_bright_enough(
        &self,
        needs: Needs,
        eye: Vec2,
        mark: &Mark,
        look: &mut SecondLook,
    ) -> bool {
        let falling = || {
            let mut near = SmallVec::<[Entity; 16]>::new();
            self.lamps.all.for_each(mark.space, mark.area, |light, _| near.push(light));
            light_on(
                &mark.silhouette,
                (self.lights.iter_many(near), self.skies.of(mark.space)),
                &self.walls.of(mark.space).index,
                look,
            )
        };
        eye.distance(mark.silhouette.origin) <= needs.darkvision
            || LinearRgba::from_vec3(
                (mark.light.get_or_init(falling) + needs.ambient).max(Vec3::ZERO),
            )
            .luminance()
                >= needs.level
    }
}

pub(super) fn find_sightings(
    (mut eyes, mut marks): (ResMut<Eyes>, ResMut<Marks>),
    (walls, lamps, skies): (Res<Walls>, Res<Lamps>, Res<Skies>),
    lights: Query<Shining>,
    viewers: Query<(&'static VisibleRegion, &'static SeenTargets)>,
    teams: Query<&'static SeenByTeams>,
    (mut pairs, mut witnesses): (Local<PairSearch>, Local<WitnessSearch>),
    (mut looks, mut tally): (Local<Parallel<SecondLook>>, ResMut<Tally>),
) {
    let judge = Judge {
        walls: &walls,
        lamps: &lamps,
        skies: &skies,
        lights,
        viewers,
        teams,
        looks: &looks,
    };
    pairs.run(&judge, &mut eyes, &mut marks);
    witnesses.run(&judge, &eyes, &mut marks);
    let tested = looks.iter_mut().map(|look| f64::from(core::mem::take(&mut look.pairs)));
    tally.add(SightDiagnostics::PAIRS_TESTED, tested.sum());
}
