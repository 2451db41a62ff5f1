//! `diff`'s wording, the inventory, what can be deleted, and reach.

use gpu_toggles::adapter::Vocabulary;
use gpu_toggles::audit::{Floor, Tally, deletable, diff, inventory};
use gpu_toggles::{Database, Requests};
use serde_json::json;

use crate::support::{adapter, database, file, toggle};

fn changes(old: &Database, new: &Database) -> Vec<String> {
    let diffs = diff(old, new).unwrap();
    let regions = diffs
        .iter()
        .flat_map(|it| &it.regions)
        .map(|it| format!("{:?}: {}", it.change, it.adapters));
    diffs
        .iter()
        .flat_map(|it| it.notes.clone())
        .chain(regions)
        .collect()
}

#[test]
fn an_edit_reads_as_kinds_of_adapter() {
    let edit = |old: &str, new: &str| changes(&database(&[old]), &database(&[new]));
    assert_eq!(
        edit(
            r#"driver = "radv"; version = "<25.3""#,
            r#"driver = "radv"; version = ">=22, <=25.3""#
        ),
        [
            "Gains: Vulkan, RADV, Mesa 25.3",
            "Loses: Vulkan, RADV, Mesa before 22"
        ]
    );
    assert_eq!(
        edit(
            r#"architecture = "gen9""#,
            r#"architecture = ["gen9", "gen11"]"#
        ),
        ["Gains: Intel, Gen11"]
    );
    assert_eq!(edit(r#"vendor = "amd""#, ""), ["Gains: any vendor but AMD"]);
    assert_eq!(
        edit(
            "facts = { shader_model = \"<66\" }",
            "facts = { shader_model = \"<64\" }"
        ),
        ["Loses: shader_model 64 to 65"]
    );
    let split = database(&[
        r#"driver = "radv"; version = "<24""#,
        r#"driver = "radv"; version = ">=24""#,
    ]);
    assert_eq!(
        changes(&database(&[r#"driver = "radv"; vendor = "amd""#]), &split),
        [""; 0]
    );
}

#[test]
fn an_edit_to_the_vocabulary_or_a_name_shows_too() {
    let load = |text: String| Database::load("test.toml", &text).unwrap();
    let family = |devices| {
        file(&["architecture = \"new\""])
            + &format!("[[architecture]]\nname = \"new\"\nvendor = \"intel\"\ndevice = {devices}\n")
    };
    assert_eq!(
        changes(&load(family("[0x7701]")), &load(family("[0x7701, 0x7705]"))),
        ["Gains: Intel, device 0x7705"]
    );
    let renamed = load(format!(
        "format = 1\n{}",
        toggle("u", "aliases = [\"t\"]", &[""])
    ));
    assert_eq!(
        changes(&database(&[""]), &renamed),
        [
            "name was \"t\", and is \"u\"",
            "aliases was \"none\", and is \"t\""
        ]
    );
}

#[test]
fn the_inventory_sorts_by_fix_and_review() {
    let text = [
        "format = 1\n".to_owned(),
        toggle(
            "fixed",
            "reviewed = 2026-06-02",
            &[r#"driver = "radv"; version = "<25.3""#],
        ),
        toggle(
            "open",
            "reviewed = 2026-05-31",
            &[r#"driver = "radv"; version = ">=25.3""#],
        ),
        toggle("switch", "kind = \"debugging\"", &[""]),
        toggle(
            "unreviewed",
            "",
            &[r#"os = "macos"; unless = { os_version = ">=14" }"#],
        ),
    ];
    let database = Database::load("test.toml", &text.concat()).unwrap();
    let inventory = inventory(&database, "2027-06-01".parse().unwrap());
    let lists = [&inventory.fixed, &inventory.unfixed, &inventory.stale]
        .map(|list| list.iter().map(|it| it.name).collect::<Vec<_>>());
    assert_eq!(
        lists,
        [
            vec!["fixed", "unreviewed"],
            vec!["open"],
            vec!["open", "unreviewed"]
        ]
    );
    assert_eq!(inventory.fixed[1].fixed_in[0].to_string(), "macOS 14");
}

#[test]
fn a_workaround_can_go_once_all_of_its_rules_can() {
    let database = database(&[
        r#"driver = "radv"; version = "<24""#,
        r#"vendor = "nvidia"; version = "<550""#,
    ]);
    let with = |floors: &[&str]| {
        let floors: Vec<_> = floors
            .iter()
            .map(|it| Floor::parse(it, Vocabulary::built_in()).unwrap())
            .collect();
        deletable(&database, &floors)
            .unwrap()
            .first()
            .map(|it| (it.whole, it.rules.len()))
    };
    assert_eq!(with(&["mesa=23.3"]), None);
    assert_eq!(with(&["anv=24"]), None);
    assert_eq!(with(&["Mesa 24"]), Some((false, 1)));
    assert_eq!(
        with(&["radv>=24.1", "nvidia=31.0.15.5000"]),
        Some((true, 2))
    );
    assert!(
        Floor::parse("messa=24", Vocabulary::built_in())
            .unwrap_err()
            .to_string()
            .contains("`mesa`")
    );
}

#[test]
fn reach_counts_users_and_assumptions() {
    let database = database(&[r#"driver = "radv"; version = "<25.3""#]);
    let mut tally = Tally::new(&database);
    for (version, times) in [(json!("25.2"), 2), (json!(null), 1), (json!("26.0"), 5)] {
        tally.add(
            &adapter(json!({ "driver": "radv", "driver_version": version })),
            &Requests::default(),
            times,
        );
    }
    assert_eq!(
        (
            tally.total(),
            tally.reach()[0].share,
            tally.reach()[0].assumed_share
        ),
        (8, 0.375, 0.125)
    );
}
