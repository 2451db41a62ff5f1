//! Lints a database: what the loader finds, and rules that are dead, needless or at odds.

use super::search::{Budget, Earlier, Search, TooComplex, View};
use crate::adapter::{Adapter, Vocabulary};
use crate::database::load::Mode;
use crate::database::{Code, Database, Findings, Rule};
use crate::named::Named;

/// Everything that is wrong with a database, or with an overlay on `base`.
///
/// ```
/// use gpu_toggles::audit::check;
/// use gpu_toggles::database::Code;
///
/// let file = r#"
///     format = 1
///     [[toggle]]
///     name = "example"
///     description = "Shows a rule that cannot hold."
///     bug = "https://example.com/1"
///     [[toggle.rule]]
///     vendor = "nvidia"
///     driver = "radv"
/// "#;
/// assert_eq!(check("example.toml", file, None).list()[0].code, Code::NeverMatches);
/// ```
pub fn check(name: &str, text: &str, base: Option<&Database>) -> Findings {
    let (mut database, mode) = match base {
        Some(base) => (base.clone(), Mode::Overlay),
        None => (
            Database::without_toggles(Vocabulary::built_in().clone()),
            Mode::Database,
        ),
    };
    let file = database.files.len();
    let mut findings = database.merge(mode, name, text);
    for rules in database.rules.chunk_by(|a, b| a.toggle == b.toggle) {
        let Some(own) = rules.iter().find(|rule| rule.file == file) else {
            continue;
        };
        let budget = Budget::new(&database.info(own.toggle).name);
        let mut linter = Linter {
            database: &database,
            rules,
            file,
            budget: &budget,
            findings: &mut findings,
        };
        if let Err(error) = linter.lint() {
            linter.add(
                Code::TooComplex,
                own,
                &error.to_string(),
                "merge rules by listing several values in a key",
                &[],
            );
        }
    }
    findings
}

/// Lints one toggle's rules.
struct Linter<'a, 'f> {
    database: &'a Database,
    rules: &'a [Rule],
    /// The file under test.
    file: usize,
    budget: &'a Budget<'a>,
    findings: &'f mut Findings,
}

