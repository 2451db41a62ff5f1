//! Logs and `vulkaninfo` output.

#![no_main]

use gpu_toggles::adapter::{Vocabulary, read_report};
use gpu_toggles::{Database, Requests};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for found in read_report(text, Vocabulary::built_in()).unwrap_or_default() {
        let line = found.adapter.summary(Vocabulary::built_in()).to_string();
        assert!(!line.contains(char::is_control));
        Database::built_in()
            .resolve(&found.adapter, &Requests::default())
            .advice();
    }
});
