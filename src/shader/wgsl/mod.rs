//! WGSL out, as a drop-in replacement for the input.
//!
//! naga's IR forgets much of a shader's text (layout attributes, directives, abstract constants,
//! assertions, comments) and its writer loses or garbles more. So the input text is kept, and only
//! the declarations that the passes changed are written anew. To find those, the module is written
//! before and after the passes, and the two are compared declaration by declaration.

mod draft;
mod names;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use naga::Module;
use naga::keywords::wgsl::BUILTIN_IDENTIFIER_SET;
use naga::valid::{Capabilities, ModuleInfo};

use self::draft::{Declaration, Draft};
use self::names::Scope;
use super::parse::Source;
use super::tokens::{Item, items, replace_tokens, tokens};
use super::{Error, ErrorKind, Options, limits};
use crate::passes::{Report, Rewritten};
use crate::{Toggle, Toggles};

const UNIFORMITY_RULE: &str = "subgroup_uniformity";

/// Applies the passes to what `source` was parsed into. There is no new text if nothing changed.
pub(super) fn rewrite(
    source: Source<'_>,
    parsed: (Module, ModuleInfo),
    toggles: &Toggles,
    options: &Options<'_>,
) -> Result<(Option<String>, Report), Error> {
    if options.entry_point.is_some() || !options.constants.is_empty() {
        let message = "WGSL output keeps every entry point and override; \
                       a constant or an entry point needs another language";
        return Err(Error::new(ErrorKind::Options, options.name, message));
    }
    let before = parsed.clone();
    let Rewritten {
        module,
        info,
        report,
    } = super::apply(parsed, toggles, Capabilities::all(), options.name)?;
    if report.is_unchanged() {
        return Ok((None, report));
    }
    let masks_shuffles = report.changed(Toggle::SubgroupShuffleClamped);
    let text = write(source, before, (module, info), masks_shuffles, options)?;
    Ok((Some(text), report))
}

/// `source`, which was parsed into `before`, edited to mean `after`.
fn write(
    source: Source<'_>,
    before: (Module, ModuleInfo),
    after: (Module, ModuleInfo),
    masks_shuffles: bool,
    options: &Options<'_>,
) -> Result<String, Error> {
    let outline: Vec<_> = items(source.text).collect();
    let mut scope = Scope::new(source.text, &outline);
    let before = Draft::new(before, source, &scope, options)?;
    let after = Draft::new(after, source, &scope, options)?;

    // A shader may declare its own `min` or `f32`, which would hide the one that naga wrote.
    for word in after.words() {
        if BUILTIN_IDENTIFIER_SET.contains(word) {
            scope.vacate(word);
        }
    }
    let editor = Editor {
        source: source.text,
        before: before.declarations(&scope).into_iter().collect(),
        scope: &scope,
        masks_shuffles,
    };
    let text = editor.edit(&outline, after.declarations(&scope));

    // naga's writer has faults, so what it wrote is read back.
    let written = Source::new("output", &text);
    let read_back = || match limits::measure_output(&text, written.name)? {
        Some(stack) => stack.run(written.name, || {
            written.parse(Capabilities::all()).map(drop)
        }),
        None => Ok(()),
    };
    read_back().map_err(|error| options.unwritable(error))?;
    Ok(text)
}

struct Editor<'a> {
    source: &'a str,
    before: HashMap<String, Declaration>,
    scope: &'a Scope<'a>,
    /// Dawn cannot prove a masked shuffle operand uniform, so it must be told not to try.
    masks_shuffles: bool,
}

impl Editor<'_> {
    fn edit(&self, outline: &[Item<'_>], after: Vec<(String, Declaration)>) -> String {
        let new: HashMap<_, _> = after.iter().map(|(name, new)| (&**name, new)).collect();
        let newline = if self.source.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        let mut text = String::with_capacity(self.source.len());
        let mut needs_directive = self.masks_shuffles;
        let mut copied = 0;
        for item in outline {
            if item.keyword.text == "diagnostic" {
                let mut words = tokens(&self.source[item.start..item.end]);
                needs_directive &= !words.any(|word| word.text == UNIFORMITY_RULE);
            } else if needs_directive && !item.is_directive() {
                // Above the first declaration's comments.
                let separator = if copied == 0 {
                    ["", newline]
                } else {
                    [newline, ""]
                };
                text += &separator.join(&format!("diagnostic(off, {UNIFORMITY_RULE});"));
                needs_directive = false;
            }
            text += &self.source[copied..item.start];
            copied = item.end;

            let name = item.name.map(|name| self.scope.current(name));
            let old = name.and_then(|name| self.before.get(name));
            match (old, name.and_then(|name| new.get(name))) {
                (Some(old), Some(new)) if old.text != new.text => {
                    let attributes = self.kept(item, item.start..item.keyword.start);
                    text += &without_stale_must_use(attributes, new);
                    text += &new.text.replace('\n', newline);
                }
                // Types and constants may still be named where naga has folded them away.
                (Some(_), None) if matches!(item.keyword.text, "fn" | "var") => {}
                _ => text += &self.kept(item, item.start..item.end),
            }
        }
        text += &self.source[copied..];

        let declared: HashSet<_> = outline.iter().filter_map(|item| item.name).collect();
        let declared: HashSet<_> = declared.iter().map(|n| self.scope.current(n)).collect();
        for (_, new) in after.iter().filter(|(name, _)| !declared.contains(&**name)) {
            text += &format!("\n{}{}\n", new.attributes, new.text).replace('\n', newline);
        }
        text
    }

    /// A part of `item` as it was, but for vacated names and the severity of uniformity faults.
    fn kept(&self, item: &Item<'_>, range: Range<usize>) -> String {
        let text = &self.source[range];
        replace_tokens(text, |previous, token| {
            let mut following = tokens(&text[token.end()..]).map(|next| next.text);
            if self.masks_shuffles && previous == "(" && is_severity(token.text) {
                return following
                    .take(2)
                    .eq([",", UNIFORMITY_RULE])
                    .then_some("off");
            }
            let name = self.scope.current(token.text);
            let is_reference = name != token.text
                && !matches!(previous, "." | "@")
                && !(item.keyword.text == "struct" && following.next() == Some(":"));
            is_reference.then_some(name)
        })
    }
}

fn is_severity(word: &str) -> bool {
    naga::diagnostic_filter::Severity::from_wgsl_ident(word).is_some()
}

/// A pass may take a function's result away.
fn without_stale_must_use(attributes: String, new: &Declaration) -> String {
    let signature = new.text.lines().next().unwrap_or_default();
    if signature.contains("->") {
        return attributes;
    }
    replace_tokens(&attributes, |previous, token| {
        let next = tokens(&attributes[token.end()..]).next();
        let around = [previous, token.text, next.map_or("", |next| next.text)];
        matches!(around, ["@", "must_use", _] | [_, "@", "must_use"]).then_some("")
    })
}
