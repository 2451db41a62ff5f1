//! What the resolver decided about the built-in toggles.

use super::evaluate::{Asked, evaluate};
use super::toggle::WORDS;
use super::{Requests, Toggle, ToggleSet};
use crate::adapter::{Adapter, Known};
use crate::database::{Database, Outcomes, Stage};

/// The built-in toggles as decided for one adapter: a small value, made without allocating.
///
/// It keeps no reasons. [`Database::resolve`] works those out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Toggles {
    pub(super) enabled: ToggleSet,
    pub(super) forced: ToggleSet,
    pub(super) assumed: ToggleSet,
    pub(super) requested: ToggleSet,
}

/// The toggles for `adapter`, by the built-in database.
///
/// ```
/// # fn example(info: wgpu_types::AdapterInfo) {
/// let toggles = gpu_toggles::resolve(&info.into());
/// if toggles.contains(gpu_toggles::Toggle::SpirvPolyfillFloatAbs) {
///     // This driver gets abs wrong.
/// }
/// # }
/// ```
pub fn resolve(adapter: &Adapter) -> Toggles {
    by_built_in(adapter, &[Asked::NOTHING; WORDS])
}

/// The toggles for `adapter`, by the built-in database and the user's requests.
pub fn resolve_with(adapter: &Adapter, requests: &Requests) -> Toggles {
    let mut asked = [Asked::NOTHING; WORDS];
    Asked::fill(&mut asked, requests, Database::built_in());
    by_built_in(adapter, &asked)
}

/// Inlined, so that with no requests none of their handling is left.
#[inline(always)]
fn by_built_in(adapter: &Adapter, asked: &[Asked; WORDS]) -> Toggles {
    let database = Database::built_in();
    let known = Known::infer(adapter, database.vocabulary());
    let mut outcomes = [Outcomes::ALL_OFF; WORDS];
    evaluate(database, &known, asked, &mut outcomes);
    let mut toggles = Toggles::default();
    for place in 0..WORDS {
        let settled = outcomes[place].settle(asked[place], database.safe_values[place]);
        toggles.enabled.0[place] = settled.enabled;
        toggles.forced.0[place] = settled.forced;
        toggles.assumed.0[place] = settled.assumed;
        toggles.requested.0[place] = settled.requested;
    }
    toggles
}

impl Toggles {
    /// Exactly these toggles, as if requested by name with no adapter.
    pub fn only(toggles: impl IntoIterator<Item = Toggle>) -> Self {
        let enabled = toggles.into_iter().collect();
        Self {
            enabled,
            requested: enabled,
            ..Self::default()
        }
    }

    /// Whether `toggle` is on.
    pub const fn contains(&self, toggle: Toggle) -> bool {
        self.enabled.contains(toggle)
    }

    /// The toggles that are on.
    pub const fn enabled(&self) -> ToggleSet {
        self.enabled
    }

    /// The toggles, on or off, that no request can change.
    pub const fn forced(&self) -> ToggleSet {
        self.forced
    }

    /// The toggles, on or off, that hang on something unknown and took their safe value.
    pub const fn assumed(&self) -> ToggleSet {
        self.assumed
    }

    /// The toggles that are on and that the caller asked for. A lossy pass runs only then.
    pub const fn requested(&self) -> ToggleSet {
        self.requested
    }

    /// What `stage` sees: its own toggles, and those that it inherits.
    #[must_use]
    pub fn up_to(&self, stage: Stage) -> Self {
        let seen = |set: ToggleSet| set.iter().filter(|it| it.info().stage <= stage).collect();
        Self {
            enabled: seen(self.enabled),
            forced: seen(self.forced),
            assumed: seen(self.assumed),
            requested: seen(self.requested),
        }
    }

    /// A key for shader caches, the same on every machine. It covers the enabled names, which of
    /// the lossy ones were asked for, and this crate's version.
    pub fn fingerprint(&self) -> u64 {
        let names = self
            .enabled
            .iter()
            .map(|it| (it.name(), it.is_lossy() && self.requested.contains(it)));
        fingerprint(names)
    }
}

/// FNV-1a, since the standard library's hashers may change between Rust versions.
pub(super) fn fingerprint<'a>(enabled: impl Iterator<Item = (&'a str, bool)>) -> u64 {
    use std::hash::Hasher;
    let mut hasher = fnv::FnvHasher::default();
    for (name, is_lossy_and_asked_for) in enabled.chain([(env!("CARGO_PKG_VERSION"), false)]) {
        hasher.write(name.as_bytes());
        hasher.write_u8(is_lossy_and_asked_for.into());
    }
    hasher.finish()
}
