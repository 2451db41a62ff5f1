//! The whole database as one HTML page that works offline.

use std::collections::BTreeMap;

use minijinja::{Environment, context};
use serde::Serialize;

use crate::adapter::{Backend, Version, Vocabulary};
use crate::database::wording::range_in_words;
use crate::database::{AppliedBy, Bound, Database, Kind, Rule, RuleInfo, ToggleInfo};
use crate::named::{Named, Set};
use crate::resolve::Software;
use crate::shader::{Code, Options, transform};
use crate::text::is_web_link;
use crate::{Toggle, Toggles, passes};

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    toggle: &'a ToggleInfo,
    kind_title: &'static str,
    applier_title: &'static str,
    rules: Vec<RuleEntry<'a>>,
    /// The pass's test shader, before and after.
    shader: Option<(&'static str, String)>,
}

#[derive(Serialize)]
struct RuleEntry<'a> {
    #[serde(flatten)]
    rule: RuleInfo<'a>,
    effect_title: &'static str,
    /// For the filters, the names for which it may hold; `*` where it singles out none.
    vendors: String,
    drivers: String,
    backends: String,
    bars: Vec<Bar>,
}

/// The affected versions on a line. Only the order of the marks has meaning, not their distance.
#[derive(Serialize)]
struct Bar {
    title: &'static str,
    words: String,
    /// Each bound's place from 0 to 100, and its version.
    marks: Vec<(f32, String)>,
    /// Where each affected stretch starts and ends.
    stretches: Vec<(f32, f32)>,
}

/// One page with every toggle of `database`, its rules, its links and its shader before and after.
/// It loads nothing, and text from the database stays text.
pub fn html_report(database: &Database) -> String {
    let entries = database.ids().map(|id| {
        let toggle = database.info(id);
        let mut rules: Vec<&Rule> = database.rules_of(id).iter().collect();
        rules.sort_by_key(|rule| (rule.file, rule.line));
        Entry {
            toggle,
            kind_title: toggle.kind.title(),
            applier_title: toggle.applied_by.title(),
            rules: rules
                .into_iter()
                .map(|rule| rule_entry(database, rule))
                .collect(),
            shader: shader(toggle),
        }
    });
    let Vocabulary {
        vendors, drivers, ..
    } = &database.vocabulary;
    let filters = [
        (
            "vendor",
            "Vendor",
            vendors.iter().map(|it| (&*it.name, &*it.title)).collect(),
        ),
        (
            "driver",
            "Driver",
            drivers[1..]
                .iter()
                .map(|it| (&*it.name, &*it.title))
                .collect(),
        ),
        ("backend", "Back end", options(Backend::NATIVE)),
        ("kind", "Kind", options(Set::<Kind>::ALL)),
        ("applier", "Applied by", options(Set::<AppliedBy>::ALL)),
    ];
    let mut environment = Environment::new();
    environment.add_test("web_link", is_web_link);
    let page = context! {
        toggles => minijinja::value::Serde(entries.collect::<Vec<_>>()),
        filters => minijinja::value::Serde(filters),
        files => database.files.join(", "),
        version => env!("CARGO_PKG_VERSION"),
        style => include_str!("report.css"),
        script => include_str!("report.js"),
    };
    // The name's ending turns HTML escaping on.
    let page = environment.render_named_str("report.html", include_str!("report.html"), page);
    let page = page.expect("the template is compiled in, and takes any text");
    // A slash is harmless, and links should be found by a search of the file.
    page.replace("&#x2f;", "/")
}

fn options<'a, T: Named>(values: Set<T>) -> Vec<(&'a str, &'a str)> {
    values
        .iter()
        .map(|value| (value.name(), value.title()))
        .collect()
}

fn rule_entry<'a>(database: &'a Database, rule: &'a Rule) -> RuleEntry<'a> {
    let vocabulary = &database.vocabulary;
    let platforms = rule.platforms(vocabulary);
    let names =
        |names: Vec<&str>, is_general: bool| names.join(" ") + if is_general { " *" } else { "" };
    let (mut vendors, mut drivers, mut backends) = Default::default();
    if let Some(it) = platforms {
        let is_general = !rule.is_particular();
        let has_any_vendor = it.vendors.meets(Set::UNNAMED);
        vendors = names(
            it.vendors
                .pick(&vocabulary.vendors)
                .map(|it| &*it.name)
                .collect(),
            has_any_vendor,
        );
        drivers = names(
            it.drivers
                .pick(&vocabulary.drivers)
                .map(|it| &*it.name)
                .collect(),
            is_general,
        );
        backends = names(it.backends.iter().map(Named::name).collect(), false);
    }
    let os = platforms.and_then(|it| it.systems.only());
    let bars = rule
        .when
        .iter()
        .filter_map(|condition| Software::of(condition, os));
    RuleEntry {
        rule: database.rule_info(rule),
        effect_title: rule.effect.title(),
        vendors,
        drivers,
        backends,
        bars: bars
            .map(|(software, ranges)| {
                bar(
                    software,
                    ranges.iter().map(|it| (it.low, it.high)).collect(),
                )
            })
            .collect(),
    }
}

fn bar(software: Software, ranges: Vec<(Option<Bound>, Option<Bound>)>) -> Bar {
    let bounds = ranges.iter().flat_map(|(low, high)| low.iter().chain(high));
    let mut places: BTreeMap<Version, f32> = bounds.map(|bound| (bound.version, 0.0)).collect();
    let step = 100.0 / (places.len() + 1) as f32;
    places
        .values_mut()
        .zip(1u16..)
        .for_each(|(place, number)| *place = step * f32::from(number));
    let place =
        |bound: &Option<Bound>, open: f32| bound.map_or(open, |bound| places[&bound.version]);
    let words = ranges
        .iter()
        .map(|&(low, high)| range_in_words(low, high, |it| software.spell(it)));
    Bar {
        title: software.title(),
        words: crate::database::wording::either(words),
        marks: places
            .iter()
            .map(|(&version, &place)| (place, software.spell(version)))
            .collect(),
        stretches: ranges
            .iter()
            .map(|(low, high)| (place(low, 0.0), place(high, 100.0)))
            .collect(),
    }
}

fn shader(toggle: &ToggleInfo) -> Option<(&'static str, String)> {
    let is_pass = toggle.applied_by == AppliedBy::Pass;
    let toggle: Toggle = is_pass.then(|| toggle.name.parse().ok())??;
    let before = passes::case(toggle)?.wgsl;
    match transform(before, &Toggles::only([toggle]), &Options::default())
        .ok()?
        .code
    {
        Code::Text(after) => Some((before, after)),
        Code::Spirv(_) => None,
    }
}
