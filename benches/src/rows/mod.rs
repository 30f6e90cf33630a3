//! The rows of the table, in groups.

#[cfg(feature = "render")]
mod drawing;
mod fog;
mod limits;
mod maps;
mod partial;
mod peers;
#[cfg(feature = "render")]
mod pictures;
mod scaling;
#[cfg(feature = "render")]
mod sources;
mod spaces;
mod targets;
mod teams;

pub use self::maps::run_as_second_process;
use crate::Bench;

pub const GROUPS: &[(&str, fn(&Bench))] = &[
    ("still", maps::still),
    ("few", maps::few),
    ("moving", maps::moving),
    ("tiles", maps::tiles),
    ("threads", maps::threads),
    ("size", scaling::size),
    ("triangulation", scaling::triangulation),
    ("worst", scaling::worst_case),
    ("limits", limits::limits),
    ("idle", scaling::idle),
    ("allocation", scaling::allocation),
    ("small", peers::small),
    ("rays", peers::rays),
    ("intersector", peers::intersector),
    ("targets", targets::targets),
    ("teams", teams::teams),
    ("battle", teams::battle),
    ("partial", partial::partial),
    ("fog", fog::fog),
    ("bulk", fog::bulk),
    ("matches", spaces::matches),
    #[cfg(feature = "render")]
    ("drawing", drawing::drawing),
    #[cfg(feature = "render")]
    ("sources", sources::sources),
    #[cfg(feature = "render")]
    ("pictures", pictures::pictures),
];
