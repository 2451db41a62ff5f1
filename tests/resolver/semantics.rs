//! What rules, requests and unknown facts make of a toggle.

use gpu_toggles::{Database, NameError, Requests, Stage, Toggle, Toggles, resolve, resolve_with};
use serde_json::{Value, json};

use crate::support::{adapter, database, requests, state, toggle};

#[track_caller]
fn check(rules: &[&str], cases: &[(Value, &str)]) {
    let database = database(rules);
    for (json, wanted) in cases {
        assert_eq!(
            state(&database, "t", &adapter(json.clone()), &Requests::default()),
            *wanted,
            "{json}"
        );
    }
}

#[test]
fn short_versions_and_prereleases() {
    let radv = |version| json!({ "driver": "radv", "driver_version": version });
    check(
        &[r#"driver = "radv"; version = ">=21.2, <23.1.3""#],
        &[
            (radv("21.1.9"), "off"),
            (radv("21.2.0-rc1"), "off"),
            (radv("21.2"), "on"),
            (radv("23.1"), "assumed on"),
            (radv("23.1.3-devel"), "on"),
            (radv("23.1.3-arch1.1"), "off"),
            (radv("23"), "assumed on"),
            (radv("23.10"), "off"),
            (json!({ "driver": "radv" }), "assumed on"),
            (
                json!({ "vendor": "amd", "driver_version": "22.3" }),
                "assumed on",
            ),
            (json!({ "vendor": "amd", "driver_version": "24.3" }), "off"),
        ],
    );
    check(
        &[r#"driver = "radv"; version = "<=23.1""#],
        &[(radv("23.1.9"), "on"), (radv("23.2.0-devel"), "off")],
    );
}

#[test]
fn a_version_is_compared_only_in_its_own_numbering() {
    let on = |vendor, backend, version| json!({ "vendor": vendor, "backend": backend, "driver_version": version });
    check(
        &[r#"vendor = "nvidia"; version = "<536.23""#],
        &[
            (on("nvidia", "dx12", "31.0.15.3622"), "on"),
            (on("nvidia", "dx12", "31.0.15.3623"), "off"),
            (on("nvidia", "dx12", "30.0.14.9999"), "on"),
            (on("nvidia", "vulkan", "535.98"), "on"),
            (json!({ "driver": "nvk", "driver_version": "24.1" }), "off"),
        ],
    );
    check(
        &[r#"vendor = "intel"; version = "<31.0.101.2114""#],
        &[
            (on("intel", "dx12", "32.0.101.2113"), "on"),
            (on("intel", "dx12", "27.20.101.2114"), "off"),
            (on("intel", "vulkan", "100.9999"), "on"),
        ],
    );
    check(
        &[r#"vendor = "amd"; backend = "dx12"; version = "<32.0.13031.8021""#],
        &[
            (on("amd", "dx12", "31.0.22011.4008"), "on"),
            (on("amd", "dx12", "24.9.1"), "assumed on"),
            (on("amd", "dx12", "0.0.0.0"), "assumed on"),
        ],
    );
    let mali = |version| json!({ "driver": "mali", "driver_version": version });
    check(
        &[r#"driver = "mali"; version = "<r46""#],
        &[
            (mali("r32p1"), "on"),
            (mali("46.0.0"), "off"),
            (mali("g24p0"), "off"),
        ],
    );
}

#[test]
fn what_can_be_inferred_is() {
    check(
        &[r#"vendor = "amd"; backend = "vulkan"; unless = { os = ["windows", "macos"] }"#],
        &[
            (json!({ "driver": "radv" }), "on"),
            (json!({ "driver": "amd" }), "assumed on"),
            (json!({ "name": "AMD Radeon (RADV)" }), "assumed on"),
        ],
    );
    check(
        &[r#"os = "windows""#],
        &[
            (json!({ "backend": "dx12" }), "on"),
            (json!({ "backend": "metal" }), "off"),
        ],
    );
    check(
        &[r#"architecture = "gen9""#],
        &[
            (json!({ "vendor": "intel", "device_id": "0x3E9B" }), "on"),
            (json!({ "vendor": "intel", "device_id": 0 }), "off"),
            (json!({ "vendor": "intel" }), "assumed on"),
            (json!({ "vendor": "amd" }), "off"),
            (json!({ "architecture": "gen11" }), "off"),
        ],
    );
    check(
        &[""],
        &[(json!({}), "on"), (json!({ "backend": "webgpu" }), "off")],
    );
    check(
        &[r#"vendor = "amd"; unconfirmed = true"#],
        &[(json!({ "vendor": "amd" }), "off"), (json!({}), "off")],
    );
}

#[test]
fn a_request_beats_a_default_and_a_force_beats_both() {
    let database = database(&[
        r#"vendor = "amd""#,
        r#"os = "android"; set = "off"; force = true"#,
    ]);
    let ask = |vendor, os, enable: &[&str], disable: &[&str]| {
        state(
            &database,
            "t",
            &adapter(json!({ "vendor": vendor, "os": os })),
            &requests(enable, disable, &database),
        )
    };
    assert_eq!(ask("amd", "linux", &[], &["t"]), "off");
    assert_eq!(ask("arm", "linux", &["t"], &[]), "on");
    assert_eq!(ask("amd", "linux", &["t"], &["t"]), "off");
    assert_eq!(ask("amd", "android", &["t"], &[]), "forced off");
}

#[test]
fn only_a_harmless_workaround_is_on_by_assumption() {
    for (keys, wanted) in [
        ("", "assumed on"),
        ("lossy = true", "assumed off"),
        ("kind = \"capability\"", "assumed off"),
        ("kind = \"debugging\"", "assumed off"),
        ("kind = \"unsafe\"", "assumed off"),
        ("kind = \"avoid_adapter\"", "assumed off"),
    ] {
        let text = format!("format = 1\n{}", toggle("t", keys, &["vendor = \"amd\""]));
        let database = Database::load("test.toml", &text).unwrap();
        assert_eq!(
            state(&database, "t", &Default::default(), &Requests::default()),
            wanted,
            "{keys}"
        );
    }
}

#[test]
fn later_stages_inherit_earlier_ones() {
    let dx12 = adapter(
        json!({ "backend": "dx12", "vendor": "intel", "facts": { "dxc_available": true, "shader_model": 66 } }),
    );
    assert!(!resolve(&dx12).contains(Toggle::D3d12PolyfillReflectVec2F32));
    let instance = Requests::default()
        .disable(Toggle::UseDxc)
        .enable(Toggle::AllowUnsafeApis);
    let toggles = resolve_with(&dx12, &Requests::default().inherit(&instance));
    assert!(toggles.contains(Toggle::D3d12PolyfillReflectVec2F32));
    assert_eq!(
        toggles
            .up_to(Stage::Instance)
            .enabled()
            .iter()
            .collect::<Vec<_>>(),
        [Toggle::AllowUnsafeApis]
    );
    assert!(
        resolve_with(
            &dx12,
            &Requests::default()
                .enable(Toggle::UseDxc)
                .inherit(&instance)
        )
        .contains(Toggle::UseDxc)
    );
}

#[test]
fn the_fix_is_where_adjoining_ranges_end() {
    let database = database(&[
        r#"driver = "radv"; version = "<24""#,
        r#"driver = "radv"; version = ">=24, <24.2.3""#,
        r#"driver = "anv"; version = "<24.1""#,
    ]);
    let fix = |driver, version| {
        let adapter = adapter(json!({ "driver": driver, "driver_version": version }));
        database
            .resolve(&adapter, &Requests::default())
            .decision("t")
            .unwrap()
            .fixed_in
            .map(|it| it.to_string())
    };
    assert_eq!(fix("radv", "23.0").as_deref(), Some("Mesa 24.2.3"));
    assert_eq!(fix("anv", "23.0").as_deref(), Some("Mesa 24.1"));
    assert_eq!(fix("radv", "25.0"), None);
}

#[test]
fn names_are_forgiving_and_mistakes_are_explained() {
    assert_eq!(
        " Vulkan-Scalarize-Clamp-Builtin".parse(),
        Ok(Toggle::ScalarizeMaxMinClamp)
    );
    let message = |name: &str| name.parse::<Toggle>().unwrap_err().to_string();
    assert!(
        message("scalarise_max_min_clamp").ends_with("did you mean `scalarize_max_min_clamp`?")
    );
    assert!(message("float_negation").contains("spirv_polyfill_float_negation"));
    assert!(message("disallow_unsafe_apis").contains("See allow_unsafe_apis"));
    assert!(matches!(
        "use_tint_ir".parse::<Toggle>(),
        Err(NameError::Removed { .. })
    ));
}

#[test]
fn the_fingerprint_follows_what_shaders_would_get() {
    let qualcomm = adapter(json!({ "driver": "adreno" }));
    let lossy = Toggle::VulkanSampleCompare2dWorkaround;
    let (plain, asked) = (
        resolve(&qualcomm),
        resolve_with(&qualcomm, &Requests::default().enable(lossy)),
    );
    assert_eq!(plain.enabled(), asked.enabled());
    assert_ne!(plain.fingerprint(), asked.fingerprint());
    let same = Requests::default().enable(Toggle::ScalarizeMaxMinClamp);
    assert_eq!(
        plain.fingerprint(),
        resolve_with(&qualcomm, &same).fingerprint()
    );
    assert_ne!(plain.fingerprint(), Toggles::default().fingerprint());
}

#[test]
fn the_strongest_rule_wins_among_hundreds_for_one_toggle() {
    let effects = ["set = \"on\"", "set = \"off\"", "force = true"];
    let rule = |number: usize| {
        let devices = format!("[{}, {}]", 1 + number % 70, 100 + number / 70);
        format!(
            "vendor = \"amd\"; device = {devices}; {}",
            effects[number / 70]
        )
    };
    let rules: Vec<_> = (0..70 * 3)
        .filter(|number| number / 70 <= number % 70 % 3)
        .map(rule)
        .collect();
    let database = database(&rules);
    for device in 1..=70 {
        let adapter = adapter(json!({ "vendor": "amd", "device_id": device }));
        let wanted = ["on", "off", "forced on"][(device - 1) % 3];
        assert_eq!(
            state(&database, "t", &adapter, &Default::default()),
            wanted,
            "{device}"
        );
    }
}
