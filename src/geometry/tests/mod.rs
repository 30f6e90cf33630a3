//! Seeded property tests against brute force. Set `SEEDS` to try more cases than CI does.

mod cracks;
mod extremes;
mod figures;
mod intersect;
mod oracle;
mod rays;
mod scenes;
mod short_cut;
mod sweep;
mod whole_numbers;

use fastrand::Rng;

use super::{Region, View};

/// A generator for each of `count` seeds. A failing test's output ends with the seed to look at.
fn seeds(count: u64) -> impl Iterator<Item = Rng> {
    let count = std::env::var("SEEDS")
        .map_or(count, |more| count.max(more.parse().expect("SEEDS is a number")));
    (0..count).inspect(|seed| println!("seed {seed}")).map(Rng::with_seed)
}

/// Compares as text, which tells -0 from 0.
fn assert_same_bits(first: &Region<usize>, second: &Region<usize>, view: &View) {
    for (first, second) in first.cones().iter().zip(second.cones()) {
        assert_eq!(format!("{first:?}"), format!("{second:?}"), "{view:?}");
    }
    assert_eq!(first, second, "{view:?}");
}
