//! Ranking adapters, and the sentence for the end user.

use gpu_toggles::{Database, Kind, Requests};
use serde_json::{Value, json};

use crate::support::{adapter, toggle};

#[test]
fn a_known_bad_adapter_loses_but_is_never_dropped() {
    let bad = toggle(
        "t",
        "kind = \"avoid_adapter\"\nsymptom = \"can crash at start-up\"",
        &[r#"driver = "anv"; version = "<21.3.6""#],
    );
    let database = Database::load("test.toml", &format!("format = 1\n{bad}")).unwrap();
    let old = json!({ "driver": "anv", "driver_version": "21.2.0", "name": "Intel(R) HD Graphics 620 (KBL GT2)" });
    let (unsure, software) = (
        json!({ "driver": "anv" }),
        json!({ "driver": "lavapipe", "device_type": "cpu" }),
    );
    let rank = |candidates: &[&Value]| {
        database.rank(
            candidates.iter().map(|&it| it.clone()),
            &Requests::default(),
            |it| adapter(it.clone()),
        )
    };

    let order: Vec<_> = rank(&[&old, &software, &unsure])
        .into_iter()
        .map(|it| it.adapter)
        .collect();
    assert_eq!(order, [unsure, software, old.clone()]);
    let only = rank(&[&old]).remove(0);
    assert!(only.is_known_bad());
    assert_eq!(
        only.advice[0].to_string(),
        "The Intel HD Graphics 620's driver can crash at start-up. Update to Mesa 21.3.6 or later."
    );
}

#[test]
fn all_built_in_advice_has_a_symptom() {
    let advice: Vec<_> = Database::built_in()
        .toggles()
        .filter(|it| it.kind < Kind::Workaround)
        .collect();
    assert!(!advice.is_empty());
    assert_eq!(advice.iter().find(|it| it.symptom.is_none()), None);
}
