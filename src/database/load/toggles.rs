//! Merges a file's toggles and removed names into a database.

use std::collections::BTreeMap;

use toml::Spanned;

use super::read::{each, plain, text, texts};
use super::schema::{File, ToggleEntry};
use super::{Code, Findings, check_link, check_name};
use crate::database::{AppliedBy, Database, Kind, Meaning, Stage, ToggleId, ToggleInfo};
use crate::text::Text;

/// Declares the file's toggles, and returns each with the entry that holds its rules.
pub fn declare<'a>(
    file: &'a File,
    database: &mut Database,
    findings: &mut Findings,
) -> Vec<(ToggleId, &'a ToggleEntry)> {
    let mut names: BTreeMap<Text, Meaning> = database.names.iter().cloned().collect();
    let mut claims = Claims::default();
    let mut entries = Vec::new();
    for entry in each(&file.toggle).iter().map(Spanned::get_ref) {
        if findings.is_full() {
            break;
        }
        let name = entry.origin.require(&entry.name, "name", findings);
        let spellings = name.into_iter().chain(each(&entry.aliases));
        let spellings: Vec<_> = spellings
            .filter(|name| claims.add(name, findings))
            .collect();
        // A nameless or doubled entry fails the load, but its rules still deserve their findings.
        entries.push((plain(&entry.name).unwrap_or_default(), spellings, entry));
    }
    // So that a toggle's number, too, is independent of its position in the file.
    entries.sort_by(|a, b| a.0.cmp(&b.0));

    let mut declared = Vec::new();
    for (name, spellings, entry) in entries {
        let existing = spellings
            .iter()
            .find_map(|name| database.find(name.get_ref()));
        let id = existing.unwrap_or_else(|| {
            let removed = match names.get(name.as_str()) {
                Some(Meaning::Removed { reason, .. }) => Some(reason.clone()),
                _ => None,
            };
            database
                .toggles
                .to_mut()
                .push(new_toggle(name, entry, removed, findings));
            ToggleId(database.toggles.len() as u32 - 1)
        });
        for spelling in spellings
            .into_iter()
            .filter(|name| database.find(name.get_ref()).is_none())
        {
            names.insert(spelling.get_ref().clone().into(), Meaning::Toggle(id));
        }
        entry
            .bug
            .iter()
            .chain(each(&entry.see))
            .for_each(|link| check_link(link, findings));
        declared.push((id, entry));
    }

    for entry in each(&file.removed).iter().map(Spanned::get_ref) {
        let name = entry.origin.require(&entry.name, "name", findings);
        entry.origin.require(&entry.reason, "reason", findings);
        if let Some(name) = name.filter(|name| claims.add(name, findings)) {
            let (reason, see) = (text(&entry.reason).unwrap_or_default(), texts(&entry.see));
            names
                .entry(name.get_ref().clone().into())
                .or_insert(Meaning::Removed { reason, see });
        }
    }
    database.names = names.into_iter().collect();
    declared
}

/// The line on which this file first used each name.
#[derive(Default)]
struct Claims<'a>(BTreeMap<&'a str, usize>);

impl<'a> Claims<'a> {
    fn add(&mut self, name: &'a Spanned<String>, findings: &mut Findings) -> bool {
        if let Some(&first) = self.0.get(name.get_ref().as_str()) {
            let message = format!(
                "the name `{}` is already used on line {first}",
                name.get_ref()
            );
            let help = "rename one of them, or move the rules under one toggle";
            findings.add_related(Code::Duplicate, name.span(), message, help, vec![first]);
            return false;
        }
        self.0
            .insert(name.get_ref(), findings.line_of(&name.span()));
        check_name(name, findings)
    }
}

/// An overlay may name a toggle that has since been `removed`, and must still open.
fn new_toggle(
    name: String,
    entry: &ToggleEntry,
    removed: Option<Text>,
    findings: &mut Findings,
) -> ToggleInfo {
    if removed.is_none() {
        entry
            .origin
            .require(&entry.description, "description", findings);
        if entry.origin.lacks(&entry.bug, "bug") {
            let at = entry
                .name
                .as_ref()
                .map_or(entry.origin.span.clone(), Spanned::span);
            let help = "add `bug` with a link to the report, or to the upstream source";
            findings.add(
                Code::MissingLink,
                at,
                format!("`{name}` has no bug link"),
                help,
            );
        }
    }
    let removed = removed.map(|reason| format!("Removed: {reason}").into());
    let toggle = ToggleInfo {
        name: name.into(),
        description: text(&entry.description).or(removed).unwrap_or_default(),
        bug: text(&entry.bug),
        see: texts(&entry.see),
        stage: plain(&entry.stage).unwrap_or(Stage::Device),
        kind: plain(&entry.kind).unwrap_or(Kind::Workaround),
        applied_by: plain(&entry.applied_by).unwrap_or(AppliedBy::Runtime),
        lossy: plain(&entry.lossy).unwrap_or_default(),
        gap: text(&entry.gap),
        symptom: text(&entry.symptom),
        aliases: texts(&entry.aliases),
        reviewed: plain(&entry.reviewed).map(|date| date.0.into()),
    };
    #[cfg(tables)]
    let toggle = with_this_crates_pass(toggle, entry);
    toggle
}

/// Passes are code, so a file read at run time can neither add one nor take one away.
#[cfg(tables)]
fn with_this_crates_pass(mut toggle: ToggleInfo, entry: &ToggleEntry) -> ToggleInfo {
    let built_in = Database::built_in();
    let namesake = built_in.find(&toggle.name).map(|id| built_in.info(id));
    if let Some(pass) = namesake.filter(|it| it.applied_by == AppliedBy::Pass) {
        toggle.applied_by = AppliedBy::Pass;
        toggle.lossy = plain(&entry.lossy).unwrap_or(pass.lossy);
        toggle.gap = toggle.gap.or_else(|| pass.gap.clone());
    } else if toggle.applied_by == AppliedBy::Pass {
        toggle.applied_by = AppliedBy::Runtime;
    }
    toggle
}
