//! Seeded properties of the resolver on the built-in database.

use fastrand::Rng;
use gpu_toggles::adapter::{Driver, Vocabulary};
use gpu_toggles::{Database, Kind, Requests, Toggle, Truth, resolve_with};
use serde_json::{Value, json};

use crate::support::{BUILT_IN, adapter, dawn_rows, names, row_requests};

/// A real combination of platform and version from one row, with its facts and device at random.
fn whole_adapter(rows: &[Value], rng: &mut Rng) -> Value {
    let mut adapter = rows[rng.usize(..rows.len())]["adapter"].clone();
    let vocabulary = Vocabulary::built_in();
    for fact in vocabulary.facts.iter() {
        let value = &mut adapter["facts"][&*fact.name];
        *value = match (fact.values, value.as_u64()) {
            (gpu_toggles::adapter::FactType::Flag, _) => rng.bool().into(),
            (_, Some(number)) => number.into(),
            (_, None) => rng.u32(..70).into(),
        };
    }
    let devices = vocabulary
        .architectures
        .iter()
        .filter(|it| adapter["vendor_id"] == it.vendor.0);
    let devices: Vec<_> = devices.flat_map(|it| it.devices.iter()).collect();
    if let Some((low, high)) = rng.choice(devices).filter(|_| rng.bool()) {
        adapter["device_id"] = rng.u32(low.0..=high.0).into();
    }
    adapter["device_type"] = rng.choice(["discrete", "integrated", "cpu"]).into();
    let names = [
        "Adreno (TM) 650",
        "Intel(R) Iris(R) Xe Graphics",
        "ANGLE (Mali-G78, OpenGL ES 3.2)",
        "GPU",
    ];
    adapter["name"] = rng.choice(names).into();
    adapter
}

fn with_holes(whole: &Value, rng: &mut Rng) -> Value {
    let (mut part, chance) = (whole.clone(), rng.f32());
    part["facts"]
        .as_object_mut()
        .unwrap()
        .retain(|_, _| rng.f32() > chance);
    part.as_object_mut()
        .unwrap()
        .retain(|_, _| rng.f32() > chance * chance);
    // A shorter version stands for more releases. NVIDIA's and Intel's need all of their fields.
    if let (Some((short, _)), 3 | 6) = (
        whole["driver_version"]
            .as_str()
            .and_then(|it| it.rsplit_once('.')),
        whole["driver_id"].as_u64().unwrap_or(0),
    ) && part.get("driver_version").is_some()
        && part.get("driver_id").is_some()
        && rng.bool()
    {
        part["driver_version"] = short.into();
    }
    part
}

fn random_requests(rng: &mut Rng) -> Requests {
    (0..rng.usize(..40)).fold(Requests::default(), |requests, _| {
        let toggle = Toggle::ALL[rng.usize(..Toggle::ALL.len())];
        if rng.bool() {
            requests.enable(toggle)
        } else {
            requests.disable(toggle)
        }
    })
}

#[test]
fn what_is_decided_holds_for_every_completion() {
    let (rows, mut rng) = (dawn_rows(), Rng::with_seed(1));
    let mut assumptions = 0;
    for _ in 0..10_000 {
        let (whole, requests) = (whole_adapter(&rows, &mut rng), random_requests(&mut rng));
        let part = with_holes(&whole, &mut rng);
        let [of_part, of_whole] =
            [&part, &whole].map(|it| resolve_with(&adapter(it.clone()), &requests));
        for &toggle in Toggle::ALL {
            if of_part.assumed().contains(toggle) {
                assumptions += 1;
                let is_harmless = toggle.info().kind == Kind::Workaround && !toggle.is_lossy();
                assert_eq!(
                    of_part.contains(toggle),
                    is_harmless,
                    "{toggle} by assumption: {part}"
                );
            } else {
                assert_eq!(
                    of_part.contains(toggle),
                    of_whole.contains(toggle),
                    "{toggle}: {part} of {whole}"
                );
                assert!(!of_part.forced().contains(toggle) || of_whole.forced().contains(toggle));
            }
        }
    }
    assert!(assumptions > 10_000);
}

