//! An adapter as a person or a JSON record describes it.

use super::ids::parse_number;
use super::vocabulary::place_of;
use super::{
    Adapter, ArchitectureId, Backend, BadVersion, DeviceId, DriverId, DriverVersion, FactType,
    Known, Numbering, Platforms, Version, Vocabulary,
};
use crate::named::{Named, Set};
use crate::text::{UnknownName, excerpt, one_line};

/// An adapter in words. Names ignore case, IDs are decimal or hex, and what is absent is unknown.
///
/// ```
/// use gpu_toggles::adapter::{Description, Vocabulary};
///
/// let description = Description {
///     driver: Some("radv".into()),
///     version: Some("25.2".into()),
///     ..Description::default()
/// };
/// let adapter = description.adapter(Vocabulary::built_in())?;
/// assert!(gpu_toggles::resolve(&adapter).contains(gpu_toggles::Toggle::SpirvPolyfillFloatAbs));
/// # Ok::<(), gpu_toggles::adapter::BadDescription>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Description {
    /// The back ends that it may be used through: usually one.
    pub backend: Vec<String>,
    /// The operating system.
    pub os: Option<String>,
    /// The operating system's version.
    pub os_version: Option<String>,
    /// The vendor's name or ID.
    pub vendor: Option<String>,
    /// The device ID.
    pub device: Option<String>,
    /// The architecture's name.
    pub architecture: Option<String>,
    /// `discrete`, `integrated`, `virtual` or `cpu`.
    pub device_type: Option<String>,
    /// The Vulkan driver's name or ID.
    pub driver: Option<String>,
    /// The driver's version. The driver, the vendor and its shape tell its numbering.
    pub version: Option<String>,
    /// Numberings by name, each with the driver's version in it. These stand in for `version`.
    pub versions: Vec<(String, String)>,
    /// The name that the driver reports. Nothing is inferred from it.
    pub name: Option<String>,
    /// Facts by name, each with `true`, `false` or a number.
    pub facts: Vec<(String, String)>,
}

