//! Each pass's own test shader on this machine's GPU.

use gpu_toggles::verify::{Case, Outcome, Verdict, Word, words};
use gpu_toggles::{Toggles, passes};

use crate::support::{GPU, every_pass, indispensable_pass};

#[test]
#[ignore = "needs a GPU"]
fn every_case_is_right_with_its_pass_off_and_on_and_with_all_passes() {
    let mut failures = Vec::new();
    for toggle in passes::toggles() {
        let case = passes::case(toggle).unwrap();
        let sets = [Toggles::default(), Toggles::only([toggle]), every_pass()];
        for (toggles, name) in sets.iter().zip(["off", "on", "all on"]) {
            let outcome = GPU.run(case, toggles);
            let may_be_wrong = name == "off" && indispensable_pass() == Some(toggle);
            if outcome != Outcome::Right && !may_be_wrong {
                failures.push(format!("{toggle}, {name}: {outcome}"));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs a GPU"]
fn a_wrong_a_stray_or_an_inexact_word_is_seen() {
    let run = |expected| {
        let wgsl = "@group(0) @binding(0) var<storage, read_write> output: array<f32>;
            @compute @workgroup_size(1) fn main() { output[0] = 1.0; output[1] = 2.0; }";
        GPU.run(
            &Case {
                wgsl,
                input: Vec::new,
                expected,
            },
            &Toggles::default(),
        )
    };
    assert_eq!(run(|_| words([1.0, 2.0])), Outcome::Right);
    assert_eq!(
        run(|_| vec![Word::near(1.1, 0.2), 2.0.into()]),
        Outcome::Right
    );
    assert!(matches!(run(|_| words([1.0, 3.0])), Outcome::Wrong(at) if at.starts_with("word 1 ")));
    assert!(matches!(run(|_| words([1.0])), Outcome::Wrong(_)));
    assert!(matches!(
        run(|_| vec![Word::near(1.1, 0.05), 2.0.into()]),
        Outcome::Wrong(_)
    ));
}

#[test]
#[ignore = "needs a GPU"]
fn a_missing_feature_means_cannot_run() {
    let wgsl = "@compute @workgroup_size(1) fn main() { var wide = 1lu; }";
    let case = Case {
        wgsl,
        input: Vec::new,
        expected: |_| Vec::new(),
    };
    let outcome = GPU.run(&case, &Toggles::default());
    assert_eq!(
        Verdict::new(&outcome, &outcome),
        Verdict::CannotRun,
        "{outcome}"
    );
}
