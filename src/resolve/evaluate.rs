//! The one evaluator: rules and requests to on, off, forced and assumed, 64 toggles at a time.

use super::Requests;
use crate::adapter::Known;
use crate::database::{Database, Outcomes, Rule, ToggleId, Truth};

/// Where 64 toggles stand.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    outcomes: Outcomes,
    enable: u64,
    disable: u64,
}

/// What became of 64 toggles.
#[derive(Clone, Copy)]
pub(crate) struct Settled {
    pub enabled: u64,
    pub forced: u64,
    pub assumed: u64,
    pub requested: u64,
}

impl Word {
    pub const UNSET: Self = Self {
        outcomes: Outcomes::ALL_OFF,
        enable: 0,
        disable: 0,
    };

    /// The toggles that may end up on, and those that may end up off.
    #[inline]
    fn possible(&self) -> (u64, u64) {
        let [on, off, forced_on, forced_off] = self.outcomes.0;
        let (unforced, unasked) = (on | off, !(self.enable | self.disable));
        (
            forced_on | unforced & self.enable & !self.disable | on & unasked,
            forced_off | unforced & self.disable | off & unasked,
        )
    }

    #[inline]
    pub fn is_on(&self, toggle: ToggleId) -> Truth {
        let (on, off) = self.possible();
        Truth::of(off & toggle.bit() == 0, on & toggle.bit() != 0)
    }

    /// What the user asked for, if anything.
    pub fn request(&self, toggle: ToggleId) -> Option<bool> {
        ((self.enable | self.disable) & toggle.bit() != 0).then(|| self.disable & toggle.bit() == 0)
    }

    #[inline]
    pub fn settle(&self, safe_values: u64) -> Settled {
        let (on, off) = self.possible();
        let [default_on, default_off, ..] = self.outcomes.0;
        let (enabled, assumed) = (on & (!off | safe_values), on & off);
        let forced = !(default_on | default_off | assumed);
        Settled {
            enabled,
            forced,
            assumed,
            requested: enabled & self.enable & !self.disable,
        }
    }
}

/// Fills `words`, which start unset, with where each of the database's toggles stands.
#[inline]
pub(super) fn evaluate(
    database: &Database,
    known: &Known,
    requests: &Requests,
    words: &mut [Word],
) {
    let bucket = database.bucket(known);
    for (word, start) in words.iter_mut().zip(bucket.start.iter()) {
        word.outcomes = *start;
    }
    for (name, on) in requests.iter() {
        if let Some(toggle) = database.find(name) {
            let word = &mut words[toggle.word()];
            *(if on {
                &mut word.enable
            } else {
                &mut word.disable
            }) |= toggle.bit();
        }
    }
    let rules = &*database.rules;
    for &(place, sure) in bucket.open.iter() {
        let rule = &rules[usize::from(place)];
        let holds = rule.holds(sure.into(), |condition| {
            condition.test(known, |earlier| words[earlier.word()].is_on(earlier))
        });
        words[rule.toggle.word()].outcomes.apply(rule, holds);
    }
}

/// What one toggle's `rules` make of it, with no index and no request.
pub(crate) fn by_rules<'a>(
    rules: impl IntoIterator<Item = &'a Rule>,
    known: &Known,
    is_on: &dyn Fn(ToggleId) -> Truth,
) -> Outcomes {
    let mut outcomes = Outcomes::ALL_OFF;
    for rule in rules.into_iter().filter(|rule| rule.acts_on(known)) {
        outcomes.apply(
            rule,
            rule.holds(0, |condition| condition.test(known, is_on)),
        );
    }
    outcomes
}

impl Outcomes {
    /// The toggle's effect, unless it hangs on something unknown.
    #[cfg(feature = "audit")]
    pub(crate) fn only_effect(self, toggle: ToggleId) -> Option<crate::database::Effect> {
        use crate::named::Named;
        let all = crate::database::Effect::ALL.iter().zip(self.0);
        let possible = all
            .filter(|(_, word)| word & toggle.bit() != 0)
            .map(|(&effect, _)| effect);
        possible.collect::<crate::Set<_>>().only()
    }

    /// Whether the toggle is on when nobody asks for anything.
    pub(crate) fn is_on(self, toggle: ToggleId) -> Truth {
        Word {
            outcomes: self,
            ..Word::UNSET
        }
        .is_on(toggle)
    }
}
