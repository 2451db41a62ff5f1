//! Dotted version numbers and their order.

use std::fmt;
use std::str::FromStr;

use crate::text::excerpt;

const FIELDS: usize = 4;
const FIELD_BITS: usize = 28;
const WILD: u32 = (1 << FIELD_BITS) - 1;

/// The lowest bits of a key, which sort a prerelease just before its release.
const STAGE_BITS: usize = 16;
const DEVEL: u16 = 0;
const FIRST_CANDIDATE: u16 = 1;
const RELEASE: u16 = u16::MAX;

/// Up to four numbers, and perhaps a prerelease mark.
///
/// A short version stands for all its releases: `23.1` is every 23.1.x.
///
/// ```
/// use gpu_toggles::adapter::Version;
///
/// let version: Version = "Mesa 25.0.7-0ubuntu0.24.04.2".parse()?;
/// assert_eq!(version.fields(), [25, 0, 7]);
/// assert!("25.3.0-devel".parse::<Version>()? < "25.3.0".parse()?);
/// # Ok::<(), gpu_toggles::adapter::BadVersion>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Version {
    fields: [u32; FIELDS],
    len: u8,
    stage: u16,
}

/// An operating system's version. It is exact: 26.6 is 26.6.0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OsVersion(pub Version);

/// Text that is no version.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a version; write up to four numbers with dots, as in 25.2.1 or 25.3.0-rc2")]
pub struct BadVersion(String);

impl Version {
    pub(crate) const ZERO: Self = Self::from_parts([0; FIELDS], 1, RELEASE);

    pub(crate) const fn from_parts(fields: [u32; FIELDS], len: u8, stage: u16) -> Self {
        Self { fields, len, stage }
    }

    /// The release with these fields, unless there are none, over four, or one is absurdly large.
    pub fn new(fields: &[u32]) -> Option<Self> {
        let mut padded = [0; FIELDS];
        padded.get_mut(..fields.len())?.copy_from_slice(fields);
        let fits = !fields.is_empty() && fields.iter().all(|&field| field < WILD);
        fits.then_some(Self::from_parts(padded, fields.len() as u8, RELEASE))
    }

    /// The numbers, as many as were given.
    pub fn fields(&self) -> &[u32] {
        &self.fields[..self.len.into()]
    }

    /// Whether this is a development build or a release candidate.
    pub fn is_prerelease(self) -> bool {
        self.stage != RELEASE
    }

    /// The release that this is, or leads up to.
    pub fn release(self) -> Self {
        Self {
            stage: RELEASE,
            ..self
        }
    }

    /// The earliest development build of this release.
    pub(crate) fn devel(self) -> Self {
        Self {
            stage: DEVEL,
            ..self
        }
    }

    /// The first version after all that this one stands for.
    pub(crate) fn next(mut self) -> Self {
        if self.is_prerelease() {
            self.stage += 1;
        } else {
            self.fields[usize::from(self.len) - 1] += 1;
        }
        self
    }

    /// A release just before this version, unless it is zero.
    #[cfg(all(feature = "audit", tables))]
    pub(crate) fn previous(self) -> Self {
        let mut previous = self.release();
        if let Some(field) = previous.fields.iter_mut().rfind(|field| **field > 0) {
            *field -= 1;
        }
        previous
    }

    /// The first release that this stands for, with at least `len` fields.
    pub(crate) fn padded(self, len: usize) -> Self {
        Self {
            len: self.len.max(len as u8),
            ..self
        }
    }

    /// The sort key of the earliest version that this stands for.
    pub(crate) fn first(self) -> u128 {
        let fields = self
            .fields
            .iter()
            .fold(0, |key, &field| key << FIELD_BITS | u128::from(field));
        fields << STAGE_BITS | u128::from(self.stage)
    }

    /// The sort key of the latest version that this stands for.
    pub(crate) fn last(self) -> u128 {
        let open = if self.is_prerelease() {
            0
        } else {
            FIELDS - usize::from(self.len)
        };
        self.first() | ((1 << (open * FIELD_BITS)) - 1) << STAGE_BITS
    }