/// Some of these have no row of their own in Dawn's data.
#[test]
fn a_driver_alone_decides_as_on_each_of_its_platforms() {
    let vocabulary = Vocabulary::built_in();
    for Driver { id, systems, .. } in &vocabulary.drivers[1..] {
        let alone = gpu_toggles::resolve(&adapter(json!({ "driver_id": id.0 })));
        for (os, vendor) in systems
            .iter()
            .flat_map(|os| vocabulary.vendors.iter().map(move |it| (os, it)))
        {
            let whole = adapter(
                json!({ "driver_id": id.0, "backend": "vulkan", "os": os, "vendor_id": vendor.id.0 }),
            );
            if whole.is_consistent(vocabulary) {
                let whole = gpu_toggles::resolve(&whole);
                let mut decided = Toggle::ALL
                    .iter()
                    .filter(|it| !alone.assumed().contains(**it));
                assert_eq!(
                    decided.find(|it| alone.contains(**it) != whole.contains(**it)),
                    None
                );
            }
        }
    }
}

/// The built-in file with its toggles, and each one's rules, in another order.
fn shuffled(rng: &mut Rng) -> String {
    let (vocabulary, rest) = BUILT_IN.split_once("\n[[toggle]]\n").unwrap();
    let (toggles, removed) = rest.split_at(rest.find("\n[[removed]]\n").unwrap());
    let toggles = toggles.split("\n[[toggle]]\n").map(|toggle| {
        let mut parts: Vec<&str> = toggle.split("\n[[toggle.rule]]\n").collect();
        rng.shuffle(&mut parts[1..]);
        format!("\n[[toggle]]\n{}", parts.join("\n[[toggle.rule]]\n"))
    });
    let mut toggles: Vec<String> = toggles.collect();
    rng.shuffle(&mut toggles);
    [vocabulary, &toggles.concat(), removed].concat()
}

#[test]
fn the_order_of_the_file_changes_nothing() {
    let (rows, mut rng) = (dawn_rows(), Rng::with_seed(2));
    for _ in 0..5 {
        let text = shuffled(&mut rng);
        assert_ne!(text, BUILT_IN);
        let database = Database::load("shuffled.toml", &text).unwrap();
        for _ in 0..300 {
            let adapter = adapter(with_holes(&whole_adapter(&rows, &mut rng), &mut rng));
            let requests = random_requests(&mut rng);
            assert_eq!(
                database.resolve(&adapter, &requests).toggles(),
                resolve_with(&adapter, &requests)
            );
        }
        assert_eq!(
            gpu_toggles::audit::diff(Database::built_in(), &database).unwrap(),
            []
        );
    }
}

#[test]
fn the_built_in_tables_are_the_file_as_loaded_at_run_time() {
    let loaded = Database::load("toggles.toml", BUILT_IN).unwrap();
    assert!(loaded == *Database::built_in());
    for row in dawn_rows() {
        let (adapter, requests) = (adapter(row["adapter"].clone()), row_requests(&row));
        let (resolution, toggles) = (
            loaded.resolve(&adapter, &requests),
            resolve_with(&adapter, &requests),
        );
        assert_eq!(
            names(resolution.enabled()),
            toggles
                .enabled()
                .iter()
                .map(Toggle::name)
                .collect::<Vec<_>>()
        );
        assert_eq!(resolution.fingerprint(), toggles.fingerprint());
    }
}

/// The sets come through the index, and the reasons rule by rule.
#[test]
fn the_reasons_agree_with_the_sets() {
    let (rows, mut rng) = (dawn_rows(), Rng::with_seed(3));
    for _ in 0..150 {
        let adapter = adapter(with_holes(&whole_adapter(&rows, &mut rng), &mut rng));
        for decision in Database::built_in()
            .resolve(&adapter, &Requests::default())
            .decisions()
        {
            let rule = decision.rule();
            if decision.assumed {
                assert!(
                    rule.unwrap().holds == Truth::Unknown && !decision.hangs_on.is_empty(),
                    "{decision:?}"
                );
            } else {
                assert_eq!(
                    decision.enabled,
                    rule.is_some_and(|it| it.rule.effect.is_on()),
                    "{decision:?}"
                );
            }
        }
    }
}
