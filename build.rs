//! Compiles `toggles.toml` into the `Toggle` enum.

use std::fmt::Write;

#[derive(serde::Deserialize)]
struct File {
    toggle: Vec<Entry>,
}

#[derive(serde::Deserialize)]
struct Entry {
    name: String,
    description: String,
    #[serde(default)]
    lossy: bool,
}

fn main() {
    println!("cargo::rerun-if-changed=toggles.toml");
    let file: File = toml::from_str(include_str!("toggles.toml")).unwrap();
    let (mut variants, mut all, mut names, mut lossy) =
        <(String, String, String, String)>::default();
    for entry in &file.toggle {
        let variant: String = entry
            .name
            .split('_')
            .map(|w| w[..1].to_uppercase() + &w[1..])
            .collect();
        writeln!(
            variants,
            "#[doc = {:?}] {variant},",
            entry.description.replace('<', "\\<")
        )
        .unwrap();
        write!(all, "Self::{variant},").unwrap();
        write!(names, "{:?},", entry.name).unwrap();
        write!(lossy, "{},", entry.lossy).unwrap();
    }
    let code = format!(
        "/// A toggle of the built-in database.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive] #[repr(u16)] pub enum Toggle {{ {variants} }}
        impl Toggle {{
            /// Every built-in toggle.
            pub const ALL: &[Self] = &[{all}];
            /// The name in the database.
            pub fn name(self) -> &'static str {{ [{names}][self as usize] }}
            /// Whether applying it changes what a shader computes.
            pub fn is_lossy(self) -> bool {{ [{lossy}][self as usize] }}
        }}"
    );
    std::fs::write(std::env::var("OUT_DIR").unwrap() + "/toggle.rs", code).unwrap();
}
