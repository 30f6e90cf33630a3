//! The plugin, as a game uses it. This is one binary because each one links Bevy.

mod blocking;
#[cfg(feature = "render")]
mod cone_mesh;
mod corpus;
mod harness;
mod logs;
#[cfg(feature = "render")]
mod render;
mod rules;
mod schedules;
mod sources;
#[path = "../../dev/walls_file.rs"]
mod walls_file;
mod walls_format;
