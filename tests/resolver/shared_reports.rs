//! Real reports against their labels, which are model-labelled.

use gpu_toggles::adapter::{
    DeviceId, DriverId, VendorId, Version, Vocabulary, VulkanProperties, read_report,
};
use serde_json::Value;

use crate::support::read_shared;

fn identify(text: &str) -> Vec<Value> {
    let found = read_report(text, Vocabulary::built_in()).unwrap();
    found
        .iter()
        .map(|it| serde_json::to_value(it.adapter.summary(Vocabulary::built_in())).unwrap())
        .collect()
}

fn padded(version: &Value) -> Option<Vec<u32>> {
    let mut fields = version
        .as_str()?
        .parse::<Version>()
        .unwrap()
        .fields()
        .to_vec();
    fields.resize(4, 0);
    Some(fields)
}

/// A key that a label lacks is arguable. Whether a version is a prerelease goes with that version.
fn assert_as_labelled(found: &Value, label: &Value) {
    for key in ["backend", "vendor_id", "driver_id"]
        .into_iter()
        .filter(|key| label.get(key).is_some())
    {
        assert_eq!(found[key], label[key], "{found}");
    }
    if let Some(version) = label.get("driver_version") {
        assert_eq!(padded(&found["driver_version"]), padded(version), "{found}");
        assert_eq!(found["prerelease"], label["prerelease"] == true, "{found}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn wgpu_reports() {
    let rows: Vec<Value> = read_shared("adapters/wgpu-reports.jsonl")
        .lines()
        .map(|it| serde_json::from_str(it).unwrap())
        .collect();
    assert!(rows.len() > 100);
    for row in rows {
        let found = identify(row["text"].as_str().unwrap());
        assert_eq!(found.len(), 1, "{row}");
        assert_as_labelled(&found[0], &row["expect"]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn vulkaninfo_summaries_and_their_raw_versions() {
    let expected: Value =
        serde_json::from_str(&read_shared("adapters/vulkaninfo/expected.json")).unwrap();
    for (file, entry) in expected.as_object().unwrap() {
        let (found, labels) = (
            identify(&read_shared(&format!("adapters/vulkaninfo/{file}"))),
            entry["gpus"].as_array().unwrap(),
        );
        assert_eq!(found.len(), labels.len(), "{file}");
        for (found, label) in found.iter().zip(labels) {
            assert_as_labelled(found, label);
            let [vendor, driver, raw] = ["vendor_id", "driver_id", "raw_driver_version"]
                .map(|key| label[key].as_u64().unwrap_or(0) as u32);
            let from_raw =
                VulkanProperties::new(VendorId(vendor), DeviceId(0), DriverId(driver), raw)
                    .identify(Vocabulary::built_in());
            if let (Some(version), true) = (padded(&label["driver_version"]), raw > 1) {
                assert_eq!(
                    padded(&from_raw.versions[0].version().to_string().into()),
                    Some(version),
                    "{file}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn full_vulkaninfo() {
    let found = identify(&read_shared("adapters/vulkaninfo-full-nvidia.txt"));
    assert_eq!(
        (found.len(), &found[0]["driver_version"]),
        (1, &"580.178.4".into())
    );
    assert_eq!(
        [
            &found[0]["facts"]["dynamic_rendering"],
            &found[0]["facts"]["storage_input_output16"]
        ],
        [true, false]
    );
}
