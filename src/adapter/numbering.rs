//! The numberings that drivers use, and which follow from which.

use std::fmt;

use super::Version;
use crate::named::{Named, Set, named_enum};

named_enum! {
    /// A series of version numbers. Numbers of different series are never compared.
    "numbering" enum Numbering in crate::adapter {
        /// Mesa's releases: 25.2.1.
        Mesa = "mesa", "Mesa";
        /// NVIDIA's releases: 536.23, which Windows writes as 31.0.15.3623.
        Nvidia = "nvidia", "NVIDIA driver";
        /// Intel's Windows builds: 101.2115, which Windows writes as 31.0.101.2115.
        Intel = "intel", "Intel driver";
        /// The Windows driver store's four fields.
        Windows = "windows", "Windows driver";
        /// AMD's Adrenalin releases: 24.9.1.
        Adrenalin = "adrenalin", "Adrenalin";
        /// The `driverVersion` of AMD's Vulkan drivers: 2.0.353.
        AmdVulkan = "amd_vulkan", "AMD Vulkan driver";
        /// AMDVLK's release tags: 2023.Q2.3.
        Amdvlk = "amdvlk", "AMDVLK";
        /// Arm's `r` releases: 32.1 for r32p1.
        Mali = "mali", "Mali driver";
        /// Arm's `g` releases: 24.0 for g24p0.
        MaliG = "mali_g", "Mali g-series driver";
        /// The `driverVersion` of Qualcomm's driver: 512.842.44.
        Adreno = "adreno", "Adreno driver";
        /// Qualcomm's shader compiler: 31.41.3.21 for E031.41.03.21.
        AdrenoCompiler = "adreno_compiler", "Adreno compiler";
        /// Qualcomm's OpenGL ES driver: 530.0 for V@0530.0.
        AdrenoGl = "adreno_gl", "Adreno GL driver";
        /// Imagination's releases: 25.3.
        PowerVr = "powervr", "PowerVR driver";
        /// Imagination's build numbers: 6908880.
        PowerVrBuild = "powervr_build", "PowerVR build";
        /// MoltenVK's releases: 1.4.0.
        MoltenVk = "moltenvk", "MoltenVK";
        /// Any other driver's `driverVersion`.
        Vulkan = "vulkan", "driver";
    }
}

impl Numbering {
    /// The numberings in which a driver that has this one may have a number too.
    pub(crate) fn companions(self) -> Set<Self> {
        use Numbering::*;
        match self {
            Windows => [Nvidia, Intel, Adrenalin, AmdVulkan, Adreno, AdrenoCompiler].into(),
            Nvidia | Intel => Windows.into(),
            Adrenalin => [Windows, AmdVulkan].into(),
            AmdVulkan => [Windows, Adrenalin, Amdvlk].into(),
            Amdvlk => AmdVulkan.into(),
            Adreno => [Windows, AdrenoCompiler, AdrenoGl].into(),
            AdrenoCompiler => [Windows, Adreno, AdrenoGl].into(),
            AdrenoGl => [Adreno, AdrenoCompiler].into(),
            PowerVr => PowerVrBuild.into(),
            PowerVrBuild => PowerVr.into(),
            Mesa | Mali | MaliG | MoltenVk | Vulkan => Set::EMPTY,
        }
    }

    /// How many fields name one release.
    #[cfg(all(feature = "audit", tables))]
    pub(crate) fn full_length(self) -> usize {
        match self {
            Self::PowerVrBuild => 1,
            Self::Intel | Self::Mali | Self::MaliG | Self::PowerVr | Self::Nvidia => 2,
            Self::AdrenoGl => 2,
            Self::Windows | Self::AdrenoCompiler => 4,
            _ => 3,
        }
    }

    /// The numbering that `version` is in, by its shape, where one in this numbering was expected.
    pub(crate) fn by_shape(self, version: Version) -> Self {
        use Numbering::*;
        match (self, version.fields()) {
            (Nvidia, &[..100, _, _, _]) => Windows,
            (Intel, &[_, _, _, ..] | &[..100, 0]) => Windows,
            (Adrenalin | AmdVulkan | Adreno, &[_, _, _, _]) => Windows,
            (Adrenalin | AmdVulkan, &[2, ..]) => AmdVulkan,
            (Adrenalin | AmdVulkan, &[(2000..), ..]) => Amdvlk,
            (Adrenalin, &[_, 0 | (13..), ..]) => Windows,
            // A build number, alone or unpacked as if it were a version.
            (PowerVr, &[(10_000..)] | &[_, _, _]) => PowerVrBuild,
            _ => self,
        }
    }

    /// Whether a release in this numbering could look like `version`.
    pub(crate) fn is_plausible(self, version: Version) -> bool {
        use Numbering::*;
        match (self, version.fields()) {
            (Mesa, fields) => {
                (1..100).contains(&fields[0])
                    && fields.get(1).is_none_or(|&it| it < 100)
                    && fields.len() < 4
            }
            (_, _) if version.is_prerelease() => false,
            (Windows, fields) => fields.len() == 4 && fields[0] < 100,
            (Nvidia, fields) => fields[0] >= 100,
            (Intel, fields) => matches!(fields, [(100..)] | [_, (100..)]),
            (MoltenVk, fields) => fields[0] < 10,
            _ => true,
        }
    }

