//! How many of a product's users each workaround reaches.

use crate::database::{Database, Kind};
use crate::{Adapter, Requests};

/// How far one workaround reaches.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Reach<'a> {
    /// Its name.
    pub name: &'a str,
    /// The adapters for which it is on.
    pub adapters: usize,
    /// Of those, the ones for which it is on only by assumption.
    pub assumed: usize,
    /// `adapters` as a share of all, from 0 to 1.
    pub share: f64,
    /// `assumed` as a share of all, from 0 to 1.
    pub assumed_share: f64,
}

/// Counts, over any number of adapters, those that each workaround is on for.
#[derive(Clone, Debug)]
pub struct Tally<'a> {
    database: &'a Database,
    total: usize,
    /// For each toggle, how often it was on, and how often on by assumption.
    counts: Vec<(usize, usize)>,
}

impl<'a> Tally<'a> {
    /// No adapters yet.
    pub fn new(database: &'a Database) -> Self {
        Self {
            database,
            total: 0,
            counts: vec![(0, 0); database.toggles.len()],
        }
    }

    /// Counts `adapter` so many `times`.
    pub fn add(&mut self, adapter: &Adapter, requests: &Requests, times: usize) {
        let resolution = self.database.resolve(adapter, requests);
        self.total += times;
        for id in resolution.ids(|word| word.enabled) {
            self.counts[id.place()].0 += times;
            self.counts[id.place()].1 +=
                times * usize::from(resolution.has(id, |word| word.assumed));
        }
    }

    /// How many adapters were counted.
    pub fn total(&self) -> usize {
        self.total
    }

    /// Every workaround that has a rule, the furthest-reaching first.
    pub fn reach(&self) -> Vec<Reach<'a>> {
        let share = |count: usize| count as f64 / self.total.max(1) as f64;
        let reach = self.database.ids().filter_map(|id| {
            let (toggle, (adapters, assumed)) = (self.database.info(id), self.counts[id.place()]);
            let counts = toggle.kind <= Kind::Workaround
                && (adapters > 0 || !self.database.rules_of(id).is_empty());
            counts.then(|| Reach {
                name: &toggle.name,
                adapters,
                assumed,
                share: share(adapters),
                assumed_share: share(assumed),
            })
        });
        let mut reach: Vec<_> = reach.collect();
        reach.sort_by_key(|it| std::cmp::Reverse(it.adapters));
        reach
    }
}