    /// The version with which `text` starts, and the rest of `text`.
    pub(crate) fn at_start(text: &str) -> Option<(Self, &str)> {
        let end = text
            .find(|c: char| !c.is_ascii_digit() && c != '.')
            .unwrap_or(text.len());
        let number = text[..end].trim_end_matches('.');
        let mut fields = [0; FIELDS];
        let mut len = 0;
        for field in number.split('.') {
            *fields.get_mut(len)? = field.parse().ok()?;
            len += 1;
        }
        let (release, rest) = (Self::new(&fields[..len])?, &text[number.len()..]);
        // Distributions write `25.1.0~rc2`, so that their own tools sort it before the release.
        let stage = rest.strip_prefix(['-', '~', '_']).map_or(RELEASE, stage_of);
        let version = if stage == RELEASE {
            release
        } else {
            release.padded(3)
        };
        Some((Self { stage, ..version }, rest))
    }

    /// Reads `r32p1` or `g24p0`, as Arm numbers its releases.
    pub(crate) fn at_start_of_mali(text: &str) -> Option<Self> {
        let (release, rest) = Self::at_start(text.strip_prefix(['r', 'g'])?)?;
        let patch = rest.strip_prefix('p').and_then(Self::at_start);
        match patch {
            Some((patch, _)) => Self::new(&[release.fields[0], patch.fields[0]]),
            None => Some(release),
        }
    }
}

/// The prerelease that a suffix names. A distribution's suffix names none.
fn stage_of(suffix: &str) -> u16 {
    let word = suffix
        .split(|c: char| !c.is_ascii_alphabetic())
        .next()
        .unwrap_or_default();
    if word.eq_ignore_ascii_case("rc") {
        let digits = suffix[word.len()..].trim_start_matches('.');
        let number = digits
            .split(|c: char| !c.is_ascii_digit())
            .next()
            .unwrap_or_default();
        FIRST_CANDIDATE + u16::from(number.parse::<u8>().unwrap_or_default())
    } else if ["devel", "dev", "alpha", "beta", "pre"]
        .iter()
        .any(|w| word.eq_ignore_ascii_case(w))
    {
        DEVEL
    } else {
        RELEASE
    }
}

impl FromStr for Version {
    type Err = BadVersion;

    /// Reads a version as people type it: `v25.2`, `Mesa 25.2.1-arch1.2`, `r32p1`, `2023.Q2.3`.
    fn from_str(text: &str) -> Result<Self, BadVersion> {
        let lower = text.trim().to_ascii_lowercase().replace(".q", ".");
        let bare = lower
            .strip_prefix("mesa")
            .map_or(&*lower, |rest| rest.trim_start_matches([' ', '-']));
        let mali = Self::at_start_of_mali(bare.strip_prefix("v1.").unwrap_or(bare));
        let dotted = || {
            let (version, rest) = Self::at_start(bare.strip_prefix('v').unwrap_or(bare))?;
            let is_suffix = rest.starts_with(['-', '~', '+', '_', '@']) || rest.starts_with(" (");
            (matches!(rest, "" | ".x") || is_suffix || rest.starts_with(" - ")).then_some(version)
        };
        mali.or_else(dotted)
            .ok_or_else(|| BadVersion(excerpt(text)))
    }
}

impl FromStr for OsVersion {
    type Err = BadVersion;

    fn from_str(text: &str) -> Result<Self, BadVersion> {
        text.parse().map(Self)
    }
}

impl TryFrom<&semver::Version> for Version {
    type Error = BadVersion;

    fn try_from(version: &semver::Version) -> Result<Self, BadVersion> {
        version.to_string().parse()
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        (self.first(), self.len).cmp(&(other.first(), other.len))
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.fields[0])?;
        self.fields()[1..]
            .iter()
            .try_for_each(|field| write!(f, ".{field}"))?;
        match self.stage {
            RELEASE => Ok(()),
            DEVEL => f.write_str("-devel"),
            candidate => write!(f, "-rc{}", candidate - FIRST_CANDIDATE),
        }
    }
}

impl fmt::Debug for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for OsVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(not(tables))]
impl databake::Bake for Version {
    fn bake(&self, _: &databake::CrateEnv) -> databake::TokenStream {
        let Self { fields, len, stage } = self;
        databake::quote!(crate::adapter::Version::from_parts([#(#fields),*], #len, #stage))
    }
}

#[cfg(not(tables))]
impl databake::BakeSize for Version {
    fn borrows_size(&self) -> usize {
        0
    }
}
