//! `check`, `diff`, `audit`, `schema` and `completions`.

use serde_json::json;

use crate::support::{LOG, OVERLAY, assert_says, run};

#[test]
fn check_passes_the_built_in_file_and_reports_findings_with_status_1() {
    assert_says(&run("check", "").text(), &["No findings"]);
    let faulty = OVERLAY.replace("driver =", "vendor = \"nvidia\"\ndriver =") + "colour = 1\n";
    let ran = run("check --overlay -", &faulty);
    assert_eq!(ran.status, 1);
    assert_says(
        str::from_utf8(&ran.stdout).unwrap(),
        &["unknown-key", "<stdin>:9", "colour = 1", "help"],
    );
}

#[test]
fn diff_tells_what_an_update_and_an_edit_change() {
    let update = run("diff --vendor amd --driver radv 25.2 25.3 --json", "").json();
    assert_eq!(
        update["turned_off"],
        json!(["spirv_polyfill_float_abs", "spirv_polyfill_float_negation"])
    );
    assert_says(
        &run("diff --from - 25.3", LOG).text(),
        &["Turned off", "spirv_polyfill_float_abs"],
    );
    let edit = run("diff --overlay -", OVERLAY).text();
    assert_says(
        &edit,
        &[
            "`spirv_polyfill_float_abs`",
            "- loses:",
            "RADV",
            "25.2",
            "25.3",
        ],
    );
}

#[test]
fn audit_tells_what_can_go_and_whom_a_workaround_reaches() {
    let can_go = |floor| {
        run(&format!("audit --require {floor}"), "")
            .text()
            .contains("spirv_polyfill_float_abs")
    };
    assert!(can_go("mesa=25.3") && !can_go("mesa=24"));
    let users = [LOG, LOG, LOG, &LOG.replace("25.2.1", "25.3.0")].concat();
    assert_says(
        &run("audit --adapters -", &users).text(),
        &["Of 4 adapters", "75.0% 0.0% spirv_polyfill_float_abs"],
    );
}

#[test]
fn one_faulty_release_names_no_fix() {
    let text = run("explain --driver intel 101.2135", "").text();
    assert_says(
        &text,
        &[
            "Known bad",
            "avoid_device_creation_crash_driver",
            "No fix known",
        ],
    );
    assert!(!text.contains("Update to"), "{text}");
}

#[test]
fn the_shipped_schema_is_the_generated_one() {
    assert!(
        run("schema", "").text() == include_str!("../../toggles.schema.json"),
        "run `toggles schema`"
    );
}

#[test]
fn the_examples_in_the_help_work() {
    let help = run("--help", "").text();
    let examples = help.split("Examples:").nth(1).unwrap().lines();
    let lines: Vec<_> = examples
        .filter_map(|line| Some(line.split_once("  toggles ")?.1))
        .collect();
    assert_eq!(lines.len(), 6, "{help}");
    for line in lines {
        let input = if line.contains("wgsl") {
            "fn f() {}"
        } else {
            LOG
        };
        let line = ["bug-report.txt", "in.wgsl", "out.wgsl"]
            .iter()
            .fold(line.to_owned(), |line, file| line.replace(file, "-"));
        assert!(!run(&line, input).text().is_empty(), "{line}");
    }
}

#[test]
fn completions_know_the_toggles() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            run(&format!("completions {shell}"), "")
                .text()
                .contains("spirv_polyfill_float_abs")
        );
    }
}
