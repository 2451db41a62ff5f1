//! Builds a database's [`Index`].

use std::collections::{BTreeMap, HashMap};

use crate::adapter::{Adapter, Backend, Known, Platforms};
use crate::database::{
    Batch, Bucket, Condition, Database, Effect, Index, OpenRule, Outcomes, Rule, Test, ToggleId,
    Truth,
};
use crate::named::{Named, Set};

/// A bucket may hold every rule, so past this many there is one for each back end only.
const MOST_RULES_FOR_FINE_BUCKETS: usize = 4000;

pub fn index(database: &Database) -> Index {
    let vocabulary = &database.vocabulary;
    let (conditions, needs) = distinct_conditions(&database.rules);
    let bucket = |backend, driver, vendors| {
        let adapter = Adapter {
            backend,
            driver,
            ..Adapter::default()
        };
        let platforms = Platforms {
            vendors,
            ..Platforms::of(&adapter, vocabulary)
        };
        let builder = Builder {
            database,
            conditions: &conditions,
            needs: &needs,
            known: Known::on(platforms, &adapter, vocabulary),
        };
        builder.bucket()
    };
    let is_fine = database.rules.len() <= MOST_RULES_FOR_FINE_BUCKETS;
    let rows = Backend::ALL.iter().map(|&backend| backend.into());
    let by_backend_and_vendor = rows.chain([Backend::NATIVE]).flat_map(|backend| {
        let columns = (0..vocabulary.vendors.len()).map(Set::at);
        let columns = columns.chain([Set::UNNAMED]).filter(move |_| is_fine);
        let columns = columns.chain([Set::ANY]);
        columns.map(move |vendors| bucket(backend, None, vendors))
    });
    let by_driver = vocabulary.drivers.iter().filter(|_| is_fine).map(|driver| {
        // With several vendors, the vendor's own bucket leaves less work.
        let vendors = driver.vendors.only_index().map_or(Set::EMPTY, Set::at);
        (
            vendors,
            bucket(Backend::Vulkan.into(), Some(driver.id), vendors),
        )
    });
    Index {
        by_backend_and_vendor: by_backend_and_vendor.collect(),
        by_driver: by_driver.collect(),
    }
}

/// A place among the distinct conditions, and whether it is the opposite that must hold.
type Need = (u32, bool);

/// The distinct conditions, cheap ones first, and each rule's in terms of those.
fn distinct_conditions(rules: &[Rule]) -> (Vec<Condition>, Vec<Vec<Need>>) {
    let all = rules.iter().flat_map(|rule| rule.when.iter());
    let mut conditions: Vec<_> = all.map(|condition| up_to_opposites(condition).0).collect();
    conditions.sort_by_key(cost);
    let mut places = HashMap::new();
    conditions.retain(|condition| {
        let next = places.len() as u32;
        *places.entry(condition.clone()).or_insert(next) == next
    });
    let need = |condition| {
        let (condition, is_opposite) = up_to_opposites(condition);
        (places[&condition], is_opposite)
    };
    let needs = rules.iter().map(|it| it.when.iter().map(need).collect());
    (conditions, needs.collect())
}

/// The same for `condition` as for its opposite, and whether it is the opposite.
fn up_to_opposites(condition: &Condition) -> (Condition, bool) {
    match *condition {
        Condition::Toggle { toggle, on } => (Condition::Toggle { toggle, on: true }, !on),
        Condition::Fact {
            fact,
            low: low @ 1..,
            high: u32::MAX,
        } => {
            let (low, high) = (0, low - 1);
            (Condition::Fact { fact, low, high }, true)
        }
        _ => (condition.clone(), false),
    }
}

fn cost(condition: &Condition) -> usize {
    match condition {
        Condition::Name { any, .. } => 4 + any.len(),
        Condition::Device(_) => 3,
        Condition::Version { .. } | Condition::OsVersion(_) => 2,
        Condition::Fact { .. } | Condition::Toggle { .. } => 1,
        _ => 0,
    }
}

