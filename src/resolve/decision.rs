//! Why a toggle is on or off.

use super::{Fix, Resolution};
use crate::database::{
    AppliedBy, Condition, NameError, Rule, RuleInfo, ToggleId, ToggleInfo, Truth,
};

/// What settled a toggle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Cause {
    /// No rule holds, so it is off.
    NoRule,
    /// A rule holds.
    Rule,
    /// The user asked.
    Request,
    /// It hangs on something unknown, so it took its safe value.
    Assumption,
    /// The adapter is a browser's WebGPU, which applies its own workarounds.
    Browser,
}

/// One of a toggle's rules, held against an adapter.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct RuleMatch<'a> {
    /// The rule.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub rule: RuleInfo<'a>,
    /// Whether it holds.
    pub holds: Truth,
    /// Where it does not: the conditions that fail, or the exception that applies.
    pub fails_on: Vec<String>,
    /// Where that is unknown: what would settle it.
    pub hangs_on: Vec<String>,
    /// Whether it singles out hardware or a driver, and is not about a whole back end.
    pub particular: bool,
}

/// One toggle as decided for one adapter, and why.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Decision<'a> {
    /// The toggle.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub toggle: &'a ToggleInfo,
    /// Whether it is on.
    pub enabled: bool,
    /// Whether no request can change it.
    pub forced: bool,
    /// Whether it hangs on something unknown.
    pub assumed: bool,
    /// What the user asked for, whether or not they got it.
    pub request: Option<bool>,
    /// What settled it.
    pub cause: Cause,
    /// Its rules, the strongest first.
    pub rules: Vec<RuleMatch<'a>>,
    /// The place in `rules` of the one that decided, or on which the assumption rests.
    pub deciding_rule: Option<usize>,
    /// For an assumption: what would settle it.
    pub hangs_on: Vec<String>,
    /// The update after which the rules no longer turn it on.
    pub fixed_in: Option<Fix>,
    /// Whether it is on and yet its pass will not run, being lossy and not asked for by name.
    pub unapplied: bool,
}

impl<'a> Decision<'a> {
    /// The rule that decided, or on which the assumption rests.
    pub fn rule(&self) -> Option<&RuleMatch<'a>> {
        self.deciding_rule.map(|place| &self.rules[place])
    }

    /// An unconfirmed rule that holds, and would have turned the toggle on.
    pub fn unconfirmed_rule(&self) -> Option<&RuleMatch<'a>> {
        let is_report = |it: &&RuleMatch| it.rule.unconfirmed && it.rule.effect.is_on();
        self.rules
            .iter()
            .filter(is_report)
            .find(|it| it.holds == Truth::True && !self.enabled)
    }

    /// The deciding rule's own link, or else the toggle's.
    pub fn bug(&self) -> Option<&'a str> {
        let rule = self.rule().or(self.unconfirmed_rule());
        rule.and_then(|it| it.rule.bug)
            .or(self.toggle.bug.as_deref())
    }
}

