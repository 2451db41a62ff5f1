//! What the passes did to a module, and what they left open.

use crate::{Toggle, Toggles};

/// Which passes changed a module, and which enabled shader workarounds are not fully applied.
#[derive(Clone, Debug)]
pub struct Report {
    toggles: Toggles,
    sites: Vec<Site>,
}

/// The work of one pass in one function, or outside all functions.
#[derive(Clone, Debug)]
pub(super) struct Site {
    pub toggle: Toggle,
    pub function: Option<String>,
    pub count: usize,
}

/// What one pass changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The pass's toggle.
    pub toggle: Toggle,
    /// How many expressions, statements and declarations it rewrote.
    pub count: usize,
    /// The named functions and entry points in which it did so.
    pub functions: Vec<String>,
}

/// An enabled shader workaround that was not applied, or only in part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shortfall {
    /// The workaround.
    pub toggle: Toggle,
    /// Whether its pass ran and covers the rest.
    pub partly_applied: bool,
    /// What is not covered, in a sentence.
    pub reason: &'static str,
}

const NOT_REQUESTED: &str =
    "It changes what the shader computes, so it runs only when enabled by name.";

impl Report {
    pub(super) fn new(toggles: Toggles, sites: Vec<Site>) -> Self {
        Self { toggles, sites }
    }

    /// The report on a shader that no pass has seen.
    #[cfg(feature = "wgpu")]
    pub(crate) fn unread(toggles: &Toggles) -> Self {
        Self::new(*toggles, Vec::new())
    }

    /// Whether the module came back untouched.
    pub fn is_unchanged(&self) -> bool {
        self.sites.is_empty()
    }

    /// Whether the pass of `toggle` changed anything.
    pub fn changed(&self, toggle: Toggle) -> bool {
        self.sites.iter().any(|site| site.toggle == toggle)
    }

    /// One entry for each pass that changed something.
    pub fn changes(&self) -> Vec<Change> {
        let change = |toggle| {
            let sites = self.sites.iter().filter(move |site| site.toggle == toggle);
            Change {
                toggle,
                count: sites.clone().map(|site| site.count).sum(),
                functions: sites.filter_map(|site| site.function.clone()).collect(),
            }
        };
        let changed = super::toggles().filter(|&toggle| self.changed(toggle));
        changed.map(change).collect()
    }

    /// The enabled shader workarounds that were not applied, or only in part.
    pub fn shortfalls(&self) -> Vec<Shortfall> {
        let shortfall = |toggle: Toggle| {
            let has_pass = super::toggles().any(|other| other == toggle);
            let runs = has_pass && super::pass::runs(toggle, &self.toggles);
            let reason = if has_pass && !runs {
                NOT_REQUESTED
            } else {
                toggle.gap()?
            };
            Some(Shortfall {
                toggle,
                partly_applied: runs,
                reason,
            })
        };
        self.toggles
            .enabled()
            .iter()
            .filter_map(shortfall)
            .collect()
    }
}
