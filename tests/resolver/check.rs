//! Each kind of finding, with an example that fails and a near miss that passes.

use gpu_toggles::audit::{check, json_schema};
use gpu_toggles::database::Code;
use gpu_toggles::{Database, Named};

use crate::support::{BUILT_IN, file, toggle};

fn findings(text: &str) -> Vec<(Code, usize)> {
    check("test.toml", text, None)
        .list()
        .iter()
        .map(|it| (it.code, it.line))
        .collect()
}

#[test]
fn each_kind_has_an_example_and_a_near_miss() {
    use Code::*;
    let one = |rule: &str| file(&[rule]);
    let radv = |range: &str| format!("driver = \"radv\"; version = \"{range}\"");
    let plain = one("");
    let pairs_of_facts = |count: usize| {
        let facts: String = (0..count * 2)
            .map(|it| format!("[[fact]]\nname = \"f{it}\"\ndescription = \"A test.\"\n"))
            .collect();
        let exceptions: Vec<_> = (0..count)
            .map(|it| {
                format!(
                    "{{ facts = {{ f{} = true, f{} = true }} }}",
                    it * 2,
                    it * 2 + 1
                )
            })
            .collect();
        one(&format!(
            "unless = [{}, {{ os = \"linux\" }}, {{ os = [\"windows\", \"macos\", \"ios\", \"android\", \"chromeos\", \"other\"] }}]",
            exceptions.join(", ")
        )) + &facts
    };
    let cases = [
        (Syntax, 8, one("vendor = amd"), one("vendor = \"amd\"")),
        (
            TooLarge,
            8,
            one(&format!("os = [{}]", "\"ios\",".repeat(1001))),
            one(&format!("os = [{}]", "\"ios\",".repeat(1000))),
        ),
        (Format, 1, plain.replace("= 1", "= 2"), plain.clone()),
        (
            UnknownKey,
            8,
            one("drivers = \"radv\""),
            one("driver = [\"radv\"]"),
        ),
        (
            UnknownKey,
            8,
            one("unless = { os = \"ios\", force = true }"),
            one("unless = { os = \"ios\" }; force = true"),
        ),
        (
            UnknownName,
            8,
            one("vendor = \"amdd\""),
            one("vendor = \"AMD\""),
        ),
        (
            UnknownName,
            8,
            one("facts = { render_pass = true }"),
            one("facts = { render_passes = true }"),
        ),
        (
            MissingKey,
            2,
            plain.replace("description", "# description"),
            plain.replace("stage", "# stage"),
        ),
        (
            BadValue,
            8,
            one("facts = { shader_model = true }"),
            one("facts = { shader_model = \"<66\" }"),
        ),
        (BadValue, 9, one(&radv(">=21 <23")), one(&radv(">=21, <23"))),
        (
            Duplicate,
            10,
            plain.clone() + &toggle("t", "", &[""; 0]),
            plain.clone() + &toggle("u", "", &[""; 0]),
        ),
        (
            Duplicate,
            9,
            one("os = \"ios\"; os = \"macos\""),
            one("os = [\"ios\", \"macos\"]"),
        ),
        (
            VersionAsNumber,
            9,
            one("driver = \"radv\"; version = 23.10"),
            one(&radv("23.10")),
        ),
        (
            NoContext,
            8,
            one("version = \"<25\""),
            one("version = \"<25\"; vendor = \"samsung\""),
        ),
        (
            NoContext,
            8,
            one("os_version = \"<13\""),
            one("os_version = \"<13\"; os = \"macos\""),
        ),
        (
            NoContext,
            8,
            one("device = 0x1234"),
            one("device = 0x1234; driver = \"anv\""),
        ),
        (MissingLink, 3, plain.replace("bug", "# bug"), plain.clone()),
        (
            MissingLink,
            5,
            plain.replace("https", "javascript"),
            plain.replace("https", "http"),
        ),
        (
            NeverMatches,
            7,
            one(&radv(">=25.3, <25.3")),
            one(&radv(">25.2, <25.3")),
        ),
        (
            NeverMatches,
            7,
            one("driver = \"radv\"; vendor = \"nvidia\""),
            one("driver = \"venus\"; vendor = \"nvidia\""),
        ),
        (
            NeverMatches,
            7,
            one("driver = \"radv\"; backend = \"metal\""),
            one("driver = \"radv\"; backend = [\"metal\", \"vulkan\"]"),
        ),
        (
            NeverMatches,
            7,
            one(&(radv("<25") + "; backend = \"metal\"")),
            one(&(radv("<25") + "; os = \"linux\"")),
        ),
        (
            NeverMatches,
            7,
            one("driver = \"radv\"; unless = { vendor = \"amd\" }"),
            one("vendor = \"amd\"; unless = { driver = \"radv\" }"),
        ),
        (
            NeverMatches,
            7,
            one("name = \"Mali-G7\"; unless = { name = \"Mali\" }"),
            one("name = \"Mali\"; unless = { name = \"Mali-G7\" }"),
        ),
        (
            Redundant,
            13,
            file(&[radv("<23"), radv(">=23, <25"), radv(">=22, <24")]),
            file(&[radv("<23"), radv(">=23.1, <25"), radv(">=22, <24")]),
        ),
        (
            Redundant,
            9,
            file(&["vendor = \"amd\""; 2]),
            file(&[
                "vendor = \"amd\"",
                "vendor = \"amd\"; os = \"linux\"; force = true",
            ]),
        ),
        (
            Conflict,
            9,
            file(&["vendor = \"amd\"", "os = \"linux\"; set = \"off\""]),
            file(&[
                "vendor = \"amd\"",
                "os = \"linux\"; set = \"off\"; force = true",
            ]),
        ),
        (TooComplex, 7, pairs_of_facts(40), plain.clone()),
    ];
    for (code, line, failing, near_miss) in &cases {
        assert_eq!(findings(failing), [(*code, *line)], "{failing}");
        assert_eq!(findings(near_miss), [], "{near_miss}");
    }
    assert_eq!(findings(&pairs_of_facts(3)), [(NeverMatches, 7)]);
    assert_eq!(
        Code::ALL
            .iter()
            .find(|code| cases.iter().all(|case| case.0 != **code)),
        None
    );
}

