//! Real frames, read back and checked pixel by pixel. They need a Vulkan driver; Mesa's software
//! one will do.

mod cones;
mod fog;
mod fog_edges;
mod layers;
mod light;
mod normals;
mod pixels;
mod setups;
mod shadows;
mod soak;
mod spaces;
mod sprites;
mod studio;
