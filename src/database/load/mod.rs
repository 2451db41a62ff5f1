//! The one loader: the build script, `--db`, `--overlay` and `check` all come through here.

mod declarations;
mod finding;
mod indexing;
#[cfg(all(feature = "audit", tables))]
mod json_schema;
mod read;
mod rules;
mod schema;
mod toggles;
mod values;

#[cfg(not(tables))]
pub use declarations::bare_vocabulary;
pub use finding::{Code, Finding, Findings};
#[cfg(all(feature = "audit", tables))]
pub use json_schema::json_schema;
use read::{Read, each};
use schema::File;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Database;
use crate::adapter::Vocabulary;
use crate::text::{List, excerpt, one_line};

/// The largest database or overlay that is read.
pub const MAX_DATABASE_BYTES: usize = 8 << 20;
const MAX_LINE_BYTES: usize = 64 << 10;
const MAX_TOGGLES: usize = 20_000;
const MAX_RULES: usize = 50_000;
const FORMAT: u32 = 1;

/// How a file relates to what is already there.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Database,
    Overlay,
}

#[cfg(tables)]
impl Database {
    /// Reads a database that replaces the built-in toggles and rules. `name` is the file's, for
    /// messages and explanations. The built-in vendors, drivers, architectures and facts stay known.
    ///
    /// # Errors
    ///
    /// Everything that is wrong with the file, each with its line.
    pub fn load(name: &str, text: &str) -> Result<Self, Findings> {
        Self::without_toggles(Vocabulary::built_in().clone()).merged(Mode::Database, name, text)
    }

    /// This database with the toggles and rules of an overlay added. The overlay's rules beat
    /// those already there.
    ///
    /// ```
    /// use gpu_toggles::adapter::Description;
    /// use gpu_toggles::{Database, Requests, Toggle};
    ///
    /// let overlay = r#"
    ///     format = 1
    ///     [[toggle]]
    ///     name = "spirv_polyfill_float_abs"
    ///     [[toggle.rule]]
    ///     driver = "nvk"
    /// "#;
    /// let database = Database::built_in().with_overlay("hotfix.toml", overlay)?;
    /// let nvk = Description { driver: Some("nvk".into()), ..Description::default() };
    /// let adapter = nvk.adapter(database.vocabulary())?;
    /// let toggles = database.resolve(&adapter, &Requests::default()).toggles();
    /// assert!(toggles.contains(Toggle::SpirvPolyfillFloatAbs));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Everything that is wrong with the file, each with its line. `self` is as it was.
    pub fn with_overlay(&self, name: &str, text: &str) -> Result<Self, Findings> {
        self.clone().merged(Mode::Overlay, name, text)
    }
}

impl Database {
    pub(crate) fn without_toggles(vocabulary: Vocabulary) -> Self {
        Self {
            vocabulary,
            toggles: List::default(),
            rules: List::default(),
            names: List::default(),
            files: List::default(),
            safe_values: List::default(),
            index: Default::default(),
        }
    }

    pub(crate) fn merged(mut self, mode: Mode, name: &str, text: &str) -> Result<Self, Findings> {
        let findings = self.merge(mode, name, text);
        if findings.has_errors() {
            return Err(findings.only_errors());
        }
        let safe_values = self.toggles.chunks(64).map(|toggles| {
            toggles
                .iter()
                .rev()
                .fold(0, |bits, toggle| bits << 1 | u64::from(toggle.safe_value()))
        });
        self.safe_values = safe_values.collect();
        self.index = indexing::index(&self);
        Ok(self)
    }

    /// Takes in as much of the file as is sound. The index is stale afterwards.
    pub(crate) fn merge(&mut self, mode: Mode, name: &str, text: &str) -> Findings {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        if let Some(limit) = broken_limit(text) {
            let mut findings = Findings::new(name, "");
            findings.add(
                Code::TooLarge,
                0..0,
                limit,
                "check that this is the right file",
            );
            return findings;
        }
        let mut findings = Findings::new(name, text);
        self.files.to_mut().push(one_line(name).into());
        if let Some(file) = parse(text, &mut findings).filter(|it| self.has_room(it, &mut findings))
        {
            declarations::declare(&file, mode, &mut self.vocabulary, &mut findings);
            let mut rules = self.rules.to_vec();
            for (toggle, entry) in toggles::declare(&file, self, &mut findings) {
                for entry in each(&entry.rule) {
                    if !findings.is_full() {
                        rules.extend(rules::compile(entry.get_ref(), toggle, self, &mut findings));
                    }
                }
            }
            // Of equal rules the first in the file comes last, and so is the one that is cited.
            rules.sort_by_key(|rule| {
                let first_last = std::cmp::Reverse(rule.line);
                (
                    self.info(rule.toggle).stage,
                    rule.toggle,
                    rule.file,
                    rule.effect,
                    first_last,
                )
            });
            self.rules = rules.into();
        }
        findings
    }

