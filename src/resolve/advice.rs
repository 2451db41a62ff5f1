//! Known-bad adapters and features: what to prefer, and what to tell the end user.

use std::fmt;

use super::{Fix, Requests, Resolution};
use crate::adapter::{Adapter, DeviceType};
use crate::database::{Database, Kind, ToggleInfo};

/// A known fault that no workaround hides. It displays as a sentence or two for the end user.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice<'a> {
    /// The entry, of kind [`Kind::AvoidAdapter`] or [`Kind::AvoidFeature`].
    pub toggle: &'a ToggleInfo,
    /// The update that cures it, if one is known.
    pub fixed_in: Option<Fix>,
    model: Option<String>,
}

impl fmt::Display for Advice<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gpu = self.model.as_deref().unwrap_or("GPU");
        let symptom = self
            .toggle
            .symptom
            .as_deref()
            .unwrap_or("has a known fault");
        write!(f, "The {gpu}'s driver {}.", symptom.trim_end_matches('.'))?;
        let Some(Fix {
            software,
            version,
            after,
        }) = self.fixed_in
        else {
            return Ok(());
        };
        let (title, version) = (software.title(), software.spell(version));
        match after {
            true => write!(f, " Update to a version later than {title} {version}."),
            false => write!(f, " Update to {title} {version} or later."),
        }
    }
}

impl<'a> Resolution<'a, '_> {
    /// The reasons to avoid this adapter, then those to avoid some of its features. Nothing is
    /// advised by assumption.
    pub fn advice(&self) -> Vec<Advice<'a>> {
        let mut advice = Vec::new();
        for id in self
            .database
            .ids()
            .filter(|&id| self.has(id, |word| word.enabled))
        {
            let toggle = self.database.info(id);
            if matches!(toggle.kind, Kind::AvoidAdapter | Kind::AvoidFeature) {
                let model = self.known.adapter.summary(self.known.vocabulary).model;
                advice.push(Advice {
                    toggle,
                    fixed_in: self.fix(id),
                    model,
                });
            }
        }
        advice.sort_by_key(|advice| advice.toggle.kind);
        advice
    }
}

/// A candidate, with what is known against it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ranked<'a, T> {
    /// The candidate as it was given.
    pub adapter: T,
    /// What is known against it: empty for a good one.
    pub advice: Vec<Advice<'a>>,
}

impl<T> Ranked<'_, T> {
    /// Whether another adapter should be used if there is one.
    pub fn is_known_bad(&self) -> bool {
        self.advice
            .iter()
            .any(|advice| advice.toggle.kind == Kind::AvoidAdapter)
    }
}

impl Database {
    /// Orders `candidates` so that the known-bad ones come last. None is dropped. Among the good
    /// and among the bad, software renderers follow GPUs, and otherwise the given order stays.
    pub fn rank<T>(
        &self,
        candidates: impl IntoIterator<Item = T>,
        requests: &Requests,
        describe: impl Fn(&T) -> Adapter,
    ) -> Vec<Ranked<'_, T>> {
        let ranked = candidates.into_iter().map(|candidate| {
            let adapter = describe(&candidate);
            let advice = self.resolve(&adapter, requests).advice();
            let ranked = Ranked {
                adapter: candidate,
                advice,
            };
            (
                (
                    ranked.is_known_bad(),
                    adapter.device_type == Some(DeviceType::Cpu),
                ),
                ranked,
            )
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, ranked)| ranked).collect()
    }
}
