//! `AdapterInfo { … }` as every wgpu version has printed it, and as people then mangle it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::Reported;
use super::report::{Found, MAX_ADAPTERS, without_colours};
use crate::adapter::ids::parse_number;
use crate::adapter::{Adapter, Backend, Vocabulary};

const MARK: &str = "AdapterInfo";

/// Many times the longest real one, even with a log prefix on each of its lines.
const LONGEST: usize = 8 << 10;

const KEYS: [&str; 8] = [
    "name",
    "vendor",
    "device",
    "device_type",
    "driver",
    "driver_info",
    "backend",
    "device_pci_bus_id",
];

/// The text of each of [`KEYS`].
type Fields = [Option<String>; KEYS.len()];

pub fn adapters(text: &str, vocabulary: &Vocabulary) -> Vec<Found> {
    let mut found: Vec<Found> = Vec::new();
    let mut places: HashMap<Fields, usize> = HashMap::new();
    let mut marks = memchr::memmem::find_iter(text.as_bytes(), MARK).peekable();
    let mut last_end = 0;
    while let Some(offset) = marks.next().filter(|_| found.len() <= MAX_ADAPTERS) {
        let start = offset + MARK.len();
        let end = marks.peek().map_or(text.len(), |&next| next);
        let before = &text[std::mem::replace(&mut last_end, start)..offset];
        let before = &before[memchr::memrchr(b'\n', before.as_bytes()).map_or(0, |at| at + 1)..];
        let after = &text[start..text.floor_char_boundary(end.min(start + LONGEST))];
        let Some(fields) = read(before, after) else {
            continue;
        };
        match places.entry(fields) {
            Entry::Occupied(place) => found[*place.get()].times += 1,
            Entry::Vacant(place) => {
                found.push(Found {
                    adapter: identify(place.key(), vocabulary),
                    times: 1,
                    offset,
                });
                place.insert(found.len() - 1);
            }
        }
    }
    found
}

fn identify(fields: &Fields, vocabulary: &Vocabulary) -> Adapter {
    let [
        name,
        vendor,
        device,
        device_type,
        driver,
        driver_info,
        backend,
        _,
    ] = fields
        .each_ref()
        .map(|field| field.as_deref().unwrap_or_default());
    let backend = backend.parse::<Backend>().ok();
    let reported = Reported {
        // wgpu has one name for OpenGL and OpenGL ES.
        backend: backend.map(|it| {
            if it == Backend::Gl {
                Backend::ANY_GL
            } else {
                it.into()
            }
        }),
        vendor: parse_number(vendor).unwrap_or_default(),
        device: parse_number(device).unwrap_or_default(),
        device_type: device_type.parse().ok(),
        name,
        driver,
        driver_info,
        ..Reported::default()
    };
    reported.identify(vocabulary)
}

/// The fields in the text `after` the mark. `before` is the start of the mark's line.
fn read(before: &str, after: &str) -> Option<Fields> {
    let (gap, body) = after.split_once('{')?;
    if !without_colours(gap)
        .trim_matches([' ', '\t', '\r', '\n', ':', '='])
        .is_empty()
    {
        return None;
    }
    // Most stand on one line, and then what follows need not be tidied.
    let line = body.lines().next().unwrap_or_default();
    let body = match line.contains('}') {
        true => without_colours(line),
        false => unwrapped(
            before.chars().count() + MARK.len() + gap.len() + 1,
            &without_colours(body),
        ),
    };
    let mut fields = scan(&with_plain_quotes(body));
    let [name, vendor, .., backend, _] = &mut fields;
    // Before it was a field, wgpu logged `Adapter Vulkan AdapterInfo { … }`.
    let mut words = before.split_whitespace().rev();
    if let (None, Some(word), Some("Adapter")) = (&backend, words.next(), words.next()) {
        *backend = Some(word.to_owned());
    }
    (name.is_some() || vendor.as_deref().and_then(parse_number).is_some()).then_some(fields)
}

