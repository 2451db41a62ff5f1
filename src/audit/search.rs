//! Puts a question to every adapter at once, by trying only the facts that it hangs on.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::case_wording::in_words;
use super::cases::{Case, Conditions, Probe};
use crate::adapter::{Adapter, Known, Platforms};
use crate::database::{Condition, Database, Effect, Rule, ToggleId, Truth};
use crate::resolve::evaluate::{Asked, by_rules};

/// The most conditions that are tested for one toggle.
const MAX_STEPS: usize = 20_000_000;

/// The most facts on which one answer may hang, which bounds the recursion.
const MAX_DEPTH: usize = 200;

/// What trying one more case costs, in tested conditions.
const STEPS_PER_CASE: usize = 20;

/// A toggle's rules tell too many cases apart to try them all.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rules of `{0}` have too many cases to compare")]
pub struct TooComplex(String);

/// What is left of the work allowed for one toggle.
pub struct Budget<'a> {
    toggle: &'a str,
    steps: Cell<usize>,
}

impl<'a> Budget<'a> {
    pub fn new(toggle: &'a str) -> Self {
        Self {
            toggle,
            steps: Cell::new(MAX_STEPS),
        }
    }

    fn exceeded(&self) -> TooComplex {
        TooComplex(self.toggle.to_owned())
    }

    fn spend(&self, steps: usize) -> Result<(), TooComplex> {
        self.steps.set(
            self.steps
                .get()
                .checked_sub(steps)
                .ok_or_else(|| self.exceeded())?,
        );
        Ok(())
    }
}

/// The condition on which an answer hangs.
pub type Open<'a> = (&'a Database, &'a Condition);

/// An answer that holds for every adapter that the probe stands for.
pub type Answer<'a, T> = Result<T, Open<'a>>;

/// How a rule's condition on another toggle is answered.
#[derive(Clone, Copy)]
pub enum Earlier {
    /// By that toggle's rules.
    ByRules,
    /// Either way, since the user may ask for it.
    Free,
}

/// One database's view of a probe.
pub struct View<'a, 'p> {
    database: &'a Database,
    probe: &'p Probe<'a>,
    adapter: Adapter,
    earlier: Earlier,
    earlier_truths: RefCell<BTreeMap<ToggleId, Truth>>,
}

impl<'a, 'p> View<'a, 'p> {
    pub fn new(database: &'a Database, probe: &'p Probe<'a>, earlier: Earlier) -> Self {
        let adapter = probe.adapter(&database.vocabulary);
        Self {
            database,
            probe,
            adapter,
            earlier,
            earlier_truths: RefCell::default(),
        }
    }

