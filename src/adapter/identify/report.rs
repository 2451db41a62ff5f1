//! The adapters in whatever someone pasted into a bug report.

use std::borrow::Cow;

use super::{log, vulkaninfo};
use crate::adapter::{Adapter, Vocabulary};

/// The largest report that is read.
pub const MAX_REPORT_BYTES: usize = 256 << 20;
pub(super) const MAX_ADAPTERS: usize = 100_000;

/// An adapter in a report.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found {
    /// The adapter.
    pub adapter: Adapter,
    /// How often the report gives it: logs repeat themselves.
    pub times: usize,
    /// Where it first does, in bytes.
    pub(super) offset: usize,
}

/// A report that gives no adapters.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReportError {
    /// It holds none.
    #[error(
        "no adapter found: looked for wgpu's `AdapterInfo {{ name: \"…\", … }}`, \
         and for the `deviceName = …` lines of `vulkaninfo`"
    )]
    NoAdapter,
    /// It is past a limit.
    #[error(
        "the report is over the limit of {} MiB or {MAX_ADAPTERS} different adapters",
        MAX_REPORT_BYTES >> 20
    )]
    TooLarge,
}

/// The adapters in a log that has wgpu's `AdapterInfo { … }` in it, or in `vulkaninfo`'s output,
/// in the order in which they appear.
///
/// ```
/// use gpu_toggles::adapter::{Vocabulary, read_report};
///
/// let log = r#"INFO AdapterInfo { name: "Apple M3", vendor: 0, device: 0, backend: Metal }"#;
/// let found = read_report(log, Vocabulary::built_in())?;
/// assert_eq!(found[0].adapter.summary(Vocabulary::built_in()).vendor.as_deref(), Some("apple"));
/// # Ok::<(), gpu_toggles::adapter::ReportError>(())
/// ```
///
/// # Errors
///
/// There is none, or the text is over [`MAX_REPORT_BYTES`].
pub fn read_report(text: &str, vocabulary: &Vocabulary) -> Result<Vec<Found>, ReportError> {
    if text.len() > MAX_REPORT_BYTES {
        return Err(ReportError::TooLarge);
    }
    let text = &*with_plain_blanks(text);
    let mut found = log::adapters(text, vocabulary);
    found.extend(vulkaninfo::adapters(text, vocabulary).take(MAX_ADAPTERS + 1));
    found.sort_by_key(|found| found.offset);
    match found.len() {
        0 => Err(ReportError::NoAdapter),
        1..=MAX_ADAPTERS => Ok(found),
        _ => Err(ReportError::TooLarge),
    }
}

/// Undoes a web page's no-break spaces, and line ends that are a carriage return alone.
fn with_plain_blanks(text: &str) -> Cow<'_, str> {
    let mut plain = Cow::Borrowed(text);
    if memchr::memmem::find(text.as_bytes(), "\u{a0}".as_bytes()).is_some() {
        plain = plain.replace('\u{a0}', " ").into();
    }
    if !text.contains('\n') {
        plain = plain.replace('\r', "\n").into();
    }
    plain
}

/// `text` without colour codes, whether their escape character survived the paste or not.
pub(super) fn without_colours(text: &str) -> String {
    const ESCAPES: [&str; 8] = [
        "\u{1b}", "←", "␛", "^[", "\\u001b", "\\u{1b}", "\\x1b", "\u{fffd}",
    ];
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('[') {
        let code = after.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        plain.push_str(before);
        match code.strip_prefix('m').filter(|_| code.len() < after.len()) {
            Some(after_code) => {
                let escape = ESCAPES.iter().find(|&escape| plain.ends_with(escape));
                plain.truncate(plain.len() - escape.map_or(0, |escape| escape.len()));
                rest = after_code;
            }
            None => {
                plain.push('[');
                rest = after;
            }
        }
    }
    plain + rest
}
