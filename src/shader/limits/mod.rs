//! How large and how deep a shader may be.
//!
//! naga recurses over expressions, blocks, types and calls, with no limit on most of them. So the
//! text is measured first: a shader past a limit is refused, and any other gets the stack it needs.

mod constants;
mod text;

use std::panic::{AssertUnwindSafe, catch_unwind};

use naga::{Module, TypeInner};

use super::{Error, ErrorKind};
pub(super) use text::measure_output;
pub(crate) use text::measure_text;

/// The longest WGSL text, in bytes.
pub const SOURCE_BYTES: usize = 8 << 20;
/// The longest text written in another language, in bytes.
pub const OUTPUT_BYTES: usize = 128 << 20;
/// The most operators and brackets on one path through an expression.
pub const EXPRESSION_DEPTH: usize = 4096;
/// The deepest nesting of statements, where each `else if` is a level.
pub const BLOCK_DEPTH: usize = 1024;
/// The deepest nesting of arrays and structs.
pub const TYPE_DEPTH: usize = 255;
/// The most tokens in one function. naga's parser takes time by the square of this.
pub const FUNCTION_TOKENS: usize = 1_000_000;
/// The most constants, overrides, structs, aliases and uses of `array`, for the same reason.
pub const DECLARATIONS: usize = 100_000;
/// The most values in one constant. One made of others can double with each line.
pub const CONSTANT_VALUES: usize = 1_000_000;
/// The most functions times module-scope variables: naga keeps a table of that size.
pub const FUNCTIONS_TIMES_GLOBALS: usize = 50_000_000;

/// The stack that work on one shader may need, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Stack(usize);

impl Stack {
    /// From the depths of expressions and blocks, and the most declarations that one chain of calls
    /// or types can have. Sized for unoptimised builds of naga; untouched pages cost nothing.
    fn new(expression: usize, block: usize, links: usize) -> Self {
        let types = links.min(TYPE_DEPTH);
        Self((1280 + 40 * expression + 100 * block + 8 * types + 2 * links) << 10)
    }

    /// Runs `work` on that much stack, and turns a panic into an error.
    pub fn run<T>(self, name: &str, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        // Nothing that `work` touches is used after a panic.
        let work = AssertUnwindSafe(|| stacker::maybe_grow(self.0, self.0, work));
        catch_unwind(work).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied());
            let message = format!("the shader compiler failed: {}", text.unwrap_or("panic"));
            Err(Error::new(ErrorKind::Failed, name, message))
        })
    }
}

/// Checks a module that has no text against the limits.
#[cfg(feature = "wgpu")]
pub(crate) fn measure_module(module: &Module, name: &str) -> Result<Stack, Error> {
    use naga::Statement;
    check_types(module, name)?;
    let count = module.functions.len() + module.entry_points.len();
    check_table(count, module.global_variables.len(), name)?;
    let mut blocks: Vec<_> = crate::passes::FunctionId::all(module)
        .map(|id| (&id.get(module).body, 1))
        .collect();
    let mut deepest = 0;
    while let Some((block, depth)) = blocks.pop() {
        if depth > BLOCK_DEPTH {
            return Err(Error::new(ErrorKind::Limit, name, too_deep_blocks()));
        }
        deepest = deepest.max(depth);
        for statement in block {
            let inner = match statement {
                Statement::Block(inner) => vec![inner],
                Statement::If { accept, reject, .. } => vec![accept, reject],
                Statement::Loop {
                    body, continuing, ..
                } => vec![body, continuing],
                Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
                _ => continue,
            };
            blocks.extend(inner.into_iter().map(|inner| (inner, depth + 1)));
        }
    }
    Ok(Stack::new(0, deepest, count + module.types.len()))
}

/// Checks the nesting of types, which the text does not show.
pub(super) fn check_types(module: &Module, name: &str) -> Result<(), Error> {
    let mut depths: Vec<usize> = Vec::with_capacity(module.types.len());
    for (_, ty) in module.types.iter() {
        // A forward reference is left for the validator to refuse.
        let around = |inner: naga::Handle<_>| depths.get(inner.index()).map_or(0, |d| d + 1);
        let depth = match &ty.inner {
            TypeInner::Array { base, .. } | TypeInner::BindingArray { base, .. } => around(*base),
            TypeInner::Struct { members, .. } => {
                members.iter().map(|m| around(m.ty)).max().unwrap_or(0)
            }
            _ => 0,
        };
        if depth > TYPE_DEPTH {
            let message = format!("types nest deeper than the limit of {TYPE_DEPTH}");
            return Err(Error::new(ErrorKind::Limit, name, message));
        }
        depths.push(depth);
    }
    Ok(())
}

fn check_table(functions: usize, globals: usize, name: &str) -> Result<(), Error> {
    if functions.saturating_mul(globals) <= FUNCTIONS_TIMES_GLOBALS {
        return Ok(());
    }
    let message = format!(
        "{functions} functions times {globals} module-scope variables is over the limit of \
         {FUNCTIONS_TIMES_GLOBALS}"
    );
    Err(Error::new(ErrorKind::Limit, name, message))
}

fn too_deep_blocks() -> String {
    format!("statements nest deeper than the limit of {BLOCK_DEPTH} (each `else if` is a level)")
}

/// Text that refuses to grow past [`OUTPUT_BYTES`].
#[derive(Default)]
pub(super) struct Capped {
    pub text: String,
    overflowed: bool,
}

impl Capped {
    /// Runs a writer. Its error is replaced if the limit was the cause.
    pub fn fill(
        name: &str,
        write: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<String, Error> {
        let mut out = Self::default();
        let result = write(&mut out);
        if out.overflowed {
            let message = format!("the output is over the limit of {} MiB", OUTPUT_BYTES >> 20);
            return Err(Error::new(ErrorKind::Limit, name, message));
        }
        result.map(|()| out.text)
    }
}

impl std::fmt::Write for Capped {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.overflowed |= self.text.len() + text.len() > OUTPUT_BYTES;
        if self.overflowed {
            return Err(std::fmt::Error);
        }
        self.text.write_str(text)
    }
}
