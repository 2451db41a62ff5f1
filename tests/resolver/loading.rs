//! Databases and overlays at run time.

use gpu_toggles::database::{Code, MAX_DATABASE_BYTES};
use gpu_toggles::{AppliedBy, Database, Requests, Toggle};
use serde_json::json;

use crate::support::{adapter, adapter_in, file, names, state, toggle};

fn overlay(text: &str) -> Database {
    Database::built_in()
        .with_overlay("fix.toml", &format!("format = 1\n{text}"))
        .unwrap()
}

#[test]
fn the_smallest_database_is_whole() {
    let text = format!(
        "format = 1\n{}",
        toggle(
            "spirv_polyfill_float_abs",
            "",
            &[r#"vendor = "amd"; driver = "radv"; version = "<25.3""#]
        )
    );
    for text in [
        text.clone(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        text.replace("\"amd\"", "0x1002").replace("radv", "RADV"),
    ] {
        let database = Database::load("small.toml", &text).unwrap();
        let radv = adapter(json!({ "driver": "radv", "driver_version": "25.2" }));
        let resolution = database.resolve(&radv, &Requests::default());
        assert_eq!(names(resolution.enabled()), ["spirv_polyfill_float_abs"]);
        assert_eq!(resolution.enabled()[0].applied_by, AppliedBy::Pass);
        assert!(resolution.toggles().contains(Toggle::SpirvPolyfillFloatAbs));
    }
}

#[test]
fn an_overlays_rules_beat_the_built_in_ones_and_are_cited() {
    let database = overlay(
        "[[toggle]]\nname = \"spirv_polyfill_f32_abs\"\n[[toggle.rule]]\ndriver = \"radv\"\nversion = \">=25.2.7\"\nset = \"off\"\n\
         [[toggle]]\nname = \"vulkan_use_dynamic_rendering\"\n[[toggle.rule]]\nvendor = \"imagination\"\n",
    );
    let radv = |version| adapter(json!({ "driver": "radv", "driver_version": version }));
    let (old, new) = (radv("25.2.6"), radv("25.2.7"));
    let decide = |adapter| {
        database
            .resolve(adapter, &Requests::default())
            .decision("spirv_polyfill_float_abs")
            .unwrap()
    };
    assert_eq!(decide(&old).fixed_in.unwrap().to_string(), "Mesa 25.2.7");
    let decision = decide(&new);
    let rule = &decision.rule().unwrap().rule;
    assert_eq!(
        (decision.enabled, rule.file, rule.line, rule.loaded),
        (false, "fix.toml", 4, true)
    );
    let powervr = adapter(json!({ "driver": "powervr" }));
    let dynamic = |database| {
        state(
            database,
            "vulkan_use_dynamic_rendering",
            &powervr,
            &Requests::default(),
        )
    };
    assert_eq!(
        (&*dynamic(Database::built_in()), &*dynamic(&database)),
        ("forced off", "on")
    );
}

#[test]
fn an_overlay_outlives_an_upgrade() {
    // Written when none of these was built in, or before the last one was removed.
    let database = overlay(&[
        "[[vendor]]\nname = \"team_red\"\nid = 0x1002\n[[fact]]\nname = \"render_passes\"\ndescription = \"Ours.\"\n".to_owned(),
        toggle("limit_tanh_argument", "stage = \"adapter\"\nkind = \"debugging\"", &[r#"vendor = "team_red"; facts = { render_passes = true }"#]),
        "[[toggle]]\nname = \"use_tint_ir\"\n[[toggle.rule]]\n".to_owned(),
    ].concat());
    assert_eq!(
        database.toggle("limit_tanh_argument").unwrap(),
        Toggle::LimitTanhArgument.info()
    );
    let amd =
        adapter(json!({ "vendor": "amd", "backend": "dx12", "facts": { "render_passes": true } }));
    for name in ["limit_tanh_argument", "use_tint_ir"] {
        assert_eq!(state(&database, name, &amd, &Requests::default()), "on");
    }
}

#[test]
fn an_overlay_declares_new_hardware() {
    let database = overlay(&format!(
        "[[vendor]]\nname = \"acme\"\nid = 0xAC3E\n[[driver]]\nname = \"anvil\"\nid = 900\nvendor = \"acme\"\nnumbering = \"mesa\"\n\
         [[architecture]]\nname = \"gen9\"\nvendor = \"intel\"\ndevice = \"0x77xx\"\n{}",
        toggle(
            "a_new_one",
            "applied_by = \"pass\"",
            &[r#"driver = "anvil"; version = "<2""#]
        )
    ));
    let ask = |name, json| {
        state(
            &database,
            name,
            &adapter_in(json, database.vocabulary()),
            &Requests::default(),
        )
    };
    assert_eq!(
        ask(
            "a_new_one",
            json!({ "driver_id": 900, "driver_version": "1.5" })
        ),
        "on"
    );
    assert_eq!(
        database.toggle("a_new_one").unwrap().applied_by,
        AppliedBy::Runtime
    );
    for device in ["0x7701", "0x3E9B"] {
        let intel = json!({ "backend": "dx12", "vendor": "intel", "device_id": device });
        assert_eq!(
            ask(
                "d3d12_dont_use_not_zeroed_heap_flag_on_textures_as_commited_resources",
                intel
            ),
            "on"
        );
    }
    let anvil = adapter(json!({ "driver_id": 900 }));
    assert!(names(database.resolve(&anvil, &Requests::default()).enabled()).is_sorted());
}

#[test]
fn a_faulty_file_gives_every_error_with_its_line() {
    let text = file(&["vendr = \"amd\"", "driver = \"rdav\"", "vendor = \"amd\""]);
    let errors = Database::built_in()
        .with_overlay("bad.toml", &text)
        .unwrap_err();
    let found: Vec<_> = errors
        .list()
        .iter()
        .map(|it| (it.line, it.code, it.help.as_str()))
        .collect();
    assert_eq!(
        found,
        [
            (8, Code::UnknownKey, "did you mean `vendor`?"),
            (10, Code::UnknownName, "did you mean `radv`?")
        ]
    );
    assert!(errors.to_string().contains("bad.toml:8:1"));
}

#[test]
fn limits_are_refused() {
    let code = |text: &str| Database::load("big.toml", text).unwrap_err().list()[0].code;
    assert_eq!(
        code(&"#\n".repeat(MAX_DATABASE_BYTES / 2 + 1)),
        Code::TooLarge
    );
    assert_eq!(
        code(&format!("format = 1 #{}", "x".repeat(70_000))),
        Code::TooLarge
    );
    assert_eq!(code(&file(&vec![""; 50_001])), Code::TooLarge);
    assert_eq!(
        code(&file(&[format!("unless = {}", "{ unless = ".repeat(5000))])),
        Code::Syntax
    );
    assert_eq!(
        code(&format!("format = 1\nx = {}", "[".repeat(60_000))),
        Code::Syntax
    );
}

#[test]
fn control_characters_do_not_survive_loading() {
    let text = file(&[r#"reason = "a\u001b[2Jb\u202e""#]).replace("A test.", r"one\r\ntwo\u009b");
    let database = Database::load("evil\u{1b}.toml", &text).unwrap();
    assert_eq!(database.toggle("t").unwrap().description, "one two\u{fffd}");
    let rule = &database.rules("t")[0];
    assert_eq!(
        (rule.reason, rule.file),
        (Some("a\u{fffd}[2Jb\u{fffd}"), "evil\u{fffd}.toml")
    );
    assert!(
        !Database::load("x", "format = 1\n\u{1b}[2J")
            .unwrap_err()
            .to_string()
            .contains('\u{1b}')
    );
}

#[test]
fn a_very_large_database_decides_and_suggests_like_a_small_one() {
    let rules = ["vendor = \"amd\"; backend = \"vulkan\""];
    let padding: String = (0..4100)
        .map(|number| toggle(&format!("padding_{number}"), "", &rules))
        .collect();
    let database = Database::built_in()
        .with_overlay("large.toml", &format!("format = 1\n{padding}"))
        .unwrap();
    for row in crate::support::dawn_rows().into_iter().step_by(20) {
        let adapter = adapter(row["adapter"].clone());
        let resolution = database.resolve(&adapter, &Default::default());
        assert_eq!(resolution.toggles(), gpu_toggles::resolve(&adapter));
    }
    let typo = database.toggle("spirv_polyfil_float_abs").unwrap_err();
    assert!(typo.to_string().contains("`spirv_polyfill_float_abs`?"));
}