    /// With nothing inferred, since two databases might infer differently.
    fn known(&self) -> Known<'_> {
        let vocabulary = &self.database.vocabulary;
        Known::on(
            Platforms::of(&self.adapter, vocabulary),
            &self.adapter,
            vocabulary,
        )
    }

    fn is_on(&self, toggle: ToggleId) -> Truth {
        if let Earlier::Free = self.earlier {
            let name = &self.database.info(toggle).name;
            let taken = self.probe.toggles.iter().find(|(taken, _)| taken == name);
            return taken.map_or(Truth::Unknown, |&(_, on)| on.into());
        }
        let remembered = self.earlier_truths.borrow().get(&toggle).copied();
        remembered.unwrap_or_else(|| {
            let rules = self.database.rules_of(toggle);
            let truth =
                by_rules(rules, &self.known(), &|it| self.is_on(it)).is_on(toggle, Asked::NOTHING);
            self.earlier_truths.borrow_mut().insert(toggle, truth);
            truth
        })
    }

    /// Whether the rule's conditions hold.
    pub fn holds(&self, rule: &'a Rule) -> Answer<'a, bool> {
        let known = self.known();
        let test = |condition: &Condition| condition.test(&known, |it| self.is_on(it));
        match rule.holds(test) {
            Truth::Unknown => match (rule.open_conditions(test).next(), self.earlier) {
                (Some(&Condition::Toggle { toggle, .. }), Earlier::ByRules) => self
                    .effect(self.database.rules_of(toggle).iter())
                    .map(|_| false),
                (open, _) => open.map_or(Ok(false), |open| Err((self.database, open))),
            },
            truth => Ok(truth == Truth::True),
        }
    }

    /// Whether all of `rules` hold. One that surely fails settles it, wherever it stands.
    pub fn all_hold(&self, rules: &[&'a Rule]) -> Answer<'a, bool> {
        let answers: Vec<_> = rules.iter().map(|rule| self.holds(rule)).collect();
        if answers.iter().any(|answer| matches!(answer, Ok(false))) {
            return Ok(false);
        }
        answers.into_iter().find(Result::is_err).unwrap_or(Ok(true))
    }

    /// What one toggle's `rules`, from the weakest to the strongest, make of it.
    pub fn effect(
        &self,
        rules: impl DoubleEndedIterator<Item = &'a Rule> + Clone,
    ) -> Answer<'a, Effect> {
        let Some(toggle) = rules.clone().next().map(|rule| rule.toggle) else {
            return Ok(Effect::Off);
        };
        let known = self.known();
        if let Some(effect) =
            by_rules(rules.clone(), &known, &|it| self.is_on(it)).only_effect(toggle)
        {
            return Ok(effect);
        }
        let mut strongest_first = rules.rev().filter(|rule| rule.acts_on(&known));
        strongest_first
            .try_for_each(|rule| self.holds(rule).map(drop))
            .map(|()| Effect::Off)
    }
}

/// Answers as they depend on the adapter. Equal neighbours are merged.
#[derive(PartialEq)]
pub enum Tree<T> {
    Leaf(T),
    Split(Vec<(String, Tree<T>)>),
}

/// A question about some rules.
pub struct Search<'a, 'b> {
    conditions: Conditions<'a>,
    budget: &'b Budget<'b>,
}

impl<'a, 'b> Search<'a, 'b> {
    /// `rules` are all that the question reads, those of one database together.
    pub fn new(
        rules: impl IntoIterator<Item = (&'a Database, &'a Rule)>,
        budget: &'b Budget,
    ) -> Self {
        let conditions = rules.into_iter().flat_map(|(database, rule)| {
            rule.conditions()
                .map(move |condition| (database, condition))
        });
        Self {
            conditions: Conditions(conditions.collect()),
            budget,
        }
    }

    fn split(
        &self,
        probe: &Probe<'a>,
        open: Open<'a>,
        depth: usize,
    ) -> Result<Vec<Case<'a>>, TooComplex> {
        let cases = self
            .conditions
            .split(probe, open)
            .filter(|_| depth < MAX_DEPTH);
        let cases = cases.ok_or_else(|| self.budget.exceeded())?;
        self.budget
            .spend(cases.len() * (STEPS_PER_CASE + self.conditions.0.len()))?;
        Ok(cases)
    }

    /// An adapter for which the answer is yes, if there is one.
    pub fn example(
        &self,
        ask: impl Fn(&Probe<'a>) -> Answer<'a, bool>,
    ) -> Result<Option<Probe<'a>>, TooComplex> {
        let mut waiting = vec![(Probe::default(), 0)];
        while let Some((probe, depth)) = waiting.pop() {
            match ask(&probe) {
                Ok(true) => return Ok(Some(probe)),
                Ok(false) => {}
                Err(open) => {
                    let cases = self.split(&probe, open, depth)?;
                    waiting.extend(cases.into_iter().rev().map(|case| (case.probe, depth + 1)));
                }
            }
        }
        Ok(None)
    }

    /// The answer for every adapter. `ask` sees each kind of adapter once.
    pub fn tree<T: PartialEq>(
        &self,
        ask: &dyn Fn(&Probe<'a>) -> Answer<'a, T>,
    ) -> Result<Tree<T>, TooComplex> {
        self.subtree(&Probe::default(), ask, 0)
    }

    fn subtree<T: PartialEq>(
        &self,
        probe: &Probe<'a>,
        ask: &dyn Fn(&Probe<'a>) -> Answer<'a, T>,
        depth: usize,
    ) -> Result<Tree<T>, TooComplex> {
        let open = match ask(probe) {
            Ok(answer) => return Ok(Tree::Leaf(answer)),
            Err(open) => open,
        };
        let cases = self.split(probe, open, depth)?;
        let mut groups: Vec<(Vec<bool>, Tree<T>)> = Vec::new();
        for (place, case) in cases.iter().enumerate() {
            let tree = self.subtree(&case.probe, ask, depth + 1)?;
            let group = groups
                .iter()
                .position(|(_, other)| *other == tree)
                .unwrap_or_else(|| {
                    groups.push((vec![false; cases.len()], tree));
                    groups.len() - 1
                });
            groups[group].0[place] = true;
        }
        if groups.len() == 1 {
            return Ok(groups.swap_remove(0).1);
        }
        let worded = groups
            .into_iter()
            .map(|(chosen, tree)| (in_words(&cases, &chosen, &open.0.vocabulary), tree));
        Ok(Tree::Split(worded.collect()))
    }
}

/// The toggle's rules, and those of the toggles that they read.
pub fn rules_behind(database: &Database, toggle: Option<ToggleId>) -> Vec<(&Database, &Rule)> {
    let mut toggles: Vec<ToggleId> = toggle.into_iter().collect();
    let mut rules = Vec::new();
    let mut done = 0;
    while let Some(&toggle) = toggles.get(done) {
        for rule in database.rules_of(toggle) {
            rules.push((database, rule));
            for condition in rule.conditions() {
                match condition {
                    Condition::Toggle { toggle, .. } if !toggles.contains(toggle) => {
                        toggles.push(*toggle)
                    }
                    _ => {}
                }
            }
        }
        done += 1;
    }
    rules
}
