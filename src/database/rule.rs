//! Rules, and what the rules that hold make of a toggle.

use super::{Condition, ToggleId, Truth};
use crate::adapter::{Known, Os, Platforms, Vocabulary};
use crate::named::named_enum;
use crate::text::{List, Text};

named_enum! {
    /// What a rule does to its toggle. Within one file, a later one here beats an earlier one.
    "effect" enum Effect in crate::database {
        /// On, unless the user disables it.
        On = "on", "on";
        /// Off, unless the user enables it.
        Off = "off", "off";
        /// On, whatever the user asks.
        ForcedOn = "forced_on", "forced on";
        /// Off, whatever the user asks.
        ForcedOff = "forced_off", "forced off";
    }
}

impl Effect {
    /// Whether it turns the toggle on.
    pub fn is_on(self) -> bool {
        matches!(self, Self::On | Self::ForcedOn)
    }

    /// Whether it beats the user's requests.
    pub fn is_forced(self) -> bool {
        matches!(self, Self::ForcedOn | Self::ForcedOff)
    }
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::database))]
pub struct Rule {
    pub toggle: ToggleId,
    pub effect: Effect,
    pub when: List<Condition>,
    pub unless: List<List<Condition>>,
    pub unconfirmed: bool,
    pub reason: Option<Text>,
    pub bug: Option<Text>,
    /// The file's place in the order of loading.
    pub file: usize,
    pub line: usize,
}

impl Rule {
    /// Whether the rule sets its toggle where it holds. A browser applies its own workarounds.
    pub(crate) fn acts_on(&self, known: &Known) -> bool {
        !self.unconfirmed && !known.is_in_browser()
    }

    pub(crate) fn holds(&self, test: impl Fn(&Condition) -> Truth + Copy) -> Truth {
        match Truth::all(self.when.iter().map(test)) {
            Truth::False => Truth::False,
            when => when.min(!self.is_excepted(test)),
        }
    }

    pub(crate) fn is_excepted(&self, test: impl Fn(&Condition) -> Truth + Copy) -> Truth {
        let clauses = self.unless.iter();
        Truth::any(clauses.map(|clause| Truth::all(clause.iter().map(test))))
    }

    /// For a rule whose truth is unknown, the conditions on which it hangs.
    pub(crate) fn open_conditions(
        &self,
        test: impl Fn(&Condition) -> Truth + Copy,
    ) -> impl Iterator<Item = &Condition> {
        let live = self
            .unless
            .iter()
            .filter(move |it| Truth::all(it.iter().map(test)) != Truth::False);
        let conditions = self
            .when
            .iter()
            .chain(live.flat_map(|clause| clause.iter()));
        conditions.filter(move |condition| test(condition) == Truth::Unknown)
    }

    /// The platforms that its conditions allow, exceptions aside, if there are any.
    pub(crate) fn platforms(&self, vocabulary: &Vocabulary) -> Option<Platforms> {
        let mut platforms = Platforms::ANY;
        for condition in self.when.iter() {
            condition.restrict(&mut platforms, vocabulary);
        }
        platforms.narrowed(vocabulary)
    }

    /// The one OS on which it can hold, which is the one that its OS versions are about.
    pub(crate) fn os(&self, vocabulary: &Vocabulary) -> Option<Os> {
        self.platforms(vocabulary)?.systems.only()
    }

    pub(crate) fn is_overlaid(&self) -> bool {
        self.file > 0
    }

    /// Whether it singles out hardware or a driver, and is not about a whole back end.
    pub(crate) fn is_particular(&self) -> bool {
        use Condition::*;
        self.when.iter().any(|it| {
            matches!(
                it,
                Vendor(_) | Driver(_) | Architecture(_) | Device(_) | Version { .. } | Name { .. }
            )
        })
    }

    /// Every condition, those of the exceptions included.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.when
            .iter()
            .chain(self.unless.iter().flat_map(|clause| clause.iter()))
    }
}

/// For 64 toggles, which effects each may end up with: one word of bits for each [`Effect`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::database))]
pub struct Outcomes(pub [u64; 4]);

impl Outcomes {
    pub(crate) const ALL_OFF: Self = Self([0, u64::MAX, 0, 0]);

    /// The toggle's effect, unless it hangs on something unknown.
    #[cfg(any(feature = "load", not(tables)))]
    pub(crate) fn only_effect(self, toggle: ToggleId) -> Option<Effect> {
        use crate::named::{Named, Set};
        let all = Effect::ALL.iter().zip(self.0);
        let possible = all.filter(|(_, word)| word & toggle.bit() != 0);
        possible
            .map(|(&effect, _)| effect)
            .collect::<Set<_>>()
            .only()
    }

    /// Takes in a rule that beats all those taken in so far.
    pub(crate) fn apply(&mut self, rule: &Rule, holds: Truth) {
        match holds {
            Truth::False => {}
            Truth::Unknown => self.0[rule.effect as usize] |= rule.toggle.bit(),
            Truth::True => self.set(rule.toggle.bit(), rule.effect),
        }
    }

    /// Leaves `effect` the only one for the toggle at `bit`.
    pub(crate) fn set(&mut self, bit: u64, effect: Effect) {
        self.0 = self.0.map(|word| word & !bit);
        self.0[effect as usize] |= bit;
    }
}
