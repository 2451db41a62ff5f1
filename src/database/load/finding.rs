//! What is wrong with a database file, and where.

use std::fmt;
use std::ops::Range;

use codespan_reporting::diagnostic::{Diagnostic, Label, Severity};
use codespan_reporting::files::{Files, SimpleFile};
use codespan_reporting::term;

use crate::named::{Named, named_enum};
use crate::text::{UnknownName, one_line, printable};

/// More findings than this mean that the file is something else altogether.
const MAX_FINDINGS: usize = 1000;

named_enum! {
    /// The stable name of a kind of finding.
    "code" enum Code in crate::database {
        /// The file is not TOML.
        Syntax = "syntax", "bad syntax";
        /// The file is past a limit.
        TooLarge = "too-large", "too large";
        /// `format` is missing, or is a later one.
        Format = "format", "unknown format";
        /// A key means nothing there.
        UnknownKey = "unknown-key", "unknown key";
        /// A vendor, driver, toggle or the like has no such name.
        UnknownName = "unknown-name", "unknown name";
        /// A required key is absent.
        MissingKey = "missing-key", "missing key";
        /// A value is of the wrong type or form.
        BadValue = "bad-value", "bad value";
        /// A name or an ID is declared twice.
        Duplicate = "duplicate", "duplicate";
        /// A version is written as a number, which loses digits: 23.10 is 23.1.
        VersionAsNumber = "version-as-number", "version as a number";
        /// A version range or a device ID has nothing to give it meaning.
        NoContext = "no-context", "no context";
        /// A toggle has no link, or one that is not http(s). The file still loads.
        MissingLink = "missing-link", "missing link";
        /// No adapter can match a rule. The file still loads.
        NeverMatches = "never-matches", "rule that never matches";
        /// The toggle's other rules make a rule needless. The file still loads.
        Redundant = "redundant", "redundant rule";
        /// Two rules of equal strength disagree on some adapter. The file still loads.
        Conflict = "conflict", "conflicting rules";
        /// A toggle's rules have too many cases to compare. The file still loads.
        TooComplex = "too-complex", "rules too complex to compare";
    }
}

impl Code {
    /// Whether such a finding keeps a file from loading.
    pub fn is_error(self) -> bool {
        self < Self::MissingLink
    }
}

/// One thing that is wrong with a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Finding {
    /// What kind of thing.
    pub code: Code,
    /// The file's name.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// That line's text.
    pub source: String,
    /// What is wrong.
    pub message: String,
    /// A way to fix it.
    pub help: String,
    /// The lines of the other entries involved.
    pub related_lines: Vec<usize>,
    #[cfg_attr(feature = "serde", serde(skip))]
    span: Range<usize>,
}

/// All that is wrong with one file. It displays as a compiler's diagnostics do.
#[derive(Clone)]
pub struct Findings {
    file: SimpleFile<String, String>,
    list: Vec<Finding>,
}

impl Findings {
    pub(crate) fn new(name: &str, text: &str) -> Self {
        Self {
            file: SimpleFile::new(one_line(name), text.to_owned()),
            list: Vec::new(),
        }
    }

    /// The findings, in the order of their lines.
    pub fn list(&self) -> &[Finding] {
        &self.list
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.list.iter().any(|finding| finding.code.is_error())
    }

    pub(crate) fn is_full(&self) -> bool {
        self.list
            .iter()
            .filter(|finding| finding.code.is_error())
            .count()
            >= MAX_FINDINGS
    }

    pub(crate) fn only_errors(mut self) -> Self {
        self.list.retain(|finding| finding.code.is_error());
        self
    }

    pub(crate) fn line_of(&self, span: &Range<usize>) -> usize {
        self.file.line_index((), span.start).unwrap_or_default() + 1
    }

    /// The line's text, without the space around it.
    pub(crate) fn span_of_line(&self, line: usize) -> Range<usize> {
        let whole = self.file.line_range((), line - 1).unwrap_or_default();
        let text = &self.file.source()[whole.clone()];
        let start = whole.end - text.trim_start().len();
        start..start + text.trim().len()
    }

    pub(crate) fn add(
        &mut self,
        code: Code,
        span: Range<usize>,
        message: impl fmt::Display,
        help: impl fmt::Display,
    ) {
        self.add_related(code, span, message, help, Vec::new());
    }

    pub(crate) fn add_related(
        &mut self,
        code: Code,
        span: Range<usize>,
        message: impl fmt::Display,
        help: impl fmt::Display,
        related_lines: Vec<usize>,
    ) {
        let line = self.line_of(&span);
        let whole = self.span_of_line(line);
        let finding = Finding {
            code,
            file: self.file.name().clone(),
            line,
            source: printable(&self.file.source()[whole.clone()]).into_owned(),
            message: one_line(&message.to_string()),
            help: one_line(&help.to_string()),
            related_lines,
            span: span.start..span.end.min(whole.end).max(span.start),
        };
        let place = self
            .list
            .partition_point(|other| other.span.start <= finding.span.start);
        self.list.insert(place, finding);
    }

    pub(crate) fn add_unknown(&mut self, code: Code, span: Range<usize>, name: &UnknownName) {
        self.add(code, span, name.problem(), name.help());
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for finding in &self.list {
            let severity = if finding.code.is_error() {
                Severity::Error
            } else {
                Severity::Warning
            };
            let related = finding
                .related_lines
                .iter()
                .map(|&line| self.span_of_line(line));
            let diagnostic = Diagnostic::new(severity)
                .with_code(finding.code.name())
                .with_message(&finding.message)
                .with_label(Label::primary((), finding.span.clone()))
                .with_labels_iter(related.map(|span| Label::secondary((), span)))
                .with_note(format!("help: {}", finding.help));
            let text = term::emit_into_string(&term::Config::default(), &self.file, &diagnostic);
            f.write_str(&printable(&text.map_err(|_| fmt::Error)?))?;
        }
        Ok(())
    }
}

impl fmt::Debug for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Findings {}