impl<'a> Resolution<'a, '_> {
    /// Why the toggle with this name or old name is on or off.
    ///
    /// # Errors
    ///
    /// No toggle has the name.
    pub fn decision(&self, toggle: &str) -> Result<Decision<'a>, NameError> {
        self.database.id(toggle).map(|id| self.decide(id))
    }

    /// Why each toggle is on or off, in the order of their names.
    pub fn decisions(&self) -> impl Iterator<Item = Decision<'a>> {
        self.database.ids().map(|id| self.decide(id))
    }

    /// As [`Self::decisions`], for the toggles that were requested or have a rule that may hold.
    pub fn relevant_decisions(&self) -> impl Iterator<Item = Decision<'a>> {
        self.decisions_with(|_| true)
    }

    /// As [`Self::relevant_decisions`], where that rule is an overlay's or singles out
    /// hardware or a driver. While the vendor is unknown nearly all of those may hold, so none counts.
    pub fn notable_decisions(&self) -> impl Iterator<Item = Decision<'a>> {
        let has_vendor = self.known.platforms.vendors.only_index().is_some();
        self.decisions_with(move |rule| {
            rule.is_overlaid()
                || rule.is_particular() && (has_vendor || self.holds(rule) == Truth::True)
        })
    }

    fn decisions_with(&self, counts: impl Fn(&Rule) -> bool) -> impl Iterator<Item = Decision<'a>> {
        let mut has_rule = vec![false; self.database.toggles.len()];
        for rule in self
            .database
            .rules
            .iter()
            .filter(|rule| self.holds(rule) != Truth::False && counts(rule))
        {
            has_rule[rule.toggle.place()] = true;
        }
        let ids = self
            .database
            .ids()
            .filter(move |&id| has_rule[id.place()] || self.request(id).is_some());
        ids.map(|id| self.decide(id))
    }

    fn request(&self, toggle: ToggleId) -> Option<bool> {
        self.asked[toggle.word()].request(toggle)
    }

    fn test(&self, condition: &Condition) -> Truth {
        condition.test(&self.known, |earlier| self.is_on(earlier))
    }

    fn holds(&self, rule: &Rule) -> Truth {
        rule.holds(|condition| self.test(condition))
            .min((!self.known.is_in_browser()).into())
    }

    pub(crate) fn decide(&self, id: ToggleId) -> Decision<'a> {
        let toggle = self.database.info(id);
        let (enabled, request) = (self.has(id, |word| word.enabled), self.request(id));
        let (forced, assumed) = (
            self.has(id, |word| word.forced),
            self.has(id, |word| word.assumed),
        );
        let rules = self.database.rules_of(id).iter().rev();
        let rules: Vec<RuleMatch> = rules.map(|rule| self.match_rule(rule)).collect();

        // A rule that surely holds hides all the weaker ones.
        let acting = || {
            rules
                .iter()
                .enumerate()
                .filter(|(_, it)| !it.rule.unconfirmed)
        };
        let sure = acting()
            .find(|(_, it)| it.holds == Truth::True)
            .map(|(place, _)| place);
        let open = || {
            acting().filter(|&(place, it)| {
                it.holds == Truth::Unknown && sure.is_none_or(|sure| place < sure)
            })
        };
        let (cause, deciding_rule) = match request {
            _ if assumed => {
                let likeliest = open()
                    .min_by_key(|(_, it)| (it.rule.effect.is_on() != enabled, it.hangs_on.len()));
                (Cause::Assumption, likeliest.map(|(place, _)| place))
            }
            Some(_) if !forced => (Cause::Request, None),
            _ if sure.is_some() => (Cause::Rule, sure),
            _ if self.known.is_in_browser() => (Cause::Browser, None),
            _ => (Cause::NoRule, None),
        };
        let hangs_on = distinct(
            open()
                .filter(|_| assumed)
                .flat_map(|(_, it)| it.hangs_on.iter().cloned()),
        );
        Decision {
            toggle,
            enabled,
            forced,
            assumed,
            request,
            cause,
            deciding_rule,
            hangs_on,
            fixed_in: self.fix(id),
            unapplied: enabled
                && toggle.lossy
                && toggle.applied_by == AppliedBy::Pass
                && request != Some(true),
            rules,
        }
    }

    fn match_rule(&self, rule: &'a Rule) -> RuleMatch<'a> {
        let database = self.database;
        let holds = self.holds(rule);
        let (mut fails_on, mut hangs_on) = (Vec::new(), Vec::new());
        match holds {
            Truth::True => {}
            Truth::False => {
                let failing = rule.when.iter().filter(|it| self.test(it) == Truth::False);
                fails_on.extend(failing.map(|it| format!("needs {}", database.in_words(it))));
                let applies =
                    |clause: &[Condition]| clause.iter().all(|it| self.test(it) == Truth::True);
                let exceptions = rule.unless.iter().filter(|clause| applies(clause));
                fails_on.extend(
                    exceptions.map(|it| format!("excepts {}", database.clause_in_words(it))),
                );
            }
            Truth::Unknown => {
                let open = rule.open_conditions(|condition| self.test(condition));
                hangs_on = distinct(open.map(|it| database.subject_of(it)));
            }
        }
        let particular = rule.is_particular();
        RuleMatch {
            rule: database.rule_info(rule),
            holds,
            fails_on,
            hangs_on,
            particular,
        }
    }
}

fn distinct(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::BTreeSet::new();
    texts.filter(|text| seen.insert(text.clone())).collect()
}
