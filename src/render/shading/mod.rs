//! Draws light and fog of war.
//!
//! In the main world, [`plan`] writes all that is to be drawn into one [`frame`]: a buffer of triangles, a
//! table of numbers, and a list of *maps* to draw them into. In the render world, [`gpu`] draws each map and
//! lays it over its camera's picture.
//!
//! | Writes | From |
//! |---|---|
//! | [`lights`], [`fog`] | Each light and each fog viewer, as [`fans`] with lists of [`casters`] |
//! | [`memory`], [`faces`] | What a team has explored, and the walls beside that |
//! | [`classes`] | Which entities take which light |
//! | [`quads`], [`uprights`] | The sprites and tiles that have normal maps, or that stand upright |

mod background;
mod casters;
mod cells;
mod classes;
mod components;
mod faces;
mod fans;
mod fog;
mod frame;
mod gpu;
mod lights;
mod memory;
mod plan;
mod quads;
mod screen;
mod uprights;

use bevy::{camera::visibility::VisibilitySystems, prelude::*};

pub use self::components::*;
pub(crate) use self::quads::Unmapped;
use crate::{light::update_lights, schedule::SightSystems};

/// The setup that light and fog share. Whichever of their plugins is built first adds it.
struct ShadingPlugin;

impl Plugin for ShadingPlugin {
    fn build(&self, app: &mut App) {
        let write_frame = plan::write_frame
            .after(SightSystems::Draw)
            .after(VisibilitySystems::MarkNewlyHiddenEntitiesInvisible);
        // Sight may run in a fixed step, while a flame flickers in every frame.
        let systems = (update_lights().in_set(SightSystems::Draw), write_frame);
        app.init_resource::<frame::Frame>()
            .add_plugins(gpu::plugin)
            .add_systems(PostUpdate, systems.ambiguous_with_all());
    }
}

fn add_shading(app: &mut App) -> &mut App {
    if app.is_plugin_added::<ShadingPlugin>() { app } else { app.add_plugins(ShadingPlugin) }
}

pub(crate) fn light_plugin(app: &mut App) {
    add_shading(app)
        .register_type::<CameraLighting>()
        .register_type::<LightPixels>()
        .register_type::<NormalMap>()
        .register_type::<ShinesOn>();
}

pub(crate) fn fog_plugin(app: &mut App) {
    add_shading(app)
        .register_type::<CameraFog>()
        .register_type::<FogTransition>()
        .register_type::<VisionTexture>();
}
