//! Light that has no position: the ambient and the sun.

use core::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use bevy::prelude::*;

use super::{hidden::Hidden, power};
use crate::{
    geometry::{Filter, Sun, WallIndex, trigonometry::unit_at},
    sight::Spot,
    space::{SightSpace, Spaces},
};

/// The sun is kept this many radians above the horizon, and short of straight overhead.
const LEAST_ANGLE: f32 = 0.005;

/// Its angular radius is kept between these, in radians, and within half of its elevation.
const SOFTNESS: [f32; 2] = [1e-6, 0.4];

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
#[cfg_attr(feature = "render", require(Visibility))]
#[type_path = "bevy_visibility_2d"]
pub struct SightAmbient(pub Color);

/// Light from one direction, which casts parallel shadows all over its entity's [space](SightSpace). It
/// is drawn, and gameplay knows it too.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_visibility_2d::prelude::*;
/// # fn setup(mut commands: Commands) {
/// // From above, in a game whose walls have no heights.
/// commands.spawn(Sunlight { direction: Dir2::SOUTH_EAST, shadow_length: 60., ..default() });
/// # }
/// ```
///
/// Where a wall's shadow has an end, the sun is above that wall, and lights its top.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[cfg_attr(feature = "render", require(Visibility))]
#[type_path = "bevy_visibility_2d"]
pub struct Sunlight {
    /// White by default. Its alpha is not used.
    pub color: Color,
    /// At one, the default, white sunlight shows things in their own colours.
    pub intensity: f32,
    /// The way that its shadows fall, in world space.
    pub direction: Dir2,
    /// Its angle above the ground in radians, 45° by default. With a wall's
    /// [`SightHeight`](crate::SightHeight), that says how long its shadow is.
    pub elevation: f32,
    /// The longest that a shadow can be, in world units. Infinite by default, as suits a view from the side.
    pub shadow_length: f32,
    /// Its angular radius in radians, by which shadows soften. 0.02 by default.
    pub softness: f32,
    /// A bit mask of the [`OccluderLayers`](crate::OccluderLayers) that block it. All by default.
    pub layers: u32,
}

impl Default for Sunlight {
    fn default() -> Self {
        Self {
            color: Color::WHITE,
            intensity: 1.0,
            direction: Dir2::SOUTH_EAST,
            elevation: FRAC_PI_4,
            shadow_length: f32::INFINITY,
            softness: 0.02,
            layers: u32::MAX,
        }
    }
}

impl Sunlight {
    pub(crate) fn power(&self) -> Vec3 {
        power(self.color, self.intensity)
    }

    #[expect(clippy::manual_clamp, reason = "`clamp` would keep a NaN")]
    pub(crate) fn rays(&self) -> Sun {
        let elevation = self.elevation.max(LEAST_ANGLE).min(FRAC_PI_2 - LEAST_ANGLE);
        let softness = self.softness.max(SOFTNESS[0]).min(SOFTNESS[1]).min(elevation / 2.0);
        let [up, rim] = [elevation, softness].map(|angle| unit_at(angle.into()));
        let (toward, slope) =
            (-self.direction.as_dvec2().normalize_or(Vec2::X.into()), up.y / up.x);
        Sun {
            toward,
            sine: rim.y,
            slope,
            top: if self.shadow_length >= 0.0 {
                self.shadow_length * slope as f32
            } else {
                f32::INFINITY
            },
        }
    }

    pub(crate) fn filter(&self) -> Filter<'static, Entity> {
        Filter::default().with_layers(self.layers)
    }

    pub(crate) fn on(&self, spot: Spot, index: &WallIndex<Entity>) -> Vec3 {
        match spot.point.is_finite() {
            true => {
                self.power()
                    * index.share_of_sun(&self.rays(), spot.point, spot.filter(self.filter()))
            }
            false => Vec3::ZERO,
        }
    }
}

/// The sky of each space that has one, as of the last run.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct Skies(Vec<(SightSpace, Sky)>);

#[derive(Default, PartialEq)]
pub(crate) struct Sky {
    /// Its linear red, green and blue.
    pub ambient: Vec3,
    /// In order.
    pub suns: Vec<(Entity, Sunlight)>,
}

impl Skies {
    pub fn of(&self, space: SightSpace) -> &Sky {
        static DARK: Sky = Sky { ambient: Vec3::ZERO, suns: Vec::new() };
        self.0.binary_search_by_key(&space, |it| it.0).map_or(&DARK, |at| &self.0[at].1)
    }

    pub fn has_sun(&self) -> bool {
        self.0.iter().any(|(_, sky)| !sky.suns.is_empty())
    }

    fn edit(&mut self, space: SightSpace) -> &mut Sky {
        let at = self.0.binary_search_by_key(&space, |it| it.0).unwrap_or_else(|at| {
            self.0.insert(at, (space, Sky::default()));
            at
        });
        &mut self.0[at].1
    }
}

impl Sky {
    pub fn sunlight_on(&self, spot: Spot, index: &WallIndex<Entity>) -> Vec3 {
        self.suns.iter().map(|(_, sun)| sun.on(spot, index)).sum()
    }
}

pub(super) fn update_skies(
    mut skies: ResMut<Skies>,
    lights: Query<(Entity, AnyOf<(&SightAmbient, &Sunlight)>)>,
    (spaces, hidden): (Spaces, Hidden),
) {
    let mut now = Skies::default();
    for (entity, (ambient, sun)) in
        lights.iter().sort::<Entity>().filter(|it| !hidden.contains(it.0))
    {
        if sun.is_some_and(|sun| !(0.0..=f32::INFINITY).contains(&sun.shadow_length)) {
            warn_once!(
                "Sunlight {entity} casts endless shadows; give it a `shadow_length` of zero or more."
            );
        }
        let sky = now.edit(spaces.of(entity));
        sky.ambient += ambient.map_or(Vec3::ZERO, |ambient| power(ambient.0, 1.0));
        sky.suns.extend(sun.filter(|sun| sun.power() != Vec3::ZERO).map(|sun| (entity, *sun)));
    }
    skies.set_if_neq(now);
}