struct Builder<'a> {
    database: &'a Database,
    conditions: &'a [Condition],
    needs: &'a [Vec<Need>],
    /// An adapter of which no more is known than the bucket's key.
    known: Known<'a>,
}

impl Builder<'_> {
    fn test(&self, condition: &Condition) -> Truth {
        match condition {
            // An adapter may state a version that its platform would not suggest.
            Condition::Version { .. } => Truth::Unknown,
            _ => condition.test(&self.known, |_| Truth::Unknown),
        }
    }

    fn bucket(&self) -> Bucket {
        let Database { rules, toggles, .. } = self.database;
        let mut start = vec![Outcomes::ALL_OFF; toggles.len().div_ceil(64)];
        let mut open: Vec<usize> = Vec::new();
        let places = rules.iter().enumerate();
        for (place, rule) in places.filter(|(_, rule)| rule.acts_on(&self.known)) {
            match rule.holds(|condition| self.test(condition)) {
                Truth::False => {}
                Truth::Unknown => open.push(place),
                Truth::True => {
                    while open.pop_if(|it| rules[*it].toggle == rule.toggle).is_some() {}
                    start[rule.toggle.word()].apply(rule, Truth::True);
                }
            }
        }
        let stage = |&place: &usize| self.database.info(rules[place].toggle).stage;
        let reads_toggles = open.iter().any(|&place| {
            let mut conditions = rules[place].conditions();
            conditions.any(|it| matches!(it, Condition::Toggle { .. }))
        });
        let stages = open.chunk_by(|a, b| !reads_toggles || stage(a) == stage(b));
        let batches = stages.flat_map(|stage| stage.chunks(64));
        let mut last = None;
        let batches = batches.map(|places| {
            let before = std::mem::replace(&mut last, places.last().map(|&it| rules[it].toggle));
            self.batch(places, before, &start)
        });
        Bucket {
            batches: batches.collect(),
            start: start.into(),
        }
    }

    /// `before` is the toggle with which the batch before ends.
    fn batch(&self, places: &[usize], before: Option<ToggleId>, start: &[Outcomes]) -> Batch {
        let (mut rules, mut continuing, mut excepting) = (Vec::new(), 0, 0);
        let (mut left, mut beaten) = (BTreeMap::new(), (None, 0_u64));
        for (bit, &place) in places.iter().enumerate() {
            let rule = &self.database.rules[place];
            let toggle = rule.toggle;
            let weaker = if beaten.0 == Some(toggle) {
                beaten.1
            } else {
                0
            };
            beaten = (Some(toggle), weaker | 1 << bit);
            let at_start = start[toggle.word()].only_effect(toggle);
            rules.push(OpenRule {
                place: place as u16,
                word: toggle.word() as u16,
                bit: toggle.bit(),
                effect: rule.effect,
                replaces: at_start.unwrap_or(Effect::Off),
                spares: !beaten.1,
            });
            continuing |= u64::from(before == Some(toggle)) << bit;
            if rule.is_excepted(|condition| self.test(condition)) != Truth::False {
                excepting |= 1 << bit;
            }
            for (condition, &(test, is_opposite)) in rule.when.iter().zip(&self.needs[place]) {
                if self.test(condition) == Truth::Unknown {
                    left.entry(test).or_insert([u64::MAX; 2])[usize::from(is_opposite)] &=
                        !(1 << bit);
                }
            }
        }
        let (mut facts, mut tests) = (Vec::new(), Vec::new());
        for (condition, leaves) in left {
            let concerns = !(leaves[0] & leaves[1]);
            match self.conditions[condition as usize] {
                Condition::Fact { fact, low: 0, high } => facts.push(Test {
                    condition: (fact, high),
                    concerns,
                    leaves,
                }),
                ref other => tests.push(Test {
                    condition: other.clone(),
                    concerns,
                    leaves,
                }),
            }
        }
        Batch {
            rules: rules.into(),
            facts: facts.into(),
            tests: tests.into(),
            continuing,
            excepting,
        }
    }
}
