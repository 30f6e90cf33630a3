//! Finds the viewers that have each target in view.
//!
//! The regions' boxes go into a tree, and each target looks itself up in it. So the cost follows
//! the pairs that are near each other.

use core::ops::ControlFlow;

use bevy::{prelude::*, utils::Parallel};
use smallvec::SmallVec;

use super::{SightFilter, SightTarget, figure::Figure};
use crate::{
    Viewer, VisibleRegion,
    geometry::{MAX_COORDINATE, Outline, Region, Sweeper, Tree, WallIndex},
    occluder::Walls,
    plane::Planar,
    viewer::Bodies,
};

/// The viewers whose regions a target is in, in order, each with whether it is still to be told.
/// It is empty between runs.
#[derive(Component, Clone, Default)]
pub(crate) struct InViewOf(pub SmallVec<[(Entity, bool); 4]>);

/// Puts a viewer in [`InViewOf`] even for targets that it does not look for, as a light must be.
#[derive(Component, Clone, Default)]
pub(crate) struct ReachesAll;

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Scratch {
    outlines: Vec<Outline>,
    body: Vec<Entity>,
    second_look: SecondLook,
}

pub(super) fn find_targets(
    walls: Res<Walls>,
    bodies: Bodies,
    viewers: Query<(Entity, &Viewer, Has<ReachesAll>, &VisibleRegion)>,
    mut targets: Query<(Entity, &SightTarget, &GlobalTransform, &mut InViewOf)>,
    scratch: Local<Parallel<Scratch>>,
) {
    if targets.is_empty() {
        return;
    }
    let lookers = viewers.iter().filter(|(_, viewer, reaches_all, region)| {
        (viewer.target_layers != 0 || *reaches_all) && !region.is_empty()
    });
    let lookers: Vec<_> = lookers
        .map(|(entity, viewer, reaches_all, region)| {
            (entity, viewer.target_layers, reaches_all, region)
        })
        .collect();
    let world = Rect::from_center_half_size(Vec2::ZERO, Vec2::splat(MAX_COORDINATE));
    let tree: Tree = lookers.iter().map(|(.., region)| region.bounds().intersect(world)).collect();

    targets.par_iter_mut().for_each_init(
        || scratch.borrow_local_mut(),
        |scratch, (entity, target, transform, mut in_view_of)| {
            let Scratch { outlines, body, second_look } = &mut **scratch;
            let figure =
                Figure::new(entity, target.shape, transform.planar(), &bodies.roster, outlines);
            body.clear();
            bodies.collect(&walls.index, entity, transform.position(), body);
            // A body may end a region well short of the target that is inside it.
            let area = figure.bounds();
            let search =
                body.iter().fold(area, |all, part| all.union(bodies.bounds(&walls.index, *part)));

            let _ = tree.overlapping(search, |looker, _| {
                let (viewer, layers, reaches_all, region) = lookers[looker as usize];
                let mut is_seen = || {
                    figure.is_in(region)
                        || second_look
                            .past(body, &walls.index, region, area)
                            .is_some_and(|region| figure.is_in(region))
                };
                let looks = layers & target.layers != 0 && viewer != entity;
                if (looks || reaches_all) && is_seen() {
                    in_view_of.0.push((viewer, looks));
                }
                ControlFlow::Continue(())
            });
            in_view_of.0.sort_unstable();
        },
    );
}

#[derive(Default)]
struct SecondLook {
    sweeper: Sweeper<Entity>,
    ignored: Vec<Entity>,
    region: Region<Entity>,
}

impl SecondLook {
    /// What a viewer would see toward `area` but for `body`, if the body is in its way there.
    fn past(
        &mut self,
        body: &[Entity],
        index: &WallIndex<Entity>,
        seen: &VisibleRegion,
        area: Rect,
    ) -> Option<&Region<Entity>> {
        if body.is_empty() || !seen.may_be_stopped_by(body, area) {
            return None;
        }
        let (view, layers, ignored) = seen.settings();
        self.ignored.clear();
        self.ignored.extend(ignored.iter().chain(body));
        let filter = SightFilter::default().with_layers(layers).with_ignored(&self.ignored);
        self.sweeper.sweep_toward(index, view, filter, Some(area), &mut self.region);
        Some(&self.region)
    }
}
