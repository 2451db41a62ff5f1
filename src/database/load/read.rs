//! From TOML values to the schema's types, keeping spans and going on after each mistake.

use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeValue, ValueDeserializer};

use super::{Code, Findings};
use crate::named::Named;
use crate::text::{List, Text, UnknownName, one_line};

pub type Value<'a> = Spanned<DeValue<'a>>;

/// A key of a table: its value and where that stands, if it is there.
pub type Key<T> = Option<Spanned<T>>;

pub trait Read: Sized {
    /// The value, or `None` after adding a finding.
    fn read(value: &Value, findings: &mut Findings) -> Option<Self>;
}

pub fn wrong_type<T>(value: &Value, wanted: &str, findings: &mut Findings) -> Option<T> {
    let message = format!("expected {wanted}, found {}", value.get_ref().type_str());
    findings.add(
        Code::BadValue,
        value.span(),
        message,
        format!("write {wanted}"),
    );
    None
}

fn leaf<T: for<'a> Deserialize<'a>>(value: &Value, wanted: &str, to: &mut Findings) -> Option<T> {
    let read = T::deserialize(ValueDeserializer::from(value.clone())).ok();
    read.or_else(|| wrong_type(value, wanted, to))
}

impl Read for bool {
    fn read(value: &Value, findings: &mut Findings) -> Option<Self> {
        leaf(value, "true or false", findings)
    }
}

impl Read for u32 {
    fn read(value: &Value, findings: &mut Findings) -> Option<Self> {
        leaf(value, "a whole number from 0 to 0xFFFFFFFF", findings)
    }
}

impl Read for String {
    fn read(value: &Value, findings: &mut Findings) -> Option<Self> {
        let text = one_line(&leaf::<String>(value, "text in quotes", findings)?);
        if text.is_empty() {
            findings.add(
                Code::BadValue,
                value.span(),
                "the text is empty",
                "fill it in",
            );
            return None;
        }
        Some(text)
    }
}

impl<T: Named> Read for T {
    fn read(value: &Value, findings: &mut Findings) -> Option<Self> {
        let named = String::read(value, findings)?.parse();
        named
            .map_err(|name| findings.add_unknown(Code::UnknownName, value.span(), &name))
            .ok()
    }
}

impl<T: Read> Read for Spanned<T> {
    fn read(value: &Value, findings: &mut Findings) -> Option<Self> {
        Some(Spanned::new(value.span(), T::read(value, findings)?))
    }
}

/// One value, or a list of them.
pub struct Many<T>(pub Vec<Spanned<T>>);

impl<T: Read> Read for Many<T> {
    fn read(value: &Value, findings: &mut Findings) -> Option<Self> {
        let values = value
            .get_ref()
            .as_array()
            .map_or(std::slice::from_ref(value), |list| list);
        let mut read = Vec::with_capacity(values.len());
        for value in values {
            match Read::read(value, findings) {
                Some(item) => read.push(item),
                None if findings.is_full() => break,
                None => {}
            }
        }
        // An entry that was dropped has its finding. The others still deserve theirs.
        let is_entries = values.iter().any(|value| value.get_ref().is_table());
        (is_entries || read.len() == values.len()).then_some(Self(read))
    }
}

/// The values of a key that takes one or several, and may be absent.
pub fn each<T>(key: &Key<Many<T>>) -> &[Spanned<T>] {
    key.as_ref().map_or(&[], |many| &many.get_ref().0)
}

/// The value of a key, without its span.
pub fn plain<T: Clone>(key: &Key<T>) -> Option<T> {
    key.as_ref().map(|value| value.get_ref().clone())
}

/// A table whose keys are names from the database.
pub struct Table<T>(pub Vec<(Spanned<String>, Spanned<T>)>);

impl<T: Read> Read for Table<T> {
    fn read(value: &Value, findings: &mut Findings) -> Option<Self> {
        let Some(table) = value.get_ref().as_table() else {
            return wrong_type(value, "a table, as in { name = true }", findings);
        };
        let pairs = table.iter().filter_map(|(key, value)| {
            Some((
                Spanned::new(key.span(), key.get_ref().to_string()),
                Read::read(value, findings)?,
            ))
        });
        let pairs: Vec<_> = pairs.collect();
        (pairs.len() == table.len()).then_some(Self(pairs))
    }
}

/// Text as the tables hold it.
pub fn text(key: &Key<String>) -> Option<Text> {
    plain(key).map(Text::from)
}

/// Texts as the tables hold them.
pub fn texts(key: &Key<Many<String>>) -> List<Text> {
    each(key)
        .iter()
        .map(|text| text.get_ref().clone().into())
        .collect()
}

/// Where a table of the schema stands, and what became of its keys.
#[derive(Default)]
pub struct Origin {
    pub span: Range<usize>,
    /// The keys that were misspelt or had a bad value, under their right names where known.
    pub dropped: Vec<String>,
}

impl Origin {
    /// Whether the key is absent, and not merely dropped.
    pub fn lacks<T>(&self, key: &Key<T>, name: &str) -> bool {
        key.is_none() && !self.dropped.iter().any(|dropped| dropped == name)
    }

    /// The value of a key that must be there.
    pub fn require<'a, T>(
        &self,
        key: &'a Key<T>,
        name: &str,
        findings: &mut Findings,
    ) -> Option<&'a Spanned<T>> {
        if self.lacks(key, name) {
            let help = format!("add a line `{name} = …`");
            findings.add(
                Code::MissingKey,
                self.span.clone(),
                format!("`{name}` is missing"),
                help,
            );
        }
        key.as_ref()
    }

    pub fn drop_unknown(&mut self, key: Spanned<&str>, known: &[&str], findings: &mut Findings) {
        let unknown = UnknownName::new("key", key.get_ref(), known.iter().copied());
        findings.add_unknown(Code::UnknownKey, key.span(), &unknown);
        self.dropped
            .push(unknown.nearest().unwrap_or_default().to_owned());
    }
}

/// Declares a table of the schema: its struct, its reader and its part of the JSON Schema.
macro_rules! table {
    (
        #[doc = $doc:literal]
        struct $Table:ident requires [$($required:literal),*] {
            $(#[doc = $key_doc:literal] $key:ident: $Type:ty,)*
        }
    ) => {
        #[doc = $doc]
        #[derive(Default)]
        pub struct $Table {
            pub origin: Origin,
            $(#[doc = $key_doc] pub $key: Key<$Type>,)*
        }

        impl Read for $Table {
            fn read(value: &Value, findings: &mut Findings) -> Option<Self> {
                let Some(keys) = value.get_ref().as_table() else {
                    return wrong_type(value, "a table", findings);
                };
                let mut table = Self::default();
                table.origin.span = value.span();
                let known = [$(stringify!($key).trim_start_matches("r#")),*];
                for (key, value) in keys {
                    let name: &str = key.get_ref();
                    $(if name == stringify!($key).trim_start_matches("r#") {
                        table.$key = Read::read(value, findings);
                        table.origin.dropped.extend(table.$key.is_none().then(|| name.to_owned()));
                        continue;
                    })*
                    if findings.is_full() {
                        return None;
                    }
                    table.origin.drop_unknown(Spanned::new(key.span(), name), &known, findings);
                }
                Some(table)
            }
        }

        #[cfg(all(feature = "audit", tables))]
        impl schemars::JsonSchema for $Table {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($Table).into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                let keys = [$((stringify!($key), $key_doc, generator.subschema_for::<$Type>())),*];
                super::json_schema::table($doc, keys, &[$($required),*])
            }
        }
    };
}
pub(super) use table;
