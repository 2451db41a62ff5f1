//! The built-in database against Dawn's recorded decisions.

use std::collections::BTreeSet;

use gpu_toggles::{Database, NameError, Named, ToggleSet, resolve, resolve_with};
use serde_json::Value;

use crate::support::{adapter, dawn_rows, read_shared, row_requests, strings};

fn assert_conforms(rows: &[Value], dawns: &BTreeSet<&str>) {
    assert_eq!(rows.len(), 1200);
    let among = |set: ToggleSet| {
        set.iter()
            .map(|it| it.name())
            .filter(|it| dawns.contains(it))
            .collect::<Vec<_>>()
    };
    for row in rows {
        let toggles = resolve_with(&adapter(row["adapter"].clone()), &row_requests(row));
        let wanted = |intended, recorded| strings(row.get(intended).unwrap_or(&row[recorded]));
        assert_eq!(
            among(toggles.enabled()),
            wanted("intended", "enabled"),
            "{}",
            row["adapter"]
        );
        assert_eq!(
            among(toggles.forced()),
            wanted("intended_forced", "forced"),
            "{}",
            row["adapter"]
        );
        assert_eq!(among(toggles.assumed()), [""; 0], "{}", row["adapter"]);
    }
}

#[test]
fn every_row_gives_dawns_sets() {
    let rows = dawn_rows();
    let keys = ["enabled", "forced", "intended", "enable", "disable"];
    assert_conforms(
        &rows,
        &rows
            .iter()
            .flat_map(|row| keys.map(|key| strings(&row[key])))
            .flatten()
            .collect(),
    );
}

#[test]
fn resolving_allocates_nothing() {
    let adapters: Vec<_> = dawn_rows()
        .into_iter()
        .map(|row| adapter(row["adapter"].clone()))
        .collect();
    let counts = allocation_counter::measure(|| {
        for adapter in adapters.iter().chain([&Default::default()]) {
            std::hint::black_box(resolve(adapter));
        }
    });
    assert_eq!(counts.count_total, 0);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_catalogue_is_all_there_and_conforms() {
    let catalogue: Value = serde_json::from_str(&read_shared("dawn/catalog.json")).unwrap();
    let entries = catalogue["toggles"].as_array().unwrap();
    assert_eq!(entries.len(), 173);
    for entry in entries {
        let toggle = Database::built_in()
            .toggle(entry["name"].as_str().unwrap())
            .unwrap();
        assert_eq!(
            (&*toggle.name, toggle.stage.name()),
            (
                entry["name"].as_str().unwrap(),
                entry["stage"].as_str().unwrap()
            )
        );
    }
    assert_conforms(
        &dawn_rows(),
        &entries
            .iter()
            .map(|entry| entry["name"].as_str().unwrap())
            .collect(),
    );
}

#[test]
#[ignore = "needs ../shared"]
fn shared_history_gives_aliases_and_removed_names() {
    let history: Value = serde_json::from_str(&read_shared("dawn/history.json")).unwrap();
    let find = |name: &Value| Database::built_in().toggle(name.as_str().unwrap());
    for renamed in history["renamed"].as_array().unwrap() {
        assert_eq!(
            find(&renamed["old"]).unwrap().name,
            renamed["current"].as_str().unwrap()
        );
    }
    for name in history["removed"]
        .as_array()
        .unwrap()
        .iter()
        .map(|removed| &removed["name"])
    {
        let is_removed = matches!(find(name), Err(NameError::Removed { .. }));
        assert_eq!(is_removed, name != "subgroup_shuffle_clamped", "{name}");
    }
}
