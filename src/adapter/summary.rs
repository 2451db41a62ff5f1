//! An adapter as it was understood, inferences included, for people and for JSON.

use std::collections::BTreeMap;
use std::fmt;

use super::identify::model_of;
use super::{
    Adapter, Backend, DeviceId, DeviceType, DriverId, FactType, Known, Numbering, Os, VendorId,
    Vocabulary,
};
use crate::named::Named;
use crate::text::{joined, one_line};

/// An adapter with its inferences drawn and its IDs named. It displays as one line.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Summary {
    /// The back end as wgpu names it, so `Gl` for OpenGL ES too.
    pub backend: Option<Backend>,
    /// The back ends that it may be used through.
    pub backends: Vec<Backend>,
    /// The name that the driver reports.
    pub name: Option<String>,
    /// The GPU's model: the name without trademarks, wrappers and driver details.
    pub model: Option<String>,
    /// The vendor's name in rules.
    pub vendor: Option<String>,
    /// The vendor's ID.
    pub vendor_id: Option<VendorId>,
    /// The device ID.
    pub device_id: Option<DeviceId>,
    /// How the GPU is attached.
    pub device_type: Option<DeviceType>,
    /// The architecture's name in rules.
    pub architecture: Option<String>,
    /// The Vulkan driver's name in rules.
    pub driver: Option<String>,
    /// The `VkDriverId`.
    pub driver_id: Option<DriverId>,
    /// The driver's version as stated, without any suffix.
    pub driver_version: Option<String>,
    /// Whether that version is a development build or a release candidate.
    pub prerelease: bool,
    /// The numbering of that version.
    pub numbering: Option<Numbering>,
    /// The driver's version in every numbering in which it is known.
    pub versions: BTreeMap<Numbering, String>,
    /// The operating system.
    pub os: Option<Os>,
    /// The operating system's version.
    pub os_version: Option<String>,
    /// The known facts.
    pub facts: BTreeMap<String, FactValue>,
    #[cfg_attr(feature = "serde", serde(skip))]
    line: String,
}

/// A fact's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(untagged))]
pub enum FactValue {
    /// A flag's.
    Flag(bool),
    /// A number's.
    Number(u32),
}

impl fmt::Display for FactValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
        }
    }
}

impl Adapter {
    /// This adapter as it is understood.
    pub fn summary(&self, vocabulary: &Vocabulary) -> Summary {
        let known = Known::infer(self, vocabulary);
        let backends = known.platforms.backends;
        let driver = known.driver().filter(|driver| driver.id != DriverId::NONE);
        let is_vulkan = backends.contains(Backend::Vulkan);
        // The shader compiler's version is not the driver's.
        let stated = self
            .versions
            .iter()
            .find(|it| it.numbering() != Some(Numbering::AdrenoCompiler));
        let numbered = self
            .versions
            .iter()
            .filter_map(|it| Some((it.numbering()?, it.version().to_string())));
        let facts = self.facts.iter().filter_map(|(id, value)| {
            let fact = vocabulary.facts.get(id.0 as usize)?;
            let is_flag = fact.values == FactType::Flag;
            Some((
                fact.name.to_string(),
                if is_flag {
                    FactValue::Flag(value != 0)
                } else {
                    FactValue::Number(value)
                },
            ))
        });
        let name = self.name.as_deref().map(one_line);
        let mut summary = Summary {
            backend: if backends.is_within(Backend::ANY_GL) {
                Some(Backend::Gl)
            } else {
                backends.only()
            },
            backends: backends.iter().collect(),
            model: name.as_deref().and_then(model_of),
            name,
            vendor: known.vendor().map(|vendor| vendor.name.to_string()),
            vendor_id: self.vendor.or(known.vendor().map(|vendor| vendor.id)),
            device_id: self.device,
            device_type: self.device_type,
            architecture: known.architecture().map(|it| it.name.to_string()),
            driver: driver.map(|driver| driver.name.to_string()),
            driver_id: self.driver.filter(|&id| is_vulkan && id != DriverId::NONE),
            driver_version: stated.map(|it| it.version().release().to_string()),
            prerelease: stated.is_some_and(|it| it.version().is_prerelease()),
            numbering: stated.and_then(|it| it.numbering()),
            versions: numbered.collect(),
            os: known.platforms.systems.only(),
            os_version: self.os_version.map(|version| version.to_string()),
            facts: facts.collect(),
            line: String::new(),
        };
        summary.line = summary.parts(&known).join(", ");
        summary
    }
}

impl Summary {
    fn parts(&self, known: &Known) -> Vec<String> {
        let vendor = match (known.vendor(), self.vendor_id) {
            (Some(vendor), _) => vendor.title.to_string(),
            (None, Some(id)) => format!("vendor {id}"),
            (None, None) => "unknown vendor".to_owned(),
        };
        let mut gpu = vec![vendor];
        gpu.extend(known.architecture().map(|it| it.title.to_string()));
        gpu.extend(self.device_id.map(|id| format!("device {id}")));
        let mut parts = vec![match &self.model {
            Some(model) => format!("{model} ({})", gpu.join(" ")),
            None => gpu.join(" "),
        }];
        let named_driver = known.driver().filter(|_| self.driver.is_some());
        let unnamed_driver = self.driver_id.map(|id| format!("driver ID {id}"));
        parts.extend(
            named_driver
                .map(|driver| driver.title.to_string())
                .or(unnamed_driver),
        );
        parts.extend(known.adapter.versions.iter().map(ToString::to_string));
        if known.adapter.versions.is_empty()
            && !matches!(self.backend, Some(Backend::Metal | Backend::WebGpu))
        {
            parts.push("unknown driver version".to_owned());
        }
        parts.push(match self.backends.len() {
            0..=2 => joined(self.backends.iter().map(|backend| backend.title()), "or"),
            _ => "unknown back end".to_owned(),
        });
        parts.push(match (self.os, &self.os_version) {
            (Some(os), Some(version)) => format!("{} {version}", os.title()),
            (Some(os), None) => os.title().to_owned(),
            (None, _) => "unknown OS".to_owned(),
        });
        parts
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.line)
    }
}