    /// A Windows driver-store version in this numbering, where the one follows from the other.
    pub(crate) fn convert_from_store(self, store: Version) -> Option<Version> {
        match (self, store.fields()) {
            (Self::Nvidia, &[_, _, high @ 10..20, low @ ..10_000]) => {
                let digits = high % 10 * 10_000 + low;
                Version::new(&[digits / 100, digits % 100])
            }
            (Self::Intel, &[_, _, high, low]) => Version::new(&[high + low / 10_000, low % 10_000]),
            _ => None,
        }
    }

    /// A `version` that is `shaped` as one numbering, in this one if it follows from that.
    #[cfg(any(feature = "load", not(tables)))]
    pub(crate) fn as_written(self, shaped: Self, version: Version) -> (Self, Version) {
        let converted = self
            .convert_from_store(version)
            .filter(|_| shaped == Self::Windows);
        converted.map_or((shaped, version), |converted| (self, converted))
    }

    /// `version` as its makers write it.
    pub fn spell(self, version: Version) -> String {
        match (self, version.fields()) {
            (Self::Mali, [release]) => format!("r{release}"),
            (Self::MaliG, [release]) => format!("g{release}"),
            (Self::Mali, [release, patch] | [release, patch, 0]) => format!("r{release}p{patch}"),
            (Self::MaliG, [release, patch]) => format!("g{release}p{patch}"),
            (Self::Amdvlk, [year, quarter, number]) => format!("{year}.Q{quarter}.{number}"),
            (Self::Nvidia, [major, minor] | [major, minor, 0]) => format!("{major}.{minor:02}"),
            (Self::Nvidia, [major, minor, patch]) => format!("{major}.{minor:02}.{patch:02}"),
            _ => version.to_string(),
        }
    }
}

/// A driver's version, with the numbering that it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DriverVersion {
    /// Several, where a number was typed without saying whose it is.
    pub(crate) numberings: Set<Numbering>,
    version: Version,
    /// The sort keys, worked out once since every rule compares them.
    pub(crate) keys: (u128, u128),
}

impl DriverVersion {
    /// `version` in `numbering`.
    pub fn new(numbering: Numbering, version: Version) -> Self {
        Self::in_one_of(numbering.into(), version)
    }

    pub(crate) fn in_one_of(numberings: Set<Numbering>, version: Version) -> Self {
        Self {
            numberings,
            version,
            keys: (version.first(), version.last()),
        }
    }

    /// The numbering, unless the number may be in several.
    pub fn numbering(&self) -> Option<Numbering> {
        self.numberings.only()
    }

    /// The number.
    pub fn version(&self) -> Version {
        self.version
    }

    /// A Vulkan `driverVersion`, unpacked the way that a driver with this numbering packs it.
    pub(crate) fn unpack(numbering: Numbering, raw: u32) -> Option<Self> {
        use Numbering::*;
        let standard = [raw >> 22, raw >> 12 & 0x3ff, raw & 0xfff];
        let (numbering, version) = match (numbering, standard) {
            // Older lavapipe reports 1, whatever its version.
            (_, [0, 0, 0]) | (Mesa, [0, ..]) => return None,
            // A development build reports the number just below its release.
            (Mesa, [major, 99, 99]) => (Mesa, Version::new(&[major + 1, 0, 0])?.devel()),
            (Mesa, [major, minor, 99]) => (Mesa, Version::new(&[major, minor + 1, 0])?.devel()),
            (Nvidia, _) => (
                Nvidia,
                Version::new(&[raw >> 22, raw >> 14 & 0xff, raw >> 6 & 0xff])?,
            ),
            (Intel, _) => (Intel, Version::new(&[raw >> 14, raw & 0x3fff])?),
            (MoltenVk, [0, ..]) => (
                MoltenVk,
                Version::new(&[raw / 10_000, raw / 100 % 100, raw % 100])?,
            ),
            (PowerVr, _) => (PowerVrBuild, Version::new(&[raw])?),
            (Adrenalin, _) => (AmdVulkan, Version::new(&standard)?),
            _ => (numbering, Version::new(&standard)?),
        };
        Some(Self::new(numbering, version))
    }

    /// A dotted number from a driver with this numbering, which may be a `driverVersion` that a
    /// tool unpacked the standard way without knowing better.
    pub(crate) fn read(numbering: Numbering, version: Version) -> Self {
        use Numbering::*;
        let repacked = match (numbering, version.fields()) {
            (Mesa, &[major @ ..1024, minor @ ..1024, patch @ 99])
            | (MoltenVk | Intel, &[major @ 0, minor @ ..1024, patch @ ..4096])
            | (PowerVr, &[major @ ..1024, minor @ ..1024, patch @ ..4096]) => {
                Self::unpack(numbering, major << 22 | minor << 12 | patch)
            }
            _ => None,
        };
        repacked.unwrap_or_else(|| Self::new(numbering.by_shape(version), version))
    }
}

impl fmt::Display for DriverVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.numbering() {
            Some(numbering) => write!(f, "{} {}", numbering.title(), numbering.spell(self.version)),
            None => write!(f, "version {}", self.version),
        }
    }
}
