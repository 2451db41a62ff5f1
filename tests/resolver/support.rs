//! Short ways to write adapters and databases.

use gpu_toggles::adapter::{Description, Vocabulary};
use gpu_toggles::{Adapter, Database, Requests, ToggleInfo};
use serde_json::Value;

pub const BUILT_IN: &str = include_str!("../../toggles.toml");

pub fn adapter(json: Value) -> Adapter {
    adapter_in(json, Vocabulary::built_in())
}

pub fn adapter_in(json: Value, vocabulary: &Vocabulary) -> Adapter {
    serde_json::from_value::<Description>(json)
        .unwrap()
        .adapter(vocabulary)
        .unwrap()
}

/// A toggle's entry. Each rule is its keys, with `; ` between them.
pub fn toggle(name: &str, keys: &str, rules: &[impl AsRef<str>]) -> String {
    let head = format!(
        "[[toggle]]\nname = \"{name}\"\ndescription = \"A test.\"\nbug = \"https://example.com/1\"\n{keys}\n"
    );
    rules.iter().fold(head, |text, rule| {
        text + "[[toggle.rule]]\n" + &rule.as_ref().replace("; ", "\n") + "\n"
    })
}

/// A file with the one toggle `t`, whose first rule starts on line 7.
pub fn file(rules: &[impl AsRef<str>]) -> String {
    format!("format = 1\n{}", toggle("t", "", rules))
}

pub fn database(rules: &[impl AsRef<str>]) -> Database {
    Database::load("test.toml", &file(rules)).unwrap()
}

/// `on`, `off`, `forced on`, `assumed off` and so on.
pub fn state(database: &Database, name: &str, adapter: &Adapter, requests: &Requests) -> String {
    let decision = database.resolve(adapter, requests).decision(name).unwrap();
    let how = [(decision.forced, "forced "), (decision.assumed, "assumed ")];
    let how: String = how.iter().filter(|it| it.0).map(|it| it.1).collect();
    how + if decision.enabled { "on" } else { "off" }
}

pub fn names(toggles: Vec<&ToggleInfo>) -> Vec<String> {
    toggles
        .iter()
        .map(|toggle| toggle.name.to_string())
        .collect()
}

pub fn requests(enable: &[&str], disable: &[&str], database: &Database) -> Requests {
    let mut requests = Requests::default();
    requests
        .add_named(enable.iter().copied(), true, database)
        .unwrap();
    requests
        .add_named(disable.iter().copied(), false, database)
        .unwrap();
    requests
}

pub fn strings(list: &Value) -> Vec<&str> {
    list.as_array()
        .into_iter()
        .flatten()
        .map(|name| name.as_str().unwrap())
        .collect()
}

/// Dawn's recorded decisions.
pub fn dawn_rows() -> Vec<Value> {
    let lines = include_str!("../data/dawn-conformance.jsonl").lines();
    lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

pub fn row_requests(row: &Value) -> Requests {
    requests(
        &strings(&row["enable"]),
        &strings(&row["disable"]),
        Database::built_in(),
    )
}

pub fn read_shared(path: &str) -> String {
    std::fs::read_to_string(format!("{}/../shared/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
