//! Timing, counting instructions, and the inputs that the benchmarks share.

#![allow(dead_code, reason = "each benchmark uses a part")]

use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

/// Dawn's recorded decisions, one JSON line each.
pub const DAWN_ROWS: &str = include_str!("../../tests/data/dawn-conformance.jsonl");

/// The seconds that `work` takes on `input`, not counting the drop of its result.
pub fn time<I, O>(input: I, work: impl FnOnce(I) -> O) -> f64 {
    let input = black_box(input);
    let start = Instant::now();
    let output = work(input);
    black_box(&output);
    start.elapsed().as_secs_f64()
}

/// The median of each of the times that `round` takes. Times that are compared belong in one
/// round, so that the machine's moods hit them alike.
pub fn medians<const N: usize>(mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    let (start, mut rounds) = (Instant::now(), Vec::new());
    while rounds.len() < 3 || start.elapsed() < Duration::from_millis(400) {
        rounds.push(round());
    }
    std::array::from_fn(|column| {
        rounds.sort_by(|a, b| a[column].total_cmp(&b[column]));
        rounds[rounds.len() / 2][column]
    })
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

/// A figure beside its target.
pub fn against(figure: f64, target: f64, digits: usize) -> String {
    let verdict = if figure <= target { "met" } else { "MISSED" };
    format!("{figure:.digits$} (target {target}: {verdict})")
}

/// The only function whose instructions [`count_instructions`] counts.
#[inline(never)]
pub fn counted(work: &mut dyn FnMut()) {
    work();
    black_box(());
}

/// Runs this benchmark again under callgrind, with `COUNT` set to `job`. `None` without valgrind.
pub fn count_instructions(job: &str) -> Option<f64> {
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--toggle-collect=*::counted"])
        .arg(concat!(
            "--callgrind-out-file=",
            env!("CARGO_TARGET_TMPDIR"),
            "/callgrind.out"
        ))
        .arg(std::env::current_exe().ok()?)
        .env("COUNT", job)
        .output()
        .ok()?;
    let log = String::from_utf8_lossy(&output.stderr);
    let (_, rest) = log.split_once("Collected : ")?;
    rest.split_whitespace().next()?.parse().ok()
}
