//! The components that ask for light and fog to be drawn.

mod fog;
mod light;

pub use self::{
    fog::{CameraFog, FogTransition, VisionTexture},
    light::{CameraLighting, LightPixels, NormalMap, ShinesOn},
};
