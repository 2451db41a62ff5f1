//! A [`Description`] from the JSON that `resolve --batch` reads and `identify --json` writes.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};

use super::Description;

/// A string, a whole number or a flag, as text. `null` and the empty string are unknown.
#[derive(Default)]
struct Word<const IS_VERSION: bool = false>(Option<String>);

impl<'de, const IS_VERSION: bool> Deserialize<'de> for Word<IS_VERSION> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<const IS_VERSION: bool> Visitor<'_> for Word<IS_VERSION> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text in quotes, a whole number, true or false")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Self, E> {
        Ok(Self(Some(flag.to_string())))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self, E> {
        Ok(Self(Some(number.to_string())))
    }

    /// A table with gaps turns its IDs into `4098.0`. A version must be text, or 23.10 is 23.1.
    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self, E> {
        match number.fract() == 0.0 && number >= 0.0 && !IS_VERSION {
            true => self.visit_u64(number as u64),
            false => Err(E::invalid_type(de::Unexpected::Float(number), &self)),
        }
    }

    fn visit_str<E>(self, text: &str) -> Result<Self, E> {
        Ok(Self((!text.is_empty()).then(|| text.to_owned())))
    }
}

/// An object's known values, in their order.
#[derive(Default)]
struct Pairs(Vec<(String, String)>);

impl<'de> Deserialize<'de> for Pairs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Pairs {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, Word(value))) = map.next_entry::<String, Word>()? {
            self.0.extend(value.map(|value| (key, value)));
        }
        Ok(self)
    }
}

#[derive(Default, serde::Deserialize)]
#[serde(default, expecting = "an adapter object")]
struct Record {
    backend: Word,
    backends: Vec<String>,
    os: Word,
    os_version: Word<true>,
    vendor_id: Word,
    vendor: Word,
    device_id: Word,
    device: Word,
    architecture: Word,
    device_type: Word,
    driver_id: Word,
    driver: Word,
    driver_version: Word<true>,
    prerelease: Option<bool>,
    versions: Pairs,
    name: Option<String>,
    facts: Pairs,
}

impl<'de> Deserialize<'de> for Description {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let record = Record::deserialize(deserializer)?;
        let marked = |version: String| match record.prerelease {
            Some(true) if !version.contains('-') => version + "-devel",
            _ => version,
        };
        Ok(Self {
            backend: match record.backends.is_empty() {
                true => record.backend.0.into_iter().collect(),
                false => record.backends,
            },
            os: record.os.0,
            os_version: record.os_version.0,
            vendor: record.vendor_id.0.or(record.vendor.0),
            device: record.device_id.0.or(record.device.0),
            architecture: record.architecture.0,
            device_type: record.device_type.0,
            driver: record.driver_id.0.or(record.driver.0),
            version: record.driver_version.0.map(marked),
            versions: record.versions.0,
            name: record.name,
            facts: record.facts.0,
        })
    }
}
