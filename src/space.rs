//! Separate spaces: floors or matches that share one `World` and the same coordinates.

use bevy::{
    ecs::{change_detection::Tick, entity_disabling::Disabled, query::Allow, system::SystemParam},
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use crate::{
    geometry::Filter,
    hierarchy::{Hierarchy, Relatives},
    schedule::Stage,
};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<SightSpace>()
        .init_resource::<NamedSpaces>()
        .init_resource::<Movers>()
        .add_observer(notice_removal)
        .add_systems(Stage::Gather, find_movers.in_set(FindMovers));
}

/// Puts an entity and its descendants in a space of their own, such as a floor of a building or a
/// match on a server. Nothing blocks, sees, lights or explores from one space into another.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// const UPSTAIRS: SightSpace = SightSpace(1);
///
/// fn setup(mut commands: Commands) {
///     let wall = OccluderShape::from(Rectangle::new(80., 8.));
///     commands.spawn((UPSTAIRS, Transform::default(), children![wall, SightLight::default()]));
/// }
///
/// fn climb(mut commands: Commands, player: Single<Entity, With<Viewer>>) {
///     commands.entity(*player).insert(UPSTAIRS);
/// }
///
/// fn ask(sight: LineOfSight, lighting: Lighting, fog: FogOfWar) {
///     let point = vec2(30., 40.);
///     sight.is_clear_with(Vec2::ZERO, point, UPSTAIRS.into());
///     lighting.level_in(UPSTAIRS, point);
///     fog.state_in(UPSTAIRS, SightTeam(0), point);
/// }
/// ```
///
/// An entity is in the space of its nearest ancestor that has one, and otherwise in space zero. So
/// is a question that names none. A camera shows the light, the fog and the cones of its own space;
/// which sprites it shows is up to their `Visibility` and `RenderLayers`, as ever.
///
/// Once the last entity that names a space has gone, that space is freed, with all that was explored
/// in it. To remember a floor that is unloaded, keep its root entity. Space zero is never freed.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
#[component(immutable)]
#[reflect(Component, Default, Clone, Hash, PartialEq)]
#[type_path = "bevy_visibility_2d"]
pub struct SightSpace(pub u32);

impl Filter<'_, Entity> {
    /// Only the walls of this space block, in place of those of space zero.
    pub fn with_space(mut self, space: SightSpace) -> Self {
        self.space = space.0;
        self
    }

    /// The space whose walls block.
    pub fn space(&self) -> SightSpace {
        SightSpace(self.space)
    }
}

impl From<SightSpace> for Filter<'_, Entity> {
    fn from(space: SightSpace) -> Self {
        Self::default().with_space(space)
    }
}

/// Tells which space an entity is in.
#[derive(SystemParam)]
pub(crate) struct Spaces<'w, 's> {
    named: Query<'w, 's, &'static SightSpace, Allow<Disabled>>,
    relatives: Relatives<'w, 's>,
}

impl Spaces<'_, '_> {
    pub fn are_used(&self) -> bool {
        !self.named.is_empty()
    }

    /// The space that an entity or an ancestor names.
    pub fn named_for(&self, entity: Entity) -> Option<SightSpace> {
        let find = || self.relatives.lineage(entity).find_map(|it| self.named.get(it).ok());
        self.are_used().then(find)?.copied()
    }

    pub fn of(&self, entity: Entity) -> SightSpace {
        self.named_for(entity).unwrap_or_default()
    }
}

/// The spaces that some entity names, each with the tick since which it has been named without a break.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct NamedSpaces(pub HashMap<SightSpace, Tick>);

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FindMovers;

/// The entities that may be in another space than in the last run.
#[derive(Resource, Default)]
pub(crate) struct Movers {
    pub list: Vec<Entity>,
    /// Those that have since lost their parent or their space.
    noticed: Vec<Entity>,
    /// The spaces that have since lost an entity which named them.
    bereft: HashSet<SightSpace>,
}

fn notice_removal(
    removal: On<Remove, (ChildOf, SightSpace)>,
    named: Query<&SightSpace, Allow<Disabled>>,
    mut movers: ResMut<Movers>,
) {
    if !named.is_empty() {
        movers.noticed.push(removal.entity);
        movers.bereft.extend(named.get(removal.entity));
    }
}

fn find_movers(
    spaces: Spaces,
    names: Query<Ref<SightSpace>, Allow<Disabled>>,
    renamed: Query<Entity, (Changed<SightSpace>, Allow<Disabled>)>,
    adopted: Query<Entity, (Changed<ChildOf>, Allow<Disabled>)>,
    movers: ResMut<Movers>,
    mut named: ResMut<NamedSpaces>,
) {
    let Movers { list, noticed, bereft } = movers.into_inner();
    list.clear();
    if !bereft.is_empty() || !renamed.is_empty() {
        // A space whose entities are all new is a new one, though it has an old one's number.
        names.iter().filter(|name| !name.is_added()).for_each(|name| _ = bereft.remove(&*name));
        let since = |name: Ref<SightSpace>| {
            let old = named.0.get(&*name).filter(|_| !bereft.contains(&*name));
            (*name, old.copied().unwrap_or(name.last_changed()))
        };
        let now = NamedSpaces(names.iter().map(since).collect());
        named.set_if_neq(now);
        bereft.clear();
    }
    if spaces.are_used() {
        renamed.iter().chain(&adopted).for_each(|entity| noticed.push(entity));
    }
    noticed.drain(..).for_each(|entity| list.extend(spaces.relatives.family(entity)));
}
