//! The rows of the table, in groups.

#[cfg(feature = "render")]
mod drawing;
mod maps;
mod peers;
mod scaling;
#[cfg(feature = "render")]
mod sources;
mod targets;

pub use self::maps::run_as_second_process;
use crate::Bench;

pub const GROUPS: &[(&str, fn(&Bench))] = &[
    ("still", maps::still),
    ("moving", maps::moving),
    ("threads", maps::threads),
    ("size", scaling::size),
    ("worst", scaling::worst_case),
    ("idle", scaling::idle),
    ("allocation", scaling::allocation),
    ("small", peers::small),
    ("rays", peers::rays),
    ("intersector", peers::intersector),
    ("targets", targets::targets),
    #[cfg(feature = "render")]
    ("drawing", drawing::drawing),
    #[cfg(feature = "render")]
    ("sources", sources::sources),
];
