//! Measures WGSL text in one pass, without parsing it.

use naga::Span;

use super::{
    BLOCK_DEPTH, CONSTANT_VALUES, DECLARATIONS, EXPRESSION_DEPTH, FUNCTION_TOKENS, SOURCE_BYTES,
    Stack, check_table, constants, too_deep_blocks,
};
use crate::shader::tokens::{Token, tokens};
use crate::shader::{Error, ErrorKind};

/// Checks a shader against the limits.
pub(crate) fn measure_text(source: &str, name: &str) -> Result<Stack, Error> {
    let refuse = |message| Err(Error::new(ErrorKind::Limit, name, message));
    if source.len() > SOURCE_BYTES {
        return refuse(format!(
            "the shader is over the limit of {} MiB",
            SOURCE_BYTES >> 20
        ));
    }
    let meter = Meter::read(source, name)?;
    if meter.longest_function > FUNCTION_TOKENS {
        return refuse(format!(
            "a function is over the limit of {FUNCTION_TOKENS} tokens"
        ));
    }
    if meter.declarations > DECLARATIONS {
        return refuse(format!(
            "the shader is over the limit of {DECLARATIONS} constants, overrides and types"
        ));
    }
    check_table(meter.functions, meter.globals, name)?;
    if let Some(constant) = constants::find_too_large(source, &meter.constants, &meter.types) {
        return refuse(format!(
            "constant `{constant}` is over the limit of {CONSTANT_VALUES} values"
        ));
    }
    Ok(meter.stack())
}

/// Checks only the nesting, since rewritten text may be longer than any input. `None` where a
/// function is so long that naga would take seconds to read it.
pub(in crate::shader) fn measure_output(source: &str, name: &str) -> Result<Option<Stack>, Error> {
    let meter = Meter::read(source, name)?;
    Ok((meter.longest_function <= FUNCTION_TOKENS / 5).then(|| meter.stack()))
}

/// One open bracket.
#[derive(Default)]
struct Bracket {
    /// Operators since the last separator.
    operators: usize,
    /// The depth of the deepest bracket among their operands.
    inner: usize,
    /// The depth of the deepest finished argument.
    deepest: usize,
    /// `<` still open: a comma may then belong to a template list, and end nothing.
    angles: usize,
}

impl Bracket {
    fn depth(&self) -> usize {
        self.deepest.max(self.operators + self.inner)
    }

    fn separate(&mut self) {
        *self = Self {
            deepest: self.depth(),
            ..Self::default()
        };
    }
}

#[derive(Default)]
struct Meter {
    bracket: Bracket,
    outer_brackets: Vec<Bracket>,
    /// The depth of the current block.
    block: usize,
    /// That of its last `if`, with each `else if` so far.
    chain: usize,
    outer_blocks: Vec<(usize, usize)>,
    deepest_block: usize,
    /// How many tokens came before the current function's body.
    function_start: usize,
    longest_function: usize,
    declarations: usize,
    functions: usize,
    globals: usize,
    /// Where each `const` ends, and whether it is at module scope.
    constants: Vec<(usize, bool)>,
    /// Where each `alias` and `struct` ends.
    types: Vec<usize>,
}

impl Meter {
    fn read(source: &str, name: &str) -> Result<Self, Error> {
        let (mut meter, mut previous) = (Self::default(), "");
        for (count, token) in tokens(source).enumerate() {
            let &[mark] = token.text.as_bytes() else {
                meter.word(token, previous);
                previous = token.text;
                continue;
            };
            previous = "";
            meter.mark(mark, count);
            let excess = if meter.bracket.depth() + meter.outer_brackets.len() > EXPRESSION_DEPTH {
                format!("the expression is over the limit of {EXPRESSION_DEPTH} chained operators")
            } else if meter.block > BLOCK_DEPTH {
                too_deep_blocks()
            } else {
                continue;
            };
            let at = Span::from(token.range()).location(source);
            return Err(Error::limit_at(name, at, excess));
        }
        Ok(meter)
    }

    #[inline]
    fn word(&mut self, token: Token<'_>, previous: &str) {
        match token.text.as_bytes() {
            b"if" if previous == "else" => self.chain += 1,
            b"if" => self.chain = self.block,
            b"fn" => self.functions += 1,
            b"var" if self.block == 0 => self.globals += 1,
            b"array" | b"override" => self.declarations += 1,
            b"alias" | b"struct" => {
                self.declarations += 1;
                self.types.push(token.end());
            }
            b"const" => {
                self.declarations += 1;
                self.constants.push((token.end(), self.block == 0));
            }
            _ => {}
        }
    }

    /// Takes in the one-character token that comes after `count` others.
    #[inline]
    fn mark(&mut self, mark: u8, count: usize) {
        let bracket = &mut self.bracket;
        match mark {
            b'(' | b'[' => {
                bracket.operators += 1;
                self.outer_brackets.push(std::mem::take(bracket));
            }
            b')' | b']' => {
                if let Some(mut outer) = self.outer_brackets.pop() {
                    outer.inner = outer.inner.max(bracket.depth());
                    *bracket = outer;
                }
            }
            b'<' | b'>' => {
                bracket.operators += 1;
                let change = if mark == b'<' { 1 } else { -1 };
                bracket.angles = bracket.angles.saturating_add_signed(change);
            }
            b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'!' | b'~' | b'.' | b'=' => {
                bracket.operators += 1;
            }
            b',' if bracket.angles > 0 => {}
            b',' | b';' => bracket.separate(),
            b'{' => {
                bracket.separate();
                if self.block == 0 {
                    self.function_start = count;
                }
                self.outer_blocks.push((self.block, self.chain));
                self.chain += 1;
                self.block = self.chain;
                self.deepest_block = self.deepest_block.max(self.block);
            }
            b'}' => {
                (self.block, self.chain) = self.outer_blocks.pop().unwrap_or_default();
                self.longest_function = self.longest_function.max(count - self.function_start);
            }
            _ => {}
        }
    }

    fn stack(&self) -> Stack {
        // The parser recurses into brackets that are never closed, too.
        let open: usize = self.outer_brackets.iter().map(Bracket::depth).sum();
        let expression = (self.bracket.depth() + open).min(EXPRESSION_DEPTH);
        let links = self.declarations + self.functions + self.globals;
        Stack::new(expression, self.deepest_block, links)
    }
}
