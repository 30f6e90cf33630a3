//! Real frames, read back and checked pixel by pixel. They need a Vulkan driver; Mesa's software
//! one will do.

mod cones;
mod fog;
mod light;
mod pixels;
mod setups;
mod soak;
mod spaces;
mod sprites;
mod studio;
