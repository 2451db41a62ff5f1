//! The one rewriter that every pass uses.
//!
//! naga lets an expression refer only to earlier ones, so a replacement cannot take the slot of
//! what it replaces. It goes to the end of the arena, the expressions that depend on it follow
//! it there, and the slots they leave are blanked. Everything else keeps its handle, its name and
//! the type that validation found, so the cost of an edit follows its size and not the shader's.

mod access;
mod builder;
mod kinds;
mod operands;
mod operations;
mod overrides;
pub mod retype;
mod types;
mod walk;

use naga::valid::ModuleInfo;
use naga::{Function, Handle, Module};

pub use access::Index;
pub use builder::Builder;
pub use kinds::Kinds;
pub use operands::{child_blocks, expression_operands, statement_operands};
pub use operations::Shape;
pub use walk::Edit;

use super::PassError;
use super::pass::Action;
use super::report::Site;
use super::workarounds::PASSES;
use crate::{Toggle, Toggles};
use builder::Rules;
use types::Types;

/// An expression of the function being edited.
pub type Value = Handle<naga::Expression>;

/// All passes together may add this many expressions and statements for each expression of the
/// input, on top of [`GROWTH_ALLOWANCE`]. Past that they stop with [`PassError::TooLarge`].
pub const GROWTH_FACTOR: usize = 32;

/// How many expressions and statements the passes may add to a shader however small it is.
pub const GROWTH_ALLOWANCE: usize = 100_000;

/// Scratch lists start this long, which spares most edits from growing them.
const TYPICAL_EDIT: usize = 32;

/// A function or an entry point.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FunctionId {
    Function(Handle<Function>),
    EntryPoint(usize),
}

impl FunctionId {
    /// Every function of `module`, callees before their callers.
    pub fn all(module: &Module) -> impl Iterator<Item = Self> + use<> {
        let functions = module.functions.range_from(0).map(Self::Function);
        functions.chain((0..module.entry_points.len()).map(Self::EntryPoint))
    }

    pub fn get(self, module: &Module) -> &Function {
        match self {
            Self::Function(handle) => &module.functions[handle],
            Self::EntryPoint(index) => &module.entry_points[index].function,
        }
    }

    pub fn get_mut(self, module: &mut Module) -> &mut Function {
        match self {
            Self::Function(handle) => &mut module.functions[handle],
            Self::EntryPoint(index) => &mut module.entry_points[index].function,
        }
    }

    pub fn info(self, info: &ModuleInfo) -> &naga::valid::FunctionInfo {
        match self {
            Self::Function(handle) => &info[handle],
            Self::EntryPoint(index) => info.get_entry_point(index),
        }
    }

    /// The position in [`Self::all`].
    fn index(self, module: &Module) -> usize {
        match self {
            Self::Function(handle) => handle.index(),
            Self::EntryPoint(index) => module.functions.len() + index,
        }
    }
}

/// What is known about one function from one walk to the next.
#[derive(Default)]
struct Summary<'a> {
    kinds: Kinds,
    types: Types<'a>,
}

impl<'a> Summary<'a> {
    fn new(module: &Module, function: &naga::Function, types: Types<'a>, presumed: Kinds) -> Self {
        let kinds = types.rare_kinds(module, function).fold(presumed, Kinds::or);
        Self { kinds, types }
    }
}

/// Stops at the first match and allocates nothing, since most shaders have nothing to fix.
fn may_contain(module: &Module, info: &ModuleInfo, wanted: Kinds) -> bool {
    Kinds::presumed(module).intersects(wanted)
        || FunctionId::all(module).any(|id| {
            let types = Types::new(id.info(info));
            let mut kinds = types.rare_kinds(module, id.get(module));
            kinds.any(|kind| kind.intersects(wanted))
        })
}

/// A module on its way through the passes.
pub struct Rewriter<'a> {
    /// A stage may change declarations here. The types of existing expressions are remembered as
    /// they were, so it must replace each expression whose type it changes.
    pub module: &'a mut Module,
    summaries: Vec<Summary<'a>>,
    /// The pass at work.
    toggle: Toggle,
    sites: Vec<Site>,
    growth: usize,
    growth_limit: usize,
}

