//! Timing, and printing rows of Markdown.

use std::time::Instant;

/// The least time that `work` takes, in seconds, over at least five passes and half a second.
pub fn best(mut work: impl FnMut()) -> f64 {
    best_after(|| (), |()| work())
}

/// The same, with a `setup` before each pass that is not timed.
pub fn best_after<T>(mut setup: impl FnMut() -> T, mut work: impl FnMut(&mut T)) -> f64 {
    let (began, mut passes, mut best) = (Instant::now(), 0, f64::INFINITY);
    while passes < 5 || began.elapsed().as_secs_f64() < 0.5 {
        let mut state = setup();
        let start = Instant::now();
        work(&mut state);
        best = best.min(start.elapsed().as_secs_f64());
        passes += 1;
    }
    best
}

#[cfg(feature = "render")]
pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

pub fn time(seconds: f64) -> String {
    let (value, unit) = [(1e9, "ns"), (1e6, "µs"), (1e3, "ms")]
        .into_iter()
        .find_map(|(scale, unit)| (seconds * scale < 1000.0).then_some((seconds * scale, unit)))
        .unwrap_or((seconds, "s"));
    format!("{value:.*} {unit}", usize::from(value < 100.0) + usize::from(value < 10.0))
}

pub fn header() {
    println!("| Work | Ours | Beside | Ratio | Target |\n|---|---|---|---|---|");
}

/// A row with nothing to compare.
pub fn plain(work: &str, ours: &str, target: &str) {
    println!("| {work} | {ours} | | | {target} |");
}

/// A row that says how many times as fast as a peer we are.
pub fn faster(work: &str, ours: f64, peer: &str, theirs: Option<f64>, target: &str) {
    match theirs {
        Some(theirs) => println!(
            "| {work} | {} | {peer}: {} | {:.1} × as fast | {target} |",
            time(ours),
            time(theirs),
            theirs / ours
        ),
        None => plain(work, &time(ours), ""),
    }
}

/// A row that says how many times as long as a baseline we take.
pub fn longer(work: &str, ours: f64, baseline: &str, theirs: f64, target: &str) {
    println!(
        "| {work} | {} | {baseline}: {} | {:.2} × the time | {target} |",
        time(ours),
        time(theirs),
        ours / theirs
    );
}

/// A row that says how time and peak memory grow. Each side is a size, its time and its bytes.
pub fn growth(name: &str, small: (u32, f64, u64), large: (u32, f64, u64)) {
    let cost = |(_, seconds, bytes)| format!("{}, {:.2} MB", time(seconds), bytes as f64 / 1e6);
    let ratios = (large.1 / small.1, large.2 as f64 / small.2 as f64);
    println!(
        "| {} {name}, first frame | {} | a tenth: {} | {:.1} × the time, {:.1} × the memory | about 10 |",
        with_commas(large.0),
        cost(large),
        cost(small),
        ratios.0,
        ratios.1
    );
}

fn with_commas(number: u32) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}
