//! Which workarounds have a fix, which want a review, and which a product can delete.

use std::fmt;

use jiff::civil::Date;

use super::search::{Budget, Earlier, Search, TooComplex, View, rules_behind};
use crate::adapter::{BadVersion, Numbering, Os, Version, Vocabulary};
use crate::database::{
    Bound, Condition, Database, Effect, Kind, Rule, RuleInfo, ToggleId, ToggleInfo, VersionRange,
};
use crate::named::Named;
use crate::resolve::Fix;
use crate::text::{UnknownName, excerpt};

/// Where one workaround stands.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Status<'a> {
    /// Its name.
    pub name: &'a str,
    /// The versions at which its rules end.
    pub fixed_in: Vec<Fix>,
    /// The rules that have no end, in plain words.
    pub open: Vec<String>,
    /// When it was last reviewed.
    pub reviewed: Option<&'a str>,
}

/// The workarounds, and the advice to avoid things, that some rule turns on.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Inventory<'a> {
    /// Those with a fixed version, for some of their adapters at least.
    pub fixed: Vec<Status<'a>>,
    /// Those with none.
    pub unfixed: Vec<Status<'a>>,
    /// Those not reviewed for a year, or ever.
    pub stale: Vec<Status<'a>>,
}

/// Each workaround that some rule turns on, with those rules.
fn workarounds(database: &Database) -> impl Iterator<Item = (ToggleId, &ToggleInfo, Vec<&Rule>)> {
    database.ids().filter_map(|id| {
        let turn_on = database
            .rules_of(id)
            .iter()
            .rev()
            .filter(|rule| rule.effect.is_on() && !rule.unconfirmed);
        let (toggle, rules) = (database.info(id), turn_on.collect::<Vec<_>>());
        (toggle.kind <= Kind::Workaround && !rules.is_empty()).then_some((id, toggle, rules))
    })
}

/// Sorts the workarounds by whether a fix is known, and picks those unreviewed for a year `today`.
pub fn inventory(database: &Database, today: Date) -> Inventory<'_> {
    let year_ago = today.saturating_sub(jiff::Span::new().years(1));
    let mut inventory = Inventory::default();
    for (_, toggle, rules) in workarounds(database) {
        let mut status = Status {
            name: &toggle.name,
            fixed_in: Vec::new(),
            open: Vec::new(),
            reviewed: toggle.reviewed.as_deref(),
        };
        for rule in rules {
            let fixes = Fix::ending(rule, &database.vocabulary);
            status
                .open
                .extend(fixes.is_empty().then(|| database.rule_info(rule).when));
            status.fixed_in.extend(fixes);
        }
        status.fixed_in.sort();
        status.fixed_in.dedup();
        if status
            .reviewed
            .and_then(|date| date.parse::<Date>().ok())
            .is_none_or(|date| date <= year_ago)
        {
            inventory.stale.push(status.clone());
        }
        if status.fixed_in.is_empty() {
            &mut inventory.unfixed
        } else {
            &mut inventory.fixed
        }
        .push(status);
    }
    inventory
}

/// The oldest version of a driver or an OS that a product supports.
#[derive(Clone, Debug)]
pub struct Floor {
    title: String,
    /// Holds for the adapters that are too old.
    too_old: Rule,
}

