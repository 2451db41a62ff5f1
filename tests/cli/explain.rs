//! `explain`, `resolve`, `list`, `show` and `identify`.

use serde_json::json;

use crate::support::{LOG, OVERLAY, Ran, assert_says, program, run};

const ABS: &str = "spirv_polyfill_float_abs";

#[test]
fn the_face_of_the_project_fits_one_screen_and_is_in_the_readme() {
    let text = run("explain --vendor amd --driver radv 25.2", "").text();
    assert!(
        text.lines().count() <= 24 && text.lines().all(|line| line.len() <= 100),
        "{text}"
    );
    let entry = [
        ABS,
        "shader pass",
        "sign bit",
        "RADV, Mesa before 25.3",
        "Fixed in Mesa 25.3",
        "https://",
    ];
    assert_says(
        &text,
        &[&["RADV, Mesa 25.2, Vulkan"], &entry[..], &["Also"]].concat(),
    );
    assert!(!text.contains('\u{1b}'));
    let readme = include_str!("../../README.md");
    assert!(text.lines().take(6).all(|line| readme.contains(line)));
}

#[test]
fn one_toggle_says_why_it_is_off_assumed_or_forced() {
    let explain = |options| run(&format!("explain {options}"), "").text();
    let off = explain(format!("--driver radv 25.3 --toggle {ABS}"));
    assert_says(&off, &["is off", "Does not hold here", "before 25.3"]);
    let assumed = explain(format!("--driver radv --toggle {ABS}"));
    assert_says(&assumed, &["assumed on", "the Mesa version"]);
    let forced = explain(
        "--backend dx12 --fact dxc_available=false --enable use_dxc --toggle use_dxc".into(),
    );
    assert_says(&forced, &["forced off, which beats your request"]);
}

#[test]
fn a_lossy_pass_shows_as_unapplied_until_it_is_named() {
    let name = "vulkan_sample_compare_2d_workaround";
    let explain = |more| {
        run(
            &format!("explain --driver adreno --toggle {name} {more}"),
            "",
        )
        .text()
    };
    assert_says(&explain(String::new()), &["is on", "Unapplied"]);
    assert!(!explain(format!("--enable {name}")).contains("Unapplied"));
}

#[test]
fn resolve_gives_the_same_names_as_text_and_as_json() {
    let text = run("resolve --driver radv 25.2", "").text();
    let json = run("resolve --driver radv 25.2 --json", "").json();
    let names: Vec<_> = text.lines().collect();
    assert!(names.is_sorted() && names.contains(&ABS));
    assert_eq!(json["enabled"], json!(names));
    assert_eq!(
        run("explain --driver radv 25.2 --json", "").json()["assumed"],
        json["assumed"]
    );
}

#[test]
fn an_overlay_decides_and_is_named() {
    let text = run("explain --driver radv 25.2 --overlay -", OVERLAY).text();
    assert_says(&text, &["Turned off for this adapter", ABS, "<stdin>:4"]);
    run(
        "explain --driver radv --overlay -",
        &OVERLAY.replace("radv", "rdav"),
    )
    .assert_refused("<stdin>:5");
}

#[test]
fn the_built_in_file_as_a_database_explains_as_briefly() {
    let text = run(
        "explain --driver radv 25.2 --db -",
        include_str!("../../toggles.toml"),
    )
    .text();
    assert!(text.lines().count() <= 24, "{text}");
}

#[test]
fn the_environment_counts_only_when_asked_for() {
    let is_on = |options: &[&str]| {
        let mut command = program();
        command
            .args(["resolve", "--driver", "radv", "25.2"])
            .args(options);
        Ran::of(
            command.env("GPU_TOGGLES_DISABLE", "spirv_polyfill_f32_abs"),
            b"",
        )
        .text()
        .contains(ABS)
    };
    assert!(is_on(&[]) && !is_on(&["--env"]));
}

#[test]
fn list_and_show_give_the_catalogue() {
    let list = run("list --json", "").json();
    let entry = list
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == ABS)
        .unwrap();
    assert_eq!(
        (&entry["stage"], &entry["applied_by"]),
        (&json!("device"), &json!("pass"))
    );
    assert_says(
        &run("show spirv_polyfill_f32_abs", "").text(),
        &[ABS, "RADV"],
    );
}

#[test]
fn a_report_with_two_adapters_has_each_explained() {
    let two = [LOG, &LOG.replace("25.2.1", "25.3.0-devel")].concat();
    assert_says(
        &run("explain --from -", &two).text(),
        &["1 of 2", ABS, "2 of 2", ABS],
    );
    let found = run("identify - --json", &two).json_lines();
    let fields = [
        "backend",
        "vendor_id",
        "driver_id",
        "driver_version",
        "prerelease",
    ];
    assert_eq!(
        json!(fields.map(|key| &found[1][key])),
        json!(["vulkan", 4098, 3, "25.3.0", true])
    );
    run("resolve --from -", &two).assert_refused("--pick");
}

#[test]
fn mistakes_are_refused_with_a_way_out() {
    for (line, hint) in [
        ("explain --vendor nvida", "`nvidia`?"),
        ("explain --driver radv twenty", "not a version"),
        (
            "explain --fact dynamic_renderng=true",
            "`dynamic_rendering`?",
        ),
        (
            "show spirv_polyfil_float_abs",
            "`spirv_polyfill_float_abs`?",
        ),
        ("identify -", "AdapterInfo"),
        ("explain --from - --db -", "only one input"),
    ] {
        run(line, "format = 1").assert_refused(hint);
    }
}
