//! WGSL, through the measuring of its limits, every pass and the drop-in writer.

#![no_main]

use gpu_toggles::shader::{ErrorKind, Options, transform};
use gpu_toggles::{Toggles, passes};

libfuzzer_sys::fuzz_target!(
    init: {
        // A panic in naga comes back as an error; libFuzzer's hook would abort first.
        drop(std::panic::take_hook());
    },
    |text: &str| {
        let with = |toggles| transform(text, &toggles, &Options::default());
        if let Err(error) = with(Toggles::only(passes::toggles()))
            && error.kind() == ErrorKind::Failed
        {
            assert!(with(Toggles::default()).is_err(), "{error}");
        }
    }
);
