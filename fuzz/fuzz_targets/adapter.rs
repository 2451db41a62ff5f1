//! Versions, floors, and adapters in JSON.

#![no_main]

use gpu_toggles::adapter::{Description, Version, Vocabulary};
use gpu_toggles::audit::Floor;
use gpu_toggles::{Database, Requests};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let vocabulary = Vocabulary::built_in();
    if let Ok(version) = text.parse::<Version>() {
        assert_eq!(version.to_string().parse(), Ok(version));
    }
    let _ = Floor::parse(text, vocabulary);
    if let Ok(description) = serde_json::from_str::<Description>(text)
        && let Ok(adapter) = description.adapter(vocabulary)
    {
        adapter.summary(vocabulary);
        // The index must agree with the rules taken one by one.
        let resolution = Database::built_in().resolve(&adapter, &Requests::default());
        for decision in resolution.relevant_decisions().filter(|it| !it.assumed) {
            let by_rule = decision.rule().map(|it| it.rule.effect.is_on());
            assert!(by_rule.is_none_or(|on| on == decision.enabled));
        }
    }
});