impl<'a> Rewriter<'a> {
    /// Runs the enabled passes and returns what they changed.
    pub(super) fn run(
        module: &'a mut Module,
        info: &'a ModuleInfo,
        toggles: &Toggles,
    ) -> Result<Vec<Site>, PassError> {
        let enabled = Rules::running(toggles);
        let triggers = enabled.iter().map(|index| PASSES[index].trigger);
        let trigger = triggers.fold(Kinds::NONE, Kinds::or);
        let Some(first) = enabled.iter().next() else {
            return Ok(Vec::new());
        };
        if !may_contain(module, info, trigger) {
            return Ok(Vec::new());
        }

        let mut rewriter = Self::new(module, info, PASSES[first].toggle);
        let (mut rules, mut trigger) = (Rules::default(), Kinds::NONE);
        for index in enabled.iter() {
            let pass = &PASSES[index];
            if let Action::Stage(stage) = pass.action {
                if rewriter.contains(pass.trigger) {
                    rewriter.toggle = pass.toggle;
                    stage(&mut rewriter)?;
                }
            } else {
                rules.insert(index);
                trigger = trigger.or(pass.trigger);
            }
        }
        let is_as_validated = rewriter.sites.is_empty();
        rewriter.edit_all(&mut walk::LocalRules {
            rules,
            trigger,
            is_as_validated,
        })?;
        if !rewriter.module.overrides.is_empty() && !rewriter.sites.is_empty() {
            rewriter.isolate_constants()?;
        }
        Ok(rewriter.sites)
    }

    fn isolate_constants(&mut self) -> Result<(), PassError> {
        for (index, id) in FunctionId::all(self.module).enumerate() {
            if self.summaries[index].types.has_grown()
                && let Some(mut isolate) = overrides::Isolate::for_function(id.get(self.module))
            {
                self.edit(id, &mut isolate)?;
            }
        }
        Ok(())
    }

    pub(super) fn new(module: &'a mut Module, info: &'a ModuleInfo, toggle: Toggle) -> Self {
        let presumed = Kinds::presumed(module);
        let mut size = 0;
        let mut summaries = Vec::with_capacity(module.functions.len() + module.entry_points.len());
        for id in FunctionId::all(module) {
            let (function, types) = (id.get(module), Types::new(id.info(info)));
            size += function.expressions.len();
            summaries.push(Summary::new(module, function, types, presumed));
        }
        Self {
            summaries,
            module,
            toggle,
            sites: Vec::new(),
            growth: 0,
            growth_limit: GROWTH_ALLOWANCE + GROWTH_FACTOR * size,
        }
    }

    fn contains(&self, kinds: Kinds) -> bool {
        self.summaries
            .iter()
            .any(|function| function.kinds.intersects(kinds))
    }

    /// The type of an expression of a function that is not being walked.
    pub fn resolution(&self, id: FunctionId, value: Value) -> &naga::proc::TypeResolution {
        self.summaries[id.index(self.module)].types.get(value)
    }

    /// Walks every function that has the kinds of code which `edit` asks for.
    pub fn edit_all(&mut self, edit: &mut impl Edit) -> Result<(), PassError> {
        for (index, id) in FunctionId::all(self.module).enumerate() {
            if self.summaries[index].kinds.intersects(edit.trigger()) {
                self.edit(id, edit)?;
            }
        }
        Ok(())
    }

    /// Walks one function.
    pub fn edit(&mut self, id: FunctionId, edit: &mut impl Edit) -> Result<(), PassError> {
        let mut builder = Builder::open(self, id);
        walk::function(&mut builder, edit);
        builder.close()
    }

    /// Starts afresh after a stage has added, removed or directly edited functions. The module
    /// must be well typed at this point.
    pub fn rescan(&mut self) -> Result<(), PassError> {
        let presumed = Kinds::presumed(self.module);
        self.summaries.clear();
        for id in FunctionId::all(self.module) {
            let (function, mut types) = (id.get(self.module), Types::default());
            let toggle = self.toggle;
            let resolved = types.catch_up(self.module, function);
            resolved.map_err(|source| PassError::IllTyped { toggle, source })?;
            let summary = Summary::new(self.module, function, types, presumed);
            self.summaries.push(summary);
        }
        Ok(())
    }

    /// Reports a change to a declaration outside the functions.
    pub fn count(&mut self) {
        self.sites.push(Site {
            toggle: self.toggle,
            function: None,
            count: 1,
        });
    }

    /// Charges `size` expressions and statements to the growth limit. [`Builder`] does so itself.
    pub fn grow(&mut self, size: usize) -> Result<(), PassError> {
        self.growth = self.growth.saturating_add(size);
        if self.growth > self.growth_limit {
            return Err(self.too_large());
        }
        Ok(())
    }

    pub fn too_large(&self) -> PassError {
        PassError::TooLarge {
            toggle: self.toggle,
            limit: self.growth_limit,
        }
    }
}
