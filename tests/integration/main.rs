//! The plugin, as a game uses it. This is one binary because each one links Bevy.

mod answers;
mod blocking;
mod cells;
#[cfg(feature = "render")]
mod cone_mesh;
mod corpus;
mod events;
mod exposure;
mod fog;
mod gaps;
mod habits;
mod harness;
#[cfg(feature = "render")]
mod hiding;
mod hierarchy;
mod light;
mod line_of_sight;
mod lit_fog;
mod loading;
mod logs;
mod memory;
mod near_range;
mod one_answer;
mod own_use;
mod partial;
mod plane;
#[cfg(feature = "render")]
mod render;
mod roles;
mod rules;
mod same_bits;
#[cfg(all(feature = "render", feature = "serde"))]
mod scenes;
mod schedules;
mod seams;
mod soak;
mod soft_light;
mod sources;
mod spaces;
mod stress;
mod sun;
mod targets;
mod teams;
mod triangulation;
mod unions;
mod units;
mod wall_depth;
#[path = "../../dev/walls_file.rs"]
mod walls_file;
mod walls_format;
mod warnings;

/// How many seeds to try: `count`, unless `SEEDS` asks for more.
fn seeds(count: u64) -> u64 {
    std::env::var("SEEDS").map_or(count, |more| count.max(more.parse().expect("SEEDS is a number")))
}
