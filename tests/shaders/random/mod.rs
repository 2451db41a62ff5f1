//! Random shaders compute the same with the passes off and on.
//!
//! `RANDOM_SHADERS` says how many to try, and `RANDOM_SEED` with which seed to begin.

mod grammar;

use gpu_toggles::shader::{Language, Options, transform};
use gpu_toggles::{Toggle, ToggleSet, Toggles, passes};

use crate::support::{GPU, every_pass, indispensable_pass, text, write};

fn seeds(default_count: u64) -> std::ops::Range<u64> {
    let number = |name| {
        std::env::var(name)
            .ok()
            .map(|text| text.parse::<u64>().expect(name))
    };
    let first = number("RANDOM_SEED").unwrap_or(0);
    first..first + number("RANDOM_SHADERS").unwrap_or(default_count)
}

/// The lossy passes change results on purpose.
fn exact_passes() -> impl Iterator<Item = Toggle> {
    passes::toggles().filter(|toggle| !toggle.is_lossy())
}

/// Every other seed has all passes, and the rest a random half of them.
fn toggles(seed: u64) -> Toggles {
    let mut rng = fastrand::Rng::with_seed(!seed);
    Toggles::only(exact_passes().filter(|_| seed.is_multiple_of(2) || rng.bool()))
}

#[test]
fn the_generator_reaches_every_exact_pass() {
    let mut reached = ToggleSet::default();
    for seed in 0..60 {
        let (wgsl, _) = grammar::generate(seed);
        let output = transform(&wgsl, &every_pass(), &Options::default());
        let output = output.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        output
            .report
            .changes()
            .iter()
            .for_each(|change| reached.insert(change.toggle));
    }
    let missed: Vec<_> = exact_passes().filter(|&t| !reached.contains(t)).collect();
    assert_eq!(missed, []);
}

#[test]
#[ignore = "needs a GPU"]
fn gpu_results_are_the_same_with_passes_off_and_on() {
    let (mut failures, indispensable) = (Vec::new(), indispensable_pass());
    for seed in seeds(60) {
        let ((wgsl, input), toggles) = (grammar::generate(seed), toggles(seed));
        let run = |wgsl: &str, toggles: &Toggles| {
            let toggles = Toggles::only(toggles.enabled().iter().chain(indispensable));
            let result = GPU.execute(wgsl, &input, &toggles);
            result.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{wgsl}"))
        };
        let none = Toggles::default();
        let off = run(&wgsl, &none);
        assert!(
            off.iter().any(|&word| word != 0),
            "seed {seed} computes nothing"
        );
        // One in three goes through WGSL text, and one in three through the passes twice.
        let as_text = || {
            let written = write(&wgsl, &toggles, Language::Wgsl);
            text(written.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{wgsl}")))
        };
        let on = match seed % 3 {
            0 => run(&wgsl, &toggles),
            1 => run(&as_text(), &none),
            _ => run(&as_text(), &toggles),
        };
        if on != off {
            let alone = toggles.enabled().iter();
            let culprits: Vec<_> = alone
                .filter(|&it| run(&wgsl, &Toggles::only([it])) != off)
                .collect();
            let (got, expected) = on
                .iter()
                .zip(&off)
                .find(|(got, expected)| got != expected)
                .unwrap();
            eprintln!(
                "seed {seed} gives {got:#x} for {expected:#x}, by {culprits:?} alone:\n{wgsl}"
            );
            failures.push(seed);
        }
    }
    assert!(failures.is_empty(), "results differ for seeds {failures:?}");
}
