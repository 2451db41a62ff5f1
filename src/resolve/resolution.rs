//! What any database decided for one adapter.

use super::evaluate::{Asked, Settled, evaluate};
use super::toggles::fingerprint;
use super::{Requests, Toggle, Toggles};
use crate::adapter::{Adapter, Known};
use crate::database::{Database, Outcomes, ToggleId, ToggleInfo, Truth};
use crate::named::Set;

/// A database's toggles as decided for one adapter, with the reasons on demand.
pub struct Resolution<'a, 'adapter> {
    pub(crate) database: &'a Database,
    pub(super) known: Known<'adapter>,
    pub(super) asked: Vec<Asked>,
    outcomes: Vec<Outcomes>,
    settled: Vec<Settled>,
}

impl Database {
    /// Decides every toggle for `adapter`.
    ///
    /// ```
    /// use gpu_toggles::adapter::Description;
    /// use gpu_toggles::{Database, Requests};
    ///
    /// let database = Database::built_in();
    /// let radv = Description { driver: Some("radv".into()), ..Description::default() };
    /// let adapter = radv.adapter(database.vocabulary())?;
    /// let resolution = database.resolve(&adapter, &Requests::default());
    /// let decision = resolution.decision("spirv_polyfill_float_abs")?;
    /// assert!(decision.enabled && decision.assumed);
    /// assert_eq!(decision.hangs_on, ["the Mesa version"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn resolve<'a: 'adapter, 'adapter>(
        &'a self,
        adapter: &'adapter Adapter,
        requests: &Requests,
    ) -> Resolution<'a, 'adapter> {
        let known = Known::infer(adapter, &self.vocabulary);
        let words = self.safe_values.len();
        let (mut asked, mut outcomes) =
            (vec![Asked::NOTHING; words], vec![Outcomes::ALL_OFF; words]);
        Asked::fill(&mut asked, requests, self);
        evaluate(self, &known, &asked, &mut outcomes);
        let settled =
            (0..words).map(|word| outcomes[word].settle(asked[word], self.safe_values[word]));
        Resolution {
            database: self,
            known,
            settled: settled.collect(),
            asked,
            outcomes,
        }
    }
}

impl<'a> Resolution<'a, '_> {
    /// The toggles that are on, in the order of their names.
    pub fn enabled(&self) -> Vec<&'a ToggleInfo> {
        self.listed(|word| word.enabled)
    }

    /// The toggles, on or off, that no request can change.
    pub fn forced(&self) -> Vec<&'a ToggleInfo> {
        self.listed(|word| word.forced)
    }

    /// The toggles, on or off, that hang on something unknown and took their safe value.
    pub fn assumed(&self) -> Vec<&'a ToggleInfo> {
        self.listed(|word| word.assumed)
    }

    /// The part that concerns built-in toggles, which is what the shader passes take.
    pub fn toggles(&self) -> Toggles {
        let built_in = |bits: fn(&Settled) -> u64| {
            let places = self
                .listed(bits)
                .into_iter()
                .filter_map(|it| Database::built_in().find(&it.name));
            places.map(|id| Toggle::ALL[id.place()]).collect()
        };
        Toggles {
            enabled: built_in(|word| word.enabled),
            forced: built_in(|word| word.forced),
            assumed: built_in(|word| word.assumed),
            requested: built_in(|word| word.requested),
        }
    }

    /// As [`Toggles::fingerprint`], with the toggles that were loaded at run time.
    pub fn fingerprint(&self) -> u64 {
        let enabled = self
            .database
            .ids()
            .filter(|&id| self.has(id, |word| word.enabled));
        fingerprint(enabled.map(|id| {
            let toggle = self.database.info(id);
            (
                &*toggle.name,
                toggle.lossy && self.has(id, |word| word.requested),
            )
        }))
    }

    pub(crate) fn has(&self, toggle: ToggleId, bits: fn(&Settled) -> u64) -> bool {
        bits(&self.settled[toggle.word()]) & toggle.bit() != 0
    }

    pub(super) fn is_on(&self, toggle: ToggleId) -> Truth {
        self.outcomes[toggle.word()].is_on(toggle, self.asked[toggle.word()])
    }

    pub(crate) fn ids(&self, bits: fn(&Settled) -> u64) -> impl Iterator<Item = ToggleId> {
        self.settled
            .iter()
            .enumerate()
            .flat_map(move |(word, settled)| {
                Set::<ToggleId>::from_bits(bits(settled))
                    .indices()
                    .map(move |bit| ToggleId((word * 64 + bit) as u32))
            })
    }

    fn listed(&self, bits: fn(&Settled) -> u64) -> Vec<&'a ToggleInfo> {
        let mut listed: Vec<_> = self.ids(bits).map(|id| self.database.info(id)).collect();
        // Each file's toggles are in order already, so only overlays need sorting in.
        if self.database.files.len() > 1 {
            listed.sort_by_key(|toggle| &toggle.name);
        }
        listed
    }
}
