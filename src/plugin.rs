//! The plugins, which put the parts together.

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};

use crate::plane::SightPlane;

/// Finds what each [`Viewer`](crate::Viewer) sees, in `PostUpdate`.
///
/// It needs only `MinimalPlugins` and `TransformPlugin`. With a renderer it also draws the cones.
/// Bevy has a plugin of the same name, outside its prelude; the two live side by side.
#[derive(Clone, Copy, Debug, Default)]
pub struct VisibilityPlugin;

impl VisibilityPlugin {
    /// Finds what is seen in another schedule, such as `FixedPostUpdate`. Transforms are propagated
    /// there first. Drawing stays in `PostUpdate`.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> ScheduledVisibilityPlugin {
        ScheduledVisibilityPlugin(schedule.intern())
    }
}

impl Plugin for VisibilityPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(Self::in_schedule(PostUpdate));
    }
}

/// The plugin that [`VisibilityPlugin::in_schedule`] returns.
#[derive(Clone, Copy, Debug)]
pub struct ScheduledVisibilityPlugin(InternedScheduleLabel);

impl Plugin for ScheduledVisibilityPlugin {
    fn build(&self, app: &mut App) {
        crate::schedule::build(app, self.0);
        app.register_type::<SightPlane>().init_resource::<SightPlane>().add_plugins((
            crate::diagnostics::plugin,
            crate::space::plugin,
            crate::occluder::plugin,
            crate::sources::plugin,
            crate::viewer::plugin,
            crate::light::base_plugin,
            crate::sight::plugin,
            crate::setup_warnings::plugin,
        ));
        #[cfg(feature = "render")]
        app.add_plugins(crate::render::plugin);
    }
}

/// Makes each [`SightLight`](crate::SightLight) shine. Add it after `DefaultPlugins`, beside
/// [`VisibilityPlugin`]. It works headless too.
#[derive(Clone, Copy, Debug, Default)]
pub struct SightLightPlugin;

impl Plugin for SightLightPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(crate::light::plugin);
        #[cfg(feature = "render")]
        app.add_plugins(crate::render::shading::light_plugin);
    }
}

/// Lets each [`FogViewer`](crate::FogViewer) lift the fog of war. Add it after `DefaultPlugins`,
/// beside [`VisibilityPlugin`]. It works headless too.
#[derive(Clone, Copy, Debug, Default)]
pub struct FogOfWarPlugin;

impl Plugin for FogOfWarPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(crate::fog::plugin);
        #[cfg(feature = "render")]
        app.add_plugins(crate::render::shading::fog_plugin);
    }
}
