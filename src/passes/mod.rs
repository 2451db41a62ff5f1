//! The shader workarounds, as rewrites of naga's IR.
//!
//! [`apply`] runs the pass of every enabled toggle that has one. The passes know nothing of
//! vendors or drivers: which of them an adapter needs is the resolver's business.

mod error;
#[cfg(test)]
mod hazard;
mod pass;
mod report;
mod rewriter;
#[cfg(all(test, feature = "emit"))]
mod tests;
mod workarounds;

use std::panic::{AssertUnwindSafe, catch_unwind};

use naga::Module;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

pub use error::PassError;
pub use report::{Change, Report, Shortfall};
pub use rewriter::retype::TYPE_DEPTH_LIMIT;
pub use rewriter::{GROWTH_ALLOWANCE, GROWTH_FACTOR};

#[cfg(feature = "wgpu")]
pub(crate) use rewriter::child_blocks;
#[cfg(feature = "wgsl")]
pub(crate) use rewriter::{FunctionId, expression_operands};

use crate::verify::Case;
use crate::{Toggle, Toggles};
use rewriter::Rewriter;
use workarounds::{CASES, PASSES};

/// A valid module with the workarounds applied.
#[derive(Debug)]
pub struct Rewritten {
    /// The module. It is the input, untouched, when no pass found anything to fix.
    pub module: Module,
    /// What validation found out about `module`, as naga's back ends need it.
    pub info: ModuleInfo,
    /// Which passes changed what, and which workarounds are still open.
    pub report: Report,
}

/// Applies the enabled shader workarounds to a validated module, and validates the result.
///
/// `info` comes from validating `module`, and `capabilities` are those it was validated with: no
/// pass needs more. When nothing matches, both come back as they are, with no second validation.
/// The module is edited in place, so an error leaves nothing behind; to go on with the original,
/// parse it again or pass a clone.
///
/// ```
/// # #[cfg(feature = "wgsl")] {
/// use gpu_toggles::{Toggle, Toggles, passes};
/// use naga::valid::{Capabilities, ValidationFlags, Validator};
///
/// let module = naga::front::wgsl::parse_str("fn flip(x: f32) -> f32 { return -x; }")?;
/// let capabilities = Capabilities::default();
/// let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module)?;
///
/// let toggles = Toggles::only([Toggle::SpirvPolyfillFloatNegation]);
/// let rewritten = passes::apply(module, info, &toggles, capabilities)?;
/// assert_eq!(rewritten.report.changes()[0].functions, ["flip"]);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn apply(
    mut module: Module,
    mut info: ModuleInfo,
    toggles: &Toggles,
    capabilities: Capabilities,
) -> Result<Rewritten, PassError> {
    let report = run(&mut module, &info, toggles)?;
    if !report.is_unchanged() {
        let mut validator = Validator::new(ValidationFlags::all(), capabilities);
        info = without_panic(|| validator.validate(&module).map_err(PassError::Invalid))?;
    }
    Ok(Rewritten {
        module,
        info,
        report,
    })
}

/// [`apply`] without the final validation, for a caller that validates the result itself.
#[inline]
pub fn apply_unvalidated(
    mut module: Module,
    info: &ModuleInfo,
    toggles: &Toggles,
) -> Result<(Module, Report), PassError> {
    let report = run(&mut module, info, toggles)?;
    Ok((module, report))
}

/// The toggles that have a pass, in the order in which the passes are tried.
pub fn toggles() -> impl Iterator<Item = Toggle> {
    PASSES.iter().map(|pass| pass.toggle)
}

/// The test shader of a toggle's pass, aimed at the fault that the pass avoids.
pub fn case(toggle: Toggle) -> Option<&'static Case> {
    toggles()
        .position(|other| other == toggle)
        .map(|index| &CASES[index])
}

/// Whether any pass would so much as look at a shader.
#[cfg(feature = "wgpu")]
pub(crate) fn any_runs(enabled: &Toggles) -> bool {
    toggles().any(|toggle| pass::runs(toggle, enabled))
}

/// Splits the variables and constructors whose types WGSL text cannot name.
#[cfg(feature = "wgsl")]
pub(crate) fn split_predeclared(module: &mut Module, info: &ModuleInfo) -> Result<(), PassError> {
    let mut rewriter = Rewriter::new(module, info, Toggle::FlattenStructValues);
    workarounds::split_predeclared(&mut rewriter)
}

fn run(module: &mut Module, info: &ModuleInfo, toggles: &Toggles) -> Result<Report, PassError> {
    let sites = without_panic(|| Rewriter::run(module, info, toggles))?;
    Ok(Report::new(*toggles, sites))
}

/// naga's arenas panic on a stray handle, as when `info` describes another module.
fn without_panic<T>(work: impl FnOnce() -> Result<T, PassError>) -> Result<T, PassError> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(PassError::Panicked))
}
