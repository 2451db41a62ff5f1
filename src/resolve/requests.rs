//! The toggles that the user asks to have on or off.

use super::Toggle;
use crate::database::{Database, NameError};
use crate::text::Text;

/// Requests beat the rules' defaults, though not a forced value. `disable` beats `enable`.
///
/// ```
/// use gpu_toggles::{Database, Requests, Toggle};
///
/// let mut requests = Requests::default().disable(Toggle::ScalarizeMaxMinClamp);
/// // The end user's way out: GPU_TOGGLES_ENABLE and GPU_TOGGLES_DISABLE.
/// for mistake in requests.read_env(Database::built_in()) {
///     eprintln!("{mistake}");
/// }
/// let toggles = gpu_toggles::resolve_with(&Default::default(), &requests);
/// assert!(!toggles.contains(Toggle::ScalarizeMaxMinClamp));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Requests(Vec<(Text, bool)>);

impl Requests {
    /// The environment variable that lists the toggles to enable, with commas between them.
    pub const ENABLE_VARIABLE: &str = "GPU_TOGGLES_ENABLE";
    /// The environment variable that lists the toggles to disable, with commas between them.
    pub const DISABLE_VARIABLE: &str = "GPU_TOGGLES_DISABLE";

    /// Asks for `toggle` to be on.
    #[must_use]
    pub fn enable(mut self, toggle: Toggle) -> Self {
        self.0.push((toggle.name().into(), true));
        self
    }

    /// Asks for `toggle` to be off.
    #[must_use]
    pub fn disable(mut self, toggle: Toggle) -> Self {
        self.0.push((toggle.name().into(), false));
        self
    }

    /// Asks for the toggles with these names or old names to be on, or off. Blank names are skipped.
    ///
    /// # Errors
    ///
    /// The first name that is no toggle's in `database`, with the nearest that is.
    pub fn add_named<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a str>,
        on: bool,
        database: &Database,
    ) -> Result<(), NameError> {
        for name in names
            .into_iter()
            .filter(|name| !name.trim_start().is_empty())
        {
            self.0.push((database.toggle(name)?.name.clone(), on));
        }
        Ok(())
    }

    /// Adds the requests in [`Self::ENABLE_VARIABLE`] and [`Self::DISABLE_VARIABLE`], which beat
    /// those already here. Returns the names that are no toggle's; the others still count.
    #[must_use = "the end user should hear of a mistyped name"]
    pub fn read_env(&mut self, database: &Database) -> Vec<NameError> {
        let (mut from_env, mut mistakes) = (Self::default(), Vec::new());
        for (variable, on) in [
            (Self::ENABLE_VARIABLE, true),
            (Self::DISABLE_VARIABLE, false),
        ] {
            let list = std::env::var_os(variable).unwrap_or_default();
            // cmd.exe keeps the quotes of `set NAME="a,b"`.
            for name in list.to_string_lossy().split([',', ';', ' ', '"']) {
                mistakes.extend(from_env.add_named([name], on, database).err());
            }
        }
        *self = from_env.inherit(self);
        mistakes
    }

    /// These requests, and those of an `earlier` stage for the toggles that these leave alone.
    #[must_use]
    pub fn inherit(mut self, earlier: &Self) -> Self {
        let is_open = |(name, _): &&(Text, bool)| self.0.iter().all(|(own, _)| own != name);
        let inherited: Vec<_> = earlier.0.iter().filter(is_open).cloned().collect();
        self.0.extend(inherited);
        self
    }

    /// What these requests turn on when there is no adapter: the toggles that they name, and no other.
    pub fn alone(&self) -> super::Toggles {
        let is_on = |name| self.iter().all(|(other, on)| on || other != name);
        let names = self
            .iter()
            .map(|(name, _)| name)
            .filter(|&name| is_on(name));
        super::Toggles::only(names.filter_map(|name| name.parse().ok()))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, bool)> {
        self.0.iter().map(|(name, on)| (&**name, *on))
    }
}
