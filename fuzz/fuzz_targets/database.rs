//! Databases, through the loader and all that reasons about rules.

#![no_main]

use gpu_toggles::{Adapter, Database, Requests, audit};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let findings = audit::check("fuzz.toml", text, None).to_string();
    assert!(!findings.contains('\u{1b}'));
    if let Ok(database) = Database::load("fuzz.toml", text) {
        database
            .resolve(&Adapter::default(), &Requests::default())
            .decisions()
            .for_each(drop);
        assert!(
            audit::diff(&database, &database)
                .unwrap_or_default()
                .is_empty()
        );
        audit::html_report(&database);
    }
});
