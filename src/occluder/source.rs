//! Adding a source of occluders. The crate's own are added in the same way.

use core::marker::PhantomData;

use bevy::{ecs::system::ScheduleSystem, prelude::*};

use super::{
    choose::{Choices, claim, watch},
    rank::{Source, SourceRank},
    registry::Registry,
    writer::SourceOf,
};
use crate::schedule::Stage;

/// The systems that read sources.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct ReadSources;

/// Lets an [`Occluder`](crate::Occluder) take its geometry from the component `C`.
///
/// It goes with a system that turns that component into outlines, and hands them to an
/// [`OccluderWriter`](crate::OccluderWriter). The plugin does the rest: transforms, layers, one-way
/// walls and removal.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_visibility_2d::{
///     AddOccluderSource, OccluderSource, OccluderWriter, SourceRank, geometry::Outline, prelude::*,
/// };
///
/// #[derive(Component)]
/// #[require(Occluder, Transform)]
/// struct Fence {
///     posts: Vec<Vec2>,
/// }
///
/// fn read_fences(mut writer: OccluderWriter<Fence>, fences: Query<(Entity, &Fence)>) {
///     for (entity, fence) in fences.iter_many(writer.due()) {
///         writer.submit(entity, [Outline::polyline(fence.posts.clone())]);
///     }
/// }
///
/// App::new()
///     .add_plugins((MinimalPlugins, TransformPlugin, VisibilityPlugin))
///     .add_occluder_source(OccluderSource::<Fence>::new("Fence", SourceRank::PATH), read_fences);
/// ```
pub struct OccluderSource<C> {
    name: &'static str,
    rank: SourceRank,
    is_terrain: bool,
    /// What to do to the app for each other component that matters.
    hooks: Vec<fn(&mut App, Source)>,
    component: PhantomData<C>,
}

impl<C: Component> OccluderSource<C> {
    /// A source of the given rank. The debug overlay writes its `name` beside each of its occluders.
    pub fn new(name: &'static str, rank: SourceRank) -> Self {
        Self { name, rank, is_terrain: false, hooks: Vec::new(), component: PhantomData }
    }

    /// Makes an occluder [due](crate::OccluderWriter::due) whenever it gains or loses a `D`.
    pub fn watching<D: Component>(mut self) -> Self {
        self.hooks.push(|app, _| watch::<D>(app));
        self
    }

    /// Also takes the occluders that have a `D`, from which a `C` is still to be built, so that no
    /// lesser source stands in meanwhile. They are due, and the system should
    /// [wait](crate::OccluderWriter::wait) for them.
    pub fn built_from<D: Component>(mut self) -> Self {
        self.hooks.push(claim::<D>);
        self
    }

    /// Says that its occluders are whole maps. A map is never the body of a child that stands in
    /// one of its solids, so it blocks that child like any other viewer.
    pub fn terrain(self) -> Self {
        Self { is_terrain: true, ..self }
    }
}

/// Adds [`add_occluder_source`](Self::add_occluder_source) to [`App`].
pub trait AddOccluderSource {
    /// Adds a source, and the system that reads it. That runs within
    /// [`SightSystems::Gather`](crate::SightSystems::Gather), and so at each
    /// [`UpdateSight`](crate::UpdateSight) too.
    ///
    /// A component can have one source. To read one such as `Sprite` in a way of your own, add a
    /// source of lower rank for a marker component.
    fn add_occluder_source<C: Component, M>(
        &mut self,
        source: OccluderSource<C>,
        read: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self;
}

impl AddOccluderSource for App {
    fn add_occluder_source<C: Component, M>(
        &mut self,
        OccluderSource { name, rank, is_terrain, hooks, .. }: OccluderSource<C>,
        read: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        if self.world().contains_resource::<SourceOf<C>>() {
            warn!(
                "The occluder source `{name}` was not added, as its component has one already; use a marker component."
            );
            return self;
        }
        self.init_resource::<Registry>().init_resource::<Choices>();
        let names = &mut self.world_mut().resource_mut::<Registry>().into_inner().source_names;
        let source = Source { rank, number: names.len() as u16, is_terrain };
        names.push(name);
        claim::<C>(self, source);
        hooks.into_iter().for_each(|hook| hook(self, source));
        self.insert_resource(SourceOf::<C>(source, PhantomData))
            .add_systems(Stage::Gather, read.in_set(ReadSources))
    }
}
