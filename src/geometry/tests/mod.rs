//! Seeded property tests against brute force. Set `SEEDS` to try more cases than CI does.

mod agreement;
mod cracks;
mod expansion;
mod extremes;
mod figures;
mod intersect;
mod oracle;
mod outlines;
mod rays;
mod scenes;
mod sweep;
mod thresholds;
mod whole_numbers;

use fastrand::Rng;

use fearless_simd::{Level, Simd};

use super::{Region, View, simd};

/// A generator for each of `count` seeds, once at each level of vector instructions that the
/// processor has. A failing test's output ends with the seed to look at.
fn seeds(count: u64) -> impl Iterator<Item = Rng> {
    let count = std::env::var("SEEDS")
        .map_or(count, |more| count.max(more.parse().expect("SEEDS is a number")));
    levels().flat_map(move |level| {
        simd::CHOSEN.set(Some(level));
        (0..count).inspect(move |seed| println!("seed {seed}, {level:?}")).map(Rng::with_seed)
    })
}

fn levels() -> impl Iterator<Item = Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let levels = [
        best.as_sse2().map(Simd::level),
        best.as_sse4_2().map(Simd::level),
        best.as_avx2().map(Simd::level),
        best.as_avx512().map(Simd::level),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let levels = [Some(best)];
    levels.into_iter().flatten()
}

/// Compares as text, which tells -0 from 0.
fn assert_same_bits(first: &Region<usize>, second: &Region<usize>, view: &View) {
    for (first, second) in first.cones().iter().zip(second.cones()) {
        assert_eq!(format!("{first:?}"), format!("{second:?}"), "{view:?}");
    }
    assert_eq!(first, second, "{view:?}");
}
