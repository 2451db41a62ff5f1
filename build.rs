//! Compiles `toggles.toml` into static tables and the `Toggle` enum, with the library's own loader.

// Only the loader is of use here. The library sees the same modules with `cfg(tables)` set.
#![allow(dead_code, unused_imports, missing_docs, clippy::enum_variant_names)]

#[path = "src/adapter/mod.rs"]
mod adapter;
#[path = "src/database/mod.rs"]
mod database;
#[path = "src/named.rs"]
mod named;
#[path = "src/text.rs"]
mod text;

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

use databake::{Bake, CrateEnv, quote};
use database::Database;
use database::load::{Mode, bare_vocabulary};

const SOURCE: &str = "toggles.toml";

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed={SOURCE}");
    println!("cargo::rustc-cfg=tables");
    // Where wgpu's `vulkan` feature brings the back end.
    let has_vulkan =
        ["windows", "linux", "android", "freebsd"].contains(&&*env::var("CARGO_CFG_TARGET_OS")?);
    if has_vulkan && cfg!(feature = "vulkan") {
        println!("cargo::rustc-cfg=live_vulkan");
    }
    let empty = Database::without_toggles(bare_vocabulary());
    let database = match empty.merged(Mode::Database, SOURCE, &fs::read_to_string(SOURCE)?) {
        Ok(database) => database,
        Err(findings) => {
            eprint!("{findings}");
            return Ok(ExitCode::FAILURE);
        }
    };
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("database.rs"), tables(&database))?;
    fs::write(out.join("toggle.rs"), toggle_enum(&database)?)?;
    Ok(ExitCode::SUCCESS)
}

fn tables(database: &Database) -> String {
    let env = CrateEnv::default();
    macro_rules! baked {
        ($($field:ident),*) => {{
            $(let $field = database.$field.bake(&env);)*
            quote!(Database { $($field: #$field),* })
        }};
    }
    baked!(vocabulary, toggles, rules, names, files, safe_values, index).to_string()
}

fn toggle_enum(database: &Database) -> Result<String, std::fmt::Error> {
    let (mut variants, mut all) = (String::new(), String::new());
    for toggle in database.toggles.iter() {
        let words = toggle.name.split('_').filter(|word| !word.is_empty());
        let variant: String = words
            .map(|word| word[..1].to_uppercase() + &word[1..])
            .collect();
        let mut doc = format!("`{}`: ", toggle.name);
        for c in toggle.description.chars() {
            doc.extend(
                matches!(c, '<' | '[' | ']' | '*' | '_')
                    .then_some('\\')
                    .into_iter()
                    .chain([c]),
            );
        }
        if let Some(bug) = &toggle.bug {
            write!(doc, "\n\n<{bug}>")?;
        }
        writeln!(variants, "#[doc = {doc:?}] {variant},")?;
        write!(all, "Self::{variant},")?;
    }
    Ok(format!(
        "/// A toggle of the built-in database.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Toggle {{ {variants} }}

        impl Toggle {{
            /// Every built-in toggle, in the order of their names.
            pub const ALL: &[Self] = &[{all}];
        }}"
    ))
}
