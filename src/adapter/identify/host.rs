//! What a process knows of the machine that it runs on.

use crate::adapter::{Adapter, Os, OsVersion, Platforms, Vocabulary};
use crate::named::Set;

const OS: Option<Os> = if cfg!(target_family = "wasm") {
    None
} else if cfg!(target_os = "linux") {
    Some(Os::Linux)
} else if cfg!(windows) {
    Some(Os::Windows)
} else if cfg!(target_os = "macos") {
    Some(Os::MacOs)
} else if cfg!(target_os = "ios") {
    Some(Os::Ios)
} else if cfg!(target_os = "android") {
    Some(Os::Android)
} else {
    Some(Os::Other)
};

#[cfg(windows)]
fn os_version() -> Option<OsVersion> {
    let version = windows_version::OsVersion::current();
    crate::adapter::Version::new(&[version.major, version.minor, version.build]).map(OsVersion)
}

#[cfg(any(target_os = "macos", target_os = "ios", target_os = "android"))]
fn os_version() -> Option<OsVersion> {
    sysinfo::System::os_version().ok()?.parse().ok()
}

/// Linux has no one version: its drivers carry their own.
#[cfg(not(any(windows, target_os = "macos", target_os = "ios", target_os = "android")))]
fn os_version() -> Option<OsVersion> {
    None
}

impl Adapter {
    /// This adapter with this process's OS, OS version and pointer width. An adapter that cannot
    /// be this machine's, such as a Metal one on Linux, stays as it is.
    #[must_use]
    pub fn on_this_machine(mut self) -> Self {
        let vocabulary = Vocabulary::built_in();
        let systems = OS.map_or(Set::ALL, Set::from);
        let here = Platforms {
            systems,
            vendors: Set::ANY,
            ..Platforms::of(&self, vocabulary)
        };
        if here.narrowed(vocabulary).is_some() {
            self.os = OS;
            self.os_version = os_version();
            self.note("pointer_width", usize::BITS, vocabulary);
            if cfg!(target_family = "wasm") {
                self.note(
                    "webgl",
                    self.backend.is_within(crate::adapter::Backend::ANY_GL),
                    vocabulary,
                );
            }
        }
        self
    }
}