#[test]
fn all_findings_come_at_once_and_name_their_cause() {
    let rules = [
        "colour = 1",
        "driver = \"radv\"; vendor = \"nvidia\"; os = \"linux\"",
        "vendor = \"amd\"",
        "driver = \"radv\"; version = \"<24\"; set = \"off\"",
    ];
    let text = file(&rules).replace("bug", "# bug");
    let findings = check("test.toml", &text, None);
    let messages: Vec<_> = findings
        .list()
        .iter()
        .map(|it| it.message.as_str())
        .collect();
    assert_eq!(
        messages,
        [
            "`t` has no bug link",
            "unknown key `colour`",
            "no adapter can match this rule: NVIDIA and RADV never go together",
            "this rule says off and the one on line 13 says on, and both match: AMD, RADV, Mesa 23.0.0, Vulkan, unknown OS",
        ]
    );
}

#[test]
fn an_overlay_may_contradict_the_built_in_rules_but_need_not_repeat_them() {
    let rule = |keys| {
        format!(
            "format = 1\n[[toggle]]\nname = \"spirv_polyfill_float_abs\"\n[[toggle.rule]]\ndriver = \"radv\"\nversion = \"<25\"\n{keys}"
        )
    };
    let codes = |keys| {
        check("fix.toml", &rule(keys), Some(Database::built_in()))
            .list()
            .iter()
            .map(|it| it.code)
            .collect::<Vec<_>>()
    };
    assert_eq!(codes("set = \"off\""), []);
    assert_eq!(codes(""), [Code::Redundant]);
}

#[test]
fn the_built_in_database_is_clean_and_its_schema_is_current() {
    assert_eq!(check("toggles.toml", BUILT_IN, None).to_string(), "");
    assert!(
        json_schema() == include_str!("../../toggles.schema.json"),
        "run `toggles schema > toggles.schema.json`"
    );
}
