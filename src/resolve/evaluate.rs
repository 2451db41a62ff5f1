//! The one evaluator: rules and requests to on, off, forced and assumed, 64 toggles at a time.

use super::Requests;
use crate::adapter::Known;
use crate::database::{Batch, Database, Outcomes, Rule, ToggleId, Truth};
use crate::named::Set;

/// What the user asked for, of 64 toggles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Asked {
    enable: u64,
    disable: u64,
}

impl Asked {
    pub const NOTHING: Self = Self {
        enable: 0,
        disable: 0,
    };

    /// Adds `requests` to `words`, which cover the toggles of `database`.
    pub fn fill(words: &mut [Self], requests: &Requests, database: &Database) {
        for (name, on) in requests.iter() {
            if let Some(toggle) = database.find(name) {
                let Self { enable, disable } = &mut words[toggle.word()];
                *(if on { enable } else { disable }) |= toggle.bit();
            }
        }
    }

    pub fn request(self, toggle: ToggleId) -> Option<bool> {
        ((self.enable | self.disable) & toggle.bit() != 0).then(|| self.disable & toggle.bit() == 0)
    }
}

/// What became of 64 toggles.
#[derive(Clone, Copy)]
pub(crate) struct Settled {
    pub enabled: u64,
    pub forced: u64,
    pub assumed: u64,
    pub requested: u64,
}

/// Sets `outcomes` to what the rules make of each of the database's toggles.
#[inline(always)]
pub(super) fn evaluate(
    database: &Database,
    known: &Known,
    asked: &[Asked],
    outcomes: &mut [Outcomes],
) {
    let bucket = database.index.bucket(&known.platforms, known.vocabulary);
    outcomes.copy_from_slice(&bucket.start);
    for batch in bucket.batches.iter() {
        let is_on = |it: ToggleId| outcomes[it.word()].is_on(it, asked[it.word()]);
        let (possible, unsure) = matching(batch, database, known, is_on);
        let (mut sure, mut unsure) = (possible & !unsure, possible & unsure);
        let rules = &*batch.rules;
        if sure & batch.continuing != 0 {
            outcomes[usize::from(rules[0].word)].set(rules[0].bit, rules[0].replaces);
        }
        // From the strongest down, so that only one sure rule of each toggle is ever applied.
        while let Some(place) = sure.checked_ilog2() {
            let rule = &rules[place as usize];
            let effects = &mut outcomes[usize::from(rule.word)].0;
            effects[rule.replaces as usize] ^= rule.bit;
            effects[rule.effect as usize] |= rule.bit;
            sure &= rule.spares;
            unsure &= rule.spares;
        }
        for rule in Set::from_bits(unsure).pick(rules) {
            outcomes[usize::from(rule.word)].0[rule.effect as usize] |= rule.bit;
        }
    }
}

/// The batch's rules that may hold, and those that hang on something unknown.
#[inline(always)]
fn matching(
    batch: &Batch,
    database: &Database,
    known: &Known,
    is_on: impl Fn(ToggleId) -> Truth + Copy,
) -> (u64, u64) {
    let (mut possible, mut unsure) = (u64::MAX >> (64 - batch.rules.len()), 0);
    for test in batch.facts.iter() {
        let (fact, at_most) = test.condition;
        match known.adapter.facts.get(fact) {
            Some(value) => possible &= test.leaves[usize::from(value <= at_most)],
            None => unsure |= test.concerns,
        }
    }
    for test in batch.tests.iter() {
        if possible & test.concerns != 0 {
            match test.condition.test(known, is_on) {
                Truth::False => possible &= test.leaves[0],
                Truth::True => possible &= test.leaves[1],
                Truth::Unknown => unsure |= test.concerns,
            }
        }
    }
    for place in Set::<Rule>::from_bits(possible & batch.excepting).indices() {
        let rule = &database.rules[usize::from(batch.rules[place].place)];
        match rule.is_excepted(|condition| condition.test(known, is_on)) {
            Truth::False => {}
            Truth::True => possible &= !(1 << place),
            Truth::Unknown => unsure |= 1 << place,
        }
    }
    (possible, unsure)
}

/// What one toggle's `rules` make of it, with no index and no request.
pub(crate) fn by_rules<'a>(
    rules: impl IntoIterator<Item = &'a Rule>,
    known: &Known,
    is_on: &dyn Fn(ToggleId) -> Truth,
) -> Outcomes {
    let mut outcomes = Outcomes::ALL_OFF;
    for rule in rules.into_iter().filter(|rule| rule.acts_on(known)) {
        let holds = rule.holds(|condition| condition.test(known, is_on));
        outcomes.apply(rule, holds);
    }
    outcomes
}

impl Outcomes {
    /// The toggles that may end up on, and those that may end up off.
    #[inline]
    fn possible(self, Asked { enable, disable }: Asked) -> (u64, u64) {
        let [on, off, forced_on, forced_off] = self.0;
        let (unforced, unasked) = (on | off, !(enable | disable));
        (
            forced_on | unforced & enable & !disable | on & unasked,
            forced_off | unforced & disable | off & unasked,
        )
    }

    #[inline]
    pub(crate) fn is_on(self, toggle: ToggleId, asked: Asked) -> Truth {
        let (on, off) = self.possible(asked);
        Truth::of(off & toggle.bit() == 0, on & toggle.bit() != 0)
    }

    #[inline]
    pub(super) fn settle(self, asked: Asked, safe_values: u64) -> Settled {
        let (on, off) = self.possible(asked);
        let [default_on, default_off, ..] = self.0;
        let (enabled, assumed) = (on & (!off | safe_values), on & off);
        Settled {
            enabled,
            forced: !(default_on | default_off | assumed),
            assumed,
            requested: enabled & asked.enable & !asked.disable,
        }
    }
}
