//! How a workaround's file says what must be gone from the emitted code.

#![cfg_attr(not(feature = "emit"), allow(dead_code))]

use std::collections::HashMap;

use rspirv::dr::{self, Operand};
pub use rspirv::spirv::{GlslStd450Op as Glsl450, Op as Spv};

/// A construct that trips the driver. It must occur in the pass's `CASE`, and in nothing that the
/// pass has rewritten.
pub enum Hazard {
    /// Asked of each instruction.
    Spirv(fn(Instruction) -> bool),
    /// Asked of each line, trimmed.
    #[allow(dead_code)]
    Msl(fn(&str) -> bool),
    #[allow(dead_code)]
    Hlsl(fn(&str) -> bool),
    #[allow(dead_code)]
    Glsl(fn(&str) -> bool),
}

/// A SPIR-V module, with its instructions by result ID.
pub struct Spirv {
    instructions: Vec<dr::Instruction>,
    definitions: HashMap<u32, usize>,
}

impl Spirv {
    pub fn new(words: &[u32]) -> Self {
        let module = dr::load_words(words).expect("naga writes well-formed SPIR-V");
        let instructions: Vec<_> = module.all_inst_iter().cloned().collect();
        let results = instructions.iter().enumerate();
        let definitions = results
            .filter_map(|(index, i)| Some((i.result_id?, index)))
            .collect();
        Self {
            instructions,
            definitions,
        }
    }

    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.instructions
            .iter()
            .map(|raw| Instruction { module: self, raw })
    }

    fn definition(&self, id: u32) -> Instruction<'_> {
        Instruction {
            module: self,
            raw: &self.instructions[self.definitions[&id]],
        }
    }
}

/// One instruction, from which its types, operands and users can be reached.
#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    module: &'a Spirv,
    pub raw: &'a dr::Instruction,
}

impl<'a> Instruction<'a> {
    /// The opcode's name, without `Op`.
    pub fn name(self) -> &'static str {
        self.raw.class.opname
    }

    pub fn is(self, op: Spv) -> bool {
        self.raw.class.opcode == op
    }

    pub fn is_constant(self) -> bool {
        self.name().starts_with("Constant")
    }

    /// Whether this calls one of these functions of GLSL.std.450.
    pub fn calls(self, functions: &[Glsl450]) -> bool {
        let called = |function: &Glsl450| Operand::LiteralExtInstInteger(*function as u32);
        self.is(Spv::ExtInst) && functions.iter().any(|f| self.raw.operands[1] == called(f))
    }

    /// The definitions of the operands that are IDs, not counting an extended instruction set.
    pub fn arguments(self) -> impl Iterator<Item = Instruction<'a>> {
        let ids = self.raw.operands.iter().filter_map(Operand::id_ref_any);
        ids.skip(self.is(Spv::ExtInst).into())
            .map(|id| self.module.definition(id))
    }

    pub fn argument(self, index: usize) -> Self {
        self.arguments()
            .nth(index)
            .expect("the instruction has that many arguments")
    }

    /// The instructions that compute with this one's result.
    pub fn users(self) -> impl Iterator<Item = Instruction<'a>> {
        let result = Operand::IdRef(self.raw.result_id.expect("the instruction has a result"));
        let code = self
            .module
            .instructions()
            .filter(|i| !i.is(Spv::Name) && !i.is(Spv::Decorate));
        code.filter(move |user| user.raw.operands.contains(&result))
    }

    /// The declaration of the result's type.
    pub fn ty(self) -> Self {
        self.module
            .definition(self.raw.result_type.expect("the instruction has a result"))
    }

    pub fn is_vector(self) -> bool {
        self.ty().is(Spv::TypeVector)
    }

    /// The declaration of the result's type, or of its lanes' type.
    pub fn scalar(self) -> Self {
        if self.is_vector() {
            self.ty().argument(0)
        } else {
            self.ty()
        }
    }

    /// The bits in each lane of a numeric result.
    pub fn width(self) -> u32 {
        self.scalar().raw.operands[0].unwrap_literal_bit32()
    }
}