    fn has_room(&self, file: &File, findings: &mut Findings) -> bool {
        let toggles = each(&file.toggle);
        let rules: usize = toggles
            .iter()
            .map(|toggle| each(&toggle.get_ref().rule).len())
            .sum();
        let fits = self.toggles.len() + toggles.len() <= MAX_TOGGLES
            && self.rules.len() + rules <= MAX_RULES;
        if !fits {
            let limit =
                format!("a database holds {MAX_TOGGLES} toggles and {MAX_RULES} rules at most");
            findings.add(
                Code::TooLarge,
                0..0,
                limit,
                "merge rules by listing several values in a key",
            );
        }
        fits
    }
}

/// Whether the file leans on the built-in toggles: it names one without describing it.
#[cfg(all(feature = "audit", tables))]
pub fn is_overlay(text: &str) -> bool {
    let file = broken_limit(text)
        .is_none()
        .then(|| parse(text, &mut Findings::new("", text)));
    let leans = |toggle: &schema::ToggleEntry| {
        let built_in = read::plain(&toggle.name).and_then(|name| Database::built_in().find(&name));
        built_in.is_some() && toggle.origin.lacks(&toggle.description, "description")
    };
    file.flatten()
        .is_some_and(|file| each(&file.toggle).iter().any(|it| leans(it.get_ref())))
}

fn broken_limit(text: &str) -> Option<String> {
    if text.len() > MAX_DATABASE_BYTES {
        return Some(format!(
            "the file is over the limit of {} MiB",
            MAX_DATABASE_BYTES >> 20
        ));
    }
    let long = text.lines().position(|line| line.len() > MAX_LINE_BYTES)?;
    Some(format!(
        "line {} is over the limit of {} KiB",
        long + 1,
        MAX_LINE_BYTES >> 10
    ))
}

fn parse(text: &str, findings: &mut Findings) -> Option<File> {
    let (table, errors) = DeTable::parse_recoverable(text);
    let mut last_line = 0;
    for error in &errors {
        let span = error.span().unwrap_or_default();
        // After one mistake the rest of a line is rarely read as it was meant.
        if std::mem::replace(&mut last_line, findings.line_of(&span)) == last_line
            || findings.is_full()
        {
            continue;
        }
        match error.message() {
            message @ "duplicate key" => {
                findings.add(
                    Code::Duplicate,
                    span,
                    message,
                    "keep one, with a list for several values",
                );
            }
            message => findings.add(
                Code::Syntax,
                span,
                message,
                "the file is TOML: text and versions go in quotes",
            ),
        }
    }
    if errors
        .iter()
        .any(|error| error.message() != "duplicate key")
    {
        return None;
    }
    let format = table
        .get_ref()
        .get("format")
        .map(|format| (format.span(), format.get_ref()));
    match format.map(|(span, format)| (span, format.as_integer().map(|it| it.as_str().parse()))) {
        Some((_, Some(Ok(FORMAT)))) => {}
        Some((span, None)) => findings.add(
            Code::Format,
            span,
            "`format` must be a whole number",
            format!("write `format = {FORMAT}`, without quotes"),
        ),
        // What else a later format holds is not ours to judge.
        Some((span, _)) => {
            let message = format!("this version of gpu-toggles reads format {FORMAT} only");
            findings.add(
                Code::Format,
                span,
                message,
                format!("upgrade gpu-toggles, or write `format = {FORMAT}`"),
            );
            return None;
        }
        None => findings.add(
            Code::Format,
            0..0,
            "`format` is missing",
            format!("start the file with `format = {FORMAT}`"),
        ),
    }
    File::read(
        &Spanned::new(table.span(), DeValue::Table(table.into_inner())),
        findings,
    )
}

/// Whether `name` can be typed, and can name a Rust variant.
fn check_name(name: &Spanned<String>, findings: &mut Findings) -> bool {
    let text = name.get_ref();
    let is_good = text.starts_with(|c: char| c.is_ascii_lowercase())
        && text.len() <= 200
        && text
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    if !is_good {
        let help =
            "use up to 200 lower-case letters, digits and underscores, starting with a letter";
        findings.add(
            Code::BadValue,
            name.span(),
            format!("`{}` cannot be a name", excerpt(text)),
            help,
        );
    }
    is_good
}

fn check_link(link: &Spanned<String>, findings: &mut Findings) {
    if !crate::text::is_web_link(link.get_ref()) {
        findings.add(
            Code::MissingLink,
            link.span(),
            "this is not a link",
            "write an http(s) URL",
        );
    }
}