/// Undoes what a JSON log, a web page or a word processor did to the quotes.
fn with_plain_quotes(mut body: String) -> String {
    if body
        .find('"')
        .is_some_and(|first| body[..first].ends_with('\\'))
    {
        body = unescaped(&body, None).0;
    }
    if !body.contains('"') {
        body = body.replace("&quot;", "\"").replace(['“', '”'], "\"");
    }
    body
}

/// Joins the lines that a console cut at its right edge, which may be in the middle of a word.
fn unwrapped(first_column: usize, body: &str) -> String {
    const CONSOLE_WIDTHS: [usize; 5] = [79, 80, 119, 120, 132];
    let lines: Vec<&str> = body.lines().collect();
    let width = |row: usize| {
        lines
            .get(row)
            .map(|line| line.chars().count() + if row == 0 { first_column } else { 0 })
    };
    let is_cut =
        |edge: &usize| CONSOLE_WIDTHS.contains(edge) || *edge >= 40 && width(1) == Some(*edge);
    let is_pretty = lines.first().is_none_or(|line| line.trim().is_empty());
    let edge = width(0).filter(|_| !is_pretty).filter(is_cut);
    let is_number = |c: char| c.is_ascii_digit() || c == '.';
    let mut joined = String::with_capacity(body.len());
    for (row, line) in lines.iter().enumerate() {
        joined.push_str(line);
        let goes_on = line.ends_with(is_number)
            && lines
                .get(row + 1)
                .is_some_and(|next| next.starts_with(is_number));
        let is_cut = width(row) == edge || goes_on && !is_pretty;
        if !is_cut && (row + 1 < lines.len() || body.ends_with('\n')) {
            joined.push('\n');
        }
    }
    joined
}

/// Picks out `key: value` wherever it stands, so that log prefixes and missing commas do no harm.
fn scan(body: &str) -> Fields {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut fields = Fields::default();
    let (mut rest, mut depth, mut idle_lines) = (body, 0, 0);
    while let Some(first) = rest.chars().next() {
        let (word, after) = rest.split_at(rest.find(|c| !is_word(c)).unwrap_or(rest.len()));
        if word.is_empty() {
            rest = &rest[first.len_utf8()..];
            match first {
                '{' => depth += 1,
                '}' if depth > 0 => depth -= 1,
                '}' => break,
                // A paste that was cut short must not take its fields from the rest of the log.
                '\n' if idle_lines == 2 => break,
                '\n' if !rest.starts_with('\n') => idle_lines += 1,
                _ => {}
            }
            continue;
        }
        rest = after;
        let place = KEYS
            .iter()
            .position(|key| *key == word)
            .filter(|_| depth == 0);
        let value = after
            .trim_start_matches('"')
            .strip_prefix(':')
            .map(str::trim_start);
        let Some((place, value)) = place.zip(value) else {
            continue;
        };
        let (text, after_value) = match value.strip_prefix('"') {
            Some(quoted) => unescaped(quoted, Some('"')),
            None if matches!(word, "name" | "driver" | "driver_info") => continue,
            None => {
                let (bare, after) =
                    value.split_at(value.find(|c| !is_word(c)).unwrap_or(value.len()));
                (bare.to_owned(), after)
            }
        };
        // A number or a string that runs into the end of the text may have lost its own end.
        if !after_value.is_empty()
            || !matches!(word, "vendor" | "device" | "driver" | "driver_info")
        {
            fields[place].get_or_insert(text);
        }
        (rest, idle_lines) = (after_value.strip_prefix('"').unwrap_or(after_value), 0);
    }
    fields
}

/// The text up to an unescaped `end`, and the rest from there on. A line break is a space.
fn unescaped(text: &str, end: Option<char>) -> (String, &str) {
    let mut plain = String::new();
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        match c {
            _ if Some(c) == end => return (plain, &text[at..]),
            '\n' if plain.ends_with(' ') => {}
            '\n' => plain.push(' '),
            '\\' => plain.extend(
                chars
                    .next()
                    .map(|(_, c)| if matches!(c, 'n' | 'r' | 't') { ' ' } else { c }),
            ),
            _ => plain.push(c),
        }
    }
    (plain, "")
}