/// Text that is no [`Floor`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadFloor {
    /// It is not a name and a version.
    #[error("`{0}` should be a name and a version, as in mesa=24 or macos=14.2")]
    Shape(String),
    /// The name means nothing.
    #[error(transparent)]
    Name(#[from] UnknownName),
    /// The version is none.
    #[error(transparent)]
    Version(#[from] BadVersion),
}

impl Floor {
    /// Reads `mesa=24`, `Mesa 24` or `macos>=14`. The name is an OS's, a numbering's, a vendor's or
    /// a driver's, tried in that order.
    ///
    /// # Errors
    ///
    /// The name or the version cannot be read.
    pub fn parse(text: &str, vocabulary: &Vocabulary) -> Result<Self, BadFloor> {
        const BETWEEN: [char; 5] = ['=', '>', ' ', ':', '@'];
        let (name, version) = text
            .trim()
            .split_once(BETWEEN)
            .ok_or_else(|| BadFloor::Shape(excerpt(text)))?;
        let version: Version = version
            .trim_start_matches(BETWEEN)
            .trim_end_matches('+')
            .parse()?;
        let before = |version: Version| {
            let high = Some(Bound {
                version,
                inclusive: false,
            });
            vec![VersionRange {
                low: None,
                high,
                keys: (0, version.first()),
            }]
            .into()
        };
        let older_driver = |usual: Numbering, whose: Option<(Condition, &str)>| {
            let (numbering, version) = usual.as_written(usual.by_shape(version), version);
            let floor = format!("{} {}", numbering.title(), numbering.spell(version));
            let title = whose
                .as_ref()
                .map_or(floor.clone(), |(_, title)| format!("{floor} on {title}"));
            let older = Condition::Version {
                numbering,
                ranges: before(version),
            };
            (
                title,
                whose
                    .map(|(condition, _)| condition)
                    .into_iter()
                    .chain([older])
                    .collect(),
            )
        };
        let vendor = vocabulary
            .vendor_id(name)
            .ok()
            .and_then(|id| vocabulary.vendor(id));
        let driver = vocabulary
            .driver_id(name)
            .ok()
            .and_then(|id| vocabulary.driver(id));
        let (title, when): (String, Vec<Condition>) = if let Ok(os) = name.parse::<Os>() {
            (
                format!("{} {version}", os.title()),
                vec![
                    Condition::Os(os.into()),
                    Condition::OsVersion(before(version)),
                ],
            )
        } else if let Ok(numbering) = name.parse() {
            older_driver(numbering, None)
        } else if let Some(vendor) = vendor {
            older_driver(
                vendor.numbering,
                Some((
                    Condition::Vendor(vocabulary.vendor_set(vendor.id)),
                    &vendor.title,
                )),
            )
        } else if let Some(driver) = driver {
            let usual = driver
                .numberings
                .first()
                .copied()
                .unwrap_or(Numbering::Vulkan);
            older_driver(
                usual,
                Some((
                    Condition::Driver(vocabulary.driver_set(driver.id)),
                    &driver.title,
                )),
            )
        } else {
            let names = Os::ALL
                .iter()
                .map(|it| it.name())
                .chain(Numbering::ALL.iter().map(|it| it.name()));
            let names = names.chain(vocabulary.vendors.iter().map(|it| &*it.name));
            return Err(UnknownName::new(
                "driver or OS",
                name,
                names.chain(vocabulary.drivers.iter().map(|it| &*it.name)),
            )
            .into());
        };
        let too_old = Rule {
            toggle: ToggleId(0),
            effect: Effect::Off,
            when: when.into(),
            unless: Default::default(),
            unconfirmed: false,
            reason: None,
            bug: None,
            file: 0,
            line: 0,
        };
        Ok(Self { title, too_old })
    }
}

impl fmt::Display for Floor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.title)
    }
}

/// A workaround, or some of its rules, that no supported adapter needs.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Deletable<'a> {
    /// Its name.
    pub name: &'a str,
    /// Whether the whole toggle can go, and not just these rules.
    pub whole: bool,
    /// The rules that only unsupported adapters need.
    pub rules: Vec<RuleInfo<'a>>,
}

/// What can be deleted once every adapter is at or above the `floors` that concern it.
///
/// # Errors
///
/// A toggle's rules have too many cases to compare.
pub fn deletable<'a>(
    database: &'a Database,
    floors: &[Floor],
) -> Result<Vec<Deletable<'a>>, TooComplex> {
    let mut found = Vec::new();
    for (id, toggle, rules) in workarounds(database) {
        let budget = Budget::new(&toggle.name);
        let too_old = || floors.iter().map(|floor| &floor.too_old);
        let search = Search::new(
            rules_behind(database, Some(id))
                .into_iter()
                .chain(too_old().map(|it| (database, it))),
            &budget,
        );
        let mut needless = Vec::new();
        for &rule in &rules {
            let example = search.example(|probe| {
                let view = View::new(database, probe, Earlier::Free);
                let is_needed =
                    view.holds(rule)? && view.effect(database.rules_of(id).iter())?.is_on();
                too_old().try_fold(is_needed, |is_needed, too_old| {
                    Ok(is_needed && !view.holds(too_old)?)
                })
            })?;
            needless.extend(example.is_none().then(|| database.rule_info(rule)));
        }
        if !needless.is_empty() {
            found.push(Deletable {
                name: &toggle.name,
                whole: needless.len() == rules.len(),
                rules: needless,
            });
        }
    }
    Ok(found)
}
