//! `toggles.toml`, as the build script compiled it.

extern crate alloc;

use super::Database;
use crate::adapter::Vocabulary;

static BUILT_IN: Database = include!(concat!(env!("OUT_DIR"), "/database.rs"));

impl Database {
    /// The database that was compiled in. Nothing is parsed to get it.
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }
}

impl Vocabulary {
    /// The vocabulary that was compiled in. Every database starts from it.
    pub fn built_in() -> &'static Self {
        &BUILT_IN.vocabulary
    }
}
