//! The JSON Schema of a database file, for editors.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::read::{Many, Table};
use super::schema::File;
use super::values::{Date, Devices, FactValue, NameOrId, RangeText, Setting};

/// The JSON Schema of `toggles.toml` and of overlays, as text.
pub fn json_schema() -> String {
    // Draft 7 is the newest that the common TOML editors read.
    let schema = SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<File>();
    format!("{:#}\n", schema.as_value())
}

pub(super) fn table<const N: usize>(
    description: &str,
    keys: [(&str, &str, Schema); N],
    required: &[&str],
) -> Schema {
    let mut properties = json_schema!({});
    for (key, description, mut schema) in keys {
        schema.insert("description".to_owned(), description.trim().into());
        properties.insert(key.trim_start_matches("r#").to_owned(), schema.into());
    }
    json_schema!({
        "description": description.trim(),
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    })
}

macro_rules! inline_schema {
    ($(<$T:ident>)? for $Type:ty, |$generator:pat_param| $schema:tt) => {
        impl$(<$T: JsonSchema>)? JsonSchema for $Type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
}

inline_schema!(<T> for Many<T>, |generator| {
    "anyOf": [generator.subschema_for::<T>(), { "type": "array", "items": generator.subschema_for::<T>() }]
});
inline_schema!(<T> for Table<T>, |generator| {
    "type": "object", "additionalProperties": generator.subschema_for::<T>()
});
inline_schema!(for Setting, |_| { "enum": ["on", "off"] });
inline_schema!(for NameOrId, |_| { "type": ["string", "integer"] });
inline_schema!(for RangeText, |_| { "type": "string" });
inline_schema!(for Devices, |_| { "type": ["string", "integer"] });
inline_schema!(for FactValue, |_| { "type": ["boolean", "integer", "string"] });
inline_schema!(for Date, |_| { "type": "string", "format": "date" });