impl<'a> Linter<'a, '_> {
    fn add(&mut self, code: Code, rule: &Rule, message: &str, help: &str, others: &[&Rule]) {
        let related = others
            .iter()
            .filter(|it| it.file == self.file)
            .map(|it| it.line)
            .collect();
        self.findings.add_related(
            code,
            self.findings.span_of_line(rule.line),
            message,
            help,
            related,
        );
    }

    fn lint(&mut self) -> Result<(), TooComplex> {
        let mut live = Vec::new();
        for rule in self.rules {
            if rule.file == self.file && self.meeting(&[rule])?.is_none() {
                let message = format!("no adapter can match this rule: {}", self.why_dead(rule));
                self.add(
                    Code::NeverMatches,
                    rule,
                    &message,
                    "correct its keys, or delete it",
                    &[],
                );
            } else if !rule.unconfirmed {
                live.push(rule);
            }
        }
        let own: Vec<&Rule> = live
            .iter()
            .copied()
            .filter(|rule| rule.file == self.file)
            .collect();
        let mut at_odds = Vec::new();
        for on in own.iter().filter(|rule| rule.effect.is_on()) {
            let opposes = |off: &&&Rule| {
                !off.effect.is_on() && off.effect.is_forced() == on.effect.is_forced()
            };
            for off in own.iter().filter(opposes) {
                if let Some(adapter) = self.meeting(&[on, off])? {
                    self.report_conflict(on, off, &adapter);
                    at_odds.extend([on.line, off.line]);
                }
            }
        }
        for rule in own.into_iter().filter(|rule| !at_odds.contains(&rule.line)) {
            // Of two copies, the first stays.
            let is_later_copy = |other: &Rule| {
                (other.file, other.effect, &other.when, &other.unless)
                    == (rule.file, rule.effect, &rule.when, &rule.unless)
                    && other.line > rule.line
            };
            let all: Vec<&Rule> = live
                .iter()
                .copied()
                .filter(|other| !is_later_copy(other))
                .collect();
            if !self.matters(rule, &all)? {
                self.report_redundant(rule, &all)?;
            }
        }
        Ok(())
    }

    fn search(&self, rules: &[&'a Rule]) -> Search<'a, 'a> {
        Search::new(rules.iter().map(|&rule| (self.database, rule)), self.budget)
    }

    /// An adapter that all of `rules` match.
    fn meeting(&self, rules: &[&'a Rule]) -> Result<Option<Adapter>, TooComplex> {
        let example = self
            .search(rules)
            .example(|probe| View::new(self.database, probe, Earlier::Free).all_hold(rules))?;
        Ok(example.map(|probe| probe.adapter(&self.database.vocabulary)))
    }

    /// Whether any adapter fares differently without `rule`, which is one of `all`.
    fn matters(&self, rule: &'a Rule, all: &[&'a Rule]) -> Result<bool, TooComplex> {
        let others = || {
            all.iter()
                .copied()
                .filter(|other| !std::ptr::eq(*other, rule))
        };
        let example = self.search(all).example(|probe| {
            let view = View::new(self.database, probe, Earlier::Free);
            let hides_it = |other: &'a Rule| {
                (other.file, other.effect) >= (rule.file, rule.effect)
                    && view.holds(other).is_ok_and(|holds| holds)
            };
            match view.holds(rule) {
                Ok(false) => Ok(false),
                _ if others().any(hides_it) => Ok(false),
                holds => Ok(holds? && view.effect(all.iter().copied())? != view.effect(others())?),
            }
        })?;
        Ok(example.is_some())
    }

    fn why_dead(&self, rule: &'a Rule) -> String {
        let is_dead = |when: &[_]| {
            let part = Rule {
                when: when.to_vec().into(),
                unless: Default::default(),
                ..rule.clone()
            };
            let search = Search::new([(self.database, &part)], self.budget);
            let example =
                search.example(|probe| View::new(self.database, probe, Earlier::Free).holds(&part));
            example.is_ok_and(|example| example.is_none())
        };
        if !is_dead(&rule.when) {
            return "its exceptions take back all that it matches".to_owned();
        }
        let mut culprits = rule.when.to_vec();
        for place in (0..culprits.len()).rev() {
            let condition = culprits.remove(place);
            if !is_dead(&culprits) {
                culprits.insert(place, condition);
            }
        }
        match culprits
            .iter()
            .map(|it| self.database.in_words(it))
            .collect::<Vec<_>>()
            .as_slice()
        {
            [only] => format!("there is no such thing as {only}"),
            several => format!("{} never go together", crate::text::joined(several, "and")),
        }
    }

    fn report_conflict(&mut self, on: &Rule, off: &Rule, adapter: &Adapter) {
        let (first, second) = if on.line < off.line {
            (on, off)
        } else {
            (off, on)
        };
        let summary = adapter.summary(&self.database.vocabulary);
        let facts: String = summary
            .facts
            .iter()
            .map(|(name, value)| format!(", {name}={value}"))
            .collect();
        let message = format!(
            "this rule says {} and the one on line {} says {}, and both match: {summary}{facts}",
            second.effect.title(),
            first.line,
            first.effect.title(),
        );
        let help = "narrow one of them, or write the `off` rule as an `unless` of the other";
        self.add(Code::Conflict, second, &message, help, &[first]);
    }

    fn report_redundant(&mut self, rule: &'a Rule, all: &[&'a Rule]) -> Result<(), TooComplex> {
        let mut covering = Vec::new();
        for &other in all.iter().filter(|other| !std::ptr::eq(**other, rule)) {
            if self.meeting(&[rule, other])?.is_some() {
                covering.push(other);
            }
        }
        covering.sort_by_key(|it| (it.file, it.line));
        let places = covering
            .iter()
            .map(|it| format!("{}:{}", self.database.files[it.file], it.line));
        let message = match covering.len() {
            0 => "this rule is redundant: without it the toggle is off there too".to_owned(),
            _ => format!(
                "this rule is redundant: its adapters are all settled by {}",
                crate::text::joined(places, "and")
            ),
        };
        self.add(
            Code::Redundant,
            rule,
            &message,
            "delete it, and check again before deleting the next",
            &covering,
        );
        Ok(())
    }
}
