//! What the examples and the tests of this package share. A game can copy any of it.

pub mod ground_material;
pub mod ldtk;
pub mod rapier;
pub mod showroom;
pub mod tiled;
pub mod vtt;