/// A description that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadDescription {
    /// A name means nothing.
    #[error(transparent)]
    Name(#[from] UnknownName),
    /// A version is none.
    #[error(transparent)]
    Version(#[from] BadVersion),
    /// A device ID or a fact has a value that it cannot take.
    #[error("{key} must be {wanted}, not `{value}`")]
    Value {
        /// What has the value.
        key: String,
        /// The value.
        value: String,
        /// What it may be.
        wanted: &'static str,
    },
}

fn bad_value(key: &str, value: &str, wanted: &'static str) -> BadDescription {
    BadDescription::Value {
        key: key.to_owned(),
        value: excerpt(value),
        wanted,
    }
}

fn update<T, E>(
    field: &mut Option<T>,
    text: &Option<String>,
    parse: impl FnOnce(&str) -> Result<T, E>,
) -> Result<(), E> {
    if let Some(text) = text {
        *field = Some(parse(text)?);
    }
    Ok(())
}

impl Description {
    /// The adapter that this describes.
    ///
    /// # Errors
    ///
    /// The first name, ID, version or value that cannot be read.
    pub fn adapter(&self, vocabulary: &Vocabulary) -> Result<Adapter, BadDescription> {
        self.amend(Adapter::default(), vocabulary)
    }

    /// `adapter`, with whatever this states in place of its own.
    ///
    /// # Errors
    ///
    /// The first name, ID, version or value that cannot be read.
    pub fn amend(
        &self,
        mut adapter: Adapter,
        vocabulary: &Vocabulary,
    ) -> Result<Adapter, BadDescription> {
        if !self.backend.is_empty() {
            let backends = self.backend.iter().map(|name| name.parse::<Backend>());
            adapter.backend = backends.collect::<Result<_, _>>()?;
        }
        update(&mut adapter.os, &self.os, str::parse)?;
        update(&mut adapter.os_version, &self.os_version, str::parse)?;
        update(&mut adapter.device_type, &self.device_type, str::parse)?;
        update(&mut adapter.vendor, &self.vendor, |name| {
            vocabulary.vendor_id(name)
        })?;
        update(&mut adapter.driver, &self.driver, |name| {
            vocabulary.driver_id(name)
        })?;
        update(&mut adapter.device, &self.device, |id| {
            let wanted = "a decimal number, or a hex one that starts with 0x";
            parse_number(id)
                .map(DeviceId)
                .ok_or_else(|| bad_value("the device ID", id, wanted))
        })?;
        if let Some(name) = &self.architecture {
            let place = place_of(&vocabulary.architectures, name)?;
            adapter.architecture = Some(ArchitectureId(place as u32));
            adapter
                .vendor
                .get_or_insert(vocabulary.architectures[place].vendor);
        }
        adapter.name = self.name.as_deref().map(one_line).or(adapter.name);
        for (name, value) in &self.facts {
            let id = vocabulary.fact_id(name)?;
            let fact = vocabulary.fact(id);
            let number = match fact.values {
                FactType::Flag => parse_flag(value),
                FactType::Number => parse_number(value),
            };
            adapter.facts.set(
                id,
                number.ok_or_else(|| bad_value(&fact.name, value, fact.values.title()))?,
            );
        }
        if !self.versions.is_empty() {
            adapter.versions.clear();
            for (numbering, version) in &self.versions {
                adapter
                    .versions
                    .push(DriverVersion::new(numbering.parse()?, version.parse()?));
            }
        } else if let Some(text) = &self.version {
            adapter.versions.clear();
            if let Some(version) = read_version(text, &adapter, vocabulary)? {
                adapter.add_version(version, vocabulary);
            }
        }
        Ok(adapter)
    }
}

fn parse_flag(text: &str) -> Option<u32> {
    let is_any = |words: [&str; 4]| {
        words
            .iter()
            .any(|word| text.trim().eq_ignore_ascii_case(word))
    };
    let is_true = is_any(["true", "yes", "on", "1"]);
    (is_true || is_any(["false", "no", "off", "0"])).then_some(is_true.into())
}

/// A typed version, in every numbering that it may be in on this adapter.
fn read_version(
    text: &str,
    adapter: &Adapter,
    vocabulary: &Vocabulary,
) -> Result<Option<DriverVersion>, BadVersion> {
    let version: Version = text.parse()?;
    // How wgpu says that it could not find the version out.
    if version.fields() == [0; 4] {
        return Ok(None);
    }
    let mut platforms = Known::infer(adapter, vocabulary).platforms;
    if platforms.backends.is_within(Backend::D3D) {
        return Ok(Some(DriverVersion::new(
            platforms.d3d_numbering(version, vocabulary),
            version,
        )));
    }
    // On GL a driver is no part of the adapter, but it still says whose number this is.
    if let Some(driver) = adapter.driver.filter(|&driver| driver != DriverId::NONE) {
        let drivers = vocabulary.driver_set(driver);
        platforms = Platforms {
            backends: Backend::Vulkan.into(),
            drivers,
            ..platforms
        };
    }
    let offered = platforms.numberings(vocabulary);
    let usual = offered.without(Numbering::MaliG.into());
    let spelled = match text.trim().to_ascii_lowercase().trim_start_matches("v1.") {
        text if text.starts_with("mesa") => Some(Numbering::Mesa),
        text if text.starts_with('r') => Some(Numbering::Mali),
        text if text.starts_with('g') => Some(Numbering::MaliG),
        _ => None,
    };
    if let Some(numbering) = spelled.or(usual.only()) {
        return Ok(Some(DriverVersion::read(numbering, version)));
    }
    let readings = usual
        .iter()
        .map(|numbering| DriverVersion::read(numbering, version));
    let is_plausible =
        |it: &DriverVersion| it.numberings.iter().all(|n| n.is_plausible(it.version()));
    let readings: Vec<_> = readings.filter(is_plausible).collect();
    Ok(match readings.as_slice() {
        [] if usual.is_empty() => None,
        [] => Some(DriverVersion::in_one_of(usual, version)),
        [first, rest @ ..] if rest.iter().all(|it| it.version() == first.version()) => {
            let numberings: Set<Numbering> = readings.iter().map(|it| it.numberings).collect();
            Some(DriverVersion::in_one_of(numberings, first.version()))
        }
        // It is a different number in different numberings, so nothing can be said of it.
        _ => None,
    })
}
