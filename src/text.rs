//! Text from users: showing it safely, and finding the name they meant.

use std::borrow::Cow;

/// Text that is either compiled in or read at run time.
pub type Text = Cow<'static, str>;

/// A list that is either compiled in or read at run time.
pub type List<T> = Cow<'static, [T]>;

/// `text` with everything that could steer a terminal replaced. Tabs and line feeds stay.
///
/// ```
/// assert_eq!(gpu_toggles::printable("a\u{1b}[2Jb"), "a\u{fffd}[2Jb");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        reorders || c.is_control() && !matches!(c, '\n' | '\t')
    };
    if text.contains(steers) {
        text.replace("\r\n", "\n")
            .replace(steers, "\u{fffd}")
            .into()
    } else {
        text.into()
    }
}

/// `text` as one printable line.
pub(crate) fn one_line(text: &str) -> String {
    printable(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned()
}

/// Enough of `text` for a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 120;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => one_line(&text[..end]) + "…",
        None => one_line(text),
    }
}

/// A typed name as the database spells it: lower case, with underscores.
pub(crate) fn canonical(name: &str) -> Cow<'_, str> {
    let name = name.trim();
    if name
        .bytes()
        .any(|byte| byte.is_ascii_uppercase() || matches!(byte, b'-' | b' '))
    {
        name.to_ascii_lowercase().replace(['-', ' '], "_").into()
    } else {
        name.into()
    }
}

/// Where `needle` starts in `text`, ignoring ASCII case.
pub(crate) fn find_ignoring_case<'a>(
    text: &'a str,
    needle: &'a str,
) -> impl Iterator<Item = usize> + 'a {
    let (text, needle) = (text.as_bytes(), needle.as_bytes());
    let first = needle.first().copied().unwrap_or_default();
    memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), text).filter(
        move |&at| {
            text.get(at..at + needle.len())
                .is_some_and(|part| part.eq_ignore_ascii_case(needle))
        },
    )
}

/// `a`, `a or b`, `a, b or c`.
pub(crate) fn joined<T: ToString>(items: impl IntoIterator<Item = T>, last: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((end, rest)) if !rest.is_empty() => format!("{} {last} {end}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// A name that means nothing where it was used, with the nearest one that does.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}; {}", self.problem(), self.help)]
pub struct UnknownName {
    what: &'static str,
    name: String,
    nearest: Option<String>,
    help: String,
}

impl UnknownName {
    /// `name` is no `what`; `known` are the names that are.
    pub fn new<'a>(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        const FEW: usize = 30;
        let known: Vec<&str> = known.into_iter().collect();
        let name = excerpt(name);
        let nearest = nearest(&canonical(&name), &known).map(one_line);
        let help = match &nearest {
            Some(near) => format!("did you mean `{near}`?"),
            None if known.is_empty() => "there are none".to_owned(),
            None if known.len() <= FEW => format!("use {}", joined(known, "or")),
            None => format!("no {what} has a name like it"),
        };
        Self {
            what,
            name,
            nearest,
            help,
        }
    }

    /// The known name that is most like it, if any is close.
    pub fn nearest(&self) -> Option<&str> {
        self.nearest.as_deref()
    }

    pub(crate) fn problem(&self) -> String {
        format!("unknown {} `{}`", self.what, self.name)
    }

    #[cfg(any(feature = "load", not(tables)))]
    pub(crate) fn help(&self) -> &str {
        &self.help
    }
}

fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    const LIKE_ENOUGH: f64 = 0.55;
    let likeness = |candidate: &str| {
        let by_edits = strsim::normalized_damerau_levenshtein(name, &canonical(candidate));
        // Toggle names are long, and people type the part that they remember.
        let is_part = name.len() >= 4 && candidate.contains(name);
        if is_part {
            LIKE_ENOUGH.max(by_edits) + by_edits / 100.0
        } else {
            by_edits
        }
    };
    // Edit distances are dear, so of very many names only those that begin and end most alike count.
    const MOST_COMPARED: usize = 500;
    let mut known = known.to_vec();
    if known.len() > MOST_COMPARED {
        known.select_nth_unstable_by_key(MOST_COMPARED / 10, |candidate| {
            let (ours, theirs) = (name.bytes(), candidate.bytes());
            let start = ours
                .clone()
                .zip(theirs.clone())
                .take_while(|(a, b)| a == b)
                .count();
            let end = ours
                .rev()
                .zip(theirs.rev())
                .take_while(|(a, b)| a == b)
                .count();
            std::cmp::Reverse(start + end)
        });
        known.truncate(MOST_COMPARED / 10);
    }
    let scored = known
        .iter()
        .map(|&candidate| (likeness(candidate), candidate));
    let (score, best) = scored.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)))?;
    (score >= LIKE_ENOUGH).then_some(best)
}

/// Whether `text` is an http(s) URL.
#[cfg(any(feature = "load", not(tables)))]
pub(crate) fn is_web_link(text: &str) -> bool {
    let rest = text
        .strip_prefix("https://")
        .or_else(|| text.strip_prefix("http://"));
    rest.is_some_and(|rest| !rest.is_empty() && !rest.contains(' '))
}
