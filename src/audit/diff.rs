//! What an edit to a database does, as the kinds of adapter that it affects.

use super::search::{Budget, Earlier, Search, TooComplex, Tree, View, rules_behind};
use crate::adapter::Adapter;
use crate::database::{Database, Effect, ToggleId, ToggleInfo};
use crate::named::Named;

/// What became of one toggle.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct ToggleDiff<'a> {
    /// Its name, the new one if it has two.
    pub name: &'a str,
    /// What changed about the toggle itself, in plain words.
    pub notes: Vec<String>,
    /// The kinds of adapter that fare differently. They do not overlap.
    pub regions: Vec<Region>,
}

/// A kind of adapter that fares differently.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Region {
    /// The adapters, as in "RADV, Mesa from 25.2 and before 25.3".
    pub adapters: String,
    /// The gist of what happens to them.
    pub change: Change,
    /// What the old rules made of the toggle there.
    pub before: Effect,
    /// What the new rules make of it.
    pub after: Effect,
    /// One such adapter, in the new database's vocabulary.
    #[serde(skip)]
    pub example: Adapter,
}

/// How an adapter fares differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// The toggle was off, and is on.
    Gains,
    /// The toggle was on, and is off.
    Loses,
    /// The value is the same, but whether a request can change it is not.
    Forcing,
}

/// The effects before and after, and an adapter that has them.
struct Outcome((Effect, Effect), Option<Adapter>);

impl PartialEq for Outcome {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

/// The toggles that differ between two databases, in the order of their names. How the rules are
/// ordered or split makes no difference: only what they do to adapters.
///
/// # Errors
///
/// A toggle's rules have too many cases to compare.
pub fn diff<'a>(old: &'a Database, new: &'a Database) -> Result<Vec<ToggleDiff<'a>>, TooComplex> {
    // A toggle that was renamed keeps its old name as an alias.
    let mut pairs: Vec<_> = old
        .ids()
        .map(|id| (Some(id), new.find(&old.info(id).name)))
        .collect();
    let mut is_paired = vec![false; new.toggles.len()];
    pairs
        .iter()
        .filter_map(|pair| pair.1)
        .for_each(|id| is_paired[id.place()] = true);
    pairs.extend(
        new.ids()
            .filter(|id| !is_paired[id.place()])
            .map(|id| (None, Some(id))),
    );
    let mut diffs = Vec::new();
    for (was, is) in pairs {
        let (before, after) = (was.map(|id| old.info(id)), is.map(|id| new.info(id)));
        let name = after.or(before).map_or("", |toggle| &toggle.name);
        let diff = ToggleDiff {
            name,
            notes: notes(before, after),
            regions: regions(name, (old, was), (new, is))?,
        };
        if !(diff.notes.is_empty() && diff.regions.is_empty()) {
            diffs.push(diff);
        }
    }
    diffs.sort_by_key(|diff| diff.name);
    Ok(diffs)
}

type Side<'a> = (&'a Database, Option<ToggleId>);

fn regions(name: &str, old: Side, new: Side) -> Result<Vec<Region>, TooComplex> {
    let budget = Budget::new(name);
    let rules = rules_behind(old.0, old.1)
        .into_iter()
        .chain(rules_behind(new.0, new.1));
    let tree = Search::new(rules, &budget).tree(&|probe| {
        let [before, after] = [old, new].map(|(database, toggle)| {
            let rules = toggle.map_or(&[][..], |id| database.rules_of(id));
            View::new(database, probe, Earlier::ByRules).effect(rules.iter())
        });
        Ok(match (before?, after?) {
            (before, after) if before == after => Outcome((Effect::Off, Effect::Off), None),
            effects => Outcome(effects, Some(probe.adapter(&new.0.vocabulary))),
        })
    })?;
    let mut regions = Vec::new();
    collect(tree, "", &mut regions);
    regions.sort_by_key(|region| region.change);
    Ok(regions)
}

fn collect(tree: Tree<Outcome>, path: &str, regions: &mut Vec<Region>) {
    match tree {
        Tree::Leaf(Outcome(_, None)) => {}
        Tree::Leaf(Outcome((before, after), Some(example))) => {
            let change = match (before.is_on(), after.is_on()) {
                (false, true) => Change::Gains,
                (true, false) => Change::Loses,
                _ => Change::Forcing,
            };
            let adapters = path
                .strip_prefix(", ")
                .unwrap_or("every adapter")
                .to_owned();
            regions.push(Region {
                adapters,
                change,
                before,
                after,
                example,
            });
        }
        Tree::Split(branches) => {
            for (words, tree) in branches {
                collect(tree, &format!("{path}, {words}"), regions);
            }
        }
    }
}

fn notes(old: Option<&ToggleInfo>, new: Option<&ToggleInfo>) -> Vec<String> {
    let (Some(old), Some(new)) = (old, new) else {
        return vec![if old.is_none() { "added" } else { "removed" }.to_owned()];
    };
    let keys = |it: &ToggleInfo| {
        let or_none = |text: &Option<_>| text.as_deref().unwrap_or("none").to_owned();
        let sorted = |texts: &[_]| {
            let mut texts = texts.to_vec();
            texts.sort();
            or_none(&(!texts.is_empty()).then(|| texts.join(" ").into()))
        };
        let keys: [(&str, String); 11] = [
            ("name", it.name.to_string()),
            ("kind", it.kind.name().to_owned()),
            ("stage", it.stage.name().to_owned()),
            ("applied_by", it.applied_by.name().to_owned()),
            ("lossy", it.lossy.to_string()),
            ("description", it.description.to_string()),
            ("bug", or_none(&it.bug)),
            ("see", sorted(&it.see)),
            ("gap", or_none(&it.gap)),
            ("symptom", or_none(&it.symptom)),
            ("aliases", sorted(&it.aliases)),
        ];
        keys
    };
    let changed = keys(old)
        .into_iter()
        .zip(keys(new))
        .filter(|(old, new)| old != new);
    changed
        .map(|((key, old), (_, new))| format!("{key} was \"{old}\", and is \"{new}\""))
        .collect()
}
