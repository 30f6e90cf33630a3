//! Light that is everywhere.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::SightLight;
use crate::space::{SightSpace, Spaces};

/// Light that falls on every point of its entity's [space](SightSpace), as daylight does. Several add up.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// # fn setup(mut commands: Commands) {
/// commands.spawn(SightAmbient(Color::srgb(0.2, 0.2, 0.35)));
/// # }
/// ```
///
/// It is drawn, and gameplay knows it too: it counts in [`Lighting`](crate::Lighting) and for
/// [`NeedsLight`](crate::NeedsLight). A camera's own ambient light is only for show.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_visibility_2d"]
pub struct SightAmbient(pub Color);

#[derive(SystemParam)]
pub(crate) struct Ambients<'w, 's> {
    lights: Query<'w, 's, (Entity, &'static SightAmbient)>,
    spaces: Spaces<'w, 's>,
}

impl Ambients<'_, '_> {
    /// Its linear red, green and blue.
    pub fn in_space(&self, space: SightSpace) -> Vec3 {
        let own = self.lights.iter().filter(|(entity, _)| self.spaces.of(*entity) == space);
        own.map(|(_, ambient)| SightLight::from(ambient.0).power()).sum()
    }
}
